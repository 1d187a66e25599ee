"""Counting each topic's words (Yu et al. 2016, section 2.1)."""

from dataclasses import dataclass

import numpy as np

from storyseg.errors import ModelError
from storyseg.models.unigram_hmm import Unigrams
from storyseg.training.job import Job, settings_from
from storyseg.training.topics.clusters import sum_by
from storyseg.training.topics.hmm import finish_hmm
from storyseg.training.topics.material import load_material
from storyseg.training.topics.settings import HmmSettings


@dataclass(frozen=True)
class Settings(HmmSettings):
    smoothing: float = 0.3  # the share of the whole corpus's unigrams in each topic's

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 < self.smoothing < 1:
            raise ModelError("setting 'smoothing' must lie between 0 and 1")


def train(job: Job) -> None:
    settings = settings_from(Settings, job.settings)
    material = load_material(job, settings)
    counts = sum_by(material.clusters(settings.topics).labels, material.train.counts, settings.topics)
    own, overall = counts / counts.sum(axis=1, keepdims=True), counts.sum(axis=0) / counts.sum()
    table = np.log((1 - settings.smoothing) * own + settings.smoothing * overall).T
    finish_hmm(job.output, "unigram-hmm", Unigrams, material, settings, {"log_probabilities": table})
