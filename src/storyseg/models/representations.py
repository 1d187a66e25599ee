"""The sentence vectors that TextTiling and dynamic programming work on (Yu et al. 2016, section 3.3)."""

from collections.abc import Callable, Sequence

import numpy as np

from storyseg.models.bands import Vectors
from storyseg.text.terms import Bags, extract_terms
from storyseg.transcript import Sentence

Representation = Callable[[Sequence[Sentence]], Vectors]


def own_tfidf(sentences: Sequence[Sentence]) -> Bags:
    """Weigh terms by their rarity among the programme's own sentences, which needs no training."""
    bags = extract_terms(sentence.text for sentence in sentences).counts()
    return weigh(bags, inverse_frequency(np.bincount(bags.columns), len(bags)))


def inverse_frequency(documents_with_term: np.ndarray, documents: int) -> np.ndarray:
    return np.log((documents + 1) / np.maximum(documents_with_term, 1))


def weigh(counts: Bags, idf: np.ndarray) -> Bags:
    return Bags(counts.rows, counts.columns, (1 + np.log(counts.values)) * idf[counts.columns], len(counts))
