"""The sum over alignments and the search for the best placement, each against brute force."""

from itertools import combinations, pairwise

import numpy as np
import pytest

from storyseg.decoding.agenda import best_placement, check_size
from storyseg.decoding.alignment import ItemScores, posterior
from storyseg.decoding.limits import Constraints, Limits
from storyseg.document import Document
from storyseg.errors import LimitError


def cuttings(size):
    return [[0, *cuts] for count in range(size) for cuts in combinations(range(1, size), count)]


@pytest.mark.parametrize("seed", range(40))
def test_the_posterior_equals_a_sum_over_every_alignment(seed):
    random = np.random.default_rng(seed)
    items, size = random.integers(1, 5), random.integers(1, 7)
    scores, sizes = ItemScores(*random.normal(0, 2, (3, items, size))), random.uniform(0.1, 2, size)
    scores.first[:, 1:][random.random((items, size - 1)) < 0.2] = -np.inf
    first, last, inside = np.zeros((3, items, size))
    for starts in cuttings(size):
        for chosen in combinations(range(items), len(starts)):
            runs = [(item, a, b) for item, (a, b) in zip(chosen, pairwise([*starts, size]), strict=True)]
            weight = 1.0
            for item, a, b in runs:
                score = scores.first[item, a] + scores.last[item, b - 1] + scores.inside[item, a:b].sum()
                weight *= np.exp(score) * sizes[a:b].sum()
            for item, a, b in runs:
                first[item, a] += weight
                last[item, b - 1] += weight
                inside[item, a:b] += weight
    found, total = posterior(scores, sizes), first[:, 0].sum()
    assert found.log_total == pytest.approx(np.log(total))
    assert np.allclose([found.first, found.last, found.inside], np.array([first, last, inside]) / total)


@pytest.mark.parametrize("seed", range(200))
def test_the_placement_equals_brute_force(seed):
    random = np.random.default_rng(seed)
    words = random.integers(1, 5, random.integers(1, 8)).tolist()
    size, rows = len(words), int(random.integers(1, 4))
    gains, unlisted = random.normal(size=(rows, size)), random.normal(-0.5, 1, size)
    low = int(random.integers(0, 5))
    high = low + int(random.integers(3, 14))
    kept = tuple(sorted(random.choice(size + 1, 2, replace=False))) if random.random() < 0.4 else None

    def allowed(starts):
        runs = list(pairwise([*starts, size]))
        return all(low <= sum(words[a:b]) <= high for a, b in runs) and (kept is None or kept in runs)

    def total(starts, chosen):
        return sum(
            unlisted[at] if row is None else gains[row, at] for at, row in zip(starts, chosen, strict=True)
        )

    def search():
        document = Document.of_texts([" ".join("w" * count) for count in words])
        limits = Limits.parse(min_length=f"{low}w", max_length=f"{high}w")
        return best_placement(
            gains, unlisted, Constraints.of(limits, document, [range(*kept)] if kept else [])
        )

    totals = [
        total(starts, map(dict(zip(listed, used, strict=True)).get, starts))
        for starts in filter(allowed, cuttings(size))
        for count in range(rows + 1)
        for listed in combinations(starts, count)
        for used in combinations(range(rows), count)
    ]
    if not totals:
        with pytest.raises(LimitError):
            search()
        return
    starts, chosen = search()
    used = [row for row in chosen if row is not None]
    assert allowed(starts) and used == sorted(set(used))
    assert total(starts, chosen) == pytest.approx(max(totals))


def test_the_limit_on_items_times_sentences():
    check_size(500, 20_000)
    with pytest.raises(LimitError, match="20000 sentences allow 500 items"):
        check_size(501, 20_000)
