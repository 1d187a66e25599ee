"""Segments and words held as records, under whichever keys their producer uses."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from storyseg.readers.markup import caption
from storyseg.readers.passage import Mark, Passage, join_pieces, retime
from storyseg.readers.times import seconds

# Keys in order of preference, in lower case and without `_`, spaces or brackets.
_TEXT = "punctuatedword text body transcript word content value display sentence spokentext"
_START = "start starttime begin ts startoffset beginoffset from offset timestamp time in"
_END = "end endtime endts endoffset to stop out"
_DURATION = "duration dur"
_SPEAKER = "speakername speakerdisplayname speaker speakerlabel speakerid speakertag participantrole"
_WORDS = "words tokens elements terms result"
_UNITS = (
    {"inticks": 1e-7}
    | dict.fromkeys(("milliseconds", "millis", "ms"), 1e-3)
    | dict.fromkeys(("", "s", "sec", "seconds"), 1.0)
)

_CONTROL_TOKEN = re.compile(r"\[_\w+\]|<\|")
_PUNCTUATION = ".,?!:;…。，、？！"
_EDGES = _PUNCTUATION + "\"'“”‘’«»()¿¡"

Record = dict[str, Any]
_Time = tuple[str, float] | None  # a key, and its unit in seconds


class Keys(NamedTuple):
    text: str | None
    start: _Time
    end: _Time
    duration: _Time
    speaker: str | None
    words: str | None


@lru_cache(256)
def keys_of(given: tuple[str, ...]) -> Keys:
    """Say which of a record's keys holds each field."""
    keys = {re.sub(r"[\W_]", "", key).lower(): key for key in given}

    def first(names: str) -> str | None:
        return next((keys[name] for name in names.split() if name in keys), None)

    def time(names: str) -> _Time:
        found = ((keys.get(name + suffix), unit) for suffix, unit in _UNITS.items() for name in names.split())
        return next(((key, unit) for key, unit in found if key), None)

    return Keys(first(_TEXT), time(_START), time(_END), time(_DURATION), first(_SPEAKER), first(_WORDS))


def read_records(records: Sequence[Record]) -> list[Passage]:
    """Read segments or single words. A record that cannot be read raises ValueError."""
    passages = []
    for number, record in enumerate(records, 1):
        try:
            passages.append(_segment(record))
        except ValueError as error:
            raise ValueError(f"entry {number}: {error}") from error
    if _in_milliseconds(passages):
        passages = [retime(passage, lambda time: time / 1000) for passage in passages]
    single = sum(
        len(passage.text.split()) < 2 and len(passage.text) < 16 and not passage.marks for passage in passages
    )
    if single > 0.8 * len(passages):
        return [_join_words(passages)]
    return [passage if passage.marks else caption(*passage[:4]) for passage in passages]


def _fields(record: Any) -> tuple[Passage, Any]:
    """Return a record's own text, times and speaker, and the records of its words."""
    if not isinstance(record, dict):
        raise ValueError(f"{record!r:.40} is not a segment or a word")
    keys = keys_of(tuple(record))
    text, words = record.get(keys.text), record.get(keys.words)
    words = words if isinstance(words, list) and words and isinstance(words[0], dict) else None
    if isinstance(text, int | float):
        text = str(text)
    if not (isinstance(text, str) or (text is None and (words or keys.text or keys.words))):
        raise ValueError("it has no text")
    start = seconds(record[keys.start[0]], keys.start[1]) if keys.start else None
    end = seconds(record[keys.end[0]], keys.end[1]) if keys.end else None
    if end is None and start is not None and keys.duration:
        duration = seconds(record[keys.duration[0]], keys.duration[1])
        end = None if duration is None else round(start + duration, 3)
    speaker = record.get(keys.speaker)
    if isinstance(speaker, dict):
        speaker = speaker.get("name", speaker.get("id"))
    return Passage(
        text or "", start, end, None if speaker is None else " ".join(str(speaker).split()) or None
    ), words


def _segment(record: Record) -> Passage:
    passage, records = _fields(record)
    if not records:
        return passage
    words = [word for word, _ in map(_fields, records) if not _CONTROL_TOKEN.match(word.text)]
    if passage.text.strip():
        return passage._replace(marks=_align(passage.text, words))
    joined = _join_words(words)
    return passage._replace(text=joined.text, speaker=passage.speaker or joined.speaker, marks=joined.marks)


def _join_words(words: Sequence[Passage]) -> Passage:
    """Pieces bring their own spaces, or else each is a word or the punctuation after one."""
    if 4 * sum(word.text != word.text.strip() for word in words) < len(words):
        words = [
            Passage(" " + word.text, *word[1:]) if word.text.strip(_PUNCTUATION) else Passage(word.text)
            for word in words
        ]
    return join_pieces(words)


def _align(text: str, words: Sequence[Passage]) -> list[Mark]:
    """Find each timed word in the segment's text, which alone is sure to be whole and punctuated."""
    folded = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    marks, cursor, reach = [], 0, 12
    for word in words:
        if not (core := word.text.strip().lower().strip(_EDGES)):
            continue
        at = folded.find(core, cursor, cursor + reach + len(core))
        if at < 0:
            reach = min(reach + 12 + len(core), 2000)
            continue
        begin = at
        while begin > cursor and not text[begin - 1].isspace() and text[begin - 1] not in _PUNCTUATION:
            begin -= 1
        marks.append(Mark(begin, word.start, word.end, word.speaker))
        cursor, reach = at + len(core), 12
    return marks


def _in_milliseconds(passages: Sequence[Passage]) -> bool:
    """Whole numbers are milliseconds if, as seconds, each letter would take several to say."""
    items: list[Passage | Mark] = [*passages, *(mark for passage in passages for mark in passage.marks)]
    times = [time for item in items for time in (item.start, item.end) if time]
    if not times or not all(float(time).is_integer() for time in times):
        return False
    return max(times) - min(times) > 4 * sum(
        len(passage.text.encode(errors="replace")) + 1 for passage in passages
    )
