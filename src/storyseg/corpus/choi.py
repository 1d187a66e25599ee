"""Choi's format: one sentence a line, and a line of ten equals signs around each story."""

import re
from pathlib import Path

from storyseg.corpus.programme import Programme, Segment
from storyseg.errors import InputError
from storyseg.files import read_text
from storyseg.transcript import Cue

_RULE = re.compile(r"^[ \t]*={10}[ \t]*$", re.MULTILINE)


def is_choi(text: str) -> bool:
    """Tell the format from the start of a file."""
    return bool(_RULE.match(text.lstrip().replace("\r", "\n")))


def read_choi(path: Path) -> Programme:
    stories = [
        tuple(Cue(" ".join(line.split())) for line in story.splitlines() if line.strip())
        for story in _RULE.split(read_text(path))
    ]
    if not any(stories):
        raise InputError(f"{path}: has no words")
    return Programme(path.stem, tuple(Segment(cues) for cues in stories if cues))
