"""Tells the number of an item, as in "3.1 Budget", from a number in its title, as in "1.5 million homes".

A label that could be either counts as a number only where the list's other lines bear that out.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

_DIGITS = r"\d{1,3}(?:\.\d{1,2}){0,3}"
_HAN_NUMBER = "[一二三四五六七八九十]{1,3}"
_NAMED = r"(?i:(?:agenda )?item|top|topic|point|punkt|punto|no\.|nr\.)"
_STYLES = {
    "plain": re.compile(
        rf"(?:[(（\[]?(?:{_DIGITS}[a-z]?|[a-z]|[ivx]{{1,5}}|{_HAN_NUMBER})[)）\]]\.?"  # 2) (b) (iv) （三）
        r"|\(?(?:[A-Z]|[IVX]{1,5})\)"
        rf"|(?:[a-z]|[ivx]{{2,5}}|[IVX]{{2,5}}|{_DIGITS}\.?[a-z])\.(?=\s)"  # b. IV. 3a.
        rf"|{_DIGITS}(?:\.[a-z](?=\s)| ?\([a-z]\))"  # 3.a 3(a)
        rf"|(?:\d{{1,3}}|{_HAN_NUMBER})、|[①-⑳]|\d\ufe0f?\u20e3)\s*"
    ),
    "dotted": re.compile(
        rf"(?P<number>{_DIGITS})(?:\.?\)|[.．](?=\s|[^\W\d]|$)|:(?=\s)|\s+[-–—](?=\s)|(?=\t))\s*"
    ),
    "named": re.compile(rf"(?:{_NAMED} ?|#)(?P<number>{_DIGITS})(?:[.:)]|\s+[-–—])?\s+"),
    "bare": re.compile(rf"(?P<number>{_DIGITS})\s+"),
    "capital": re.compile(r"(?P<letter>[A-Z])\.\s+"),
}


class _Label(NamedTuple):
    style: str = ""
    number: tuple[int, ...] = ()
    rest: str = ""


def without_numbers(lines: Sequence[str]) -> list[str]:
    """Return the lines of one list without the numbers of its items."""
    labels = [_label(line) for line in lines]
    return [
        label.rest if _is_numbering(at, labels, lines) else line
        for at, (line, label) in enumerate(zip(lines, labels, strict=True))
    ]


def _label(line: str) -> _Label:
    for style, pattern in _STYLES.items():
        if match := pattern.match(line):
            parts = match.groupdict()
            number = [int(part) for part in parts["number"].split(".")] if "number" in parts else []
            if "letter" in parts:
                number = [ord(parts["letter"]) - ord("A") + 1]
            return _Label(style, tuple(number), line[match.end() :])
    return _Label(rest=line)


def _is_numbering(at: int, labels: Sequence[_Label], lines: Sequence[str]) -> bool:
    style, number, rest = labels[at]
    if style in ("", "plain"):
        return bool(style)
    alike = [label.number for label in labels if label.style == style]
    if style == "dotted":  # but not a lone "3. Oktober"
        return len(alike) > 1 or number == (1,) or any(len(label.number) > 1 for label in labels)
    if style == "named":  # but not "Top 10 tips"
        return (1,) in alike and (2,) in alike
    if style == "capital":  # but not "J. Smith"
        is_roman = lines[at][0] in "IVX" and any(re.match(r"[IVX]{2,5}\.", line) for line in lines)
        return is_roman or ((1,) in alike and (max(number[0] - 1, 2),) in alike)
    # A word in lower case after a bare number is what it counts, unless the whole list is written so.
    has_capitals = any(label.rest[:1].isupper() for label in labels[1:] if label.style)
    if rest[:1].islower() and (has_capitals or alike[0][-1] > 1):
        return False
    numbers = [(label.style != "capital" and label.number) or () for label in labels]
    if len(number) == 1:
        whole = [each[0] for each in alike if len(each) == 1]
        counts_up = len(whole) > 1 and whole[0] <= 1 and whole == sorted(whole)
        is_parent = (*number, 1) in numbers[at + 1 : at + 2]
        return is_parent or (counts_up and 2 * sum(bool(label.style) for label in labels) > len(labels))
    before, after = (next(filter(None, side), ()) for side in (numbers[:at][::-1], numbers[at + 1 :]))
    return _follows(before, number) or _follows(number, after)


def _follows(first: tuple[int, ...], second: tuple[int, ...]) -> bool:
    """Tell whether one number comes next in an outline: after 3.2 come 3.2.1, 3.3, 4, 4.0 and 4.1."""
    steps = [(*first[:level], first[level] + 1) for level in range(len(first))]
    following = [(*step, *child) for step in steps for child in ((), (0,), (1,))]
    return bool(first) and second in [(*first, 1), *following]
