"""Measures of a segmentation, as counts that add up over programmes, and their bootstrap intervals.

A boundary is the position of the first word of any story but the first. Boundaries come sorted.
Programmes are resampled whole, as their boundaries are not independent.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

CALIBRATION_BINS = 10
RESAMPLES, SEED = 2000, 0

Ratio = tuple[float, float]  # a numerator and a denominator, each of which adds up over programmes


def quotient(ratio: Ratio) -> float:
    return ratio[0] / ratio[1] if ratio[1] else 0.0


@dataclass(frozen=True, slots=True)
class Matches:
    """Boundaries matched one to one. An empty answer has a precision of 0."""

    hits: int = 0
    reference: int = 0
    found: int = 0

    def __add__(self, other: "Matches") -> "Matches":
        return Matches(self.hits + other.hits, self.reference + other.reference, self.found + other.found)

    @property
    def precision(self) -> float:
        return quotient((self.hits, self.found))

    @property
    def recall(self) -> float:
        return quotient((self.hits, self.reference))

    @property
    def f1_ratio(self) -> Ratio:
        return 2 * self.hits, self.reference + self.found

    @property
    def f1(self) -> float:
        return quotient(self.f1_ratio)


def matched(reference: Sequence[float], found: Sequence[float], tolerance: float) -> list[bool]:
    """Tell for each found boundary whether the largest one-to-one matching gives it a partner."""
    hits, free = [], 0
    for boundary in found:
        while free < len(reference) and boundary - reference[free] > tolerance:
            free += 1
        hits.append(bool(free < len(reference) and reference[free] - boundary <= tolerance))
        free += hits[-1]
    return hits


def count_matches(reference: Sequence[float], found: Sequence[float], tolerance: float) -> Matches:
    """Match boundaries that lie at most `tolerance` apart, each at most once."""
    return Matches(sum(matched(reference, found, tolerance)), len(reference), len(found))


def pk(reference: Sequence[int], found: Sequence[int], length: int) -> float:
    """Return the share of windows whose ends only one side puts in one story (Beeferman et al. 1999)."""
    wanted, given = _in_windows(reference, found, length)
    return float(np.mean((wanted > 0) != (given > 0)))


def window_diff(reference: Sequence[int], found: Sequence[int], length: int) -> float:
    """Return the share of windows with the wrong number of boundaries (Pevzner and Hearst 2002)."""
    wanted, given = _in_windows(reference, found, length)
    return float(np.mean(wanted != given))


def _in_windows(reference: Sequence[int], found: Sequence[int], length: int) -> list[np.ndarray]:
    """Count each side's boundaries in every window of half the mean reference story."""
    width = max(1, round(length / (len(reference) + 1) / 2))
    left = np.arange(max(1, length - width))
    return [
        np.searchsorted(cuts, left + width, side="right") - np.searchsorted(cuts, left, side="right")
        for cuts in (reference, found)
    ]


@dataclass(frozen=True, slots=True)
class Calibration:
    """For each tenth of the scale, the sum of the confidences in it less the number that were right."""

    excess: tuple[float, ...] = (0.0,) * CALIBRATION_BINS
    count: int = 0

    @classmethod
    def of(cls, confidences: Sequence[float], hits: Sequence[bool]) -> "Calibration":
        stated = np.array(confidences, float)
        bins = np.clip((stated * CALIBRATION_BINS).astype(int), 0, CALIBRATION_BINS - 1)
        excess = np.bincount(bins, stated - np.array(hits, float), CALIBRATION_BINS)
        return cls(tuple(excess.tolist()), len(stated))

    def __add__(self, other: "Calibration") -> "Calibration":
        excess = tuple(a + b for a, b in zip(self.excess, other.excess, strict=True))
        return Calibration(excess, self.count + other.count)

    @property
    def error(self) -> float | None:
        """The expected calibration error, or None without any confidence."""
        return sum(map(abs, self.excess)) / self.count if self.count else None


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
    """Return the pooled value of a measure that is given per programme, with its interval."""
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
