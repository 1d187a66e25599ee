"""The values that chapter files share."""

import re
from typing import Any

from storyseg.errors import InputError
from storyseg.story import KINDS, Kind

_TIME = re.compile(r"(?:(?:(\d{1,6}):)?(\d{1,6}):(?=[0-5]?\d\b))?(\d{1,10}(?:\.\d*)?|\.\d+)")


def seconds(value: Any, place: str) -> float:
    """Read `[[hours:]minutes:]seconds`, or a number."""
    text = f"{value:.6f}" if type(value) is float else str(value).strip()
    if not (match := _TIME.fullmatch(text)):
        raise InputError(f"{place}: {value!r:.40} is not a time, such as 75.5 or 1:15.5")
    return round(int(match[1] or 0) * 3600 + int(match[2] or 0) * 60 + float(match[3]), 6)


def kind_of(text: str | None) -> Kind:
    """Return the kind that `text` names. Other programs' labels count as stories."""
    return next((kind for kind in KINDS if kind == (text or "").strip().lower()), "story")
