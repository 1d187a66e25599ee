"""Counting the requests and tokens that a piece of work costs."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, fields


@dataclass(slots=True)
class Usage:
    """What a language model was asked for.

    Attributes:
        requests: Those that the endpoint answered, whether or not the answer could be used.
        input_tokens: As the endpoint counted them.
        output_tokens: Likewise, with any reasoning.
        uncounted: The requests for which the endpoint gave no counts.
        cached: The answers that came from the cache, at no cost.
    """

    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    uncounted: int = 0
    cached: int = 0

    def __bool__(self) -> bool:
        return bool(self.requests or self.cached)

    def __str__(self) -> str:
        return (
            f"{self.input_tokens:,} input and {self.output_tokens:,} output tokens"
            f" in {self.requests:,} request{'s' * (self.requests != 1)}"
            + (f", of which the endpoint did not count {self.uncounted:,}" if self.uncounted else "")
            + (f"; {self.cached:,} answer{'s' * (self.cached != 1)} from the cache" if self.cached else "")
        )


_total: ContextVar[Usage | None] = ContextVar("usage", default=None)
_lock = threading.Lock()


@contextmanager
def llm_usage() -> Iterator[Usage]:
    """Yield a `Usage` that adds up the calls made in the block, with storyseg's own threads and workers.

    Of nested blocks, only the innermost counts.
    """
    usage = Usage()
    token = _total.set(usage)
    try:
        yield usage
    finally:
        _total.reset(token)


def record(usage: Usage | None) -> None:
    """Add to the total of the block that is open, if one is."""
    if usage and (total := _total.get()) is not None:
        with _lock:
            for field in fields(Usage):
                setattr(total, field.name, getattr(total, field.name) + getattr(usage, field.name))
