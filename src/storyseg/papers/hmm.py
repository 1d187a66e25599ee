"""The topic HMM of both papers, with its three kinds of emissions.

Topics are the hidden states and sentences the observations. A story ends where the likeliest sequence of
topics changes.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from storyseg.decoding.decode import RunScores
from storyseg.document import Document
from storyseg.errors import ModelError
from storyseg.papers.common import ARRAYS, FRAMES, SOUND, VOCABULARY, WORDS, add_rows, chunks
from storyseg.papers.fusion import Sequences, acoustic_rows
from storyseg.papers.terms import TermIndex, Terms, extract_terms
from storyseg.transcript import Recording
from storyseg.weights.folder import ModelFolder

_ROWS_AT_ONCE = 512  # keeps the sums in the processor's cache
_WINDOW, _MARGIN = 2048, 64  # sentences that the HRNN labels at once, and those it reads on either side


class TopicHmm(ABC):
    """Yu et al. (2016), equations 1 to 4, and Tsunoo et al. (2017), equations 1 and 2.

    The emissions have a weight that neither paper has: some are overconfident and others flat, while the
    chance of staying in a topic is fixed.
    """

    def __init__(self, folder: ModelFolder) -> None:
        self.name, self.index = folder.architecture, TermIndex(folder.json(VOCABULARY))
        self.weight, self.stay = float(folder.settings["weight"]), float(folder.settings["stay"])

    def terms(self, document: Document) -> Terms:
        return self.index.encode(extract_terms(document))

    @abstractmethod
    def emissions(self, document: Document, recording: Recording | None = None) -> np.ndarray:
        """Return each sentence's log likelihood under each topic, up to a constant."""

    def score(self, document: Document, recording: Recording | None = None) -> RunScores:
        return topic_scores(self.weight * self.emissions(document, recording), self.stay)


def topic_scores(emissions: np.ndarray, stay: float) -> RunScores:
    """Score stories so that the best are those of the likeliest path, under any limits."""
    switch_cost = float(np.log(stay * (emissions.shape[1] - 1) / (1 - stay)))
    changes = np.flatnonzero(np.diff(viterbi(emissions, switch_cost), prepend=-1))
    return RunScores(partial(_in_best_topic, emissions), switch_cost, changes.tolist())


def viterbi(emissions: np.ndarray, switch_cost: float) -> np.ndarray:
    """Return the likeliest topic of each sentence, if any move is `switch_cost` nats less likely than a stay.

    All moves are equally likely, so the best is always from the best topic, and a step costs one pass.
    """
    score, moved, leaders = np.zeros(emissions.shape[1]), np.empty(emissions.shape, bool), []
    for step, emission in enumerate(emissions):
        leaders.append(score.argmax())
        by_moving = score[leaders[-1]] - switch_cost
        moved[step] = score < by_moving
        score = np.maximum(score, by_moving) + emission
    path = [score.argmax()]
    for step in range(len(emissions) - 1, 0, -1):
        path.append(leaders[step] if moved[step, path[-1]] else path[-1])
    return np.array(path[::-1])


def _in_best_topic(emissions: np.ndarray, width: int) -> np.ndarray:
    """Score each run of sentences by the one topic that suits it best."""
    size = len(emissions)
    scores = np.zeros((size, width))
    for first in range(0, size, _ROWS_AT_ONCE):
        sums = np.zeros_like(emissions[first : first + _ROWS_AT_ONCE])
        for distance in range(min(width, size - first)):
            added = emissions[first + distance : first + distance + len(sums)]
            sums[: len(added)] += added
            scores[first + distance : first + distance + len(added), distance] = sums[: len(added)].max(1)
    return scores


class UnigramHmm(TopicHmm):
    """Each topic emits words from a unigram language model (Yu et al. 2016, equation 5)."""

    def __init__(self, folder: ModelFolder) -> None:
        super().__init__(folder)
        self.table = folder.arrays(ARRAYS)["log_probabilities"]  # terms by topics

    def emissions(self, document: Document, recording: Recording | None = None) -> np.ndarray:
        terms = self.terms(document)
        sums, sentences = np.zeros((len(terms), self.table.shape[1]), np.float32), terms.sentences
        for part in chunks(len(sentences)):
            add_rows(sums, sentences[part], self.table[terms.ids[part]])
        return sums


class NetworkHmm(TopicHmm):
    """An HMM whose emissions are a network's posteriors over the topics' priors, with or without sound."""

    def __init__(self, folder: ModelFolder) -> None:
        super().__init__(folder)
        self.network, self.log_priors = folder.network(), folder.arrays(ARRAYS)["log_priors"]
        self.fusion = folder.settings["fusion"]
        if self.fusion != "none":
            self.moments, self.needs_sound = folder.arrays(SOUND), folder.settings["needs_sound"]

    def sound(self, document: Document, recording: Recording | None) -> Sequences:
        """Return the acoustic input, standardised as in training."""
        if self.needs_sound and (recording is None or not document.timed):
            raise ModelError("this model was never trained on text alone: give it a recording, or --audio")
        return Sequences.of_arrays(acoustic_rows(self.fusion, document, recording), **self.moments)


class DnnHmm(NetworkHmm):
    """Yu et al. (2016), section 2.2: topic posteriors from the bag of words around each word."""

    def __init__(self, folder: ModelFolder) -> None:
        super().__init__(folder)
        self.context = int(folder.settings["context"])

    def emissions(self, document: Document, recording: Recording | None = None) -> np.ndarray:
        """Return the mean, over a sentence's words, of the log of posteriors over priors (equation 9).

        Equation 5 would add them up. But their windows overlap, so a long sentence is not more evidence.
        """
        statistics = None if self.fusion == "none" else self.sound(document, recording).firsts()
        return self._means(self.terms(document), lambda rows: rows - self.log_priors, statistics)

    def posteriors(self, document: Document) -> np.ndarray:
        """Return the mean of the topic posteriors of each sentence's words: zeros if it has none."""
        return self._means(self.terms(document), np.exp)

    def _means(self, terms: Terms, measure: Callable, statistics: np.ndarray | None = None) -> np.ndarray:
        sums = np.zeros((len(terms), len(self.log_priors)), np.float32)
        for sentences, log_posteriors in self.log_posteriors(terms, statistics):
            add_rows(sums, sentences, measure(log_posteriors))
        sums /= np.maximum(terms.lengths, 1)[:, None]
        return sums

    def log_posteriors(
        self, terms: Terms, statistics: np.ndarray | None = None
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield, for a run of words at a time, each one's sentence and its log posteriors."""
        sentences = terms.sentences
        for part in chunks(len(sentences), 1024):
            starts, stops = windows(np.arange(part.start, part.stop), self.context, len(sentences))
            first = starts[0]
            inputs = {"ids": terms.ids[first : stops[-1]], "starts": starts - first, "stops": stops - first}
            if statistics is not None:
                inputs["statistics"] = statistics[sentences[part]]
            yield sentences[part], self.network.run(None, inputs)[0]


def windows(positions: np.ndarray, context: int, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Return where the window of equation 6 starts and stops: it is shorter at either end of the text."""
    return np.maximum(positions - context // 2, 0), np.minimum(positions + context // 2 + 1, size)


class Hrnn(NetworkHmm):
    """The hierarchical RNN of Tsunoo et al. (2017): words to sentences, and sentences to topics."""

    def __init__(self, folder: ModelFolder) -> None:
        super().__init__(folder)
        self.words, self.pooling = folder.network(WORDS), folder.settings["pooling"]
        self.frames = folder.network(FRAMES) if self.fusion in ("sentence", "gap") else None

    def emissions(self, document: Document, recording: Recording | None = None) -> np.ndarray:
        """Return equation 3, in logs. To bound memory, a very long text is read in overlapping windows."""
        embeddings = self._embed(self.words, Sequences.of_terms(self.terms(document)))
        if self.fusion != "none":
            sound = self.sound(document, recording)
            acoustic = self._embed(self.frames, sound) if self.frames else sound.firsts()
            embeddings = np.hstack([embeddings, acoustic])
        posteriors = []
        for part in chunks(len(document), _WINDOW):
            first = max(part.start - _MARGIN, 0)
            (found,) = self.network.run(None, {"sentences": embeddings[first : part.stop + _MARGIN, None]})
            posteriors.append(found[part.start - first : part.stop - first, 0])
        return np.concatenate(posteriors) - self.log_priors

    def _embed(self, network: Any, sequences: Sequences) -> np.ndarray:
        embeddings = np.zeros((len(sequences), network.get_outputs()[0].shape[1]), np.float32)
        for rows, steps, weights in sequences.padded(self.pooling):
            (embeddings[rows],) = network.run(None, {"steps": steps, "weights": weights})
        return embeddings
