"""A text's share of each topic under pLSA (Hofmann 1999) or LDA (Blei et al. 2003)."""

import numpy as np

from storyseg.models.topic_hmm import add_rows, slices
from storyseg.text.terms import Bags

LDA_PRIOR = 0.05  # on each topic of a text
_FOLDING_STEPS = 10


def exp_digamma(x: np.ndarray) -> np.ndarray:
    """Return `exp(ψ(x))` to three digits, from the recurrence and the first terms of its expansion."""
    return (x + 1.5 + 1 / (24 * (x + 1.5))) * np.exp(-1 / x - 1 / (x + 1))


def topic_weights(kind: str, expected: np.ndarray) -> np.ndarray:
    """From each text's expected words in each topic to its factor in the next E-step."""
    return exp_digamma(expected + LDA_PRIOR) if kind == "lda" else expected + 1e-9


def explained(bags: Bags, weights: np.ndarray, topics: np.ndarray, part: slice) -> np.ndarray:
    """Return some entries' counts over their likelihoods. `topics` is terms by topics."""
    likelihoods = np.einsum("ij,ij->i", weights[bags.rows[part]], topics[bags.columns[part]])
    return (bags.values[part] / (likelihoods + 1e-30)).astype(np.float32)


def fold_in(kind: str, bags: Bags, topics: np.ndarray) -> np.ndarray:
    """Return each text's topic distribution, with the topics held fixed: zeros if it has no terms."""
    expected = np.ones((len(bags), topics.shape[1]), np.float32)
    for _ in range(_FOLDING_STEPS):
        weights, sums = topic_weights(kind, expected), np.zeros_like(expected)
        for part in slices(len(bags.rows)):
            shares = explained(bags, weights, topics, part)[:, None] * topics[bags.columns[part]]
            add_rows(sums, bags.rows[part], shares)
        expected = weights * sums
    if kind == "lda":
        expected += LDA_PRIOR * expected.any(axis=1, keepdims=True)
    return expected / np.maximum(expected.sum(axis=1, keepdims=True), 1e-30)
