"""When a request that failed is sent again.

The openai package has one count for every fault. But a time-out costs minutes and tokens each time, a dead
server should be known in seconds, and a rate limit takes up to a minute to lift.
"""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

WAITS = {"time-out": (0.0,), "outage": (0.5, 1.5, 4.0), "rate limit": (1.0, 4.0, 12.0, 30.0)}  # seconds
LONGEST_WAIT = 120.0  # that a server may ask for


class Retries:
    """The faults of one request so far. Each method returns the seconds to wait, or None to give up."""

    def __init__(self) -> None:
        self._faults = Counter[str]()

    def after(self, fault: str) -> float | None:
        waits = WAITS[fault][self._faults[fault] :]
        self._faults[fault] += 1
        return waits[0] if waits else None

    def after_status(self, status: int, headers: Mapping[str, str], body: str) -> float | None:
        if status == 429 and "insufficient_quota" not in body:
            wait = self.after("rate limit")
        elif status in (408, 409) or status >= 500:
            wait = self.after("outage")
        else:
            return None
        with suppress(KeyError, ValueError):  # none is asked for, or it is a date
            if wait is not None and (asked := float(headers["retry-after"])) >= 0:
                return asked if asked <= LONGEST_WAIT else None
        return wait
