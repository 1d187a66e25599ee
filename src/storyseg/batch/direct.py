"""Inputs whose stories go to one place, a file or standard output, rather than to a folder."""

import logging
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from storyseg.batch.job import Job
from storyseg.errors import InputError, OutputError, StorysegError
from storyseg.files import MAX_TEXT_BYTES, refuse_overwrite
from storyseg.models.protocol import Model
from storyseg.outputs import write_atomic
from storyseg.story import Result

STANDARD_INPUT = "standard input"
JOINABLE = ("table", "csv")  # formats that can hold several programmes


def check_output(output: Path, inputs: Sequence[Path]) -> None:
    """Refuse, before any long work, a file that must not or cannot be written."""
    refuse_overwrite(output, inputs)
    if output.is_dir():
        raise OutputError(f"{output}: is a folder: use --output-dir")
    if output.is_file():
        from storyseg.batch.records import is_marked_edited

        if is_marked_edited(output):
            raise OutputError(f"{output}: has been edited by a person: delete it, or name another file")
    elif not output.exists():
        home = next(folder for folder in output.absolute().parents if folder.exists())
        if not (home.is_dir() and os.access(home, os.W_OK)):
            raise OutputError(f"{output}: cannot be written: {home} is not a writable folder")


def render_inputs(job: Job, inputs: Sequence[Path], audio: Path | None, folder: Path) -> tuple[str, int]:
    """Return the text for all the inputs, and how many of them failed. One input alone raises instead."""
    pairs = [(str(inputs[0]), str(audio) if audio else None)]
    if len(inputs) > 1:
        from storyseg.batch.plan import pair

        pairs = list(pair(list(map(str, inputs))))
    if any(path.is_dir() for path in inputs) or (len(pairs) > 1 and job.format not in JOINABLE):
        raise OutputError(f"a folder, or several inputs as {job.format}, need --output-dir")
    model = job.load_model()
    if len(pairs) == 1:
        return job.render(_segment(job, model, *pairs[0]), folder), 0
    results = []
    for source, recording in pairs:
        try:
            results.append(_segment(job, model, source, recording))
        except StorysegError as error:
            logging.getLogger(__name__).error("%s", error)
    failed = len(pairs) - len(results)
    if results and job.format == "csv":
        from storyseg.writers.tables import render_catalogue

        return render_catalogue(results), failed
    return "\n".join(f"{result.source}\n{job.render(result, folder)}" for result in results), failed


def save_transcript(job: Job, source: Path, audio: Path | None, output: Path) -> None:
    """Write the words as they were heard. The recogniser's cache keeps them for the segmenting."""
    from storyseg.pipeline import read_source
    from storyseg.writers.transcript import transcript_renderer

    renderer = transcript_renderer(output)
    check_output(output, [source, *filter(None, [audio])])
    job.load_model()  # so that a wrong name is known before the long work
    write_atomic(output, renderer(read_source(source, audio, job.audio_track, job.asr)[0]))


def _segment(job: Job, model: Model, source: str, audio: str | None) -> Result:
    if source != "-":
        return job.segment(model, source, audio, source)
    from storyseg.readers.transcripts import read_transcript

    data = sys.stdin.buffer.read(MAX_TEXT_BYTES + 1) if sys.stdin else b""
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(f"{STANDARD_INPUT}: larger than the limit of {MAX_TEXT_BYTES // 2**20} MB for text")
    return job.segment(model, read_transcript(data, STANDARD_INPUT), audio, STANDARD_INPUT)
