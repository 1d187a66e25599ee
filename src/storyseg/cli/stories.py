"""The commands that take saved stories: `convert`, `embed` and `split`."""

import logging
from pathlib import Path
from typing import Any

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
    output_option,
)
from storyseg.errors import OutputError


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
    from storyseg.outputs import Outputs
    from storyseg.writers import convert as writer
    from storyseg.writers.formats import choose_format

    if output and output_dir:
        raise OutputError("give -o or --output-dir, not both")
    format = choose_format(format, output)
    if output_dir:
        raise SystemExit(bool(writer.convert_to_folder(stories, output_dir, force, format, fps, encoding)))
    paths = writer.find_stories(stories)
    if output and not is_standard_output(output):
        writer.convert_to_file(paths, output, Outputs(paths, force), format, fps, encoding)
    else:
        emit(writer.convert(*paths, format=format, fps=fps, encoding=encoding))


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
