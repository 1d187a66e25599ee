"""A whole archive: plan the tasks, choose who does them, and sum up."""

import logging
import time
from collections import Counter
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Unpack

from storyseg.archive.plan import is_media, plan
from storyseg.archive.work import Job, Outcome, Task, fingerprint, work
from storyseg.errors import EndpointError, InputError, LimitError, OutputError
from storyseg.llm.usage import record
from storyseg.outputs import sweep
from storyseg.progress import progress
from storyseg.readers.times import parse_fps
from storyseg.segmenter import Options, Segmenter
from storyseg.threads import cores, limited_threads
from storyseg.writers.formats import FORMATS, choose_format

BYTES_PER_WORKER = 300_000  # of transcripts: less is done sooner than another worker starts
REPORT_SECONDS = 60

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Summary:
    written: int = 0
    unchanged: int = 0  # finished by an earlier run
    kept: int = 0  # edited by a person
    failures: tuple[str, ...] = ()  # one line each
    ignored: int = 0  # files in the folders that are neither transcripts nor recordings

    def __str__(self) -> str:
        counts = {
            "unchanged": self.unchanged,
            "kept as edited": self.kept,
            "failed": len(self.failures),
            "ignored (not a transcript or a recording, or excluded)": self.ignored,
        }
        return ", ".join([f"{self.written} written", *(f"{n} {what}" for what, n in counts.items() if n)])


def segment_archive(
    inputs: str | PathLike[str] | Iterable[str | PathLike[str]],
    output_dir: str | PathLike[str],
    *,
    format: str = "json",
    fps: str | float | Fraction | None = None,
    exclude: str | Iterable[str] = (),
    force: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    **options: Unpack[Options],
) -> Summary:
    """Write one result per input, where there is none or it is out of date. A bad file stops nothing else.

    Args:
        inputs: Transcripts, recordings and folders of them.
        output_dir: The folder for the results, which mirrors the folders among the inputs.
        format: An output format.
        fps: The frame rate of an EDL, where the source has none.
        exclude: Shell patterns for files and folders to leave out, such as `*.notes.txt` or `drafts`.
        force: Also replace files that storyseg did not write, or that have been changed since.
        jobs: The number of cores to use. By default it is all of them.
        scheduler: The address of a Dask cluster to run on.
        **options: Those of `Segmenter`, with the model given by name or folder.
    """
    paths = [Path(inputs)] if isinstance(inputs, str | PathLike) else list(map(Path, inputs))
    job = Job(
        Segmenter(**options), choose_format(format, None), None if fps is None else parse_fps(fps), force
    )
    patterns = [exclude] if isinstance(exclude, str) else list(exclude)
    return run_archive(job, paths, Path(output_dir), None, patterns, jobs, scheduler)


def run_archive(
    job: Job,
    inputs: Sequence[Path],
    output_dir: Path,
    audio: Path | None = None,
    exclude: Sequence[str] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Summary:
    if jobs is not None and (jobs < 1 or scheduler is not None):
        raise LimitError("jobs must be 1 or more, and cannot be set with a scheduler, whose workers decide")
    began, job = time.time(), replace(job, fingerprint=fingerprint(job.segmenter.model))
    suffix, own_agendas = FORMATS[job.format].suffix, job.segmenter.agenda is None
    planned = plan(inputs, output_dir, suffix, audio, exclude, job.agenda_file, own_agendas)
    tasks, failures = planned.tasks, planned.failures
    if not tasks:
        raise InputError(failures[0] if failures else f"{_names(inputs)}: holds no transcript or recording")
    try:
        output_dir.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"{output_dir}: cannot be made a folder: {error.strerror}") from error
    for failure in failures:
        log.error("%s", failure)
    counts, due = Counter[str](), time.monotonic() + REPORT_SECONDS
    with closing(_outcomes(replace(job, output_dir=str(output_dir)), tasks, jobs, scheduler)) as outcomes:
        first = next(outcomes)  # workers start before the bar's thread does
        with progress("Segmenting", len(tasks)) as advance:
            for status, message, usage in filter(None, chain([first], outcomes)):
                record(usage)
                if status == "stopped":
                    raise EndpointError(message)
                counts[status] += 1
                advance(1)
                if status == "failed":
                    failures.append(message)
                if message:
                    log.log(logging.ERROR if status == "failed" else logging.WARNING, "%s", message)
                if time.monotonic() > due:
                    log.info("%d of %d done", counts.total(), len(tasks))
                    due = time.monotonic() + REPORT_SECONDS
    for folder in {Path(task.output).parent for task in tasks}:
        sweep(folder, began)
    if counts["ignored"] == len(tasks) and not failures:
        raise InputError(f"{_names(inputs)}: holds no transcript or recording")
    ignored = planned.ignored + counts["ignored"]
    return Summary(counts["written"], counts["unchanged"], counts["kept"], tuple(failures), ignored)


def _names(inputs: Sequence[Path]) -> str:
    return ", ".join(map(str, inputs)) or "the list of inputs"


def _outcomes(
    job: Job, tasks: Sequence[Task], jobs: int | None, scheduler: str | None
) -> Generator[Outcome | None, None, None]:
    """Yield each task's outcome, and None whenever workers have been started."""
    if scheduler is not None:
        from storyseg.archive.cluster import run_on_cluster

        yield from run_on_cluster(job, tasks, scheduler)
        return
    spoken = any(task.audio or is_media(task.source) for task in tasks)
    workers = min(jobs or _useful_workers(job, tasks, spoken), len(tasks))
    with limited_threads(max((jobs or cores()) // workers, 1)):
        # A decoder can crash on a damaged recording, so that several are never read in this process.
        if workers > 1 or (spoken and len(tasks) > 1):
            from storyseg.archive.workers import run_in_pool

            yield from run_in_pool(job, tasks, workers)
        else:
            yield None
            yield from (work(job, task) for task in tasks)


def _useful_workers(job: Job, tasks: Sequence[Task], spoken: bool) -> int:
    if spoken:
        asr = job.segmenter.asr
        return 1 if asr and asr.device != "cpu" else cores()  # each worker would put a recogniser on the GPU
    size, enough = 0, cores() * BYTES_PER_WORKER
    for task in tasks:
        with suppress(OSError):
            size += Path(task.source).stat().st_size
        if size >= enough:
            break
    return max(min(size, enough) // BYTES_PER_WORKER, 1)
