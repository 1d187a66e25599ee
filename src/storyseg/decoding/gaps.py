"""The best boundaries under limits, for any method that can score each gap on its own."""

from collections import deque

import numpy as np

from storyseg.decoding.limits import Constraints
from storyseg.errors import LimitError

MAX_TABLE_CELLS = 50_000_000


def choose_starts(gains: np.ndarray, constraints: Constraints) -> list[int]:
    """Return the first sentence of each story, so that their gains have the largest sum allowed.

    `gains[i]` is positive where the method wants a story to start at sentence `i`. A start that the
    source marks outweighs all others, and gives way only to a limit.
    """
    gains = _with_detail(np.array(gains, float), constraints.limits.detail)
    gains[0] = 0
    gains[constraints.marked] += 2 * np.abs(gains).sum() + 1
    count = constraints.limits.stories
    wanted = np.argsort(-gains[1:], kind="stable")[: count - 1] if count else np.flatnonzero(gains[1:] > 0)
    starts = [0, *sorted((wanted + 1).tolist())]
    if constraints.allow(starts):
        return starts
    return _best_of_count(gains, constraints, count) if count else _best_of_any_count(gains, constraints)


def _with_detail(gains: np.ndarray, detail: float) -> np.ndarray:
    """Shift the gains so that `detail` times as many stories are wanted."""
    if detail == 1 or len(gains) == 1:
        return gains
    order = 1 + np.argsort(-gains[1:], kind="stable")
    cuts = max(round(min((np.count_nonzero(gains[1:] > 0) + 1) * detail, len(gains))), 1) - 1
    edges = np.r_[gains[order[0]] + 1, gains[order], gains[order[-1]] - 1]
    shifted = gains - (edges[cuts] + edges[cuts + 1]) / 2
    shifted[order[:cuts]] += 1e-9  # those that tie at the cut
    return shifted


def _best_of_any_count(gains: np.ndarray, constraints: Constraints) -> list[int]:
    size = len(gains)
    gain, earliest, latest = (
        [*gains.tolist(), 0.0],
        constraints.earliest.tolist(),
        constraints.latest.tolist(),
    )
    best, previous = [0.0] + [-np.inf] * size, [0] * (size + 1)
    window: deque[int] = deque()  # allowed starts, best first
    entered = 0
    for stop in range(1, size + 1):
        while entered <= latest[stop]:
            while window and best[window[-1]] < best[entered]:
                window.pop()
            window.append(entered)
            entered += 1
        while window and window[0] < earliest[stop]:
            window.popleft()
        if window:
            best[stop], previous[stop] = best[window[0]] + gain[stop], window[0]
    if best[size] == -np.inf:
        raise constraints.impossible()
    return trace_back(previous)


def trace_back(previous: list[int]) -> list[int]:
    """Return the starts, given for each stop the start of the best story that ends there."""
    starts = [previous[-1]]
    while starts[-1]:
        starts.append(previous[starts[-1]])
    return starts[::-1]


def _best_of_count(gains: np.ndarray, constraints: Constraints, count: int) -> list[int]:
    size = len(gains)
    if count * size > MAX_TABLE_CELLS:
        raise LimitError(f"with a limit on length, {size} sentences allow {MAX_TABLE_CELLS // size} stories")
    earliest, latest = constraints.earliest, constraints.latest
    best = np.full((count + 1, size + 1), -np.inf)
    best[0, 0] = 0
    for made in range(count):
        best[made + 1] = _range_maxima(best[made], earliest, latest) + np.append(gains, 0)
    if best[count, size] == -np.inf:
        raise constraints.impossible()
    starts = [size]
    for made in reversed(range(count)):
        low, high = earliest[starts[-1]], latest[starts[-1]]
        starts.append(int(low + best[made, low : high + 1].argmax()))
    return starts[:0:-1]


def _range_maxima(values: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Return the maximum of each `values[low : high + 1]`, from two blocks that cover it."""
    maxima, widths, block = np.full(len(low), -np.inf), high - low + 1, 1
    while block <= widths.max():
        fits = (block <= widths) & (widths < 2 * block)
        maxima[fits] = np.maximum(values[low[fits]], values[high[fits] - block + 1])
        values, block = np.maximum(values[:-block], values[block:]), 2 * block
    return maxima
