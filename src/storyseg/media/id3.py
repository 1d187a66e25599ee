"""Chapters in an MP3's ID3 tag.

FFmpeg would write the tag anew, without its lyrics, comments and links, and with it the header that
makes playback gapless. So only the chapter frames change here, and every other byte is copied.
"""

import io
import logging
import re
import shutil
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from storyseg.media.copy import open_copy
from storyseg.media.source import Source
from storyseg.writers.chapters import Chapter

_HEADER, _HAS_FOOTER = 10, 0x10
_TOP_LEVEL, _ORDERED, _MAX_ENTRIES = 2, 1, 255
_NO_OFFSET = 0xFFFFFFFF


def write_mp3(source: Source, target: Path, chapters: Sequence[Chapter]) -> None:
    with source.path.open("rb") as original, target.open("wb") as copy:
        tag = _read_tag(original)
        if (frames := _other_frames(tag)) is None:
            logging.getLogger(__name__).warning(
                "%s: its ID3 tag is old or irregular, so the copy keeps only its text and pictures",
                source.path,
            )
            tag = _fresh_tag(source)
            frames = _other_frames(tag) or b""
        version = tag[3] if tag else 3
        frames += _chapter_frames(chapters, version)
        copy.write(b"ID3" + bytes([version, 0, 0]) + _syncsafe(len(frames)) + frames)
        shutil.copyfileobj(original, copy)


def _read_tag(file: BinaryIO) -> bytes:
    """Return the tag, if there is one, and leave the file at what follows it."""
    header = file.read(_HEADER)
    if not header.startswith(b"ID3"):
        file.seek(0)
        return b""
    tag = header + file.read(_size(header[6:], 4))
    file.seek(_HEADER if header[3] == 4 and header[5] & _HAS_FOOTER else 0, io.SEEK_CUR)
    return tag


def _other_frames(tag: bytes) -> bytes | None:
    """Return the frames that are not of chapters, or None unless the tag is plain, sound 2.3 or 2.4."""
    if tag and (tag[3] not in (3, 4) or tag[5] & ~_HAS_FOOTER):
        return None
    frames, at = [], _HEADER
    while re.fullmatch(rb"[A-Z0-9]{4}", name := tag[at : at + 4]):
        stop = at + _HEADER + _size(tag[at + 4 : at + 8], tag[3])
        if name not in (b"CHAP", b"CTOC"):
            frames.append(tag[at:stop])
        at = stop
    return None if tag and (at > len(tag) or any(tag[at:])) else b"".join(frames)


def _fresh_tag(source: Source) -> bytes:
    """Have FFmpeg write what it read as version 2.3; version 2.2 has no chapters."""
    buffer = io.BytesIO()
    with open_copy(source, buffer, "mp3", {}):
        pass
    buffer.seek(0)
    return _read_tag(buffer)


def _chapter_frames(chapters: Sequence[Chapter], version: int) -> bytes:
    """Follow the ID3v2 Chapter Frame Addendum. A table lists 255 entries at most, so more are nested."""

    def frame(name: bytes, body: bytes) -> bytes:
        return name + (_syncsafe(len(body)) if version == 4 else len(body).to_bytes(4)) + b"\0\0" + body

    def table(name: bytes, flags: int, entries: Sequence[bytes]) -> bytes:
        return frame(b"CTOC", name + bytes([flags, len(entries)]) + b"".join(entries))

    entries, frames = [b"chp%d\0" % number for number in range(len(chapters))], []
    for name, chapter in zip(entries, chapters, strict=True):
        text = (
            b"\3" + f"{chapter.title}\0".encode()
            if version == 4
            else b"\1" + f"{chapter.title}\0".encode("utf-16")
        )
        title = frame(b"TIT2", text)
        # FFmpeg takes a size here for a plain number even in 2.4, and drops a chapter that seems cut short.
        padding = bytes(int.from_bytes(title[4:8]) - len(text))
        times = struct.pack(">4I", chapter.start, chapter.end, _NO_OFFSET, _NO_OFFSET)
        frames.append(frame(b"CHAP", name + times + title + padding))
    while len(entries) > _MAX_ENTRIES:
        groups = [entries[at : at + _MAX_ENTRIES] for at in range(0, len(entries), _MAX_ENTRIES)]
        entries = [b"toc%d\0" % number for number in range(len(frames), len(frames) + len(groups))]
        frames += [table(name, _ORDERED, group) for name, group in zip(entries, groups, strict=True)]
    return table(b"toc\0", _TOP_LEVEL | _ORDERED, entries) + b"".join(frames)


def _size(field: bytes, version: int) -> int:
    return sum(byte << (7 if version == 4 else 8) * place for place, byte in enumerate(reversed(field)))


def _syncsafe(size: int) -> bytes:
    return bytes(size >> shift & 0x7F for shift in (21, 14, 7, 0))
