"""The DNN-HMM of Yu et al. (2016): topic posteriors from the bag of words around each word."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from storyseg.models.fusion import Listener
from storyseg.models.topic_hmm import ARRAYS, Encoder, TopicHmm, add_rows, slices
from storyseg.text.terms import Terms
from storyseg.transcript import Recording, Sentence
from storyseg.weights.folder import ModelFolder


def windows(positions: np.ndarray, context: int, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Return where the window of equation 6 starts and stops: it is shorter at either end of the text."""
    return np.maximum(positions - context // 2, 0), np.minimum(positions + context // 2 + 1, size)


class TopicDnn(Encoder):
    def __init__(self, folder: ModelFolder) -> None:
        super().__init__(folder)
        self.network, self.listener = folder.network(), Listener.of(folder)
        self.context = int(folder.settings["context"])
        self.log_priors = folder.arrays(ARRAYS)["log_priors"]

    def __call__(self, sentences: Sequence[Sentence], recording: Recording | None = None) -> np.ndarray:
        """Return the mean, over a sentence's words, of the log of posteriors over priors (equation 9).

        Equation 5 would add them up. But their windows overlap, so a long sentence is not more evidence.
        """
        statistics = self.listener.listen(sentences, recording).firsts() if self.listener else None
        return self._means(self.encode(sentences), lambda rows: rows - self.log_priors, statistics)

    def posteriors(self, sentences: Sequence[Sentence]) -> np.ndarray:
        """Return the mean of the topic posteriors of each sentence's words: zeros if it has none."""
        return self._means(self.encode(sentences), np.exp)

    def _means(
        self, terms: Terms, measure: Callable[[np.ndarray], np.ndarray], statistics: np.ndarray | None = None
    ) -> np.ndarray:
        sums = np.zeros((len(terms), len(self.log_priors)), np.float32)
        for owners, log_posteriors in self.log_posteriors(terms, statistics):
            add_rows(sums, owners, measure(log_posteriors))
        sums /= np.maximum(terms.lengths, 1)[:, None]
        return sums

    def log_posteriors(
        self, terms: Terms, statistics: np.ndarray | None = None
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield, for a run of words at a time, each one's sentence and its log posteriors."""
        owners = terms.owners
        for part in slices(len(owners), 1024):
            starts, stops = windows(np.arange(part.start, part.stop), self.context, len(owners))
            first = starts[0]
            inputs = {"ids": terms.ids[first : stops[-1]], "starts": starts - first, "stops": stops - first}
            if statistics is not None:
                inputs["statistics"] = statistics[owners[part]]
            yield owners[part], self.network.run(None, inputs)[0]


def load(folder: ModelFolder) -> TopicHmm:
    return TopicHmm.of(folder, TopicDnn(folder))
