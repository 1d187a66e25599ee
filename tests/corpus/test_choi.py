import pytest

from storyseg.corpus.choi import is_choi
from storyseg.corpus.load import load_corpus
from storyseg.errors import InputError

TEXT = "==========\nCats  purr . \n\nDogs bark .\n==========\nRain fell .\n==========\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_reads_stories_between_rules(tmp_path, line_end):
    (tmp_path / "0.ref").write_text(TEXT, "utf-8-sig", newline=line_end)
    (programme,) = load_corpus(tmp_path)
    stories = [[cue.text for cue in segment.cues] for segment in programme.segments]
    assert stories == [["Cats purr .", "Dogs bark ."], ["Rain fell ."]]


def test_an_underlined_heading_is_not_the_format():
    assert not is_choi("Transcript\n==========\nHello.\n")


def test_rules_alone_are_refused(tmp_path):
    (tmp_path / "0.ref").write_text("==========\n==========\n")
    with pytest.raises(InputError, match=r"0\.ref: has no words"):
        load_corpus(tmp_path)
