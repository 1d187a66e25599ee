"""Sharing costly work within one run, without holding on to it afterwards."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_results: ContextVar[dict[Any, Any] | None] = ContextVar("results", default=None)


@contextmanager
def remembering() -> Iterator[None]:
    """Make `recall` keep its results until the outermost such block ends."""
    known = _results.get()
    token = _results.set({} if known is None else known)
    try:
        yield
    finally:
        _results.reset(token)


def recall(function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """Call a function, but only once for the same arguments within `remembering`."""
    known, key = _results.get(), (function, arguments)
    if known is None:
        return function(*arguments)
    if key not in known:
        known[key] = function(*arguments)
    return known[key]
