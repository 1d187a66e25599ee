"""Training the hierarchical RNN (Tsunoo et al. 2017, sections 2.4 and 3.3)."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from torch import nn

from storyseg.models.hrnn import FRAMES, WORDS, Hrnn
from storyseg.models.memory import remembering
from storyseg.models.sequences import POOLINGS, Sequences
from storyseg.text.terms import ranges
from storyseg.training.job import Job, settings_from
from storyseg.training.loop import export_onnx
from storyseg.training.precision import fast_precision
from storyseg.training.topics.descent import descend, scaled_sound
from storyseg.training.topics.hierarchy import Hierarchy
from storyseg.training.topics.hmm import finish_hmm, log_priors
from storyseg.training.topics.material import Material, Stories, load_material
from storyseg.training.topics.settings import NetworkSettings, at_least, one_of

LEAST_STEPS = 20  # of an epoch, which a small set reaches with fewer programmes a batch


@dataclass(frozen=True)
class Settings(NetworkSettings):
    """The defaults are the fast recipe; configs/hrnn-paper.toml has the paper's."""

    topics: int = 150
    pooling: str = "mean"
    acoustic_units: int = 32
    start: str = "clusters"  # or "uniform", the paper's
    clip: float = 0.5  # on the norm of the first RNN layer's gradient
    programme_sentences: int = 48  # of a pseudo-programme; 0 takes the mean of the real ones
    piece_sentences: int = 5  # the mean run in which a story is shuffled; 0 keeps it whole
    batch: int = 12  # pseudo-programmes

    def __post_init__(self) -> None:
        super().__post_init__()
        one_of("pooling", self.pooling, POOLINGS)
        one_of("start", self.start, ["clusters", "uniform"])
        at_least(1, self, "acoustic_units", "batch")


class Lessons:
    """Sentences with their words, their sound and their story's topic."""

    def __init__(self, stories: Stories, topics: np.ndarray, sound: Sequences | None) -> None:
        self.words, self.sound = Sequences.of_terms(stories.terms), sound
        self.topics = np.repeat(topics, np.diff(stories.edges))

    def loss(self, network: Hierarchy, programmes: np.ndarray, settings: Settings) -> torch.Tensor:
        """Return the mean cross-entropy of programmes, each a row of sentences."""
        rows, device = programmes.T.ravel(), network.table.weight.device
        sound = None if self.sound is None else self.sound[rows]
        with fast_precision(device.type):
            found = network(self.words[rows], sound, len(programmes), settings.pooling)
        return nn.functional.nll_loss(found, torch.from_numpy(self.topics[rows]).to(device))


def pseudo_programmes(stories: Stories, settings: Settings, random: np.random.Generator) -> list[np.ndarray]:
    """Shuffle the stories, those with sound apart from those without, and cut them into batches."""
    sizes = [len(example.sentences) for example in stories.examples if len(example.starts) > 1]
    length = settings.programme_sentences or round(np.mean(sizes) if sizes else Settings.programme_sentences)
    batches = []
    drawn = ~stories.articles | (random.random(len(stories)) < settings.article_share)
    for heard in (True, False):
        order = random.permutation(np.flatnonzero(drawn & (stories.heard == heard)))
        sentences = ranges(stories.edges[order], np.diff(stories.edges)[order])
        if settings.piece_sentences and not heard:  # a break inside a story does not sound like a boundary
            breaks = random.random(len(sentences)) < 1 / settings.piece_sentences
            starts = np.flatnonzero(np.isin(sentences, stories.edges) | breaks)
            pieces = random.permutation(len(starts))
            sentences = sentences[ranges(starts[pieces], np.diff(starts, append=len(sentences))[pieces])]
        whole = len(sentences) // length
        rows = sentences[: whole * length].reshape(whole, length)
        step = int(np.clip(whole // LEAST_STEPS, 1, settings.batch))
        batches += [rows[first : first + step] for first in range(0, whole, step)]
        if whole < LEAST_STEPS and len(sentences) % length:
            batches.append(sentences[None, whole * length :])
    return [batches[index] for index in random.permutation(len(batches))]


def initialise(network: Hierarchy, material: Material, settings: Settings) -> None:
    with torch.no_grad():
        for name, parameter in network.named_parameters():
            parameter.zero_() if "bias" in name else parameter.uniform_(-0.1, 0.1)
        if settings.start == "clusters":
            vectors = material.clusters(settings.topics).term_vectors(settings.units, material.seed)
            network.table.weight.copy_(0.5 * torch.from_numpy(vectors))
            network.words.rnn.weight_hh_l0.mul_(0.3)
            network.topics.output.weight.mul_(4)


@remembering()
def train(job: Job) -> None:
    settings = settings_from(Settings, job.settings)
    fit(load_material(job, settings, settings.fusion != "none"), settings, job)


def fit(material: Material, settings: Settings, job: Job) -> None:
    clusters, fusion = material.clusters(settings.topics), settings.fusion
    sounds = scaled_sound(material, fusion, job) if fusion != "none" else (None, None)
    fitted = Lessons(material.train, clusters.labels, sounds[0])
    checked = Lessons(material.dev, clusters.nearest(material.dev.counts), sounds[1])
    sizes = len(material.vocabulary), settings.topics, settings.units
    network = Hierarchy(*sizes, fusion, settings.acoustic_units, settings.dropout)
    initialise(network, material, settings)
    network.to(job.device)

    def dev_loss() -> float:
        programmes = [np.arange(start, stop)[None] for start, stop in pairwise(material.dev.example_edges)]
        total = sum(float(checked.loss(network, rows, settings)) * rows.size for rows in programmes)
        return total / len(checked.topics)

    def adjust(batch: np.ndarray) -> None:
        if settings.optimiser == "sgd" and network.table.weight.grad is not None:
            # A term occurs in few sentences. Under the mean loss its row would hardly move at a rate of 1.
            network.table.weight.grad *= batch.size
        for layer in filter(None, (network.words, network.frames)):
            nn.utils.clip_grad_norm_(layer.rnn.parameters(), settings.clip or np.inf)

    descend(
        network,
        lambda random: pseudo_programmes(material.train, settings, random),
        lambda batch: fitted.loss(network, batch, settings),
        dev_loss,
        settings,
        job,
        adjust,
    )
    _export(network, job.output)
    arrays = {"log_priors": log_priors(fitted.topics, settings.topics)}
    finish_hmm(job.output, "hrnn", Hrnn, material, settings, arrays)


def _export(network: Hierarchy, folder: Path) -> None:
    layers = [(network.words, torch.zeros(3, 2, dtype=torch.int64), WORDS)]
    if network.frames:
        layers.append((network.frames, torch.zeros(3, 2, network.frames.rnn.input_size), FRAMES))
    for layer, steps, name in layers:
        inputs = {"steps": steps, "weights": torch.zeros(3, 2)}
        export_onnx(layer, inputs, ["vectors"], dict.fromkeys(inputs, (0, 1)), folder / name)
    inputs = {"sentences": torch.zeros(3, 1, network.topics.lstm.input_size)}
    export_onnx(network.topics, inputs, ["log_posteriors"], {"sentences": (0,)}, folder / "network.onnx")
