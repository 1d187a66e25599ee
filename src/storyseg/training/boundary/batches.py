"""Batches: each row is filled with stretches of programmes, some of their evidence withheld."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import torch

from storyseg.models.boundary.evidence import PAUSES, SPEAKERS, pause_columns
from storyseg.models.boundary.inputs import network_inputs
from storyseg.models.boundary.lexicon import Reading
from storyseg.training.boundary.recipe import Recipe
from storyseg.training.boundary.sampler import Draw, Sampler

Arrays = dict[str, np.ndarray]
Tensors = dict[str, torch.Tensor]
_PLACE_EDGES = np.array([0, 15, 30, 60, 120, 250, 500])  # words
_MADE_UP_PAUSES = 0.2
_WITHHELD = ((PAUSES, 0.4), (SPEAKERS, 0.55))


@dataclass
class Reader:
    """The pool as one model reads it."""

    reading: Reading
    rarity: np.ndarray
    _real: dict[range | None, Arrays] = field(default_factory=dict)

    def inputs(self, draw: Draw, kept: slice) -> Arrays:
        inputs = self._real.get(draw.real) or network_inputs(self.reading.take(draw.rows), self.rarity)
        if draw.real is not None:
            self._real[draw.real] = inputs
        return {name: array[kept] for name, array in inputs.items()}


class Batches:
    """`readers` are the pupil's and then each teacher's. A batch depends only on the seed and its step."""

    def __init__(self, sampler: Sampler, readers: Sequence[Reader], recipe: Recipe, seed: int) -> None:
        self.sampler, self.readers, self.recipe, self.seed = sampler, readers, recipe, seed
        self._kinds = np.array(sampler.pool.kinds)
        self._sizes = np.exp(readers[0].reading.evidence[:, 0] + 2.5)

    def at(self, step: int) -> tuple[Tensors, list[Tensors]]:
        """Return the targets, and each reader's inputs."""
        random, recipe = np.random.default_rng([self.seed, step]), self.recipe
        pieces = []
        for source in self.sampler.sources(recipe.batch, random):
            room = recipe.length
            while room:
                draw = self.sampler.draw(source, random)
                spare = max(len(draw.rows) - room, 0)
                first = int(np.clip(random.integers(-room // 4, spare + room // 4 + 1), 0, spare))
                pieces.append(self._piece(draw, slice(first, first + room), random))
                room -= len(draw.rows) - spare
        targets, *inputs = (self._stack(part) for part in zip(*pieces, strict=True))
        return targets, inputs

    def _piece(self, draw: Draw, kept: slice, random: np.random.Generator) -> list[Arrays]:
        inputs = [reader.inputs(draw, kept) for reader in self.readers]
        evidence = inputs[0]["evidence"].copy()
        for columns, chance in _WITHHELD:
            if not draw.whole or random.random() < chance:
                evidence[:, columns] = 0
        if random.random() < _MADE_UP_PAUSES and not draw.whole:
            evidence[:, PAUSES] = pause_columns(_made_up_pauses(draw.starts, random))[kept]
        pupil, recipe = inputs[0], self.recipe
        pupil["content"] = pupil["content"] * (random.random() >= recipe.content_blind)
        lost = 1.0 if random.random() < recipe.cue_blind else recipe.cue_dropout * 2 * random.random()
        pupil["cues"] = pupil["cues"] * (random.random(pupil["cues"].shape, np.float32) >= lost)
        targets = {name: array[kept] for name, array in self._targets(draw).items()}
        return [targets, *(each | {"evidence": evidence} for each in inputs)]

    def _targets(self, draw: Draw) -> Arrays:
        ends = np.cumsum(self._sizes[draw.rows])
        at, story = np.r_[0, ends[:-1]], np.cumsum(draw.starts) - 1
        edges = np.r_[at[draw.starts], ends[-1]]
        distances = np.array([at - edges[story], edges[story + 1] - ends]).T
        return {
            "starts": draw.starts.astype(np.float32),
            "scored": at > 0,
            "kinds": self._kinds[draw.rows],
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
