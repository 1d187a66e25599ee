"""Telling a recording from a transcript, without a decoder where the name or the first bytes tell."""

import re
from pathlib import Path

from storyseg.errors import InputError, MissingExtraError
from storyseg.readers.chapters.container import open_media

MEDIA_SUFFIXES = frozenset(
    """.3gp .aac .ac3 .aif .aiff .amr .asf .au .avi .caf .flac .flv .m2ts .m4a .m4b .m4v .mka .mkv .mov .mp2
    .mp3 .mp4 .mpeg .mpg .mts .mxf .oga .ogg .ogv .opus .ts .wav .webm .wma .wmv""".split()  # noqa: SIM905
)
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x19]")
_WIDE_TEXT_MARKS = (b"\xff\xfe", b"\xfe\xff", b"\x00\x00\xfe\xff")


def is_recording(path: Path) -> bool:
    """Say whether a file is named as audio or video, or holds sound. A pipe is left unread."""
    try:
        if not path.is_file():
            return False
        if path.suffix.lower() in MEDIA_SUFFIXES:
            return True
        with path.open("rb") as file:
            head = file.read(4096)
    except OSError:
        return False  # whoever reads it next names the cause
    if head.startswith(_WIDE_TEXT_MARKS) or not _CONTROL_BYTE.search(head):
        return False
    try:
        with open_media(path) as container:
            return bool(container.streams.audio)
    except (InputError, MissingExtraError):
        return False
