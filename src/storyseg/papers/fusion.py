"""The acoustic input of each sentence, in the three forms of Tsunoo et al. (2017), section 2.3."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from storyseg.audio.features import BANDS, FRAMES_PER_SECOND, PITCH, VOICED, VOICING, acoustic_features
from storyseg.document import Document
from storyseg.papers.common import cached
from storyseg.papers.terms import Terms
from storyseg.transcript import Recording
from storyseg.vocabulary import edges, lengths

WIDTHS = {"statistics": 2 * 12 + 1 + 4 * BANDS, "sentence": BANDS + 2, "gap": BANDS + 2}  # of each fusion
GAP_FRAMES = 100  # the paper's G
LONGEST_CHUNK = 30 * FRAMES_PER_SECOND  # a departure: what comes before that is music or silence
_STEPS_AT_ONCE = 65_536


def acoustic_rows(fusion: str, document: Document, recording: Recording | None) -> list[np.ndarray]:
    """Return the rows that each sentence gives the network: none where there is no sound."""
    if recording is None or not document.timed:
        return [np.zeros((0, WIDTHS[fusion]), np.float32)] * len(document)
    return share_frames(fusion, document, cached(acoustic_features, recording))


def share_frames(fusion: str, document: Document, frames: np.ndarray) -> list[np.ndarray]:
    """Cut the frames where each sentence ends, so that a pause belongs to the next one (section 2.4).

    A gap is the frames around the end of the sentence before, as in equation 11; its text says otherwise.
    """
    times = np.r_[document.rows["start"][0] - 1, document.rows["end"]]
    cuts = np.clip(np.maximum.accumulate(times * FRAMES_PER_SECOND).round(), 0, len(frames)).astype(int)
    if fusion == "gap":
        return [frames[max(cut - GAP_FRAMES, 0) : cut + GAP_FRAMES] for cut in cuts[:-1]]
    chunks = [frames[start:stop][-LONGEST_CHUNK:] for start, stop in pairwise(cuts)]
    if fusion == "sentence":
        return chunks
    return [statistics(chunk, before) for before, chunk in pairwise([frames[:0], *chunks])]


def statistics(chunk: np.ndarray, before: np.ndarray) -> np.ndarray:
    """Return section 2.3.2's row for a sentence's frames, or no row if it has none.

    The row holds the prosody of the first second and of the whole, the jump from the pitch of the
    last voiced half second before it, and the mean and variance of the filterbanks and their deltas.
    """
    if len(chunk) < 2:
        return np.zeros((0, WIDTHS["statistics"]))
    opening, closing = _pitch(chunk)[: FRAMES_PER_SECOND // 2], _pitch(before)[-FRAMES_PER_SECOND // 2 :]
    jump = opening.mean() - closing.mean() if len(opening) and len(closing) else 0
    banks, deltas = chunk[:, :BANDS], np.gradient(chunk[:, :BANDS], axis=0)
    spectrum = np.r_[banks.mean(axis=0), banks.var(axis=0), deltas.mean(axis=0), deltas.var(axis=0)]
    return np.r_[_prosody(chunk[:FRAMES_PER_SECOND]), _prosody(chunk), jump, spectrum][None]


def _pitch(frames: np.ndarray) -> np.ndarray:
    return frames[frames[:, VOICING] >= VOICED, PITCH]


def _prosody(frames: np.ndarray) -> np.ndarray:
    """Return the mean, variance, minimum and maximum of the pauses, the voiced stretches and the pitch."""
    voiced = frames[:, VOICING] >= VOICED
    starts = np.flatnonzero(np.r_[True, voiced[1:] != voiced[:-1]])
    seconds = np.diff(starts, append=len(voiced)) / FRAMES_PER_SECOND
    samples = seconds[~voiced[starts]], seconds[voiced[starts]], _pitch(frames)
    return np.ravel([(x.mean(), x.var(), x.min(), x.max()) if len(x) else (0, 0, 0, 0) for x in samples])


@dataclass(frozen=True)
class Sequences:
    """Each sentence's words or acoustic frames, as a recurrent layer takes them.

    Sentence `i` has the steps `values[starts[i] : starts[i] + lengths[i]]`, and may have none.
    """

    values: np.ndarray
    starts: np.ndarray
    lengths: np.ndarray

    @classmethod
    def of_terms(cls, terms: Terms) -> "Sequences":
        return cls(terms.ids, terms.offsets[:-1], terms.lengths)

    @classmethod
    def of_arrays(cls, arrays: list[np.ndarray], mean: Any = 0, deviation: Any = 1) -> "Sequences":
        """Lay arrays of steps end to end, and standardise them."""
        values, sizes = np.concatenate(arrays, dtype=np.float32), lengths(arrays)
        values -= mean
        values /= deviation
        return cls(values, edges(sizes)[:-1], sizes)

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, sentences: np.ndarray | slice) -> "Sequences":
        return Sequences(self.values, self.starts[sentences], self.lengths[sentences])

    def firsts(self) -> np.ndarray:
        """Return each sentence's first step, or zeros."""
        rows = np.zeros((len(self), self.values.shape[1]), np.float32)
        rows[self.lengths > 0] = self.values[self.starts[self.lengths > 0]]
        return rows

    def padded(self, pooling: str) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Yield sentences of like length, their steps (steps by sentences), and the weights of the steps.

        The weights are the λ of Tsunoo et al., equations 4 and 10: even, or all on the last step.
        """
        waiting = np.argsort(-self.lengths, kind="stable")[: np.count_nonzero(self.lengths)]
        while len(waiting):
            longest = self.lengths[waiting[0]]
            rows = waiting[: max(_STEPS_AT_ONCE // longest, 1)]
            rows = rows[2 * self.lengths[rows] > longest]
            waiting, steps, last = waiting[len(rows) :], np.arange(longest)[:, None], self.lengths[rows] - 1
            weights = (steps <= last) / (last + 1) if pooling == "mean" else steps == last
            yield rows, self.values[self.starts[rows] + np.minimum(steps, last)], weights.astype(np.float32)
