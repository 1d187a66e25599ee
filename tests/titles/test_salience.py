import random
from collections import Counter

import numpy as np
import pytest

from storyseg.titles.function_words import UNKNOWN, guess_language
from storyseg.titles.salience import Terms, best_in_each
from storyseg.titles.tokens import Tokens
from storyseg.transcript import Sentence


@pytest.mark.parametrize("seed", range(10))
def test_terms_match_a_plain_count(seed):
    rng = random.Random(seed)
    stem = {"cat": "cat", "cats,": "cat", "Cat's": "cat", "dog": "dog", "river": "river", "the": None}
    stories = [rng.choices(list(stem), k=rng.randint(1, 20)) for _ in range(5)]
    tokens = Tokens([[Sentence(" ".join(words))] for words in stories], "english", {})
    terms = Terms(tokens)
    found = {
        (story, stem[tokens.words[at]]): n
        for story, at, n in zip(terms.story, terms.first, terms.counts, strict=True)
    }
    assert found == Counter(
        (story, stem[word]) for story, words in enumerate(stories) for word in words if stem[word]
    )


@pytest.mark.parametrize("most", [1, 3, 100])
def test_best_in_each_matches_sorting(most):
    rng = np.random.default_rng(most)
    story, scores = rng.integers(6, size=40), rng.normal(size=40)
    wanted = [
        at for n in range(6) for at in sorted(np.flatnonzero(story == n), key=lambda at: -scores[at])[:most]
    ]
    assert best_in_each(story, scores, most).tolist() == wanted


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("the war was over and a man can die", "english"),
        ("die brücke war zu und man kann nicht über den fluss", "german"),
        ("le pont est fermé et les habitants ne peuvent pas passer", "french"),
        ("o rio subiu e a ponte não está aberta para os carros", "portuguese"),
        ("mvua kubwa imefunga daraja mjini " * 6, UNKNOWN),
    ],
)
def test_language_is_told_by_function_words(text, language):
    assert guess_language(text.split()) == language
