"""`storyseg convert`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from storyseg.writers.formats import FORMATS


def command(
    stories: Annotated[
        list[Path], Argument(metavar="STORIES...", help="JSON results, folders of them, or chapter files.")
    ],
    format: Annotated[str | None, Option("--format", metavar="F", help=f"{', '.join(FORMATS)}.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Its suffix can name the format.")] = None,
    output_dir: Annotated[Path | None, Option(help="Write one file for each of STORIES here.")] = None,
    fps: Annotated[
        str | None, Option(metavar="RATE", help="An EDL's frame rate, such as 25 or 29.97.")
    ] = None,
) -> None:
    """Write saved stories in another format, edits kept."""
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
