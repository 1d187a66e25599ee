"""Media files, and the chapters already in them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from storyseg.errors import InputError, needs_extra
from storyseg.readers.chapters.values import kind_of
from storyseg.story import Story

if TYPE_CHECKING:
    from av.container import InputContainer

# How MP3, MP4, Matroska, Ogg, FLAC and WAV files begin.
_SIGNATURE = re.compile(
    rb"(?s)ID3[\2-\4]|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]|\0...ftyp|\x1aE\xdf\xa3|OggS|fLaC|RIFF"
)


def is_container(path: Path) -> bool:
    """Tell whether a file is media of a kind that can hold chapters. A pipe is left unread."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return bool(_SIGNATURE.match(file.read(8)))
    except OSError:
        return False  # whoever reads it next names the cause


@contextmanager
def open_media(path: Path) -> Iterator["InputContainer"]:
    """Open a local file so that tags in any encoding can be written back unchanged."""
    with needs_extra("audio", "reading a media file"):
        import av
    try:
        container = av.open(f"file:{path}", "r", metadata_errors="surrogateescape")
    except av.FFmpegError as error:
        raise InputError(f"{path}: cannot be read as audio or video: {error.strerror}") from error
    with container:
        yield container


def media_chapters(path: Path) -> list[Story]:
    """Return the chapters of a media file, if it has any."""
    stories = []
    with open_media(path) as container:
        for chapter in container.chapters():
            tags = {key.lower(): value for key, value in chapter["metadata"].items()}
            base = chapter["time_base"] or 0
            start, end = (round(float(time * base), 3) for time in (chapter["start"], chapter["end"]))
            stories.append(Story(tags.get("title", ""), start, end, kind=kind_of(tags.get("kind"))))
    return stories
