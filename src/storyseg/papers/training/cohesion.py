"""Fitting a representation for TextTiling or dynamic programming, and choosing their settings on dev."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal

from msgspec import field
from msgspec.structs import asdict

from storyseg.decoding.decode import GapScores, RunScores
from storyseg.decoding.runs import story_penalty
from storyseg.errors import ModelError
from storyseg.papers.cohesion import COSTS, block_similarity, tiling_gains
from storyseg.papers.common import DNN_FOLDER, cached
from storyseg.papers.representations import Representation, load_representation
from storyseg.papers.training import dnn_hmm
from storyseg.papers.training.dataset import Dataset, TextSettings, geometric_grid
from storyseg.papers.training.topics import fit_topic_model
from storyseg.story import Result
from storyseg.training.job import Job, settings_from
from storyseg.weights.folder import ModelFolder, write_manifest

BLOCKS, RADII, SLACKS = (1, 2, 4, 8, 12, 20, 40), (1, 2, 3, 5, 10, 20), (-1, -0.5, 0, 0.5, 1, 2)
PENALTIES = geometric_grid(0.01, 4, 36)


class Settings(TextSettings):
    representation: Literal["tfidf", "lda", "plsa", "dnn"] = "tfidf"
    iterations: int = 20  # of EM, for lda and plsa
    dnn_from: str = ""  # a trained dnn-hmm to take posteriors from; by default one is trained...
    dnn: dict[str, Any] = field(default_factory=dict)  # ...with these settings

    def __post_init__(self) -> None:
        if self.network().fusion != "none":
            raise ModelError("DNN posteriors are made from words alone: set no 'fusion'")

    def network(self) -> dnn_hmm.Settings:
        return settings_from(dnn_hmm.Settings, {"topics": self.topics} | self.dnn)


class DpSettings(Settings):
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
        similarity = cache(partial(block_similarity, represent(programme.document)))
        return lambda block, radius, slack: GapScores(tiling_gains(similarity(block), radius, slack))

    chosen = dataset.tune(prepare, block=BLOCKS, radius=RADII, slack=SLACKS)
    write_manifest(job.output, "texttiling", asdict(settings) | chosen)


def train_dp(job: Job) -> None:
    settings = settings_from(DpSettings, job.settings)
    dataset = Dataset.of(job, settings)
    represent = fit_representation(dataset, settings, job)

    def prepare(programme: Result) -> Callable[..., RunScores]:
        scores = cache(partial(COSTS[settings.cost], represent(programme.document)))
        return lambda penalty: RunScores(scores, story_penalty(penalty, len(programme.document)))

    write_manifest(job.output, "dp", asdict(settings) | dataset.tune(prepare, penalty=PENALTIES))


def fit_representation(dataset: Dataset, settings: Settings, job: Job) -> Representation:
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
    return load_representation(ModelFolder(job.output, kind, asdict(settings)))
