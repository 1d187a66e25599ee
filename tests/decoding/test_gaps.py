from itertools import combinations, pairwise

import numpy as np
import pytest

from storyseg.decoding.gaps import choose_starts
from storyseg.decoding.limits import Constraints, Length, Limits
from storyseg.document import Document
from storyseg.errors import LimitError
from storyseg.transcript import Opening, Sentence


def sentences_of(sizes):
    """Each word takes two seconds."""
    ends = 2.0 * np.cumsum(sizes)
    return [
        Sentence(" ".join(["w"] * size), end - 2 * size, end) for size, end in zip(sizes, ends, strict=True)
    ]


def choose(gains, sentences, **limits):
    return choose_starts(
        np.array(gains, float), Constraints.of(Limits.parse(**limits), Document.of(sentences))
    )


@pytest.mark.parametrize("seed", range(300))
def test_equals_brute_force(seed):
    random = np.random.default_rng(seed)
    sizes = random.integers(1, 6, random.integers(1, 9)).tolist()
    gains = random.normal(size=len(sizes))
    count = int(random.integers(1, 5)) if random.random() < 0.5 else None
    low = int(random.integers(0, 8))
    high = low + int(random.integers(1, 14))
    allowed = [
        [0, *cuts]
        for made in range(len(sizes))
        for cuts in combinations(range(1, len(sizes)), made)
        if count in (None, made + 1)
        and all(low <= sum(sizes[a:b]) <= high for a, b in pairwise([0, *cuts, len(sizes)]))
    ]
    limits = {"stories": count, "min_length": f"{low}w", "max_length": f"{2 * high}s"}
    if allowed:
        assert choose(gains, sentences_of(sizes), **limits) == max(allowed, key=lambda s: gains[s].sum())
    else:
        with pytest.raises(LimitError):
            choose(gains, sentences_of(sizes), **limits)


@pytest.mark.parametrize(
    ("detail", "starts"), [(1, [0, 2]), (2, [0, 2, 3, 5]), (0.5, [0]), (1e9, list(range(6)))]
)
def test_detail_multiplies_the_number_of_stories(detail, starts):
    assert choose([0, -5, 1, -1, -4, -2], sentences_of([3] * 6), detail=detail) == starts


def test_detail_holds_when_gains_tie():
    assert len(choose([0, 0.6, 0.6, 0.6], sentences_of([3] * 4), detail=0.5)) == 2


def test_a_marked_start_gives_way_only_to_a_limit():
    sentences = sentences_of([3] * 4)
    sentences[1] = sentences[1]._replace(opens=Opening.STORY)
    gains = [0, -9, 5, -1]
    assert choose(gains, sentences) == [0, 1, 2]
    assert choose(gains, sentences, stories=2) == [0, 1]
    assert choose(gains, sentences, min_length="6w") == [0, 2]


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        ({"stories": 4}, "cannot make 4 stories of 3 sentences"),
        ({"max_length": "4w"}, "sentence 2, 5 words, is above"),
        ({"min_length": "1m"}, "whole input, 18 seconds, is shorter"),
        ({"stories": 2, "min_length": "4w"}, "into 2 stories of at least 4 words"),
        ({"min_length": "2m", "max_length": "90s"}, "is above the maximum"),
        ({"min_length": "90"}, "not a length"),
        ({"stories": 0}, "from 1"),
        ({"detail": float("nan")}, "above 0"),
        ({"stories": 2, "detail": 2}, "not both"),
    ],
)
def test_an_impossible_limit_says_why(limits, message):
    with pytest.raises(LimitError, match=message):
        choose([0, 1, 1], sentences_of([2, 5, 2]), **limits)


def test_a_length_in_time_needs_times():
    with pytest.raises(LimitError, match="timed transcript"):
        choose([0], [Sentence("One.")], min_length="5s")


def test_lengths():
    assert [Length.parse(text) for text in ("90s", "1.5m", "200w")] == [
        Length(90, "seconds"),
        Length(90, "seconds"),
        Length(200, "words"),
    ]
