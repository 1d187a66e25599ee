import csv
import io
import json
import random
import re
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from saved_stories import AWKWARD_TITLES, SAVED, awkward, ffprobe, needs_ffmpeg, timed, untimed

from storyseg.errors import OutputError
from storyseg.readers.stories import read_stories
from storyseg.story import Result, Story
from storyseg.transcript import Sentence
from storyseg.writers.chapters import chapters_of
from storyseg.writers.formats import FORMATS, format_for, parse_fps, render


def test_each_format_is_found_from_its_own_suffix():
    assert [format_for(Path(f"Show.1{format.suffix.upper()}")) for format in FORMATS.values()] == list(
        FORMATS
    )
    assert format_for(Path("out.vtt")) == "vtt"
    with pytest.raises(OutputError, match="--format"):
        format_for(Path("out.docx"))


@pytest.mark.parametrize("format", FORMATS)
def test_only_a_format_that_needs_times_refuses_an_untimed_result(format):
    if format in ("table", "json", "csv", "markdown", "notes", "html"):
        assert "Two" in render(untimed(), format)
    else:
        with pytest.raises(OutputError, match="--audio"):
            render(untimed(), format)


@pytest.mark.parametrize("format", sorted(FORMATS.keys() - {"json", "html"}))
def test_a_title_can_neither_start_a_line_nor_command_a_terminal(format):
    result = timed([0, 20, 40], 60, ["red\x1b[31m\x9b\u202e", "one\r\ntwo\u2028three\tfour", ""])
    text = render(result, format, fps=Fraction(25))
    assert "one two three four" in text
    assert not re.search("[\x1b\x9b\u202e]", text)


def test_table():
    assert render(read_stories(SAVED), "table").splitlines() == [
        "#  Start  Length  Words  Confidence    Kind  Title",
        "1   0:02    0:22     11        100%   story  Ferry back in service",
        "2   0:25    0:14      5              teaser  Still to come",
        "3   1:01    0:28      3         87%   story  Frost overnight",
    ]


def test_chapters_are_in_order_and_never_empty_when_times_run_backwards():
    chapters = chapters_of(timed([30, -1, 30, 10], 20, ["c", "a", "d", ""]))
    assert [chapter[:3] for chapter in chapters] == [
        ("a", 0, 10000),
        ("Story 2", 10000, 30000),
        ("c", 30000, 30001),
        ("d", 30001, 31001),
    ]


def test_youtube_joins_short_stories_and_says_so(caplog):
    text = render(timed([2, 6, 30.9, 35, 3700, 3720], 3725), "youtube")
    assert text == "0:00 Title 2\n0:35 Title 4\n1:01:40 Title 5\n"
    assert "joined 3" in caplog.text
    assert "three" not in caplog.text


def test_youtube_says_when_there_are_fewer_than_three(caplog):
    assert render(timed([1, 3], 5), "youtube") == "0:00 Title 1\n"
    assert "at least three" in caplog.text


def test_youtube_rules_hold_for_any_starts():
    rng = random.Random(1)
    for _ in range(200):
        starts = sorted(rng.uniform(0, 120) for _ in range(rng.randint(1, 15)))
        lines = re.findall(r"(\d+):(\d\d) Title (\d+)", render(timed(starts, 121), "youtube"))
        edges = [60 * int(minutes) + int(seconds) for minutes, seconds, _ in lines]
        assert edges[0] == 0
        assert all(after - before >= 10 for before, after in pairwise([*edges, 121]))
        long = {n for n, (start, end) in enumerate(pairwise([*starts, 121]), 1) if end - start >= 10}
        assert long <= {int(number) for *_, number in lines}


def test_podcast():
    data = json.loads(render(read_stories(SAVED), "podcast"))
    assert data["version"] == "1.2.0"
    assert data["chapters"][0] == {"startTime": 2.24, "endTime": 25.75, "title": "Ferry back in service"}


def test_podlove():
    root = ElementTree.fromstring(render(awkward(), "podlove").encode())
    assert (root.tag, root.get("version")) == ("{http://podlove.org/simple-chapters}chapters", "1.2")
    assert tuple(chapter.get("title") for chapter in root) == AWKWARD_TITLES
    assert root[3].get("start") == "00:01:01.800"


def test_vtt():
    assert render(timed([1.5], 3661, ["a --> <b> & c"]), "vtt") == (
        "WEBVTT\n\nstory-1\n00:00:01.500 --> 01:01:01.000\na --&gt; &lt;b&gt; &amp; c\n"
    )


@needs_ffmpeg
def test_ffmpeg_reads_ffmetadata(tmp_path):
    (path := tmp_path / "chapters").write_text(render(awkward(), "ffmetadata"), "utf-8")
    chapters = ffprobe(path)["chapters"]
    assert tuple(chapter["tags"]["title"].rstrip() for chapter in chapters) == AWKWARD_TITLES
    assert [float(chapter["start_time"]) for chapter in chapters] == pytest.approx(
        [s.start for s in awkward()]
    )


def test_audacity():
    assert render(timed([1.5, 20], None), "audacity") == (
        "1.500000\t20.000000\tTitle 1\n20.000000\t20.000000\tTitle 2\n"
    )


def test_an_edl_counts_from_the_origin_of_the_source():
    # 61.5 s is 1,843 frames at 29.97, and the labels skip two at the first minute.
    lines = render(read_stories(SAVED), "edl").splitlines()
    assert lines[:2] == ["TITLE: evening", "FCM: DROP FRAME"]
    assert "003  AX       AA/V  C        10:01:01;15 10:01:29;29 10:01:01;15 10:01:29;29" in lines
    assert "10:00:02:06 10:00:25:19" in render(read_stories(SAVED), "edl", fps=Fraction(25))


@pytest.mark.parametrize(
    ("result", "fps", "message"),
    [(awkward(), None, "--fps"), (timed(range(1000), 1000), 25, "999"), (timed([0], 90000), 25, "24 hours")],
)
def test_an_edl_refuses_what_it_cannot_hold(result, fps, message):
    with pytest.raises(OutputError, match=message):
        render(result, "edl", fps=fps)


def test_frame_rates():
    rates = [parse_fps(text) for text in ("25", "29.97", "23.976", "23.98", "60000/1001")]
    assert rates == [25, *(Fraction(rate, 1001) for rate in (30000, 24000, 24000, 60000))]
    for text in ("0", "-25", "nan", "inf", "1/0", "fast", "26.5"):
        with pytest.raises(OutputError):
            parse_fps(text)


def test_no_cell_of_a_catalogue_is_a_formula():
    stories = [Story(text, 0, 1, keywords=(text,)) for text in ("=1+1", "+1", "-1", "@A1", "\t=1")]
    rows = list(csv.DictReader(io.StringIO(render(Result(tuple(stories), "=x"), "csv"))))
    assert [row["title"] for row in rows] == ["'=1+1", "'+1", "'-1", "'@A1", "'=1"]
    assert {row[column][0] for row in rows for column in ("source", "keywords")} == {"'"}


@pytest.mark.parametrize(
    "text", [*AWKWARD_TITLES, "1984. A year", "- x", "---", "> q", "# h", "~~~", "![a](b)"]
)
def test_markdown_shows_text_as_text(text):
    story = Story(text, sentences=(Sentence(text), Sentence(text, speaker=text)))
    tokens = MarkdownIt().parse(render(replace(untimed(), stories=(story,)), "markdown"))
    assert [token.tag for token in tokens if token.nesting == 1] == ["h1", "h2", "p", "p"]
    shown = ["".join(child.content for child in token.children) for token in tokens if token.children]
    assert shown == ["notes.txt", text, text, f"{text}: {text}"]
