"""The commands that take saved stories: `convert`, `title`, `embed` and `split`."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from storyseg.cli.options import (
    PATH,
    emit,
    encoding_option,
    force_option,
    format_option,
    fps_option,
    input_format_option,
    is_standard_output,
    llm_options,
    output_option,
    summaries_option,
    titles_option,
)
from storyseg.errors import OutputError
from storyseg.writers.formats import choose_format

if TYPE_CHECKING:
    from storyseg.writers.convert import Conversion


@click.command()
@click.argument("stories", type=PATH, nargs=-1, required=True)
@format_option
@output_option
@click.option("--output-dir", type=PATH, metavar="DIR", help="Write one file for each of STORIES here.")
@force_option
@fps_option
@encoding_option
def convert(
    stories: tuple[Path, ...],
    format: str | None,
    output: Path | None,
    output_dir: Path | None,
    force: bool,
    fps: str | None,
    encoding: str | None,
) -> None:
    """Write saved stories in another format, edits kept.

    STORIES are JSON results, folders of them, or chapter files.
    """
    from storyseg.writers.convert import Conversion

    _write(Conversion(choose_format(format, output), fps, encoding), stories, output, output_dir, force)


@click.command()
@click.argument("stories", type=PATH, nargs=-1, required=True)
@titles_option
@summaries_option
@click.option("--discard-edits", is_flag=True, help="Also replace the titles and summaries that were typed.")
@format_option
@output_option
@click.option("--output-dir", type=PATH, metavar="DIR", help="Write one file for each of STORIES here.")
@force_option
@fps_option
@encoding_option
@llm_options
def title(
    stories: tuple[Path, ...],
    format: str | None,
    output: Path | None,
    output_dir: Path | None,
    force: bool,
    fps: str | None,
    **options: Any,
) -> None:
    """Name saved stories again, by default as JSON. Boundaries and typed titles stay.

    STORIES are JSON results, or folders of them.
    """
    from storyseg.retitle import retitle
    from storyseg.segmenter import Segmenter
    from storyseg.writers.convert import Conversion

    format = choose_format(format or (None if output and output.suffix else "json"), output)
    options["summaries"] |= format == "notes"
    segmenter = Segmenter(**options)
    conversion = Conversion(format, fps, segmenter.encoding, partial(retitle, segmenter))
    _write(conversion, stories, output, output_dir, force)


def _write(
    conversion: "Conversion",
    stories: Sequence[Path],
    output: Path | None,
    output_dir: Path | None,
    force: bool,
) -> None:
    """Write to a folder, a file or standard output. One bad input among several stops no other."""
    from storyseg.outputs import Outputs
    from storyseg.writers.convert import find_stories

    if output and output_dir:
        raise OutputError("give -o or --output-dir, not both")
    conversion.skip_errors = True
    if output_dir:
        conversion.to_folder(stories, output_dir, force)
    elif output and not is_standard_output(output):
        paths = find_stories(stories)
        conversion.to_file(paths, output, Outputs(paths, force))
    else:
        emit(conversion.text(find_stories(stories)))
    if conversion.failed:
        raise SystemExit(1)


@click.command()
@click.argument("media", type=PATH)
@click.argument("stories", type=PATH)
@click.option("--output", "-o", type=PATH, required=True, metavar="FILE", help="The copy to write.")
@click.option("--replace", is_flag=True, help="Replace the chapters that MEDIA has.")
@force_option
@fps_option
@encoding_option
def embed(**options: Any) -> None:
    """Put chapters into a copy of the media, without re-encoding.

    MEDIA is an MP3, M4A, M4B, MP4, MKV or Opus file. STORIES is a JSON result or a chapter file.
    """
    from storyseg.media import embed as media

    logging.getLogger(__name__).info("wrote %s", media.embed(**options))


@click.command()
@click.argument("source", type=PATH, metavar="INPUT")
@click.argument("stories", type=PATH)
@click.option("--output-dir", type=PATH, required=True, metavar="DIR", help="The folder for the pieces.")
@click.option("--format", "-f", metavar="F", help="For a transcript: txt (the default), vtt or srt.")
@force_option
@fps_option
@input_format_option
@encoding_option
def split(**options: Any) -> None:
    """Write one clip or transcript per story, and list the files.

    INPUT is a recording or a transcript. STORIES is a JSON result or a chapter file.
    """
    from storyseg.media import split as media

    emit("".join(f"{path}\n" for path in media.split(**options)))
