"""Stories as a player wants them: in order of time, each running up to the next."""

import logging
from typing import NamedTuple

from storyseg.story import Result, Story
from storyseg.writers.spelling import one_line

_UNKNOWN_LENGTH = 1000


class Chapter(NamedTuple):
    """Times are milliseconds. `title` is one line, and never empty."""

    title: str
    start: int
    end: int
    story: Story


def title_of(story: Story, number: int) -> str:
    return one_line(story.title) or f"Story {number}"


def chapters_of(result: Result) -> list[Chapter]:
    """Return the chapters of a timed result. None is empty, even where the source's times run backwards."""
    stories = sorted(result, key=lambda story: story.start or 0.0)
    edges = [-1]
    for story in stories:
        edges.append(max(round((story.start or 0.0) * 1000), edges[-1] + 1))
    last = round(max((story.end or 0.0 for story in stories), default=0) * 1000)
    edges.append(last if last > edges[-1] else edges[-1] + _UNKNOWN_LENGTH)
    return [
        Chapter(title_of(story, number), edges[number], edges[number + 1], story)
        for number, story in enumerate(stories, 1)
    ]


def closed_chapters_of(result: Result) -> list[Chapter]:
    """Return the chapters for a format that must state every end."""
    chapters = chapters_of(result)
    if chapters and chapters[-1].story.end is None:
        logging.getLogger(__name__).warning(
            "%s: does not say when the last story ends, so it is written as one second long", result.source
        )
    return chapters
