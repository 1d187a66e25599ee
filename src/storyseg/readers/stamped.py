"""Text with times written in it: LRC, editors' exports, copied transcript panels, recognisers' lines."""

import logging
import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise, zip_longest
from typing import NamedTuple

from storyseg.errors import InputError
from storyseg.readers.assemble import assemble_timeline
from storyseg.readers.labels import is_name, leading_label, mostly_names
from storyseg.readers.passage import Passage, caption, ends_sentence, retime
from storyseg.readers.times import DATE_TIME, SPOKEN, TIME_OF_DAY, TIMECODE, UNITS, guess_timecode, seconds
from storyseg.readers.timing import speaking_time
from storyseg.transcript import Timecode, Transcript

log = logging.getLogger(__name__)

MAX_HEADING = 1500  # characters before the first stamp
SLOWEST, QUICKEST = 0.03, 5.0  # speaking time over elapsed time, outside which times are no transcript's
HOURS_AND_MINUTES_PACE = 12  # above this, 14:31 is not minutes and seconds


class Form(Enum):
    """How well a stamp can be told from words."""

    SURE = auto()  # prose does not begin a line so
    LIKELY = auto()  # a time alone on its line, or with a name
    BARE = auto()  # a time that words follow, and which may be one of them
    NAMED = auto()  # a name and a time that words follow, as they follow a chapter and verse
    SPELT = auto()  # a time with units, which may be a length of time that is said


_CLOCK = r"[0-9]{1,4}(?::[0-5][0-9]){1,2}(?:[.,][0-9]{1,7})?"
_HOURS = r"[0-9]{1,2}:[0-5][0-9]:[0-5][0-9]"
_DECIMAL = r"[0-9]{1,6}\.[0-9]{1,6}s?"
_TIME = rf"{TIMECODE}|{DATE_TIME}|{TIME_OF_DAY}|{_CLOCK}"
_TO = r" {0,4}(?:-{1,2}>|[-–—~→]|to) {0,4}"
# After a long time, less than a dash may part it from the end.
_GAP = r"(?<=[0-9]{2}[:;.,][0-9]{2}[:;.,][0-9]{2})[ \t,|]{1,3}|(?<=[.,][0-9]{3})[ \t,|]{1,3}"
_ANY = rf"{_TIME}|{UNITS}|{SPOKEN}|{_DECIMAL}"
_LINK = r"(?:\(https?://[^()\s]{1,2000}\)\)?)?"  # in Markdown
_BRACKETED = rf"(?:\(?\[|\() ?(?P<start>{_ANY})(?:{_TO}(?P<end>{_ANY}))? ?[\])]{_LINK}"
_BARE = rf"(?P<start>{_TIME})(?:(?:{_TO}|{_GAP})(?P<end>{_TIME}))?"
_NAME = r"[*\[]{0,2}(?P<name>[^\W\d][^\[\]:*\t]{0,50}?)[*\]:]{0,3}"
_AFTER = r"\*{0,2}(?:\s*[-–—|:](?=\s|$))?\*{0,2}"
_BULLET = r"(?:(?:[-*•>]|#{1,4}|[0-9]{1,5}[.)]) |[0-9]{1,5}[ \t]+(?=[0-9]{2}[:;][0-9]{2}[:;]))?"
_ZOOM = re.compile(rf"\[(?P<name>[^\[\]]{{1,60}})\] (?!00)(?P<start>{_HOURS})$")
_FORMS = [
    (re.compile(rf"{_BULLET}\*{{0,2}}{_BRACKETED}{_AFTER}"), Form.SURE),
    (re.compile(rf"(?P<start>{_CLOCK})(?=[0-9]){SPOKEN}"), Form.SURE),  # YouTube's, with a screen reader's
    (re.compile(rf"(?P<start>{_CLOCK})\|(?P<end>{_CLOCK})\|(?:[A-Z0-9]{{3}}\|){{0,2}}"), Form.SURE),
    (re.compile(rf"(?P<start>{_DECIMAL})(?:{_TO}| )(?P<end>{_DECIMAL}):?(?=\s|$)"), Form.BARE),
    (re.compile(rf"{_BULLET}[*@]{{0,2}}{_BARE}{_AFTER}(?=\s|$)"), Form.BARE),
    (re.compile(rf"(?P<start>{_HOURS})[:=](?=\D)"), Form.BARE),  # TMPlayer
    (re.compile(rf"{SPOKEN} ?(?P<start>{_CLOCK})$"), Form.SURE),  # Teams', with a screen reader's
    (_ZOOM, Form.SURE),
    (re.compile(rf"{_NAME}\s*{_BRACKETED}{_AFTER}"), Form.LIKELY),
    (re.compile(rf"{_NAME}\s+(?:[-–—|•] )?{_BARE}(?:\*{{0,2}}:?$|:\s|\s\s|\t)"), Form.LIKELY),
    (re.compile(rf"{_NAME} {_BARE}(?= \D)(?! [AaPp]\.?[Mm]\b)"), Form.NAMED),
    (re.compile(rf"(?P<start>{SPOKEN}|{UNITS})(?:{_TO}(?P<end>{UNITS}))?{_AFTER}(?=\s|$)"), Form.SPELT),
    (re.compile(rf"(?P<name>[^\W\d][^:\t]{{0,60}}?) +(?P<start>{SPOKEN})$"), Form.SPELT),  # Teams
]
_NAME_FIRST = [(pattern, form) for pattern, form in _FORMS if "name" in pattern.groupindex]
_HAS_TIME = re.compile(r"[0-9](?:[:;][0-9]{2}|\.[0-9]+[ \])-]|(?i:[hms]| (?:h[eo]|mi|s[et])))")
_ON_THE_WALL = re.compile(f"{DATE_TIME}|{TIME_OF_DAY}")
_INLINE = re.compile(
    rf"([\[({{#])({TIMECODE}|{_CLOCK})(?:-[0-9])?[\])}}#]{_LINK}([.,?!](?!\S))?"  # with punctuation after it
)
_SERVICE_NOTE = re.compile(
    r"Transcribed by \S*otter\.ai|(?-i:[A-Z]\S*+ ){1,4}(?:started|stopped) transcription"
    rf"|(?:Meeting|Transcription) ended after {_HOURS}.{{0,4}}|AI-generated content may be incorrect\.?",
    re.IGNORECASE,
)
_LRC_TAG = re.compile(r"\[(ti|ar|al|au|lr|by|re|ve|id|la|tool|length|offset|#):([^\]]*)\]", re.IGNORECASE)
_LRC_OFFSET = re.compile(r"\[offset: ?([+-]?[0-9]{1,8}) ?\]", re.IGNORECASE)
_COLON_HUNDREDTHS = re.compile(r"(\[[0-9]{2}:[0-5][0-9]):([0-9]{2}\])")
_PAST_59 = re.compile(r"\[[0-9]{2}:[0-5][0-9]:[6-9][0-9]\]")
_MORE_STAMPS = re.compile(rf"\[({_CLOCK})\]")


class Stamp(NamedTuple):
    start: float
    end: float | None
    speaker: str | None
    text: str  # the rest of its line
    form: Form
    time_of_day: bool = False


class _Entry(NamedTuple):
    stamp: Stamp
    lines: list[str]  # the stamp's own, and those under it

    @property
    def text(self) -> str:
        return "\n".join(filter(None, [self.stamp.text, *self.lines[1:]]))


def read_stamp(line: str, timecode: Timecode | None = None) -> Stamp | None:
    """Read a stripped line that begins with a time, or with a name and a time."""
    if not _HAS_TIME.search(line, 0, 90):
        return None
    for pattern, form in _NAME_FIRST if line[0].isalpha() else _FORMS:
        if not (found := pattern.match(line)):
            continue
        parts, rest = found.groupdict(), line[found.end() :]
        name = " ".join(parts["name"].split()).rstrip(" -–—|,") if "name" in parts else None
        if name and re.search(r"\b(?:19|20)[0-9]{2}$", name) and _ON_THE_WALL.match(parts["start"]):
            return None  # the date of a meeting
        if name and not is_name(name) and (rest or (form is Form.LIKELY and "  " not in line)):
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
        # A space of its own begins a word. whisper.cpp puts two more after the times.
        indent = " " * ((len(rest) - len(rest.lstrip(" "))) % 2)
        on_the_wall = pattern is _ZOOM or bool(_ON_THE_WALL.match(parts["start"]))
        return Stamp(start, end, name, indent + rest.strip(), form, on_the_wall)
    return None


def without_time_of_day(stamp: Stamp, line: str) -> Stamp | None:
    """Read a line again for a file whose stamps have no am or pm. `2:05 am I late` opens with a verb."""
    if not stamp.time_of_day or stamp.form is Form.SURE:
        return stamp
    time, _, rest = line.partition(" ")
    plain = read_stamp(time) if stamp.form is Form.BARE else None
    return plain._replace(text=rest, form=Form.BARE) if plain and not plain.time_of_day else None


def is_note(line: str) -> bool:
    """Say whether a stripped line is a tag of LRC or a note of the service that made the transcript."""
    return bool(_LRC_TAG.fullmatch(line) if line.startswith("[") else _SERVICE_NOTE.fullmatch(line))


def is_heading(text: str, first_stamp: float, name: str) -> bool:
    """Judge the text before the first stamp: a title, or more than there was time to say, is left out."""
    title = len(text) < 80 and not ends_sentence(text, len(text)) and not text.islower()
    heading = title or (len(text) < MAX_HEADING and speaking_time(text) > 2 * first_stamp)
    if heading:
        log.warning("%s: left out the text before the first time: '%.40s'", name, " ".join(text.split()))
    return heading


def cut_at_times(
    turn: Passage, brackets: Container[str] = "", timecode: Timecode | None = None
) -> Iterator[Passage]:
    """Cut the words under one stamp at each time among them.

    A time in square brackets, or with hours, is always one. Another is if `brackets` opens it.
    """
    text, start, end, speaker, *_ = turn
    done = 0
    for found in _INLINE.finditer(text) if ":" in text or ";" in text else ():
        bracket, time, punctuation = found.groups("")
        if bracket == "[" or bracket in brackets or re.match(_HOURS, time):
            yield caption(text[done : found.start()].strip() + punctuation, start, None, speaker)
            start, done = seconds(time, timecode=timecode), found.end()
    is_token = not done and len(text.split()) == 1  # whose leading space shows that it begins a word
    yield caption(text if is_token else text[done:].lstrip(), start, end, speaker)


def parse_stamped(text: str, name: str) -> Transcript:
    """Read text that is known to have stamps."""
    if transcript := find_stamped(text, name, certain=True):
        return transcript
    raise InputError(f"{name}: has no line that begins with a time")


def find_stamped(text: str, name: str, *, certain: bool = False) -> Transcript | None:
    """Return None for text in which the times are part of what is said, unless it is `certain`."""
    if _PAST_59.search(text):  # no count of seconds: this is LRC's [mm:ss:cc]
        text = _COLON_HUNDREDTHS.sub(r"\1.\2", text)
    timecode = guess_timecode(text)
    lines = [line for line in map(str.strip, text.split("\n")) if line and not is_note(line)]
    opening, entries = _entries(lines, timecode)
    entries = _lift_names_above(opening, entries)
    if not re.search(_HOURS, text):
        entries = _as_hours_and_minutes(entries)
    brackets = [bracket for bracket in "({#" if _are_inline_stamps(text, bracket, timecode)]
    stamped = (certain and entries) or brackets or _are_stamps(entries, "\n".join(opening))
    if not (stamped or _are_inline_stamps(text, "[", timecode)):
        return None
    passages: list[Passage] = []
    for turn in [
        _opening_turn(opening, entries, name),
        *_turns(_unfold_lrc(entries) if "][" in text else entries),
    ]:
        passages += cut_at_times(turn, brackets, timecode)
    if offset := _LRC_OFFSET.search(text):
        shift = int(offset[1]) / 1000
        passages = [retime(passage, lambda time: max(time - shift, 0.0)) for passage in passages]
    time_of_day = bool(entries) and entries[0].stamp.time_of_day
    return assemble_timeline(passages, name, timecode, time_of_day=time_of_day)


def _entries(lines: Sequence[str], timecode: Timecode | None) -> tuple[list[str], list[_Entry]]:
    """Return the lines before the first stamp, and those from each stamp on.

    A wrapped line may begin with a time that is said. It differs in form from most of the file's stamps.
    """
    stamps = [read_stamp(line, timecode) for line in lines]
    found = [stamp for stamp in stamps if stamp]
    forms = Counter(stamp.form for stamp in found)
    mostly_on_the_wall = 2 * sum(stamp.time_of_day for stamp in found) > len(found)
    opening: list[str] = []
    entries: list[_Entry] = []
    for line, stamp in zip(lines, stamps, strict=True):
        if stamp and stamp.form is Form.SPELT and entries and _is_echo(stamp, entries[-1]):
            continue
        if stamp and not mostly_on_the_wall:
            stamp = without_time_of_day(stamp, line)
        if stamp and _is_usual(stamp, line, forms, len(lines)):
            entries.append(_Entry(stamp, [line]))
        else:
            (entries[-1].lines if entries else opening).append(line)
    if len(entries) > 2 and entries[0].stamp.form is not Form.SURE:
        first, second, third = (entry.stamp.start for entry in entries[:3])
        if second < 60 and first > third:  # a heading that gives the hour or the length of the meeting
            opening += entries.pop(0).lines
    return opening, entries


def _is_echo(stamp: Stamp, entry: _Entry) -> bool:
    """Say whether this only spells out, for a screen reader, the time on the line above."""
    return stamp.start == entry.stamp.start and not (stamp.text or stamp.speaker or entry.text)


def _is_usual(stamp: Stamp, line: str, forms: Counter[Form], lines: int) -> bool:
    """Say whether a doubtful stamp is in the form that the file uses. `forms` counts those on its lines."""
    if stamp.form is Form.NAMED:
        return forms[Form.NAMED] > max(lines / 2, 2)
    if stamp.form is Form.BARE:
        return 2 * forms[Form.BARE] >= forms.total() - forms[Form.SPELT] - forms[Form.NAMED]
    if stamp.form is Form.SPELT:
        # Teams spells the seconds, and puts a heading with the usual clock over a speaker's entries.
        if stamp.speaker and forms[Form.SURE] and re.search(f"[0-9] [a-z]+ {SPOKEN}$", line):
            return True
        others = forms.total() - forms[Form.SPELT]
        named = stamp.speaker is None or is_name(stamp.speaker)
        return named and forms[Form.SPELT] >= (others if stamp.speaker else 2 * others + 1)
    return True


def _lift_names_above(opening: list[str], entries: list[_Entry]) -> list[_Entry]:
    """Where a name stands on the line above each time, take it from there, with any initials above it."""
    above = [opening, *(entry.lines for entry in entries)]
    least = [0, *[1] * len(entries)]  # an entry keeps the line of its stamp
    names = {
        at: above[at][-1].removesuffix(":") if len(above[at]) > least[at] else ""
        for at, (stamp, _) in enumerate(entries)
        if stamp.speaker is None and (stamp.form is Form.SURE or not stamp.text)
    }
    throughout = bool(opening) and mostly_names(list(names.values()))
    lifted = entries.copy()
    for at, name in names.items():
        named_again = at + 1 < len(entries) and entries[at + 1].stamp.speaker == name and not entries[at].text
        if named_again or (throughout and is_name(name)):
            lifted[at] = entries[at]._replace(stamp=entries[at].stamp._replace(speaker=name))
            above[at].pop()
            if len(above[at]) > least[at] and _are_initials(above[at][-1], name):
                above[at].pop()
    return lifted


def _are_initials(line: str, name: str) -> bool:
    return len(line) <= 3 and set(line) <= {word[0].upper() for word in name.split()}


def _as_hours_and_minutes(entries: list[_Entry]) -> list[_Entry]:
    """Read `14:31` as a time of day where, as minutes and seconds, it leaves no time for the words."""
    stamps = [entry.stamp for entry in entries]
    if len(stamps) < 3 or any(
        s.start % 1 or s.start >= 24 * 60 or s.end or s.form is Form.SPELT for s in stamps
    ):
        return entries
    elapsed = sum(max(after.start - stamp.start, 0) for stamp, after in pairwise(stamps))
    spoken = sum(speaking_time(entry.text) for entry in entries[:-1])
    if not elapsed or spoken < HOURS_AND_MINUTES_PACE * elapsed:
        return entries
    return [
        _Entry(stamp._replace(start=60 * stamp.start, time_of_day=stamp.start >= 60), lines)
        for stamp, lines in entries
    ]


def _are_stamps(entries: Sequence[_Entry], opening: str) -> bool:
    """Stamps begin near the top and mostly rise, and doubtful ones must keep the pace of speech."""
    if not entries:
        return False
    first = entries[0].stamp
    if first.form is Form.SURE and not opening:
        return True
    starts, texts = [entry.stamp.start for entry in entries], [entry.text for entry in entries]
    if len(entries) < 2 or not _mostly_rise(starts):
        return False
    if all(re.fullmatch(_HOURS, entry.lines[0]) for entry in entries) and _leaves_time_for(
        opening, first.start
    ):
        return True  # a typist's time, every few minutes
    if len(opening) > MAX_HEADING or (opening and len(entries) < 3):
        return False
    if all(entry.stamp.form is Form.SURE for entry in entries):
        return True
    may_be_a_timetable = first.start >= 120 and first.text and not first.speaker
    return _keep_pace(starts, texts, 10 * SLOWEST if may_be_a_timetable else SLOWEST)


def _are_inline_stamps(text: str, bracket: str, timecode: Timecode | None) -> bool:
    """Say whether the times in this kind of bracket are stamps, and not scores or verses that are cited."""
    found = [time for time in _INLINE.finditer(text) if time[1] == bracket] if bracket in text else []
    starts = [seconds(time[2], timecode=timecode) or 0.0 for time in found]
    if len(found) < 2 or not _mostly_rise(starts):
        return False
    if bracket != "(" and all(re.match(_HOURS, time[2]) for time in found):
        return True
    opening = text[: found[0].start()]
    if not _leaves_time_for(opening, starts[0]) or (bracket == "(" and len(found) < 3):
        return False
    stops = [*(time.start() for time in found[1:]), len(text)]
    texts = [text[time.end() : stop] for time, stop in zip(found, stops, strict=True)]
    return _keep_pace(starts, texts, 10 * SLOWEST)


def _mostly_rise(starts: Sequence[float]) -> bool:
    return sum(start <= after for start, after in pairwise(starts)) >= 0.6 * (len(starts) - 1)


def _leaves_time_for(opening: str, first_stamp: float) -> bool:
    """Say whether the words before the first stamp take about as long as it says."""
    return first_stamp / 3 - 10 < speaking_time(opening) < 3 * first_stamp + 30


def _keep_pace(starts: Sequence[float], texts: Sequence[str], slowest: float) -> bool:
    """Say whether the words between two stamps mostly fill the time, and the stamps go on to the end."""
    paces = sorted(
        speaking_time(text) / max(after - start, 1)
        for (start, after), text in zip(pairwise(starts), texts, strict=False)
        if text
    )
    longest = max(map(len, texts[:-1]))
    return (
        bool(paces) and slowest < paces[len(paces) // 2] < QUICKEST and len(texts[-1]) < 2000 + 10 * longest
    )


def _opening_turn(lines: Sequence[str], entries: Sequence[_Entry], name: str) -> Passage:
    """Return what is said before the first line that has a stamp."""
    text = "\n".join(lines)
    if entries and not _INLINE.search(text):
        return Passage("" if not text or is_heading(text, entries[0].stamp.start, name) else text)
    if lines and lines[0].startswith("# ") and not _INLINE.search(lines[0]) and is_heading(lines[0], 0, name):
        return Passage("\n".join(lines[1:]))  # under a title in Markdown
    return Passage(text)


def _turns(entries: Sequence[_Entry]) -> Iterator[Passage]:
    """Yield the words under each stamp. Where stamps name speakers, so may a line without a stamp."""
    speakers = {entry.stamp.speaker for entry in entries} - {None}
    for (stamp, lines), after in zip_longest(entries, entries[1:]):
        # In LRC, an empty line ends the one before.
        end = after.stamp.start if stamp.end is None and after and not after.text else stamp.end
        start: float | None = stamp.start
        speaker, said = stamp.speaker, [stamp.text] if stamp.text else []
        labelled = bool(speaker) and f"{speaker}:" in lines[0]
        for line in lines[1:]:
            label = leading_label(line) if speakers else None
            if label and (label.name in speakers or (labelled and is_name(label.name))):
                if said:
                    yield Passage("\n".join(said), start, None, speaker)
                    start = None
                speaker, said, line = label.name, [], line[label.stop :]
            said.append(line)
        yield Passage("\n".join(said), start, end, speaker)


def _unfold_lrc(entries: Sequence[_Entry]) -> Sequence[_Entry]:
    """In LRC, a line that is sung again has several stamps."""
    unfolded = []
    for stamp, lines in entries:
        starts, at = [stamp.start], 0
        while again := _MORE_STAMPS.match(stamp.text, at):
            starts.append(seconds(again[1]) or 0.0)
            at = again.end()
        unfolded += [_Entry(stamp._replace(start=start, text=stamp.text[at:]), lines) for start in starts]
    return sorted(unfolded, key=lambda entry: entry.stamp.start) if len(unfolded) > len(entries) else entries
