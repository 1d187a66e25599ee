"""Chapters into a copy of a media file."""

from fractions import Fraction
from os import PathLike
from pathlib import Path

from storyseg.errors import needs_extra
from storyseg.outputs import Outputs
from storyseg.readers.stories import Stories, read_stories
from storyseg.story import Result
from storyseg.writers.formats import require_times


def embed(
    media: str | PathLike[str],
    stories: Stories,
    output: str | PathLike[str],
    *,
    replace: bool = False,
    force: bool = False,
    fps: str | float | Fraction | None = None,
    encoding: str | None = None,
) -> Path:
    """Write a copy of a media file with the stories as its chapters. Nothing is re-encoded.

    Args:
        media: An MP3, MP4, Matroska, Ogg or FLAC file.
        stories: A timed result, or the path of one, of a chapter file or of chaptered media.
        output: The copy. Its suffix must name the same kind of container.
        replace: Whether to accept media that has chapters already, and leave those out of the copy.
        force: Whether to replace an `output` that storyseg did not write, or that has been changed since.
        fps: The frame rate of `stories`, if that is an EDL or a marker list that does not state its own.
        encoding: The encoding of `stories`, in place of a guess.

    Returns:
        The path of the copy.
    """
    media, output = Path(media), Path(output)
    result = read_stories(stories, fps=fps, encoding=encoding)
    require_times(result, "embedding")
    saved = None if isinstance(stories, Result) else stories
    outputs = Outputs([media, saved, *result.files], force)
    outputs.check(output)
    with needs_extra("audio", "embedding"):
        from storyseg.media.chaptered import write_chaptered
    write_chaptered(media, result, output, outputs, replace)
    return output
