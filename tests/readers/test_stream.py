import random
import tracemalloc
from itertools import count, islice

import pytest
from readers.transcript_samples import LINES, SAMPLES, TEXT, clock, srt

from storyseg.errors import InputError
from storyseg.readers.stream import HEAD_LINES, StreamReader
from storyseg.readers.transcripts import read_transcript

LIVE = [
    "srt", "srt_styled", "srt_without_blank_lines", "srt_without_numbers", "srt_rolling", "srt_roll_up",
    "srt_growing", "vtt_youtube", "vtt_joined_segments", "vtt_voices", "vtt_zoom", "srt_named_on_change",
    "srt_chevrons", "sbv", "whisper_printed", "faster_whisper_printed", "panel", "panel_on_one_line",
    "stamp_then_name", "otter", "srt_of_tokens", "vtt_in_seconds", "whisper_cpp_printed", "progress_bars",
    "spoken_times", "units", "panel_with_spoken_times", "lrc_words", "colour_on_each_word",
]  # fmt: skip


def stream_cues(lines, name, format=None):
    reader = StreamReader(name, format)
    for line in lines:
        yield from reader.push(line)
    yield from reader.finish()


def read(text):
    return list(stream_cues(text.splitlines(keepends=True), "live"))


@pytest.mark.parametrize("name", LIVE)
def test_a_stream_reads_as_its_file_does(name):
    def facts(cues):
        return [(cue.text, cue.start, cue.speaker, cue.opens) for cue in cues]

    assert facts(read(SAMPLES[name].decode())) == facts(read_transcript(SAMPLES[name], name).cues)


@pytest.mark.parametrize(
    ("text", "needed"),
    [
        (srt(LINES), [4, 8, 12]),
        (SAMPLES["faster_whisper_printed"].decode(), [1, 2, 3]),
        ("A line of text.\n" * 20, [HEAD_LINES] * HEAD_LINES + [HEAD_LINES + 1]),
    ],
)
def test_a_cue_is_given_before_the_next_line_is_asked_for(text, needed):
    taken = []
    cues = stream_cues((taken.append(line) or line for line in text.splitlines()), "live")
    assert [len(taken) for _ in islice(cues, len(needed))] == needed


def test_plain_lines_have_no_times_and_lose_no_words():
    lines = ["Skerne: it sank.", *(line.text for line in LINES)]
    assert [cue[:4] for cue in read("\n".join(lines))] == [(line, None, None, None) for line in lines]


def test_times_that_come_late_are_not_words():
    cues = read("Text.\n" * HEAD_LINES + srt(LINES).removeprefix("1\n"))
    assert " ".join(cue.text for cue in cues) == "Text. " * HEAD_LINES + TEXT
    assert {cue.start for cue in cues} == {None}


def test_a_stream_joined_in_the_middle_of_a_cue_is_timed():
    first, *rest = read(srt(LINES)[50:])
    assert LINES[0].text.endswith(first.text) and first.end == LINES[1].start
    assert [cue.start for cue in rest] == [line.start for line in LINES[1:]]


@pytest.mark.parametrize(
    "text",
    [
        "1960s music is back.\n1970s fashion is too.\n1980s films are remade.",
        "100m went to Varn.\n200m went to Pell.\n400m was called off.",
        "John 3:16 says so.\nJohn 3:17 says more.\nMark 10:45 agrees.",
        "Mix it at\n1:10 for paths, and at\n1:20 for walls.\nThen wait.",
    ],
)
def test_prose_that_opens_with_numbers_keeps_them(text):
    assert [cue[:2] for cue in read(text)] == [(line, None) for line in text.split("\n")]


def test_a_time_that_is_said_among_stamps_stays():
    cues = read("[00:02] It leaves at\n10:30\n[00:06] Or not.")
    assert " ".join(cue.text for cue in cues) == "It leaves at 10:30 Or not."


@pytest.mark.parametrize("odd", ["0:10", "[0:10] Well.", "0:10 Well."])
@pytest.mark.parametrize("stamp", ["0:{0:02}", "0:{0:02} - 0:{0:02}"])
def test_one_odd_stamp_does_not_hide_the_later_ones(stamp, odd):
    lines = [f"{stamp.format(at)} It is {at}." for at in (2, 6, 14, 18)]
    cues = read("\n".join([*lines[:2], odd, *lines[2:]]))
    assert [cue[:2] for cue in cues[-2:]] == [("It is 14.", 14), ("It is 18.", 18)]


def test_a_headline_in_captions_that_name_nobody_stays():
    texts = ["Here is the news.", "Storm Ilka: the ferry sank."]
    assert [cue.text for cue in read(srt((text, at, at + 1) for at, text in enumerate(texts)))] == texts


def test_a_german_preposition_is_no_time_of_day():
    assert read("1:05 Am Montag regnet es.\n1:08 Dann nicht mehr.")[0][:2] == ("Am Montag regnet es.", 65)


def test_a_dialogue_is_named_from_its_first_line():
    cues = read("Ilse: Is it late?\nOdo: Very.\nIlse: Why?\nOdo: Fog.")
    assert [(cue.speaker, cue.text) for cue in cues[:2]] == [("Ilse", "Is it late?"), ("Odo", "Very.")]


def test_damage_is_a_warning_and_keeps_the_words(caplog):
    assert " ".join(cue.text for cue in read(srt(LINES).replace("08,000", "0B,000"))) == TEXT
    assert "line 6" in caplog.text


def test_other_formats_are_refused():
    with pytest.raises(InputError, match="JSON cannot be read live"):
        read(SAMPLES["whisper"].decode())


@pytest.mark.parametrize("name", LIVE)
def test_lost_lines_never_break_a_stream(name):
    """Once the first lines have shown the format, no damage is an error, and what came whole is kept."""
    rng, lines = random.Random(name), SAMPLES[name].decode().splitlines()
    intact = len(lines) - len(lines) // 2 if name != "whisper_cpp_printed" else len(lines) - 5
    reader = StreamReader(name)
    safe = [cue for line in lines[:intact] for cue in reader.push(line)]
    assert safe
    for _ in range(20):
        damaged = [line[: rng.choice([5, 20, 999, 999])] for line in lines[intact:] if rng.random() < 0.8]
        cues = list(stream_cues(lines[:intact] + damaged, name))
        assert cues[: len(safe)] == safe
        assert all(cue.start <= cue.end for cue in cues)


def test_a_format_overrides_the_guess():
    lines = ["[0:02] Ilse: It sank. [Music]", "[0:05] Odo: Yes."]
    assert [cue[:2] for cue in stream_cues(lines, "live", "text")] == [(line, None) for line in lines]
    late = ["banner"] * 9 + lines
    assert [cue.start for cue in stream_cues(late, "live", "stamped")][-2:] == [2, 5]
    with pytest.raises(InputError, match="JSON cannot be read live"):
        StreamReader("live", "json")


def test_unknown_times_are_refused():
    with pytest.raises(InputError, match=r"line 1: '00\.00\.02"):
        read("".join(f"00.00.{line.start:02.0f} {line.text}\n" for line in LINES))


def test_memory_stays_flat():
    def endless():
        for at in count():
            yield from (str(at + 1), f"{clock(at)} --> {clock(at + 1)}", f"Guest{at}: Item {at} is next.", "")

    cues, held = stream_cues(endless(), "live"), []
    tracemalloc.start()
    for _ in range(2):
        assert sum(1 for _ in islice(cues, 2500)) == 2500
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[1] < held[0] + 50_000


@pytest.mark.parametrize("name", ["ctm", "stm", "csv"])
def test_a_table_is_refused_and_never_read_as_words(name):
    with pytest.raises(InputError, match="cannot be read live"):
        list(stream_cues(SAMPLES[name].decode().splitlines(), name))
