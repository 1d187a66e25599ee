"""Bootstrap intervals and tests. Programmes are resampled whole, as their boundaries are not independent.

A measure is given as one `Ratio` a programme, such as `Matches.f1_ratio`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from storyseg.evaluation.metrics import Ratio, quotient

RESAMPLES = 2000
SEED = 0


@dataclass(frozen=True, slots=True)
class Estimate:
    """A value with its 95% percentile interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Comparison:
    difference: Estimate  # the second system less the first
    p_value: float  # two-sided, against no difference


def estimate(ratios: Sequence[Ratio]) -> Estimate:
    """Return the pooled value of a measure, with its interval."""
    return _with_interval(_pooled(ratios), _resampled(ratios))


def paired_test(first: Sequence[Ratio], second: Sequence[Ratio]) -> Comparison:
    """Compare two systems on the same programmes, drawing the same resamples for both."""
    if len(first) != len(second):
        raise ValueError("a paired test needs the same programmes on both sides")
    differences = _resampled(second) - _resampled(first)
    rarer = min(np.count_nonzero(differences <= 0), np.count_nonzero(differences >= 0))
    # A few programmes that all agree leave no resample on the other side, yet prove little.
    floor = 2 * 0.5 ** len(first)
    p_value = min(1.0, max(2 * (int(rarer) + 1) / (RESAMPLES + 1), floor))
    return Comparison(_with_interval(_pooled(second) - _pooled(first), differences), p_value)


def _pooled(ratios: Sequence[Ratio]) -> float:
    return quotient((sum(top for top, _ in ratios), sum(bottom for _, bottom in ratios)))


def _resampled(ratios: Sequence[Ratio]) -> np.ndarray:
    terms, size, random = np.array(ratios, float), len(ratios), np.random.default_rng(SEED)
    draws = (np.bincount(random.integers(size, size=size), minlength=size) for _ in range(RESAMPLES))
    tops, bottoms = np.array([counts @ terms for counts in draws]).T
    return np.divide(tops, bottoms, out=np.zeros(RESAMPLES), where=bottoms > 0)


def _with_interval(value: float, resampled: np.ndarray) -> Estimate:
    return Estimate(value, *np.quantile(resampled, [0.025, 0.975]).tolist())
