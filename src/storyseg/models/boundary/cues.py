"""Cue phrases: the runs of one to three tokens near a sentence's start and end."""

import numpy as np

from storyseg.models.boundary.tokens import PADDING, clip_rows

WIDTH = 20
_SLOT_BITS = 18
_EDGE = 2**20  # stands before the first token and after the last
_MIX = np.uint32(2654435761)


def phrase_keys(tokens: np.ndarray) -> np.ndarray:
    """Return a hash of each phrase of each row, and 0 where the sentence has ended."""
    count, sizes = len(tokens), np.count_nonzero(tokens, axis=1)
    edged = np.zeros((count, WIDTH + 2), np.uint32)
    edged[:, 1:-1] = clip_rows(tokens.ravel(), np.arange(count) * tokens.shape[1], sizes, WIDTH)
    edged[:, 0] = edged[np.arange(count), np.minimum(sizes, WIDTH) + 1] = _EDGE
    present = edged != PADDING
    ones = edged * _MIX
    twos = (_spread(ones[:, :-1]) + edged[:, 1:]) * _MIX
    threes = (_spread(twos[:, :-1]) + edged[:, 2:]) * _MIX
    return np.hstack([ones[:, 1:-1] * present[:, 2:], twos * present[:, 1:], threes * present[:, 2:]])


def _spread(keys: np.ndarray) -> np.ndarray:
    return keys ^ (keys >> 15)


def slots(keys: np.ndarray) -> np.ndarray:
    return keys >> (32 - _SLOT_BITS)


class CueIndex:
    """Numbers the known phrases from 1. No two of `keys` share a slot."""

    def __init__(self, keys: np.ndarray) -> None:
        self._keys = np.r_[np.uint32(0), keys]
        self._numbers = np.zeros(2**_SLOT_BITS, np.int32)
        self._numbers[slots(keys)] = np.arange(1, len(keys) + 1)

    def find(self, tokens: np.ndarray) -> np.ndarray:
        keys = phrase_keys(tokens)
        numbers = self._numbers.take(slots(keys))
        return numbers * (self._keys.take(numbers) == keys)
