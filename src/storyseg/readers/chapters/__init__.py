"""Chapter files. Each parser returns stories, or None for text that is not of its format."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from storyseg.errors import InputError
from storyseg.readers.times import required_seconds
from storyseg.readers.timing import speaking_time
from storyseg.story import KINDS, Kind, Story

SPEECH_SECONDS = 25  # of titles that fill their chapters, from which a list is taken for a transcript


def kind_of(text: str | None) -> Kind:
    """Return the kind that `text` names. Other programs' labels count as stories."""
    return next((kind for kind in KINDS if kind == (text or "").strip().lower()), "story")


def chapter(title: str, start: Any, end: Any, place: str, **fields: Any) -> Story:
    """Make a story from times as a file spells them. The end may be missing. `place` goes in a message."""
    return Story(
        title, required_seconds(start, place), required_seconds(end, place) if end else None, **fields
    )


def refuse_transcript(stories: Sequence[Story]) -> None:
    """Raise if most titles take about as long to say as their chapters last."""
    lengths = [
        (speaking_time(one.title), (after.start or 0) - (one.start or 0)) for one, after in pairwise(stories)
    ]
    filled = [spoken for spoken, length in lengths if spoken > 0.6 * length]
    if 2 * len(filled) > len(lengths) and sum(filled) > SPEECH_SECONDS:
        raise InputError("holds a transcript, not chapters: run `segment` on it first")
