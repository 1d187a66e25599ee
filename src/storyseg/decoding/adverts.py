"""Making each run of sentences that sounds like an advert a story of its own."""

import numpy as np

from storyseg.story import KINDS
from storyseg.vocabulary import edges

COMMERCIAL = KINDS.index("commercial")
_LEAST_WORDS, _GAP_WORDS = 20, 50  # of an advert, and of an aside that does not end it
_LEAD_WORDS = 30  # before a programme's first advert or after its last, which need no story of their own
_REACH = 3  # sentences, by which an edge may move to where a story more likely starts
_MASS = 0.6  # that an edge then has at least, which is above any threshold


def with_adverts(
    masses: np.ndarray, kinds: np.ndarray, words: np.ndarray, threshold: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return the masses with a peak at either edge of each advert, and the kinds with its sentences sure.

    A sentence sounds like an advert if its probability of being one is above `threshold`.
    """
    sounds = kinds[:, COMMERCIAL] > threshold
    if not sounds.any():
        return masses, kinds
    raised, kinds, at = masses.copy(), kinds.copy(), edges(words)
    for first, stop in _runs(sounds, at):
        kinds[first:stop][sounds[first:stop]] = np.eye(len(KINDS))[COMMERCIAL]
        middle = (first + stop + 1) // 2
        for edge, low, high in ((first, 1, middle), (stop, middle, len(masses))):
            if _LEAD_WORDS < at[edge] < at[-1] - _LEAD_WORDS:
                near = np.arange(max(edge - _REACH, low), min(edge + _REACH + 1, high))
                best = near[np.argmax(masses[near] * (1 - 0.1 * np.abs(near - edge)))]
                raised[best] = max(masses[best], _MASS)
    return raised, kinds


def _runs(sounds: np.ndarray, at: np.ndarray) -> list[list[int]]:
    """Return the first and past-the-last sentence of each advert, given the words before each sentence."""
    changes = np.flatnonzero(np.diff(sounds, prepend=False, append=False))
    firsts, stops = changes[::2], changes[1::2]
    apart = at[firsts[1:]] - at[stops[:-1]] >= _GAP_WORDS
    firsts, stops = firsts[np.r_[True, apart]], stops[np.r_[apart, True]]
    return np.c_[firsts, stops][at[stops] - at[firsts] >= _LEAST_WORDS].tolist()
