"""`storyseg split`."""

from typing import Any

import click

from storyseg.cli.options import PATH, encoding_option, force_option, fps_option, input_format_option


@click.command()
@click.argument("source", type=PATH, metavar="INPUT")
@click.argument("stories", type=PATH)
@click.option("--output-dir", type=PATH, required=True, metavar="DIR", help="The folder for the pieces.")
@click.option("--format", "-f", metavar="F", help="For a transcript: txt (the default), vtt or srt.")
@force_option
@fps_option
@input_format_option
@encoding_option
def command(**options: Any) -> None:
    """Write one clip or transcript per story, and list the files.

    INPUT is a recording or a transcript. STORIES is a JSON result or a chapter file.
    """
    from storyseg.cli.output import emit
    from storyseg.media.split import split

    emit("".join(f"{path}\n" for path in split(**options)))
