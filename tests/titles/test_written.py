"""`--titles written`, with the bundled adapter and the real model. Every sentence here is invented."""

import subprocess
import sys

import pytest
from tokenizers import Tokenizer
from tokenizers.models import WordLevel

import storyseg
from storyseg.errors import LimitError, ModelError
from storyseg.evaluation.forms import bare_text
from storyseg.titles.written import t5
from storyseg.titles.written.digest import PASSAGE_WORDS, WORDS, digests
from storyseg.weights.folder import BUNDLED, ModelFolder

STRIKE = (
    "Nurses at Thornmere General Hospital have voted to strike for the first time in twenty years. The "
    "nurses want more staff on the night shift. The strike is to begin on Monday, and to last three days."
)


def title_of(text, **options):
    return storyseg.segment(text=text, stories=1, **({"titles": "written"} | options))[0].title


@pytest.mark.parametrize("form", [str, str.upper, bare_text], ids=["mixed", "capitals", "bare"])
def test_a_title_is_short_and_on_the_subject(form):
    title = title_of(form(STRIKE))
    assert "nurses" in title.lower() and "strike" in title.lower()
    assert 2 <= len(title.split()) <= 10 and title[0].isupper() and not title.isupper()


def test_a_denial_is_not_turned_round():
    title = title_of(
        "There is no evidence that the new sweetener causes headaches, a large trial has found. Doctors "
        "followed two thousand adults for a year. The maker welcomed the result."
    ).lower()
    assert "sweetener" in title
    assert "headache" not in title or "no " in title or "n't" in title or "not " in title


def test_another_language_gets_the_extract():
    text = (
        "Die Hafenbrücke ist nach zwei Tagen Regen gesperrt. Der Fluss ist in der Nacht über die Ufer "
        "getreten, und die Stadt will die Brücke erst prüfen, wenn das Wasser sinkt."
    )
    assert title_of(text) == title_of(text, titles="quick")


def test_only_titles_change(bulletin):
    written, quick = (storyseg.segment(bulletin, titles=name) for name in ("written", "quick"))
    assert written.starts == quick.starts
    titles = [story.title for story in written]
    assert (titles[0], titles[-1]) == ("Intro", "Outro")
    assert len(set(titles)) == len(titles)
    assert [story.keywords for story in written[1:-1] if not story.keywords] == []
    assert sum(map(len, titles)) < 0.8 * sum(len(story.title) for story in quick)


def test_the_model_is_converted_and_run_without_torch(tmp_path):
    script = f"""
import os, sys
sys.modules["torch"] = sys.modules["transformers"] = None
os.environ["STORYSEG_CACHE"] = {str(tmp_path)!r}
import storyseg
print(storyseg.segment(text={STRIKE!r}, stories=1, titles="written")[0].title)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.strip() == title_of(STRIKE)


def test_a_damaged_cache_is_reported_with_its_remedy(tmp_path, monkeypatch):
    monkeypatch.setattr(t5, "made_once", lambda *_: tmp_path)
    (tmp_path / "tokenizer.json").write_text("{")
    with pytest.raises(ModelError, match="made again if it is deleted"):
        t5.T5(ModelFolder.open(BUNDLED / "written"), "")


@pytest.mark.parametrize("vocabulary", ["[]", '["</s>"]', '["</s>", "<pad>"]', '{"<pad>": 0}', "7", "["])
def test_a_wrong_vocabulary_is_reported_in_one_line(vocabulary, tmp_path, monkeypatch):
    monkeypatch.setattr(t5, "made_once", lambda *_: tmp_path)
    Tokenizer(WordLevel({"<pad>": 0, "</s>": 1}, "<pad>")).save(str(tmp_path / "tokenizer.json"))
    (tmp_path / "shared_vocabulary.json").write_text(vocabulary)
    cause = (
        "Expecting value.*" if vocabulary == "[" else "shared_vocabulary.json does not match the tokenizer"
    )
    with pytest.raises(ModelError, match=f"^.*made again if it is deleted: {cause}$"):
        t5.T5(ModelFolder.open(BUNDLED / "written"), "")


def test_a_folder_that_makes_no_titles_is_refused(tmp_path):
    with pytest.raises(ModelError, match="makes no titles"):
        storyseg.Segmenter(titles=BUNDLED / "base")
    with pytest.raises(ModelError, match="not a model folder"):
        storyseg.Segmenter(titles=tmp_path)
    with pytest.raises(LimitError, match="written"):
        storyseg.Segmenter(titles="writen")


def test_a_long_story_is_shown_by_its_opening_and_its_richest_passages():
    filler = "Well, um, it was, you know, one of those days that we have had before. " * 30
    subject = "The telescope has a mirror, and the mirror of the telescope is made of beryllium. "
    story = storyseg.segment(text=filler + subject * 2 + filler, stories=1, titles="none")[0]
    [digest] = digests([story.sentences])
    keywords, text = digest.split(" Text: ")
    assert "telescope" in keywords and subject.strip() in text
    assert "um," not in text and "you know" not in text
    assert len(text.split()) < WORDS + PASSAGE_WORDS
