"""Chapters among prose: a YouTube description, show notes, and storyseg's Markdown."""

import re

from storyseg.errors import InputError
from storyseg.readers.chapters import kind_of
from storyseg.readers.times import required_seconds
from storyseg.story import Story

_TIME = r"\d{1,4}(?::\d\d?){1,2}(?:\.\d{1,6})?"
_BULLET = r"(?:[^\w\s(\[]{1,4} ?|\d{1,3}[.)] )?"
# A time or a range, perhaps in brackets, in bold, or as the text of a Markdown link.
_STAMP = rf"\**[(\[]?(?P<start>{_TIME})(?: ?(?:[-–—]|to) ?(?P<end>{_TIME}))?(?:\]\(\S{{0,500}}\)|[)\]])?\**"
_TIME_FIRST = re.compile(rf"{_BULLET}{_STAMP}(?: ?[-–—:|•·] | |[-–—|]|:(?!\d)|(?=[^\W\d_]))(?P<title>.+)")
_TIME_LAST = re.compile(rf"{_BULLET}(?P<title>.+?)(?: ?[-–—:|@•·] ?| )(?<!\d:){_STAMP}")
_TIME_ALONE = re.compile(rf"{_BULLET}{_STAMP}")
_CAPTION_TIMES = re.compile(r"^[\d:.,]{5,} *--> *\d+:", re.MULTILINE)
_HEADING = re.compile(r"^## (.*)\n\s*+\*([\d:]+)(?: – ([\d:]+))?(?: · (\w+))?\*[ \t]*$", re.MULTILINE)
_MAX_LINE = 1000


def parse_markdown(text: str) -> list[Story] | None:
    """Read the titles and times. The words under them are not a transcript's exact record."""
    if not (headings := _HEADING.findall(text)):
        return None
    if len(headings) != len(re.findall(r"(?m)^## ", text)):
        raise InputError("a heading has no line of times under it, such as *1:15 – 2:30*")
    return [
        Story(
            re.sub(r"\\([^\w\s]|_)", r"\1", title).strip(),
            required_seconds(start, title),
            required_seconds(end, title) if end else None,
            kind=kind_of(kind),
        )
        for title, start, end, kind in headings
    ]


def parse_description(text: str) -> list[Story] | None:
    """Read the lines that start with a time, or else those that end with one."""
    if _CAPTION_TIMES.search(text):
        return None
    lines = [" ".join(line.split()) for line in text.split("\n")]
    numbered = [(number, line) for number, line in enumerate(lines, 1) if ":" in line]
    first = [(number, match) for number, line in numbered if (match := _TIME_FIRST.fullmatch(line))]
    last = [
        (number, match)
        for number, line in numbered
        if len(line) < _MAX_LINE and (match := _TIME_LAST.fullmatch(line))
    ]
    found = max(first, last, key=len)
    alone = [number for number, line in numbered if _TIME_ALONE.fullmatch(line)]
    if len(alone) > len(found) or not found:
        return None
    # A line in the other style counts where it touches the list.
    near = {number + step for number, _ in found for step in (-1, 1)}
    by_line = {number: match for number, match in [*last, *first] if number in near} | dict(found)
    if untitled := near.intersection(alone):
        raise InputError(f"line {min(untitled)}: has a time and no title")
    for number, line in numbered:
        if found[0][0] < number < found[-1][0] and number not in by_line and re.search(r"\d:\d\d", line):
            raise InputError(f"line {number}: has a time, but not in the place where the other lines have it")
    stories = _in_order([(number, _story(by_line[number], number)) for number in sorted(by_line)])
    return stories if len(stories) > 1 or stories[0].start == 0 else None  # one time in prose is no list


def _story(match: re.Match[str], number: int) -> Story:
    start, end = (
        required_seconds(time, f"line {number}") if time else None for time in match.group("start", "end")
    )
    return Story(match["title"].strip(), start, end)


def _in_order(found: list[tuple[int, Story]]) -> list[Story]:
    """Leave out a time of day that stands apart above a list from 0:00, and refuse any other step back."""
    stories: list[Story] = []
    previous = 0
    for number, story in found:
        if stories and (story.start or 0) < (stories[-1].start or 0):
            if story.start or stories[0].start == 0 or number == previous + 1:
                raise InputError(f"line {number}: its time is before that of line {previous}")
            stories.clear()
        stories.append(story)
        previous = number
    return stories
