"""Overlapping windows over a long programme, and which of them speaks for each sentence."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from storyseg.vocabulary import edges

OVERLAP, MAX_OVERLAP = 0.4, 2_500  # of a window, and in tokens


def plan_windows(sizes: np.ndarray, room: int) -> list[range]:
    """Cover the sentences with evenly spread windows of at most `room` tokens. None is above `room` / 8."""
    bounds = edges(sizes)
    total = int(bounds[-1])
    if total <= room:
        return [range(len(sizes))]
    overlap = max(min(OVERLAP * room, MAX_OVERLAP), 3 * sizes.max())
    count = int(np.ceil((total - overlap) / (room - overlap)))
    length = (total + (count - 1) * overlap) / count
    lows = np.arange(count) * (length - overlap)
    firsts, stops = bounds.searchsorted(lows), bounds.searchsorted(lows + length + 1e-6, "right") - 1
    return [range(first, stop) for first, stop in zip(firsts.tolist(), stops.tolist(), strict=True)]


def shares(windows: Sequence[range], starts: Sequence[Sequence[int]], bounds: np.ndarray) -> list[range]:
    """Give each sentence to one window, so that a start is always taken from well inside one.

    Args:
        windows: Each overlaps the next.
        starts: The sentences where each window has a chapter start.
        bounds: Where each sentence starts, in words, and last the length of the whole.
    """
    handovers = [0]
    for (one, ours), (other, theirs) in pairwise(zip(windows, starts, strict=True)):
        overlap = range(max(other.start, handovers[-1]), one.stop)
        handovers.append(_handover(overlap, ours, theirs, bounds))
    return [range(first, stop) for first, stop in pairwise([*handovers, windows[-1].stop])]


def _handover(overlap: range, ours: Sequence[int], theirs: Sequence[int], bounds: np.ndarray) -> int:
    """Return the sentence from which the later window speaks: the nearest to the middle of the overlap.

    Two windows may put one boundary a few sentences apart. A handover between the two would take both or
    neither, so it keeps out of such pairs.
    """
    low, high = bounds[overlap.start], bounds[overlap.stop]
    places = np.arange(overlap.start + 1, overlap.stop + 1)
    cost = np.abs(bounds[places] - (low + high) / 2)
    left, right = ([start for start in side if start in overlap[1:]] for side in (ours, theirs))
    if left and right:
        apart = np.abs(bounds[left][:, None] - bounds[right])
        for index, nearest in enumerate(apart.argmin(axis=1)):
            if apart[:, nearest].argmin() == index and apart[index, nearest] <= (high - low) / 2:
                first, last = sorted((left[index], right[nearest]))
                cost[(first < places) & (places <= last)] = np.inf
    return int(places[cost.argmin()])
