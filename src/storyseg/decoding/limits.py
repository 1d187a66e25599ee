"""What a user may ask of the number and length of stories."""

import math
import re
from dataclasses import dataclass
from numbers import Real
from typing import Literal

from storyseg.errors import LimitError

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
