"""What several formats share: which stories are listed, and how times and users' text are spelt."""

import logging
from dataclasses import replace
from itertools import accumulate

from storyseg.document import concatenate
from storyseg.errors import OutputError
from storyseg.story import Result, Story
from storyseg.text.printable import one_line


def listed(result: Result, *, warn: bool = True) -> Result:
    """Return the result without the chapters that a player must not list, such as a change of picture.

    Any words of such a chapter go to the story before it, or to the first.
    """
    if all(story.toc for story in result):
        return result
    stories = [story for story in result if story.toc]
    if not stories:
        raise OutputError(f"{result.source}: has no chapters but those marked `toc: false`")
    if warn:
        logging.getLogger(__name__).warning(
            "%s: left out %d of the chapters, marked `toc: false`", result.source, len(result) - len(stories)
        )
    groups: list[list[Story]] = [[] for _ in stories]
    for story, count in zip(result, accumulate(story.toc for story in result), strict=True):
        groups[max(count - 1, 0)].append(story)
    for at, group in enumerate(groups):
        if any(story.sentences and not story.toc for story in group):
            end = max((story.end for story in group if story.end is not None), default=None)
            stories[at] = replace(
                stories[at], sentences=concatenate([one.sentences for one in group]), end=end
            )
    return replace(result, stories=tuple(stories))


def title_of(story: Story, number: int) -> str:
    """Return a title that is one line, and never empty."""
    return one_line(story.title) or f"Story {number}"


def full_clock(milliseconds: int) -> str:
    """Spell a time as 01:04:05.250."""
    seconds, rest = divmod(milliseconds, 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{rest:03}"
