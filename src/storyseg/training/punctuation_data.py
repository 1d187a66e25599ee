"""Punctuated programmes as words, the mark after each, and the pause after each."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from storyseg.story import Result
from storyseg.text.punctuation import FIRST_END, MARKS, spelling
from storyseg.text.sentence_ends import sentence_ends
from storyseg.vocabulary import locate_words

_ENDINGS = [
    (re.compile(pattern), MARKS.index(mark))
    for pattern, mark in [(r"[?？]", "?"), (r"[!！]", "!"), (r"…|\.\.", "…")]
]
_COMMA = re.compile(r"[,;:–—](?=\W? )|[，、；：]")
_INNER_MARK = re.compile(r"[-.,/](?<=\w.)(?=\w)")


@dataclass(frozen=True)
class Marked:
    words: list[str]
    marks: np.ndarray  # indices into MARKS
    pauses: np.ndarray  # seconds; endless before another speaker
    heard: np.ndarray  # whether the pause comes from real times


def mark_programmes(programmes: Iterable[Result]) -> Marked:
    """Join programmes. Every second one has its compounds taken apart, as some recognisers write them."""
    parts = [_mark(programme, index % 2 == 1) for index, programme in enumerate(programmes)]
    return Marked(
        [word for part in parts for word in part.words],
        np.concatenate([part.marks for part in parts]),
        np.concatenate([part.pauses for part in parts]),
        np.concatenate([part.heard for part in parts]),
    )


def _mark(programme: Result, apart: bool) -> Marked:
    cues = programme.document
    text = cues.text
    words, offsets = locate_words(_INNER_MARK.sub(" ", text) if apart else text)
    spoken = [index for index, word in enumerate(words) if word[:1].isalnum() or spelling(word)] or [0]
    words, offsets = [words[index] for index in spoken], offsets[spoken]

    def word_at(places: Iterable[int]) -> np.ndarray:
        return np.searchsorted(offsets, list(places), side="right") - 1

    marks = np.zeros(len(words), np.int64)
    marks[word_at(match.start() for match in _COMMA.finditer(text))] = MARKS.index(",")
    ends = sentence_ends(text)
    marks[word_at(end - 1 for end in ends)] = [_ending(text[max(end - 3, 0) : end]) for end in ends]
    marks[-1] = max(marks[-1], FIRST_END)
    pauses = np.roll(np.nan_to_num(cues.pauses_at(offsets)), -1)
    pauses[word_at(cues.offsets[1:-1][cues.rows["opens"][1:] > 0] - 1)] = np.inf
    return Marked(words, marks, pauses, np.full(len(words), not np.isnan(cues.rows["pause"]).all()))


def _ending(tail: str) -> int:
    return next((mark for pattern, mark in _ENDINGS if pattern.search(tail)), FIRST_END)
