from itertools import pairwise

import pytest

from storyseg.text.terms import Vocabulary, extract_terms


def spelt(terms):
    return [[terms.names[i] for i in terms.ids[start:stop]] for start, stop in pairwise(terms.offsets)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The ponies weren't RELATIONAL, they're hopping.", ["poni", "relat", "hop"]),  # Porter's examples
        ("It is what it is.", []),
        ("北京大学，好 GDP", ["北京", "京大", "大学", "好", "gdp"]),
        ("भारत की राजधानी।", ["भारत", "की", "राजधानी"]),
        ("cafe\u0301 café", ["café", "café"]),
    ],
)
def test_terms(text, expected):
    assert spelt(extract_terms([text])) == [expected]


def test_an_unknown_term_becomes_the_one_before_it():
    terms = extract_terms(["yak", "gnu cat emu", "", "elk dog"])
    assert spelt(Vocabulary(["dog", "cat"]).encode(terms)) == [[], ["cat", "cat"], [], ["cat", "dog"]]
    assert spelt(Vocabulary(["owl"]).encode(terms)) == [[], [], [], []]


def test_counts_of_stories():
    bags = extract_terms(["cat dog", "cat", "dog"]).grouped([0, 2]).counts()
    assert list(zip(bags.rows, bags.columns, bags.values, strict=True)) == [(0, 0, 2), (0, 1, 1), (1, 1, 1)]
