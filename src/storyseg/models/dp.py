"""Dynamic programming (Yu et al. 2016, section 3.3): the stories that hold together best as a whole."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from storyseg.decoding.decode import RunScores
from storyseg.decoding.runs import story_penalty
from storyseg.document import Document
from storyseg.models.bands import Vectors, squared_sums, unit_rows
from storyseg.models.representations import Representation, load_representation, own_tfidf
from storyseg.transcript import Recording
from storyseg.weights.folder import ModelFolder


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


COSTS: dict[str, Callable[[Vectors, int], np.ndarray]] = {
    "cosine": cosine_scores,
    "cross-entropy": cross_entropy_scores,
}


@dataclass
class DynamicProgramme:
    represent: Representation
    cost: str = "cosine"
    penalty: float = 0.3
    name: str = "dp"

    def score(self, document: Document, recording: Recording | None = None) -> RunScores:
        scores = partial(COSTS[self.cost], self.represent(document))
        return RunScores(scores, story_penalty(self.penalty, len(document)))


def untrained() -> DynamicProgramme:
    return DynamicProgramme(own_tfidf)


def load(folder: ModelFolder) -> DynamicProgramme:
    return DynamicProgramme(load_representation(folder), folder.settings["cost"], folder.settings["penalty"])
