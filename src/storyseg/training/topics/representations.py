"""Fitting the representation that a trained `texttiling` or `dp` works on."""

import shutil
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from storyseg.errors import ModelError
from storyseg.models.memory import recall
from storyseg.models.mixtures import exp_digamma, explained, topic_weights
from storyseg.models.representations import DNN_FOLDER, REPRESENTATIONS, Representation, load_representation
from storyseg.models.topic_hmm import slices
from storyseg.progress import progress
from storyseg.training import dnn_hmm
from storyseg.training.job import Job, settings_from
from storyseg.training.topics.clusters import as_bags, sum_by, with_values
from storyseg.training.topics.hmm import write_terms
from storyseg.training.topics.material import Material
from storyseg.training.topics.settings import TextSettings, one_of
from storyseg.weights.folder import ModelFolder

TERM_PRIOR = 0.05  # LDA's, on each term of a topic; pLSA adds as much, so that no term is impossible


@dataclass(frozen=True)
class RepresentationSettings(TextSettings):
    representation: str = "tfidf"
    iterations: int = 20  # of EM, for lda and plsa
    dnn_from: str = ""  # a trained dnn-hmm to take posteriors from; by default one is trained...
    dnn: dict[str, Any] = field(default_factory=dict)  # ...with these settings

    def __post_init__(self) -> None:
        super().__post_init__()
        one_of("representation", self.representation, REPRESENTATIONS)
        if self.network().fusion != "none":
            raise ModelError("DNN posteriors are made from words alone: set no 'fusion'")

    def network(self) -> dnn_hmm.Settings:
        return settings_from(dnn_hmm.Settings, {"topics": self.topics} | self.dnn)


def fit_representation(material: Material, settings: RepresentationSettings, job: Job) -> Representation:
    """Write the representation's files, and open them as inference will."""
    kind = settings.representation
    if kind == "tfidf":
        write_terms(job.output, material, {"idf": material.idf})
    elif kind != "dnn":
        topics = recall(fit_topics, kind, material, settings.topics, settings.iterations)
        write_terms(job.output, material, {"topics": topics})
    elif settings.dnn_from:
        source = ModelFolder.open(Path(settings.dnn_from))
        if source.architecture != "dnn-hmm" or source.settings["fusion"] != "none":
            raise ModelError(f"{source.path}: 'dnn_from' must name a dnn-hmm model without a fusion")
        shutil.copytree(source.path, job.output / DNN_FOLDER, dirs_exist_ok=True)
    else:
        dnn_hmm.fit(material, settings.network(), replace(job, output=job.output / DNN_FOLDER))
    return load_representation(ModelFolder(job.output, kind, asdict(settings)))


def fit_topics(kind: str, material: Material, topics: int, iterations: int) -> np.ndarray:
    """Return terms by topics, by EM for pLSA or variational Bayes for LDA. The clusters give the start."""
    counts, labels = material.train.counts, material.clusters(topics).labels
    bags = as_bags(counts)
    in_topics = sum_by(labels, counts, topics).T
    in_topics += in_topics.mean(axis=1, keepdims=True)
    in_stories = np.ones((counts.shape[0], topics), np.float32)
    with progress(f"Fitting {kind}", iterations) as advance:
        for _ in range(iterations):
            weights, table = topic_weights(kind, in_stories), _term_weights(kind, in_topics)
            ratios = np.concatenate(
                [explained(bags, weights, table, part) for part in slices(counts.nnz, 512)]
            )
            matrix = with_values(counts, ratios)
            in_stories, in_topics = weights * (matrix @ table), table * (matrix.T @ weights)
            advance(1)
    return _term_weights(kind, in_topics)


def _term_weights(kind: str, expected: np.ndarray) -> np.ndarray:
    smoothed = np.ascontiguousarray(expected + TERM_PRIOR)
    totals = smoothed.sum(axis=0)
    return exp_digamma(smoothed) / exp_digamma(totals) if kind == "lda" else smoothed / totals
