"""Training the punctuation model: `python -m storyseg.training.punctuation CONFIG OUTPUT`."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
import torch
from torch import nn

from storyseg.corpus.load import load_corpus
from storyseg.text.punctuation import (
    FIRST_END,
    MARKS,
    PAUSE_EDGES,
    SUFFIXES,
    encode,
    hashes,
    pause_classes,
    spelling,
)
from storyseg.training.checkpoint import Checkpoint
from storyseg.training.job import Job, settings_from
from storyseg.training.loop import export_onnx
from storyseg.training.punctuation_data import Marked, mark_programmes
from storyseg.training.script import corpus_shares, run_script
from storyseg.weights.folder import write_arrays, write_manifest

log = logging.getLogger(__name__)
# Pauses made up for untimed text, after no mark, a comma and a sentence end: how often, and how long.
_PAUSE_CHANCE = np.array([0.05, 0.35, 0.8])
_PAUSE_MEDIAN = np.array([0.3, 0.35, 0.6])


@dataclass(frozen=True)
class Settings:
    shares: tuple[float, ...] = ()  # of each corpus in a batch; equal if empty
    vocabulary: int = 21000
    embedding: int = 64
    hidden: int = 80
    steps: int = 8000
    batch: int = 64
    length: int = 64
    rate: float = 0.006
    bfloat16: bool = False


class Network(nn.Module):
    """Word, suffix and pause vectors, a convolution and a BiLSTM; a mark is read off both sides of a gap."""

    def __init__(self, words: int, settings: Settings) -> None:
        super().__init__()
        size, hidden = settings.embedding, settings.hidden
        self.table: nn.Module = nn.Embedding(1 + SUFFIXES + words, size)
        self.pauses = nn.Embedding(len(PAUSE_EDGES) + 1, size)
        for vectors in (self.table, self.pauses):
            nn.init.normal_(vectors.weight, std=0.1)
        self.near = nn.Linear(3 * size, 96)
        self.lstm = nn.LSTM(96, hidden, batch_first=True, bidirectional=True)
        self.head = nn.Sequential(nn.Linear(4 * hidden, 96), nn.ReLU(), nn.Linear(96, len(MARKS)))

    def forward(self, words: torch.Tensor, pauses: torch.Tensor) -> torch.Tensor:
        vectors = self.table(words[..., 0]) + self.table(words[..., 1]) + self.pauses(pauses)
        padded = nn.functional.pad(vectors, (0, 0, 1, 1))
        states, _ = self.lstm(self.near(torch.cat([padded[:, :-2], vectors, padded[:, 2:]], 2)).relu())
        logits = self.head(torch.cat([states, nn.functional.pad(states[:, 1:], (0, 0, 0, 1))], 2))
        return logits if self.training else logits.softmax(2)


class Int8Table(nn.Module):
    """An embedding at a quarter of the size."""

    def __init__(self, weight: torch.Tensor) -> None:
        super().__init__()
        self.scale = float(weight.abs().max()) / 127
        self.register_buffer("rows", (weight / self.scale).round().to(torch.int8))

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return nn.functional.embedding(ids, self.rows).float() * self.scale


class Batches:
    """Random runs of words, each with all, some or none of its pauses."""

    def __init__(self, corpora: Sequence[Marked], shares: np.ndarray, vocabulary: np.ndarray) -> None:
        self.shares = shares
        self.sizes = np.array([len(corpus.words) for corpus in corpora])
        self.words = np.concatenate([encode(corpus.words, vocabulary) for corpus in corpora])
        self.marks = np.concatenate([corpus.marks for corpus in corpora])
        self.pauses = np.concatenate([corpus.pauses for corpus in corpora])
        self.heard = np.concatenate([corpus.heard for corpus in corpora])

    def draw(self, random: np.random.Generator, rows: int, length: int) -> list[torch.Tensor]:
        corpus = random.choice(len(self.sizes), (rows, 1), p=self.shares)
        size, first = self.sizes[corpus], (self.sizes.cumsum() - self.sizes)[corpus]
        at = first + (random.integers(size) + np.arange(length)) % size
        words, marks = self.words[at], self.marks[at]
        words[random.random(at.shape) < 0.04, 0] = 0
        kind = np.minimum(marks, FIRST_END)
        made_up = random.lognormal(np.log(_PAUSE_MEDIAN[kind]), 0.5)
        made_up *= ~self.heard[at] & (random.random(at.shape) < _PAUSE_CHANCE[kind])
        kept = random.random(at.shape) < random.choice([0, 0.3, 1], (rows, 1), p=[0.6, 0.12, 0.28])
        pauses = np.where(kept, np.maximum(self.pauses[at], made_up), 0)
        return [torch.from_numpy(array) for array in (words, pause_classes(pauses), marks)]


def choose_vocabulary(corpora: Sequence[Marked], shares: np.ndarray, size: int) -> np.ndarray:
    """Return the sorted hashes of the words that training will meet most."""
    met: dict[str, float] = {}
    for corpus, share in zip(corpora, shares.tolist(), strict=True):
        for word, count in Counter(corpus.words).items():
            key = spelling(word)
            met[key] = met.get(key, 0) + count * share / len(corpus.words)
    return np.unique(hashes(sorted(met, key=met.__getitem__, reverse=True)[:size]))


def train(job: Job) -> None:
    settings = settings_from(Settings, job.settings)
    shares = corpus_shares(job, settings.shares)
    corpora = [mark_programmes(load_corpus(path)) for path in job.corpora]
    vocabulary = choose_vocabulary(corpora, shares, settings.vocabulary)
    batches = Batches(corpora, shares, vocabulary)
    del corpora
    network = Network(len(vocabulary), settings)
    optimiser = torch.optim.AdamW(network.parameters(), settings.rate, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        settings.rate,
        settings.steps,
        pct_start=0.05,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    checkpoint = Checkpoint(job.work / "punctuation.pt", network, optimiser, schedule)
    losses = []
    for step in range(checkpoint.restore().get("step", 0), settings.steps):
        words, pauses, marks = batches.draw(
            np.random.default_rng([job.seed, step]), settings.batch, settings.length
        )
        with torch.autocast("cpu", enabled=settings.bfloat16):
            logits = network(words, pauses)
        loss = nn.functional.cross_entropy(logits.float().flatten(0, 1), marks.flatten())
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if (step + 1) % 500 == 0:
            log.info("step %d of %d: loss %.4f", step + 1, settings.steps, np.mean(losses[-500:]))
            checkpoint.save(step=step + 1)
    network.table = Int8Table(network.table.weight.detach())
    words, pauses, _ = batches.draw(np.random.default_rng(0), 2, 8)
    axes = {"words": (0, 1), "pauses": (0, 1)}
    export_onnx(network, {"words": words, "pauses": pauses}, ["marks"], axes, job.output / "network.onnx")
    write_arrays(job.output / "vocabulary.safetensors", {"hashes": vocabulary})
    write_manifest(job.output, "punctuation", asdict(settings))


if __name__ == "__main__":
    run_script(train)
