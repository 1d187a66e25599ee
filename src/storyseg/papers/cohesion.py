"""TextTiling and dynamic programming, with their sentence vectors (Yu et al. 2016, section 3.3).

The vectors are tf-idf weights, a share of each topic under pLSA (Hofmann 1999) or LDA (Blei et al. 2003), or
the posteriors of the paper's DNN.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from storyseg.decoding.decode import GapScores, RunScores
from storyseg.decoding.runs import story_penalty
from storyseg.document import Document
from storyseg.papers.bands import Vectors, squared_sums, unit_rows
from storyseg.papers.common import ARRAYS, DNN_FOLDER, VOCABULARY, add_rows, chunks
from storyseg.papers.terms import Bags, TermIndex, extract_terms, inverse_frequency, weigh
from storyseg.transcript import Recording
from storyseg.weights.folder import ModelFolder

LDA_PRIOR = 0.05  # on each topic of a text
_FOLDING_STEPS = 10

Representation = Callable[[Document], Vectors]


def load_representation(folder: ModelFolder) -> Representation:
    kind = folder.settings["representation"]
    if kind == "dnn":
        from storyseg.papers.hmm import DnnHmm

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


def fold_in(kind: str, bags: Bags, topics: np.ndarray) -> np.ndarray:
    """Return each text's topic distribution, with the topics held fixed: zeros if it has no terms."""
    expected = np.ones((len(bags), topics.shape[1]), np.float32)
    for _ in range(_FOLDING_STEPS):
        weights, sums = topic_weights(kind, expected), np.zeros_like(expected)
        for part in chunks(len(bags.rows)):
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


@dataclass
class TextTiling:
    """Hearst (1997): cut where the blocks on either side of a gap are least alike.

    Blocks are whole sentences, not runs of 20 words, so that a cut needs no paragraph to move to. In
    place of smoothing, which shifts a cut, a valley must be the lowest point within a radius.
    """

    represent: Representation = own_tfidf
    block: int = 12  # sentences on each side of a gap
    radius: int = 3  # in sentences
    slack: float = 2.0  # standard deviations below the valleys' mean depth at which one still counts
    name: str = "texttiling"

    @classmethod
    def load(cls, folder: ModelFolder) -> "TextTiling":
        block, radius = int(folder.settings["block"]), int(folder.settings["radius"])
        return cls(load_representation(folder), block, radius, float(folder.settings["slack"]))

    def score(self, document: Document, recording: Recording | None = None) -> GapScores:
        similarity = block_similarity(self.represent(document), self.block)
        return GapScores(tiling_gains(similarity, self.radius, self.slack))


def block_similarity(vectors: Vectors, block: int) -> np.ndarray:
    """Return, for each sentence but the first, the cosine of the blocks before it and from it on."""
    squares = squared_sums(vectors, 2 * block)
    gaps = np.arange(1, len(vectors))
    before, after = np.minimum(gaps, block), np.minimum(len(vectors) - gaps, block)
    left, right = squares[gaps - 1, before - 1], squares[gaps + after - 1, after - 1]
    both = squares[gaps + after - 1, before + after - 1]
    return ((both - left - right) / 2 / np.sqrt(np.maximum(left * right, 1e-6))).round(6)


def depths(similarity: np.ndarray) -> np.ndarray:
    """Return how far each value lies below the peaks that are reached by climbing left and right."""

    def peaks(values: np.ndarray) -> np.ndarray:
        rises = np.r_[True, values[1:] > values[:-1]]
        return values[np.maximum.accumulate(np.arange(len(values)) * rises)]

    return peaks(similarity) + peaks(similarity[::-1])[::-1] - 2 * similarity


def tiling_gains(similarity: np.ndarray, radius: int, slack: float) -> np.ndarray:
    """Return each valley's depth beyond the cutoff. Narrower valleys rank next, and slopes last."""
    if not len(similarity):
        return np.zeros(1)
    depth = depths(similarity)
    # The first and last blocks are single sentences, which resemble little: they make no valley.
    inner = np.pad(similarity[1:-1], 1, constant_values=2)[: len(depth)]
    dips = _lowest_within(similarity, 1) & (inner < 2)
    valleys = _lowest_within(inner, radius) & dips
    cutoff = depth[valleys].mean() - slack * depth[valleys].std() - 1e-9 if valleys.any() else 0
    return np.r_[0, np.select([valleys, dips], [depth - cutoff, depth - 4], depth - 6)]


def _lowest_within(values: np.ndarray, radius: int) -> np.ndarray:
    windows = sliding_window_view(np.pad(values, radius, constant_values=2), 2 * radius + 1)
    return windows.argmin(axis=1) == radius


def cosine_scores(vectors: Vectors, width: int) -> np.ndarray:
    """Score a run by the sum of its sentences' cosines with their mean: the length of their sum."""
    squares = squared_sums(unit_rows(vectors), width)
    return np.sqrt(np.maximum(squares, 0, out=squares), out=squares)


def cross_entropy_scores(vectors: Vectors, width: int) -> np.ndarray:
    """Score a run by minus the cross-entropy of its sentences' topic distributions against their mean."""
    assert isinstance(vectors, np.ndarray), "tf-idf vectors are not distributions"
    sums = np.full(vectors.shape, 1e-12, np.float32)
    scores = np.zeros((len(vectors), width))
    for distance in range(min(width, len(vectors))):
        runs = sums[distance:]
        runs += vectors[: len(runs)]
        total = runs.sum(axis=1)
        scores[distance:, distance] = np.einsum("ij,ij->i", runs, np.log(runs)) - total * np.log(total)
    return scores


COSTS = {"cosine": cosine_scores, "cross-entropy": cross_entropy_scores}


@dataclass
class DynamicProgramming:
    """The stories that hold together best as a whole; with pLSA and cross-entropy, Lu et al. (2011).

    Yu et al. give no cost, so ours compare each sentence with its story's mean. The number of stories is
    unknown, so each one pays a penalty.
    """

    represent: Representation = own_tfidf
    cost: Callable[[Vectors, int], np.ndarray] = cosine_scores
    penalty: float = 0.3
    name: str = "dp"

    @classmethod
    def load(cls, folder: ModelFolder) -> "DynamicProgramming":
        cost, penalty = COSTS[folder.settings["cost"]], float(folder.settings["penalty"])
        return cls(load_representation(folder), cost, penalty)

    def score(self, document: Document, recording: Recording | None = None) -> RunScores:
        scores = partial(self.cost, self.represent(document))
        return RunScores(scores, story_penalty(self.penalty, len(document)))
