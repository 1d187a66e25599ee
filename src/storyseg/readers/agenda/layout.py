"""Which lines of a list are its items, and which are its heading, notes or the rest of a wrapped line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, pairwise

_LONGEST_TITLE = 150  # characters, of a plain line among items that are headings or have labels
_PAGE_WIDTHS = range(60, 121)  # of a line that may have been wrapped
_SENTENCE_ENDS = (".", "。", "!")
_COLONS = (":", "：")

_NAMES = (
    "agenda|rundown|running order|order of business|topics|chapters|timestamps|contents|outline|programme"
    "|tagesordnung|themen|ordre du jour|a g e n d a"
    "|orden del día|ordine del giorno|esityslista|dagordning|повестка дня"
)
_KINDS = (
    "meeting|board|council|committee|team|show|episode|draft|proposed|provisional|final|today['’]s|weekly"
)
HEADING = re.compile(
    rf"(?i:(?:(?:{_KINDS}) )*(?:{_NAMES})(?: items)?|(?:会议|會議)?(?:议程|議程|议题|議題))[:：]?"
)
# A heading that names its meeting, as "Agenda for 3 May" or "Parish council: agenda" does.
_LONG_HEADING = re.compile(
    rf"(?i:{HEADING.pattern}(?:(?: for | für | du |[:,] | [-–—(]).*| \d\S*(?: \w+)?(?:,? \d.*)?)"
    rf"|.*(?:\b(?:{_KINDS})|[-–—:,\d]) (?:{_NAMES})(?:(?: for |[:,] | [-–—(]| \d).*)?)"
)
_DETAIL = re.compile(
    r"(?i:date|time|when|where|place|location|venue|chair|present|attendees|attending|datum|ort|时间|地点)[:：].*"
)
_DATED = re.compile(
    r"(?i)\b(?:19|20)\d\d$|\d/\d+/\d|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day,? (?:\w+ )?\d"
)
# Items that often stand without a number above those that have one.
_OPENING = re.compile(
    r"(?i)(?:call to order|roll call|pledge of allegiance|invocation|welcome|introductions?|intro|apologies"
    r"|cold open|opening(?: remarks)?|headlines|public (?:comment|session|participation)|begrüßung)"
    r"(?: (?:and|&|for|und) .*)?"
)
# Who takes an item and how, and what stands at the foot of a page.
_REMARK = re.compile(
    r"(?i:(?:presenters?|presented by|speakers?|lead|led by|owner|contact|recommend(?:ation|ed action)"
    r"|action|purpose|papers?|attachments?|notes?|duration|signed|referent(?:in)?|vorlage|drucksache|sponsors"
    r"|(?:staff|suggested|proposed) (?:recommendation|action|motion|contact)"
    r"|next meeting|fiscal impact|wards?(?: affected)?): .*)"
    r"|[^,]{4,30}, (?:(?:Town|Parish|City|Council) )?Clerk|https?://\S+"
)
_AUTHOR = re.compile(r"Report (?:of|by) the .*")  # a remark, or else an item without a number
_HYPHENATED = re.compile(r"[a-z]{2}-$")
_UNFINISHED = re.compile(r"(?:,|\s(?:the|of|and|or|an?|for|to|from|with|at|by|its|their))$")
_LABELLED = re.compile(r"[^:：]{1,20}(?:: |：)\S")


@dataclass
class Line:
    text: str
    indent: int
    width: int  # as it was typed
    apart: bool  # a blank line stands above it
    level: int = 0  # of a Markdown heading
    marked: bool = False  # it had a bullet, a number or a time
    numbered: bool = False  # it had a number or a time

    @property
    def plain(self) -> bool:
        return not (self.level or self.marked)

    @property
    def is_prose(self) -> bool:
        return self.text.endswith(_SENTENCE_ENDS) or len(self.text) > _LONGEST_TITLE


def unwrapped(lines: Sequence[Line]) -> list[Line]:
    """Join to each line those that go on with its sentence."""
    page = max((line.width for line in lines), default=0)

    def is_full(above: Line, line: Line) -> bool:
        return above.width in _PAGE_WIDTHS and above.width + len(line.text.split()[0]) >= 0.85 * page

    # Where a plain line also follows a short item, such lines are items of their own.
    has_plain_items = any(
        above.marked and line.plain and not (line.apart or _is_note(line) or is_full(above, line))
        for above, line in pairwise(lines)
        if not _UNFINISHED.search(line.text) and line.width not in _PAGE_WIDTHS  # which starts a wrapped note
    )
    last_marked = max((at for at, line in enumerate(lines) if line.marked), default=0)
    joined = list(lines[:1])
    for at, (above, line) in enumerate(pairwise(lines), 1):
        is_inside = joined[-1].marked and line.indent > joined[-1].indent
        if not line.plain or line.apart or above.level:
            goes_on = False
        elif line.text[0].islower() and is_inside:
            goes_on = True
        elif above.text.endswith(_SENTENCE_ENDS) or not is_full(above, line):
            goes_on = False
        elif _UNFINISHED.search(above.text) or (line.text[0].islower() and last_marked):
            goes_on = True
        else:
            is_listed = is_inside or (joined[-1].marked and at < last_marked)
            goes_on = is_listed and not (has_plain_items or _is_note(line) or _LABELLED.match(line.text))
        if goes_on and line.text[0].islower() and _HYPHENATED.search(above.text):
            joined[-1].text = joined[-1].text[:-1] + line.text
        elif goes_on:
            joined[-1].text += " " + line.text
        else:
            joined.append(line)
    return joined


def notes(lines: Sequence[Line]) -> list[bool]:
    """Tell which of the lines below the heading only describe an item, or close the page."""
    return [any(kinds) for kinds in zip(_descriptions(lines), _talking_points(lines), strict=True)]


def _talking_points(lines: Sequence[Line]) -> list[bool]:
    """An outline's nested lines are sub-items, unless many read as jottings and its main lines do not."""
    top = min((line.indent for line in lines), default=0)
    has_headings = sum(bool(line.level) for line in lines) > 1 and bool(lines[0].level)
    nested = [not (line.level or line.numbered) and (has_headings or line.indent > top) for line in lines]
    inner = [_is_jotting(line) for line in compress(lines, nested) if not _is_note(line)]
    outer = [_is_jotting(line) for line, is_nested in zip(lines, nested, strict=True) if not is_nested]
    are_jottings = sum(inner) > 1 and 3 * sum(inner) >= len(inner) and 2 * sum(outer) < len(outer) > 1
    return [are_jottings and is_nested and at > 0 for at, is_nested in enumerate(nested)]


def _is_jotting(line: Line) -> bool:
    return line.is_prose or line.text.endswith("?") or line.text.split()[0].islower()


def _descriptions(lines: Sequence[Line]) -> list[bool]:
    """Find the plain lines that are notes."""
    plain = [line for line in lines if line.plain]
    if lines and lines[0].level and 3 * sum(line.is_prose for line in plain) >= len(plain):
        return [line.plain for line in lines]  # otherwise the headings are those of sections
    described = sum(above.marked and not line.marked for above, line in pairwise(lines))
    if described > 1 and lines[0].marked and all(line.marked == line.apart for line in lines[1:]):
        return [line.plain for line in lines]  # as each item opens a paragraph
    marked = [at for at, line in enumerate(lines) if line.marked]
    found = [len(marked) > 1 and at > marked[0] and _is_note(line) for at, line in enumerate(lines)]
    for at, (above, line) in enumerate(pairwise(lines), 1):
        if line.plain and not line.apart and len(marked) > 1:
            is_more = found[at - 1] and at < marked[-1] and above.text.startswith(("Attachments:", "Papers:"))
            found[at] |= is_more or (above.numbered and bool(_AUTHOR.fullmatch(line.text)))
    return found


def _is_note(line: Line) -> bool:
    """That is a sentence or a remark, but not "Any other business." or "Thanks for listening!"."""
    is_long = len(line.text) > 20 and not line.text.endswith("!")
    is_sentence = line.is_prose and (line.indent > 0 or is_long or line.text.startswith("To "))
    return line.plain and (is_sentence or bool(_REMARK.fullmatch(line.text)))


def first_item(lines: Sequence[Line]) -> int:
    """Return how many lines at the top are the document's heading: its name, date, place and the like."""
    first = _past_the_word_agenda(lines)
    levels = [line.level for line in lines]
    has_sections = sum(line.text.endswith(_COLONS) for line in lines) > 1
    for line in lines[first:-1]:
        is_title = line.level and levels.count(line.level) == 1 and not any(levels[:first])
        introduces = line.text.endswith(_COLONS) and first == 0 and not has_sections
        is_named = _LONG_HEADING.fullmatch(line.text) and (first == 0 or lines[first + 1].marked)
        if line.marked or not (is_title or introduces or is_named or _is_detail(lines[first:])):
            break
        first += 1
    return first + _above_the_list(lines[first:])


def _past_the_word_agenda(lines: Sequence[Line]) -> int:
    """Below other lines, a plain "Agenda" among plain lines is an item."""
    for at, line in enumerate(lines):
        if not line.marked and HEADING.fullmatch(line.text):
            below = lines[at + 1 : at + 2]
            stands_out = below and (line.level or line.text.endswith(_COLONS) or below[0].marked)
            is_section = line.level and any(
                above.level == line.level and above.marked for above in lines[:at]
            )
            if at == 0 or (stands_out and not is_section):
                return at + 1
    return 0


def _is_detail(lines: Sequence[Line]) -> bool:
    """The first line is one, as "Chair: Ann" is, unless every line has that shape and none has a label."""
    are_alike = all(line.plain and not line.apart and _LABELLED.match(line.text) for line in lines[1:])
    return bool(_DETAIL.fullmatch(lines[0].text)) and not are_alike


def _above_the_list(lines: Sequence[Line]) -> int:
    """Count the plain lines that give a date, or that a blank line parts from a list with labels."""
    start = next((at for at, line in enumerate(lines) if not line.plain), 0)
    start = next((at for at, line in enumerate(lines[:start]) if _OPENING.fullmatch(line.text)), start)
    listed = [line for line in lines[start:] if not _is_note(line)]
    is_list = 2 * sum(not line.plain for line in listed) > len(listed) > start
    is_parted = start and lines[start].apart and not all(line.apart for line in lines[1:])
    is_dated = any(_DATED.search(line.text) for line in lines[:start])
    return start if is_list and (is_parted or is_dated) else 0
