"""Measure a whole run of the command line. Shared by the benchmarks; it needs Linux or macOS."""

import json
import os
import subprocess
import sys
from typing import NamedTuple

# A process inherits its parent's peak memory, so a small one stands between the benchmark and the command.
_WATCHER = """
import json, resource, subprocess, sys, time
began = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
used = resource.getrusage(resource.RUSAGE_CHILDREN)
megabytes = used.ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10)
print(json.dumps([time.perf_counter() - began, used.ru_utime + used.ru_stime, megabytes]))
sys.exit(status)
"""


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak of the largest process


def run_storyseg(*arguments: object) -> Run:
    return run_command(sys.executable, "-m", "storyseg", *arguments)


def run_command(*arguments: object) -> Run:
    """Run with the thread settings that a user has by default. A failure raises, with its message."""
    command = [sys.executable, "-c", _WATCHER, *map(str, arguments)]
    env = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    ended = subprocess.run(command, capture_output=True, text=True, env=env)
    if ended.returncode:
        raise RuntimeError(ended.stderr.strip())
    return Run(*json.loads(ended.stdout))
