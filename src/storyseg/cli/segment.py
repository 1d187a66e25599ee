"""`storyseg segment`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from storyseg.audio.settings import DEFAULT_MODEL, AsrSettings
from storyseg.batch.threads import use_one_blas_thread
from storyseg.cli.options import Detail, MaxLength, MinLength, ModelName
from storyseg.cli.output import emit
from storyseg.errors import StorysegError
from storyseg.writers.formats import FORMATS, choose_format, parse_fps


def command(
    inputs: Annotated[
        list[Path],
        Argument(metavar="INPUT...", help="Transcripts, recordings, folders of them, or -.", readable=False),
    ],
    audio: Annotated[
        Path | None, Option(metavar="FILE", help="The transcript's recording.", readable=False)
    ] = None,
    model: ModelName = "base",
    format: Annotated[
        str | None, Option("--format", "-f", metavar="F", help=", ".join(FORMATS) + ".")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write here; the suffix sets the format.")
    ] = None,
    output_dir: Annotated[
        Path | None, Option(metavar="DIR", help="Write one file an input, by default as JSON.")
    ] = None,
    stories: Annotated[int | None, Option(metavar="N", help="Make exactly this many stories.")] = None,
    min_length: MinLength = None,
    max_length: MaxLength = None,
    detail: Detail = 1.0,
    jobs: Annotated[int | None, Option(metavar="N", help="Cores for --output-dir; by default all.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    asr_model: Annotated[
        str, Option(metavar="NAME|DIR", help="The Whisper model that hears a recording.")
    ] = DEFAULT_MODEL,
    language: Annotated[
        str | None, Option(metavar="CODE", help="The recording's language, such as de; by default detected.")
    ] = None,
    device: Annotated[
        str, Option(metavar="D", help="Where Whisper runs: cpu, cuda, cuda:N or auto.")
    ] = "cpu",
    audio_track: Annotated[int, Option(metavar="N", min=0, help="The audio track, counted from 0.")] = 0,
    save_transcript: Annotated[
        Path | None, Option(metavar="FILE", help="Also write the timed words, as .json, .vtt, .srt or .txt.")
    ] = None,
    fps: Annotated[str | None, Option(metavar="RATE", help="An EDL's frame rate, such as 29.97.")] = None,
) -> None:
    """Split transcripts or recordings into titled stories."""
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
        raise Exit(1)
