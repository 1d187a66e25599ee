"""Fitting a representation for TextTiling or dynamic programming, and choosing their settings on dev."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from msgspec import field
from msgspec.structs import asdict

from storyseg.decoding.decode import GapScores, RunScores
from storyseg.decoding.runs import story_penalty
from storyseg.errors import ModelError
from storyseg.papers import cohesion
from storyseg.papers.common import DNN_FOLDER, cached, chunks
from storyseg.papers.training import dnn_hmm
from storyseg.papers.training.clusters import Clusters, as_bags, sum_by, with_values
from storyseg.papers.training.dataset import Dataset, TextSettings, geometric_grid
from storyseg.progress import progress
from storyseg.story import Result
from storyseg.training.job import Job, settings_from
from storyseg.weights.folder import ModelFolder, write_manifest

BLOCKS, RADII, SLACKS = (1, 2, 4, 8, 12, 20, 40), (1, 2, 3, 5, 10, 20), (-1, -0.5, 0, 0.5, 1, 2)
PENALTIES = geometric_grid(0.01, 4, 36)
TERM_PRIOR = 0.05  # LDA's, on each term of a topic; pLSA adds as much, so that no term is impossible


class Settings(TextSettings, frozen=True):
    representation: Literal["tfidf", "lda", "plsa", "dnn"] = "tfidf"
    iterations: int = 20  # of EM, for lda and plsa
    dnn_from: str = ""  # a trained dnn-hmm to take posteriors from; by default one is trained...
    dnn: dict[str, Any] = field(default_factory=dict)  # ...with these settings

    def __post_init__(self) -> None:
        if self.network().fusion != "none":
            raise ModelError("DNN posteriors are made from words alone: set no 'fusion'")

    def network(self) -> dnn_hmm.Settings:
        return settings_from(dnn_hmm.Settings, {"topics": self.topics} | self.dnn)


class DpSettings(Settings, frozen=True):
    cost: Literal["cosine", "cross-entropy"] = "cosine"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.cost == "cross-entropy" and self.representation == "tfidf":
            raise ModelError("cross-entropy needs topic distributions: use lda, plsa or dnn")


def train_texttiling(job: Job) -> None:
    settings = settings_from(Settings, job.settings)
    dataset = Dataset.of(job, settings)
    represent = fit_representation(dataset, settings, job)

    def prepare(programme: Result) -> Callable[..., GapScores]:
        similarity = cache(partial(cohesion.block_similarity, represent(programme.document)))
        return lambda block, radius, slack: GapScores(cohesion.tiling_gains(similarity(block), radius, slack))

    chosen = dataset.tune(prepare, block=BLOCKS, radius=RADII, slack=SLACKS)
    write_manifest(job.output, "texttiling", asdict(settings) | chosen)


def train_dp(job: Job) -> None:
    settings = settings_from(DpSettings, job.settings)
    dataset = Dataset.of(job, settings)
    represent = fit_representation(dataset, settings, job)

    def prepare(programme: Result) -> Callable[..., RunScores]:
        scores = cache(partial(cohesion.COSTS[settings.cost], represent(programme.document)))
        return lambda penalty: RunScores(scores, story_penalty(penalty, len(programme.document)))

    write_manifest(job.output, "dp", asdict(settings) | dataset.tune(prepare, penalty=PENALTIES))


def fit_representation(dataset: Dataset, settings: Settings, job: Job) -> cohesion.Representation:
    """Write the representation's files, and open them as inference will."""
    kind = settings.representation
    if kind == "tfidf":
        dataset.write_terms(job.output, idf=dataset.idf)
    elif kind != "dnn":
        topics = cached(fit_topic_model, kind, dataset.clusters(settings.topics), settings.iterations)
        dataset.write_terms(job.output, topics=topics)
    elif settings.dnn_from:
        source = ModelFolder.open(Path(settings.dnn_from))
        if source.architecture != "dnn-hmm" or source.settings["fusion"] != "none":
            raise ModelError(f"{source.path}: 'dnn_from' must name a dnn-hmm model without a fusion")
        shutil.copytree(source.path, job.output / DNN_FOLDER, dirs_exist_ok=True)
    else:
        dnn_hmm.fit(dataset, settings.network(), replace(job, output=job.output / DNN_FOLDER))
    return cohesion.load_representation(ModelFolder(job.output, kind, asdict(settings)))


def fit_topic_model(kind: str, clusters: Clusters, iterations: int) -> np.ndarray:
    """Return terms by topics, by EM for pLSA or variational Bayes for LDA. The clusters give the start."""
    counts, topics = clusters.counts, len(clusters.centres)
    bags, in_topics = as_bags(counts), sum_by(clusters.labels, counts, topics).T
    in_topics += in_topics.mean(axis=1, keepdims=True)
    in_stories = np.ones((counts.shape[0], topics), np.float32)
    with progress(f"Fitting {kind}", iterations) as advance:
        for _ in range(iterations):
            weights, table = cohesion.topic_weights(kind, in_stories), _term_weights(kind, in_topics)
            ratios = [cohesion.explained(bags, weights, table, part) for part in chunks(counts.nnz, 512)]
            matrix = with_values(counts, np.concatenate(ratios))
            in_stories, in_topics = weights * (matrix @ table), table * (matrix.T @ weights)
            advance(1)
    return _term_weights(kind, in_topics)


def _term_weights(kind: str, expected: np.ndarray) -> np.ndarray:
    smoothed = np.ascontiguousarray(expected + TERM_PRIOR)
    totals = smoothed.sum(axis=0)
    if kind == "lda":
        smoothed, totals = cohesion.exp_digamma(smoothed), cohesion.exp_digamma(totals)
    return smoothed / totals
