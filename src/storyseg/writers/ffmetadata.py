"""FFmpeg's metadata file."""

import re

from storyseg.story import Result
from storyseg.writers.chapters import closed_chapters_of


def render_ffmetadata(result: Result) -> str:
    return ";FFMETADATA1\n" + "".join(
        f"\n[CHAPTER]\nTIMEBASE=1/1000\nSTART={start}\nEND={end}\ntitle={_escape(title)}\n"
        + ("" if story.kind == "story" else f"kind={story.kind}\n")
        for title, start, end, story in closed_chapters_of(result)
    )


def _escape(title: str) -> str:
    # FFmpeg 5.1 joins the next line to one that ends in a backslash, even an escaped one.
    return re.sub(r"[=;#\\]", r"\\\g<0>", title) + " " * title.endswith("\\")
