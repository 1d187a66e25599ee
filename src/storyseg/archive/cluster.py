"""Workers of a Dask cluster. A client only connects: it opens no port."""

import logging
import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial

from storyseg.archive.work import Job, Outcome, Task, work_remotely
from storyseg.archive.workers import feed
from storyseg.errors import StorysegError, needs_extra

with needs_extra("cluster", "--scheduler"):
    from distributed import Client, KilledWorker

CONNECT_SECONDS = 10
RECOUNT_SECONDS = 5
TASKS_PER_THREAD = 4
MIN_IN_FLIGHT = 16  # also what tells an adaptive cluster with no workers that some are wanted

log = logging.getLogger(__name__)


def run_on_cluster(job: Job, tasks: Sequence[Task], address: str) -> Generator[Outcome, None, None]:
    """Yield each task's outcome. Dask itself sends the tasks of a dead worker to another."""
    if not address.strip():  # Dask would start a cluster of its own
        raise StorysegError("the scheduler's address is empty: give one such as tcp://HOST:8786")
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, AssertionError, RuntimeError) as error:
        raise StorysegError(f"{address}: no Dask scheduler answers there: {error}") from error
    with _quiet(logging.getLogger("distributed.client")), client:
        try:
            executor = client.get_executor(pure=False)
            for task, future in feed(executor, partial(work_remotely, job), deque(tasks), _Window(client)):
                if isinstance(future.exception(), KilledWorker):
                    yield Outcome("failed", f"{task.source}: its workers died, perhaps for want of memory")
                else:
                    yield future.result()
        except StorysegError:
            raise
        except (Exception, CancelledError) as error:  # Dask has a type for each way to lose a scheduler
            raise StorysegError(f"{address}: the cluster failed; run again to go on: {error!r}") from error


@contextmanager
def _quiet(logger: logging.Logger) -> Iterator[None]:
    """A client that loses its scheduler logs tracebacks, where our one line says all there is to say."""
    before, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = before


class _Window:
    """The number of tasks to keep in flight, which follows the cluster as it grows and shrinks."""

    def __init__(self, client: Client) -> None:
        self._client, self._size, self._due = client, 0, 0.0

    def __call__(self) -> int:
        if time.monotonic() >= self._due:
            threads = sum(self._client.nthreads().values())
            if not threads and not self._size:
                log.info("the cluster has no workers yet: waiting for some")
            self._size = max(TASKS_PER_THREAD * threads, MIN_IN_FLIGHT)
            self._due = time.monotonic() + RECOUNT_SECONDS
        return self._size
