"""`storyseg split`."""

from pathlib import Path

import click

from storyseg.cli.options import PATH


@click.command()
@click.argument("source", type=PATH, metavar="INPUT")
@click.argument("stories", type=PATH)
@click.option("--output-dir", type=PATH, required=True, metavar="DIR", help="The folder for the pieces.")
@click.option("--format", "-f", metavar="F", help="For a transcript: txt (the default), vtt or srt.")
@click.option(
    "--force", is_flag=True, help="Replace files that storyseg did not write, or that were changed."
)
def command(source: Path, stories: Path, output_dir: Path, format: str | None, force: bool) -> None:
    """Write one clip or transcript per story, and list the files.

    INPUT is a recording or a transcript. STORIES is a JSON result or a chapter file.
    """
    from storyseg.cli.output import emit
    from storyseg.media.split import split

    emit("".join(f"{path}\n" for path in split(source, stories, output_dir, format=format, force=force)))
