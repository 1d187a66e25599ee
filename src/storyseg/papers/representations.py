"""The sentence vectors that TextTiling and dynamic programming work on (Yu et al. 2016, section 3.3).

They are tf-idf weights, a share of each topic under pLSA (Hofmann 1999) or LDA (Blei et al. 2003), or the
posteriors of the paper's DNN.
"""

from collections.abc import Callable

import numpy as np

from storyseg.document import Document
from storyseg.papers.bands import Vectors
from storyseg.papers.common import ARRAYS, DNN_FOLDER, VOCABULARY, add_rows, slices
from storyseg.papers.hmm import DnnHmm
from storyseg.papers.terms import Bags, TermIndex, extract_terms
from storyseg.weights.folder import ModelFolder

LDA_PRIOR = 0.05  # on each topic of a text
_FOLDING_STEPS = 10

Representation = Callable[[Document], Vectors]


def load_representation(folder: ModelFolder) -> Representation:
    kind = folder.settings["representation"]
    if kind == "dnn":
        return DnnHmm(ModelFolder.open(folder.path / DNN_FOLDER)).posteriors
    index, arrays = TermIndex(folder.json(VOCABULARY)), folder.arrays(ARRAYS)
    if kind != "tfidf":
        topics = arrays["topics"]
        return lambda document: fold_in(kind, index.encode(extract_terms(document)).counts(), topics)
    idf = np.append(arrays["idf"], arrays["idf"].max())

    def tfidf(document: Document) -> Bags:
        """Unlike in the paper, an unknown term stays, as the rarest: its repeats are a sign of one story."""
        terms = extract_terms(document)
        return weigh(terms.counts(), idf[index.find(terms.names)])

    return tfidf


def own_tfidf(document: Document) -> Bags:
    """Weigh terms by their rarity among the programme's own sentences, which needs no training."""
    bags = extract_terms(document).counts()
    return weigh(bags, inverse_frequency(np.bincount(bags.columns), len(bags)))


def inverse_frequency(documents_with_term: np.ndarray, documents: int) -> np.ndarray:
    return np.log((documents + 1) / np.maximum(documents_with_term, 1))


def weigh(counts: Bags, idf: np.ndarray) -> Bags:
    return Bags(counts.rows, counts.columns, (1 + np.log(counts.values)) * idf[counts.columns], len(counts))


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


def topic_weights(kind: str, expected: np.ndarray) -> np.ndarray:
    """From each text's expected words in each topic to its factor in the next E-step."""
    return exp_digamma(expected + LDA_PRIOR) if kind == "lda" else expected + 1e-9


def explained(bags: Bags, weights: np.ndarray, topics: np.ndarray, part: slice) -> np.ndarray:
    """Return some entries' counts over their likelihoods. `topics` is terms by topics."""
    likelihoods = np.einsum("ij,ij->i", weights[bags.rows[part]], topics[bags.columns[part]])
    return (bags.values[part] / (likelihoods + 1e-30)).astype(np.float32)


def exp_digamma(x: np.ndarray) -> np.ndarray:
    """Return `exp(ψ(x))` to three digits, from the recurrence and the first terms of its expansion."""
    return (x + 1.5 + 1 / (24 * (x + 1.5))) * np.exp(-1 / x - 1 / (x + 1))
