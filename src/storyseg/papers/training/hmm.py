"""Training the unigram HMM, and the steps that the two networks share with it and with each other."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
import torch
from msgspec import Meta
from msgspec.structs import asdict

from storyseg.corpus.reference import recording_of
from storyseg.decoding.decode import Scores
from storyseg.errors import InputError
from storyseg.outputs import write_atomic
from storyseg.papers.common import SOUND, TOPIC_WORDS
from storyseg.papers.fusion import Sequences
from storyseg.papers.hmm import TopicHmm, UnigramHmm, topic_scores
from storyseg.papers.training.clusters import sum_by
from storyseg.papers.training.dataset import Dataset, Split, TextSettings, geometric_grid
from storyseg.story import Result
from storyseg.training.job import Count, Job, settings_from
from storyseg.training.loop import Loop
from storyseg.weights.folder import ModelFolder, write_arrays, write_manifest

WEIGHTS = geometric_grid(0.05, 16, 40)


class HmmSettings(TextSettings, frozen=True):
    stay: Annotated[float, Meta(ge=0.5, lt=1)] = 0.8
    weight: float = 0.0  # of the emissions; 0 chooses it on dev


class UnigramSettings(HmmSettings, frozen=True):
    smoothing: Annotated[float, Meta(gt=0, lt=1)] = 0.3  # the share of the corpus's unigrams in each topic's


class NetworkSettings(HmmSettings, frozen=True):
    fusion: Literal["none", "statistics", "sentence", "gap"] = "none"
    units: Count = 256
    dropout: Annotated[float, Meta(lt=1)] = 0.3
    optimiser: Literal["adam", "sgd"] = "adam"
    learning_rate: float = 0.002
    rate_decay: float = 0.8  # the factor on the rate after each epoch
    epochs: Count = 10
    patience: Count = 2  # epochs without a lower dev loss before stopping
    article_share: Annotated[float, Meta(gt=0, le=1)] = 1.0  # that an epoch draws; it reads every programme


def train_unigrams(job: Job) -> None:
    """Count each topic's words (Yu et al. 2016, section 2.1)."""
    settings = settings_from(UnigramSettings, job.settings)
    dataset = Dataset.of(job, settings)
    counts = sum_by(dataset.clusters(settings.topics).labels, dataset.counts, settings.topics)
    own, overall = counts / counts.sum(axis=1, keepdims=True), counts.sum(axis=0) / counts.sum()
    table = np.log((1 - settings.smoothing) * own + settings.smoothing * overall).T
    dataset.write_terms(job.output, log_probabilities=table)
    finish_hmm(job.output, "unigram-hmm", UnigramHmm, dataset, settings)


def finish_hmm(
    folder: Path, architecture: str, kind: type[TopicHmm], dataset: Dataset, settings: HmmSettings
) -> None:
    """Choose the emissions' weight with the model that inference will use, and complete its folder."""
    tops = np.argsort(-dataset.clusters(settings.topics).centres, axis=1, kind="stable")[:, :10]
    lines = ",\n".join(json.dumps([dataset.names[at] for at in top], ensure_ascii=False) for top in tops)
    write_atomic(folder / TOPIC_WORDS, f"[\n{lines}\n]\n")
    model = kind(ModelFolder(folder, architecture, asdict(settings) | {"needs_sound": False}))

    def prepare(programme: Result) -> Callable[[float], Scores]:
        emissions = model.emissions(programme.document, recording_of(programme))
        return lambda weight: topic_scores(weight * emissions, settings.stay)

    chosen = dataset.tune(prepare, weight=[settings.weight] if settings.weight else WEIGHTS)
    needs_sound = bool(dataset.train.heard.all())
    write_manifest(folder, architecture, asdict(settings) | {"needs_sound": needs_sound} | chosen)


class Targets(NamedTuple):
    """A split as a network learns from it: with each sentence's topic, and its sound if there is a fusion."""

    split: Split
    topics: np.ndarray
    sound: Sequences | None


def label(dataset: Dataset, settings: NetworkSettings, folder: Path) -> list[Targets]:
    """Return the training and dev targets. A dev story takes the nearest cluster (Tsunoo et al., 2.4)."""
    clusters, splits = dataset.clusters(settings.topics), (dataset.train, dataset.dev)
    labels = clusters.labels, clusters.nearest(dataset.dev.counts())
    sounds = (None, None) if settings.fusion == "none" else _sounds(dataset, settings.fusion, folder)
    return [
        Targets(split, np.repeat(topics, np.diff(split.edges)), sound)
        for split, topics, sound in zip(splits, labels, sounds, strict=True)
    ]


def _sounds(dataset: Dataset, fusion: str, folder: Path) -> tuple[Sequences, Sequences]:
    """Return the training and dev acoustic input, standardised, and save its moments with the model."""
    train, dev = dataset.train.acoustic_rows(fusion), dataset.dev.acoustic_rows(fusion)
    size = sum(map(len, train))
    if not size:
        raise InputError(f"{dataset.source}: no sentence lies within its programme's recording")
    mean = np.sum([part.sum(axis=0, dtype=float) for part in train], axis=0) / size
    deviation = np.sqrt(np.sum([((part - mean) ** 2).sum(axis=0) for part in train], axis=0) / size)
    deviation[deviation < 1e-6] = 1
    write_arrays(folder / SOUND, {"mean": mean, "deviation": deviation})
    return Sequences.of_arrays(train, mean, deviation), Sequences.of_arrays(dev, mean, deviation)


def fit_network(
    network: torch.nn.Module,
    draw_epoch: Callable[[np.random.Generator], Sequence[np.ndarray]],
    loss: Callable[[np.ndarray], torch.Tensor],
    dev_batches: Sequence[np.ndarray],
    dev_loss: Callable[[np.ndarray], torch.Tensor],
    settings: NetworkSettings,
    job: Job,
    **options: Any,
) -> None:
    """Run the epochs of Tsunoo et al. (2017), section 2.4. Each loss is a mean; `options` are of `Loop`."""

    def batches(epoch: int) -> Sequence[np.ndarray]:
        return draw_epoch(np.random.default_rng([job.seed, epoch]))

    def mean_dev_loss() -> float:
        total = sum(float(dev_loss(batch)) * batch.size for batch in dev_batches)
        return total / sum(batch.size for batch in dev_batches)

    kind = torch.optim.Adam if settings.optimiser == "adam" else torch.optim.SGD
    optimiser = kind(network.parameters(), lr=settings.learning_rate, fused=True)
    loop = Loop(network, loss, [optimiser], checkpoint=job.work / "epochs.pt", **options)
    loop.run_epochs(batches, mean_dev_loss, settings.epochs, settings.patience, settings.rate_decay)


def finish_network(
    folder: Path, name: str, kind: type[TopicHmm], dataset: Dataset, settings: HmmSettings, labels: np.ndarray
) -> None:
    """Complete a network's folder. The priors are the topics' shares of `labels`, with one more of each."""
    counts = np.bincount(labels, minlength=settings.topics) + 1
    dataset.write_terms(folder, log_priors=np.log(counts / counts.sum()))
    finish_hmm(folder, name, kind, dataset, settings)
