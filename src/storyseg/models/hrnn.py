"""The hierarchical RNN of Tsunoo et al. (2017): words to sentences, and sentences to topics."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from storyseg.models.fusion import Listener
from storyseg.models.sequences import Sequences
from storyseg.models.topic_hmm import ARRAYS, Encoder, TopicHmm, slices
from storyseg.transcript import Recording, Sentence
from storyseg.weights.folder import ModelFolder

WORDS, FRAMES = "words.onnx", "frames.onnx"
_WINDOW, _MARGIN = 2048, 64  # sentences that are labelled at once, and those read on either side


class Hrnn(Encoder):
    def __init__(self, folder: ModelFolder) -> None:
        super().__init__(folder)
        self.words, self.topics, self.listener = folder.network(WORDS), folder.network(), Listener.of(folder)
        self.frames = folder.network(FRAMES) if folder.settings["fusion"] in ("sentence", "gap") else None
        self.pooling = folder.settings["pooling"]
        self.log_priors = folder.arrays(ARRAYS)["log_priors"]

    def __call__(self, sentences: Sequence[Sentence], recording: Recording | None = None) -> np.ndarray:
        """Return the log of each sentence's topic posteriors over their priors (equation 3)."""
        embeddings = self._embed(self.words, Sequences.of_terms(self.encode(sentences)))
        if self.listener:
            sound = self.listener.listen(sentences, recording)
            acoustic = self._embed(self.frames, sound) if self.frames else sound.firsts()
            embeddings = np.hstack([embeddings, acoustic])
        posteriors = []
        for part in slices(len(sentences), _WINDOW):
            first = max(part.start - _MARGIN, 0)
            (found,) = self.topics.run(None, {"sentences": embeddings[first : part.stop + _MARGIN, None]})
            posteriors.append(found[part.start - first : part.stop - first, 0])
        return np.concatenate(posteriors) - self.log_priors

    def _embed(self, network: Any, sequences: Sequences) -> np.ndarray:
        embeddings = np.zeros((len(sequences), network.get_outputs()[0].shape[1]), np.float32)
        for rows, steps, weights in sequences.padded(self.pooling):
            (embeddings[rows],) = network.run(None, {"steps": steps, "weights": weights})
        return embeddings


def load(folder: ModelFolder) -> TopicHmm:
    return TopicHmm.of(folder, Hrnn(folder))
