"""Programmes and articles as JSON lines, plain or gzip."""

import gzip
import json
import math
import zlib
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

from storyseg.corpus.programme import Programme, Segment
from storyseg.errors import InputError
from storyseg.files import MAX_TEXT_BYTES
from storyseg.readers.timing import follows_speech
from storyseg.story import KINDS
from storyseg.transcript import Cue, Recording

LAST_UNIT_SECONDS = 5.0  # for a last unit that has no end


def read_lines(path: Path) -> Iterator[Programme]:
    """Yield the programme or article on each line."""
    for number, line in enumerate(_lines(path), 1):
        if line.isspace():
            continue
        try:
            if len(line) > MAX_TEXT_BYTES:
                raise ValueError(f"it is longer than the limit of {MAX_TEXT_BYTES // 2**20} MB")
            yield _programme(json.loads(line), path, number)
        except json.JSONDecodeError as error:
            raise InputError(f"{path}: line {number}: not JSON: {error.msg}") from error
        except UnicodeDecodeError as error:
            raise InputError(f"{path}: line {number}: not UTF-8 text") from error
        except RecursionError as error:
            raise InputError(f"{path}: line {number}: nested too deeply") from error
        except (ValueError, OverflowError) as error:
            raise InputError(f"{path}: line {number}: {error}") from error


def _lines(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as raw:
            file = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
            yield from iter(lambda: file.readline(MAX_TEXT_BYTES + 1), b"")
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from error


def _programme(record: Any, path: Path, number: int) -> Programme:
    if not isinstance(record, dict) or not record.keys() & {"stories", "text"}:
        raise ValueError('expected a programme with "stories" or an article with "text"')
    stories = record.get("stories")
    if stories is None:
        lines = (_text(record, "text") or "").splitlines()
        stories = [{"title": record.get("title"), "units": [{"text": line} for line in lines]}]
    groups = [_cues(story) for story in _objects(stories, "stories")]
    cues = [cue for group in groups for cue in group]
    if not cues:
        raise ValueError("it has no words")
    timed = iter(_with_times(cues))
    audio = _text(record, "audio")
    return Programme(
        id=str(record.get("id", f"{path.name.partition('.')[0]}-{number}")),
        segments=tuple(
            Segment(tuple(islice(timed, len(group))), _text(story, "title"), _kind(story))
            for story, group in zip(stories, groups, strict=True)
            if group
        ),
        language=_text(record, "language"),
        group=_text(record, "group"),
        recording=Recording(path.parent / audio) if audio else None,
        speech_times=all(None not in cue[1:3] for cue in cues) and follows_speech(cues),
    )


def _objects(value: Any, key: str) -> list[dict[str, Any]]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise ValueError(f'"{key}" must be a list of objects')
    return value


def _text(record: dict[str, Any], key: str) -> str | None:
    value = record.get(key)
    if value is not None and not isinstance(value, str):
        raise ValueError(f'"{key}" must be text, not {str(value)[:40]}')
    return value and value.strip()


def _kind(story: dict[str, Any]) -> Any:
    kind = _text(story, "kind")
    return kind if kind is None or kind in KINDS else "other"


def _seconds(unit: dict[str, Any], key: str) -> float | None:
    value = unit.get(key)
    if value is not None and (type(value) not in (int, float) or not math.isfinite(value)):
        raise ValueError(f'"{key}" must be a number of seconds, not {value!r:.40}')
    return None if value is None else float(value)


def _cues(story: dict[str, Any]) -> list[Cue]:
    cues = []
    for unit in _objects(story.get("units"), "units"):
        if not isinstance(text := unit.get("text"), str):
            raise ValueError('every unit must have "text"')
        if text := " ".join(text.split()):
            speaker = None if unit.get("speaker") in (None, "") else str(unit["speaker"])
            cues.append(Cue(text, _seconds(unit, "start"), _seconds(unit, "end"), speaker))
    return cues


def _with_times(cues: list[Cue]) -> list[Cue]:
    """Give every cue a start and an end, or none of them."""
    starts = [cue.start for cue in cues if cue.start is not None]
    if len(starts) < len(cues):
        return [cue if cue.start is cue.end is None else Cue(cue.text, speaker=cue.speaker) for cue in cues]
    return [
        Cue(cue.text, start, max(start, following if cue.end is None else cue.end), cue.speaker)
        for cue, (start, following) in zip(
            cues, pairwise([*starts, starts[-1] + LAST_UNIT_SECONDS]), strict=True
        )
    ]
