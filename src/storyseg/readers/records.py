"""Segments and words held as records, under whichever keys their producer uses."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from storyseg.readers.parallel import merge_channels
from storyseg.readers.passage import Mark, Passage, caption, join_pieces, retime
from storyseg.readers.times import seconds
from storyseg.transcript import Timecode

# Keys in order of preference, in lower case and without `_`, spaces or brackets.
_TEXT = "punctuatedword text body transcript word content value display sentence spokentext"
_START = "start starttime begin ts startoffset beginoffset from offset timestamp time in"
_END = "end endtime endts endoffset to stop out"
_DURATION = "duration dur"
_SPEAKER = "speakername speakerdisplayname speaker speakerlabel speakerid speakertag participantrole"
_WORDS = "words tokens elements terms result"
_CHANNEL = "channeltag channellabel channelindex channel"
_UNITS = (
    {"inticks": 1e-7}
    | dict.fromkeys(("milliseconds", "millis", "ms"), 1e-3)
    | dict.fromkeys(("", "s", "sec", "seconds"), 1.0)
)

_CONTROL_TOKEN = re.compile(r"\[_\w+\]|<\||<[a-z_]+>$")  # such as [_BEG_], <|en|> or Rev's <affirmative>
_CLOSING = ".,?!:;…。，、？！।،؟)”»"  # punctuation that belongs to the word before it
_OPENING = ("¿", "¡", "(", "“", "«")
_EDGES = _CLOSING + "".join(_OPENING) + "\"'‘’▁"

Record = dict[str, Any]
_Time = tuple[str, float] | None  # a key, and its unit in seconds


class Keys(NamedTuple):
    text: str | None
    start: _Time
    end: _Time
    duration: _Time
    speaker: str | None
    words: str | None
    channel: str | None


class _Entry(NamedTuple):
    """What one record says, be it a segment or a word."""

    text: str
    start: float | None
    end: float | None
    speaker: str | None
    words: list[Record] | None
    sound: bool  # it names a sound, whatever its text says


@lru_cache(256)
def keys_of(given: tuple[str, ...]) -> Keys:
    """Say which of a record's keys holds each field."""
    keys = {re.sub(r"[\W_]", "", key).lower(): key for key in given}

    def first(names: str) -> str | None:
        return next((keys[name] for name in names.split() if name in keys), None)

    def time(names: str) -> _Time:
        found = ((keys.get(name + suffix), unit) for suffix, unit in _UNITS.items() for name in names.split())
        return next(((key, unit) for key, unit in found if key), None)

    times = time(_START), time(_END), time(_DURATION)
    return Keys(first(_TEXT), *times, first(_SPEAKER), first(_WORDS), first(_CHANNEL))


def read_records(records: Sequence[Record], timecode: Timecode | None = None) -> list[Passage]:
    """Read segments or single words. A record that cannot be read raises ValueError.

    `timecode` has the frame rate, for times that are written as timecode.
    """
    passages = []
    for number, record in enumerate(records, 1):
        try:
            passages.append(_segment(record, timecode))
        except ValueError as error:
            raise ValueError(f"entry {number}: {error}") from error
    if _in_milliseconds(passages):
        passages = [retime(passage, lambda time: time / 1000) for passage in passages]
    channels = _channels_of(records)
    if len(set(channels)) < 2:
        return _captions_or_words(passages)
    if not any(passage.start is not None or passage.marks for passage in passages):
        return _captions_or_words(_untimed_channels(passages, channels))
    by_channel = defaultdict(list)
    for channel, passage in zip(channels, passages, strict=True):
        by_channel[channel].append(passage)
    return merge_channels({channel: _captions_or_words(own) for channel, own in by_channel.items()})


def _channels_of(records: Sequence[Record]) -> list[str]:
    """Name each record's audio channel. One that names none, as punctuation may, has the one before."""
    key = keys_of(tuple(records[0])).channel if records else None
    channels, channel = [], ""
    for record in records if key else ():
        if isinstance(given := record.get(key or ""), str | int | float):
            channel = str(given).removesuffix(".0")
        channels.append(channel)
    return channels


def _untimed_channels(passages: Sequence[Passage], channels: Sequence[str]) -> list[Passage]:
    """Without times, a repeat is known only as the same text next to itself on another channel."""
    return [
        passage
        for at, passage in enumerate(passages)
        if not at or channels[at] == channels[at - 1] or passage.text.split() != passages[at - 1].text.split()
    ]


def _captions_or_words(passages: Sequence[Passage]) -> list[Passage]:
    single = sum(
        len(passage.text) < 16 and len(passage.text.split()) < 2 and not passage.marks for passage in passages
    )
    if single > 0.8 * len(passages):
        return [_join_words(passages)]
    return [passage if passage.marks else caption(*passage[:4]) for passage in passages]


def _entry(record: Any, timecode: Timecode | None) -> _Entry:
    if not isinstance(record, dict):
        raise ValueError(f"{record!r:.40} is not a segment or a word")
    text_key, start_key, end_key, duration_key, speaker_key, words_key, _ = keys_of(tuple(record))
    text, words, speaker = record.get(text_key), record.get(words_key), record.get(speaker_key)
    if words is not None and not (isinstance(words, list) and words and isinstance(words[0], dict)):
        words = None
    if not isinstance(text, str):
        if not (isinstance(text, int | float) or (text is None and (text_key or words_key))):
            raise ValueError("it has no text")
        text = "" if text is None else str(text)
    start, end = time_of(record, start_key, timecode), time_of(record, end_key, timecode)
    if end is None and start is not None and duration_key:
        duration = time_of(record, duration_key, timecode)
        end = None if duration is None else round(start + duration, 3)
    if isinstance(speaker, dict):
        speaker = speaker.get("name") or speaker.get("id")
    if speaker is not None:
        speaker = " ".join(str(speaker).split()).removesuffix(":") or None
    sound = record.get("type") == "audio_event" or record.get("is_audio_event") is True
    return _Entry(text, start, end, speaker, words, sound)


def time_of(record: Record, key: _Time, timecode: Timecode | None = None) -> float | None:
    """Read one of the times that `keys_of` finds."""
    if key is None:
        return None
    value, unit = record[key[0]], key[1]
    if isinstance(value, dict) and value.keys() <= {"seconds", "nanos"}:  # Protocol Buffers omit a zero
        whole = value.get("seconds") or 0
        whole = whole.get("low") if isinstance(whole, dict) else whole  # JavaScript's 64-bit integer
        value, unit = (seconds(whole) or 0.0) + (seconds(value.get("nanos"), 1e-9) or 0.0), 1.0
    return seconds(value, unit, timecode)


def _segment(record: Record, timecode: Timecode | None) -> Passage:
    text, start, end, speaker, records, sound = _entry(record, timecode)
    if sound:
        return Passage("")
    if not records:
        return Passage(text, start, end, speaker)
    words = [_entry(word, timecode) for word in records]
    if text.strip():
        text, marks = _align(text, words)
        return Passage(text, start, end, speaker, marks=marks)
    joined = _join_words([Passage(*word[:4]) for word in words if not word.sound])
    return Passage(joined.text, start, end, speaker or joined.speaker, marks=joined.marks)


def _join_words(words: Sequence[Passage]) -> Passage:
    """Join pieces of words, which show where a space goes, or else words and the punctuation between."""
    words = [word for word in words if word.text and not _CONTROL_TOKEN.match(word.text)]
    if any(word.text[0] == "▁" for word in words):  # SentencePiece's space
        words = [word._replace(text=word.text.replace("▁", " ")) for word in words]
    if 10 * sum(word.text != word.text.strip() for word in words) >= len(words):
        return join_pieces(words)
    pieces, space = [], " "
    for text, start, end, speaker, *_ in words:
        if text.startswith("##") and text[2:].isalnum():  # WordPiece's continuation
            pieces.append(Passage(text[2:], start, end))
        elif text.strip(_CLOSING):
            pieces.append(Passage(space + text, start, end, speaker))
        else:
            pieces.append(Passage(text))
        space = "" if text in _OPENING else " "
    return join_pieces(pieces)


def _align(text: str, words: Sequence[_Entry]) -> tuple[str, list[Mark]]:
    """Find each timed word in the segment's text, which alone is sure to be whole and punctuated.

    Return that text with spaces in place of the names of sounds, and a mark at each word.
    """
    folded = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    marks, cursor, reach = [], 0, 12
    kept, kept_up_to = [], 0
    for word, start, end, speaker, _, sound in words:
        core = word.strip().lower() if sound else word.strip().lower().strip(_EDGES)
        if not core:
            continue
        at = folded.find(core, cursor, cursor + reach + len(core))
        if at < 0:
            if not _CONTROL_TOKEN.match(word):
                reach = min(reach + 12 + len(core), 2000)
            continue
        if sound:
            kept += [text[kept_up_to:at], " " * len(core)]
            kept_up_to = at + len(core)
        else:
            begin = at
            while begin > cursor and not text[begin - 1].isspace() and text[begin - 1] not in _CLOSING:
                begin -= 1
            marks.append(Mark(begin, start, end, speaker))
        cursor, reach = at + len(core), 12
    return "".join(kept) + text[kept_up_to:], marks


def _in_milliseconds(passages: Sequence[Passage]) -> bool:
    """Whole numbers are milliseconds if, as seconds, each letter would take several to say."""
    times = []
    items: Iterable[Passage | Mark] = chain(
        passages, (mark for passage in passages for mark in passage.marks)
    )
    for item in items:
        for time in filter(None, (item.start, item.end)):
            if time % 1:
                return False
            times.append(time)
    letters = sum(len(passage.text.encode(errors="replace")) + 1 for passage in passages)
    return bool(times) and max(times) - min(times) > 4 * letters
