"""Media files, and the chapters already in them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from storyseg.errors import InputError, needs_extra
from storyseg.readers.chapters import kind_of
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


def keep_tag_bytes() -> dict[str, Any]:
    """Return what `av.open` needs to read and write tags in any encoding unchanged."""
    import av

    always = int(av.__version__.partition(".")[0]) >= 19  # which has no such parameter
    return {} if always else {"metadata_errors": "surrogateescape"}


@contextmanager
def open_media(path: Path, part: tuple[int, int] | None = None) -> Iterator["InputContainer"]:
    """Open a local audio or video file, or the `part` of it from one byte up to another."""
    with needs_extra("audio", "reading a media file"):
        import av
    # The prefix and the list keep a name with a colon, or a playlist, from being taken for an address.
    name = f"subfile,,start,{part[0]},end,{part[1]},,:file:{path}" if part else f"file:{path}"
    protocols = {"protocol_whitelist": "subfile,file" if part else "file"}

    def opened(**options: str) -> "InputContainer":
        return av.open(name, "r", container_options=protocols | options, **keep_tag_bytes())

    try:
        container = opened()
        if container.format.name == "mpegts":
            container.close()
            # Joined recordings may number their streams anew, and a damaged stretch may be of any length.
            container = opened(merge_pmt_versions="1", resync_size=str(2**31 - 1))
    except av.FFmpegError as error:
        raise InputError(f"{path}: cannot be decoded as audio or video: {error.strerror}") from error
    with container:
        yield container


def second_zero(container: "InputContainer") -> float:
    """Return the timestamp, in seconds, at which a file starts to play."""
    start = (container.start_time or 0) / 1e6
    # What lies before 0 only primes the decoder, unless a broadcast's clock is about to wrap round.
    return start if container.format.name.startswith("mpeg") else max(start, 0.0)


def media_chapters(path: Path) -> list[Story]:
    """Return the chapters of a media file, if it has any, timed from where it starts to play."""
    stories = []
    with open_media(path) as container:
        chapters = [chapter for chapter in container.chapters() if chapter["time_base"]]
        spans = [[time * float(c["time_base"] or 0) for time in (c["start"], c["end"])] for c in chapters]
        # An ID3 tag knows nothing of timestamps, and nor did a program that put a whole chapter before them.
        zero = second_zero(container)
        if container.format.name == "mp3" or any(start < end <= zero for start, end in spans):
            zero = 0.0
        for chapter, span in zip(chapters, spans, strict=True):
            tags = {key.lower(): value for key, value in chapter["metadata"].items()}
            start, end = (round(max(time - zero, 0.0), 3) for time in span)
            stories.append(Story(tags.get("title", ""), start, end, kind=kind_of(tags.get("kind"))))
    return stories
