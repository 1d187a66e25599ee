import random
from collections import Counter

import numpy as np
import pytest

from storyseg.document import Document
from storyseg.titles.tagger import Tagger
from storyseg.titles.terms import Terms, best_in_each


@pytest.mark.parametrize("seed", range(10))
def test_terms_match_a_plain_count(seed):
    rng = random.Random(seed)
    stem = {"cat": "cat", "cats,": "cat", "Cat's": "cat", "dog": "dog", "river": "river", "the": None}
    stories = [rng.choices(list(stem), k=rng.randint(1, 20)) for _ in range(5)]
    tokens = Tagger().tag([Document.of_texts([" ".join(words)]) for words in stories], "en")
    terms = Terms(tokens)
    found = {
        (story, stem[tokens.texts(at, at)[0]]): n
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
