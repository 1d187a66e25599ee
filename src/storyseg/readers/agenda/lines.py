"""A list as people type one: what is an item, and what is only its bullet, number, time or heading."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from storyseg.readers.agenda.numbering import without_numbers
from storyseg.readers.times import CLOCK, TIME_OF_DAY

log = logging.getLogger(__name__)

_LONGEST_TITLE = 150  # characters, of a plain line under a heading
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\u200b\u2060\ufeff\u00ad\x00-\x08\x0e-\x1f]")
_RULE = re.compile(r"[-=_*~#|: ]{3,}|```\w*|[-*•]|<!--.*-->")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_HASHES = re.compile(r"(#{1,6})(?:\s+|(?=#|[^\W\d]+\s))")
_BULLET = re.compile(
    r"(?:(?:[-*+>–—]|o(?=\t))\s+|-(?=[^\W\d])"
    r"|[•◦▪▫‣⁃·・●○■□►▶➢➤→☐☑☒✓✔✅\uf0a7\uf0b7]\ufe0f?\s*|\[[ xX]?\]\s*)+"
)
_MARKUP = (
    (re.compile(r"!?\[([^\[\]]*)\]\([^()\s]*[/.#][^()\s]*\)"), r"\1"),
    (re.compile(r"(?<!\w)\*\*(?=\S)([^*]+)\*\*"), r"\1"),
    (re.compile(r"^([*_])([^*_\s][^*_]*)\1$"), r"\2"),
    (re.compile(r"`([^`]+)`"), r"\1"),
    (re.compile(r"\\([-\\`*_\[\]#.<>|&])"), r"\1"),
    (re.compile(r"^\|\s*|\s*\|$"), ""),
)

_HOUR = r"(?:[01]?\d|2[0-3])"
_MERIDIEM = r" ?(?i:[ap]\.?m\b\.?)"
_TIME = (
    rf"(?:{TIME_OF_DAY}|{_HOUR}(?:\.[0-5]\d)?(?:{_MERIDIEM}| Uhr)|(?=\d+:\d\d){CLOCK}(?: Uhr)?"
    rf"|{_HOUR}[.h][0-5]\d)"
)
_TIMES = rf"(?:(?:{_TIME}|{_HOUR}) ?(?:[-–—~]|to|bis) ?)?{_TIME}"
_UNIT = r"(?:min(?:ute[sn]?|s)?\.?|h(?:ou)?rs?|分钟)"
_LENGTH = rf"(?i:(?:~ ?|approx\. |ca\. )?\d{{1,3}}(?:[.,]\d| ?[-–] ?\d{{1,3}})? ?{_UNIT})"
_SEPARATOR = r"(?:\s*[\t|·,;]\s*|\s+[-–—]\s+|\s*\.{3,}\s*)"
_TIME_FIRST = re.compile(
    rf"(?P<sure>[(\[](?:{_TIMES}|{_LENGTH})[)\]]\s*(?:[-–—:]\s+)?|(?>{_TIMES}|{_LENGTH})(?:{_SEPARATOR}|:\s+))"
    rf"|(?P<time>(?>{_TIMES}))(?:\s+|(?=[\u3040-\u9fff]))"
)
_TIME_LAST = re.compile(
    rf"(?P<sure>\s*[(（\[](?:{_TIMES}|{_LENGTH}|\d{{1,3}}['’])[)）\]]|{_SEPARATOR}(?:{_TIMES}|{_LENGTH}))$"
    rf"|\s(?:(?=\d+:)(?>{_TIMES})|{_LENGTH})$"
)
_DECIMAL = re.compile(r"\d+\.\d+")

_NAMES = (
    "agenda|rundown|running order|order of business|topics|chapters|timestamps|contents|outline|programme"
    "|tagesordnung|themen|ordre du jour|orden del día|ordine del giorno|esityslista|dagordning|повестка дня"
)
_KINDS = (
    "meeting|board|council|committee|team|show|episode|draft|proposed|provisional|final|today['’]s|weekly"
)
_HEADING = re.compile(
    rf"(?i:(?:(?:{_KINDS}) )*(?:{_NAMES})(?: items)?|(?:会议|會議)?(?:议程|議程|议题|議題))[:：]?"
)
# A heading that names its meeting, as "Agenda for 3 May" or "Parish council: agenda" does.
_LONG_HEADING = re.compile(
    rf"(?i:{_HEADING.pattern}(?: for | für | du |[:,] | [-–—(]| \d).*"
    rf"|.*(?:\b(?:{_KINDS})|[-–—:,\d]) (?:{_NAMES})(?:(?: for |[:,] | [-–—(]| \d).*)?)"
)
_DETAIL = re.compile(
    r"(?i:date|time|when|where|place|location|venue|chair|present|attendees|attending|datum|ort|时间|地点)[:：].*"
)


@dataclass
class _Line:
    text: str
    indent: int
    apart: bool  # a blank line stands above it
    level: int = 0  # of a Markdown heading
    marked: bool = False  # it had a bullet, a number or a time


def list_items(texts: Sequence[str], name: str) -> list[str]:
    """Return the titles among the lines of a list."""
    lines = _lines(texts)
    _take_off_times(lines)
    _take_off(lines, without_numbers([line.text for line in lines]))
    _take_off_times(lines)  # which may also follow the number
    lines = _unwrapped([line for line in lines if line.text])
    first = _first_item(lines)
    if above := [line.text for line in lines[:first] if not _HEADING.fullmatch(line.text)]:
        log.info("%s: taken for a heading, not for items: %.200s", name, " / ".join(above))
    lines = lines[first:]
    if not _has_notes(lines):
        return [line.text for line in lines]
    if notes := sum(not (line.level or line.marked) for line in lines):
        log.info("%s: lines taken for notes under the items: %d", name, notes)
    return [line.text for line in lines if line.level or line.marked]


def _has_notes(lines: Sequence[_Line]) -> bool:
    """Tell whether plain lines only describe the items, which are headings or each open a paragraph."""
    if not lines or lines[0].level:  # under headings of sections, lines that are not prose are the items
        plain = [line.text for line in lines if not (line.level or line.marked)]
        prose = sum(text.endswith((".", "。", "!")) or len(text) > _LONGEST_TITLE for text in plain)
        return 3 * prose >= len(plain)
    described = sum(above.marked and not line.marked for above, line in pairwise(lines))
    return lines[0].marked and described > 1 and all(line.marked == line.apart for line in lines[1:])


def _lines(texts: Sequence[str]) -> list[_Line]:
    """Return the lines that hold words, without their bullets and Markdown."""
    lines: list[_Line] = []
    apart = False
    for raw in texts:
        text = re.sub(r"\s+", lambda gap: "\t" if "\t" in gap[0] else " ", _INVISIBLE.sub("", raw)).strip()
        if not text or _RULE.fullmatch(text):
            if _UNDERLINE.fullmatch(text) and len(lines) == 1 and not (apart or lines[0].marked):
                lines[0].level = 1
            apart = True
            continue
        line = _Line(text, len(raw) - len(raw.lstrip()), apart)
        if hashes := _HASHES.match(text):
            line.level, text = len(hashes[1]), re.sub(r" #+$", "", text[hashes.end() :])
        if bullet := _BULLET.match(text):
            line.marked, text = True, text[bullet.end() :]
        line.text, apart = without_markup(text), False
        lines.append(line)
    return lines


def without_markup(text: str) -> str:
    """Return a line or a cell without its emphasis, links and control characters."""
    text = _INVISIBLE.sub("", text)
    for pattern, plain in _MARKUP:
        text = pattern.sub(plain, text)
    return text.strip()


def _take_off(lines: Sequence[_Line], texts: Sequence[str]) -> None:
    for line, text in zip(lines, texts, strict=True):
        line.marked |= text != line.text
        line.text = text


def _take_off_times(lines: Sequence[_Line]) -> None:
    """A time that nothing sets off, as in "5am club" or "John 3:16", goes only if other lines have one."""
    firsts = [_TIME_FIRST.match(line.text) for line in lines]
    # "9.30" is a time among its like, and not among "3.9" and "3.10", or before "million".
    is_outline = any(re.match(r"\d+\.\d(?!\d)\S*\s+[^a-z]", line.text) for line in lines)
    for at, (line, match) in enumerate(zip(lines, firsts, strict=True)):
        if (
            match
            and _DECIMAL.fullmatch(match["time"] or "")
            and (is_outline or line.text[match.end()].islower())
        ):
            firsts[at] = None
    is_usual = sum(map(bool, firsts)) > 1
    _take_off(
        lines,
        [
            line.text[match.end() :] if match and (is_usual or match["sure"]) else line.text
            for line, match in zip(lines, firsts, strict=True)
        ],
    )
    lasts = [_TIME_LAST.search(line.text) for line in lines]
    is_usual = 2 * sum(map(bool, lasts)) > len(lines) > 1 and _times_rise(lasts)
    for line, match in zip(lines, lasts, strict=True):
        if match and (is_usual or match["sure"]):
            line.text = line.text[: match.start()]


def _times_rise(matches: Sequence[re.Match[str] | None]) -> bool:
    """Verses of the Bible end their lines as times do, but seldom in order."""
    clocks = [re.search(r"(\d+):(\d+)", match[0]) for match in matches if match]
    minutes = [60 * int(clock[1]) + int(clock[2]) for clock in clocks if clock]
    return all((later - earlier) % (12 * 60) < 4 * 60 for earlier, later in pairwise(minutes))


def _unwrapped(lines: Sequence[_Line]) -> list[_Line]:
    """Join to an item with a bullet or a number an indented line that goes on with its sentence."""
    joined: list[_Line] = []
    for line in lines:
        under_item = joined and joined[-1].marked and line.indent > joined[-1].indent
        if under_item and line.text[0].islower() and not (line.marked or line.apart):
            joined[-1].text += " " + line.text
        else:
            joined.append(line)
    return joined


def _first_item(lines: Sequence[_Line]) -> int:
    """Return how many lines at the top are the document's heading: its name, date, place and the like."""
    first = 0
    for at, (line, following) in enumerate(pairwise([*lines, None])):
        if line and not line.marked and _HEADING.fullmatch(line.text):
            # Below other lines, a plain "Agenda" among plain lines is an item.
            stands_out = line.level or line.text.endswith((":", "：")) or (following and following.marked)
            is_section = line.level and any(
                above.level == line.level and above.marked for above in lines[:at]
            )
            if at == 0 or (following and stands_out and not is_section):
                first = at + 1
                break
    levels = [line.level for line in lines]
    for line in lines[first:-1]:
        is_title = line.level and levels.count(line.level) == 1 and not any(levels[:first])
        introduces = line.text.endswith((":", "：")) and first == 0
        is_named = _LONG_HEADING.fullmatch(line.text) and (first == 0 or lines[first + 1].marked)
        if line.marked or not (is_title or introduces or is_named or _DETAIL.fullmatch(line.text)):
            break
        first += 1
    # So are plain lines that a blank line parts from a list of bullets or numbers, or that follow a heading.
    rest = lines[first:]
    start = next((at for at, line in enumerate(rest) if line.marked or line.level), 0)
    listed = rest[start:]
    is_list = 2 * sum(line.marked or bool(line.level) for line in listed) > len(listed) > start
    is_parted = start and rest[start].apart and not all(line.apart for line in rest[1:])
    is_dated = any(re.search(r"\b(19|20)\d\d$|\d/\d+/\d", line.text) for line in rest[:start])
    return first + start if is_list and (is_parted or is_dated) else first
