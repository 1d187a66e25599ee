"""`storyseg segment`."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from storyseg.audio.settings import DEFAULT_MODEL, AsrSettings
from storyseg.cli.options import (
    PATH,
    detail_option,
    emit,
    encoding_option,
    force_option,
    format_option,
    fps_option,
    input_format_option,
    is_standard_output,
    llm_options,
    max_length_option,
    min_length_option,
    model_option,
    output_option,
    summaries_option,
    titles_option,
)
from storyseg.errors import EndpointError, OutputError, StorysegError

if TYPE_CHECKING:
    from storyseg.archive.work import Job
    from storyseg.outputs import Outputs
    from storyseg.story import Result

log = logging.getLogger(__name__)
_JOINABLE = ("table", "csv")  # formats that can hold several programmes


@click.command()
@click.argument("inputs", type=PATH, nargs=-1, required=True, metavar="INPUT...")
@click.option("--audio", type=PATH, metavar="FILE", help="The transcript's recording.")
@model_option
@titles_option
@summaries_option
@click.option(
    "--agenda", metavar="FILE", help="The stories' titles, in order; by default NAME.agenda.txt. Or none."
)
@format_option
@output_option
@click.option("--output-dir", type=PATH, metavar="DIR", help="Write one file per input, by default as JSON.")
@force_option
@click.option("--stories", type=int, metavar="N", help="Make exactly this many stories.")
@min_length_option
@max_length_option
@detail_option
@click.option("--discard-edits", is_flag=True, help="Segment a corrected result afresh.")
@input_format_option
@encoding_option
@click.option(
    "--exclude", multiple=True, metavar="GLOB", help="Leave out these files or folders. Repeatable."
)
@click.option("--jobs", type=int, metavar="N", help="Cores for --output-dir; by default all.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@click.option(
    "--asr-model", default=DEFAULT_MODEL, metavar="NAME|DIR", help="The Whisper model that hears a recording."
)
@click.option("--language", metavar="CODE", help="The recording's language, such as de; by default detected.")
@click.option("--device", default="cpu", metavar="D", help="Where Whisper runs: cpu, cuda, cuda:N or auto.")
@click.option(
    "--audio-track",
    type=click.IntRange(0),
    metavar="N",
    help="The audio track, counted from 0; by default the one flagged so.",
)
@click.option(
    "--save-transcript",
    type=PATH,
    metavar="FILE",
    help="Also write the timed words, as .json, .vtt, .srt or .txt.",
)
@fps_option
@llm_options
def segment(
    inputs: tuple[Path, ...],
    audio: Path | None,
    format: str | None,
    output: Path | None,
    output_dir: Path | None,
    force: bool,
    exclude: tuple[str, ...],
    jobs: int | None,
    scheduler: str | None,
    asr_model: str,
    language: str | None,
    device: str,
    save_transcript: Path | None,
    fps: str | None,
    **options: Any,
) -> None:
    """Split transcripts or recordings into titled stories.

    INPUT is a transcript, a recording, a folder of them, or - for standard input.
    """
    from storyseg.archive.work import Job
    from storyseg.outputs import Origin, Outputs
    from storyseg.readers.agenda import agenda_beside
    from storyseg.readers.times import parse_fps
    from storyseg.segmenter import Segmenter
    from storyseg.writers.formats import choose_format

    several = len(inputs) > 1 or os.path.isdir(inputs[0])
    piped = Path("-") in inputs
    for clash, message in (
        (output and output_dir, "give -o or --output-dir, not both"),
        (scheduler is not None and not output_dir, "--scheduler needs --output-dir"),
        (piped and (output_dir or several), "standard input must be the only input: use -o for it"),
        (piped and options["agenda"] == "-", "the input and the agenda cannot both be standard input"),
        (audio and several, "--audio goes with one transcript"),
        (
            save_transcript and not (len(inputs) == 1 and os.path.isfile(inputs[0])),
            "--save-transcript needs one file",
        ),
        (
            save_transcript and output and os.path.realpath(save_transcript) == os.path.realpath(output),
            "--save-transcript and -o name the same file",
        ),
        (output and os.path.isdir(output), f"{output}: is a folder: use --output-dir"),
    ):
        if clash:
            raise StorysegError(message)
    segmenter = Segmenter(asr=AsrSettings(asr_model, language, device), **options)
    format = choose_format(format or ("json" if output_dir else None), output)
    job = Job(segmenter, format, None if fps is None else parse_fps(fps), force)
    outputs, file = Outputs([*inputs, audio], force), None if is_standard_output(output) else output
    if file or save_transcript:
        outputs.protect([job.agenda_file, *map(agenda_beside, inputs)])
    origin = Origin(str(inputs[0].absolute()), corrected=True)  # until the result tells
    if file:
        outputs.check(file, origin)
    if save_transcript:
        _save_transcript(job, inputs[0], audio, save_transcript, outputs)
    if output_dir:
        from storyseg.archive.run import run_archive

        summary = run_archive(job, inputs, output_dir, audio, exclude, jobs, scheduler)
        failed = len(summary.failures)
        if several or not failed:
            log.info("%s", summary)
    else:
        results, failed = _segment_all(job, inputs, audio, exclude)
        text = _render_all(job, results, len(results) + failed > 1, file.parent if file else Path())
        if text and file:
            outputs.protect_named([name for result in results for name in result.files], inputs[0], file)
            outputs.write(file, text, origin._replace(corrected=format == "json" and results[0].edited))
        elif text:
            emit(text)
    if failed:
        raise SystemExit(1)


def _segment_all(
    job: "Job", inputs: Sequence[Path], audio: Path | None, exclude: Sequence[str]
) -> tuple[list["Result"], int]:
    """Return the results, and how many inputs failed. One input alone raises instead."""
    pairs = [(str(inputs[0]), str(audio) if audio else None)]
    agendas: dict[str, str] = {}
    if len(inputs) > 1:
        from storyseg.archive.agendas import folder_agendas, is_bare_agenda, without_bare_agendas
        from storyseg.archive.plan import is_excluded, pair

        named = [str(path) for path in inputs if not is_excluded(path, Path(), exclude)]
        pairs = without_bare_agendas(list(pair(named, job.agenda_file)))
        if job.segmenter.agenda is None:
            bare = [Path(path) for path in named if is_bare_agenda(path)]
            agendas = folder_agendas(bare, [source for source, _ in pairs])
    if any(map(os.path.isdir, inputs)) or (len(pairs) > 1 and job.format not in _JOINABLE):
        raise OutputError(f"a folder, or several inputs as {job.format}, need --output-dir")
    if not pairs:
        raise StorysegError("no input is left: each is excluded, or holds no transcript")
    if len(pairs) == 1:
        return [job.segment(job.segmenter, *pairs[0], folder_agenda=agendas.get(pairs[0][0]))], 0
    results, _ = [], job.segmenter.scorer  # a damaged model is one error, not one per input
    for source, recording in pairs:
        try:
            results.append(job.segment(job.segmenter, source, recording, folder_agenda=agendas.get(source)))
        except EndpointError:
            raise
        except StorysegError as error:
            log.error("%s", error)
    return results, len(pairs) - len(results)


def _render_all(job: "Job", results: Sequence["Result"], several: bool, folder: Path) -> str:
    if not several:
        return job.render(results[0], folder)
    if results and job.format == "csv":
        from storyseg.writers.tables import render_catalogue

        return render_catalogue(results)
    return "\n".join(f"{result.source}\n{job.render(result, folder)}" for result in results)


def _save_transcript(job: "Job", source: Path, audio: Path | None, output: Path, outputs: "Outputs") -> None:
    """Write the words as they were heard. The recogniser's cache keeps them for the segmenting."""
    from storyseg.writers.transcript import transcript_renderer

    renderer, segmenter = transcript_renderer(output), job.segmenter
    outputs.check(output)
    _ = segmenter.scorer  # a damaged model is known before the long work
    outputs.write(output, renderer(segmenter.hear(segmenter.read(source), audio)[0]))
