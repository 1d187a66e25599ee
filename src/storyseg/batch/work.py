"""One task, as any worker does it: decide whether it is needed, segment, and write the result."""

from pathlib import Path

from storyseg.audio.sniff import is_recording
from storyseg.batch.job import Job, Outcome, Task
from storyseg.batch.records import Record, digest, is_marked_edited, publish, read_record
from storyseg.errors import InputError, OutputError, StorysegError
from storyseg.files import read_bytes


class _Fatal(Exception):
    """Holds an error that every other task would meet too."""


def work(job: Job, task: Task) -> Outcome:
    """Return how a task went. Only what would fail every task, such as a damaged model, is raised."""
    try:
        return _work(job, task)
    except _Fatal as fatal:
        raise fatal.args[0] from None
    except StorysegError as error:
        message = " ".join(str(error).splitlines())
        return Outcome(
            "failed", message if Path(task.source).name in message else f"{task.source}: {message}"
        )
    except MemoryError:
        return Outcome("failed", f"{task.source}: out of memory")
    except Exception as error:  # a fault that one file brings out must not cost the rest of the archive
        return Outcome("failed", f"{task.source}: unexpected error: {error!r:.200}")


def _work(job: Job, task: Task) -> Outcome:
    if not job.locate(job.output_dir).is_dir():  # else results would land on a worker's own disk
        raise _Fatal(OutputError(f"{job.output_dir}: a worker does not see this folder: it must be shared"))
    source, output = job.locate(task.source), job.locate(task.output)
    audio = None if task.audio is None else job.locate(task.audio)
    content, recipe = _identity(source), _recipe(job, source, audio)
    record, present = read_record(output), _digest_of(output)
    if present and record:
        if _is_of_another_input(record, source, audio, content):
            raise OutputError(f"{task.source}: {task.output} is already the result of {record.source}")
        if present not in (record.written, record.replaced):
            return _kept(task)
        if content and (record.content, record.recipe, record.written) == (content, recipe, present):
            return Outcome("unchanged")
    elif present and is_marked_edited(output):
        return _kept(task)
    try:
        model = job.load_model()
    except StorysegError as error:
        raise _Fatal(error) from error
    result = job.segment(model, task.source, task.audio, task.source)
    data = job.render(result, output.parent).encode(errors="replace")
    written, now = digest(data), _digest_of(output)
    if now not in (None, written):
        if now != present:  # a person saved it while the pipeline ran
            return _kept(task)
        if not record:
            raise OutputError(
                f"{task.source}: {task.output} exists, and no run into this folder wrote it: move it away"
            )
    publish(output, data, Record(str(source.absolute()), content, recipe, written, now))
    return Outcome("written")


def _kept(task: Task) -> Outcome:
    return Outcome("kept", f"{task.output}: kept, as it has been edited; delete it to have it made afresh")


def _digest_of(output: Path) -> str | None:
    """Return None where there is nothing to lose: no file, or the empty one that a power cut leaves."""
    if output.exists() and not output.is_file():
        raise OutputError(f"{output}: cannot be written: it is not a file")
    data = read_bytes(output, limit=2**40) if output.exists() else b""
    return digest(data) if data else None


def _identity(path: Path) -> str:
    """Know a transcript by its content, and a recording, too long to read twice, by its size and date."""
    try:
        state = path.stat()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    if not path.is_file():  # a pipe can be read only once
        return ""
    return f"{state.st_size}:{state.st_mtime_ns}" if is_recording(path) else digest(read_bytes(path))


def _recipe(job: Job, source: Path, audio: Path | None) -> str:
    """Sum up all but the input that decides a result. Options for audio count only where there is some."""
    parts: list[object] = [job.checksum, job.limits, job.format, job.fps]
    if audio or is_recording(source):
        from storyseg.audio.whisper import model_identity

        folder = job.locate(job.asr.model)
        recogniser = model_identity(str(folder) if folder.is_dir() else job.asr.model)
        parts += [audio and _identity(audio), job.audio_track, recogniser, job.asr.language]
    return digest(repr(parts).encode())


def _is_of_another_input(record: Record, source: Path, audio: Path | None, content: str) -> bool:
    """A copy or a moved file is the same input, and so is a recording that has gained a transcript."""
    earlier = Path(record.source)
    return (
        record.content != content
        and earlier.is_file()
        and not any(path and earlier.samefile(path) for path in (source, audio))
    )
