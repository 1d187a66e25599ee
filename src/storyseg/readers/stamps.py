"""A time written in a line of text, at its start or among its words. Files and streams share this."""

import re
from collections.abc import Container
from enum import IntEnum, auto
from typing import NamedTuple

from storyseg.readers.labels import is_name
from storyseg.readers.passage import Passage, caption
from storyseg.readers.times import DATE_TIME, SPOKEN, TIME_OF_DAY, TIMECODE, UNITS, seconds
from storyseg.readers.timing import speaking_time
from storyseg.transcript import Timecode

OVERLAP = 30  # seconds by which true stamps may be out of order, as when two people speak at once


class Form(IntEnum):
    """How well a stamp can be told from words."""

    SURE = auto()  # prose does not begin a line so
    LIKELY = auto()  # a time alone on its line, or with a name
    BARE = auto()  # a time that words follow, and which may be one of them
    NAMED = auto()  # a name and a time that words follow, as they follow a chapter and verse
    SPELT = auto()  # a time with units, which may be a length of time that is said


HOURS = r"[0-9]{1,2}:[0-5][0-9]:[0-5][0-9]"
CLOCK = r"[0-9]{1,4}(?::[0-5][0-9]){1,2}(?:[.,][0-9]{1,7})?"  # stricter than a subtitle's
_DECIMAL = r"[0-9]{1,6}\.[0-9]{1,6}s?"
_TIME = rf"{TIMECODE}|{DATE_TIME}|{TIME_OF_DAY}|{CLOCK}"
_TO = r" {0,4}(?:-{1,2}>|[-–—~→]|to) {0,4}"
# After a long time, less than a dash may part it from the end.
_GAP = r"(?<=[0-9]{2}[:;.,][0-9]{2}[:;.,][0-9]{2})[ \t,|]{1,3}|(?<=[.,][0-9]{3})[ \t,|]{1,3}"
_ANY = rf"{_TIME}|{UNITS}|{SPOKEN}|{_DECIMAL}"
_LINK = r"(?:\(https?://[^()\s]{1,2000}\)\)?)?"  # in Markdown
_BRACKETED = rf"(?:\(?\[|[(（【]) ?(?P<start>{_ANY})(?:{_TO}(?P<end>{_ANY}))? ?[\])）】]{_LINK}"
_BARE = rf"(?P<start>{_TIME})(?:(?:{_TO}|{_GAP})(?P<end>{_TIME}))?"
_NAME = r"[*\[]{0,2}(?P<name>[^\W\d][^\[\]:*\t]{0,50}?)[*\]:]{0,3}"
_AFTER = r"\*{0,2}(?:\s*[-–—|:](?=\s|$)|：)?\*{0,2}"
_BULLET = r"(?:(?:[-*•>]|#{1,4}|[0-9]{1,5}[.)]) |[0-9]{1,5}[ \t]+(?=[0-9]{2}[:;][0-9]{2}[:;]))?"
_ZOOM = re.compile(rf"\[(?P<name>[^\[\]]{{1,60}})\] (?!00)(?P<start>{HOURS})$")
_FORMS = [
    (re.compile(rf"{_BULLET}\*{{0,2}}{_BRACKETED}{_AFTER}"), Form.SURE),
    (re.compile(rf"(?P<start>{CLOCK})(?=[0-9]){SPOKEN}"), Form.SURE),  # YouTube's, with a screen reader's
    (re.compile(rf"(?P<start>{CLOCK})\|(?P<end>{CLOCK})\|(?:[A-Z0-9]{{3}}\|){{0,2}}"), Form.SURE),
    (re.compile(rf"(?P<start>{_DECIMAL})(?:{_TO}| )(?P<end>{_DECIMAL}):?(?=\s|$)"), Form.BARE),
    (re.compile(rf"{_BULLET}[*@]{{0,2}}{_BARE}{_AFTER}(?![^\s\u3041-\u9fff])"), Form.BARE),
    (re.compile(rf"(?P<start>{HOURS})[:=](?=\D)"), Form.BARE),  # TMPlayer
    (re.compile(rf"{SPOKEN} ?(?P<start>{CLOCK})$"), Form.SURE),  # Teams', with a screen reader's
    (_ZOOM, Form.SURE),
    (re.compile(rf"{_NAME}\s*{_BRACKETED}{_AFTER}"), Form.LIKELY),
    (re.compile(rf"{_NAME}\s+(?:[-–—|•] )?{_BARE}(?:\*{{0,2}}:?$|:\s|\s\s|\t)"), Form.LIKELY),
    (re.compile(rf"{_NAME} {_BARE}(?= \D)(?! [AaPp]\.?[Mm]\b)"), Form.NAMED),
    (re.compile(rf"(?P<start>{SPOKEN}|{UNITS})(?:{_TO}(?P<end>{UNITS}))?{_AFTER}(?=\s|$)"), Form.SPELT),
    (re.compile(rf"(?P<name>[^\W\d][^:\t]{{0,60}}?) +(?P<start>{SPOKEN})$"), Form.SPELT),  # Teams
]
_NAME_FIRST = [(pattern, form) for pattern, form in _FORMS if "name" in pattern.groupindex]
_HAS_TIME = re.compile(r"[0-9](?:[:;][0-9]{2}|\.[0-9]+[ \])-]|(?i:[hms]| (?:h[eo]|mi|s[et])))")
# The commonest lines take a short cut: `[00:01:05] words`, and a recogniser's `[00:01.000 --> 00:04.500]`.
_COMMONEST = re.compile(rf"\[({CLOCK})(?: --> ({CLOCK}))?\](?= +\w)")
_ON_THE_WALL = re.compile(f"{DATE_TIME}|{TIME_OF_DAY}")
_SCREEN_NAME = re.compile(r"\w+[._@][\w.@]+")
INLINE = re.compile(
    rf"([\[({{#])({TIMECODE}|{CLOCK})(?:-[0-9])?[\])}}#]{_LINK}([.,?!](?!\S))?"  # with punctuation after it
)
_NOTE = re.compile(
    r"\[(?:ti|ar|al|au|lr|by|re|ve|id|la|tool|length|offset|#):[^\]]*\]"  # a tag of LRC
    r"|Transcribed by \S*otter\.ai|(?-i:[A-Z]\S*+ ){1,4}(?:started|stopped) transcription"
    rf"|(?:Meeting|Transcription) ended after {HOURS}.{{0,4}}|AI-generated content may be incorrect\.?",
    re.IGNORECASE,
)
is_note = _NOTE.fullmatch  # of a stripped line that a program wrote, and nobody said


class Stamp(NamedTuple):
    start: float
    end: float | None
    speaker: str | None
    text: str  # the rest of its line
    form: Form
    time_of_day: bool = False

    @property
    def kind(self) -> tuple[Form, bool, bool]:
        return self.form, self.time_of_day, self.end is not None


def read_stamp(line: str, timecode: Timecode | None = None) -> Stamp | None:
    """Read a stripped line that begins with a time, or with a name and a time."""
    if found := _COMMONEST.match(line):
        end = seconds(found[2]) if found[2] else None
        return Stamp(seconds(found[1]) or 0.0, end, None, _words(line[found.end() :]), Form.SURE)
    if not _HAS_TIME.search(line, 0, 90):
        return None
    for pattern, form in _NAME_FIRST if line[0].isalpha() else _FORMS:
        if not (found := pattern.match(line)):
            continue
        parts, rest = found.groupdict(), line[found.end() :]
        on_the_wall = pattern is _ZOOM or bool(_ON_THE_WALL.match(parts["start"]))
        name = " ".join(parts["name"].split()).rstrip(" -–—|,") if "name" in parts else None
        if name and on_the_wall and re.search(r"\b(?:19|20)[0-9]{2}$", name):
            return None  # the date of a meeting
        doubtful = rest or (form is Form.LIKELY and "  " not in line)
        if name and doubtful and not (is_name(name) or _SCREEN_NAME.fullmatch(name)):
            continue
        try:
            start = seconds(parts["start"], timecode=timecode) or 0.0
            end = seconds(parts["end"], timecode=timecode) if parts.get("end") else None
        except ValueError:  # such as the 31st of February
            return None
        if end is None and ":" not in parts["start"] and ";" not in parts["start"]:
            form = Form.SPELT
        elif form is Form.BARE and not rest:
            form = Form.LIKELY
        return Stamp(start, end, name, _words(rest), form, on_the_wall)
    return None


def _words(rest: str) -> str:
    """Keep a token's own space, which shows that it begins a word. whisper.cpp puts two more before it."""
    words = rest.strip()
    return f" {words}" if " " not in words and (len(rest) - len(rest.lstrip(" "))) % 2 else words


def read_among(usual: Stamp, stamp: Stamp, line: str) -> Stamp | None:
    """Read a stamp again, given one in the text's usual form. Return None where its time is said.

    A wrapped line may begin with a time, `2:05 am I late` with a verb, and `2:05 to 10:30` with two words.
    """
    if stamp.form is Form.SURE:
        return stamp
    if stamp.form is Form.SPELT and (stamp.speaker or usual.speaker):
        # Teams names the speaker of each entry. Before both minutes and seconds, a name may have any shape.
        in_full = re.search(f"[0-9] [a-z]+ {SPOKEN}$", line)
        return (
            stamp
            if stamp.speaker and (in_full or (usual.form is Form.SPELT and is_name(stamp.speaker)))
            else None
        )
    if stamp.form not in (Form.LIKELY, usual.form):
        return None
    if stamp.time_of_day > usual.time_of_day or (stamp.form is Form.BARE and stamp.end and not usual.end):
        time, _, rest = line.partition(" ")
        plain = read_stamp(time) if stamp.form is Form.BARE else None
        return plain._replace(text=rest, form=Form.BARE) if plain and not plain.time_of_day else None
    return stamp


def is_echo(stamp: Stamp, above: Stamp) -> bool:
    """Say whether this only spells out, for a screen reader, the time on the line above."""
    return stamp.form is Form.SPELT and stamp.start == above.start and not (stamp.text or above.text)


def cut_at_times(
    turn: Passage, until: float | None = None, brackets: Container[str] = "", timecode: Timecode | None = None
) -> list[Passage]:
    """Cut the words under one stamp at each time among them.

    Args:
        turn: The words, with any tags.
        until: The start of the next turn. A time that lies outside this one is cited, as a verse is.
        brackets: The brackets in which the text puts its stamps. A time with hours or `[` needs none.
        timecode: The frame rate, for timecode.
    """
    text, start, end, speaker, _, _ = turn
    if ":" not in text and ";" not in text:
        return [caption(text, start, end, speaker)]
    earliest, latest = 0.0, float("inf")
    if start is not None:
        in_order = until is not None and until >= start
        earliest = start if in_order else 0.0
        latest = until if until and in_order else start + 10 * speaking_time(text)
    passages, done = [], 0
    for found in INLINE.finditer(text):
        bracket, written, punctuation = found.groups("")
        time = seconds(written, timecode=timecode) or 0.0
        is_stamp = bracket == "[" or bracket in brackets or re.match(HOURS, written)
        if is_stamp and earliest - OVERLAP < time < latest + OVERLAP:
            passages.append(caption(text[done : found.start()].strip() + punctuation, start, None, speaker))
            start, done = time, found.end()
    return [*passages, caption(text[done:].lstrip() if done else text, start, end, speaker)]
