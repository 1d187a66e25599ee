from itertools import pairwise, product

import numpy as np
import pytest

from storyseg.decoding.decode import best_starts
from storyseg.decoding.limits import Constraints, Limits
from storyseg.document import Document
from storyseg.papers.hmm import _in_best_topic, topic_scores
from storyseg.transcript import Opening, Sentence


def log_probability(path, emissions, stay):
    move = (1 - stay) / (emissions.shape[1] - 1)
    steps = sum(np.log(stay if a == b else move) for a, b in pairwise(path))
    return steps + emissions[np.arange(len(path)), path].sum()


@pytest.mark.parametrize("seed", range(25))
def test_viterbi_equals_brute_force(seed):
    random = np.random.default_rng(seed)
    size, states, stay = random.integers(1, 7), random.integers(2, 4), random.uniform(0.5, 0.95)
    emissions = 2 * random.standard_normal((size, states))
    paths = map(list, product(range(states), repeat=size))
    best = max(paths, key=lambda path: log_probability(path, emissions, stay))
    assert topic_scores(emissions, stay).best == [
        0,
        *(at for at in range(1, size) if best[at] != best[at - 1]),
    ]


@pytest.mark.parametrize("seed", range(5))
def test_the_search_under_limits_agrees_with_viterbi_where_a_mark_changes_nothing(seed):
    emissions = 2 * np.random.default_rng(seed).standard_normal((40, 5))
    starts = topic_scores(emissions, 0.8).best
    extra = next(index for index in range(40) if index not in starts)
    sentences = [Sentence("word")] * 40
    nearly_one = Constraints.of(Limits(detail=1.0001), Document.of(sentences))
    assert best_starts(topic_scores(emissions, 0.8), nearly_one) == starts
    sentences[extra] = Sentence("word", opens=Opening.STORY)
    assert extra in best_starts(
        topic_scores(emissions, 0.8), Constraints.of(Limits(), Document.of(sentences))
    )


def test_runs_are_scored_across_the_blocks_of_a_long_input():
    emissions = np.random.default_rng(0).standard_normal((1100, 3))
    scores = _in_best_topic(emissions, 30)
    for last, distance in [(0, 0), (511, 29), (520, 20), (1030, 7), (1099, 29)]:
        assert scores[last, distance] == pytest.approx(emissions[last - distance : last + 1].sum(0).max())
