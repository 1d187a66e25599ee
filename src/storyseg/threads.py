"""How many cores there are, and keeping the numerical libraries to their share."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS")
_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def cores() -> int:
    """Count the cores that this process may use, under a container's quota too."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # no such file, or "max"
        quota, period = map(int, _QUOTA.read_text().split())
        count = min(count, math.ceil(quota / period))
    return count


def allowed_threads() -> int:
    """Return the number in OMP_NUM_THREADS, or else every core that this process may use."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return int(asked) if asked.isdecimal() and int(asked) else cores()


def use_one_blas_thread() -> None:
    """Call before NumPy is imported. On our small matrices more threads only spin, and they bar a fork."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@contextmanager
def limited_threads(count: int) -> Iterator[None]:
    """Bound the threads of every library that is loaded, and every process started, in the block."""
    before = {name: os.environ.get(name) for name in _VARIABLES}
    for name, value in before.items():
        asked = int(value) if value and value.isdecimal() else 0
        os.environ[name] = str(min(asked or count, count))
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
