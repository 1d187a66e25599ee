"""The sentence vectors that TextTiling and dynamic programming work on (Yu et al. 2016, section 3.3)."""

from collections.abc import Callable, Sequence

import numpy as np

from storyseg.models.bands import Vectors
from storyseg.models.dnn_hmm import TopicDnn
from storyseg.models.mixtures import fold_in
from storyseg.models.topic_hmm import ARRAYS, Encoder
from storyseg.text.terms import Bags, extract_terms
from storyseg.transcript import Sentence
from storyseg.weights.folder import ModelFolder

REPRESENTATIONS = ("tfidf", "lda", "plsa", "dnn")
DNN_FOLDER = "dnn"  # a whole `dnn-hmm` model, inside the folder of one that uses its posteriors

Representation = Callable[[Sequence[Sentence]], Vectors]


def inverse_frequency(documents_with_term: np.ndarray, documents: int) -> np.ndarray:
    return np.log((documents + 1) / np.maximum(documents_with_term, 1))


def weigh(counts: Bags, idf: np.ndarray) -> Bags:
    return Bags(counts.rows, counts.columns, (1 + np.log(counts.values)) * idf[counts.columns], len(counts))


def own_tfidf(sentences: Sequence[Sentence]) -> Bags:
    """Weigh terms by their rarity among the programme's own sentences, which needs no training."""
    bags = extract_terms(sentence.text for sentence in sentences).counts()
    return weigh(bags, inverse_frequency(np.bincount(bags.columns), len(bags)))


def load_representation(folder: ModelFolder) -> Representation:
    kind = folder.settings["representation"]
    if kind == "dnn":
        return TopicDnn(ModelFolder.open(folder.path / DNN_FOLDER)).posteriors
    encoder, arrays = Encoder(folder), folder.arrays(ARRAYS)
    if kind != "tfidf":
        topics = arrays["topics"]
        return lambda sentences: fold_in(kind, encoder.encode(sentences).counts(), topics)
    idf = np.append(arrays["idf"], arrays["idf"].max())

    def tfidf(sentences: Sequence[Sentence]) -> Bags:
        """An unknown term stays, as rare as the rarest: its repeats are the best sign of one story."""
        terms = extract_terms(sentence.text for sentence in sentences)
        return weigh(terms.counts(), idf[encoder.vocabulary.find(terms.names)])

    return tfidf
