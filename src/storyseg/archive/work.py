"""One input of an archive, as any worker does it: decide whether it is needed, segment, and write."""

import hashlib
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from storyseg import __version__
from storyseg.audio.settings import AsrSettings
from storyseg.errors import (
    EditedError,
    EndpointError,
    InputError,
    ModelError,
    NotTranscriptError,
    OutputError,
    StorysegError,
)
from storyseg.files import read_bytes
from storyseg.llm.settings import LLM
from storyseg.llm.usage import Usage, llm_usage
from storyseg.models.registry import FOLDERLESS, NAMES, TRAINED, model_path
from storyseg.outputs import Origin, Outputs, content_digest, digest, read_record, write_record
from storyseg.readers.agenda import Agenda
from storyseg.readers.chapters.container import is_recording
from storyseg.segmenter import Segmenter, input_name
from storyseg.story import Result, Story
from storyseg.transcript import Transcript
from storyseg.weights.folder import BUNDLED, opening
from storyseg.writers.formats import FORMATS, render, require_times

log = logging.getLogger(__name__)
Status = Literal["written", "unchanged", "kept", "ignored", "failed", "stopped"]
_PROGRAM_SUFFIXES = (".py", ".js", ".css", ".html", ".json", ".onnx", ".safetensors")


class Task(NamedTuple):
    """Paths as the user gave them. They are strings, as an archive's tasks are all held at once."""

    source: str
    audio: str | None
    output: str
    named: bool = True  # by the user, rather than found in a folder
    agenda: str | None = None  # its folder's, if it has none by name


class Outcome(NamedTuple):
    status: Status
    message: str = ""  # one line, for a result that was kept or lacks items, or an input that failed
    usage: Usage | None = None  # of a language model


@dataclass(frozen=True)
class Job:
    """The options of a run. A worker in another folder or on another machine needs nothing else."""

    segmenter: Segmenter
    format: str = "json"
    fps: Fraction | None = None
    force: bool = False
    folder: str = field(default_factory=os.getcwd)  # against which relative paths are read
    output_dir: str = "."  # which exists before any task is sent
    fingerprint: str = ""  # of the program and its models, on which all workers must agree

    def __post_init__(self) -> None:
        if self.format == "notes" and not self.segmenter.summaries:  # so that a titler's own are used
            object.__setattr__(self, "segmenter", replace(self.segmenter, summaries=True))

    @property
    def agenda_file(self) -> Path | None:
        """The file of the agenda that goes with every input."""
        agenda = self.segmenter.agenda_of(None)
        return agenda.path if agenda else None

    def locate(self, path: str | os.PathLike[str]) -> Path:
        return Path(path) if self.folder == str(Path.cwd()) else Path(self.folder, path)

    def agenda_of(self, source: str, folder_agenda: str | None) -> Agenda | None:
        """Return the agenda of an input, given the one that its folder has for it."""
        return self.segmenter.agenda_of(
            self.locate(source), self.locate(folder_agenda) if folder_agenda else None
        )

    def segment(
        self,
        segmenter: Segmenter,
        source: str,
        audio: str | None,
        warn: Callable[[str], object] = log.warning,
        folder_agenda: str | None = None,
    ) -> Result:
        """Segment one input. The result holds no path but those that the user gave."""
        name = input_name(Path(source))
        agenda = self.agenda_of(source, folder_agenda)
        given = segmenter.read(self.locate(source))
        if FORMATS[self.format].needs_times and isinstance(given, Transcript) and audio is None:
            require_times(Result((Story("", given.cues[0].start),), name), f"the {self.format} format")
        result = segmenter.run(given, name, audio and self.locate(audio), agenda, warn)
        if result.model == str(segmenter.model):
            result = replace(result, model=str(self.segmenter.model))
        return (
            result
            if isinstance(given, Transcript) and audio is None
            else replace(result, media=audio or name)
        )

    def render(self, result: Result, folder: Path) -> str:
        """Return the text of a file that will lie in `folder`."""
        if self.format == "html" and result.media:  # the page finds the way from there to its recording
            result = replace(result, media=str(self.locate(result.media)))
        return render(result, self.format, fps=self.fps, folder=folder)


def fingerprint(model: object) -> str:
    """Sum up this version of storyseg: its code, and all the weights that a run with `model` can use."""
    if not isinstance(model, str | os.PathLike):
        raise ModelError("an archive's workers open the model themselves: give its name or folder")
    package, total = BUNDLED.parent, hashlib.sha256(__version__.encode())
    used = (model, "base", "multilingual")  # the last two also serve other models and agendas
    unused = [BUNDLED / name for name in TRAINED if name not in used]
    files = [path for path in sorted(package.rglob("*")) if path.parent not in unused]
    if model not in NAMES:
        with opening(Path(model)):
            files += sorted(model_path(model).iterdir())
    for path in files:
        # Only training reads weights.safetensors.
        if path.suffix in _PROGRAM_SUFFIXES and path.name != "weights.safetensors":
            with opening(path), path.open("rb") as file:
                total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()


@lru_cache(maxsize=1)
def own_segmenter(job: Job) -> Segmenter:
    """Return the job's segmenter with paths that hold in this process: the same one for all its tasks."""
    segmenter, asr = job.segmenter, job.segmenter.asr or AsrSettings()
    if isinstance(segmenter.model, str | os.PathLike) and segmenter.model not in NAMES:
        segmenter = replace(segmenter, model=job.locate(segmenter.model))
    if os.path.isdir(recogniser := job.locate(asr.model)):
        asr = replace(asr, model=str(recogniser))
    return replace(segmenter, asr=asr)


@lru_cache(maxsize=1)
def _check_installation(job: Job) -> None:
    if fingerprint(own_segmenter(job).model) != job.fingerprint:
        raise ModelError(
            "a worker has another version of storyseg, or other model files, than the run began with"
        )


class _Fatal(Exception):
    """Holds an error that every other task would meet too."""


def work_remotely(job: Job, task: Task) -> Outcome:
    """Do a task on a machine that may not have what the run began with."""
    if not job.locate(job.output_dir).is_dir():  # else results would land on a worker's own disk
        raise OutputError(f"{job.output_dir}: a worker does not see this folder: it must be shared")
    _check_installation(job)
    return work(job, task)


def work(job: Job, task: Task) -> Outcome:
    """Return how a task went. Only what would fail every task, such as a damaged model, is raised."""
    with llm_usage() as usage:
        outcome = _outcome(job, task)
    return outcome._replace(usage=usage or None)


def _outcome(job: Job, task: Task) -> Outcome:
    try:
        return _work(job, task)
    except EndpointError as error:  # it ends the run too, once its tokens are counted
        return Outcome("stopped", str(error))
    except _Fatal as fatal:
        raise fatal.args[0] from None
    except StorysegError as error:
        if isinstance(error, NotTranscriptError) and not (task.named or task.audio):
            return Outcome("ignored")
        message = " ".join(str(error).splitlines())
        return Outcome(
            "failed", message if Path(task.source).name in message else f"{task.source}: {message}"
        )
    except MemoryError:
        return Outcome("failed", f"{task.source}: out of memory")
    except Exception as error:  # a fault that one file brings out must not cost the rest of the archive
        return Outcome("failed", f"{task.source}: unexpected error: {error!r:.200}")


def _work(job: Job, task: Task) -> Outcome:
    source, output = job.locate(task.source), job.locate(task.output)
    audio = None if task.audio is None else job.locate(task.audio)
    agenda = job.agenda_of(task.source, task.agenda)
    outputs = Outputs([source, audio, agenda.path if agenda else None], job.force)
    origin = Origin(str(source.absolute()), content_identity(source), _recipe(job, source, audio, agenda))
    record, present = read_record(output), content_digest(output)
    if record and present:
        if record.origin.recipe and record.origin.source != origin.source:  # the input has been moved
            with suppress(OSError):
                write_record(output, record._replace(origin=record.origin._replace(source=origin.source)))
        made_alike = (record.origin.content, record.origin.recipe) == (origin.content, origin.recipe)
        if origin.content and made_alike and record.written == present:
            return Outcome("unchanged")
    try:
        if record and present:  # spares the work for a file that was edited
            outputs.check(output, origin._replace(corrected=True))
        warning = _write(job, task, outputs, origin)
    except EditedError:
        stale = record and record.origin.content not in ("", origin.content)
        warning = f", although {task.source} has changed since" if stale else ""
        return Outcome(
            "kept", f"{task.output}: kept, as it has been edited{warning}; --force makes it afresh"
        )
    return Outcome("written", warning)


def _write(job: Job, task: Task, outputs: Outputs, origin: Origin) -> str:
    """Segment and write, and return any warning: a worker's own log may not reach the user."""
    warnings: list[str] = []
    try:
        segmenter = own_segmenter(job)
        _ = segmenter.scorer
    except StorysegError as error:
        raise _Fatal(error) from error
    result = job.segment(segmenter, task.source, task.audio, warnings.append, task.agenda)
    output = job.locate(task.output)
    outputs.protect_named(result.files, job.locate(task.source), output)
    origin = origin._replace(corrected=result.edited and job.format == "json")
    outputs.write(output, job.render(result, output.parent), origin)
    return " ".join(warnings)


def content_identity(path: Path) -> str:
    """Know a transcript by its content, and a recording, too long to read twice, by its size and date."""
    try:
        state = path.stat()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    if not path.is_file():  # a pipe can be read only once
        return ""
    return f"{state.st_size}:{state.st_mtime_ns}" if is_recording(path) else digest(read_bytes(path))


def _recipe(job: Job, source: Path, audio: Path | None, agenda: Agenda | None) -> str:
    """Sum up all but the input that decides a result. Options for audio count only where there is some."""
    chosen = own_segmenter(job)
    method = chosen.model if chosen.model in FOLDERLESS else None  # any other is known by its files
    parts: list[object] = [job.fingerprint, job.format, job.fps, method, chosen.limits, chosen.titles]
    parts += [chosen.input_format, chosen.encoding, chosen.discard_edits, chosen.summaries]
    parts += [agenda.items] if agenda else []
    parts += [getattr(chosen.titler, "identity", None)]  # of the adapter that writes titles
    if chosen.llm and LLM in (chosen.model, chosen.titles):
        parts += [chosen.llm.address, chosen.llm.model, chosen.llm.context]
    if chosen.asr and (audio or is_recording(source)):
        from storyseg.audio.whisper import model_identity

        recogniser = model_identity(chosen.asr.model)
        parts += [audio and content_identity(audio), chosen.audio_track, recogniser, chosen.asr.language]
    return digest(repr(parts).encode())
