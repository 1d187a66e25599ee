"""Drawing programmes from the pool: real ones, and ones made up of their stories."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from storyseg.training.boundary.pool import Pool
from storyseg.training.boundary.recipe import Source

T = TypeVar("T")
_NEIGHBOURHOOD = 6  # stories
_MOST_LOST = 0.6
_MIDDLE_FILLERS = 0.12  # of the gaps between stories


class Draw(NamedTuple):
    rows: np.ndarray  # of the pool
    starts: np.ndarray
    whole: bool = False  # in its real order, so that pauses and speakers hold
    real: range | None = None  # the programme, if it is unchanged


class Sampler:
    def __init__(self, pool: Pool, mix: Sequence[Source]) -> None:
        self.pool, self.mix, self._starts = pool, mix, np.array(pool.starts)
        self._shares = np.array([source.share for source in mix]) / sum(source.share for source in mix)
        self._ends = {
            key: np.cumsum([len(rows) for rows in shelf.programmes]) for key, shelf in pool.shelves.items()
        }

    def sources(self, count: int, random: np.random.Generator) -> list[Source]:
        """Draw sources by their shares, evenly spread, so that every batch has much the same mix."""
        points = (np.arange(count) + random.random()) / count
        return [self.mix[index] for index in np.searchsorted(np.cumsum(self._shares)[:-1], points)]

    def draw(self, source: Source, random: np.random.Generator) -> Draw:
        draw = self._programme(source, random)
        if random.random() >= source.gaps:
            return draw
        # Jumps inside a story teach that a change of words alone is no boundary.
        edges = draw.starts | np.roll(draw.starts, -1)
        kept = edges | (random.random(len(edges)) >= _MOST_LOST * random.random())
        return Draw(draw.rows[kept], draw.starts[kept], draw.whole)

    def _programme(self, source: Source, random: np.random.Generator) -> Draw:
        if source.use == "whole":
            key = _pick(source.corpora, random), source.bare
            ends = self._ends[key]
            rows = self.pool.shelves[key].programmes[
                np.searchsorted(ends, random.integers(ends[-1]), "right")
            ]
            return Draw(np.arange(rows.start, rows.stop), self._starts[rows.start : rows.stop], True, rows)
        stories = self._stories(source, random)
        if random.random() < source.fillers:
            stories = self._with_fillers(stories, random)
        rows = np.concatenate([np.arange(story.start, story.stop) for story in stories])
        starts = np.zeros(len(rows), bool)
        starts[np.cumsum([0, *map(len, stories[:-1])])] = True
        return Draw(rows, starts)

    def _stories(self, source: Source, random: np.random.Generator) -> list[range]:
        wanted = 1 if source.use == "single" else np.exp(random.uniform(*np.log(source.programme)))
        low, high = source.sentences
        longest = random.integers((low + high) // 2, high + 1)
        stories: list[range] = []
        used = set()
        key, index = ("", False), 0
        for _ in range(source.programme[1]):
            if stories and random.random() < source.related:
                index += int(random.integers(-_NEIGHBOURHOOD, _NEIGHBOURHOOD + 1))
            else:
                key = _pick(source.corpora, random), source.bare
                index = int(random.integers(len(self.pool.shelves[key].stories)))
            index %= len(self.pool.shelves[key].stories)
            if (story := self.pool.shelves[key].stories[index]) not in used:
                used.add(story)
                size = int(random.integers(low, longest + 1))
                excerpt = random.random() < source.excerpts
                skipped = random.integers(max(len(story) - size, 0) + 1) if excerpt else 0
                stories.append(story[skipped : skipped + size])
                if (wanted := wanted - len(stories[-1])) <= 0:
                    break
        return stories

    def _with_fillers(self, stories: list[range], random: np.random.Generator) -> list[range]:
        def filler(place: str, chance: float) -> list[range]:
            shelf = self.pool.fillers.get(place)
            return [_pick(shelf.stories, random)] if shelf and random.random() < chance else []

        joined = [*filler("opening", 0.9), stories[0]]
        for story in stories[1:]:
            joined += [*filler("middle", _MIDDLE_FILLERS), story]
        return joined + filler("closing", 0.9)


def _pick(items: Sequence[T], random: np.random.Generator) -> T:
    return items[int(random.integers(len(items)))]
