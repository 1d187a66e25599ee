import random

import numpy as np
import pytest

from storyseg.document import Document
from storyseg.titles.lists import NO_PART, choose_parts, joined, over_parts
from storyseg.titles.naming import Wording
from storyseg.titles.ranker import bundled_ranker


def lists_of(*candidates):
    parts = choose_parts(*map(np.array, zip(*candidates, strict=True)))
    return [[part for part in row if part != NO_PART] for row in parts.tolist()]


def test_a_phrase_takes_the_salient_ones_that_add_to_it():
    assert lists_of(
        # story, words, salience, terms, name, most parts
        (0, 2, 1.0, 0b00011, False, 3),  # salmon tariffs
        (0, 1, 0.6, 0b00010, False, 2),  # tariffs
        (0, 1, 0.5, 0b00100, True, 2),  # Norway
        (0, 1, 0.1, 0b01000, False, 2),  # reply
        (0, 1, 0.9, 0b10000, True, 1),  # a name that is under an allegation
        (1, 1, 0.9, 0b10000, True, 3),
    ) == [[0, 2], [1, 2], [2, 0], [3, 0], [4], [5]]


@pytest.mark.parametrize("seed", range(10))
def test_each_part_is_new_to_its_list_and_raises_the_expected_overlap(seed):
    rng = random.Random(seed)
    rows = sorted(
        (rng.randrange(4), size, size * rng.random(), 1 << rng.randrange(6), size < 3, rng.randint(1, 3))
        for size in rng.choices(range(1, 7), k=40)
    )
    story, size, salience, terms, _, most = map(np.array, zip(*rows, strict=True))
    found = lists_of(*rows)
    assert max(map(len, found)) > 1
    for head, parts in enumerate(found):
        assert parts[0] == head and len(set(terms[parts])) == len(parts) <= most[head]
        assert set(story[parts]) == {story[head]} and size[parts].sum() <= 9 and all(most[parts[1:]] > 1)
        overlaps = (salience[parts].cumsum() / (size[parts].cumsum() + 5)).tolist()
        assert overlaps == sorted(overlaps)


def test_sums_over_parts():
    assert over_parts(np.array([1, 10, 100]), np.array([[0, 2, NO_PART], [1, 0, 2]])).tolist() == [101, 111]


@pytest.mark.parametrize(
    ("phrases", "title"),
    [
        (["salmon tariffs", "Norway"], "Norway & salmon tariffs"),
        (["tariffs on salmon", "fish farms"], "fish farms & tariffs on salmon"),
        (["illegal passports", "visas"], "visas & illegal passports"),
        (["illegal passports", "foreign visas"], "illegal passports; foreign visas"),
        (["oil and gas", "Norway"], "oil and gas; Norway"),
        (["Ann Lee", "arsonist", "thief"], "Ann Lee; arsonist; thief"),
    ],
)
def test_a_modifier_never_reaches_across_a_list(phrases, title):
    text = Document.of_texts([f"It is about {phrase}." for phrase in phrases])
    tokens = bundled_ranker().tagger.tag([text], "en")
    spans = list(zip(tokens.sentence_firsts + 3, tokens.sentence_lasts, strict=True))
    assert joined(tokens, spans, Wording(tokens, {}).phrase) == title
