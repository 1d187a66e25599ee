"""`storyseg embed`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    media: Annotated[Path, Argument(metavar="MEDIA", help="An MP3, M4A, M4B, MP4, MKV or Opus file.")],
    stories: Annotated[Path, Argument(metavar="STORIES", help="A JSON result or a chapter file.")],
    output: Annotated[Path, Option("--output", "-o", help="The copy to write.")],
    replace: Annotated[bool, Option("--replace", help="Replace the chapters that MEDIA has.")] = False,
) -> None:
    """Put chapters into a copy of the media, without re-encoding."""
    import logging

    from storyseg.media.embed import embed

    logging.getLogger(__name__).info("wrote %s", embed(media, stories, output, replace=replace))
