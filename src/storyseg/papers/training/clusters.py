"""The topic labels of the training stories."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from storyseg.papers.bands import unit_rows
from storyseg.papers.terms import Bags, weigh

ROUNDS = 20  # of k-means


@dataclass(frozen=True, eq=False)
class Clusters:
    counts: csr_array  # the training stories by terms
    labels: np.ndarray  # of those stories
    centres: np.ndarray  # topics by terms, each of length 1
    idf: np.ndarray

    def nearest(self, counts: csr_array) -> np.ndarray:
        return (_unit_tfidf(counts, self.idf) @ self.centres.T).argmax(axis=1)

    def term_vectors(self, width: int, seed: int) -> np.ndarray:
        """Return a start for a word table: each term's weights in the centres, projected at random."""
        rotation = np.random.default_rng(seed).standard_normal((len(self.centres), width), np.float32)
        profiles = self.centres.T / np.maximum(np.linalg.norm(self.centres, axis=0), 1e-9)[:, None]
        return profiles @ rotation


def cluster(counts: csr_array, idf: np.ndarray, topics: int, seed: int) -> Clusters:
    """Group stories by the cosines of their tf-idf vectors (Yu et al. 2016, section 2.3).

    Spherical k-means stands in for CLUTO, which is not free software, and maximises its default criterion.
    At least `topics` stories must have terms. No cluster is left empty.
    """
    vectors, usable = _unit_tfidf(counts, idf), np.flatnonzero(counts.sum(axis=1))
    labels, random = np.zeros(counts.shape[0], int), np.random.default_rng(seed)
    centres = vectors[_spread_out(vectors, usable, topics, random)].toarray()
    for _ in range(ROUNDS):
        cosines, before = vectors @ centres.T, labels
        labels = cosines.argmax(axis=1)
        for empty in np.setdiff1d(np.arange(topics), labels[usable]):
            spare = usable[np.bincount(labels[usable])[labels[usable]] > 1]
            labels[spare[cosines[spare, labels[spare]].argmin()]] = empty
        centres = sum_by(labels, vectors, topics)
        centres /= np.linalg.norm(centres, axis=1, keepdims=True)
        if np.array_equal(labels, before):
            break
    return Clusters(counts, labels, centres, idf)


def _spread_out(vectors: csr_array, usable: np.ndarray, count: int, random: np.random.Generator) -> list[int]:
    """Pick the first centres: each time the one of a few random stories that is least like those taken."""
    taken, closeness = [], np.zeros(vectors.shape[0])
    for _ in range(count):
        drawn = random.choice(usable, 16)
        taken.append(int(drawn[closeness[drawn].argmin()]))
        closeness = np.maximum(closeness, vectors @ vectors[taken[-1:]].toarray()[0])
    return taken


def _unit_tfidf(counts: csr_array, idf: np.ndarray) -> csr_array:
    bags = unit_rows(weigh(as_bags(counts), idf))
    assert isinstance(bags, Bags)
    return with_values(counts, bags.values)


def sum_by(labels: np.ndarray, matrix: csr_array, topics: int) -> np.ndarray:
    """Return the sum of each topic's rows."""
    ones = np.ones(len(labels), np.float32)
    return (csr_array((ones, (labels, np.arange(len(labels)))), (topics, len(labels))) @ matrix).toarray()


def as_bags(matrix: csr_array) -> Bags:
    cells = matrix.tocoo()
    return Bags(cells.row, cells.col, cells.data, matrix.shape[0])


def with_values(matrix: csr_array, values: np.ndarray) -> csr_array:
    return csr_array((values.astype(np.float32), matrix.indices, matrix.indptr), matrix.shape)
