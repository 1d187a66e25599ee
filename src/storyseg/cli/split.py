"""`storyseg split`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    source: Annotated[Path, Argument(metavar="INPUT", help="A recording or a transcript.")],
    stories: Annotated[Path, Argument(metavar="STORIES", help="A JSON result or a chapter file.")],
    output_dir: Annotated[Path, Option(help="The folder for the pieces.")],
    format: Annotated[
        str | None, Option("--format", metavar="F", help="For a transcript: txt (the default), vtt or srt.")
    ] = None,
) -> None:
    """Write one clip or transcript a story, and list the files."""
    from storyseg.cli.output import emit
    from storyseg.media.split import split

    emit("".join(f"{path}\n" for path in split(source, stories, output_dir, format=format)))
