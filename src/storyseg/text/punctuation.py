"""Automatic punctuation from words and pauses (Tsunoo et al. 2017, section 3.4).

The paper cuts at every pause over 0.2 s and translates each piece into marks. Here one small tagger
reads across pauses and takes them as evidence, so that it also serves text that has no times.
"""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np

from storyseg.weights.folder import BUNDLED, ModelFolder

MARKS = ("", ",", ".", "?", "!", "…")  # what may follow a word; from FIRST_END on, they end a sentence
FIRST_END = 2
PAUSE_EDGES = (0.2, 0.4, 0.8, 1e9)  # seconds; a change of speaker is an endless pause
SUFFIXES = 3072
_ROW, _CONTEXT, _BATCH = 224, 16, 32  # words judged in a row, words read on each side, rows in a call
_EDGE_MARKS = re.compile(r"^[\W_]+|(?<=[^\W_])[\W_]+$")
_DIGIT = re.compile(r"\d")


def spelling(word: str) -> str:
    """Return a word as the model knows it, whatever its case and marks."""
    if word.isascii() and word.isalpha():
        return word.lower()
    return _DIGIT.sub("0", _EDGE_MARKS.sub("", word[:40].upper().casefold().replace("’", "'")))


def hashes(texts: Iterable[str]) -> np.ndarray:
    return np.array([crc32(text.encode(errors="replace")) for text in texts], np.uint32)


def encode(words: list[str], vocabulary: np.ndarray) -> np.ndarray:
    """Return two table rows for each word: its own (0 if it is unknown) and its suffix's."""
    places = {word: place for place, word in enumerate(dict.fromkeys(words))}
    spellings = list(map(spelling, places))
    keys = hashes(spellings)
    nearest = np.minimum(np.searchsorted(vocabulary, keys), len(vocabulary) - 1)
    own = np.where(vocabulary[nearest] == keys, 1 + SUFFIXES + nearest, 0)
    suffix = 1 + hashes(text[-3:] for text in spellings) % SUFFIXES
    rows = np.stack([own, suffix], axis=1).astype(np.int32)
    return rows[np.fromiter(map(places.__getitem__, words), np.int64, len(words))]


def pause_classes(seconds: np.ndarray) -> np.ndarray:
    return np.searchsorted(PAUSE_EDGES, seconds).astype(np.int32)


class Punctuator:
    """A trained punctuation model."""

    def __init__(self, path: Path) -> None:
        folder = ModelFolder.open(path)
        self.vocabulary = folder.arrays("vocabulary.safetensors")["hashes"]
        self._network = folder.network()

    def predict(self, words: np.ndarray, pauses: np.ndarray) -> np.ndarray:
        """Return the probability of each of MARKS after each encoded word, given the pause after it."""
        count = len(words)
        width = min(_ROW + 2 * _CONTEXT, count)
        marks = np.empty((count, len(MARKS)), np.float32)
        for first in range(0, count, _ROW * _BATCH):
            judged = np.arange(first, min(first + _ROW * _BATCH, count))
            lefts = np.clip(judged[::_ROW] - _CONTEXT, 0, count - width)
            read = lefts[:, None] + np.arange(width)
            (found,) = self._network.run(None, {"words": words[read], "pauses": pause_classes(pauses[read])})
            row = (judged - first) // _ROW
            marks[judged] = found[row, judged - lefts[row]]
        return marks


@cache
def bundled_punctuator() -> Punctuator:
    return Punctuator(BUNDLED / "punctuation")
