import pytest

from storyseg.corpus.load import load_corpus
from storyseg.errors import InputError
from storyseg.transcript import Opening

STEM = "19990101_0900_0930_XYZ_AM"
STORIES = ["Snow shut the pass.", "Salt & grit ran out."]
SGML = "".join(
    f"<DOC>\n<DOCNO> XYZ19990101.0900.00{start} </DOCNO>\n<DOCTYPE> {kind} </DOCTYPE>\n<NOVEL a=1>\n"
    f"<DATE_TIME> 01/01/1999 09:00:{start} </DATE_TIME>\n<BODY><TEXT>\n{text}\n</TEXT></BODY>\n"
    f"<END_TIME> 01/01/1999 09:00:{start + 10} </END_TIME>\n</DOC>\n"
    for start, kind, text in [
        (10, "MISCELLANEOUS TEXT", ""),
        (20, "NEWS STORY", "Snow shut\n<ANNOTATION> sleet </ANNOTATION> the pass."),
        (30, "MISCELLANEOUS TEXT", "Salt &AMP; grit ran out."),
    ]
)
TABLE = """<BOUNDSET type=CAPTION>
<BOUNDARY docno=a doctype=MISCELLANEOUS Bsec=0 Esec=1>
<BOUNDARY docno=b doctype=NEWS Brecid=1 Erecid=4 novel=yes>
<NOVEL>
<BOUNDARY docno=c doctype=MISCELLANEOUS Brecid=5 Erecid=9>
</BOUNDSET>
"""


def tokens(timed):
    words = " ".join(STORIES).replace("&", "&AMP;").split()
    lines = [f"<W recid={n}{f' Bsec={n} Dur=0.5 Conf=NA' * timed}> {w}" for n, w in enumerate(words, 1)]
    return "\n".join(["<DOCSET type=X>", "<X Bsec=0 Dur=1>", "<NOVEL>", *lines, "</DOCSET>"])


def write(folder, nested=False, **files):
    for suffix, text in files.items():
        path = (folder / suffix if nested else folder) / f"{STEM}.{suffix}"
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    return folder


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize(
    ("files", "second_start", "word_times"),
    [
        ({"sgm": SGML, "as1": tokens(True), "as1_bnd": TABLE}, 30, False),
        ({"tkn": tokens(False), "tkn_bnd": TABLE}, None, False),
        ({"as0": tokens(True), "as0_bnd": TABLE}, 5, True),
        ({"as1": tokens(True), "as1_bnd": TABLE}, 5, True),
    ],
)
def test_every_version_gives_the_same_stories_once(tmp_path, nested, files, second_start, word_times):
    (programme,) = load_corpus(write(tmp_path, nested, sph="", **files))
    assert [story.text for story in programme] == STORIES
    assert [story.kind for story in programme] == ["story", "other"]
    assert (programme[1].start, programme.document.transcript.speech_times) == (second_start, word_times)
    assert programme.media.endswith(f"{STEM}.sph")
    assert {cue.opens for cue in programme.document.transcript.cues[1:]} == {Opening.NOTHING}


def test_one_version_is_chosen_by_naming_its_subfolder(tmp_path):
    write(tmp_path, True, sgm=SGML, as1=tokens(True), as1_bnd=TABLE)
    assert load_corpus(tmp_path / "as1")[0].document.transcript.speech_times


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"tkn": tokens(False)}, "tkn_bnd, is missing"),
        ({"tkn": tokens(False), "tkn_bnd": TABLE.replace("Brecid=5", "Brecid=50")}, "tkn_bnd: line 5"),
        ({"tkn": tokens(False), "tkn_bnd": TABLE.replace("Brecid=1", "Brecid=x")}, "tkn_bnd: line 3"),
        ({"tkn": tokens(False), "tkn_bnd": TABLE[:100]}, "tkn_bnd: line 3"),
        ({"tkn": tokens(False), "tkn_bnd": "<BOUNDSET>"}, "no <BOUNDARY>"),
        ({"tkn": tokens(False) + "\nrubbish", "tkn_bnd": TABLE}, "tkn: .*line 14"),
        ({"sgm": "plain words"}, "no <DOC>"),
    ],
)
def test_damage_is_refused_with_its_place(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        load_corpus(write(tmp_path, **files))
