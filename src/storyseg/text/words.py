"""What counts as a word when a length is measured."""

import re
from typing import Any

import numpy as np


class LazyPattern:
    """A regular expression that is compiled at its first use: each class of Han characters takes 1 ms."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    def __getattr__(self, name: str) -> Any:
        method = getattr(re.compile(self.pattern), name)
        setattr(self, name, method)
        return method


# Scripts written without spaces: Thai, Lao, Myanmar, Khmer, kana and Han.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
WIDE_MARKS = "\u3001-\u303f\uff01-\uff0f\uff1a-\uff20"
HAS_UNSPACED = LazyPattern(f"[{UNSPACED}]")
SPOKEN = re.compile(r"[^\W_]")
WORD = LazyPattern(rf"[{UNSPACED}][{WIDE_MARKS}”’]*|[^\s{UNSPACED}]+")


def count_words(text: str) -> int:
    """Count the words of single-spaced text. A character of an unspaced script counts as one."""
    if text.isascii() or not HAS_UNSPACED.search(text):
        return text.count(" ") + 1
    return WORD.subn("", text)[1]


def locate_words(text: str) -> tuple[list[str], np.ndarray]:
    """Return the words of single-spaced text, and the offset of each."""
    if text.isascii() or not HAS_UNSPACED.search(text):
        words = text.split(" ")
        steps = np.fromiter(map(len, words), np.int64, len(words)) + 1
        return words, steps.cumsum() - steps
    matches = list(WORD.finditer(text))
    return [match[0] for match in matches], np.array([match.start() for match in matches])
