import random
from itertools import pairwise, permutations

import numpy as np
import pytest
import segeval

from storyseg.evaluation.metrics import (
    Calibration,
    Matches,
    count_matches,
    estimate,
    paired_test,
    pk,
    window_diff,
)


def test_a_boundary_is_matched_once():
    # reference  . . . . 100 . . . . . . 300 . . . . 500
    # found          60    110                351
    matches = count_matches([100, 300, 500], [60, 110, 351], 50)
    assert matches == Matches(1, 3, 3)
    total = matches + Matches(3, 3, 5)
    assert (total.precision, total.recall, total.f1) == (4 / 8, 4 / 6, 8 / 14)


def test_an_empty_answer_has_no_precision():
    assert count_matches([5], [], 50).precision == 0


@pytest.mark.parametrize("seed", range(40))
def test_matching_is_the_largest_possible(seed):
    draw = random.Random(seed)
    reference, found = (sorted(draw.sample(range(40), size)) for size in (5, draw.randint(0, 5)))
    best = max(
        sum(abs(a - b) <= 4 for a, b in zip(order, found, strict=False)) for order in permutations(reference)
    )
    assert count_matches(reference, found, 4).hits == best


@pytest.mark.parametrize("seed", range(40))
def test_pk_and_window_diff_are_those_of_segeval(seed):
    draw = random.Random(seed)
    length = draw.randint(40, 200)
    reference, found = (sorted(draw.sample(range(1, length), draw.randint(0, most))) for most in (8, 15))
    wanted, given = ([b - a for a, b in pairwise([0, *cuts, length])] for cuts in (reference, found))
    assert pk(reference, found, length) == pytest.approx(float(segeval.pk(given, wanted)))
    assert window_diff(reference, found, length) == pytest.approx(float(segeval.window_diff(given, wanted)))


def test_calibration_error():
    # Four at 0.95 of which three are right, and one wrong at 0.25: (4 * 0.2 + 1 * 0.25) / 5.
    both = Calibration.of([0.95, 0.95, 0.25], [True, False, False]) + Calibration.of([0.95] * 2, [True] * 2)
    assert both.error == pytest.approx(0.21)
    assert Calibration.of([], []).error is None


def test_the_interval_of_a_mean_is_near_the_normal_one():
    values = np.random.default_rng(1).normal(0.5, 0.1, 200)
    found, margin = estimate([(value, 1) for value in values]), 1.96 * values.std() / 200**0.5
    assert (found.low, found.value, found.high) == pytest.approx(
        (values.mean() - margin, values.mean(), values.mean() + margin), abs=0.002
    )


def test_pairing_finds_a_small_steady_gain_among_unlike_programmes():
    random_ = np.random.default_rng(2)
    first = random_.uniform(0.1, 0.9, 30)
    noise = random_.normal(0, 0.01, 30)
    noise -= noise.mean()
    ratios = [[(value, 1) for value in side] for side in (first, first + noise + 0.02, first + noise)]
    gain = paired_test(ratios[0], ratios[1])
    assert gain.p_value < 0.01
    assert 0 < gain.difference.low < 0.02 < gain.difference.high
    assert paired_test(ratios[0], ratios[2]).p_value > 0.5
    assert paired_test(ratios[0], ratios[0]).p_value == 1
    assert paired_test(ratios[0][:2], ratios[1][:2]).p_value >= 0.5
