"""What a user may ask of the number and length of stories, and those limits as arrays over a document."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Literal

import numpy as np

from storyseg.document import Document
from storyseg.errors import LimitError
from storyseg.transcript import Opening
from storyseg.vocabulary import edges, lengths

_LENGTH = re.compile(r"\s*(\d+(?:\.\d*)?|\.\d+)\s*([smhwc])\s*", re.IGNORECASE)
_SECONDS = {"s": 1, "m": 60, "h": 3600}


@dataclass(frozen=True, slots=True)
class Length:
    amount: float
    unit: Literal["seconds", "words", "characters"]

    @classmethod
    def parse(cls, text: "str | Length") -> "Length":
        """Read `90s`, `5m`, `1h`, `200w` or `2000c`."""
        if isinstance(text, Length):
            return text
        if not (match := _LENGTH.fullmatch(str(text))):
            raise LimitError(f"{text!r} is not a length: give a number and a unit, as in 90s, 200w or 2000c")
        amount, unit = float(match[1]), match[2].lower()
        if unit in _SECONDS:
            return cls(amount * _SECONDS[unit], "seconds")
        return cls(amount, "words" if unit == "w" else "characters")

    def __str__(self) -> str:
        return f"{self.amount:.10g} {self.unit}"


@dataclass(frozen=True, slots=True)
class Limits:
    """`detail` multiplies the number of stories that the model would choose."""

    stories: int | None = None
    min_length: Length | None = None
    max_length: Length | None = None
    detail: float = 1.0

    def __post_init__(self) -> None:
        if self.stories is not None and (not isinstance(self.stories, int) or self.stories < 1):
            raise LimitError(f"the number of stories must be a whole number from 1, not {self.stories}")
        if not (isinstance(self.detail, Real) and math.isfinite(self.detail) and self.detail > 0):
            raise LimitError(f"detail must be a number above 0, not {self.detail}")
        if self.stories is not None and self.detail != 1:
            raise LimitError("give the number of stories or a detail, not both")
        low, high = self.min_length, self.max_length
        if low and high and low.unit == high.unit and low.amount > high.amount:
            raise LimitError(f"the minimum length, {low}, is above the maximum, {high}")

    @classmethod
    def parse(
        cls,
        stories: int | None = None,
        min_length: str | Length | None = None,
        max_length: str | Length | None = None,
        detail: float = 1.0,
    ) -> "Limits":
        low, high = (None if text is None else Length.parse(text) for text in (min_length, max_length))
        return cls(stories, low, high, detail)


ROUNDING = 1e-6  # by which a length may pass its limit, as times are floats


@dataclass(frozen=True)
class Constraints:
    """Sentences `i` to `j - 1` may be a story if `earliest[j] <= i <= latest[j]`. Both only rise."""

    document: Document
    limits: Limits
    earliest: np.ndarray
    latest: np.ndarray
    marked: np.ndarray  # sentences after the first where the source says that a story starts
    kept: Sequence[range] = ()  # the sentences of the stories that a person has corrected

    @classmethod
    def of(cls, limits: Limits, document: Document, kept: Sequence[range] = ()) -> "Constraints":
        """Each range of sentences in `kept` must be one story."""
        count = len(document)
        if limits.stories and limits.stories > count:
            raise LimitError(f"cannot make {limits.stories} stories of {count} sentence{'s' * (count != 1)}")
        earliest, latest = np.zeros(count + 1, int), np.arange(-1, count)
        # Where times run backwards, each bound takes the reading under which it surely holds.
        if low := limits.min_length:
            starts, ends = extent(document, low.unit)
            reach = _floor(ends) - low.amount + ROUNDING
            latest[1:] = np.minimum(latest[1:], np.searchsorted(_ceiling(starts), reach, side="right") - 1)
            if latest[-1] < 0:
                whole = Length(round(float(ends[-1] - starts[0]), 3), low.unit)
                raise LimitError(f"the whole input, {whole}, is shorter than the minimum length, {low}")
        if high := limits.max_length:
            starts, ends = extent(document, high.unit)
            earliest[1:] = np.searchsorted(_floor(starts), _ceiling(ends) - high.amount - ROUNDING)
            if (sizes := ends - starts).max() > high.amount + ROUNDING:
                size = Length(round(float(sizes.max()), 3), high.unit)
                raise LimitError(
                    f"sentence {sizes.argmax() + 1}, {size}, is above the maximum length, {high}"
                )
        for story in kept:
            # No story ends inside it, and none that ends later starts before its end.
            inside = slice(story.start + 1, story.stop)
            latest[inside] = np.minimum(latest[inside], story.start - 1)
            latest[story.stop] = min(latest[story.stop], story.start)
            earliest[story.start + 1 :] = np.maximum(earliest[story.start + 1 :], story.start)
            earliest[story.stop + 1 :] = np.maximum(earliest[story.stop + 1 :], story.stop)
        marked = 1 + np.flatnonzero(document.rows["opens"][1:] == Opening.STORY)
        return cls(document, limits, earliest, latest, marked, kept)

    def allow(self, starts: Sequence[int] | np.ndarray) -> bool:
        """Tell whether stories that begin at `starts`, the first of which is 0, meet every limit."""
        first, stop = np.asarray(starts), np.append(starts[1:], len(self.document)).astype(int)
        fits = (self.earliest[stop] <= first) & (first <= self.latest[stop])
        return bool(fits.all()) and self.limits.stories in (None, len(first))

    def impossible(self) -> LimitError:
        """Return the error for limits that no choice of boundaries meets."""
        limits = self.limits
        bounds = [("at least", limits.min_length), ("at most", limits.max_length)]
        sizes = " and ".join(f"{name} {length}" for name, length in bounds if length)
        return LimitError(
            f"{self.document.word_counts.sum()} words in {len(self.document)} sentences cannot be cut at "
            f"sentence ends into {f'{limits.stories} ' if limits.stories else ''}stories"
            + (f" of {sizes}" if sizes else "")
            + (f" while {len(self.kept)} corrected stories stay: use --discard-edits" if self.kept else "")
        )


def extent(document: Document, unit: str) -> tuple[np.ndarray, np.ndarray]:
    """Return where each sentence starts and ends, in the unit of a `Length`."""
    if unit == "words":
        bounds = edges(document.word_counts)
        return bounds[:-1], bounds[1:]
    if unit == "characters":  # of a story's text, which has a space between sentences
        bounds = edges(lengths(document.texts) + 1)
        return bounds[:-1], bounds[1:] - 1
    if not document.timed:
        raise LimitError("a length in time needs a timed transcript: give it in words (200w), or add --audio")
    return document.rows["start"], document.rows["end"]


def _ceiling(values: np.ndarray) -> np.ndarray:
    return np.maximum.accumulate(values)


def _floor(values: np.ndarray) -> np.ndarray:
    return np.minimum.accumulate(values[::-1])[::-1]
