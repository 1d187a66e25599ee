"""Keeping workers busy: the processes of this machine, or any executor."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.reduction import ForkingPickler
from pathlib import Path
from queue import SimpleQueue

from storyseg.archive.work import Job, Outcome, Task, work
from storyseg.errors import StorysegError
from storyseg.llm.settings import LlmSettings, with_secrets

TASKS_PER_WORKER = 3  # in flight, so that a worker never waits for its next
WINDOWS_WORKERS = 61  # the most processes that one pool can wait for there

ForkingPickler.register(LlmSettings, with_secrets)  # only pipes to our own processes use this pickler


def feed(
    executor: Executor, run: Callable[[Task], Outcome], waiting: deque[Task], window: Callable[[], int]
) -> Iterator[tuple[Task, Future[Outcome]]]:
    """Yield each task as it ends. If the executor breaks, the tasks not yet sent stay in `waiting`."""
    flying: dict[Future[Outcome], Task] = {}
    ended: SimpleQueue[Future[Outcome]] = SimpleQueue()
    while True:
        with suppress(BrokenExecutor):
            while waiting and len(flying) < window():
                future = executor.submit(run, waiting[0])
                flying[future] = waiting.popleft()
                future.add_done_callback(ended.put)
        if not flying:
            return
        future = ended.get()
        yield flying.pop(future), future


def run_in_pool(job: Job, tasks: Sequence[Task], workers: int) -> Generator[Outcome | None, None, None]:
    """Yield None once the workers have started, and then each task's outcome.

    A process that dies breaks the whole pool, which does not tell whose task it was. So lost tasks
    are sent again, and those that may have been running at two deaths are run last, one at a time.
    """
    if sys.platform == "win32":
        workers = min(workers, WINDOWS_WORKERS)
    waiting, suspects, struck = deque(tasks), deque[Task](), set[Task]()
    while waiting or suspects:
        alone = not waiting
        size = 1 if alone else workers
        lost = []
        with _pool(size) as pool:
            yield None
            window = 1 if alone else TASKS_PER_WORKER * size
            for task, future in feed(
                pool, partial(work, job), suspects if alone else waiting, partial(int, window)
            ):
                if isinstance(future.exception(), BrokenExecutor):
                    lost.append(task)
                else:
                    yield future.result()
        if alone:
            for task in lost:
                yield Outcome("failed", f"{task.source}: its worker died, perhaps for want of memory")
            continue
        suspects += [task for task in lost[:size] if task in struck]
        waiting += [task for task in lost[:size] if task not in struck]
        waiting.extendleft(reversed(lost[size:]))
        struck.update(lost[:size])


@contextmanager
def _pool(workers: int) -> Iterator[Executor]:
    # A fork starts at once, but is safe only in a process without threads, a library's own included.
    threads = Path("/proc/self/task")
    forks = threads.is_dir() and len(list(threads.iterdir())) == 1
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("fork" if forks else "spawn")
    with ProcessPoolExecutor(workers, context, _start_worker) as pool:
        try:
            if pool.submit(int).exception():
                raise StorysegError(
                    "worker processes cannot start: in a script, call segment_archive under "
                    "`if __name__ == '__main__':`, or pass jobs=1"
                )
            yield pool
        except BaseException:
            for process in set(multiprocessing.active_children()) - others:
                process.kill()
            raise


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends its workers
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
