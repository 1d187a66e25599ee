"""Sums over every short run of sentences, in time that grows linearly with their number.

A band has a row per sentence and a column per distance back from it: `band[j, d]` is about sentences
`j - d` and `j`, or about the run from one to the other.
"""

from collections.abc import Iterator

import numpy as np

from storyseg.papers.terms import Bags

Vectors = Bags | np.ndarray  # one row per sentence


def repeats(bags: Bags, width: int) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Pair each entry with the last earlier entry of its term, then with the one before that, and so on.

    Yields the later entries, the earlier ones and their distances in rows, which are below `width`.
    """
    order = np.argsort(bags.columns, kind="stable")
    place = bags.columns[order] * (len(bags) + width) + bags.rows[order]
    later = np.arange(len(order))
    for step in range(1, width):
        later = later[later >= step]
        later = later[place[later] - place[later - step] < width]
        if not len(later):
            return
        yield order[later], order[later - step], place[later] - place[later - step]


def unit_rows(vectors: Vectors) -> Vectors:
    """Scale each row that is not all zeros to length 1."""
    if isinstance(vectors, np.ndarray):
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    norms = np.sqrt(np.bincount(vectors.rows, vectors.values**2))
    values = vectors.values / np.maximum(norms, 1e-12)[vectors.rows]
    return Bags(vectors.rows, vectors.columns, values, len(vectors))


def dot_band(vectors: Vectors, width: int) -> np.ndarray:
    """Return the dot product of each sentence with itself and the `width - 1` before it."""
    size = len(vectors)
    band = np.zeros((size, width))
    if isinstance(vectors, np.ndarray):
        for first in range(0, size, width):
            rows, reach = np.arange(first, min(first + width, size))[:, None], max(first - width, 0)
            dots = vectors[first : first + width] @ vectors[reach : first + width].T
            earlier = rows - np.arange(width)
            band[rows[:, 0]] = dots[rows - first, np.maximum(earlier - reach, 0)] * (earlier >= 0)
        return band
    band[:, 0] = np.bincount(vectors.rows, vectors.values**2, size)
    for later, earlier, distance in repeats(vectors, width):
        products = vectors.values[later] * vectors.values[earlier]
        np.add.at(band.ravel(), vectors.rows[later] * width + distance, products)
    return band


def sum_runs(band: np.ndarray) -> np.ndarray:
    """Turn, in place, a band of pairs into the sum over all pairs inside each run."""
    np.cumsum(band, axis=1, out=band)
    for row in range(1, len(band)):
        band[row, 1:] += band[row - 1, :-1]
    return band


def squared_sums(vectors: Vectors, width: int) -> np.ndarray:
    """Return the squared length of the sum of each run's vectors."""
    band = dot_band(vectors, width)
    band[:, 1:] *= 2
    return sum_runs(band)
