from itertools import combinations, pairwise

import numpy as np
import pytest

from storyseg.decoding import runs
from storyseg.decoding.limits import Constraints, Limits
from storyseg.decoding.runs import best_runs
from storyseg.document import Document
from storyseg.errors import LimitError
from storyseg.transcript import Opening, Sentence


@pytest.mark.parametrize("seed", range(120))
def test_equals_brute_force_under_any_limits(seed):
    random = np.random.default_rng(seed)
    size, penalty = int(random.integers(3, 9)), random.uniform(-0.5, 1)
    words, marks = random.integers(1, 4, size), random.random(size) < 0.15
    count, low, high = (int(random.integers(*span)) if random.random() < 0.4 else None for span in SPANS)
    scores = random.standard_normal((size, size))
    sentences = [
        Sentence(" ".join("w" * n), opens=Opening.STORY if mark else Opening.SENTENCE)
        for n, mark in zip(words, marks, strict=True)
    ]

    def allowed(starts):
        lengths = np.add.reduceat(words, starts)
        return count in (None, len(starts)) and (low or 0) <= lengths.min() and lengths.max() <= (high or 99)

    def worth(starts):
        total = sum(scores[stop - 1, stop - 1 - start] - penalty for start, stop in pairwise([*starts, size]))
        return marks[starts[1:]].sum(), total

    every = [[0, *cuts] for n in range(size) for cuts in combinations(range(1, size), n)]
    expected = max(filter(allowed, every), key=worth, default=None)
    constraints = Constraints.of(
        Limits.parse(count, low and f"{low}w", high and f"{high}w"), Document.of(sentences)
    )
    if expected is None:
        with pytest.raises(LimitError, match="cannot be cut"):
            best_runs(lambda width: scores[:, :width], penalty, constraints)
    else:
        assert best_runs(lambda width: scores[:, :width], penalty, constraints) == expected


SPANS = (1, 4), (2, 4), (4, 8)


def test_limits_may_call_for_stories_longer_than_the_usual_longest():
    def decode(**limits):
        constraints = Constraints.of(Limits.parse(**limits), Document.of([Sentence("word")] * 900))
        return best_runs(lambda width: np.zeros((900, width)), 1, constraints)

    assert decode(stories=1) == decode(min_length="500w") == decode(detail=0.01) == [0]


def test_too_large_a_search_is_refused_before_any_score_is_computed(monkeypatch):
    monkeypatch.setattr(runs, "MAX_RUNS", 1000)
    with pytest.raises(LimitError, match="50 sentences are too many"):
        best_runs(None, 1, Constraints.of(Limits(), Document.of([Sentence("word")] * 50)))
