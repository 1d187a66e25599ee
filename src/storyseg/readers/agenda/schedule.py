"""Tells an item's planned time or length, as in "9:30 Budget", from one in its title, as in "5am club".

A time that nothing sets off counts as planned only where the list's other lines bear that out.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from storyseg.readers.times import CLOCK, TIME_OF_DAY

_HOUR = r"(?:[01]?\d|2[0-3])"
_MERIDIEM = r" ?(?i:[ap]\.?m\b\.?)"
_TIME = (
    rf"(?:{TIME_OF_DAY}|{_HOUR}(?:\.[0-5]\d)?(?:{_MERIDIEM}| Uhr)|(?=\d+:\d\d){CLOCK}(?: Uhr)?"
    rf"|{_HOUR}[.h][0-5]\d|{_HOUR}h(?= [^a-z])|(?i:noon(?=\t)|[x?]{{1,2}}:[x?]{{2}}))"
)
_TIMES = rf"(?:(?:{_TIME}|{_HOUR}) ?(?:[-–—~]|to|bis) ?)?{_TIME}"
_MINUTES = r"\d{1,3}(?:[.,]\d| ?[-–] ?\d{1,3})? ?(?:min(?:ute[sn]?|s)?\.?|分钟)"
_HOURS = r"[1-4](?:[.,]\d| ?[-–] ?\d)? ?h(?:ou)?rs?"
_LENGTH = rf"(?i:(?:~ ?|approx\. |ca\. )?(?:{_MINUTES}|{_HOURS}))"
_RUNNING_TIME = r"\d{1,2}['’][0-5]\d[\"”]?|[0-5]?\d[\"”]"  # a broadcaster's 1'30"
_SEPARATOR = r"(?:\s*[\t|·,;]\s*|\s+[-–—]\s+|\s*(?<!\.)\.{3,}+\s*)"
_TIME_FIRST = re.compile(
    rf"(?P<sure>[(\[](?:{_TIMES}|{_LENGTH})[)\]]\s*(?:[-–—:]\s+)?|(?>{_TIMES}|{_LENGTH})(?:{_SEPARATOR}|:\s+))"
    rf"|(?P<time>(?>{_TIMES}))(?:\s+|$|(?=[\u3040-\u9fff]))"
)
_TIME_LAST = re.compile(
    rf"(?P<sure>\s*[(（\[](?:{_TIMES}|{_LENGTH}|\d{{1,3}}['’])[)）\]]|{_SEPARATOR}(?:{_TIMES}|{_LENGTH}))$"
    rf"|:?\s(?:(?=\d+:)(?>{_TIMES})|{_LENGTH}|{_RUNNING_TIME})$"
)
_DECIMAL = re.compile(r"\d+\.\d+")
_PREPOSITION = re.compile(r"(?i)\b(?:in|at|to|by|for|of|under|than|until|after)$")


def without_first_times(lines: Sequence[str]) -> list[str]:
    """Return the lines of one list without the times that they start with."""
    # "9.30" is a time among its like, and not among "3.9" and "3.10", or before "million".
    is_outline = any(re.match(r"\d+\.\d(?!\d)\S*\s+[^a-z]", line) for line in lines)
    matches = {at: match for at, line in enumerate(lines) if (match := _TIME_FIRST.match(line))}
    numbers = [[int(number) for number in re.findall(r"\d+", match[0])] for match in matches.values()]
    is_schedule = len(matches) == len(lines) or numbers == sorted(numbers)
    rests = {}
    for at, match in matches.items():
        rest = lines[at][match.end() :]
        if _DECIMAL.fullmatch(match["time"] or "") and (is_outline or rest[:1].islower()):
            continue
        if match["sure"] or is_schedule or not rest[:1].islower():  # unlike "11pm curfew"
            rests[at] = rest
    return [
        rests[at] if at in rests and (len(rests) > 1 or matches[at]["sure"]) else line
        for at, line in enumerate(lines)
    ]


def without_last_times(lines: Sequence[str]) -> list[str]:
    """Return the lines of one list without the times that they end with."""
    found = (_TIME_LAST.search(line) for line in lines)
    matches = [None if match and _ends_a_phrase(match) else match for match in found]
    is_usual = 2 * sum(map(bool, matches)) > sum(map(bool, lines)) > 1 and _times_rise(matches)
    return [
        line[: match.start()] if match and (is_usual or match["sure"]) else line
        for line, match in zip(lines, matches, strict=True)
    ]


def _ends_a_phrase(match: re.Match[str]) -> bool:
    """As in "Dinner in 20 minutes"."""
    return not match["sure"] and bool(_PREPOSITION.search(match.string[: match.start()]))


def _times_rise(matches: Sequence[re.Match[str] | None]) -> bool:
    """Verses of the Bible end their lines as times do, but seldom in order."""
    clocks = [re.search(r"(\d+):(\d+)", match[0]) for match in matches if match]
    minutes = [60 * int(clock[1]) + int(clock[2]) for clock in clocks if clock]
    return all((later - earlier) % (12 * 60) < 4 * 60 for earlier, later in pairwise(minutes))
