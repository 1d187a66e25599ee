"""How much more often a term is in a title than the title model expects from its count and place.

A news headline has "dies" where a podcast's chapter has "advice", so each term has a lift for scripted
stories and one for talk. It is a shrunken Newton step on the log odds.
"""

from dataclasses import dataclass

import numpy as np

_FOLDS = 5
_PRIOR = 3.0  # the precision of a lift before any evidence
_LEAST = 0.03  # lift that is worth storing


@dataclass(frozen=True)
class Evidence:
    """An element per term of every story in one language."""

    stem: np.ndarray
    scripted: np.ndarray
    place: np.ndarray  # of its story in its corpus, from 0 up to 1
    hit: np.ndarray  # whether the title has it
    expected: np.ndarray  # the probability of that
    weight: np.ndarray


def count_lifts(evidence: Evidence) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the sorted stems that have a lift, their lifts in talk and in scripts, and each term's lift.

    A term's own lift is for training, so it leaves out the term's fifth of each corpus: neighbouring
    programmes are of one show or one week, and repeat each other's titles.
    """
    stems, row = np.unique(evidence.stem, return_inverse=True)
    fold = (evidence.place * _FOLDS).astype(int)
    cell, shape = (row, evidence.scripted.astype(int), fold), (len(stems), 2, _FOLDS)
    surplus, variance = np.zeros(shape), np.zeros(shape)
    np.add.at(surplus, cell, evidence.weight * (evidence.hit - evidence.expected))
    np.add.at(variance, cell, evidence.weight * evidence.expected * (1 - evidence.expected))
    all_surplus, precision = surplus.sum(axis=2, keepdims=True), variance.sum(axis=2, keepdims=True) + _PRIOR
    lifts, held_out = (all_surplus / precision)[..., 0], (all_surplus - surplus) / (precision - variance)
    kept = np.abs(lifts).max(axis=1) > _LEAST
    return stems[kept], lifts[kept].astype(np.float16), held_out[cell].astype(np.float32)
