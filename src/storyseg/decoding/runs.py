"""The best stories under limits, for any method that can score a run of sentences as a whole."""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from storyseg.decoding.gaps import trace_back
from storyseg.decoding.limits import Constraints
from storyseg.errors import LimitError

LONGEST_STORY = 200  # sentences, unless the limits call for more
MAX_RUNS = 60_000_000  # whose scores are held at once
MAX_STEPS = 2_000_000_000  # runs times stories, where their number is fixed
_BISECTIONS = 24

# Given a width, returns `scores`: `scores[j, d]` is for sentences `j - d` to `j`, with `d < width`.
RunScorer = Callable[[int], np.ndarray]


def story_penalty(weight: float, sentences: int) -> float:
    """Charge each story the log of the number of places to cut, within the sizes of a programme."""
    return weight * float(np.log(np.clip(sentences, 30, 1000)))


def best_runs(run_scores: RunScorer, penalty: float, constraints: Constraints) -> list[int]:
    """Return the first sentences of the stories whose scores, less `penalty` each, have the largest sum.

    A start that the source marks outweighs all scores, and gives way only to a limit.
    """
    scores, limits = run_scores(_width(constraints)), constraints.limits
    span = 2 * max(scores.max(), -scores.min()) + abs(penalty) + 1
    bonus = np.zeros(len(scores) + 1)
    bonus[constraints.marked] = 2 * span * scores.shape[1]
    if limits.stories:
        return _best_of_count(scores, bonus, constraints, limits.stories)
    starts = _best_of_any_count(scores, bonus - penalty, constraints)
    # The number of stories falls as the penalty rises, so a detail is met by bisection.
    wanted, low, high = max(round(min(len(starts) * limits.detail, len(scores))), 1), -span, span
    tried = starts
    for _ in range(_BISECTIONS):
        if len(tried) == wanted:
            break
        low, high = (penalty, high) if len(tried) > wanted else (low, penalty)
        penalty = (low + high) / 2
        tried = _best_of_any_count(scores, bonus - penalty, constraints)
        starts = min(starts, tried, key=lambda found: abs(len(found) - wanted))
    return starts


def _width(constraints: Constraints) -> int:
    """Return the most sentences that a story may have in the search."""
    size, limits = len(constraints.document), constraints.limits
    stops = np.arange(size + 1)
    width = min(
        max(
            LONGEST_STORY / min(limits.detail, 1),
            3 * (stops - constraints.latest).max(),
            4 * size / limits.stories if limits.stories else 0,
        ),
        (stops - constraints.earliest).max(),
    )
    if size * width > MAX_RUNS or (limits.stories or 1) * size * width > MAX_STEPS:
        raise LimitError(
            f"{size} sentences are too many for this method with these limits: "
            "cut the input into parts, or use another model"
        )
    return int(width)


def _best_of_any_count(scores: np.ndarray, gains: np.ndarray, constraints: Constraints) -> list[int]:
    size, width = scores.shape
    earliest, latest = constraints.earliest.tolist(), constraints.latest.tolist()
    best, previous = np.full(size + 1, -np.inf), [0] * (size + 1)
    best[0] = 0
    for stop in range(1, size + 1):
        low, high = max(earliest[stop], stop - width), latest[stop] + 1
        if low < high:
            totals = best[low:high] + scores[stop - 1, stop - high : stop - low][::-1]
            choice = int(totals.argmax())
            best[stop], previous[stop] = totals[choice] + gains[stop], low + choice
    if best[size] == -np.inf:
        raise constraints.impossible()
    return trace_back(previous)


def _best_of_count(scores: np.ndarray, gains: np.ndarray, constraints: Constraints, count: int) -> list[int]:
    size, width = scores.shape
    rows, distances = np.arange(size), np.arange(width)
    too_long = distances > (rows - constraints.earliest[1:])[:, None]
    scores = np.where(too_long | (distances < (rows - constraints.latest[1:])[:, None]), -np.inf, scores)
    best = np.r_[np.full(width - 1, -np.inf), 0, np.full(size, -np.inf)]  # padded, so that every run starts
    chosen = np.empty((count, size), np.int32)
    for made in range(count):
        totals = sliding_window_view(best[:-1], width)[:, ::-1] + scores
        chosen[made] = totals.argmax(axis=1)
        best[width - 1], best[width:] = -np.inf, totals[rows, chosen[made]] + gains[1:]
    if best[-1] == -np.inf:
        raise constraints.impossible()
    starts = [size]
    for made in reversed(range(count)):
        starts.append(starts[-1] - 1 - int(chosen[made, starts[-1] - 1]))
    return starts[:0:-1]
