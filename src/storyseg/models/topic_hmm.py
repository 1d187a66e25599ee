"""What `unigram-hmm`, `dnn-hmm` and `hrnn` share: topics as hidden states, and sentences as observations."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from storyseg.decoding.decode import RunScores
from storyseg.decoding.viterbi import topic_scores
from storyseg.document import Document
from storyseg.text.terms import Terms, Vocabulary, extract_terms
from storyseg.transcript import Recording, Sentence
from storyseg.weights.folder import ModelFolder

VOCABULARY, ARRAYS = "vocabulary.json", "arrays.safetensors"

# Gives a row a sentence: its log likelihood under each topic, up to a constant.
Emitter = Callable[[Sequence[Sentence], Recording | None], np.ndarray]


class Encoder:
    """Turns sentences into the terms of a trained model."""

    def __init__(self, folder: ModelFolder) -> None:
        self.vocabulary = Vocabulary(folder.json(VOCABULARY))

    def encode(self, sentences: Sequence[Sentence]) -> Terms:
        return self.vocabulary.encode(extract_terms(sentence.text for sentence in sentences))


def add_rows(totals: np.ndarray, owners: np.ndarray, rows: np.ndarray) -> None:
    """Add each row to the total of its owner. The owners never fall."""
    firsts = np.flatnonzero(np.diff(owners, prepend=-1))
    totals[owners[firsts]] += np.add.reduceat(rows, firsts)


def slices(size: int, step: int = 4096) -> list[slice]:
    """Cut `range(size)` into pieces, so that memory does not grow with it."""
    return [slice(start, min(start + step, size)) for start in range(0, size, step)]


@dataclass
class TopicHmm:
    emit: Emitter
    weight: float  # of the emissions against the transitions
    stay: float
    name: str

    @classmethod
    def of(cls, folder: ModelFolder, emit: Emitter) -> "TopicHmm":
        return cls(emit, folder.settings["weight"], folder.settings["stay"], folder.architecture)

    def score(self, document: Document, recording: Recording | None = None) -> RunScores:
        return topic_scores(self.weight * self.emit(document, recording), self.stay)
