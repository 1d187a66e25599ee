"""The HMM whose emissions are a unigram language model for each topic (Yu et al. 2016, equation 5)."""

from collections.abc import Sequence

import numpy as np

from storyseg.models.topic_hmm import ARRAYS, Encoder, TopicHmm, add_rows, slices
from storyseg.transcript import Recording, Sentence
from storyseg.weights.folder import ModelFolder


class Unigrams(Encoder):
    def __init__(self, folder: ModelFolder) -> None:
        super().__init__(folder)
        self.table = folder.arrays(ARRAYS)["log_probabilities"]  # terms by topics

    def __call__(self, sentences: Sequence[Sentence], recording: Recording | None = None) -> np.ndarray:
        terms = self.encode(sentences)
        emissions, owners = np.zeros((len(terms), self.table.shape[1]), np.float32), terms.owners
        for part in slices(len(owners)):
            add_rows(emissions, owners[part], self.table[terms.ids[part]])
        return emissions


def load(folder: ModelFolder) -> TopicHmm:
    return TopicHmm.of(folder, Unigrams(folder))
