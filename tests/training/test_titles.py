from collections import Counter

import numpy as np
import pytest

pytest.importorskip("torch")

from storyseg.corpus.reference import heading, make_reference
from storyseg.training.titles import thinned
from storyseg.training.titles_lift import Evidence, count_lifts
from storyseg.transcript import Cue


def test_only_the_largest_shows_are_thinned():
    programmes = [
        make_reference([([Cue("one two three four five")], heading())], group=show)
        for show, episodes in {"daily": 100, "weekly": 30, "rare": 4}.items()
        for _ in range(episodes)
    ]
    assert Counter(one.group for one in thinned(programmes, 220)) == {"daily": 20, "weekly": 20, "rare": 4}
    assert len(thinned(programmes, 10_000)) == 134


def test_lifts_are_kept_per_register_and_held_out_in_training():
    rows = [
        # stem, scripted, place, hit, expected, weight
        (7, True, 0.0, True, 0.5, 1.0),
        (7, True, 0.1, True, 0.5, 1.0),
        (7, True, 0.9, True, 0.5, 1.0),
        (7, False, 0.5, False, 0.5, 1.0),
        (9, False, 0.5, False, 0.01, 1.0),
    ]
    stems, lifts, held_out = count_lifts(Evidence(*map(np.array, zip(*rows, strict=True))))
    assert stems.tolist() == [7]
    assert lifts[0].tolist() == pytest.approx([-0.5 / 3.25, 1.5 / 3.75], abs=1e-3)
    assert held_out.tolist() == pytest.approx([0.5 / 3.25, 0.5 / 3.25, 1 / 3.5, 0, 0])
