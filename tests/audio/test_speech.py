"""The whole path, with a real recogniser on synthetic speech."""

import os
import re
import shutil
import sys
from difflib import SequenceMatcher
from fractions import Fraction

import numpy as np
import pytest
from saved_stories import ffmpeg, needs_ffmpeg
from synthetic_sound import RATE, read_aloud, silence, tone, write_media

from storyseg.audio import recognise, speech
from storyseg.audio.settings import AsrSettings
from storyseg.audio.speech import hear
from storyseg.audio.whisper import model_folder
from storyseg.cli.main import run
from storyseg.errors import InputError, MissingExtraError, ModelError, OutputError
from storyseg.readers.transcripts import parse_transcript
from storyseg.text.sentences import split_sentences
from storyseg.threads import allowed_threads
from storyseg.transcript import Cue, Opening, Recording, Timecode, Transcript
from storyseg.writers.transcript import transcript_renderer

TINY = AsrSettings("openai/whisper-tiny", "en")
SENTENCES = [
    "The government will open a new hospital in the city next year.",
    "Doctors say that many people are waiting for help.",
    "The football team won the final game on Saturday night.",
    "Thousands of people came to watch the players.",
]
PAUSES = [2.0, 0.6, 3.0, 0.9]
OTHER = "Heavy snow has closed every road over the mountains, and more of it is expected by the weekend."


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    samples, times = read_aloud(SENTENCES, PAUSES)
    return Recording(write_media(tmp_path_factory.mktemp("news") / "news.wav", samples)), times


def likeness(transcript, text):
    heard = " ".join(cue.text for cue in transcript.cues)
    return SequenceMatcher(None, heard.lower(), text.lower(), autojunk=False).ratio()


def assert_true_times(transcript, times):
    sentences = split_sentences(transcript)
    assert [sentence.text for sentence in sentences] == SENTENCES
    early = times[:, 0] - [sentence.start for sentence in sentences]
    assert ((early > 0) & (early < 0.2)).all()  # in the silence, just before the first word
    assert [sentence.end for sentence in sentences] == pytest.approx(times[:, 1], abs=0.2)
    assert [sentence.pause for sentence in sentences[1:]] == pytest.approx(PAUSES[1:], abs=0.3)


def test_a_recording_becomes_timed_words(news):
    transcript = hear(news[0], None, TINY)
    assert likeness(transcript, " ".join(SENTENCES)) > 0.9
    starts = np.array([cue.start for cue in transcript.cues])
    assert np.abs(starts[:, None] - news[1][:, 0]).min(axis=0).max() < 0.2


def test_the_cache_knows_a_copy_but_not_other_settings(news, tmp_path, monkeypatch):
    first = hear(news[0], None, TINY)
    monkeypatch.setattr(speech, "find_voice", None)
    monkeypatch.setattr(recognise, "recognise", lambda *_: ([("Neu.", 2, 3)], 0, []))
    copy = Recording(shutil.copy(news[0].path, tmp_path / "copy.wav"))
    assert hear(copy, None, TINY) == first
    assert [cue.text for cue in hear(copy, None, AsrSettings(TINY.model, "de")).cues] == ["Neu."]


def test_an_untimed_transcript_keeps_its_words_speakers_and_openings(news):
    cues = (
        Cue(" ".join(SENTENCES[:2]), speaker="A"),
        Cue(" ".join(SENTENCES[2:]), None, None, "B", Opening.STORY),
    )
    aligned = hear(news[0], Transcript(cues), TINY)
    assert_true_times(aligned, news[1])
    sentences = split_sentences(aligned)
    assert [sentence.speaker for sentence in sentences] == list("AABB")
    assert [sentence.opens == Opening.STORY for sentence in sentences] == [False, False, True, False]


@pytest.mark.parametrize("delay", [0.4, 6, 500])
def test_captions_get_true_times_and_late_ones_are_reported(news, caplog, delay):
    starts = (news[1][:, 0] + delay).tolist()
    cues = tuple(map(Cue, SENTENCES, starts, [*starts[1:], starts[-1] + 3]))
    assert_true_times(hear(news[0], Transcript(cues), TINY), news[1])
    assert ("times do not fit" in caplog.text) == (delay > 1)


def test_captions_past_the_end_keep_their_times(news, caplog):
    cues = (*map(Cue, SENTENCES, *news[1].T.tolist()), Cue(OTHER, 100, 105))
    last = split_sentences(hear(news[0], Transcript(cues), TINY))[-1]
    assert (last.text, last.start, last.end) == (OTHER, 99.9, 105)
    assert "before the transcript does" in caplog.text


@pytest.mark.parametrize("cue", [Cue(OTHER), Cue(OTHER, 2, 12), Cue(" ".join(SENTENCES + [OTHER] * 9))])
def test_a_transcript_of_something_else_is_refused(news, cue):
    with pytest.raises(InputError, match="does not belong"):
        hear(news[0], Transcript((cue,)), TINY)


def test_a_cut_file_gives_the_part_that_decodes_and_says_so_each_time(news, tmp_path, caplog):
    path = tmp_path / "cut.wav"
    path.write_bytes(news[0].path.read_bytes()[: round(2 * RATE * (news[1][0, 1] + 0.4))])
    for _ in range(2):
        assert likeness(hear(Recording(path), None, AsrSettings("tiny")), SENTENCES[0]) > 0.9
    assert caplog.text.count("cut short") == 2


@pytest.mark.parametrize("kind", ["silence", "music", "noise"])
def test_no_words_are_invented(tmp_path, kind):
    chance = np.random.default_rng(0)
    roots = 220 * 2 ** (chance.integers(0, 12, 20) / 12)
    samples = {
        "silence": silence(8),
        "music": np.concatenate([sum(tone(root * k, 0.4) for k in (1, 1.25, 1.5)) for root in roots]),
        "noise": chance.normal(0, 0.1, 8 * RATE).astype(np.float32),
    }[kind]
    with pytest.raises(InputError, match="has no speech"):
        hear(Recording(write_media(tmp_path / "a.wav", samples)), None, TINY)


def test_what_is_no_recording_names_the_cause(tmp_path):
    (tmp_path / "empty.mp3").touch()
    os.mkfifo(tmp_path / "pipe")
    for name, cause in [("empty.mp3", "is empty"), ("pipe", "must be a file"), ("gone.mp3", "No such file")]:
        with pytest.raises(InputError, match=cause):
            hear(Recording(tmp_path / name), None, TINY)


def test_wrong_settings_name_the_cause(news, tmp_path):
    (tmp_path / "bert").mkdir()
    (tmp_path / "bert/config.json").write_text('{"model_type": "bert"}')
    for settings, cause in [
        (AsrSettings(TINY.model, "English"), "has no language 'English'"),
        (AsrSettings(TINY.model, device="tpu"), "not a device"),
        (AsrSettings(str(tmp_path)), "no config.json"),
        (AsrSettings(str(tmp_path / "bert")), "not a Whisper model"),
    ]:
        with pytest.raises(ModelError, match=cause):
            hear(news[0], None, settings)


def test_a_ready_ctranslate2_folder_is_used_as_it_is(news):
    folder = model_folder(TINY.model)
    assert model_folder(str(folder)) == folder
    assert hear(news[0], None, AsrSettings(str(folder), "en-GB")) == hear(news[0], None, TINY)


def test_a_missing_extra_gives_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    monkeypatch.delitem(sys.modules, "storyseg.audio.decode")
    (tmp_path / "a.mp3").write_bytes(b"sound")
    with pytest.raises(MissingExtraError, match=r"\[audio\]"):
        hear(Recording(tmp_path / "a.mp3"), None, TINY)


def test_threads_follow_the_environment(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "37")
    assert allowed_threads() == 37
    monkeypatch.delenv("OMP_NUM_THREADS")
    assert 1 <= allowed_threads() <= os.cpu_count()


@pytest.mark.parametrize("name", ["a.json", "a.vtt", "a.srt", "a.txt"])
def test_a_saved_transcript_reads_back(news, tmp_path, name):
    aligned = hear(news[0], Transcript((Cue(" ".join(SENTENCES)),)), TINY)
    saved = parse_transcript(transcript_renderer(tmp_path / name)(aligned), name)
    fields = {"a.json": 8, "a.txt": 1}.get(name, 3)  # all of a sentence, its text, or that and its times
    assert [s[:fields] for s in split_sentences(saved)] == [s[:fields] for s in split_sentences(aligned)]
    with pytest.raises(OutputError, match="saved as one of"):
        transcript_renderer(tmp_path / "a.docx")


def test_a_long_timed_transcript_is_checked_on_three_windows(tmp_path, monkeypatch):
    # Ten minutes of 40 sentences, each 14 s of speech; a stand-in recogniser knows every word.
    spans = [(15.0 * n + 1, 15.0 * n + 15) for n in range(40)]
    spoken = [
        (f"w{n}x{k}", start + k, start + k + 1) for n, (start, _) in enumerate(spans) for k in range(14)
    ]
    asked = []

    def listen(recording, windows, settings):
        asked.append(len(windows))
        return [word for word in spoken if any(w[0][0] <= word[1] * 16000 < w[-1][1] for w in windows)], 0, []

    monkeypatch.setattr(speech, "find_voice", lambda _: (spans, 600, None))
    monkeypatch.setattr(recognise, "recognise", listen)
    write_media(tmp_path / "a.wav", silence(0.6))
    texts = [" ".join(word[0] for word in spoken[n : n + 14]) + "." for n in range(0, len(spoken), 14)]

    def starts(texts, times):
        cues = tuple(Cue(text, *span) for text, span in zip(texts, times, strict=False))
        return [s.start for s in split_sentences(hear(Recording(tmp_path / "a.wav"), Transcript(cues), TINY))]

    true = [start - 0.1 for start, _ in spans]
    assert starts(texts, np.add(spans, 0.5).tolist()) == pytest.approx(true)
    with pytest.raises(InputError, match="does not belong"):
        starts([text.replace("w", "v") for text in texts], spans)
    assert asked == [3]
    assert starts(texts, np.multiply(spans, 25 / 24).tolist()) == pytest.approx(true)  # another frame rate
    assert starts(texts[30:], spans) == pytest.approx(true[30:])  # an excerpt, timed from 0


PAL, NTSC = Fraction(25), Fraction(30000, 1001)


@needs_ffmpeg
@pytest.mark.parametrize(
    ("label", "stated", "expected"),
    [
        ("01:00:00:00", None, Timecode(3600, PAL)),
        ("01:00:00:00", Timecode(0, NTSC), Timecode(3600, PAL)),
        ("00:00:00:00", Timecode(36000), Timecode(36000, PAL)),
        ("00:00:00:00", Timecode(36000, NTSC, True), Timecode(36000, NTSC, True)),
    ],
)
def test_a_video_gives_what_a_transcript_lacks_of_the_timecode(label, stated, expected, news, tmp_path):
    picture = ["-f", "lavfi", "-i", "color=s=16x16:r=25:d=1", "-timecode", label]
    ffmpeg("-i", news[0].path, *picture, "-c:a", "copy", video := tmp_path / "a.mov")
    cues = (Cue(" ".join(SENTENCES)),)
    assert hear(Recording(video), Transcript(cues, timecode=stated), TINY).timecode == expected


@needs_ffmpeg
def test_a_videos_edl_counts_in_its_own_timecode(news, tmp_path, capsys):
    picture = ["-f", "lavfi", "-i", "color=s=16x16:r=30000/1001:d=1", "-timecode", "10:00:00;00"]
    ffmpeg("-i", news[0].path, *picture, video := tmp_path / "a.mp4")
    assert run(["segment", str(video), "--asr-model", "tiny", "-f", "edl"]) == 0
    assert re.search(r"FCM: DROP FRAME\s+001 .* C +10:00:01;2\d ", capsys.readouterr().out)
