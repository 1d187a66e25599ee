"""`storyseg embed`."""

from pathlib import Path

import click

from storyseg.cli.options import PATH


@click.command()
@click.argument("media", type=PATH)
@click.argument("stories", type=PATH)
@click.option("--output", "-o", type=PATH, required=True, metavar="FILE", help="The copy to write.")
@click.option("--replace", is_flag=True, help="Replace the chapters that MEDIA has.")
@click.option(
    "--force", is_flag=True, help="Replace files that storyseg did not write, or that were changed."
)
def command(media: Path, stories: Path, output: Path, replace: bool, force: bool) -> None:
    """Put chapters into a copy of the media, without re-encoding.

    MEDIA is an MP3, M4A, M4B, MP4, MKV or Opus file. STORIES is a JSON result or a chapter file.
    """
    import logging

    from storyseg.media.embed import embed

    logging.getLogger(__name__).info("wrote %s", embed(media, stories, output, replace=replace, force=force))
