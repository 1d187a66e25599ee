"""Sentence starts where punctuation gives none."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from storyseg.document import Document
from storyseg.text.punctuation import FIRST_END, bundled_punctuator, encode
from storyseg.vocabulary import HAS_UNSPACED, SPOKEN, UNSPACED, WORD, LazyPattern, count_words, locate_words

# Lengths are in words, and twice as many characters of an unspaced script.
LONGEST_SENTENCE = 150  # with commas, but no end
LONGEST_CLAUSE = 80  # with no mark at all
LONGEST_PIECE = 28  # that is left after prediction
SHORTEST_PIECE = 3
THRESHOLD = 0.13  # low, since a story can start only where a sentence does
_SPARSE = 300  # characters a mark: the few marks of such a text are strays
_BLOCK = 100_000  # characters
_COMMA = re.compile(r"[,;:]\W? |[，、；：،]")
_WRITTEN_PAUSE = LazyPattern(rf"{_COMMA.pattern}| (?<=[{UNSPACED}] )(?=[{UNSPACED}])")
_WRITTEN_SECONDS = 0.5


def predicted_starts(cues: Document, marked: Sequence[int], given: np.ndarray) -> dict[int, float]:
    """Map each predicted start to its probability.

    `marked` are the starts after marks, from 0 on, and `given` those that the cues themselves state.
    """
    text = cues.text
    edges = np.array([*marked, len(text)])
    starts: dict[int, float] = {}
    sparse = len(marked) == 1 or len(text) > _SPARSE * len(marked)
    clause = LONGEST_PIECE if sparse else LONGEST_CLAUSE
    for index in np.flatnonzero(np.diff(edges) > 2 * clause).tolist():
        start, stop = edges[index : index + 2].tolist()
        length = _length(text[start:stop])
        if length > LONGEST_SENTENCE or (length > clause and not _COMMA.search(text, start, stop)):
            inside = given[slice(*np.searchsorted(given, [start + 1, stop]))]
            if any(_length(text[a:b]) > LONGEST_PIECE for a, b in pairwise([start, *inside.tolist(), stop])):
                starts.update(_predict(cues, start, stop, inside))
    return starts


def _length(text: str) -> float:
    words = text.count(" ", 0, -1) + 1
    return words if text.isascii() else (words + count_words(text.rstrip(" "))) / 2


def _predict(cues: Document, start: int, stop: int, openings: np.ndarray) -> Iterator[tuple[int, float]]:
    model, text = bundled_punctuator(), cues.text
    blocks = _blocks(text, start, stop, model.vocabulary)
    words, offsets, free, sizes = map(np.concatenate, zip(*blocks, strict=True))
    pauses = np.nan_to_num(cues.pauses_at(offsets))
    commas = [match.end() for match in _WRITTEN_PAUSE.finditer(text, start, offsets[-1] + 1)]
    written = np.searchsorted(offsets, commas, side="right") - 1
    pauses[written] = np.maximum(pauses[written], _WRITTEN_SECONDS)
    fixed = np.searchsorted(offsets, openings, side="right") - 1
    pauses[fixed] = np.inf
    ends = model.predict(words, np.roll(pauses, -1))[:, FIRST_END:].sum(axis=1)
    probability = np.roll(ends, 1)
    cuts = choose_cuts(np.where(free, probability, -1), sizes, fixed)
    certainties = probability[cuts].astype(float).clip(0.001, 0.999).round(3)
    return zip(offsets[cuts].tolist(), certainties.tolist(), strict=True)


def _blocks(text: str, start: int, stop: int, vocabulary: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
    """Yield the encoded words, their offsets, whether a sentence may start at each, and their lengths."""
    while start < stop:
        last = WORD.search(text, min(start + _BLOCK, stop), stop)
        end = last.end() if last else stop
        block = text[start:end].rstrip(" ")
        words, offsets = locate_words(block)
        free, sizes = np.fromiter(map(str.isalnum, words), bool, len(words)), np.ones(len(words))
        for index in np.flatnonzero(~free).tolist():
            word = words[index]
            free[index] = SPOKEN.search(word) and not unicodedata.category(word[0]).startswith("M")
        if not block.isascii() and HAS_UNSPACED.search(block):
            sizes[[bool(HAS_UNSPACED.match(word)) for word in words]] = 0.5
        yield encode(words, vocabulary), offsets + start, free, sizes
        start = end + (text[end : end + 1] == " ")


def choose_cuts(scores: np.ndarray, sizes: np.ndarray, fixed: np.ndarray) -> np.ndarray:
    """Return the words that start a piece, besides the first and the `fixed`.

    Likely starts are taken, the likeliest first, if they leave no piece too short. A piece that is
    still too long is then cut at its best places. A word with a negative score starts none.
    """
    at = np.r_[0, sizes.cumsum()]
    low = np.searchsorted(at, at - SHORTEST_PIECE, side="right")
    high = np.searchsorted(at, at + SHORTEST_PIECE)
    blocked = np.zeros(len(at), bool)
    given = [0, *fixed.tolist(), len(sizes)]
    for word in given:
        blocked[low[word] : high[word]] = True
    cuts = []
    likely = np.flatnonzero(scores >= THRESHOLD)
    for word in likely[np.argsort(-scores[likely], kind="stable")].tolist():
        if not blocked[word]:
            blocked[low[word] : high[word]] = True
            cuts.append(word)
    edges = np.sort([*given, *cuts])
    for index in np.flatnonzero(np.diff(at[edges]) > LONGEST_PIECE).tolist():
        word, stop = edges[index : index + 2]
        while at[stop] - at[word] > LONGEST_PIECE:
            first, last = (
                high[word],
                min(np.searchsorted(at, at[word] + LONGEST_PIECE, side="right"), low[stop]),
            )
            word = first + scores[first:last].argmax()
            if scores[word] >= 0:
                cuts.append(word)
    return np.sort(np.array(cuts, np.int64))
