"""The network of Yu et al. (2016), section 2.2, and its training, for which the paper gives no recipe."""

from functools import partial
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from storyseg.papers.common import caching, chunks
from storyseg.papers.fusion import WIDTHS
from storyseg.papers.hmm import DnnHmm, windows
from storyseg.papers.training.dataset import Dataset
from storyseg.papers.training.hmm import NetworkSettings, Targets, finish_network, fit_network, label
from storyseg.training.job import Count, Job, settings_from
from storyseg.training.loop import export_onnx
from storyseg.vocabulary import ranges

LEAST_STEPS = 60  # of an epoch, which a small corpus reaches with smaller batches
DEV_WINDOWS = 20_000


class Settings(NetworkSettings, frozen=True):
    fusion: Literal["none", "statistics"] = "none"
    context: int = 60  # the paper's T'
    layers: Count = 2
    variance_floor: float = 1e-3  # a departure: it keeps a rare term from being scaled up a thousandfold
    batch: Count = 1024
    stride: Count = 10  # an epoch draws one window per this many words


class Network(nn.Module):
    """Equations 6 to 8. The bag of words is never built: the first layer sums the rows of its words.

    Normalising the bag is then a scale on each row, and one shift of the sum.
    """

    def __init__(self, mean: np.ndarray, deviation: np.ndarray, settings: Settings) -> None:
        super().__init__()
        units = settings.units
        self.rows = nn.Parameter(torch.zeros(len(mean), units))
        self.bias = nn.Parameter(torch.zeros(units))
        self.scale = nn.Buffer(torch.tensor(1 / deviation, dtype=torch.float32))
        self.shift = nn.Buffer(torch.tensor(mean / deviation, dtype=torch.float32))
        self.sound = nn.Linear(WIDTHS["statistics"], units, bias=False) if settings.fusion != "none" else None
        sizes = [units] * (settings.layers - 1) + [settings.topics]
        layers = [(nn.Sigmoid(), nn.Linear(units, size)) for size in sizes]
        self.above = nn.Sequential(*(part for layer in layers for part in layer))
        for _, linear in layers:
            nn.init.xavier_uniform_(linear.weight, gain=4)  # the gain that suits sigmoids
            linear.bias.data = -linear.weight.data.sum(dim=1) / 2
        self.dropout = settings.dropout

    def forward(self, ids: Tensor, starts: Tensor, stops: Tensor, statistics: Tensor | None = None) -> Tensor:
        """For windows that overlap, as in inference: each sum is a difference of running sums."""
        running = functional.pad((self.rows[ids] * self.scale[ids, None]).cumsum(0), (0, 0, 1, 0))
        return self._posteriors((running[stops] - running[starts]) / (stops - starts)[:, None], statistics)

    def apart(self, ids: Tensor, sizes: Tensor, statistics: Tensor | None) -> Tensor:
        """For windows drawn at random and laid end to end. Dropout removes whole words, or it overfits."""
        weights = self.scale[ids] / sizes.repeat_interleave(sizes)
        weights = functional.dropout(weights, self.dropout, self.training)
        sums = functional.embedding_bag(
            ids, self.rows, sizes.cumsum(0) - sizes, mode="sum", per_sample_weights=weights
        )
        return self._posteriors(sums, statistics)

    def _posteriors(self, sums: Tensor, statistics: Tensor | None) -> Tensor:
        # The bias can make any shift, so the shift passes no gradient: it would touch every row.
        first = sums - (self.shift @ self.rows).detach() + self.bias
        return self.above(first if self.sound is None else first + self.sound(statistics)).log_softmax(-1)


class WordStream:
    """The words of a split end to end, each with its story's topic."""

    def __init__(self, targets: Targets, context: int, seed: int) -> None:
        split, self.context = targets.split, context
        # Programmes keep their own order inside; shuffling them puts unrelated articles side by side.
        order = np.random.default_rng(seed).permutation(len(split.programmes))
        edges = split.terms.offsets[split.programme_edges]
        words = ranges(edges[order], np.diff(edges)[order])
        self.ids, self.sentences = split.terms.ids[words], split.terms.sentences[words]
        self.topics = targets.topics[self.sentences]
        self.articles = np.repeat(split.articles, np.diff(split.edges))[self.sentences]
        self.statistics = None if targets.sound is None else targets.sound.firsts()

    def loss(self, network: Network, positions: np.ndarray) -> Tensor:
        """Return the mean cross-entropy of the windows around some words."""
        tensor = partial(torch.as_tensor, device=network.bias.device)
        starts, stops = windows(positions, self.context, len(self.ids))
        sound = None if self.statistics is None else tensor(self.statistics[self.sentences[positions]])
        found = network.apart(tensor(self.ids[ranges(starts, stops - starts)]), tensor(stops - starts), sound)
        return functional.nll_loss(found, tensor(self.topics[positions]))


def bag_moments(ids: np.ndarray, terms: int, context: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean and variance of each term's share of a window, over windows laid end to end."""
    size = context // 2 * 2 + 1
    cells, counts = np.unique(np.arange(len(ids)) // size * terms + ids, return_counts=True)
    mean = np.bincount(ids, minlength=terms) / len(ids)
    return mean, np.maximum(np.bincount(cells % terms, counts**2, terms) / size / len(ids) - mean**2, 0)


@caching()
def train(job: Job) -> None:
    settings = settings_from(Settings, job.settings)
    fit(Dataset.of(job, settings, settings.fusion != "none"), settings, job)


def fit(dataset: Dataset, settings: Settings, job: Job) -> None:
    targets = label(dataset, settings, job.output)
    fitted, dev = (WordStream(each, settings.context, job.seed) for each in targets)
    mean, variance = bag_moments(fitted.ids, len(dataset.names), settings.context)
    network = Network(mean, np.sqrt(variance + settings.variance_floor + 1e-12), settings).to(job.device)

    def draw_epoch(random: np.random.Generator) -> list[np.ndarray]:
        chances = np.where(fitted.articles, settings.article_share, 1) / settings.stride
        drawn = random.permutation(np.flatnonzero(random.random(len(chances)) < chances))
        batches = np.array_split(drawn, max(len(drawn) // settings.batch, LEAST_STEPS))
        return [batch for batch in batches if len(batch)]

    positions = np.arange(0, len(dev.ids), len(dev.ids) // DEV_WINDOWS + 1)
    dev_batches = [positions[part] for part in chunks(len(positions))]
    loss, dev_loss = partial(fitted.loss, network), partial(dev.loss, network)
    fit_network(network, draw_epoch, loss, dev_batches, dev_loss, settings, job)
    inputs = {"ids": torch.tensor([0, 0, 0]), "starts": torch.tensor([0, 1]), "stops": torch.tensor([2, 3])}
    if network.sound is not None:
        inputs["statistics"] = torch.zeros(2, WIDTHS["statistics"])
    export_onnx(network, inputs, ["log_posteriors"], dict.fromkeys(inputs, (0,)), job.output / "network.onnx")
    finish_network(job.output, "dnn-hmm", DnnHmm, dataset, settings, fitted.topics)
