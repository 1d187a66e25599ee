"""The transcript under its titles, as CommonMark."""

import re
from pathlib import PurePath

from storyseg.story import Result, Story
from storyseg.writers.chapters import title_of
from storyseg.writers.paragraphs import paragraphs
from storyseg.writers.spelling import one_line, short_clock

_INLINE = re.compile(r"[\\`*_\[\]<>~#]|&(?=#?\w+;)")
_BLOCK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+]))")  # what would open a list or draw a rule


def render_markdown(result: Result) -> str:
    blocks = [f"# {_escape(one_line(PurePath(result.source).name)) or 'Stories'}"]
    for number, story in enumerate(result, 1):
        blocks.append(f"## {_escape(title_of(story, number))}")
        if details := _details(story):
            blocks.append(f"*{details}*")
        for speaker, text in paragraphs(story.sentences):
            text = _escape(text)
            blocks.append(f"**{_escape(speaker)}:** {text}" if speaker else _BLOCK.sub(r"\1\\", text))
    return "\n\n".join(blocks) + "\n"


def _details(story: Story) -> str:
    times = " – ".join(short_clock(time) for time in (story.start, story.end) if time is not None)
    return " · ".join(filter(None, [times, "" if story.kind == "story" else story.kind]))


def _escape(text: str) -> str:
    return _INLINE.sub(r"\\\g<0>", text)
