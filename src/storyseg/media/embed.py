"""Chapters into a copy of a media file."""

from os import PathLike
from pathlib import Path

from storyseg.errors import needs_extra
from storyseg.files import refuse_overwrite
from storyseg.readers.stories import Stories, read_stories
from storyseg.story import Result
from storyseg.writers.chapters import chapters_of
from storyseg.writers.formats import require_times


def embed(
    media: str | PathLike[str], stories: Stories, output: str | PathLike[str], *, replace: bool = False
) -> Path:
    """Write a copy of `media` with the stories as its chapters, and return its path.

    Nothing is re-encoded. Media that has chapters already is refused unless `replace` is set.
    """
    media, output = Path(media), Path(output)
    refuse_overwrite(output, [media] if isinstance(stories, Result) else [media, Path(stories)])
    result = read_stories(stories)
    require_times(result, "embedding")
    with needs_extra("audio", "embedding"):
        from storyseg.media.chaptered import write_chaptered
    write_chaptered(media, chapters_of(result), output, replace)
    return output
