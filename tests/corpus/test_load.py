import gzip
import json
from itertools import chain

import pytest
from archive_samples import invent, record, srt

from storyseg.cli.main import run
from storyseg.corpus.load import load_corpus
from storyseg.errors import InputError
from storyseg.transcript import Cue

STORIES = invent(0, 3, 4)
SENTENCES = list(chain(*STORIES))
CHAPTERS = "0:00 Flood\n0:16 Strike\n0:32 Factory\n"


def texts(programme):
    return [" ".join(cue.text for cue in segment.cues) for segment in programme.segments]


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
    assert (second.id, second.segments[0].title, texts(second)) == ("7", "T", ["One line. Another one."])


def test_a_missing_end_is_the_next_start(tmp_path):
    programme = one(
        tmp_path, [{"text": "a b", "start": 1}, {"text": " "}, {"text": "c d", "start": 3, "end": 4}]
    )
    assert programme.transcript.cues == (Cue("a b", 1, 3), Cue("c d", 3, 4))
    assert not programme.speech_times


def test_times_are_dropped_unless_every_unit_has_one(tmp_path):
    programme = one(tmp_path, [{"text": "a", "start": 1, "end": 2, "speaker": "A"}, {"text": "b"}])
    assert programme.transcript.cues == (Cue("a", speaker="A"), Cue("b"))


def test_only_the_times_of_speech_give_pauses(tmp_path):
    words = [{"text": "word", "start": n, "end": n + 0.1 * (1 + n % 7)} for n in range(20)]
    captions = [{"text": "a whole caption", "start": n, "end": n + 0.9} for n in range(20)]
    assert one(tmp_path, words).speech_times
    assert not one(tmp_path, captions).speech_times


def test_audio_lies_beside_the_corpus(tmp_path):
    assert one(tmp_path, [{"text": "a"}], audio="sound/a.mp3").recording.path == tmp_path / "sound/a.mp3"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"stories": [', "not JSON"),
        (b"[1]", "expected a programme"),
        (b'{"stories": 3}', '"stories" must be a list'),
        (b'{"stories": [{"units": [{"text": 3}]}]}', 'must have "text"'),
        (b'{"stories": [{"units": [{"text": "a", "start": "1"}]}]}', "number of seconds"),
        (b'{"stories": [{"units": [{"text": "a", "start": NaN}]}]}', "number of seconds"),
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
    assert [segment.title for segment in programme.segments] == ["Flood", "Strike", "Factory"]
    assert programme.id == "talk"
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
    assert len(load_corpus(tmp_path)[0].segments) == 3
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
    assert programme.recording.path == folder / "talk.mka"


def test_files_in_chois_format(tmp_path):
    (tmp_path / "3-11").mkdir()
    rule = "==========\n"
    (tmp_path / "3-11/0.ref").write_text(rule + "".join("\n".join(story) + "\n" + rule for story in STORIES))
    (programme,) = load_corpus(tmp_path)
    assert (programme.id, texts(programme)) == ("3-11/0", [" ".join(story) for story in STORIES])
    assert texts(load_corpus(tmp_path / "3-11/0.ref")[0]) == texts(programme)
