"""Keeping an executor busy with a bounded number of tasks in flight."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import suppress
from queue import SimpleQueue

from storyseg.batch.job import Job, Outcome, Task
from storyseg.batch.work import work


def feed(
    executor: Executor, job: Job, waiting: deque[Task], window: Callable[[], int]
) -> Iterator[tuple[Task, Future[Outcome]]]:
    """Yield each task as it ends. If the executor breaks, the tasks not yet sent stay in `waiting`."""
    flying: dict[Future[Outcome], Task] = {}
    ended: SimpleQueue[Future[Outcome]] = SimpleQueue()
    while True:
        with suppress(BrokenExecutor):
            while waiting and len(flying) < window():
                future = executor.submit(work, job, waiting[0])
                flying[future] = waiting.popleft()
                future.add_done_callback(ended.put)
        if not flying:
            return
        future = ended.get()
        yield flying.pop(future), future
