"""The network's inputs for one programme. Training and inference both come through here."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from storyseg.document import Document
from storyseg.models.boundary import similarity
from storyseg.transcript import Opening

VIEWS = 3
CONTEXT_WIDTH = VIEWS * 4 * len(similarity.WINDOWS) + 4 * len(similarity.CHAIN_SPANS) + 4
# The evidence is what a sentence shows besides its words: its length, the pause before it, and who speaks.
SHAPE, PAUSES, SPEAKERS = slice(0, 3), slice(3, 7), slice(7, 16)
HAS_TURNS, TURN, HAS_NAMES, SHARE = 7, 8, 11, 12  # the speakers' columns that training also predicts
EVIDENCE_WIDTH = SPEAKERS.stop
_SHORTEST_PAUSE = 0.2  # a shorter gap shows only that a cue ended there
_MAX_SPEAKERS = 12
_CENTRING_PRIOR = 10  # sentences: the mean of a short text is its subject, which must stay


class Reading(NamedTuple):
    """A row for each sentence. Rows may be taken apart and joined into another programme."""

    vectors: np.ndarray  # sentences x views x width: its meaning and, from an encoder, its opening
    terms: np.ndarray
    cues: np.ndarray
    evidence: np.ndarray

    def take(self, rows: np.ndarray) -> "Reading":
        return Reading(*(part[rows] for part in self))


def network_inputs(reading: Reading, rarity: np.ndarray) -> dict[str, np.ndarray]:
    """Return arrays whose first axis is the sentence."""
    content = reading.vectors.astype(np.float32, copy=False)
    meaning, count = content[:, 0], len(content)
    overlap, chains = similarity.term_band(reading.terms, rarity)
    centred = meaning - meaning.sum(axis=0) / (count + _CENTRING_PRIOR)
    bands = [similarity.vector_band(meaning), similarity.vector_band(centred), overlap]
    windows = [similarity.window_cosines(band) for band in bands]
    near = [similarity.neighbours(band) for band in bands]
    for rows in (windows, near):  # overlaps are small and few: spread them out
        rows[-1] = np.sqrt(np.clip(rows[-1], 0, 1))
    from_start = np.exp(-np.arange(count, dtype=np.float32) / np.array([[1], [12]], np.float32))
    return {
        "content": content.reshape(count, -1),
        "cues": reading.cues,
        "evidence": reading.evidence,
        "context": np.vstack([*windows, chains, from_start, from_start[:, ::-1]]).T,
        "band": np.stack(near, axis=1).transpose(2, 0, 1),
    }


def evidence(document: Document, sizes: np.ndarray) -> np.ndarray:
    """Return a row per sentence, given their sizes in tokens. What the input does not tell is zero."""
    rows, values = document.rows, np.zeros((len(document), EVIDENCE_WIDTH), np.float32)
    endings = [text[-3:] for text in document.texts]
    asks = ["?" in ending or "？" in ending for ending in endings]
    values[:, SHAPE] = np.array([np.log1p(sizes) - 2.5, asks, 2 - 2 * rows["certainty"]]).T
    if (rows["pause"] > 0).any():
        values[:, PAUSES] = pause_columns(np.nan_to_num(rows["pause"]))
    turns = rows["opens"] >= Opening.TURN
    if turns[1:].any():
        values[:, SPEAKERS] = _speakers(document.column("speaker"), turns, sizes + 1.0)
    return values


def pause_columns(seconds: np.ndarray) -> np.ndarray:
    length = np.log1p(np.clip(seconds - _SHORTEST_PAUSE, 0, 20))
    real = np.sort(length[length > 0])
    rank = np.searchsorted(real, length) / max(len(real), 1)
    return np.array([np.ones(len(length)), 2 * length, rank, 3 * rank**8]).T


def _speakers(names: Sequence[str | None], turns: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    turn = np.cumsum(turns)
    turn_sizes = np.log1p(np.bincount(turn, sizes)) / 2 - 1.5
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    who = np.array([numbers[name] for name in names])
    named = np.full(len(who), len(numbers) > 1)
    share = np.bincount(who, sizes)[who] / sizes.sum()
    spoken = np.cumsum(np.eye(_MAX_SPEAKERS)[who % _MAX_SPEAKERS] * sizes[:, None], axis=0)
    spoken = np.vstack([np.zeros(_MAX_SPEAKERS), spoken])
    shifts = [_shift(spoken, width) for width in (8, 30)]
    columns = [np.ones(len(who)), 2 * turns, turn_sizes[turn], turns * turn_sizes[np.maximum(turn - 1, 0)]]
    return np.array([*columns, named, named * share, named * (who == who[0]), *shifts]).T


def _shift(spoken: np.ndarray, width: int) -> np.ndarray:
    """How far the speakers' shares of the words differ between the two sides of each gap."""
    at = np.arange(len(spoken) - 1)
    left = spoken[at] - spoken[np.maximum(at - width, 0)]
    right = spoken[np.minimum(at + width, len(at))] - spoken[at]
    shares = [side / np.maximum(side.sum(axis=1, keepdims=True), 1) for side in (left, right)]
    return np.abs(shares[0] - shares[1]).sum(axis=1) * (at > 0)
