"""Every format gives the same words, times and speakers, however the file was saved."""

import random
import textwrap
from itertools import accumulate, pairwise

import pytest
from readers.transcript_samples import LINES, NAMED, SAMPLES, TEXT, WORDS, srt

from storyseg.errors import InputError
from storyseg.readers.assemble import finish
from storyseg.readers.transcripts import INPUT_FORMATS, parse_transcript, read_transcript
from storyseg.transcript import Cue

TEXTUAL = [name for name in SAMPLES if name != "stl"]
WORD_TIMED = {
    "vtt_youtube", "youtube_srv3", "whisper_cpp", "openai_words", "transformers", "youtube_json3", "ctm",
    "lrc_words", "ttml_apple", "ttml_relative", "whisperx", "assemblyai", "elevenlabs", "deepgram", "aws",
    "speechmatics", "google", "rev", "podcast", "tdt_tokens", "srt_highlighted", "vosk_printed", "watson",
}  # fmt: skip


def by_first_word(cues):
    return dict(zip(accumulate((len(cue.text.split()) for cue in cues), initial=0), cues, strict=False))


@pytest.mark.parametrize("name", SAMPLES)
def test_words_times_and_speakers(name):
    transcript = read_transcript(SAMPLES[name], name)
    assert " ".join(cue.text for cue in transcript.cues) == TEXT
    found = by_first_word(transcript.cues)
    for index, line in by_first_word(LINES).items():
        assert found[index].start == pytest.approx(
            line.start, abs=0.3 if "scc" in name else 0.04 if "drop" in name else 0.001
        )
        assert found[index].speaker == (line.speaker if name in NAMED else None)


@pytest.mark.parametrize("name", sorted(WORD_TIMED))
def test_word_times_are_kept_and_show_pauses(name):
    transcript = read_transcript(SAMPLES[name], name)
    assert transcript.speech_times
    assert len(transcript.cues) >= len(WORDS) - 2
    for index, cue in by_first_word(transcript.cues).items():
        assert cue.start == pytest.approx(WORDS[index].start)
    pauses = [after.start - cue.end for cue, after in pairwise(transcript.cues)]
    assert sum(pause > 0.7 for pause in pauses) == len(LINES) - 1


@pytest.mark.parametrize("name", ["srt", "srt_roll_up", "scc_pop_on", "stl", "panel", "youtube_api", "otter"])
def test_display_times_are_not_pauses(name):
    assert not read_transcript(SAMPLES[name], name).speech_times


@pytest.mark.parametrize("name", TEXTUAL)
def test_encoding_and_line_ends_change_nothing(name):
    text = SAMPLES[name].decode()
    clean = parse_transcript(text, name)
    legacy = [] if "of_tokens" in name else [text.encode("cp1252")]
    windows = text.replace("\r", "").replace("\n", "\r\n")
    for data in (windows.encode(), windows.encode("utf-8-sig"), text.encode("utf-16"), *legacy):
        assert read_transcript(data, name) == clean


@pytest.mark.parametrize(
    "name", [name for name in TEXTUAL if name.startswith(("srt", "vtt", "panel", "otter"))]
)
def test_capitals_change_nothing_else(name):
    text = SAMPLES[name].decode()
    wanted = [
        cue._replace(text=cue.text.upper(), speaker=cue.speaker and cue.speaker.upper())
        for cue in parse_transcript(text, name).cues
    ]
    assert list(parse_transcript(text.upper(), name).cues) == wanted


@pytest.mark.parametrize("width", range(12, 80, 7))
def test_wrapping_changes_nothing(width):
    turns = [f"{line.speaker} Varn: {line.text}" for line in LINES]
    for paragraphs in (
        [TEXT + " It is a well-known, much-loved, hard-to-find moth."],
        turns,
        [" ".join(turns)],
    ):
        wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs)
        assert parse_transcript(wrapped, "a") == parse_transcript("\n\n".join(paragraphs), "a")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \n\n", "is empty"),
        (b"WEBVTT\n\n", "empty"),
        (srt([("[Music]", 0, 5)]).encode(), "no spoken words"),
        (bytes(range(256)) * 4, "binary"),
        (b"PK\x03\x04\x14\x00", "Word document"),
        (b"{\\rtf1\\ansi The ferry}", "RTF"),
        (b'{"title": "News", "formats": []}', "unknown shape"),
        (b'{"version": "1.2.0", "chapters": [{"startTime": 0, "title": "News"}]}', "unknown shape"),
        (b"[1, 2, 3]", "unknown shape"),
        (b'{"segments": [{"start": "soon", "text": "Hello there."}]}', "entry 1"),
        (b'{"segments": [{"start": 1, "text": "Hello there."}, {"start": 2}]}', "entry 2: it has no text"),
        (b'{"stories": [{"title": "News", "start": 0}]}', "without their sentences"),
        (b'<?xml version="1.0"?><rss><channel/></rss>', "unknown kind"),
        (b"// exported\n" + SAMPLES["whisper"], "invalid JSON"),
        (SAMPLES["whisper"][:200], "invalid JSON"),
        (SAMPLES["ttml_ticks"][:400], "invalid XML"),
        (SAMPLES["ttml_ticks"].replace(b'"20000t"', b'"2x"'), "damaged XML"),
        (SAMPLES["srt"].replace(b"00:00:08,000", b"00:00:0B,000"), "line 6"),
        (SAMPLES["srt"].replace(b"00:00:02,000", b"00:00:0Z,000"), "line 2"),
        (SAMPLES["srt"].replace(b"00:00:08,000 --> 00:00:12,320\n", b""), "cue 2 has no times"),
        (SAMPLES["srt"].partition(b"08,000")[0], "line 6"),
        (SAMPLES["vtt_zoom"].partition(b"08.000")[0], "cut off"),
        (b"WEBVTT\n\nThe ferry is cancelled.\n", "no cue with a start"),
        (SAMPLES["scc_roll_up"].replace(b"94ad", b"94zd", 1), "line 3"),
        (SAMPLES["stl"][:-128], "cut off"),
        (SAMPLES["stl"][:-5], "cut off"),
        (SAMPLES["tsv"].replace(b"\n8000\t", b"\neight\t"), "entry 2"),
        (SAMPLES["tsv"] + b"40000", "entry 7"),
        (SAMPLES["ctm"].replace(b"2.40", b"2.4o"), "line 3"),
        (SAMPLES["ctm"] + b"sport A 1.00 0.30 goal 0.9\n", "2 recordings"),
        (SAMPLES["microdvd"].partition(b"\n")[2], "needs its frame rate"),
        (SAMPLES["csv_without_header"].replace(b"8.00", b"#REF!"), "entry 2"),
        (SAMPLES["mpl2"].replace(b"[140]", b"[14o]"), "line 3"),
        (SAMPLES["tdt_stories"][:-20], "cut off"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_is_named(data, cause):
    with pytest.raises(InputError, match=f"^news: .*{cause}"):
        read_transcript(data, "news")


def mutate(data, rng):
    at, size = rng.randrange(len(data)), rng.choice([1, 1, 2, 5, 40])
    hostile = [
        b"-",
        b"9" * 30,
        b"null",
        b"[]",
        b"{}",
        b'"',
        b"<",
        b">>",
        b":",
        b"\n",
        b"1e999",
        b"\\ud800",
        b"0",
    ]
    return rng.choice(
        [
            data[:at],
            data[at:],
            data[:at] + data[at + size :],
            data[:at] + data[at : at + size] * 3 + data[at:],
            data[:at] + rng.choice(hostile) + data[at + size - 1 :],
            data[:at] + bytes([rng.randrange(32, 127)]) + data[at + 1 :],
        ]
    )


@pytest.mark.parametrize("name", SAMPLES)
def test_mutations_give_a_sound_transcript_or_our_error(name):
    rng = random.Random(name)
    for _ in range(80):
        data = mutate(mutate(SAMPLES[name], rng) or b" ", rng)
        try:
            cues = read_transcript(data, name).cues
        except InputError as error:
            assert str(error).startswith(name) and "\n" not in str(error)
            continue
        assert all(cue.text.encode() and cue.text == " ".join(cue.text.split()) for cue in cues)
        if cues[0].start is None:
            assert all(cue.start is None and cue.end is None for cue in cues)
        else:
            assert all(0 <= cue.start <= cue.end for cue in cues)
            assert all(cue.start <= after.start for cue, after in pairwise(cues))


def test_timed_numbers_and_comments_in_a_video_s_metadata_are_no_transcript():
    heat = '"heatmap": [{"start_time": 0.0, "end_time": 2.5, "value": 0.7}]'
    comments = '"comments": [{"text": "Well said", "timestamp": 1700000000}]'
    with pytest.raises(InputError, match="no transcript"):
        parse_transcript(f"{{{heat}, {comments}}}", "talk.info.json")


@pytest.mark.parametrize(
    ("name", "format"),
    [("srt", "SRT"), ("ctm", "ctm"), ("csv", "csv"), ("panel", "stamped"), ("mpl2", "mpl2"), ("stl", "stl")],
)
def test_the_right_format_reads_as_the_guess_does(name, format):
    assert read_transcript(SAMPLES[name], name, format=format) == read_transcript(SAMPLES[name], name)


@pytest.mark.parametrize("format", [name for name in INPUT_FORMATS if name not in ("text", "html", "sami")])
def test_prose_in_the_wrong_format_is_one_line(format):
    with pytest.raises(InputError, match=r"^news: [^\n]*$"):
        read_transcript(TEXT.encode(), "news", format=format)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"format": "word"}, "'word' is not an input format: .*srt"), ({"encoding": "hex"}, "not an encoding")],
)
def test_an_unknown_format_or_encoding_is_named(options, cause):
    with pytest.raises(InputError, match=cause):
        read_transcript(b"Rain.", "news", **options)


@pytest.mark.parametrize("time", [float("nan"), float("inf"), -1e30, "3", True, [1]])
@pytest.mark.parametrize("field", ["start", "end"])
def test_a_cue_s_times_are_finite_numbers(time, field):
    with pytest.raises(InputError, match=r"news: the cue 'Rain\.' has .* for a time"):
        finish([Cue("Fine.", 0, 1), Cue("Rain.", 1, 2)._replace(**{field: time})], "news")
