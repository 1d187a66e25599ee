"""The hierarchical RNN of Tsunoo et al. (2017), figures 1 and 2, and its training (sections 2.4 and 3.3)."""

from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn

from storyseg.papers.common import FRAMES, WORDS, caching
from storyseg.papers.fusion import WIDTHS, Sequences
from storyseg.papers.hmm import Hrnn
from storyseg.papers.training.dataset import Dataset, Several, Split
from storyseg.papers.training.hmm import NetworkSettings, Targets, finish_network, fit_network, label
from storyseg.training.job import Count, Job, settings_from
from storyseg.training.loop import export_onnx, has_fast_bfloat16
from storyseg.vocabulary import ranges

LEAST_STEPS = 20  # of an epoch, which a small set reaches with fewer programmes per batch
PROGRAMME_SENTENCES = 48


class Settings(NetworkSettings, frozen=True):
    """The defaults are the fast recipe; configs/hrnn-paper.toml has the paper's."""

    topics: Several = 150
    pooling: Literal["mean", "last"] = "mean"
    acoustic_units: Count = 32
    start: Literal["clusters", "uniform"] = "clusters"  # of the word table; the paper's is uniform
    clip: float = 0.5  # on the norm of the first RNN layer's gradient
    programme_sentences: int = PROGRAMME_SENTENCES  # of a pseudo-programme; 0 takes the mean of the real ones
    piece_sentences: int = 5  # the mean run in which a story is shuffled; 0 keeps it whole
    batch: Count = 12  # pseudo-programmes


class Pooled(nn.Module):
    """Equations 4, 10 and 11: a weighted sum of an RNN's states. `front` prepares each step."""

    def __init__(self, front: nn.Module, width: int, units: int) -> None:
        super().__init__()
        self.front, self.rnn = front, nn.RNN(width, units)

    def forward(self, steps: Tensor, weights: Tensor) -> Tensor:
        states, _ = self.rnn(self.front(steps))
        return (states * weights[:, :, None]).sum(0).reshape(-1, self.rnn.hidden_size)

    def embed(self, sequences: Sequences, pooling: str) -> Tensor:
        """Return a vector for each sentence: zeros for one without steps."""
        device = self.rnn.weight_hh_l0.device
        vectors = torch.zeros(len(sequences), self.rnn.hidden_size, device=device)
        for group in sequences.padded(pooling):
            rows, steps, weights = (torch.from_numpy(array).to(device) for array in group)
            vectors[rows] = self(steps, weights)
        return vectors


class Topics(nn.Module):
    """Equations 5 and 6. The input is sentences by programmes by features."""

    def __init__(self, width: int, units: int, topics: int, dropout: float) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, units, bidirectional=True)
        self.hidden = nn.Linear(2 * units + width, units)  # W_F, W_B and the bypass W_r, side by side
        self.output, self.dropout = nn.Linear(units, topics), nn.Dropout(dropout)

    def forward(self, sentences: Tensor) -> Tensor:
        sentences = self.dropout(sentences)
        both_ways, _ = self.lstm(sentences)
        hidden = self.hidden(torch.cat([both_ways, sentences], dim=-1)).sigmoid()
        return self.output(hidden).float().log_softmax(-1)


class Network(nn.Module):
    """The whole of figure 2. A sentence without sound gets a zero acoustic vector, as text has no frames."""

    def __init__(self, terms: int, settings: Settings) -> None:
        super().__init__()
        units, self.settings = settings.units, settings
        self.table = nn.Embedding(terms, units)
        self.words = Pooled(self.table, units, units)
        self.frames, acoustic = None, WIDTHS.get(settings.fusion, 0)
        if settings.fusion in ("sentence", "gap"):
            self.frames = Pooled(nn.Identity(), acoustic, settings.acoustic_units)
            acoustic = settings.acoustic_units
        self.topics = Topics(units + acoustic, units, settings.topics, settings.dropout)

    def forward(self, words: Sequences, sound: Sequences | None, programmes: int) -> Tensor:
        """Return the log posteriors of sentences that take turns among `programmes` of one length."""
        pooling = self.settings.pooling
        vectors = self.words.embed(words, pooling)
        if sound is not None:
            heard = self.frames.embed(sound, pooling) if self.frames else torch.from_numpy(sound.firsts())
            vectors = torch.cat([vectors, heard.to(vectors.device)], dim=1)
        return self.topics(vectors.reshape(-1, programmes, vectors.shape[1])).flatten(0, 1)

    def loss(self, targets: Targets, programmes: np.ndarray) -> Tensor:
        """Return the mean cross-entropy of programmes, each a row of sentences."""
        rows = programmes.T.ravel()
        sound = None if targets.sound is None else targets.sound[rows]
        found = self(Sequences.of_terms(targets.split.terms)[rows], sound, len(programmes))
        return nn.functional.nll_loss(found, torch.from_numpy(targets.topics[rows]).to(found.device))

    def adjust_gradients(self, batch: np.ndarray) -> None:
        """Clip the first RNN layer's. Under SGD, give the word table those of the summed loss.

        The paper does not say which loss it means. A term occurs in few sentences, so under the mean its row
        would hardly move at a rate of 1.
        """
        if self.settings.optimiser == "sgd" and self.table.weight.grad is not None:
            self.table.weight.grad *= batch.size
        for layer in filter(None, (self.words, self.frames)):
            nn.utils.clip_grad_norm_(layer.rnn.parameters(), self.settings.clip or np.inf)

    @torch.no_grad()
    def initialise(self, dataset: Dataset) -> None:
        for name, parameter in self.named_parameters():
            parameter.zero_() if "bias" in name else parameter.uniform_(-0.1, 0.1)
        if self.settings.start == "clusters":
            vectors = dataset.clusters(self.settings.topics).term_vectors(self.settings.units, dataset.seed)
            self.table.weight.copy_(0.5 * torch.from_numpy(vectors))
            self.words.rnn.weight_hh_l0.mul_(0.3)
            self.topics.output.weight.mul_(4)

    def export(self, folder: Path) -> None:
        layers = [(self.words, torch.zeros(3, 2, dtype=torch.int64), WORDS)]
        if self.frames:
            layers.append((self.frames, torch.zeros(3, 2, self.frames.rnn.input_size), FRAMES))
        for layer, steps, name in layers:
            inputs = {"steps": steps, "weights": torch.zeros(3, 2)}
            export_onnx(layer, inputs, ["vectors"], dict.fromkeys(inputs, (0, 1)), folder / name)
        inputs = {"sentences": torch.zeros(3, 1, self.topics.lstm.input_size)}
        export_onnx(self.topics, inputs, ["log_posteriors"], {"sentences": (0,)}, folder / "network.onnx")


def pseudo_programmes(split: Split, settings: Settings, random: np.random.Generator) -> list[np.ndarray]:
    """Shuffle the stories, those with sound apart from those without, and cut them into batches.

    Unlike the paper's, these programmes all have one length, so that none needs padding.
    """
    sizes = [len(programme.document) for programme in split.programmes if len(programme) > 1]
    length = settings.programme_sentences or round(np.mean(sizes) if sizes else PROGRAMME_SENTENCES)
    batches = []
    drawn = ~split.articles | (random.random(len(split.articles)) < settings.article_share)
    for heard in (True, False):
        order = random.permutation(np.flatnonzero(drawn & (split.heard == heard)))
        sentences = ranges(split.edges[order], np.diff(split.edges)[order])
        if settings.piece_sentences and not heard:  # a break inside a story does not sound like a boundary
            breaks = random.random(len(sentences)) < 1 / settings.piece_sentences
            starts = np.flatnonzero(np.isin(sentences, split.edges) | breaks)
            pieces = random.permutation(len(starts))
            sentences = sentences[ranges(starts[pieces], np.diff(starts, append=len(sentences))[pieces])]
        whole = len(sentences) // length
        rows = sentences[: whole * length].reshape(whole, length)
        step = int(np.clip(whole // LEAST_STEPS, 1, settings.batch))
        batches += [rows[first : first + step] for first in range(0, whole, step)]
        if whole < LEAST_STEPS and len(sentences) % length:
            batches.append(sentences[None, whole * length :])
    return [batches[index] for index in random.permutation(len(batches))]


@caching()
def train(job: Job) -> None:
    settings = settings_from(Settings, job.settings)
    dataset = Dataset.of(job, settings, settings.fusion != "none")
    fitted, dev = label(dataset, settings, job.output)
    network = Network(len(dataset.names), settings)
    network.initialise(dataset)
    draw_epoch = partial(pseudo_programmes, dataset.train, settings)
    dev_batches = [np.arange(start, stop)[None] for start, stop in pairwise(dataset.dev.programme_edges)]
    loss, dev_loss = partial(network.loss, fitted), partial(network.loss, dev)
    options = {"adjust": network.adjust_gradients, "bfloat16": has_fast_bfloat16(job.device)}
    fit_network(network.to(job.device), draw_epoch, loss, dev_batches, dev_loss, settings, job, **options)
    network.export(job.output)
    finish_network(job.output, "hrnn", Hrnn, dataset, settings, fitted.topics)
