"""`storyseg convert`."""

from pathlib import Path

import click

from storyseg.cli.options import PATH, fps_option, output_option
from storyseg.writers.formats import FORMATS


@click.command()
@click.argument("stories", type=PATH, nargs=-1, required=True)
@click.option("--format", "-f", metavar="F", help=f"{', '.join(FORMATS)}.")
@output_option
@click.option("--output-dir", type=PATH, metavar="DIR", help="Write one file for each of STORIES here.")
@fps_option
def command(
    stories: tuple[Path, ...],
    format: str | None,
    output: Path | None,
    output_dir: Path | None,
    fps: str | None,
) -> None:
    """Write saved stories in another format, edits kept.

    STORIES are JSON results, folders of them, or chapter files.
    """
    from storyseg.cli.output import emit
    from storyseg.errors import OutputError
    from storyseg.files import refuse_overwrite
    from storyseg.writers.convert import convert, convert_each, find_stories
    from storyseg.writers.formats import choose_format

    if output and output_dir:
        raise OutputError("give -o or --output-dir, not both")
    format, paths = choose_format(format, output), find_stories(stories)
    if output_dir:
        convert_each(paths, output_dir, format=format, fps=fps)
        return
    if output:
        refuse_overwrite(output, paths)
    emit(convert(*paths, format=format, fps=fps, folder=output.parent if output else Path()), output)
