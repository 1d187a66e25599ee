"""Progress bars, on standard error and only on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_hidden = ContextVar("hidden", default=False)


@contextmanager
def without_progress() -> Iterator[None]:
    """Hide the bars of a step that runs under a bar of its own, since two would garble each other."""
    token = _hidden.set(True)
    try:
        yield
    finally:
        _hidden.reset(token)


@contextmanager
def progress(description: str, total: float | None, done: int = 0) -> Iterator[Callable[[float], None]]:
    """Yield a function that moves the bar on by an amount."""
    if _hidden.get() or not sys.stderr.isatty():
        yield lambda amount: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(description), total=total, completed=done)
        yield lambda amount: bar.advance(task, amount)
