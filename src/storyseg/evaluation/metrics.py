"""Measures of a segmentation, as counts that add up over programmes.

A boundary is the position of the first word of any story but the first. Boundaries come sorted.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

CALIBRATION_BINS = 10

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
