"""Chapters among prose: a YouTube description, show notes, and storyseg's Markdown."""

import math
import re
from dataclasses import replace

from storyseg.errors import InputError
from storyseg.readers.chapters import chapter, kind_of, refuse_transcript
from storyseg.readers.times import CLOCK, clock_seconds
from storyseg.story import Story

_BULLET = r"(?:[^\w\s(\[]{1,4} ?|\d{1,3}[.)] )?"
# A time or a range, perhaps in brackets, in bold, or as the text of a Markdown link.
_STAMP = rf"\**[(\[]?(?P<start>{CLOCK})(?: ?(?:[-–—]|to) ?(?P<end>{CLOCK}))?(?:\]\(\S{{0,500}}\)|[)\]])?\**"
_TIME_FIRST = re.compile(rf"{_BULLET}{_STAMP}(?: ?[-–—:|•·] | |[-–—|]|:(?!\d)|(?=[^\W\d_]))(?P<title>.+)")
_TIME_LAST = re.compile(rf"{_BULLET}(?P<title>.+?)(?: ?[-–—:|@•·] ?| )(?<!\d:){_STAMP}")
_TIME_ALONE = re.compile(rf"{_BULLET}{_STAMP}")
# A time inside a title, with words after it. One that follows `at` or the like is part of the sentence.
_INNER_TIME = re.compile(
    rf"(?:(?P<mark> ?[/|;,•·] ?| [-–—] )|(?<!\b(?i:at|by|of|to))(?<!\b(?i:the))(?<!\b(?i:from)) )"
    rf"{_STAMP}(?: ?[-–—:|/;,•·])? (?=\w)"
)
_CAPTION_TIMES = re.compile(r"^[\d:.,]{5,} *--> *\d+:", re.MULTILINE)
_HEADING = re.compile(r"^## (.*)\n\s*+\*([\d:]+)(?: – ([\d:]+))?(?: · (\w+))?\*[ \t]*$", re.MULTILINE)
SENTENCE_ENDS = tuple('.!?。！？"”')
SPEAKERS = "Speakers: "
_MAX_LINE = 1000
_TWO_ON_A_LINE = "seems to hold two chapters: give each a line, or put a time in a title in quotation marks"


def parse_markdown(text: str) -> list[Story] | None:
    """Read the titles and times. The words under them are not a transcript's exact record."""
    if not (headings := _HEADING.findall(text)):
        return None
    if len(headings) != len(re.findall(r"(?m)^## ", text)):
        raise InputError("a heading has no line of times under it, such as *1:15 – 2:30*")
    return [
        chapter(re.sub(r"\\([^\w\s]|_)", r"\1", title).strip(), start, end, title, kind=kind_of(kind))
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
    # In show notes each chapter opens a paragraph, and the sentences under it may mention a time.
    in_paragraphs = all(not lines[number - 2] for number, _ in found[1:])
    for number, line in numbered:
        if in_paragraphs and number - 1 in by_line and line.endswith(SENTENCE_ENDS):
            continue
        if in_paragraphs and line.startswith(SPEAKERS):
            continue
        if found[0][0] < number < found[-1][0] and number not in by_line and re.search(r"\d:\d\d", line):
            raise InputError(f"line {number}: has a time, but not in the place where the other lines have it")
    listed = _in_order([(at, _story(by_line[at], by_line[at]["title"], at)) for at in sorted(by_line)])
    edges = [0.0, *(story.start or 0.0 for _, story in listed), math.inf]
    stories = []
    for (number, story), before, after in zip(listed, edges, edges[2:], strict=False):
        if by_line[number].re is _TIME_FIRST:
            stories += _chapters_on_line(story, after, number)
        elif any(
            before <= clock_seconds(time["start"]) < (story.start or 0)
            for time in _INNER_TIME.finditer(story.title)
        ):
            raise InputError(f"line {number}: {_TWO_ON_A_LINE}")
        else:
            stories.append(story)
    refuse_transcript(stories)
    return stories if len(stories) > 1 or stories[0].start == 0 else None  # one time in prose is no list


def _story(match: re.Match[str], title: str, number: int) -> Story:
    return chapter(title.strip(), match["start"], match["end"], f"line {number}")


def _chapters_on_line(story: Story, limit: float, number: int) -> list[Story]:
    """Part `0:24 Ferry / 0:46 Rain`. A time that does not fit before `limit` is part of the title."""
    times, latest = [], story.start or 0.0
    for time in _INNER_TIME.finditer(story.title):
        fits = latest < clock_seconds(time["start"]) < limit
        if fits and (time["mark"] or not story.title[time.end()].islower()):
            times.append(time)
            latest = clock_seconds(time["start"])
    if not times:
        return [story]
    if len(times) == 1 and not times[0]["mark"]:
        raise InputError(f"line {number}: {_TWO_ON_A_LINE}")
    stops = [*(time.start() for time in times[1:]), None]
    later = [
        _story(time, story.title[time.end() : stop], number) for time, stop in zip(times, stops, strict=True)
    ]
    return [replace(story, title=story.title[: times[0].start()].strip()), *later]


def _in_order(found: list[tuple[int, Story]]) -> list[tuple[int, Story]]:
    """Leave out a time of day that stands apart above a list from 0:00, and refuse any other step back."""
    kept: list[tuple[int, Story]] = []
    for number, story in found:
        if kept and (story.start or 0) < (kept[-1][1].start or 0):
            previous = kept[-1][0]
            if story.start or kept[0][1].start == 0 or number == previous + 1:
                raise InputError(f"line {number}: its time is before that of line {previous}")
            kept.clear()
        kept.append((number, story))
    return kept
