import random
from itertools import combinations, pairwise

import numpy as np
import pytest

from storyseg.decoding.decode import GapScores, RunScores, best_starts
from storyseg.decoding.limits import Constraints, Limits
from storyseg.document import Document
from storyseg.errors import LimitError


@pytest.mark.parametrize("seed", range(200))
def test_corrected_stories_and_lengths_in_characters_equal_brute_force(seed):
    draw = random.Random(seed)
    texts = ["w" * draw.randint(1, 6) for _ in range(draw.randint(2, 8))]
    size, gains = len(texts), np.array([draw.uniform(-1, 1) for _ in texts])
    bounds = sorted(draw.sample(range(size + 1), draw.randint(2, 3)))
    kept = [range(*pair) for pair in pairwise(bounds) if draw.random() < 0.7]
    count, low, high = draw.choice([None, None, 2, 3]), draw.choice([1, 1, 5]), draw.choice([15, 99])

    def allowed(starts):
        stories = [range(*pair) for pair in pairwise([*starts, size])]
        fit = all(low <= len(" ".join(texts[each.start : each.stop])) <= high for each in stories)
        return fit and count in (None, len(stories)) and set(kept) <= set(stories)

    choices = [
        [0, *cuts] for n in range(size) for cuts in combinations(range(1, size), n) if allowed([0, *cuts])
    ]
    by_run = RunScores(lambda width: gains[np.maximum(np.arange(size)[:, None] - np.arange(width), 0)], 0)
    for scores in (GapScores(gains), by_run):
        try:
            limits = Limits.parse(count, f"{low}c", f"{high}c")
            found = best_starts(scores, Constraints.of(limits, Document.of_texts(texts), kept))
        except LimitError:
            found = None
        assert found == max(choices, key=lambda starts: gains[starts].sum(), default=None)
