"""The values that chapter files share."""

import re
from contextlib import suppress
from typing import Any

from storyseg.errors import InputError
from storyseg.readers import clock
from storyseg.story import KINDS, Kind

_TIME = re.compile(rf"(?!.*:[6-9]\d){clock.CLOCK}|[0-9]+(?:[.,][0-9]*)?(?:[eE][-+]?[0-9]+)?")


def seconds(value: Any, place: str) -> float:
    """Read a number of seconds or a clock time, which must be there."""
    if _TIME.fullmatch(text := str(value).strip()):
        with suppress(ValueError):  # beyond any clock
            return clock.seconds(text) or 0.0
    raise InputError(f"{place}: {value!r:.40} is not a time, such as 75.5 or 1:15.5")


def kind_of(text: str | None) -> Kind:
    """Return the kind that `text` names. Other programs' labels count as stories."""
    return next((kind for kind in KINDS if kind == (text or "").strip().lower()), "story")
