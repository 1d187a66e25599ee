import numpy as np
import pytest

from storyseg.decoding.peaks import PeakRule

RULE = PeakRule(min_reach=25, max_reach=25)


def starts(probabilities):
    probabilities = np.array(probabilities)
    masses = RULE.masses(probabilities, np.full(len(probabilities), 10))
    return np.flatnonzero(RULE.gains(masses, probabilities) > 0).tolist()


def test_doubt_about_the_place_gives_one_boundary():
    assert starts([0, 0, 0, 0.25, 0.35, 0.3, 0, 0, 0]) == [4]


def test_two_sure_neighbours_both_stay():
    assert starts([0, 0, 0, 0.95, 0, 0.9, 0, 0, 0]) == [3, 5]


def test_a_faint_peak_alone_is_no_boundary():
    assert starts([0, 0, 0, 0.3, 0, 0, 0]) == []


def test_an_unsure_programme_gets_a_lower_threshold():
    quiet = [0.0] * 5
    assert 11 in starts([*quiet, 0.3] * 8)
    assert 11 not in starts([*quiet, 0.99, *quiet, 0.3] + [*quiet, 0.99] * 6)


@pytest.mark.parametrize("seed", range(20))
def test_probability_is_moved_and_never_made_or_lost(seed):
    random = np.random.default_rng(seed)
    probabilities = random.random(200) ** 6
    masses = PeakRule().masses(probabilities, random.integers(1, 30, 200))
    assert masses.sum() == pytest.approx(probabilities[1:].sum())
    assert masses.min() >= 0 and masses.max() <= 1
