"""`storyseg embed`."""

from typing import Any

import click

from storyseg.cli.options import PATH, encoding_option, force_option, fps_option


@click.command()
@click.argument("media", type=PATH)
@click.argument("stories", type=PATH)
@click.option("--output", "-o", type=PATH, required=True, metavar="FILE", help="The copy to write.")
@click.option("--replace", is_flag=True, help="Replace the chapters that MEDIA has.")
@force_option
@fps_option
@encoding_option
def command(**options: Any) -> None:
    """Put chapters into a copy of the media, without re-encoding.

    MEDIA is an MP3, M4A, M4B, MP4, MKV or Opus file. STORIES is a JSON result or a chapter file.
    """
    import logging

    from storyseg.media.embed import embed

    logging.getLogger(__name__).info("wrote %s", embed(**options))
