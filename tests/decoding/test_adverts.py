import numpy as np
import pytest

from storyseg.decoding.adverts import with_adverts
from storyseg.decoding.decode import story_kinds
from storyseg.decoding.peaks import PeakRule


def kinds_of(drawing):
    """One character per sentence: `#` sounds like an advert."""
    return np.array([[0.1, 0, 0.9, 0] if mark == "#" else [0.9, 0, 0.1, 0] for mark in drawing])


@pytest.mark.parametrize(
    ("sounds", "peaks", "edges"),
    [
        ("......######......", "..................", "......|.....|....."),
        ("......######......", "....^.........^...", "....|.........|..."),  # an edge moves to a faint peak
        ("......##..##......", "..................", "......|.....|....."),  # an aside
        ("....##......##......", "....................", "....|.|.....|.|....."),
        (".......#..........", "..................", ".................."),  # too short
        ("######............", "..................", "......|..........."),
        ("......##..........", ".....^..^.........", ".....|..|........."),  # neither takes the other's peak
        ("......##..........", "........^.........", "......|.|........."),
        ("...............###", "..................", "...............|.."),
        (".######..........#", "..................", ".......|.........."),
    ],
)
def test_an_advert_gets_a_peak_at_either_edge(sounds, peaks, edges):
    masses = np.array([0.1 if mark == "^" else 0.01 for mark in peaks])
    found, _ = with_adverts(masses, kinds_of(sounds), np.full(len(sounds), 12), 0.5)
    assert "".join("|" if mass > 0.5 else "." for mass in found) == edges


def test_a_low_threshold_makes_an_advert_sure_and_leaves_the_talk_alone():
    kinds, words = np.array([[0.85, 0, 0.15, 0]] * 7 + [[0.7, 0, 0.3, 0]] * 4), np.full(11, 12)
    _, found = with_adverts(np.zeros(11), kinds, words, 0.2)
    assert story_kinds(found, words, [0, 7]) == ["story", "commercial"]
    assert story_kinds(found, words, [0]) == ["story"]


def test_the_threshold_is_lowered_only_where_boundaries_are_unsure():
    rule = PeakRule(advert=0.2)
    assert (rule.advert_threshold(np.full(9, 0.95)), rule.advert_threshold(np.full(9, 0.3))) == (0.5, 0.2)


@pytest.mark.parametrize(
    ("words", "story", "kind"),
    [(10, 0.7, "other"), (10, 0.8, "story"), (60, 0.7, "story"), (900, 0.55, "story"), (900, 0.45, "other")],
)
def test_only_a_short_segment_needs_more_than_a_majority_to_be_a_story(words, story, kind):
    assert story_kinds(np.array([[story, 0, 0, 1 - story]]), np.array([words]), [0]) == [kind]
