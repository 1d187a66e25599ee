from itertools import pairwise

import pytest

from storyseg.document import Document
from storyseg.papers.terms import TermIndex, extract_terms
from storyseg.vocabulary import Vocabulary


def terms_of(texts):
    return extract_terms(Document.of_texts(texts))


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
    assert spelt(terms_of([text])) == [expected]


def test_an_unknown_term_becomes_the_one_before_it():
    terms = terms_of(["yak", "gnu cat emu", "the", "elk dog"])
    assert spelt(TermIndex(["dog", "cat"]).encode(terms)) == [[], ["cat", "cat"], [], ["cat", "dog"]]
    assert spelt(TermIndex(["owl"]).encode(terms)) == [[], [], [], []]


def test_counts_of_stories():
    bags = terms_of(["cat dog", "cat", "dog"]).grouped([0, 2]).counts()
    assert list(zip(bags.rows, bags.columns, bags.values, strict=True)) == [(0, 0, 2), (0, 1, 1), (1, 1, 1)]


def test_documents_on_different_vocabularies_share_their_terms(monkeypatch):
    first = Document.of_texts(["Cats, cat-like dogs."])
    assert len(first.words.ids) == 3
    monkeypatch.setattr(Vocabulary, "_shared", None)
    terms = extract_terms(first, Document.of_texts(["Skip this.", "A dog.", "Elks"])[1:])
    assert (terms.names, terms.ids.tolist()) == (["cat", "dog", "elk"], [0, 0, 1, 1, 2])
    assert terms.offsets.tolist() == [0, 3, 4, 5]
