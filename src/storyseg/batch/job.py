"""What is done to every input, and the unit of work that a worker is given."""

import os
import zlib
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from storyseg.audio.settings import AsrSettings
from storyseg.decoding.limits import Limits
from storyseg.errors import ModelError
from storyseg.models.protocol import Model
from storyseg.models.registry import TRAINED, UNTRAINED, load_model, model_path
from storyseg.story import Result, Story
from storyseg.transcript import Transcript
from storyseg.weights.folder import opening
from storyseg.writers.formats import FORMATS, render, require_times

Status = Literal["written", "unchanged", "kept", "failed"]


class Task(NamedTuple):
    """Paths as the user gave them. They are strings, as an archive's tasks are all held at once."""

    source: str
    audio: str | None
    output: str


class Outcome(NamedTuple):
    status: Status
    message: str = ""  # one line, for a result that was kept or an input that failed


@dataclass(frozen=True)
class Job:
    """The options of a run. A worker in another folder or on another machine needs nothing else."""

    model: str = "base"
    limits: Limits = field(default_factory=Limits)
    format: str = "json"
    fps: Fraction | None = None
    audio_track: int | None = None
    asr: AsrSettings = field(default_factory=AsrSettings)
    folder: str = field(default_factory=os.getcwd)  # against which relative paths are read
    output_dir: str = "."  # which exists before any task is sent
    checksum: int | None = None  # of the model's files, where workers must agree on them

    def locate(self, path: str) -> Path:
        return Path(path) if self.folder == str(Path.cwd()) else Path(self.folder, path)

    def pinned(self) -> "Job":
        """Return this job, bound to the model's files as they are now."""
        return replace(self, checksum=_checksum(self._model_name()))

    def load_model(self) -> Model:
        name = self._model_name()
        return load_model(name) if self.checksum is None else _pinned_model(name, self.checksum)

    def segment(self, model: Model, source: str | Transcript, audio: str | None, name: str) -> Result:
        """Run the pipeline on one input. The result holds no path but those that the user gave."""
        from storyseg.audio.sniff import is_recording
        from storyseg.pipeline import read_source, segment_source

        given = self.locate(source) if isinstance(source, str) else source
        spoken = audio is not None or (isinstance(given, Path) and is_recording(given))
        if FORMATS[self.format].needs_times and not spoken:
            given, _ = read_source(given)
            require_times(Result((Story("", given.cues[0].start),), name), f"the {self.format} format")
        asr = self.asr
        if spoken and (recogniser := self.locate(asr.model)).is_dir():
            asr = replace(asr, model=str(recogniser))
        recording = None if audio is None else self.locate(audio)
        result = segment_source(given, model, self.limits, recording, self.audio_track, asr, name)
        return replace(result, model=self.model, media=result.media and (audio or name))

    def render(self, result: Result, folder: Path) -> str:
        """Return the text of a file that will lie in `folder`."""
        if self.format == "html" and result.media:  # the page finds the way from there to its recording
            result = replace(result, media=str(self.locate(result.media)))
        return render(result, self.format, fps=self.fps, folder=folder)

    def _model_name(self) -> str | Path:
        return self.model if self.model in TRAINED + UNTRAINED else self.locate(self.model)


@lru_cache(maxsize=1)
def _pinned_model(name: str | Path, checksum: int) -> Model:
    """Load a model once a process, however many tasks use it."""
    if _checksum(name) != checksum:
        raise ModelError(f"{name}: a worker has other files for this model than the run began with")
    return load_model(name)


def _checksum(name: str | Path) -> int:
    if name in UNTRAINED:
        return zlib.crc32(str(name).encode())
    folder, checksum = model_path(name), 0
    with opening(folder):
        for path in sorted(folder.iterdir()):
            if path.suffix in (".json", ".onnx", ".safetensors"):
                checksum = zlib.crc32(path.read_bytes(), checksum)
    return checksum
