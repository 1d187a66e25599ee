"""Stories as the chapters of a player or an editor, and each format of chapters."""

import json
import logging
import math
import re
from fractions import Fraction
from html import escape
from operator import itemgetter
from pathlib import PurePath
from typing import Any, NamedTuple

from storyseg.errors import OutputError
from storyseg.readers.times import Clock
from storyseg.story import Result, Story, short_clock
from storyseg.text.printable import one_line
from storyseg.transcript import Cue, Timecode
from storyseg.writers.spelling import full_clock, listed, title_of
from storyseg.writers.transcript import render_vtt

log = logging.getLogger(__name__)

YOUTUBE_MIN_SECONDS, YOUTUBE_MIN_CHAPTERS = 10, 3
EDL_MAX_EVENTS = 999
_UNKNOWN_LENGTH = 1000  # milliseconds


class Chapter(NamedTuple):
    """Times are milliseconds. `title` is one line, and never empty."""

    title: str
    start: int
    end: int
    story: Story


def chapters_of(result: Result) -> list[Chapter]:
    """Return the chapters of a timed result. None is empty, even where the source's times run backwards."""
    stories = sorted(listed(result), key=lambda story: story.start or 0.0)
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
        log.warning(
            "%s: does not say when the last story ends, so it is written as one second long", result.source
        )
    return chapters


def render_youtube(result: Result) -> str:
    """Write chapters for a video's description: from 0:00, with a short one joined to the one before."""
    chapters = chapters_of(result)
    kept = _long_enough(chapters)
    if left_out := len(chapters) - len(kept):
        log.warning(
            "%s: joined %d of the stories to a neighbour: YouTube needs 10 seconds", result.source, left_out
        )
    if len(kept) < YOUTUBE_MIN_CHAPTERS:
        log.warning("%s: YouTube needs at least three chapters, and this has %d", result.source, len(kept))
    if any("<" in chapter.title or ">" in chapter.title for chapter in kept):
        log.warning("%s: a title has < or >, which YouTube refuses in a description", result.source)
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
        if limit - start >= YOUTUBE_MIN_SECONDS:
            kept.append(chapter)
            limit = start
    return kept[::-1] or chapters[:1]


def render_podcast(result: Result) -> str:
    """Write Podcasting 2.0 JSON chapters, version 1.2, with all that such a file had said."""
    entries = []
    chapters = chapters_of(listed(result, warn=False)) if any(story.toc for story in result) else []
    for title, start, end, story in chapters:
        # A story of a transcript runs up to the next. A chapter keeps the end that its file gave it.
        own_end = None if story.end is None else end / 1000 if story.sentences else story.end
        entries.append(_podcast_entry(story, start / 1000, own_end, title))
    for story in result:
        if not story.toc:
            entries.append(_podcast_entry(story, story.start or 0.0, story.end, one_line(story.title)))
    entries.sort(key=itemgetter("startTime"))
    document = {"version": "1.2.0", **result.extra, "chapters": entries}
    return json.dumps(document, ensure_ascii=False, indent=2) + "\n"


def _podcast_entry(story: Story, start: float, end: float | None, title: str) -> dict[str, Any]:
    known = {"endTime": end, "title": title, "img": story.image, "url": story.url}
    entry = {"startTime": start, **{key: value for key, value in known.items() if value}}
    return (
        entry
        | ({} if story.toc else {"toc": False})
        | {key: story.extra[key] for key in story.extra if key not in entry}
    )


def render_podlove(result: Result) -> str:
    """Write Podlove Simple Chapters, version 1.2."""
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<psc:chapters version="1.2" xmlns:psc="http://podlove.org/simple-chapters">',
    ]
    for title, start, _, story in chapters_of(result):
        values = {"start": full_clock(start), "title": title, "href": story.url, "image": story.image}
        attributes = " ".join(f'{key}="{escape(one_line(value))}"' for key, value in values.items() if value)
        lines.append(f"  <psc:chapter {attributes}/>")
    return "\n".join([*lines, "</psc:chapters>\n"])


def render_vtt_chapters(result: Result) -> str:
    """Write WebVTT for a `<track kind="chapters">`. A cue is named by its kind and number, as `teaser-2`."""
    chapters = closed_chapters_of(result)
    cues = [Cue(title, start / 1000, end / 1000) for title, start, end, _ in chapters]
    names = [f"{chapter.story.kind}-{number}" for number, chapter in enumerate(chapters, 1)]
    return render_vtt(cues, names=names)


def render_ffmetadata(result: Result) -> str:
    """Write FFmpeg's metadata file."""
    return ";FFMETADATA1\n" + "".join(
        f"\n[CHAPTER]\nTIMEBASE=1/1000\nSTART={start}\nEND={end}\ntitle={_escape_metadata(title)}\n"
        + ("" if story.kind == "story" else f"kind={story.kind}\n")
        for title, start, end, story in closed_chapters_of(result)
    )


def _escape_metadata(title: str) -> str:
    # FFmpeg 5.1 joins the next line to one that ends in a backslash, even an escaped one.
    return re.sub(r"[=;#\\]", r"\\\g<0>", title) + " " * title.endswith("\\")


def render_audacity(result: Result) -> str:
    """Write an Audacity label track of regions. A story whose end is unknown is a point."""
    return "".join(
        f"{start / 1000:.6f}\t{(start if story.end is None else end) / 1000:.6f}\t{title}\n"
        for title, start, end, story in chapters_of(result)
    )


def render_edl(result: Result, fps: Fraction | None = None) -> str:
    """Write a CMX 3600 edit decision list, with a cut at each story.

    The source's timecode serves as both source and record timecode. `fps` overrides its rate.
    """
    timecode = result.timecode or Timecode()
    if not (fps := fps or timecode.fps):
        raise OutputError(f"{result.source}: has no frame rate, which an EDL needs: give one, as in --fps 25")
    if len(result) > EDL_MAX_EVENTS:
        raise OutputError(
            f"{result.source}: has {len(result)} stories, and an EDL holds {EDL_MAX_EVENTS} events"
        )
    clock = Clock.of(fps, timecode.drop_frame)
    origin = clock.frame_at(timecode.origin)
    lines = [
        f"TITLE: {one_line(PurePath(result.source).stem)[:70] or 'Stories'}",
        f"FCM: {'DROP FRAME' if clock.dropped else 'NON-DROP FRAME'}",
    ]
    stop = origin
    for number, (title, start, end, story) in enumerate(closed_chapters_of(result), 1):
        first = max(origin + round(start * fps / 1000), stop)
        stop = max(origin + round(end * fps / 1000), first + 1)
        if stop - origin >= clock.frames_a_day:
            raise OutputError(f"{result.source}: runs past the 24 hours that a timecode can count")
        span = f"{clock.label(first)} {clock.label(stop)}"
        lines += ["", f"{number:03}  AX       AA/V  C        {span} {span}", f"* FROM CLIP NAME: {title}"]
        if result.media:
            lines.append(f"* SOURCE FILE: {one_line(PurePath(result.media).name)}")
        lines.append(f"* KIND: {story.kind}")
        if number == 1:  # the format has no field for these, and some editors refuse a comment in the header
            lines += [f"* FRAME RATE: {fps}", f"* ORIGIN: {clock.label(origin)}"]
    return "\n".join(lines) + "\n"
