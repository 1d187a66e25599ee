"""The topic HMM of both papers: a story ends where the likeliest sequence of topics changes."""

from functools import partial

import numpy as np

from storyseg.decoding.decode import RunScores

_ROWS_AT_ONCE = 512  # keeps the sums in the processor's cache


def switch_cost(stay: float, states: int) -> float:
    """Return how much less likely, in nats, a move to one given other state is than staying."""
    return float(np.log(stay * (states - 1) / (1 - stay)))


def viterbi(emissions: np.ndarray, stay: float) -> np.ndarray:
    """Return the likeliest state of each sentence, from log emissions (Yu et al., equations 1 to 5).

    All moves are equally likely, so the best one is always from the best state, and a step costs one
    pass over the states. That holds while staying is at least as likely as any one move.
    """
    size, states = emissions.shape
    cost = switch_cost(stay, states)
    score, moved, leaders = np.zeros(states), np.empty((size, states), bool), []
    for step, emission in enumerate(emissions):
        leaders.append(score.argmax())
        by_moving = score[leaders[-1]] - cost
        moved[step] = score < by_moving
        score = np.maximum(score, by_moving) + emission
    path = [score.argmax()]
    for step in range(size - 1, 0, -1):
        path.append(leaders[step] if moved[step, path[-1]] else path[-1])
    return np.array(path[::-1])


def changes(path: np.ndarray) -> list[int]:
    return np.flatnonzero(np.diff(path, prepend=-1)).tolist()


def topic_scores(emissions: np.ndarray, stay: float) -> RunScores:
    """Score stories so that the best are those of the likeliest path, under any limits."""
    cost = switch_cost(stay, emissions.shape[1])
    return RunScores(partial(_in_best_topic, emissions), cost, changes(viterbi(emissions, stay)))


def _in_best_topic(emissions: np.ndarray, width: int) -> np.ndarray:
    """Score each run of sentences by the one topic that suits it best."""
    size = len(emissions)
    scores = np.zeros((size, width))
    for first in range(0, size, _ROWS_AT_ONCE):
        sums = np.zeros_like(emissions[first : first + _ROWS_AT_ONCE])
        for distance in range(min(width, size - first)):
            added = emissions[first + distance : first + distance + len(sums)]
            sums[: len(added)] += added
            scores[first + distance : first + distance + len(added), distance] = sums[: len(added)].max(1)
    return scores
