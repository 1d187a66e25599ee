"""Batches: each row holds stretches of real or made-up programmes, some of their evidence withheld."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from scipy.ndimage import maximum_filter1d

from storyseg.decoding.adverts import COMMERCIAL
from storyseg.models.boundary.inputs import (
    HAS_NAMES,
    HAS_TURNS,
    PAUSES,
    SHARE,
    SPEAKERS,
    TURN,
    Reading,
    network_inputs,
    pause_columns,
)
from storyseg.models.boundary.model import MARGIN
from storyseg.training.boundary.recipe import Recipe, Source
from storyseg.training.boundary.sampler import Sample, Sampler

Arrays = dict[str, np.ndarray]
Tensors = dict[str, torch.Tensor]
UNKNOWN_PLACE = -100

_NEAR_ADVERT = 4  # sentences, in which no other story is taken to start
_PLACE_EDGES = np.array([0, 15, 30, 60, 120, 250, 500])  # words
_MADE_UP_PAUSES = 0.2
_WITHHELD = ((PAUSES, 0.4), (SPEAKERS, 0.6))


@dataclass
class Features:
    """Every training sentence as one model's lexicon reads it."""

    reading: Reading
    rarity: np.ndarray
    _real: dict[range, Arrays] = field(default_factory=dict)  # those of unchanged programmes are kept

    def inputs(self, sample: Sample, kept: slice) -> Arrays:
        if sample.real is None:  # which is read afresh, and so no further than need be
            low = max(kept.start - MARGIN, 0)
            inputs = network_inputs(self.reading.take(sample.rows[low : kept.stop + MARGIN]), self.rarity)
            return {name: array[kept.start - low : kept.stop - low] for name, array in inputs.items()}
        if sample.real not in self._real:
            self._real[sample.real] = inputs = network_inputs(self.reading.take(sample.rows), self.rarity)
            del inputs["content"]  # which is large, and quick to fetch again
        content = self.reading.vectors[sample.rows[kept]].astype(np.float32)
        rest = {name: array[kept] for name, array in self._real[sample.real].items()}
        return {"content": content.reshape(len(content), -1), **rest}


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
                pieces.append(self._piece(source, sample, slice(first, first + room), random))
                room -= len(sample.rows) - spare
        targets, *inputs = (self._stack(part) for part in zip(*pieces, strict=True))
        return targets, inputs

    def _piece(
        self, source: Source, sample: Sample, kept: slice, random: np.random.Generator
    ) -> list[Arrays]:
        inputs = [each.inputs(sample, kept) for each in self.features]
        evidence = inputs[0]["evidence"].copy()
        voices = evidence[:, [HAS_TURNS, TURN, HAS_NAMES, SHARE]] * sample.whole
        for columns, chance in _WITHHELD:
            if not sample.whole or random.random() < chance:
                evidence[:, columns] = 0
        if random.random() < _MADE_UP_PAUSES and not sample.whole:
            evidence[:, PAUSES] = pause_columns(_made_up_pauses(sample.starts, random))[kept]
        student, recipe = inputs[0], self.recipe
        student["content"] = student["content"] * (random.random() >= recipe.content_blind)
        lost = 1.0 if random.random() < recipe.cue_blind else recipe.cue_dropout * 2 * random.random()
        student["cues"] = student["cues"] * (random.random(student["cues"].shape, np.float32) >= lost)
        targets = {name: array[kept] for name, array in self._targets(source, sample).items()}
        targets["voices"] = voices[:, 1::2] / np.array([2, 1], np.float32)
        targets["voices hidden"] = voices[:, ::2] * (1 - evidence[:, [HAS_TURNS]])
        return [targets, *(each | {"evidence": evidence} for each in inputs)]

    def _targets(self, source: Source, sample: Sample) -> Arrays:
        ends = np.cumsum(self._sizes[sample.rows])
        at, story = np.r_[0, ends[:-1]], np.cumsum(sample.starts) - 1
        bounds = np.r_[at[sample.starts], ends[-1]]
        distances = np.array([at - bounds[story], bounds[story + 1] - ends]).T
        kinds, known = self.sampler.kinds[sample.rows], np.ones(len(at), bool)
        if source.exact:
            kinds = kinds.clip(min=0)
        if source.adverts_only:
            known = maximum_filter1d(kinds == COMMERCIAL, 2 * _NEAR_ADVERT + 1)
        return {
            "starts": sample.starts.astype(np.float32),
            "scored": known & (at > 0),
            "kinds": kinds,
            "teaching": np.full(len(at), 0 if source.exact else self.recipe.teaching, np.float32),
            "places": np.where(known[:, None], np.searchsorted(_PLACE_EDGES, distances), UNKNOWN_PLACE),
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
