"""Times as files write them, in seconds."""

import re
from typing import Any

MAX_SECONDS = 1e10  # above any clock, even one that counts from 1970
CLOCK = r"[0-9]{1,5}(?::[0-9]{1,2}){1,2}(?:[.,][0-9]{1,9})?"  # [hours:]minutes:seconds[.fraction]
_NUMBER = re.compile(r"\s*([+-]?(?:[0-9]+(?:[.,][0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?) ?s?\s*")


def clock_seconds(clock: str) -> float:
    """Read text that matches `CLOCK`."""
    *larger, last = clock.replace(",", ".").split(":")
    minutes = int(larger[-1]) + (60 * int(larger[0]) if len(larger) == 2 else 0)
    return round(60 * minutes + float(last), 3)


def seconds(value: Any, unit: float = 1.0) -> float | None:
    """Read a number of `unit` seconds, a clock time or a text such as `2.5s`. Raise ValueError."""
    if value is None or value == "":
        return None
    if isinstance(value, str) and re.fullmatch(CLOCK, value.strip()):
        time = clock_seconds(value)
    elif isinstance(value, str) and (number := _NUMBER.fullmatch(value)):
        time = float(number[1].replace(",", ".")) * unit
    elif isinstance(value, int | float) and abs(value) < 1000 * MAX_SECONDS:
        time = value * unit
    elif value != value:  # aligners write NaN for a word that they could not place
        return None
    else:
        raise ValueError(f"{value!r:.40} is not a time")
    if not -60 < time < MAX_SECONDS:
        raise ValueError(f"{value!r:.40} is not a time")
    return round(time, 3) if time > 0 else 0.0
