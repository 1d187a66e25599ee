"""`storyseg segment`."""

import logging
from pathlib import Path

import click

from storyseg.audio.settings import DEFAULT_MODEL, AsrSettings
from storyseg.batch.threads import use_one_blas_thread
from storyseg.cli.options import (
    PATH,
    detail_option,
    fps_option,
    max_length_option,
    min_length_option,
    model_option,
    output_option,
)
from storyseg.cli.output import emit
from storyseg.errors import StorysegError
from storyseg.writers.formats import FORMATS, choose_format, parse_fps


@click.command()
@click.argument("inputs", type=PATH, nargs=-1, required=True, metavar="INPUT...")
@click.option("--audio", type=PATH, metavar="FILE", help="The transcript's recording.")
@model_option
@click.option("--format", "-f", metavar="F", help=", ".join(FORMATS) + ".")
@output_option
@click.option("--output-dir", type=PATH, metavar="DIR", help="Write one file an input, by default as JSON.")
@click.option("--stories", type=int, metavar="N", help="Make exactly this many stories.")
@min_length_option
@max_length_option
@detail_option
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
def command(
    inputs: tuple[Path, ...],
    audio: Path | None,
    model: str,
    format: str | None,
    output: Path | None,
    output_dir: Path | None,
    stories: int | None,
    min_length: str | None,
    max_length: str | None,
    detail: float,
    jobs: int | None,
    scheduler: str | None,
    asr_model: str,
    language: str | None,
    device: str,
    audio_track: int | None,
    save_transcript: Path | None,
    fps: str | None,
) -> None:
    """Split transcripts or recordings into titled stories.

    INPUT is a transcript, a recording, a folder of them, or - for standard input.
    """
    use_one_blas_thread()
    from storyseg.batch import direct
    from storyseg.batch.job import Job
    from storyseg.decoding.limits import Limits

    piped = Path("-") in inputs
    for clash, message in (
        (output and output_dir, "give -o or --output-dir, not both"),
        (scheduler is not None and not output_dir, "--scheduler needs --output-dir"),
        (piped and (output_dir or len(inputs) > 1), "standard input must be the only input: use -o for it"),
        (audio and (len(inputs) > 1 or inputs[0].is_dir()), "--audio goes with one transcript"),
        (
            save_transcript and (len(inputs) > 1 or not inputs[0].is_file()),
            "--save-transcript needs one file",
        ),
        (
            save_transcript and output and save_transcript.resolve() == output.resolve(),
            "--save-transcript and -o name the same file",
        ),
    ):
        if clash:
            raise StorysegError(message)
    job = Job(
        model,
        Limits.parse(stories, min_length, max_length, detail),
        choose_format(format or ("json" if output_dir else None), output),
        None if fps is None else parse_fps(fps),
        audio_track,
        AsrSettings(asr_model, language, device),
    )
    if output and str(output) != "-":
        direct.check_output(output, [*inputs, *filter(None, [audio])])
    if save_transcript:
        direct.save_transcript(job, inputs[0], audio, save_transcript)
    if output_dir:
        from storyseg.batch.run import run_archive

        summary = run_archive(job, inputs, output_dir, audio, jobs, scheduler)
        failed = len(summary.failures)
        if len(inputs) > 1 or inputs[0].is_dir() or not failed:
            logging.getLogger(__name__).info("%s", summary)
    else:
        text, failed = direct.render_inputs(job, inputs, audio, output.parent if output else Path())
        if text:
            emit(text, output)
    if failed:
        raise SystemExit(1)
