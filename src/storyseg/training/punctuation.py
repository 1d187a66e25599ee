"""Training the punctuation model: `python -m storyseg.training.punctuation CONFIG OUTPUT`."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from storyseg.corpus.load import load_corpus
from storyseg.document import Document
from storyseg.story import Result
from storyseg.text import punctuation
from storyseg.text.punctuation import FIRST_END, MARKS, PAUSE_EDGES, SUFFIXES, spelling
from storyseg.text.sentence_ends import sentence_ends
from storyseg.training.job import Count, Job, settings_from
from storyseg.training.loop import Loop, export_onnx
from storyseg.training.run import run_script
from storyseg.vocabulary import Vocabulary, locate_words
from storyseg.weights.folder import write_arrays, write_manifest

_ENDINGS = {"?": re.compile(r"[?？]"), "!": re.compile(r"[!！]"), "…": re.compile(r"…|\.\.")}
_COMMA = re.compile(r"[,;:–—](?=\W? )|[，、；：]")
_INNER_MARK = re.compile(r"[-.,/](?<=\w.)(?=\w)")
# Pauses made up for untimed text, after no mark, a comma and a sentence end: how often, and how long.
_PAUSE_CHANCE = np.array([0.05, 0.35, 0.8])
_PAUSE_MEDIAN = np.array([0.3, 0.35, 0.6])


@dataclass(frozen=True)
class Settings:
    shares: tuple[float, ...] = ()  # of each corpus in a batch; equal if empty
    vocabulary: Count = 21000
    embedding: Count = 64
    hidden: Count = 80
    steps: Count = 8000
    batch: Count = 64
    length: Count = 64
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


class Tagged(NamedTuple):
    """Punctuated text, with a row per word."""

    words: np.ndarray  # rows of a `Vocabulary`
    marks: np.ndarray  # the index in MARKS of what follows
    pauses: np.ndarray  # the seconds that follow; endless before another speaker
    heard: np.ndarray  # whether the pause comes from real times

    @classmethod
    def join(cls, parts: Iterable["Tagged"]) -> "Tagged":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def tag(programmes: Iterable[Result], vocabulary: Vocabulary) -> Tagged:
    """Join programmes. Every second one has its compounds taken apart, as some recognisers write them."""
    return Tagged.join(
        _tag(each.document, vocabulary, index % 2 == 1) for index, each in enumerate(programmes)
    )


def _tag(units: Document, vocabulary: Vocabulary, apart: bool) -> Tagged:
    text = units.text
    words, offsets = locate_words(_INNER_MARK.sub(" ", text) if apart else text)
    spoken = [index for index, word in enumerate(words) if word[:1].isalnum() or spelling(word)] or [0]
    words, offsets = [words[index] for index in spoken], offsets[spoken]

    def word_at(places: Iterable[int]) -> np.ndarray:
        return np.searchsorted(offsets, list(places), side="right") - 1

    marks = np.zeros(len(words), np.int64)
    marks[word_at(match.start() for match in _COMMA.finditer(text))] = MARKS.index(",")
    ends = sentence_ends(text)
    marks[word_at(end - 1 for end in ends)] = [_ending(text[max(end - 3, 0) : end]) for end in ends]
    marks[-1] = max(marks[-1], FIRST_END)
    pauses = np.roll(units.pauses_at(offsets), -1)
    heard, pauses = ~np.isnan(pauses), np.nan_to_num(pauses)
    pauses[word_at(units.offsets[1:-1][units.rows["opens"][1:] > 0] - 1)] = np.inf
    return Tagged(vocabulary.add(words), marks, pauses, heard)


def _ending(tail: str) -> int:
    return MARKS.index(next((mark for mark, pattern in _ENDINGS.items() if pattern.search(tail)), "."))


class Batches:
    """Random runs of words, each with all, some or none of its pauses."""

    def __init__(self, corpora: Sequence[Tagged], shares: np.ndarray, encoded: np.ndarray) -> None:
        self.shares, self.encoded = shares, encoded  # the network's two table rows for each spelling
        self.sizes = np.array([len(corpus.words) for corpus in corpora])
        self.words, self.marks, self.pauses, self.heard = Tagged.join(corpora)

    def draw(self, random: np.random.Generator, rows: int, length: int) -> list[torch.Tensor]:
        corpus = random.choice(len(self.sizes), (rows, 1), p=self.shares)
        size, first = self.sizes[corpus], (self.sizes.cumsum() - self.sizes)[corpus]
        at = first + (random.integers(size) + np.arange(length)) % size
        words, marks = self.encoded[self.words[at]], self.marks[at]
        words[random.random(at.shape) < 0.04, 0] = 0
        kind = np.minimum(marks, FIRST_END)
        made_up = random.lognormal(np.log(_PAUSE_MEDIAN[kind]), 0.5)
        made_up *= ~self.heard[at] & (random.random(at.shape) < _PAUSE_CHANCE[kind])
        kept = random.random(at.shape) < random.choice([0, 0.3, 1], (rows, 1), p=[0.6, 0.12, 0.28])
        pauses = np.where(kept, np.maximum(self.pauses[at], made_up), 0)
        return [torch.from_numpy(array) for array in (words, punctuation.pause_classes(pauses), marks)]


def commonest(corpora: Sequence[Tagged], shares: np.ndarray, vocabulary: Vocabulary, size: int) -> np.ndarray:
    """Return the sorted hashes of the words that training will meet most."""
    met: dict[str, float] = {}
    for corpus, share in zip(corpora, shares.tolist(), strict=True):
        for word, count in Counter(corpus.words.tolist()).items():
            key = spelling(vocabulary.spellings[word])
            met[key] = met.get(key, 0) + count * share / len(corpus.words)
    return np.unique(punctuation.hashes(sorted(met, key=met.__getitem__, reverse=True)[:size]))


def train(job: Job) -> None:
    settings, vocabulary = settings_from(Settings, job.settings), Vocabulary()
    shares = job.shares(settings.shares)
    corpora = [tag(load_corpus(path), vocabulary) for path in job.corpora]
    hashes = commonest(corpora, shares, vocabulary, settings.vocabulary)
    batches = Batches(corpora, shares, punctuation.encode(vocabulary.spellings, hashes))
    del corpora
    network = Network(len(hashes), settings)
    optimiser = torch.optim.AdamW(network.parameters(), settings.rate, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        settings.rate,
        settings.steps,
        pct_start=0.05,
        anneal_strategy="linear",
        cycle_momentum=False,
    )

    def loss(step: int) -> torch.Tensor:
        random = np.random.default_rng([job.seed, step])
        words, pauses, marks = batches.draw(random, settings.batch, settings.length)
        return nn.functional.cross_entropy(network(words, pauses).float().flatten(0, 1), marks.flatten())

    checkpoint = job.work / "punctuation.checkpoint"
    loop = Loop(network, loss, [optimiser], [schedule], bfloat16=settings.bfloat16, checkpoint=checkpoint)
    loop.run_steps(settings.steps, save_every=500)
    network.table = Int8Table(network.table.weight.detach())
    words, pauses, _ = batches.draw(np.random.default_rng(0), 2, 8)
    axes = {"words": (0, 1), "pauses": (0, 1)}
    export_onnx(network, {"words": words, "pauses": pauses}, ["marks"], axes, job.output / "network.onnx")
    write_arrays(job.output / "vocabulary.safetensors", {"hashes": hashes})
    write_manifest(job.output, "punctuation", asdict(settings))


if __name__ == "__main__":
    run_script(train)
