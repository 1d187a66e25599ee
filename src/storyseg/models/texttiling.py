"""TextTiling (Hearst 1997): cut where the blocks on either side of a gap are least alike.

Blocks are whole sentences, not runs of 20 words, so that a cut needs no paragraph to move to.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from storyseg.decoding.choose import choose_starts
from storyseg.decoding.constraints import Constraints
from storyseg.decoding.limits import Limits
from storyseg.models.bands import Vectors, squared_sums, unit_rows
from storyseg.models.protocol import Prediction
from storyseg.models.representations import Representation, own_tfidf
from storyseg.transcript import Recording, Sentence


@dataclass
class TextTiling:
    represent: Representation
    block: int = 6  # sentences on each side of a gap
    cutoff: float = 0.0  # standard deviations above the mean depth of the valleys
    name: str = "texttiling"

    def predict(
        self, sentences: Sequence[Sentence], limits: Limits, recording: Recording | None = None
    ) -> Prediction:
        constraints = Constraints.of(limits, sentences)
        gains = tiling_gains(self.represent(sentences), self.block, self.cutoff)
        return Prediction(choose_starts(gains, constraints))


def block_similarity(vectors: Vectors, block: int) -> np.ndarray:
    """Return, for each sentence but the first, the cosine of the blocks before it and from it on."""
    squares = squared_sums(unit_rows(vectors), 2 * block)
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


def tiling_gains(vectors: Vectors, block: int, cutoff: float) -> np.ndarray:
    """Return each valley's depth above the cutoff. Every other gap ranks below every valley."""
    if len(vectors) == 1:
        return np.zeros(1)
    similarity = block_similarity(vectors, block)
    depth = depths(similarity)
    valleys = np.r_[False, similarity[1:] < similarity[:-1]] & np.r_[similarity[:-1] <= similarity[1:], False]
    level = max(depth[valleys].mean() + cutoff * depth[valleys].std(), 0) if valleys.any() else 0
    return np.r_[0, np.where(valleys, depth - level + 1e-9, -level - 1 - similarity)]


def untrained() -> TextTiling:
    return TextTiling(own_tfidf)
