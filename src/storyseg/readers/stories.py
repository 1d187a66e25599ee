"""STORIES: a JSON result, a chapter file or chaptered media, known by its content."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from storyseg.errors import InputError, about
from storyseg.files import read_text
from storyseg.readers.chapters.container import is_container, media_chapters
from storyseg.readers.chapters.csv import parse_csv
from storyseg.readers.chapters.edl import parse_edl
from storyseg.readers.chapters.feeds import podcast_chapters, podlove_chapters
from storyseg.readers.chapters.notes import parse_description, parse_markdown
from storyseg.readers.chapters.tracks import parse_audacity, parse_ffmetadata, parse_vtt
from storyseg.readers.documents import parse_json, parse_xml
from storyseg.readers.result import parse_result, result_from_dict
from storyseg.story import Result, Story

Stories = Result | str | PathLike[str]

_PAGE_DATA = re.compile(r'<script[^<>]{0,80} type="application/json"[^<>]{0,80}>([^<]*)')


def read_stories(path: Stories) -> Result:
    """Return the stories that a file holds. A result that is already open passes through."""
    if isinstance(path, Result):
        return path
    path = Path(path)
    if str(path) == "-":
        return parse_stories(read_text(Path("/dev/stdin")), "standard input")
    if not is_container(path):
        return parse_stories(read_text(path), str(path))
    stories = media_chapters(path)
    with about(str(path), InputError):
        return Result(_complete(stories), str(path), media=str(path))


def parse_stories(text: str, name: str) -> Result:
    opening = text.lstrip()[:1]
    if not opening:
        raise InputError(f"{name}: is empty")
    if opening == "{":
        data = parse_json(text, name)
        if "stories" in data or "chapters" not in data:
            return result_from_dict(data, name)
        with about(name, InputError):
            return Result(_complete(podcast_chapters(data["chapters"])), name)
    if opening == "<" and (page := _PAGE_DATA.search(text)):
        logging.getLogger(__name__).warning(
            "%s: read as it was written; edits made in the browser are only in the JSON that it saves", name
        )
        result = parse_result(page[1], name)
        return replace(result, media=result.media and str(Path(name).parent / result.media))
    if opening == "<":
        root = parse_xml(text, name)
        with about(name, InputError):
            return Result(_complete(podlove_chapters(root)), name)
    with about(name, InputError):
        return _parse_chapters(text, name)


def _parse_chapters(text: str, name: str) -> Result:
    """Try the formats that have a signature before those that are known by the shape of their lines."""
    for parse in (parse_vtt, parse_ffmetadata, parse_audacity, parse_markdown):
        if (stories := parse(text.strip())) is not None:
            return Result(_complete(stories), name)
    if edl := parse_edl(text):
        return Result(_complete(edl[0]), name, timecode=edl[1])
    if table := parse_csv(text):
        return Result(_complete(table[0]), table[1] or name)
    if stories := parse_description(text):
        return Result(_complete(stories), name)
    raise InputError(
        "is neither a JSON result nor a list of chapters with times: run `segment` on a transcript"
    )


def _complete(stories: Sequence[Story]) -> tuple[Story, ...]:
    """Put chapters in order, and end each one that has no end of its own where the next starts."""
    if not stories:
        raise InputError("has no chapters")
    stories = sorted(stories, key=lambda story: story.start or 0.0)
    return tuple(
        story if (story.end or 0.0) > (story.start or 0.0) else replace(story, end=next_start)
        for story, next_start in zip(stories, [*(story.start for story in stories[1:]), None], strict=True)
    )
