"""TextTiling (Hearst 1997): cut where the blocks on either side of a gap are least alike.

Blocks are whole sentences, not runs of 20 words, so that a cut needs no paragraph to move to. In
place of smoothing, which shifts a cut, a valley must be the lowest point within a radius.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from storyseg.decoding.decode import GapScores
from storyseg.document import Document
from storyseg.models.bands import Vectors, squared_sums
from storyseg.models.representations import Representation, load_representation, own_tfidf
from storyseg.transcript import Recording
from storyseg.weights.folder import ModelFolder


@dataclass
class TextTiling:
    represent: Representation
    block: int = 12  # sentences on each side of a gap
    radius: int = 3  # in sentences
    slack: float = 2.0  # standard deviations below the valleys' mean depth at which one still counts
    name: str = "texttiling"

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


def untrained() -> TextTiling:
    return TextTiling(own_tfidf)


def load(folder: ModelFolder) -> TextTiling:
    chosen = folder.settings
    return TextTiling(load_representation(folder), chosen["block"], chosen["radius"], chosen["slack"])
