"""A JSON result, as storyseg, the review page or a person with an editor left it."""

import re
from fractions import Fraction
from typing import Any

from storyseg.errors import InputError
from storyseg.readers.documents import parse_json
from storyseg.readers.times import MAX_SECONDS
from storyseg.story import KINDS, Result, Story
from storyseg.transcript import Sentence, Timecode

FORMAT_VERSION = 1


class _Invalid(Exception):
    """A value that the schema does not allow. Each level around it adds its own place."""


def parse_result(text: str, name: str) -> Result:
    return result_from_dict(parse_json(text, name), name)


def result_from_dict(data: Any, name: str) -> Result:
    """Check and convert parsed JSON. Unknown keys are ignored, and only `stories` must be there."""
    if not isinstance(data, dict) or "stories" not in data:
        raise InputError(f"{name}: is not a storyseg result: it has no 'stories'")
    if (version := data.get("format_version", FORMAT_VERSION)) != FORMAT_VERSION:
        raise InputError(f"{name}: has format_version {version!r}, and this storyseg reads {FORMAT_VERSION}")
    try:
        stories = _each(data, "stories", "story", _story)
        if not stories:
            raise _Invalid("has no stories")
        if len({story.start is None for story in stories}) > 1:
            number = [story.start for story in stories].index(None) + 1
            raise _Invalid(f"story {number} has no start, though others have one")
        return Result(
            stories,
            _get(data, "source", str) or "",
            _get(data, "model", str) or "",
            _get(data, "edited", bool) or False,
            _get(data, "media", str),
            _timecode(_get(data, "timecode", dict)),
        )
    except _Invalid as error:
        raise InputError(f"{name}: {error}") from error


def _story(data: dict[str, Any]) -> Story:
    sentences = _each(data, "sentences", "sentence", _sentence)
    start, end = _number(data, "start"), _number(data, "end")
    if start is None and sentences:
        start = sentences[0].start
    if end is None:
        end = max((sentence.end for sentence in sentences if sentence.end is not None), default=None)
    if start is None and not sentences:
        raise _Invalid("has neither a start nor sentences")
    keywords = _get(data, "keywords", list) or []
    if not all(isinstance(keyword, str) for keyword in keywords):
        raise _Invalid("each of 'keywords' must be text")
    if (kind := data.get("kind") or "story") not in KINDS:
        raise _Invalid(f"'kind' must be one of {', '.join(KINDS)}, not {kind!r:.40}")
    title = _get(data, "title", str) or ""
    return Story(title, start, end, sentences, tuple(keywords), _number(data, "confidence", 0, 1), kind)


def _sentence(data: dict[str, Any]) -> Sentence:
    if (text := _get(data, "text", str)) is None:
        raise _Invalid("has no 'text'")
    start, end = _number(data, "start"), _number(data, "end")
    return Sentence(text, start, end, _get(data, "speaker", str), _number(data, "probability", 0, 1))


def _timecode(data: dict[str, Any] | None) -> Timecode | None:
    if data is None:
        return None
    fps = data.get("fps")
    if fps is not None and not re.fullmatch(r"[1-9]\d{0,8}(/[1-9]\d{0,8}|\.\d{1,15})?", str(fps)):
        raise _Invalid(f'\'fps\' must be a rate such as "25" or "30000/1001", not {fps!r:.40}')
    rate = None if fps is None else Fraction(str(fps))
    return Timecode(_number(data, "origin") or 0.0, rate, _get(data, "drop_frame", bool) or False)


def _each(data: dict[str, Any], key: str, noun: str, convert: Any) -> tuple[Any, ...]:
    converted = []
    for number, item in enumerate(_get(data, key, list) or (), 1):
        try:
            if not isinstance(item, dict):
                raise _Invalid("must be an object")
            converted.append(convert(item))
        except _Invalid as error:
            raise _Invalid(f"{noun} {number}: {error}") from None
    return tuple(converted)


def _get(data: dict[str, Any], key: str, kind: type) -> Any:
    value = data.get(key)
    if value is None or type(value) is kind:
        return value
    wanted = {str: "text", bool: "true or false", list: "a list", dict: "an object"}[kind]
    raise _Invalid(f"'{key}' must be {wanted}, not {value!r:.40}")


def _number(data: dict[str, Any], key: str, low: float = -MAX_SECONDS, high: float = MAX_SECONDS) -> Any:
    value = data.get(key)
    if value is None:
        return None
    if type(value) in (int, float) and low <= value <= high:
        return float(value)
    wanted = "a number from 0 to 1" if high == 1 else "a number of seconds"
    raise _Invalid(f"'{key}' must be {wanted}, not {value!r:.40}")
