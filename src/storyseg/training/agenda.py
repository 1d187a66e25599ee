"""Fit the agenda model, as a conditional random field over the alignments of titles with sentences.

    python -m storyseg.training.agenda configs/agenda.toml FOLDER

A programme's titles are its agenda. Items are taken out and others put in, afresh for each step, so that the
model also learns which items never came up and which talk has no item.
"""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from scipy.linalg import block_diag
from torch import Tensor, nn

from storyseg.corpus.load import load_corpus
from storyseg.corpus.reference import in_sentences
from storyseg.decoding.agenda import relative_sizes
from storyseg.decoding.alignment import posterior
from storyseg.decoding.decode import Scorer, start_probabilities
from storyseg.errors import ModelError
from storyseg.models.agenda import features
from storyseg.models.agenda.model import ARRAYS, INSIDE_WORDS, item_scores
from storyseg.models.registry import load_model
from storyseg.story import Result
from storyseg.training.job import Chance, Count, Job, settings_from
from storyseg.training.loop import Loop
from storyseg.training.run import run_script
from storyseg.weights.folder import write_arrays, write_manifest

log = logging.getLogger(__name__)
UNTITLED = "Other"
_ABSENT_ITEMS = 3  # that are prepared for each programme
_GAP_SHARE = 0.2  # of the stories that an agenda with gaps lacks
_SHORT = 0.4  # of the mean length of a story


@dataclass(frozen=True)
class Settings:
    model: str = "base"  # gives the chance of a start; it should not have been trained on the corpora
    shares: tuple[float, ...] = ()
    per_group: tuple[Count, ...] = ()  # for each corpus, the most programmes of one show
    max_cells: Count = 25_000  # stories times sentences, above which a programme is passed over
    width: Count = 48
    hidden: Count = 24
    networks: Count = 1  # that are fitted apart and then averaged
    steps: Count = 9000  # for each
    rate: float = 0.004
    decay: float = 0.1
    no_short_end: Chance = 0.5  # that the agenda lacks a short first or last story, such as a greeting,
    no_long_end: Chance = 0.12  # or a long one,
    gaps: Chance = 0.15  # or some stories in between,
    additions: Chance = 0.3  # or that it has items of another programme


class Example(NamedTuple):
    """A programme. The rows of `items` and `pairs` are for its stories, and then for absent items."""

    words: np.ndarray
    starts: np.ndarray
    sentences: np.ndarray
    items: np.ndarray
    pairs: np.ndarray


class Network(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.sentences = nn.Linear(features.SENTENCE_WIDTH, settings.width)
        self.places = nn.Linear(features.PLACE_WIDTH, settings.width)
        self.items = nn.Linear(features.ITEM_WIDTH, settings.width)
        self.pairs = nn.Linear(features.PAIR_WIDTH, settings.width)
        self.hidden = nn.Linear(settings.width, settings.hidden)
        self.outputs = nn.Linear(settings.hidden, 3)

    def forward(self, sentences: Tensor, places: Tensor, items: Tensor, pairs: Tensor) -> Tensor:
        inputs = (
            self.pairs(pairs) + self.sentences(sentences) + (self.places(places) + self.items(items))[:, None]
        )
        return self.outputs(self.hidden(inputs.relu_()).relu_())


def read_examples(
    path: Path, scorer: Scorer, per_group: int | None, max_cells: int, random: np.random.Generator
) -> Iterator[Example]:
    """Yield programmes of each show. Their absent items are titles from the same show."""
    groups: dict[str | None, list[Result]] = defaultdict(list)
    for reference in load_corpus(path):
        if len(reference) > 1 and any(story.title for story in reference):
            groups[reference.group].append(reference)
    for references in groups.values():
        titles = {story.title for reference in references for story in reference} - {""}
        for index in random.permutation(len(references))[:per_group]:
            reference = in_sentences(references[index])
            if len(reference) * len(reference.document) <= max_cells:
                others = sorted(titles - {story.title for story in reference})
                absent = [others[at] for at in random.permutation(len(others))[:_ABSENT_ITEMS]]
                yield _example(reference, absent, scorer)


def _example(reference: Result, absent: Sequence[str], scorer: Scorer) -> Example:
    document = reference.document
    programme = features.Programme(document, start_probabilities(scorer.score(document), document))
    titles = [*(story.title or UNTITLED for story in reference), *absent]
    items, pairs = zip(*map(programme.item_features, titles), strict=True)
    sentences = programme.sentence_features()
    starts = np.array(reference.starts)
    return Example(programme.words, starts, sentences, np.array(items), np.array(pairs, np.float16))


def draw_agenda(example: Example, settings: Settings, random: np.random.Generator) -> list[int]:
    """Return the rows of an example that make an agenda, in order."""
    count = len(example.starts)
    listed = random.random(count) >= (_GAP_SHARE if random.random() < settings.gaps else 0)
    lengths = np.add.reduceat(example.words, example.starts)
    is_short = lengths[[0, -1]] < _SHORT * lengths.mean()
    listed[[0, -1]] = random.random(2) >= np.where(is_short, settings.no_short_end, settings.no_long_end)
    rows = np.flatnonzero(listed).tolist() or list(range(count))
    if random.random() < settings.additions:
        absent = random.permutation(np.arange(count, len(example.items)))
        for row in absent[: random.integers(1, _ABSENT_ITEMS + 1)]:
            rows.insert(random.integers(len(rows) + 1), row)
    return rows


def true_runs(example: Example, rows: Sequence[int]) -> list[tuple[int, int, int]]:
    """Return the row among the scores, the start and the stop of each run. An item takes in unlisted talk."""
    count, size = len(example.starts), len(example.words)
    stories = [(place, row) for place, row in enumerate(rows, 1) if row < count]
    if stories[0][1] > 0:
        stories.insert(0, (0, 0))
    if stories[-1][1] < count - 1:
        stories.append((len(rows) + 1, stories[-1][1] + 1))
    starts = [int(example.starts[row]) for _, row in stories]
    return list(zip((place for place, _ in stories), starts, [*starts[1:], size], strict=True))


def loss_of(network: Network, example: Example, rows: Sequence[int]) -> Tensor:
    """Return the negative log probability of the true alignment, per story."""
    # The talk before the agenda and the talk after it have no words to match: their rows are zero.
    items = nn.functional.pad(torch.from_numpy(example.items[rows]), (0, 0, 1, 1))
    pairs = nn.functional.pad(torch.from_numpy(example.pairs[rows]).float(), (0, 0, 0, 0, 1, 1))
    places = torch.from_numpy(features.place_features(len(rows), example.words.sum()))
    outputs = network(torch.from_numpy(example.sentences), places, items, pairs)
    scores, sizes = (
        item_scores(outputs.detach().numpy(), example.words),
        relative_sizes(example.words, len(rows)),
    )
    expected = posterior(scores, sizes)
    # The gradient by each score is the expected count of its event less the true one.
    first, last, inside, loss = expected.first, expected.last, expected.inside, expected.log_total
    runs = true_runs(example, rows)
    for row, start, stop in runs:
        first[row, start] -= 1
        last[row, stop - 1] -= 1
        inside[row, start:stop] -= 1
        loss -= scores.first[row, start] + scores.last[row, stop - 1] + scores.inside[row, start:stop].sum()
        loss -= np.log(sizes[start:stop].sum())
    before = np.pad(last[:, :-1], ((0, 0), (1, 0)))
    gradient = np.stack([first, before, inside * (example.words / INSIDE_WORDS)], axis=2)
    gradient[np.abs(gradient) < 1e-12] = 0  # subnormal numbers are slow
    linear = (outputs * torch.from_numpy(gradient).float()).sum()
    return (linear - linear.detach() + loss) / len(runs)


def fit(corpora: Sequence[Sequence[Example]], shares: np.ndarray, settings: Settings, seed: int) -> Network:
    torch.manual_seed(seed)
    network = Network(settings)

    def loss(step: int) -> Tensor:
        random = np.random.default_rng([seed, step])
        examples = corpora[random.choice(len(corpora), p=shares)]
        example = examples[int(random.integers(len(examples)))]
        return loss_of(network, example, draw_agenda(example, settings, random))

    optimiser = torch.optim.AdamW(
        network.parameters(), settings.rate, weight_decay=settings.decay, fused=True
    )
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, settings.steps)
    Loop(network, loss, [optimiser], [schedule], clip=5).run_steps(settings.steps, save_every=1000)
    return network


def averaged(networks: Sequence[Mapping[str, np.ndarray]]) -> dict[str, np.ndarray]:
    """Return the weights of one wider network, whose outputs are the mean of those of several."""
    arrays = {}
    for name in networks[0]:
        parts = [network[name] for network in networks]
        if name == "hidden.weight":
            arrays[name] = block_diag(*parts)
        elif name == "outputs.weight":
            arrays[name] = np.concatenate(parts, axis=1) / len(parts)
        else:
            arrays[name] = np.mean(parts, axis=0) if name == "outputs.bias" else np.concatenate(parts)
    return arrays


def train(job: Job) -> None:
    settings = settings_from(Settings, job.settings)
    if settings.per_group and len(settings.per_group) != len(job.corpora):
        raise ModelError(f"per_group has {len(settings.per_group)} numbers for {len(job.corpora)} corpora")
    shares, scorer, corpora = job.shares(settings.shares), load_model(settings.model), []
    for index, path in enumerate(job.corpora):
        most = settings.per_group[index] if settings.per_group else None
        random = np.random.default_rng([job.seed, index])
        corpora.append(list(read_examples(path, scorer, most, settings.max_cells, random)))
        if not corpora[-1]:
            raise ModelError(f"{path}: has no programme of several titled stories within max_cells")
        log.info("%s: %d programmes", path, len(corpora[-1]))
    seeds = [(job.seed + at) % 2**64 for at in range(settings.networks)]
    states = [fit(corpora, shares, settings, seed).state_dict() for seed in seeds]
    write_arrays(job.output / ARRAYS, averaged([{k: v.numpy() for k, v in each.items()} for each in states]))
    write_manifest(job.output, "agenda", asdict(settings))


if __name__ == "__main__":
    run_script(train)
