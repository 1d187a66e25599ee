"""Chapters for the description of a YouTube video."""

import logging
import math

from storyseg.story import Result
from storyseg.writers.chapters import Chapter, chapters_of
from storyseg.writers.spelling import short_clock

MIN_SECONDS, MIN_CHAPTERS = 10, 3


def render_youtube(result: Result) -> str:
    """Start at 0:00, and join a chapter that is too short to the one before it."""
    chapters = chapters_of(result)
    kept = _long_enough(chapters)
    warn = logging.getLogger(__name__).warning
    if left_out := len(chapters) - len(kept):
        warn("%s: joined %d of the stories to a neighbour: YouTube needs 10 seconds", result.source, left_out)
    if len(kept) < MIN_CHAPTERS:
        warn("%s: YouTube needs at least three chapters, and this has %d", result.source, len(kept))
    if any("<" in chapter.title or ">" in chapter.title for chapter in kept):
        warn("%s: a title has < or >, which YouTube refuses in a description", result.source)
    return "".join(
        f"{short_clock(chapter.start // 1000 if index else 0)} {chapter.title}\n"
        for index, chapter in enumerate(kept)
    )


def _long_enough(chapters: list[Chapter]) -> list[Chapter]:
    """Go from the end, so that a long story always keeps its own start."""
    kept = []
    limit = math.inf if not chapters or chapters[-1].story.end is None else chapters[-1].end // 1000
    for chapter in reversed(chapters):
        start = 0 if chapter is chapters[0] else chapter.start // 1000
        if limit - start >= MIN_SECONDS:
            kept.append(chapter)
            limit = start
    return kept[::-1] or chapters[:1]
