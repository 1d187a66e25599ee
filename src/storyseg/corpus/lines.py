"""Programmes and articles as JSON lines, plain or gzip."""

import gzip
import json
import zlib
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from storyseg.corpus.reference import heading, make_reference
from storyseg.errors import InputError
from storyseg.files import MAX_TEXT_BYTES, unreadable
from storyseg.readers.timing import follows_speech
from storyseg.story import KINDS, Result, Story
from storyseg.transcript import Cue

LAST_UNIT_SECONDS = 5.0  # for a last unit that has no end

_Seconds = Annotated[float, Meta(ge=-1e15, le=1e15)]


class _Unit(Struct, gc=False):
    text: str
    start: _Seconds | None = None
    end: _Seconds | None = None
    speaker: Any = None

    def cue(self) -> Cue:
        speaker = None if self.speaker in (None, "") else str(self.speaker)
        return Cue(" ".join(self.text.split()), self.start, self.end, speaker)


class _Story(Struct):
    units: list[_Unit]
    title: str | None = None
    kind: str | None = None

    def heading(self) -> Story:
        kind: Any = _stripped(self.kind)
        return heading(_stripped(self.title), kind if kind in (None, *KINDS) else "other")


class _Programme(Struct):
    stories: list[_Story] | None = None  # an article has none
    language: str | None = None
    group: str | None = None
    audio: str | None = None


class _Article(Struct):
    text: str | None = None
    title: str | None = None


def read_lines(path: Path) -> Iterator[Result]:
    """Yield the programme or article on each line."""
    for number, line in enumerate(_lines(path), 1):
        if line.isspace():
            continue
        try:
            if len(line) > MAX_TEXT_BYTES:
                raise ValueError(f"it is longer than the limit of {MAX_TEXT_BYTES // 2**20} MB")
            yield _reference(json.loads(line), path, number)
        except json.JSONDecodeError as error:
            raise InputError(f"{path}: line {number}: not JSON: {error.msg}") from error
        except UnicodeDecodeError as error:
            raise InputError(f"{path}: line {number}: not UTF-8 text") from error
        except RecursionError as error:
            raise InputError(f"{path}: line {number}: nested too deeply") from error
        except ValueError as error:
            raise InputError(f"{path}: line {number}: {error}") from error


def _lines(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as raw:
            file = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
            yield from iter(lambda: file.readline(MAX_TEXT_BYTES + 1), b"")
    except (OSError, ValueError, EOFError, zlib.error) as error:
        raise unreadable(str(path), error) from error


def _reference(record: Any, path: Path, number: int) -> Result:
    if not isinstance(record, dict) or not record.keys() & {"stories", "text"}:
        raise ValueError('expected a programme with "stories" or an article with "text"')
    programme = msgspec.convert(record, _Programme)
    stories = programme.stories
    if stories is None:
        article = msgspec.convert(record, _Article)
        stories = [_Story(list(map(_Unit, (article.text or "").splitlines())), article.title)]
    groups = [[cue for cue in map(_Unit.cue, story.units) if cue.text] for story in stories]
    cues = [cue for group in groups for cue in group]
    if not cues:
        raise ValueError("it has no words")
    timed, audio = iter(_with_times(cues)), _stripped(programme.audio)
    return make_reference(
        zip([list(islice(timed, len(group))) for group in groups], map(_Story.heading, stories), strict=True),
        speech_times=all(None not in (cue.start, cue.end) for cue in cues) and follows_speech(cues),
        id=str(record.get("id", f"{path.name.partition('.')[0]}-{number}")),
        source=str(path),
        language=_stripped(programme.language),
        group=_stripped(programme.group),
        media=str(path.parent / audio) if audio else None,
    )


def _stripped(text: str | None) -> str | None:
    return text and text.strip()


def _with_times(cues: list[Cue]) -> list[Cue]:
    """Give every cue a start and an end, or none of them."""
    starts = [cue.start for cue in cues if cue.start is not None]
    if len(starts) < len(cues):
        return [cue if cue.start is cue.end is None else Cue(cue.text, speaker=cue.speaker) for cue in cues]
    spans = pairwise([*starts, starts[-1] + LAST_UNIT_SECONDS])
    return [
        Cue(cue.text, start, max(start, following if cue.end is None else cue.end), cue.speaker)
        for cue, (start, following) in zip(cues, spans, strict=True)
    ]
