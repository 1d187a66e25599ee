"""Chapters in an MP3's ID3 tag.

FFmpeg would write the tag anew, without its lyrics, comments and links, and with it the header that
makes playback gapless. So only the chapter frames change here, and every other byte is copied.
"""

import io
import logging
import shutil
import string
import struct
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from storyseg.media.copy import open_copy
from storyseg.media.source import Source
from storyseg.readers.chapters.container import ID3_HAS_FOOTER, ID3_HEADER, id3_frames, read_id3_tag
from storyseg.writers.chapters import Chapter

_TOP_LEVEL, _ORDERED, _MAX_ENTRIES = 2, 1, 255
_NO_OFFSET = 0xFFFFFFFF


def write_mp3(source: Source, target: Path, chapters: Sequence[Chapter]) -> None:
    with source.path.open("rb") as original, target.open("wb") as copy:
        tag = read_id3_tag(original)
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


def _other_frames(tag: bytes) -> bytes | None:
    """Return the frames that are not of chapters, or None unless the tag is plain, sound 2.3 or 2.4."""
    if not tag:
        return b""
    frames = list(id3_frames(tag[ID3_HEADER:], tag[3]))
    padding = tag[ID3_HEADER + sum(map(len, frames)) :]
    if tag[3] not in (3, 4) or tag[5] & ~ID3_HAS_FOOTER or any(padding):
        return None
    return b"".join(frame for frame in frames if not frame.startswith((b"CHAP", b"CTOC")))


def _fresh_tag(source: Source) -> bytes:
    """Have FFmpeg write what it read as version 2.3; version 2.2 has no chapters."""
    buffer = io.BytesIO()
    with open_copy(source, buffer, "mp3", {}):
        pass
    buffer.seek(0)
    return read_id3_tag(buffer)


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
        inner = [frame(b"TIT2", text)]
        if chapter.story.url:
            inner.append(
                frame(
                    b"WXXX", b"\0\0" + quote(chapter.story.url, string.punctuation, errors="replace").encode()
                )
            )
        # FFmpeg takes a size here for a plain number even in 2.4, and drops a chapter that seems cut short.
        padding = bytes(sum(int.from_bytes(each[4:8]) + ID3_HEADER - len(each) for each in inner))
        times = struct.pack(">4I", chapter.start, chapter.end, _NO_OFFSET, _NO_OFFSET)
        frames.append(frame(b"CHAP", name + times + b"".join(inner) + padding))
    while len(entries) > _MAX_ENTRIES:
        groups = [entries[at : at + _MAX_ENTRIES] for at in range(0, len(entries), _MAX_ENTRIES)]
        entries = [b"toc%d\0" % number for number in range(len(frames), len(frames) + len(groups))]
        frames += [table(name, _ORDERED, group) for name, group in zip(entries, groups, strict=True)]
    return table(b"toc\0", _TOP_LEVEL | _ORDERED, entries) + b"".join(frames)


def _syncsafe(size: int) -> bytes:
    return bytes(size >> shift & 0x7F for shift in (21, 14, 7, 0))
