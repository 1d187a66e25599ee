"""STORIES: a JSON result, a chapter file or chaptered media, known by its content."""

import logging
import re
from dataclasses import replace
from fractions import Fraction
from os import PathLike
from pathlib import Path

from storyseg.errors import InputError, about
from storyseg.files import decode, read_stdin, read_text
from storyseg.readers.chapters.container import is_container, media_chapters
from storyseg.readers.copied import copied_spans, without
from storyseg.readers.documents import parse_json, parse_xml
from storyseg.readers.edits import untracked
from storyseg.readers.result import parse_result, result_from_dict, with_recorded_edits
from storyseg.readers.times import parse_fps
from storyseg.story import Result

log = logging.getLogger(__name__)

Stories = Result | str | PathLike[str]

_PAGE_DATA = re.compile(r'<script[^<>]{0,80} type="application/json"[^<>]{0,80}>([^<]*)')


def read_stories(
    path: Stories, *, fps: str | float | Fraction | None = None, encoding: str | None = None
) -> Result:
    """Return the stories that a file holds.

    Args:
        path: A JSON result, a chapter file or chaptered media. `-` is standard input. A result that is
            already open passes through.
        fps: The frame rate of an EDL or a marker list that does not state its own, such as `29.97`.
        encoding: The name of the text's encoding, such as `cp1252`. By default it is detected.
    """
    rate = None if fps is None else parse_fps(fps, InputError)
    if isinstance(path, Result):
        return path
    if str(path) == "-":
        return parse_stories(decode(read_stdin(), "standard input", encoding), "standard input", rate)
    path = Path(path)
    if not is_container(path):
        result = parse_stories(read_text(path, encoding), str(path), rate)
        return with_recorded_edits(result, path) if result.document else result
    return _complete(Result(tuple(media_chapters(path)), str(path), media=str(path)), str(path))


def parse_stories(text: str, name: str, fps: Fraction | None = None) -> Result:
    """Read the text of a result or a chapter file. The readers of chapters are imported only for those."""
    if text.lstrip().startswith("```"):  # copied from a chat
        text = without(text, copied_spans(text))
    opening = text.lstrip()[:1]
    if not opening:
        raise InputError(f"{name}: is empty")
    data = parse_json(text, name) if opening == "{" else None
    if data is not None and ("stories" in data or "chapters" not in data):
        return result_from_dict(data, name)
    if opening == "<" and (page := _PAGE_DATA.search(text)):
        log.warning(
            "%s: read as it was written; edits made in the browser are only in the JSON that it saves", name
        )
        result = parse_result(page[1], name)
        return replace(result, media=result.media and str(Path(name).parent / result.media))
    root = parse_xml(text, name) if opening == "<" else None
    from storyseg.readers.chapters import feeds

    with about(name, InputError):
        if data is not None:
            result = feeds.podcast_chapters(data, name)
        elif root is not None:
            result = Result(tuple(feeds.xml_chapters(root)), name)
        else:
            result = _parse_chapters(text, name, fps)
    return _complete(result, name)


def parse_chapter_format(text: str, name: str, fps: Fraction | None) -> Result | None:
    """Read a text format that has a signature or a header. Its chapters stay in the order of the file."""
    from storyseg.readers.chapters import csv, edl, notes, tracks

    for parse in (
        tracks.parse_vtt,
        tracks.parse_ffmetadata,
        tracks.parse_audacity,
        notes.parse_markdown,
        tracks.parse_cue_sheet,
        tracks.parse_ogm,
    ):
        if (stories := parse(text.strip())) is not None:
            return Result(tuple(stories), name)
    for parse_timeline in (edl.parse_edl, csv.parse_csv):
        if (result := parse_timeline(text, name, fps)) is not None:
            return result
    return None


def _parse_chapters(text: str, name: str, fps: Fraction | None) -> Result:
    """Try the formats that have a signature before the one that is known by the shape of its lines."""
    from storyseg.readers.chapters import notes

    if (result := parse_chapter_format(text, name, fps)) is not None:
        return result
    if stories := notes.parse_description(text):
        return Result(tuple(stories), name)
    raise InputError(
        "is neither a JSON result nor a list of chapters with times: run `segment` on a transcript"
    )


def _complete(result: Result, name: str) -> Result:
    """Put chapters in order, and end each listed one that has no end of its own where the next starts."""
    stories, next_start = [], None
    for story in sorted(result, key=lambda story: story.start or 0.0)[::-1]:
        if (story.start or 0.0) < 0:  # the bars and the clock on an editor's timeline
            log.warning("%s: left out '%.40s', before the programme", name, story.title)
            continue
        if (story.end or 0.0) <= (story.start or 0.0):
            story = replace(story, end=next_start if story.toc else None)
        next_start = story.start if story.toc else next_start
        stories.append(untracked(story))
    if not stories:
        raise InputError(f"{name}: has no chapters")
    return replace(result, stories=tuple(reversed(stories)))
