import gzip
import json
from itertools import chain

import pytest
from archive_samples import invent, record, srt

import storyseg
from storyseg.cli.main import run
from storyseg.corpus.load import load_corpus
from storyseg.errors import InputError
from storyseg.evaluation.forms import sentences_in_form
from storyseg.evaluation.report import evaluate
from storyseg.transcript import Cue, Opening, Transcript

STORIES = invent(0, 3, 4)
SENTENCES = list(chain(*STORIES))
CHAPTERS = "0:00 Flood\n0:16 Strike\n0:32 Factory\n"


def texts(programme):
    return [story.text for story in programme]


def one(tmp_path, units, **keys):
    path = tmp_path / "c.jsonl"
    path.write_text(json.dumps({"stories": [{"units": units}], **keys}))
    return load_corpus(path)[0]


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: b"\xef\xbb\xbf" + data])
@pytest.mark.parametrize("name", ["c.jsonl", "c.jsonl.gz", "c.json"])
def test_programmes_and_articles(tmp_path, pack, name):
    if pack is gzip.compress and name == "c.json":
        name = "c.json.gz"
    article = json.dumps({"id": 7, "text": "One  line.\n\nAnother\tone.", "title": "T"})
    (tmp_path / name).write_bytes(pack(f"{record('a', STORIES)}\r\n{article}".encode()))
    first, second = load_corpus(tmp_path / name)
    assert (first.id, first.language, texts(first)) == ("a", "en", [" ".join(s) for s in STORIES])
    assert (second.id, second[0].title, texts(second)) == ("7", "T", ["One line. Another one."])


def test_a_missing_end_is_the_next_start(tmp_path):
    programme = one(
        tmp_path, [{"text": "a b", "start": 1}, {"text": " "}, {"text": "c d", "start": 3, "end": 4}]
    )
    assert [unit[:3] for unit in programme.document] == [("a b", 1, 3), ("c d", 3, 4)]
    assert not programme.document.transcript.speech_times


def test_times_are_dropped_unless_every_unit_has_one(tmp_path):
    programme = one(tmp_path, [{"text": "a", "start": 1, "end": 2, "speaker": "A"}, {"text": "b"}])
    assert [unit[:4] for unit in programme.document] == [("a", None, None, "A"), ("b", None, None, None)]


def test_only_the_times_of_speech_give_pauses(tmp_path):
    words = [{"text": "word", "start": n, "end": n + 0.1 * (1 + n % 7)} for n in range(20)]
    captions = [{"text": "a whole caption", "start": n, "end": n + 0.9} for n in range(20)]
    assert one(tmp_path, words).document.transcript.speech_times
    assert not one(tmp_path, captions).document.transcript.speech_times


def test_audio_lies_beside_the_corpus(tmp_path):
    assert one(tmp_path, [{"text": "a"}], audio="sound/a.mp3").media == str(tmp_path / "sound/a.mp3")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"stories": [', "not JSON"),
        (b"[1]", "expected a programme"),
        (b'{"stories": 3}', r"got `int` - at `\$.stories`"),
        (b'{"stories": [{"units": [{"text": 3}]}]}', r"stories\[0\].units\[0\].text"),
        (b'{"stories": [{"units": [{"text": "a", "start": "1"}]}]}', r"Expected `float.*units\[0\].start"),
        (b'{"stories": [{"units": [{"text": "a", "start": NaN}]}]}', r"Expected `float.*units\[0\].start"),
        (b'{"text": " "}', "no words"),
        (b'{"text": "\xe9"}', "not UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
    ],
    ids=range(9),
)
def test_a_malformed_line_is_named(tmp_path, line, cause):
    (tmp_path / "c.jsonl").write_bytes(record("a", STORIES).encode() + line)
    with pytest.raises(InputError, match=f"c.jsonl: line 2: .*{cause}"):
        load_corpus(tmp_path / "c.jsonl")


def test_a_missing_cut_or_empty_corpus_is_refused(tmp_path):
    (tmp_path / "cut.jsonl.gz").write_bytes(gzip.compress(record("a", STORIES).encode())[:-20])
    (tmp_path / "empty").mkdir()
    causes = {
        "none": "No such file",
        "cut.jsonl.gz": "cannot be read",
        "empty": "no labelled",
        ".": "name one",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            load_corpus(tmp_path / name)


@pytest.mark.parametrize("chapters", ["talk.youtube.txt", "talk.chapters.txt", "talk.txt"])
def test_a_transcript_with_chapters_beside_it(tmp_path, chapters, caplog):
    words = " ".join(SENTENCES).split()  # stories start inside cues
    (tmp_path / "talk.en.srt").write_text(srt([" ".join(words[at : at + 15]) for at in range(0, 120, 15)], 6))
    (tmp_path / chapters).write_text(CHAPTERS)
    (tmp_path / "other.srt").write_text(srt(SENTENCES))
    (programme,) = load_corpus(tmp_path)
    assert texts(programme) == [" ".join(story) for story in STORIES]
    assert [story.title for story in programme] == ["Flood", "Strike", "Factory"]
    assert programme.id == "talk"
    assert programme[0].end == programme[1].start  # no pause gives the place away
    assert "left out 1" in caplog.text
    assert load_corpus(tmp_path / "talk.en.srt") == [programme]


def test_a_second_transcript_is_not_taken_for_chapters(tmp_path):
    (tmp_path / "talk.srt").write_text(srt(SENTENCES))
    (tmp_path / "talk.vtt").write_text("WEBVTT\n\n" + srt(SENTENCES).replace(",000", ".000"))
    with pytest.raises(InputError, match="no labelled programme"):
        load_corpus(tmp_path)


def test_chapters_need_a_timed_transcript(tmp_path):
    (tmp_path / "talk.txt").write_text(" ".join(SENTENCES))
    (tmp_path / "talk.youtube.txt").write_text(CHAPTERS)
    with pytest.raises(InputError, match="must both have times"):
        load_corpus(tmp_path)


def test_results_and_which_labels_win(tmp_path):
    (tmp_path / "talk.srt").write_text(srt(SENTENCES))
    result = tmp_path / "talk.json"
    assert (
        run(["segment", str(tmp_path), "--model=texttiling", "--stories=2", f"--output-dir={tmp_path}"]) == 0
    )
    saved = json.loads(result.read_text())
    (programme,) = load_corpus(tmp_path)
    assert texts(programme) == [" ".join(s["text"] for s in story["sentences"]) for story in saved["stories"]]
    (tmp_path / "talk.youtube.txt").write_text(CHAPTERS)
    assert len(load_corpus(tmp_path)[0]) == 3
    result.write_text(json.dumps(saved | {"edited": True}))
    assert load_corpus(tmp_path) == [programme]


def test_chaptered_media_beside_a_transcript(tmp_path):
    av = pytest.importorskip("av")
    numpy = pytest.importorskip("numpy")
    with av.open(str(tmp_path / "plain.mka"), "w", format="matroska") as file:
        stream = file.add_stream("flac", rate=8000, layout="mono")
        frame = av.AudioFrame.from_ndarray(numpy.zeros((1, 8000 * 48), "int16"), format="s16", layout="mono")
        frame.sample_rate, frame.pts = 8000, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])
    (tmp_path / "list.txt").write_text(CHAPTERS)
    (folder := tmp_path / "corpus").mkdir()
    (folder / "talk.srt").write_text(srt(SENTENCES))
    assert (
        run(["embed", str(tmp_path / "plain.mka"), str(tmp_path / "list.txt"), "-o", f"{folder}/talk.mka"])
        == 0
    )
    (programme,) = load_corpus(folder)
    assert texts(programme) == [" ".join(story) for story in STORIES]
    assert programme.media == str(folder / "talk.mka")


def test_files_in_chois_format(tmp_path):
    (tmp_path / "3-11").mkdir()
    rule = "==========\n"
    (tmp_path / "3-11/0.ref").write_text(rule + "".join("\n".join(story) + "\n" + rule for story in STORIES))
    (programme,) = load_corpus(tmp_path)
    assert (programme.id, texts(programme)) == ("3-11/0", [" ".join(story) for story in STORIES])
    assert texts(load_corpus(tmp_path / "3-11/0.ref")[0]) == texts(programme)


CHOI = "==========\nCats  purr . \n\nDogs bark .\n==========\nRain fell .\n==========\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_chois_format_with_any_line_ends(tmp_path, line_end):
    (tmp_path / "0.ref").write_text(CHOI, "utf-8-sig", newline=line_end)
    (programme,) = load_corpus(tmp_path)
    assert [story.sentences.texts for story in programme] == [["Cats purr .", "Dogs bark ."], ["Rain fell ."]]


@pytest.mark.parametrize(
    ("text", "cause"), [("Title\n==========\nHello.\n", "no labelled"), ("==========\n" * 2, "has no words")]
)
def test_an_underlined_heading_or_rules_alone_are_not_chois_format(tmp_path, text, cause):
    (tmp_path / "0.ref").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_corpus(tmp_path)


def test_only_a_label_that_the_corpus_gives_is_listed(tmp_path):
    labels = [{}, {"kind": "story", "title": " "}, {"kind": "weather", "title": "Rain"}]
    stories = [{"units": [{"text": "Some words."}], **each} for each in labels]
    (tmp_path / "c.jsonl").write_text(json.dumps({"stories": stories, "group": "show"}))
    (programme,) = load_corpus(tmp_path / "c.jsonl")
    assert [(story.kind, story.edited) for story in programme] == [
        ("story", set()),
        ("story", {"kind"}),
        ("other", {"kind", "title"}),
    ]
    assert (programme.id, programme.group) == ("c-1", "show")


def saved(tmp_path, marks, **options):
    """Save the result of sentences that each last 3 s, with a pause of 0.5 s before every third."""
    cues = [
        Cue(text, 3 * n + 0.5 * (n % 3 == 0), 3 * n + 3, opens=marks.get(n, Opening.NOTHING))
        for n, text in enumerate(SENTENCES)
    ]
    result = storyseg.segment(Transcript(tuple(cues), speech_times=True), titles="none", **options)
    (tmp_path / "talk.json").write_text(json.dumps(result.to_dict()))
    return result


def test_a_saved_result_gives_its_pauses_and_turns(tmp_path):
    result = saved(tmp_path, {2: Opening.TURN, 7: Opening.TURN})
    met = sentences_in_form(load_corpus(tmp_path)[0], "given")
    assert met.column("pause") == [0, 0, 0, 0.5, 0, 0, 0.5, 0, 0, 0.5, 0, 0]
    assert [n for n, sentence in enumerate(met) if sentence.opens == Opening.TURN] == [2, 7]
    assert storyseg.Segmenter().divide(met).document == result.document


@pytest.mark.parametrize(("others", "shown"), [({}, Opening.SENTENCE), ({9: Opening.TURN}, Opening.TURN)])
def test_a_story_mark_does_not_give_the_answer_away(tmp_path, others, shown):
    assert 2 in saved(tmp_path, {2: Opening.STORY, **others}).starts
    assert sentences_in_form(load_corpus(tmp_path)[0], "given")[2].opens == shown
    assert evaluate(tmp_path, tolerance="0w")["results"][0]["recall"] < 1


def test_a_sentence_that_a_person_split_does_not_give_the_answer_away(tmp_path):
    halves = [[{"text": "Snow shut the", "pause": 0.0}], [{"text": "pass today."}]]
    result = {"language": "en", "stories": [{"sentences": half} for half in halves]}
    (tmp_path / "talk.json").write_text(json.dumps(result))
    assert sentences_in_form(load_corpus(tmp_path)[0], "given").texts == ["Snow shut the pass today."]
