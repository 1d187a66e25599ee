"""Drawing programmes to train on: real ones, and ones made up of their stories."""

from collections.abc import Mapping, Sequence
from itertools import chain, compress, pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from storyseg.story import Result
from storyseg.training.boundary.data import SIGN_OFF, Subset, subset_of
from storyseg.training.boundary.kinds import sentence_kinds
from storyseg.training.boundary.recipe import Recipe, Source
from storyseg.vocabulary import edges, lengths

T = TypeVar("T")
_NEIGHBOURHOOD = 6  # stories
_MOST_LOST = 0.6
_MIDDLE_FILLERS = 0.12  # of the gaps between stories
_SIGNED_OFF = 0.2  # of the stories
_AROUND_ADVERT = 100  # sentences


class Sample(NamedTuple):
    """A programme to train on."""

    rows: np.ndarray  # its sentences, as `Sampler` numbers them
    starts: np.ndarray  # whether a story starts at each
    whole: bool = False  # in its real order, so that pauses and speakers hold
    real: range | None = None  # the programme, if it is unchanged


class Sampler:
    """Draws real programmes, and ones made up of their stories. It numbers all the sentences in order."""

    def __init__(self, subsets: Mapping[Subset, Sequence[Result]], recipe: Recipe) -> None:
        self.mix = recipe.mix
        self._shares = np.array([source.share for source in self.mix]) / sum(
            source.share for source in self.mix
        )
        self._programme_edges: dict[Subset, np.ndarray] = {}
        self._programme_shares: dict[Subset, np.ndarray] = {}
        self._story_rows: dict[Subset, list[range]] = {}
        self._adverts: list[range] = []
        first = 0
        for subset, programmes in subsets.items():
            stories = [story for programme in programmes for story in programme]
            self._programme_edges[subset] = first + edges(lengths([each.document for each in programmes]))
            self._programme_shares[subset] = _running_shares(programmes)
            story_edges = (first + edges(lengths([story.sentences for story in stories]))).tolist()
            self._story_rows[subset] = rows = [range(*pair) for pair in pairwise(story_edges)]
            if subset[1] == "written":
                self._adverts += compress(rows, (story.kind == "commercial" for story in stories))
            first = story_edges[-1]
        self.kinds = np.concatenate([sentence_kinds(each, recipe) for each in chain(*subsets.values())])
        self._starts = np.zeros(first, bool)
        self._starts[[rows.start for rows in chain(*self._story_rows.values())]] = True

    def sources(self, count: int, random: np.random.Generator) -> list[Source]:
        """Draw sources by their shares, evenly spread, so that every batch has much the same mix."""
        points = (np.arange(count) + random.random()) / count
        return [self.mix[index] for index in np.searchsorted(np.cumsum(self._shares)[:-1], points)]

    def draw(self, source: Source, random: np.random.Generator) -> Sample:
        sample = self._programme(source, random)
        if self._adverts and random.random() < source.adverts:
            return self._with_adverts(sample, random)
        if random.random() >= source.gaps:
            return sample
        # Jumps inside a story teach that a change of words alone is no boundary.
        at_edge = sample.starts | np.roll(sample.starts, -1)
        kept = at_edge | (random.random(len(at_edge)) >= _MOST_LOST * random.random())
        return Sample(sample.rows[kept], sample.starts[kept], sample.whole)

    def _programme(self, source: Source, random: np.random.Generator) -> Sample:
        if source.use == "whole":
            subset = subset_of(_pick(source.corpora, random), source)
            index = np.searchsorted(self._programme_shares[subset][:-1], random.random())
            rows = range(*self._programme_edges[subset][index : index + 2])
            return Sample(np.arange(rows.start, rows.stop), self._starts[rows.start : rows.stop], True, rows)
        stories = [np.arange(story.start, story.stop) for story in self._stories(source, random)]
        if random.random() < source.fillers:
            stories = self._with_fillers(stories, random)
        starts = np.zeros(lengths(stories).sum(), bool)
        starts[edges(lengths(stories))[:-1]] = True
        return Sample(np.concatenate(stories), starts)

    def _with_adverts(self, sample: Sample, random: np.random.Generator) -> Sample:
        """Take a stretch of a programme, and break into it with an advert, as a podcast's host does."""
        first = random.integers(max(len(sample.rows) - _AROUND_ADVERT, 0) + 1)
        rows, starts = (part[first : first + _AROUND_ADVERT].copy() for part in sample[:2])
        advert, at = np.array(_pick(self._adverts, random)), random.integers(len(rows))
        kept = random.random(len(advert)) >= _MOST_LOST * random.random()
        kept[0] = True
        starts[0] = starts[at] = True
        return Sample(np.insert(rows, at, advert[kept]), np.insert(starts, at, advert[kept] == advert[0]))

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

    def _with_fillers(self, stories: list[np.ndarray], random: np.random.Generator) -> list[np.ndarray]:
        def filler(place: str, chance: float) -> list[np.ndarray]:
            fillers = self._story_rows.get((place, "filler"))
            return [np.array(_pick(fillers, random))] if fillers and random.random() < chance else []

        first, *rest = (np.concatenate([story, *filler(SIGN_OFF, _SIGNED_OFF)]) for story in stories)
        joined = [*filler("opening", 0.9), first]
        for story in rest:
            joined += [*filler("middle", _MIDDLE_FILLERS), story]
        return joined + filler("closing", 0.9)


def _running_shares(programmes: Sequence[Result]) -> np.ndarray:
    """Share out the draws by length within a show, and among shows by the square root of theirs."""
    sizes = lengths([programme.document for programme in programmes])
    show = np.unique([programme.group or "" for programme in programmes], return_inverse=True)[1]
    weights = sizes / np.sqrt(np.bincount(show, sizes))[show]
    return weights.cumsum() / weights.sum()


def _pick(items: Sequence[T], random: np.random.Generator) -> T:
    return items[int(random.integers(len(items)))]
