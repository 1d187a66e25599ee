"""What all the papers' systems share: the names of a model's files, and ways to bound time and memory."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import numpy as np

VOCABULARY, TOPIC_WORDS, ARRAYS = "vocabulary.json", "topics.json", "arrays.safetensors"
SOUND, WORDS, FRAMES = "sound.safetensors", "words.onnx", "frames.onnx"
DNN_FOLDER = "dnn"  # a whole `dnn-hmm` model, inside the folder of one that uses its posteriors

T = TypeVar("T")
_cache: ContextVar[dict[Any, Any] | None] = ContextVar("cache", default=None)


def chunks(size: int, step: int = 4096) -> list[slice]:
    """Cut `range(size)` into pieces, so that memory does not grow with it."""
    return [slice(start, min(start + step, size)) for start in range(0, size, step)]


def add_rows(totals: np.ndarray, owners: np.ndarray, rows: np.ndarray) -> None:
    """Add each row to the total of its owner. The owners never fall."""
    firsts = np.flatnonzero(np.diff(owners, prepend=-1))
    totals[owners[firsts]] += np.add.reduceat(rows, firsts)


@contextmanager
def caching() -> Iterator[None]:
    """Make `cached` keep its results, for this thread, until the outermost such block ends."""
    known = _cache.get()
    token = _cache.set({} if known is None else known)
    try:
        yield
    finally:
        _cache.reset(token)


def cached(function: Callable[..., T], *arguments: Any) -> T:
    """Call a function, but only once for the same arguments within `caching`."""
    known, key = _cache.get(), (function, arguments)
    if known is None:
        return function(*arguments)
    if key not in known:
        known[key] = function(*arguments)
    return known[key]
