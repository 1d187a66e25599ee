"""Rough times for the user's own words: from recognised words (Tsunoo et al. 2.4), or from their cues."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from storyseg.audio.matching import Pair
from storyseg.audio.pauses import break_after
from storyseg.transcript import Cue, Opening
from storyseg.vocabulary import UNSPACED, WIDE_MARKS

# Only where sentences are later joined with the same spacing: unspaced scripts get none.
_WIDE = f"[{UNSPACED}{WIDE_MARKS}]"
_BETWEEN_WORDS = re.compile(f"(?<!{_WIDE}) | (?!{_WIDE})|(?<={_WIDE})(?=[{UNSPACED}])")
_SLOWEST = 2.5  # times the usual length; beyond it, the speech holds more than the written words
_LONG_MISS = 30  # words


def split_words(cues: Sequence[Cue]) -> tuple[list[Cue], np.ndarray]:
    """Return one untimed cue a word, and the index of the cue that each came from."""
    pieces = [_BETWEEN_WORDS.split(cue.text) for cue in cues]
    words = [
        Cue(text, None, None, cue.speaker, Opening.NOTHING if index else cue.opens)
        for cue, texts in zip(cues, pieces, strict=True)
        for index, text in enumerate(texts)
    ]
    return words, np.repeat(np.arange(len(cues)), [len(texts) for texts in pieces])


def _weights(words: Sequence[Cue]) -> np.ndarray:
    """About how long each word takes to say, in letters. A digit is a word of its own."""
    return np.array([len(word.text) + 1 + 3 * sum(map(str.isdigit, word.text)) for word in words], float)


def spread(words: Sequence[Cue], owners: np.ndarray, cue_times: np.ndarray) -> np.ndarray:
    """Share each cue's start and end among its words, as rows of start and end."""
    weights = _weights(words)
    totals = np.bincount(owners, weights)
    done = np.cumsum(weights) - (np.cumsum(totals) - totals)[owners]
    shares = np.column_stack([done - weights, done]) / totals[owners, None]
    return cue_times[owners, :1] + shares * np.diff(cue_times)[owners]


def borrow(words: Sequence[Cue], pairs: Sequence[Pair], heard_times: np.ndarray, end: float) -> np.ndarray:
    """Give matched words their partners' times, and fit the others between them, from 0 to `end`."""
    weights, breaks = _weights(words), break_after(words)
    ours, theirs = np.array(pairs).T
    times = np.zeros((len(words), 2))
    times[ours] = heard_times[theirs]
    usual = weights * np.diff(times[ours]).sum() / weights[ours].sum()
    for before, after in pairwise([-1, *ours.tolist(), len(words)]):
        if after == before + 1:
            continue
        low = times[before, 1] if before >= 0 else 0.0
        high = times[after, 0] if after < len(words) else end
        lengths, room = usual[before + 1 : after], max(high - low, 0)
        inner = before >= 0 and after < len(words)
        if room <= lengths.sum() * (_SLOWEST if inner else 1) + inner:
            lengths = weights[before + 1 : after] * room / weights[before + 1 : after].sum()
        stops = low + np.cumsum(lengths)
        # Spare time, such as an advert, goes before the first word or to the strongest break.
        cut = 0 if before < 0 else int(breaks[before:after].argmax()) if inner else len(lengths)
        stops[cut:] += room - lengths.sum()
        times[before + 1 : after] = np.column_stack([stops - lengths, stops])
    return times


def missed_words(pairs: Sequence[Pair], count: int) -> int:
    """Count the words that lie in long stretches with no match."""
    stretches = np.diff([-1, *(ours for ours, _ in pairs), count]) - 1
    return int(stretches[stretches > _LONG_MISS].sum())
