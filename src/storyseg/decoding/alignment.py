"""The chance that each item of an agenda starts at each sentence: forward-backward over all alignments.

An alignment gives some of the items, in order, a run of sentences each, so that the runs cover the text.
Its weight is the exponential of the runs' scores, times the product of their sizes. That product is a gamma
prior of shape 2 on each length, and it lets every sum be a running sum: the time is items x sentences.
"""

from typing import NamedTuple

import numpy as np


class ItemScores(NamedTuple):
    """Each array has a row per item and a column per sentence."""

    first: np.ndarray  # for being the item's first sentence
    last: np.ndarray  # for being its last
    inside: np.ndarray  # for being any of its sentences

    def reversed(self) -> "ItemScores":
        return ItemScores(self.last[::-1, ::-1], self.first[::-1, ::-1], self.inside[::-1, ::-1])


class Posterior(NamedTuple):
    """The probability of what each of `ItemScores` is given for."""

    first: np.ndarray
    last: np.ndarray
    log_total: float  # of the weights of all alignments

    @property
    def inside(self) -> np.ndarray:
        return (self.first - self.last).cumsum(axis=1) + self.last


def posterior(scores: ItemScores, sizes: np.ndarray) -> Posterior:
    """Sum over all alignments, given the size of each sentence, which is above 0."""
    entering, leaving, log_total = _forward(scores, sizes)
    after_last, from_first, _ = _forward(scores.reversed(), sizes[::-1])
    return Posterior(
        np.exp(entering + from_first[::-1, ::-1] - log_total),
        np.exp(leaving + after_last[::-1, ::-1] - log_total),
        log_total,
    )


def _forward(scores: ItemScores, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """Return the log weight of all before each item's first sentence, of all up to its last, and of all."""
    entering, leaving = np.empty(scores.first.shape), np.empty(scores.first.shape)
    log_sizes = np.log(sizes)
    covered = np.r_[0.0, np.full(len(sizes), -np.inf)]  # by the items so far, for each number of sentences
    for item, (first, last, inside) in enumerate(zip(*scores, strict=True)):
        through = inside.cumsum(dtype=float)
        entering[item] = covered[:-1]
        begun = np.logaddexp.accumulate(covered[:-1] + first - (through - inside))
        # Each sentence of a run adds its size once, which multiplies the run's weight by its length.
        leaving[item] = np.logaddexp.accumulate(begun + log_sizes) + through + last
        covered[1:] = np.logaddexp(covered[1:], leaving[item])
    return entering, leaving, float(covered[-1])
