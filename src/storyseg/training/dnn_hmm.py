"""The network of Yu et al. (2016), section 2.2, and its training."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from storyseg.models.dnn_hmm import TopicDnn, windows
from storyseg.models.fusion import WIDTHS
from storyseg.models.memory import remembering
from storyseg.models.topic_hmm import slices
from storyseg.text.terms import ranges
from storyseg.training.job import Job, settings_from
from storyseg.training.loop import export_onnx
from storyseg.training.topics.descent import descend, scaled_sound
from storyseg.training.topics.hmm import finish_hmm, log_priors
from storyseg.training.topics.material import Material, Stories, load_material
from storyseg.training.topics.settings import NetworkSettings, at_least, one_of

LEAST_STEPS = 60  # of an epoch, which a small corpus reaches with smaller batches
DEV_WINDOWS = 20_000


@dataclass(frozen=True)
class Settings(NetworkSettings):
    context: int = 60  # the paper's T'
    layers: int = 2
    variance_floor: float = 1e-3  # keeps a rare term from being scaled up a thousandfold
    batch: int = 1024
    stride: int = 10  # an epoch draws one window for this many words

    def __post_init__(self) -> None:
        super().__post_init__()
        one_of("fusion", self.fusion, ["none", "statistics"])
        at_least(1, self, "layers", "batch", "stride")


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
        """For windows drawn at random and laid end to end. Dropout removes whole words."""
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


class Stream:
    """The words of some stories end to end, each with its story's topic."""

    def __init__(
        self, stories: Stories, topics: np.ndarray, statistics: np.ndarray | None, seed: int
    ) -> None:
        # Programmes keep their own order inside; shuffling them puts unrelated articles side by side.
        order = np.random.default_rng(seed).permutation(len(stories.examples))
        edges = stories.terms.offsets[stories.example_edges]
        words = ranges(edges[order], np.diff(edges)[order])
        self.ids, self.owners = stories.terms.ids[words], stories.terms.owners[words]
        story = np.searchsorted(stories.edges, self.owners, side="right") - 1
        self.topics, self.articles, self.statistics = topics[story], stories.articles[story], statistics

    def loss(self, network: Network, positions: np.ndarray, context: int) -> Tensor:
        def tensor(array: np.ndarray) -> Tensor:
            return torch.from_numpy(array).to(network.bias.device)

        starts, stops = windows(positions, context, len(self.ids))
        sound = None if self.statistics is None else tensor(self.statistics[self.owners[positions]])
        found = network.apart(tensor(self.ids[ranges(starts, stops - starts)]), tensor(stops - starts), sound)
        return functional.nll_loss(found, tensor(self.topics[positions]))


def bag_moments(ids: np.ndarray, terms: int, context: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean and variance of each term's share of a window, over windows laid end to end."""
    size = context // 2 * 2 + 1
    cells, counts = np.unique(np.arange(len(ids)) // size * terms + ids, return_counts=True)
    mean = np.bincount(ids, minlength=terms) / len(ids)
    return mean, np.maximum(np.bincount(cells % terms, counts**2, terms) / size / len(ids) - mean**2, 0)


@remembering()
def train(job: Job) -> None:
    settings = settings_from(Settings, job.settings)
    fit(load_material(job, settings, settings.fusion != "none"), settings, job)


def fit(material: Material, settings: Settings, job: Job) -> None:
    clusters, context = material.clusters(settings.topics), settings.context
    sounds = scaled_sound(material, settings.fusion, job) if settings.fusion != "none" else (None, None)
    statistics = [sound.firsts() if sound else None for sound in sounds]
    fitted = Stream(material.train, clusters.labels, statistics[0], job.seed)
    checked = Stream(material.dev, clusters.nearest(material.dev.counts), statistics[1], job.seed)
    mean, variance = bag_moments(fitted.ids, len(material.vocabulary), context)
    network = Network(mean, np.sqrt(variance + settings.variance_floor + 1e-12), settings).to(job.device)

    def draw_epoch(random: np.random.Generator) -> list[np.ndarray]:
        chances = np.where(fitted.articles, settings.article_share, 1) / settings.stride
        drawn = random.permutation(np.flatnonzero(random.random(len(chances)) < chances))
        batches = np.array_split(drawn, max(len(drawn) // settings.batch, LEAST_STEPS))
        return [batch for batch in batches if len(batch)]

    def dev_loss() -> float:
        positions = np.arange(0, len(checked.ids), len(checked.ids) // DEV_WINDOWS + 1)
        parts = [positions[part] for part in slices(len(positions))]
        return sum(float(checked.loss(network, part, context)) * len(part) for part in parts) / len(positions)

    descend(network, draw_epoch, lambda batch: fitted.loss(network, batch, context), dev_loss, settings, job)
    inputs = {"ids": torch.tensor([0, 0, 0]), "starts": torch.tensor([0, 1]), "stops": torch.tensor([2, 3])}
    if network.sound is not None:
        inputs["statistics"] = torch.zeros(2, WIDTHS["statistics"])
    export_onnx(network, inputs, ["log_posteriors"], dict.fromkeys(inputs, (0,)), job.output / "network.onnx")
    arrays = {"log_priors": log_priors(fitted.topics, settings.topics)}
    finish_hmm(job.output, "dnn-hmm", TopicDnn, material, settings, arrays)
