"""Results for the tests of writers, chapter readers and media."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from storyseg.story import Result, Story
from storyseg.transcript import Sentence

SAVED = Path(__file__).parent / "fixtures" / "result-v1.json"
AWKWARD_TITLES = (
    "a=b; #1",
    "ends in a backslash \\",
    "00:01.000 --> 00:02.000",
    "</script><b>&amp; \"double\" 'single'",
    "=SUM(A1,B1)",
    "'=already guarded",
    "../../up/and:out?",
    "[CHAPTER]",
    "*stars* _and_ `ticks` [link](x) #",
    "港口大桥因洪水关闭，" * 8 + "🌊",
)

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffprobe"), reason="FFmpeg is the independent check")


def timed(starts, end, titles=None):
    """Return a result of one-sentence stories, each ending where the next starts."""
    titles = titles or [f"Title {number}" for number in range(1, len(starts) + 1)]
    stories = [
        Story(title, start, stop, (Sentence("Some words.", start, stop),))
        for title, start, stop in zip(titles, starts, [*starts[1:], end], strict=True)
    ]
    return Result(tuple(stories), "show.vtt")


def awkward():
    return timed([20.6 * index for index in range(len(AWKWARD_TITLES))], 300.0, AWKWARD_TITLES)


def untimed():
    stories = [Story(title, sentences=(Sentence(f"{title} here."),)) for title in ("One", "Two")]
    return Result(tuple(stories), "notes.txt")


def ffprobe(path):
    shown = ["-show_chapters", "-show_streams", "-show_format"]
    return json.loads(subprocess.check_output(["ffprobe", "-v", "error", "-of", "json", *shown, path]))


def ffmpeg(*arguments, cwd=None):
    return subprocess.check_output(["ffmpeg", "-v", "error", "-nostdin", "-y", *arguments], cwd=cwd)
