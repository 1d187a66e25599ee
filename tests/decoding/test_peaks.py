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


def count(peaks, length, **rule):
    probabilities = np.r_[0, peaks, np.zeros(200)]
    return 1 + np.count_nonzero(PeakRule(**rule).gains(probabilities, probabilities, length) > 0)


def test_an_unsure_count_meets_the_usual_one_half_way():
    peaks = np.linspace(0.45, 0.2, 60)
    own = count(peaks, 4900)
    assert own > 40 and count(peaks, 4900, steadiness=1) == 10  # the root of 4,900, over 7
    assert count(peaks, 4900, steadiness=0.5) == round((own * 10) ** 0.5)


def test_steadying_adds_stories_but_not_at_faint_peaks():
    peaks = [0.6, 0.6, 0.6, 0.18, 0.17, 0.05, 0.04, *[0.03] * 30]
    assert (count(peaks, 10_000), count(peaks, 10_000, steadiness=1)) == (4, 6)


@pytest.mark.parametrize(
    ("peaks", "length"),
    [
        ([0.95] * 40 + [0.48] * 3, 4900),
        ([0.55] * 40 + [0.1] * 200, 4900),
        ([0.4] * 9, 400),
        ([0.3, 0.2], 9000),
    ],
    ids=["sure programme", "sure peaks", "short text", "one story"],
)
def test_steadying_leaves_alone(peaks, length):
    assert count(peaks, length, steadiness=1) == count(peaks, length)


@pytest.mark.parametrize(
    ("peak", "length", "stories"), [(0.6, 200, 2), (0.6, 900, 1), (0.8, 900, 2), (0.6, 2500, 2)]
)
def test_a_text_of_an_articles_length_is_cut_only_at_a_surer_peak(peak, length, stories):
    assert count([peak], length, article=0.5) == stories
