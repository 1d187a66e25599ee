"""Limits, turned into arrays over one programme's sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from storyseg.decoding.limits import Length, Limits
from storyseg.errors import LimitError
from storyseg.text.words import count_words
from storyseg.transcript import Opening, Sentence

_ROUNDING = 1e-6


@dataclass(frozen=True)
class Constraints:
    """Sentences `i` to `j - 1` may be a story if `earliest[j] <= i <= latest[j]`. Both only rise."""

    limits: Limits
    earliest: np.ndarray
    latest: np.ndarray
    words: np.ndarray  # of each sentence
    marked: np.ndarray  # sentences after the first where the source says that a story starts

    @classmethod
    def of(cls, limits: Limits, sentences: Sequence[Sentence]) -> "Constraints":
        count = len(sentences)
        if limits.stories and limits.stories > count:
            raise LimitError(f"cannot make {limits.stories} stories of {count} sentence{'s' * (count != 1)}")
        words = np.array([count_words(sentence.text) for sentence in sentences])
        earliest, latest = np.zeros(count + 1, int), np.arange(-1, count)
        # Where times run backwards, each bound takes the reading under which it surely holds.
        if low := limits.min_length:
            starts, ends = _extent(low, sentences, words)
            reach = _floor(ends) - low.amount + _ROUNDING
            latest[1:] = np.minimum(latest[1:], np.searchsorted(_ceiling(starts), reach, side="right") - 1)
            if latest[-1] < 0:
                whole = Length(round(float(ends[-1] - starts[0]), 3), low.unit)
                raise LimitError(f"the whole input, {whole}, is shorter than the minimum length, {low}")
        if high := limits.max_length:
            starts, ends = _extent(high, sentences, words)
            earliest[1:] = np.searchsorted(_floor(starts), _ceiling(ends) - high.amount - _ROUNDING)
            if (sizes := ends - starts).max() > high.amount + _ROUNDING:
                size = Length(round(float(sizes.max()), 3), high.unit)
                raise LimitError(
                    f"sentence {sizes.argmax() + 1}, {size}, is above the maximum length, {high}"
                )
        marked = [
            index for index, sentence in enumerate(sentences) if sentence.opens == Opening.STORY and index
        ]
        return cls(limits, earliest, latest, words, np.array(marked, int))

    def allow(self, starts: Sequence[int] | np.ndarray) -> bool:
        """Tell whether stories that begin at `starts`, the first of which is 0, meet every limit."""
        first, stop = np.asarray(starts), np.append(starts[1:], len(self.words)).astype(int)
        fits = (self.earliest[stop] <= first) & (first <= self.latest[stop])
        return bool(fits.all()) and self.limits.stories in (None, len(first))

    def impossible(self) -> LimitError:
        """Return the error for limits that no choice of boundaries meets."""
        limits = self.limits
        bounds = [("at least", limits.min_length), ("at most", limits.max_length)]
        lengths = " and ".join(f"{name} {length}" for name, length in bounds if length)
        return LimitError(
            f"{self.words.sum()} words in {len(self.words)} sentences cannot be cut at sentence ends "
            f"into {f'{limits.stories} ' if limits.stories else ''}stories of {lengths}"
        )


def _extent(
    length: Length, sentences: Sequence[Sentence], words: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return where each sentence starts and ends, in the unit of `length`."""
    if length.unit == "words":
        return np.cumsum(words) - words, np.cumsum(words)
    if sentences[0].start is None:
        raise LimitError("a length in time needs a timed transcript: give it in words (200w), or add --audio")
    return np.array([s.start for s in sentences]), np.array([s.end for s in sentences])


def _ceiling(values: np.ndarray) -> np.ndarray:
    return np.maximum.accumulate(values)


def _floor(values: np.ndarray) -> np.ndarray:
    return np.minimum.accumulate(values[::-1])[::-1]
