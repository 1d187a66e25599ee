"""Every score of a run of sentences, against its formula on that run alone."""

import math

import numpy as np
import pytest

from storyseg.papers.bayesian import likeliest_prior, run_likelihoods
from storyseg.papers.cohesion import block_similarity, cosine_scores, cross_entropy_scores, depths
from storyseg.papers.terms import Terms

SIZE, TERMS, WIDTH = 13, 6, 5
RUNS = [(last, back) for last in range(SIZE) for back in range(min(WIDTH, last + 1))]


def random_terms(seed):
    random = np.random.default_rng(seed)
    offsets = np.cumsum([0, *random.integers(0, 6, SIZE)])
    terms = Terms(random.integers(TERMS, size=offsets[-1]), offsets, "abcdef")
    dense = np.zeros((SIZE, TERMS))
    np.add.at(dense, (terms.sentences, terms.ids), 1)
    return terms, dense


def cosine(first, second):
    return first @ second / (np.linalg.norm(first) * np.linalg.norm(second) or 1)


def assert_runs(band, formula, rows):
    expected = [formula(rows[last - back : last + 1]) for last, back in RUNS]
    assert [band[run] for run in RUNS] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_cosine_cost_sparse_and_dense(seed):
    terms, dense = random_terms(seed)

    def formula(run):
        units = [row / np.linalg.norm(row) for row in run if row.any()]
        return sum(cosine(row, np.mean(units, axis=0)) for row in units)

    for vectors in (terms.counts(), dense):
        assert_runs(cosine_scores(vectors, WIDTH), formula, dense)


def test_cross_entropy_cost():
    rows = np.random.default_rng(0).dirichlet(np.ones(4), SIZE).astype(np.float32)
    assert_runs(cross_entropy_scores(rows, WIDTH), lambda run: (run * np.log(run.mean(axis=0))).sum(), rows)


@pytest.mark.parametrize("seed", range(4))
def test_dirichlet_multinomial(seed):
    terms, dense = random_terms(seed)

    def formula(run):
        words = sum(math.lgamma(0.3 + count) - math.lgamma(0.3) for count in run.sum(axis=0))
        return words + math.lgamma(0.3 * TERMS) - math.lgamma(0.3 * TERMS + run.sum())

    assert_runs(run_likelihoods(terms, 0.3, WIDTH), formula, dense)


@pytest.mark.parametrize("prior", [0.05, 0.5])
def test_the_prior_that_made_the_stories_is_found_again(prior):
    random = np.random.default_rng(0)
    ids = np.concatenate([random.choice(50, 80, p=p) for p in random.dirichlet([prior] * 50, 100)])
    assert likeliest_prior(Terms(ids, np.arange(101) * 80, range(50))) == pytest.approx(prior, rel=0.15)


def test_block_similarity():
    terms, dense = random_terms(1)
    expected = [cosine(dense[max(i - 3, 0) : i].sum(0), dense[i : i + 3].sum(0)) for i in range(1, SIZE)]
    for vectors in (terms.counts(), dense):
        assert block_similarity(vectors, 3) == pytest.approx(expected, abs=1e-5)


def test_depth_climbs_to_the_nearest_peak_on_each_side():
    assert depths(np.array([5.0, 9, 4, 1, 6, 3, 8])).tolist() == [4, 0, 5, 8 + 5, 0, 3 + 5, 0]
