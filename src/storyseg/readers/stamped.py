"""Text with times written in it: LRC, pasted transcript panels, and recognisers' printed lines."""

import logging
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from storyseg.errors import InputError
from storyseg.readers.assemble import assemble
from storyseg.readers.labels import ends_sentence, is_name, mostly_names
from storyseg.readers.markup import caption
from storyseg.readers.passage import Passage, retime
from storyseg.readers.times import CLOCK, clock_seconds
from storyseg.readers.timing import speaking_time
from storyseg.transcript import Transcript

log = logging.getLogger(__name__)

MAX_HEADING = 1500  # characters before the first stamp
PACE = (0.03, 5.0)  # bounds on speaking time over elapsed time, outside which times are no transcript's

_FRAMES = r"[0-9]{2}[:;][0-9]{2}[:;][0-9]{2}[:;][0-9]{2}"
_TIME = rf"{_FRAMES}|[0-9]{{1,4}}(?::[0-5][0-9]){{1,2}}(?:[.,][0-9]{{1,6}})?"
_TO = r" ?(?:-{1,2}>|[-–—]|to) ?"
_DECIMAL = r"[0-9]{1,6}\.[0-9]{1,6}s?"
_BRACKETED = rf"[\[(] ?(?P<start>{_TIME}|{_DECIMAL}(?= ?-))(?:{_TO}(?P<end>{_TIME}|{_DECIMAL}))? ?[\])]"
_BARE = rf"(?P<start>{_TIME})(?:{_TO}(?P<end>{_TIME}))?"
_UNIT = "(?:hour|minute|second|stunde|sekunde|heure|seconde|hora|minuto|segundo)"
_COUNT = rf"(?:1 {_UNIT}|(?!1 )[0-9]+ {_UNIT}[sn])"
_SPOKEN_TIME = rf"(?i:{_COUNT}(?:(?:,| and| und| et| y) {_COUNT}){{0,2}})"  # YouTube's, for screen readers
_NAME = r"[*\[]{0,2}(?P<name>[^\W\d][^\[\]:*\t]{0,50}?)[*\]:]{0,3}"
_AFTER = r"\*{0,2}(?:\s*[-–—|:](?=\s|$))?\*{0,2}"
# Each form, and whether it is sure: prose may begin a line as the others do.
_FORMS = [
    (re.compile(rf"\*{{0,2}}{_BRACKETED}{_AFTER}"), True),
    (re.compile(rf"{_BARE}{_SPOKEN_TIME}"), True),
    (re.compile(rf"(?P<start>{_TIME})\|(?P<end>{_TIME})\|(?:[A-Z0-9]{{3}}\|){{0,2}}"), True),  # CCExtractor
    (re.compile(rf"(?P<start>{_DECIMAL})(?: ?-{{1,2}}> ?| - | )(?P<end>{_DECIMAL}):?(?=\s|$)"), False),
    (re.compile(rf"[*@]{{0,2}}{_BARE}{_AFTER}(?=\s|$)(?! ?(?i:[ap]\.?m)\b)"), False),
    (re.compile(rf"{_NAME}\s*{_BRACKETED}{_AFTER}"), False),
    (re.compile(rf"{_NAME}\s+(?:[-–—|•] )?{_BARE}(?:\*{{0,2}}:?$|:\s|\s\s|\t)"), False),
]
_HAS_TIME = re.compile(r":[0-9]{2}|^\[?[0-9]+\.[0-9]+s?[ -]|\[[0-9]+\.[0-9]+s? ?-")
_HOURS = r"[0-9]{1,2}:[0-9]{2}:[0-9]{2}"
_INLINE = re.compile(rf"\[({CLOCK})\]|\(({_HOURS})\)|^({_HOURS})$", re.MULTILINE)
_INLINE_SURE = re.compile(rf"\[{_HOURS}(?:\.[0-9]+)?\]|\n{_HOURS}(?=\n)")
_LINKED_TIME = re.compile(rf"(\()?\[({_TIME})\]\(https?://[^()\s]{{1,2000}}\)(?(1)\))")  # in Markdown
_SERVICE_NOTE = re.compile(
    r"Transcribed by \S*otter\.ai|(?-i:[A-Z]\S*+ ){1,4}(?:started|stopped) transcription"
    rf"|(?:Meeting|Transcription) ended after {_HOURS}.{{0,4}}",
    re.IGNORECASE,
)
_UNDER_NAME = re.compile(rf"(?:{_TIME})(?:{_TO}(?:{_TIME}))?$|\[(?:{_TIME})\]")
_ONLY_SPOKEN_TIME = re.compile(_SPOKEN_TIME)
_LRC_TAG = re.compile(r"\[(ti|ar|al|au|lr|by|re|ve|id|la|tool|length|offset|#):([^\]]*)\]", re.IGNORECASE)
_COLON_HUNDREDTHS = re.compile(r"(\[[0-9]{2}:[0-5][0-9]):([0-9]{2}\])")
_PAST_59 = re.compile(r"^\[[0-9]{2}:[0-5][0-9]:[6-9][0-9]\]", re.MULTILINE)
_MORE_STAMPS = re.compile(rf"\[({CLOCK})\]")


class Stamp(NamedTuple):
    start: float
    end: float | None
    speaker: str | None
    text: str
    sure: bool


def read_stamp(line: str) -> Stamp | None:
    """Read a stripped line that begins with a time, or with a name and a time."""
    if not _HAS_TIME.search(line, 0, 80):
        return None
    for form, sure in _FORMS:
        if found := form.match(line):
            name = " ".join((found.groupdict().get("name") or "").split()).rstrip(" -–—|") or None
            if name is None or is_name(name) or (found.end() == len(line) and "  " in line):
                end = _seconds(found["end"]) if found["end"] else None
                return Stamp(_seconds(found["start"]), end, name, line[found.end() :].strip(), sure)
    return None


def _seconds(time: str) -> float:
    if len(time) == 11 and time[8] in ":;" and time[5] in ":;":  # no rate is given, and 30 is never late
        return round(clock_seconds(time[:8].replace(";", ":")) + int(time[9:]) / 30, 3)
    return clock_seconds(time) if ":" in time else float(time.rstrip("s"))


def stamped_passage(text: str, start: float | None, end: float | None, speaker: str | None) -> Passage:
    """Read the words under one stamp, among which there may be more times."""
    return caption(_INLINE.sub(lambda time: f"<{time[1] or time[2] or time[3]}>", text), start, end, speaker)


def is_heading(text: str, first_stamp: float, name: str) -> bool:
    """Judge the text before the first stamp: a title, or more than there was time to say, is left out."""
    title = len(text) < 80 and not ends_sentence(text, len(text))
    heading = title or (len(text) < MAX_HEADING and speaking_time(text) > 2 * first_stamp)
    if heading:
        log.warning("%s: left out the text before the first time: '%.40s'", name, " ".join(text.split()))
    return heading


def parse_stamped(text: str, name: str) -> Transcript:
    if transcript := find_stamped(text, name):
        return transcript
    raise InputError(f"{name}: has no lines that begin with a time")


def find_stamped(text: str, name: str) -> Transcript | None:
    """Return None for text in which the times are part of what is said."""
    if "](http" in text:
        text = _LINKED_TIME.sub(r"[\2]", text)
    if _PAST_59.search(text):  # no count of seconds: this is LRC's [mm:ss:cc]
        text = _COLON_HUNDREDTHS.sub(r"\1.\2", text)
    lines = [line for line in map(str.strip, text.split("\n")) if line and not _SERVICE_NOTE.fullmatch(line)]
    text, lines = "\n".join(lines), _join_names(lines)
    stamps: list[Stamp] = []
    rows: list[list[str]] = [[]]  # before the first stamp, and under each
    shift = 0.0
    for line in lines:
        if tag := _LRC_TAG.fullmatch(line):
            if tag[1].lower() == "offset" and re.fullmatch(r" ?[+-]?[0-9]{1,8} ?", tag[2]):
                shift = int(tag[2]) / 1000
        elif stamp := read_stamp(line):
            stamps.append(stamp)
            rows.append([line])
        elif not (stamps and len(rows[-1]) == 1 and _ONLY_SPOKEN_TIME.fullmatch(line)):
            rows[-1].append(line)
    stamps, rows = _in_one_form(stamps, rows)
    opening = "\n".join(rows[0])
    texts = [
        "\n".join(filter(None, [stamp.text, *own[1:]])) for stamp, own in zip(stamps, rows[1:], strict=True)
    ]
    if not _are_stamps(stamps, texts, opening):
        inline = len(_INLINE_SURE.findall(text)) > 1
        return assemble([stamped_passage(text, None, None, None)], name) if inline else None
    passages = list(_passages(stamps, texts, shift))
    if opening and (_INLINE.search(opening) or not is_heading(opening, stamps[0].start, name)):
        passages.insert(0, stamped_passage(opening, None, None, None))
    return assemble(passages, name)


def _join_names(lines: list[str]) -> list[str]:
    """Where a name stands on the line above each time, bring the two together."""
    timed = [at for at, line in enumerate(lines) if _UNDER_NAME.match(line)]
    names = [lines[at - 1].removesuffix(":") for at in timed]
    if timed and timed[0] and mostly_names(names):
        for at, name in zip(timed, names, strict=True):
            if is_name(name):
                lines[at - 1], lines[at] = "", f"{name}  {lines[at]}"
    return list(filter(None, lines))


def _in_one_form(stamps: list[Stamp], rows: list[list[str]]) -> tuple[list[Stamp], list[list[str]]]:
    """A wrapped line may begin with a time that is said. It differs in form from the file's stamps."""
    doubtful = [not stamp.sure and stamp.speaker is None and bool(stamp.text) for stamp in stamps]
    if 2 * sum(doubtful) >= len(stamps):
        return stamps, rows
    kept, grouped = [], rows[:1]
    for stamp, own, said in zip(stamps, rows[1:], doubtful, strict=True):
        if said:
            grouped[-1] += own
        else:
            kept.append(stamp)
            grouped.append(own)
    return kept, grouped


def _are_stamps(stamps: Sequence[Stamp], texts: Sequence[str], opening: str) -> bool:
    """Stamps begin near the top and mostly rise, and doubtful ones must keep the pace of speech."""
    if not stamps or len(opening) > MAX_HEADING:
        return False
    if stamps[0].sure and not opening:
        return True
    rising = sum(a.start <= b.start for a, b in pairwise(stamps))
    if len(stamps) < (3 if opening else 2) or rising < 0.6 * (len(stamps) - 1):
        return False
    if all(stamp.sure for stamp in stamps):
        return True
    paces = [
        speaking_time(text) / max(b.start - a.start, 1)
        for (a, b), text in zip(pairwise(stamps), texts, strict=False)
    ]
    slowest = PACE[0] if stamps[0].start < 120 or stamps[0].speaker or not stamps[0].text else 10 * PACE[0]
    longest = max(map(len, texts[:-1]))
    return slowest < sorted(paces)[len(paces) // 2] < PACE[1] and len(texts[-1]) < 2000 + 10 * longest


def _passages(stamps: Sequence[Stamp], texts: Sequence[str], shift: float) -> Iterator[Passage]:
    """In LRC, an empty line ends the one before, and a line that is sung again has several stamps."""
    timed = []
    for stamp, text in zip(stamps, texts, strict=True):
        starts, at = [stamp.start], 0
        while again := _MORE_STAMPS.match(text, at):
            starts.append(clock_seconds(again[1]))
            at = again.end()
        timed += [stamp._replace(start=start, text=text[at:]) for start in starts]
    if len(timed) > len(stamps):
        timed.sort(key=attrgetter("start"))
    for stamp, after in zip(timed, [*timed[1:], None], strict=True):
        end = after.start if stamp.end is None and after and not after.text else stamp.end
        passage = stamped_passage(stamp.text, stamp.start, end, stamp.speaker)
        yield retime(passage, lambda time: max(time - shift, 0.0)) if shift else passage
