"""`storyseg convert`."""

from pathlib import Path

import click

from storyseg.cli.options import PATH, encoding_option, force_option, format_option, fps_option, output_option
from storyseg.cli.output import emit, is_standard_output
from storyseg.errors import OutputError


@click.command()
@click.argument("stories", type=PATH, nargs=-1, required=True)
@format_option
@output_option
@click.option("--output-dir", type=PATH, metavar="DIR", help="Write one file for each of STORIES here.")
@force_option
@fps_option
@encoding_option
def command(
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
    from storyseg.writers.convert import convert, convert_to_file, convert_to_folder, find_stories
    from storyseg.writers.formats import choose_format

    if output and output_dir:
        raise OutputError("give -o or --output-dir, not both")
    format = choose_format(format, output)
    if output_dir:
        raise SystemExit(bool(convert_to_folder(stories, output_dir, force, format, fps, encoding)))
    paths = find_stories(stories)
    if output and not is_standard_output(output):
        convert_to_file(paths, output, Outputs(paths, force), format, fps, encoding)
    else:
        emit(convert(*paths, format=format, fps=fps, encoding=encoding))
