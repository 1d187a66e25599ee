"""A transcript as one string, with what its cues say about each offset."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from storyseg.text.words import UNSPACED, WIDE_MARKS, LazyPattern
from storyseg.transcript import Opening, Transcript

_JOINS_WITHOUT_SPACE = LazyPattern(f"[{UNSPACED}{WIDE_MARKS}]{{2}}")


class JoinedText:
    """The words of a transcript that has at least one cue."""

    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        texts = [cue.text for cue in transcript.cues]
        pieces = [
            text
            if text[-1] >= UNSPACED[0] and _JOINS_WITHOUT_SPACE.match(text[-1] + after[0])
            else text + " "
            for text, after in pairwise(texts)
        ]
        self.text = "".join(pieces) + texts[-1]
        self.cue_starts = np.cumsum([0, *map(len, pieces)])

    def cues_at(self, offsets: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.cue_starts, offsets, side="right") - 1

    @cached_property
    def openings(self) -> dict[int, Opening]:
        """Map an offset to what the source says begins there."""
        cues = self.transcript.cues
        openings = {0: max(cues[0].opens, Opening.SENTENCE)}
        for (before, cue), start in zip(pairwise(cues), self.cue_starts[1:].tolist(), strict=True):
            if cue.speaker != before.speaker:
                openings[start] = max(cue.opens, Opening.TURN)
            elif cue.opens:
                openings[start] = cue.opens
        return openings

    def pauses(self, offsets: np.ndarray) -> np.ndarray:
        """Return the seconds of silence before each offset: 0 inside a cue, or if times do not tell."""
        if not (self.transcript.timed and self.transcript.speech_times):
            return np.zeros(len(offsets))
        cue = self.cues_at(offsets)
        return np.where(offsets == self.cue_starts[cue], self._silence[cue], 0).round(3)

    def times(self, starts: np.ndarray, sizes: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """Return when each span of a timed transcript starts and ends. A cue's time is shared by length."""
        begin, end, size = self._cues

        def clock(offsets: np.ndarray, cue: np.ndarray) -> np.ndarray:
            share = np.minimum((offsets - self.cue_starts[cue]) / size[cue], 1)
            return np.round(begin[cue] + share * (end[cue] - begin[cue]), 3)

        # Cues may overlap, so a place late in a long one is brought back to where the next span starts.
        begins = np.minimum.accumulate(clock(starts, self.cues_at(starts))[::-1])[::-1]
        stops = starts + sizes
        return begins, np.maximum(clock(stops, self.cues_at(stops - 1)), begins)

    @cached_property
    def _cues(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        cues = self.transcript.cues
        return (
            np.array([cue.start for cue in cues], float),
            np.array([cue.end for cue in cues], float),
            np.array([len(cue.text) for cue in cues]),
        )

    @cached_property
    def _silence(self) -> np.ndarray:
        begin, end, _ = self._cues
        return np.maximum(begin - np.r_[begin[0], np.maximum.accumulate(end)[:-1]], 0)
