"""Batches: each row holds stretches of real or made-up programmes, some of their evidence withheld."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np
import torch

from storyseg.models.boundary.inputs import PAUSES, SPEAKERS, Reading, network_inputs, pause_columns
from storyseg.story import KINDS, Result
from storyseg.training.boundary.data import Subset, subset_of
from storyseg.training.boundary.recipe import Recipe, Source
from storyseg.vocabulary import edges, lengths

T = TypeVar("T")
Arrays = dict[str, np.ndarray]
Tensors = dict[str, torch.Tensor]
UNKNOWN_KIND = -1

_NEIGHBOURHOOD = 6  # stories
_MOST_LOST = 0.6
_MIDDLE_FILLERS = 0.12  # of the gaps between stories
_PLACE_EDGES = np.array([0, 15, 30, 60, 120, 250, 500])  # words
_MADE_UP_PAUSES = 0.2
_WITHHELD = ((PAUSES, 0.4), (SPEAKERS, 0.55))


class Sample(NamedTuple):
    """A programme to train on."""

    rows: np.ndarray  # its sentences, as `Sampler` numbers them
    starts: np.ndarray  # whether a story starts at each
    whole: bool = False  # in its real order, so that pauses and speakers hold
    real: range | None = None  # the programme, if it is unchanged


class Sampler:
    """Draws real programmes, and ones made up of their stories. It numbers all the sentences in order."""

    def __init__(self, subsets: Mapping[Subset, Sequence[Result]], mix: Sequence[Source]) -> None:
        self.mix = mix
        self._shares = np.array([source.share for source in mix]) / sum(source.share for source in mix)
        self._programme_edges: dict[Subset, np.ndarray] = {}
        self._story_rows: dict[Subset, list[range]] = {}
        kinds: list[int] = []
        starts = []
        for subset, programmes in subsets.items():
            first, stories = len(kinds), [story for programme in programmes for story in programme]
            self._programme_edges[subset] = first + edges(lengths([each.document for each in programmes]))
            story_edges = first + edges(lengths([story.sentences for story in stories]))
            self._story_rows[subset] = [range(*pair) for pair in pairwise(story_edges.tolist())]
            for story in stories:
                kind = KINDS.index(story.kind) if "kind" in story.edited else UNKNOWN_KIND
                kinds += [kind] * len(story.sentences)
                starts += [True] + [False] * (len(story.sentences) - 1)
        self.kinds, self._starts = np.array(kinds), np.array(starts)

    def sources(self, count: int, random: np.random.Generator) -> list[Source]:
        """Draw sources by their shares, evenly spread, so that every batch has much the same mix."""
        points = (np.arange(count) + random.random()) / count
        return [self.mix[index] for index in np.searchsorted(np.cumsum(self._shares)[:-1], points)]

    def draw(self, source: Source, random: np.random.Generator) -> Sample:
        sample = self._programme(source, random)
        if random.random() >= source.gaps:
            return sample
        # Jumps inside a story teach that a change of words alone is no boundary.
        at_edge = sample.starts | np.roll(sample.starts, -1)
        kept = at_edge | (random.random(len(at_edge)) >= _MOST_LOST * random.random())
        return Sample(sample.rows[kept], sample.starts[kept], sample.whole)

    def _programme(self, source: Source, random: np.random.Generator) -> Sample:
        if source.use == "whole":
            bounds = self._programme_edges[subset_of(_pick(source.corpora, random), source)]
            after = np.searchsorted(bounds, bounds[0] + random.integers(bounds[-1] - bounds[0]), "right")
            rows = range(bounds[after - 1], bounds[after])
            return Sample(np.arange(rows.start, rows.stop), self._starts[rows.start : rows.stop], True, rows)
        stories = self._stories(source, random)
        if random.random() < source.fillers:
            stories = self._with_fillers(stories, random)
        made_up = np.concatenate([np.arange(story.start, story.stop) for story in stories])
        starts = np.zeros(len(made_up), bool)
        starts[edges(lengths(stories))[:-1]] = True
        return Sample(made_up, starts)

    def _stories(self, source: Source, random: np.random.Generator) -> list[range]:
        wanted = 1 if source.use == "single" else np.exp(random.uniform(*np.log(source.programme)))
        low, high = source.sentences
        longest = random.integers((low + high) // 2, high + 1)
        stories: list[range] = []
        corpus: list[range] = []
        used, index = set(), 0
        for _ in range(source.programme[1]):
            if stories and random.random() < source.related:
                index += int(random.integers(-_NEIGHBOURHOOD, _NEIGHBOURHOOD + 1))
            else:
                corpus = self._story_rows[subset_of(_pick(source.corpora, random), source)]
                index = int(random.integers(len(corpus)))
            story = corpus[index % len(corpus)]
            if story not in used:
                used.add(story)
                size = int(random.integers(low, longest + 1))
                excerpt = random.random() < source.excerpts
                skipped = random.integers(max(len(story) - size, 0) + 1) if excerpt else 0
                stories.append(story[skipped : skipped + size])
                wanted -= len(stories[-1])
                if wanted <= 0:
                    break
        return stories

    def _with_fillers(self, stories: list[range], random: np.random.Generator) -> list[range]:
        def filler(place: str, chance: float) -> list[range]:
            fillers = self._story_rows.get((place, "filler"))
            return [_pick(fillers, random)] if fillers and random.random() < chance else []

        joined = [*filler("opening", 0.9), stories[0]]
        for story in stories[1:]:
            joined += [*filler("middle", _MIDDLE_FILLERS), story]
        return joined + filler("closing", 0.9)


def _pick(items: Sequence[T], random: np.random.Generator) -> T:
    return items[int(random.integers(len(items)))]


@dataclass
class Features:
    """Every training sentence as one model's lexicon reads it."""

    reading: Reading
    rarity: np.ndarray
    _real: dict[range | None, Arrays] = field(default_factory=dict)  # those of unchanged programmes are kept

    def inputs(self, sample: Sample, kept: slice) -> Arrays:
        inputs = self._real.get(sample.real) or network_inputs(self.reading.take(sample.rows), self.rarity)
        if sample.real is not None:
            self._real[sample.real] = inputs
        return {name: array[kept] for name, array in inputs.items()}


class Batches:
    """`features` are the student's and then each teacher's. A batch depends only on the seed and its step."""

    def __init__(self, sampler: Sampler, features: Sequence[Features], recipe: Recipe, seed: int) -> None:
        self.sampler, self.features, self.recipe, self.seed = sampler, features, recipe, seed
        self._sizes = np.exp(features[0].reading.evidence[:, 0] + 2.5)  # in tokens, plus 1

    def at(self, step: int) -> tuple[Tensors, list[Tensors]]:
        """Return the targets, and each model's inputs."""
        random, recipe = np.random.default_rng([self.seed, step]), self.recipe
        pieces = []
        for source in self.sampler.sources(recipe.batch, random):
            room = recipe.length
            while room:
                sample = self.sampler.draw(source, random)
                spare = max(len(sample.rows) - room, 0)
                first = int(np.clip(random.integers(-room // 4, spare + room // 4 + 1), 0, spare))
                pieces.append(self._piece(sample, slice(first, first + room), random))
                room -= len(sample.rows) - spare
        targets, *inputs = (self._stack(part) for part in zip(*pieces, strict=True))
        return targets, inputs

    def _piece(self, sample: Sample, kept: slice, random: np.random.Generator) -> list[Arrays]:
        inputs = [each.inputs(sample, kept) for each in self.features]
        evidence = inputs[0]["evidence"].copy()
        for columns, chance in _WITHHELD:
            if not sample.whole or random.random() < chance:
                evidence[:, columns] = 0
        if random.random() < _MADE_UP_PAUSES and not sample.whole:
            evidence[:, PAUSES] = pause_columns(_made_up_pauses(sample.starts, random))[kept]
        student, recipe = inputs[0], self.recipe
        student["content"] = student["content"] * (random.random() >= recipe.content_blind)
        lost = 1.0 if random.random() < recipe.cue_blind else recipe.cue_dropout * 2 * random.random()
        student["cues"] = student["cues"] * (random.random(student["cues"].shape, np.float32) >= lost)
        targets = {name: array[kept] for name, array in self._targets(sample).items()}
        return [targets, *(each | {"evidence": evidence} for each in inputs)]

    def _targets(self, sample: Sample) -> Arrays:
        ends = np.cumsum(self._sizes[sample.rows])
        at, story = np.r_[0, ends[:-1]], np.cumsum(sample.starts) - 1
        bounds = np.r_[at[sample.starts], ends[-1]]
        distances = np.array([at - bounds[story], bounds[story + 1] - ends]).T
        return {
            "starts": sample.starts.astype(np.float32),
            "scored": at > 0,
            "kinds": self.sampler.kinds[sample.rows],
            "places": np.searchsorted(_PLACE_EDGES, distances),
        }

    def _stack(self, pieces: Sequence[Arrays]) -> Tensors:
        rows = (self.recipe.batch, self.recipe.length)
        joined = {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}
        return {
            name: torch.from_numpy(array).unflatten(0, rows).contiguous() for name, array in joined.items()
        }


def _made_up_pauses(starts: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Pause like a newsreader: often longer before a story, but not on every show or every time."""
    longer = starts * (random.random(len(starts)) < 0.75) * random.uniform(0, 1.3)
    return np.exp(random.normal(random.uniform(-1.3, 0), 0.6, len(starts)) + longer)
