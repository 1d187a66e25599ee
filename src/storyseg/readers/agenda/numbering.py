"""Tells the number of an item, as in "3.1 Budget", from a number in its title, as in "1.5 million homes".

A label that could be either counts as a number only where the list's other lines bear that out.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

_DIGITS = r"\d{1,3}(?:\.\d{1,2}){0,3}"
_HAN_NUMBER = "[一二三四五六七八九十]{1,3}"
_NAMED = r"(?i:(?:agenda )?item|top|topic|segment|story|point|punkt|punto|no\.|nr\.)"
_STYLES = {
    "plain": re.compile(
        rf"(?:[(（\[]?(?:{_DIGITS}[a-z]?|[a-z]|[ivx]{{1,5}}|{_HAN_NUMBER})[)）\]]\.?"  # 2) (b) (iv) （三）
        r"|\(?(?:[A-Z]|[IVX]{1,5})\)"
        rf"|(?:[a-z]|[ivx]{{2,5}}|[IVX]{{2,5}}|{_DIGITS}\.?[a-z])\.(?=\s)"  # b. IV. 3a.
        rf"|{_DIGITS}(?:\.[a-z](?=\s)|\.[A-Z]\.(?=\s)| ?\([a-z]\))"  # 3.a 3.A. 3(a)
        r"|\d{1,2}[º°]?\.-"  # 3.- 3º.-
        rf"|(?:\d{{1,3}}|{_HAN_NUMBER})、|[①-⑳]|\d\ufe0f?\u20e3)\s*"
    ),
    "coded": re.compile(  # B.2, FC101. or 24/101, and a rundown's page A3
        r"(?P<code>[A-Z]{1,3}[./-]?|\d{2,4}/(?:\d\d/)?)(?P<number>\d{1,4})(?:[.)]\s+|\s+)"
    ),
    "ordinal": re.compile(r"(?P<number>\d{1,2})\.?[º°][.)]?\s+"),
    "lettered": re.compile(r"(?P<number>\d{1,2})(?P<code>[a-h])\s+"),
    "dotted": re.compile(
        rf"(?P<number>{_DIGITS})(?:\.?\)|[.．](?=\s|[^\W\d]|$)|:(?=\s)|\s+[-–—](?=\s)|(?=\t))\s*"
    ),
    "named": re.compile(rf"(?:{_NAMED} ?|#)(?P<number>{_DIGITS})(?:[.:)]|\s+[-–—])?\s+"),
    "bare": re.compile(rf"(?P<number>{_DIGITS})(?:\s+|$)"),
    "capital": re.compile(r"(?P<letter>[A-Z])\.\s+"),
}


class _Label(NamedTuple):
    style: str = ""
    number: tuple[int, ...] = ()
    rest: str = ""
    code: str = ""


def without_numbers(lines: Sequence[str]) -> list[str]:
    """Return the lines of one list without the numbers of its items."""
    numbered = _List(lines)
    return [label.rest if numbered.has_number(at) else lines[at] for at, label in enumerate(numbered.labels)]


def _label(line: str) -> _Label:
    for style, pattern in _STYLES.items():
        if match := pattern.match(line):
            parts = match.groupdict()
            number = [int(part) for part in parts["number"].split(".")] if "number" in parts else []
            if "letter" in parts:
                number = [ord(parts["letter"]) - ord("A") + 1]
            return _Label(style, tuple(number), line[match.end() :], parts.get("code", ""))
    return _Label(rest=line)


class _List:
    """The labels of a list, and what they show of its numbering."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.lines, self.labels = lines, [_label(line) for line in lines]
        self.numbers: defaultdict[str, list[tuple[int, ...]]] = defaultdict(list)  # by style
        for label in self.labels:
            self.numbers[label.style].append(label.number)
        self.codes = {(label.code, label.number[0]) for label in self.labels if label.code}
        self.codes_count_up = any((code, number + 1) in self.codes for code, number in self.codes)
        self.letters = {number[0] for number in self.numbers["capital"]}
        self.letters |= {ord(code[0]) - ord("A") + 1 for code, _ in self.codes if code[1:] == "."}  # of B.1
        self.has_romans = any(re.match(r"[IVX]{2,5}\.", line) for line in lines)
        self.has_capitals = any(label.rest[:1].isupper() for label in self.labels[1:])
        self.outline = [() if label.style in ("capital", "coded") else label.number for label in self.labels]
        whole = [label.number[0] for label in self.labels if _is_whole(label)]
        self.counts_up = len(whole) > 1 and whole[0] <= 1 and whole == sorted(whole)

    def has_number(self, at: int) -> bool:
        """Tell whether a line's label is the number of its item."""
        style, number, _, _ = self.labels[at]
        alike = self.numbers[style]
        if style in ("", "plain"):
            return bool(style)
        if style == "dotted":  # but not a lone "3. Oktober"
            return len(alike) > 1 or number == (1,) or any(len(label.number) > 1 for label in self.labels)
        if style in ("named", "ordinal"):  # but not "Top 10 tips"
            return (1,) in alike and (2,) in alike
        if style == "lettered":  # but not a lone "4a Mill Lane"
            return {("a", number[0]), ("b", number[0])} <= self.codes
        if style == "capital":  # but not "J. Smith"
            is_roman_outline = self.has_romans and self.lines[at][0] in "AIVX"
            return is_roman_outline or {1, max(number[0] - 1, 2)} <= self.letters
        return self._has_code(at) if style == "coded" else self._has_bare_number(at)

    def _has_code(self, at: int) -> bool:
        """Codes count up, and are set off or start at A1, unlike those in "Q1 results" and "Q2 plans"."""
        _, _, rest, code = self.labels[at]
        is_set_off = re.match(r"\S*(?:[.)]\s|\t)|[A-Z]+[./-]", self.lines[at])
        is_minute = re.fullmatch(r"\d\d/", code)
        is_page = ("A", 1) in self.codes and len(code) == 1
        is_usual = len(self.numbers["coded"]) > 2 and not rest[:1].islower()
        return self.codes_count_up and bool(is_set_off or ((is_minute or is_page) and is_usual))

    def _has_bare_number(self, at: int) -> bool:
        _, number, rest, _ = self.labels[at]
        # A word in lower case after a bare number is what it counts, unless the whole list is written so.
        if rest[:1].islower() and (self.has_capitals or self.numbers["bare"][0][-1] > 1):
            return False
        if len(number) == 1:
            is_parent = (*number, 1) in self.outline[at + 1 : at + 2]
            is_usual = not rest or 2 * len(self.numbers[""]) < len(self.labels)
            return is_parent or (self.counts_up and is_usual)
        sides = (self.outline[:at][::-1], self.outline[at + 1 :])
        before, after = (next(filter(None, side), ()) for side in sides)
        return _follows(before, number) or _follows(number, after)


def _is_whole(label: _Label) -> bool:
    return label.style in ("bare", "lettered") and len(label.number) == 1


def _follows(first: tuple[int, ...], second: tuple[int, ...]) -> bool:
    """Tell whether one number comes next in an outline: after 3.2 come 3.2.1, 3.3, 4, 4.0 and 4.1."""
    steps = [(*first[:level], first[level] + 1) for level in range(len(first))]
    following = [(*step, *child) for step in steps for child in ((), (0,), (1,))]
    return bool(first) and second in [(*first, 1), *following]
