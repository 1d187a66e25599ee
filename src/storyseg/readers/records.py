"""Segments and words held as records, under whichever keys their producer uses."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any, NamedTuple

import msgspec

from storyseg.readers.parallel import merge_channels
from storyseg.readers.passage import Mark, Passage, caption
from storyseg.readers.times import seconds
from storyseg.transcript import Timecode

# Keys in order of preference, in lower case and without `_`, spaces or brackets.
_TEXT = "punctuatedword text body transcript word content value display displaytext sentence spokentext"
_START = "start starttime begin ts startoffset beginoffset from offset timestamp time in"
_END = "end endtime endts endoffset resultendtime resultendoffset to stop out"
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


class Entry(msgspec.Struct, gc=False):  # there is one per word, and none is in a cycle
    """A segment or a word, whoever produced it. Times are seconds."""

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    channel: str | None = None  # of the audio; None is that of the entry before, as for punctuation
    words: Sequence["Entry"] = ()
    sound: bool = False  # it names a sound, whatever its text says
    no_speech: float = 0.0  # Whisper's probability that nothing was said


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
    """Read segments or single words. The arguments are those of `entries_of`."""
    return passages_of(entries_of(records, timecode))


def entries_of(records: Iterable[Record], timecode: Timecode | None = None) -> list[Entry]:
    """Read each record by its keys. One that cannot be read raises ValueError.

    `timecode` has the frame rate, for times that are written as timecode.
    """
    entries = []
    for number, record in enumerate(records, 1):
        try:
            entries.append(_entry(record, timecode))
        except ValueError as error:
            raise ValueError(f"entry {number}: {error}") from error
    return entries


def _entry(record: Any, timecode: Timecode | None) -> Entry:
    if not isinstance(record, dict):
        raise ValueError(f"{record!r:.40} is not a segment or a word")
    text_key, start_key, end_key, duration_key, speaker_key, words_key, channel_key = keys_of(tuple(record))
    text = record.get(text_key)
    if not isinstance(text, str):
        if not (isinstance(text, int | float) or (text is None and (text_key or words_key))):
            raise ValueError("it has no text")
        text = "" if text is None else str(text)
    entry = Entry(text, _time_of(record, start_key, timecode), _time_of(record, end_key, timecode))
    if duration_key and entry.end is None and entry.start is not None:
        duration = _time_of(record, duration_key, timecode)
        entry.end = None if duration is None else round(entry.start + duration, 3)
    if speaker_key:
        entry.speaker = name_of(record[speaker_key])
    if channel_key:
        entry.channel = (name_of(record[channel_key]) or "").removesuffix(".0")
    if words_key and are_records(record[words_key]):
        entry.words = [_entry(word, timecode) for word in record[words_key]]
    entry.sound = record.get("type") == "audio_event" or record.get("is_audio_event") is True
    if "no_speech_prob" in record:
        entry.no_speech = float(record["no_speech_prob"] or 0)
    return entry


def are_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def name_of(value: Any) -> str | None:
    """Spell a speaker or a channel, which may be given as a number or an object."""
    if isinstance(value, dict):
        value = value.get("name") or value.get("id")
    return None if value is None else " ".join(str(value).split()).removesuffix(":") or None


def _time_of(record: Record, key: _Time, timecode: Timecode | None) -> float | None:
    """Read one of the times that `keys_of` finds."""
    if key is None:
        return None
    value, unit = record[key[0]], key[1]
    if type(value) is dict and value.keys() <= {"seconds", "nanos"}:  # Protocol Buffers omit a zero
        whole = value.get("seconds") or 0
        whole = whole.get("low") if isinstance(whole, dict) else whole  # JavaScript's 64-bit integer
        value, unit = (seconds(whole) or 0.0) + (seconds(value.get("nanos"), 1e-9) or 0.0), 1.0
    return seconds(value, unit, timecode)


def passages_of(entries: Sequence[Entry]) -> list[Passage]:
    """Turn segments or single words into passages, with all channels in one order. Entries may change."""
    if _in_milliseconds(entries):
        for entry in _with_words(entries):
            entry.start, entry.end = entry.start and entry.start / 1000, entry.end and entry.end / 1000
    channels, channel = defaultdict(list), ""
    for entry in entries:
        channel = entry.channel = entry.channel or channel
        channels[channel].append(entry)
    if len(channels) < 2:
        return _captions_or_words(entries)
    if all(entry.start is None for entry in _with_words(entries)):
        return _captions_or_words(_untimed_channels(entries))
    return merge_channels({channel: _captions_or_words(own) for channel, own in channels.items()})


def _with_words(entries: Sequence[Entry]) -> Iterable[Entry]:
    return chain(entries, (word for entry in entries for word in entry.words))


def _untimed_channels(entries: Sequence[Entry]) -> list[Entry]:
    """Without times, a repeat is known only as the same text next to itself on another channel."""
    kept = list(entries[:1])
    for before, entry in pairwise(entries):
        if entry.channel == before.channel or entry.text.split() != before.text.split():
            kept.append(entry)
    if len(kept) > 0.75 * len(entries):  # a copy would have taken about half away
        for entry in entries:
            entry.speaker = entry.speaker or entry.channel
        return list(entries)
    return kept


def _captions_or_words(entries: Sequence[Entry]) -> list[Passage]:
    texts = [entry.text for entry in entries if not entry.words]
    single = sum(len(text) < 16 and len(text.split()) < 2 for text in texts)
    if single > 0.8 * len(entries) and all(entry.text or not entry.words for entry in entries):
        return [_join_words(entries)]
    return [_segment(entry) for entry in entries if not entry.sound]


def _segment(entry: Entry) -> Passage:
    text, speaker = entry.text, entry.speaker
    marks: Sequence[Mark] = ()
    if entry.words and text.strip():
        text, marks = _align(text, entry.words)
    elif entry.words:
        joined = _join_words(entry.words)
        text, marks, speaker = joined.text, joined.marks, speaker or joined.speaker
    if not marks:
        return caption(text, entry.start, entry.end, speaker)
    return Passage(text, entry.start, entry.end, speaker, marks=marks)


def _join_words(words: Sequence[Entry]) -> Passage:
    """Join pieces of words, which show where a space goes, or else words and the punctuation between."""
    words = [word for word in words if word.text and not word.sound and not _CONTROL_TOKEN.match(word.text)]
    texts = [word.text for word in words]
    if any(text[0] == "▁" for text in texts):  # SentencePiece's space
        texts = [text.replace("▁", " ") for text in texts]
    has_spaces = 10 * sum(text != text.strip() for text in texts) >= len(texts)
    pieces, marks, offset, space = [], [], 0, " "
    for text, word in zip(texts, words, strict=True):
        if has_spaces:
            piece = text
        elif text.startswith("##") and text[2:].isalnum():  # WordPiece's continuation
            piece = text[2:]
        else:
            piece = space + text if text.strip(_CLOSING) else text
        if has_spaces or text.strip(_CLOSING):
            marks.append(Mark(offset, word.start, word.end, word.speaker))
        pieces.append(piece)
        offset += len(piece)
        space = "" if text in _OPENING else " "
    speaker = next((mark.speaker for mark in marks if mark.speaker), None)
    return Passage("".join(pieces), speaker=speaker, marks=marks)


def _align(text: str, words: Sequence[Entry]) -> tuple[str, Sequence[Mark]]:
    """Find each timed word in the segment's text, which alone is sure to be whole and punctuated.

    Return that text with spaces in place of the names of sounds, and a mark at each word.
    """
    folded = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    marks, cursor, reach = [], 0, 12
    kept, kept_up_to = [], 0
    for word in words:
        core = word.text.strip().lower().strip("" if word.sound else _EDGES)
        if not core:
            continue
        at = folded.find(core, cursor, cursor + reach + len(core))
        if at < 0:
            if not _CONTROL_TOKEN.match(word.text):
                reach = min(reach + 12 + len(core), 2000)
            continue
        if word.sound:
            kept += [text[kept_up_to:at], " " * len(core)]
            kept_up_to = at + len(core)
        else:
            begin = at
            while begin > cursor and not text[begin - 1].isspace() and text[begin - 1] not in _CLOSING:
                begin -= 1
            marks.append(Mark(begin, word.start, word.end, word.speaker))
        cursor, reach = at + len(core), 12
    return "".join(kept) + text[kept_up_to:], marks


def _in_milliseconds(entries: Sequence[Entry]) -> bool:
    """Whole numbers are milliseconds if, as seconds, each letter would take several to say."""
    times = []
    for entry in _with_words(entries):
        for time in filter(None, (entry.start, entry.end)):
            if time % 1:
                return False
            times.append(time)
    texts = (entry.text or " ".join(word.text for word in entry.words) for entry in entries)
    letters = sum(len(text.encode(errors="replace")) + 1 for text in texts)
    return bool(times) and max(times) - min(times) > 4 * letters
