"""Where a system's stories start in the reference text, however the system spelt and split its words."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from storyseg.audio.matching import match_words
from storyseg.errors import InputError
from storyseg.evaluation.forms import is_unspaced
from storyseg.story import Result

MIN_SHARED = 0.5  # of the words, below which the text is another programme's

_MARKS = re.compile(r"[^\w\s]+|_+")


class Ruler:
    """Measures a programme in words, or in characters if it is written without spaces.

    Places are first found in letters and digits, which survive any tokenisation.
    """

    def __init__(self, programme: Result) -> None:
        self.programme = programme
        texts = [story.text for story in programme]
        self._unspaced = is_unspaced(" ".join(texts))
        self._words, offsets = self._split(texts)
        self._ends = np.cumsum([len(word) for word in self._words])
        self.length = len(self._words)
        self.reference = self._positions(offsets)  # of each segment's first word

    def place(self, texts: Sequence[str]) -> list[int]:
        """Return the position of the first word of each text, if together they are the programme."""
        words, offsets = self._split(texts)
        if "".join(words) != "".join(self._words):
            offsets = np.interp(offsets, *self._shared_places(words)).round()
        return self._positions(offsets)

    def place_times(self, seconds: Sequence[float]) -> list[int]:
        """Return the position of the word that starts nearest to each time."""
        clock = np.maximum.accumulate(self.clock)
        return np.searchsorted((clock[:-1] + clock[1:]) / 2, seconds).tolist()

    @cached_property
    def clock(self) -> np.ndarray:
        """The time at which each word starts, and then the end. A cue's time is shared by length."""
        transcript = self.programme.document.transcript
        if not transcript.timed:
            raise InputError(f"{self.programme.id}: has no times, so it can only be scored in words")
        _, cue_at = self._split([cue.text for cue in transcript.cues])
        begin, end = np.array([(cue.start, cue.end) for cue in transcript.cues]).T
        word_at = np.r_[0, self._ends]
        cue = np.searchsorted(cue_at, word_at, side="right") - 1
        sizes = np.maximum(np.diff(cue_at, append=word_at[-1]), 1)
        return begin[cue] + (word_at - cue_at[cue]) / sizes[cue] * (end - begin)[cue]

    def _split(self, texts: Sequence[str]) -> tuple[list[str], np.ndarray]:
        """Return the bare words of all the texts, and the number of letters before each text."""
        groups = [_MARKS.sub("", text.casefold()).split() for text in texts]
        words = [word for group in groups for word in group]
        offsets = np.cumsum([0, *(sum(map(len, group)) for group in groups[:-1])])
        return list("".join(words)) if self._unspaced else words, offsets

    def _positions(self, offsets: np.ndarray) -> list[int]:
        return np.searchsorted(self._ends, offsets, side="right").tolist()

    def _shared_places(self, words: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return offsets in `words` and in the reference that are the same place, in rising order."""
        pairs = match_words(words, self._words)
        if not words or len(pairs) < MIN_SHARED * max(len(words), self.length):
            raise InputError(f"{self.programme.id}: the stories do not hold the words of this programme")
        theirs, ours = np.array([*pairs, (len(words), self.length)]).T
        return np.cumsum([0, *map(len, words)])[theirs], np.r_[0, self._ends][ours]
