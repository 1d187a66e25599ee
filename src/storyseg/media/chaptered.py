"""A copy of a media file with chapters, in each container's own way."""

import io
import logging
import mmap
import re
import shutil
import string
import struct
from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from pathlib import Path
from typing import BinaryIO, NamedTuple
from urllib.parse import quote

from storyseg.errors import InputError, OutputError
from storyseg.media.copy import open_copy
from storyseg.media.source import MUXERS, Source, open_source
from storyseg.outputs import Outputs
from storyseg.readers.chapters.container import ID3_HAS_FOOTER, ID3_HEADER, id3_frames, read_id3_tag
from storyseg.story import Result
from storyseg.text.printable import one_line
from storyseg.writers.chapters import Chapter, chapters_of
from storyseg.writers.spelling import full_clock

log = logging.getLogger(__name__)

MAX_COMMENT_CHAPTERS = 1000

_TOP_LEVEL, _ORDERED, _MAX_ENTRIES = 2, 1, 255
_NO_OFFSET = 0xFFFFFFFF

_BOX_HEADER = 8
_COMMENT_BLOCK, _CUE_SHEET_BLOCK, _LAST_BLOCK = 4, 5, 0x80  # FLAC's; a cue sheet is chapters too
_CHAPTER_COMMENT = re.compile(rb"(?i)CHAPTER[0-9]+[A-Z]*=")
_TIME_START, _TIME_END, _FLAG_HIDDEN = b"\x91", b"\x92", b"\x98"  # Matroska's element IDs


def write_chaptered(media: Path, result: Result, output: Path, outputs: Outputs, replace: bool) -> None:
    """Write `output`. Its last chapter runs to the end of the media."""
    chapters = chapters_of(result)
    with open_source(media) as source:
        muxer = _muxer(source, output)
        if (count := len(source.container.chapters())) and not replace:
            raise InputError(
                f"{media}: has {count} chapters already: give --replace to put new ones in the copy"
            )
        source.check_fits(chapters)
        chapters = [*chapters[:-1], chapters[-1]._replace(end=round(source.duration * 1000))]
        hidden = _hidden_chapters(result, chapters[-1].end)
        if source.family == "mp3" or muxer == "matroska":
            chapters = sorted(chapters + hidden, key=attrgetter("start"))
        elif hidden:
            log.warning(
                "%s: cannot hide a chapter, so the %d with `toc: false` are left out", output, len(hidden)
            )
        if source.family in ("mp3", "flac"):
            source.warn_if_cut_short()
        with outputs.writing(output) as scratch:
            if source.family == "mp3":
                _write_mp3(source, scratch, chapters)
            elif source.family == "mov":
                _write_mp4(source, scratch, muxer, chapters)
            elif source.family == "matroska":
                _remux(source, scratch, muxer, {}, chapters)
                _hide_in_matroska(scratch, chapters)
            elif source.family == "flac":
                _write_flac(media, scratch, _comments(chapters, output))
            else:
                _remux(source, scratch, muxer, _comments(chapters, output), ())


def _hidden_chapters(result: Result, end: int) -> list[Chapter]:
    """Return what a player must not list. One that states no end runs up to the next entry of any kind."""
    starts = [round((story.start or 0) * 1000) for story in result]
    hidden = []
    for story, start in zip(result, starts, strict=True):
        if not story.toc and start < end:
            stop = round((story.end or 0) * 1000)
            if stop <= start:
                stop = min((later for later in starts if later > start), default=end)
            hidden.append(Chapter(one_line(story.title), start, min(stop, end), story))
    return hidden


def _hide_in_matroska(path: Path, chapters: Sequence[Chapter]) -> None:
    """FFmpeg cannot write ChapterFlagHidden, so the flag takes the room of the optional ChapterTimeEnd."""

    def element(name: bytes, value: int, size: int = 0) -> bytes:
        size = size or max((value.bit_length() + 7) // 8, 1)
        return name + bytes([0x80 | size]) + value.to_bytes(size)

    if all(chapter.story.toc for chapter in chapters):
        return
    with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as data:
        at = 0
        for chapter in chapters:
            start, end = element(_TIME_START, chapter.start * 10**6), element(_TIME_END, chapter.end * 10**6)
            at = data.find(start + end, at)
            if at < 0:
                raise ValueError("FFmpeg wrote its chapters in an unknown way")
            at += len(start)
            if not chapter.story.toc:
                data[at : at + len(end)] = element(_FLAG_HIDDEN, 1, len(end) - 2)


def _muxer(source: Source, output: Path) -> str:
    if source.family not in ("mp3", "mov", "matroska", "ogg", "flac"):
        raise InputError(
            f"{source.path}: is {source.family}, and chapters go into MP3, M4A, M4B, MP4, MOV, MKV, WebM, "
            "Opus, Ogg or FLAC: write them beside it with `convert`"
        )
    if source.family == "ogg" and source.changes_codec:
        raise InputError(
            f"{source.path}: joins files with different settings, which only re-encoding would make one: "
            "write the chapters beside it with `convert`"
        )
    muxers = MUXERS[source.family]
    if muxer := muxers.get(output.suffix.lower()):
        return muxer
    raise OutputError(
        f"{output}: a copy keeps the format of {source.path}: end its name in {' or '.join(muxers)}"
    )


def _comments(chapters: Sequence[Chapter], output: Path) -> dict[str, str]:
    """Spell Vorbis chapter comments. FFmpeg's own are a second late from half past each second."""
    if len(chapters) > MAX_COMMENT_CHAPTERS:
        raise OutputError(f"{output}: can hold {MAX_COMMENT_CHAPTERS} chapters, not {len(chapters)}")
    comments = {}
    for number, chapter in enumerate(chapters):
        comments[f"CHAPTER{number:03}"] = full_clock(chapter.start)
        comments[f"CHAPTER{number:03}NAME"] = chapter.title
        if chapter.story.url:
            comments[f"CHAPTER{number:03}URL"] = one_line(chapter.story.url)
    return comments


def _remux(
    source: Source, target: Path, muxer: str, tags: Mapping[str, str], chapters: Sequence[Chapter]
) -> None:
    with open_copy(source, target, muxer, tags, chapters) as (output, streams):
        for packet in source.packets():
            packet.stream = streams[packet.stream_index]
            output.mux_one(packet)


def _write_flac(media: Path, target: Path, chapters: Mapping[str, str]) -> None:
    """Change only the comments that are chapters. FFmpeg would join repeated tags, and drop other blocks."""
    with media.open("rb") as original, target.open("wb") as copy:
        copy.write(read_id3_tag(original) + original.read(len(b"fLaC")))
        blocks, header = [], b"\0"
        while header[0] < _LAST_BLOCK:
            if len(header := original.read(4)) < 4:
                raise ValueError("its header is cut short")
            blocks.append((header[0] & ~_LAST_BLOCK, original.read(int.from_bytes(header[1:]))))
        old = next((body for kind, body in blocks if kind == _COMMENT_BLOCK), b"")
        blocks = [(kind, body) for kind, body in blocks if kind not in (_COMMENT_BLOCK, _CUE_SHEET_BLOCK)]
        blocks.append((_COMMENT_BLOCK | _LAST_BLOCK, _with_chapters(old, chapters)))
        copy.writelines(bytes([kind]) + len(body).to_bytes(3) + body for kind, body in blocks)
        shutil.copyfileobj(original, copy)


def _with_chapters(block: bytes, chapters: Mapping[str, str]) -> bytes:
    """A block of Vorbis comments is the vendor, a count and the comments. Each string follows its length."""
    data = io.BytesIO(block)

    def number() -> int:
        return int.from_bytes(data.read(4), "little")

    vendor = data.read(number())
    comments = [data.read(number()) for _ in range(min(number(), len(block) // 4))]
    comments = [comment for comment in comments if not _CHAPTER_COMMENT.match(comment)]
    comments += [f"{key}={value}".encode(errors="replace") for key, value in chapters.items()]
    sized = [len(text).to_bytes(4, "little") + text for text in (vendor, *comments)]
    if sum(map(len, sized)) + 4 >= 2**24:
        raise ValueError("its tags leave no room for the chapters")
    return sized[0] + len(comments).to_bytes(4, "little") + b"".join(sized[1:])


def _write_mp3(source: Source, target: Path, chapters: Sequence[Chapter]) -> None:
    """Change only the chapter frames of the ID3 tag, and copy every other byte.

    FFmpeg would write the tag anew, without its lyrics, comments and links, and with it the header that
    makes playback gapless.
    """
    with source.path.open("rb") as original, target.open("wb") as copy:
        tag = read_id3_tag(original)
        if (frames := _other_frames(tag)) is None:
            log.warning(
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
    """Follow the ID3v2 Chapter Frame Addendum. A table lists 255 entries at most, so more are nested.

    A hidden chapter is one that no table lists.
    """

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
    entries = [name for name, chapter in zip(entries, chapters, strict=True) if chapter.story.toc]
    while len(entries) > _MAX_ENTRIES:
        groups = [entries[at : at + _MAX_ENTRIES] for at in range(0, len(entries), _MAX_ENTRIES)]
        entries = [b"toc%d\0" % number for number in range(len(frames), len(frames) + len(groups))]
        frames += [table(name, _ORDERED, group) for name, group in zip(entries, groups, strict=True)]
    return table(b"toc\0", _TOP_LEVEL | _ORDERED, entries) + b"".join(frames)


def _syncsafe(size: int) -> bytes:
    return bytes(size >> shift & 0x7F for shift in (21, 14, 7, 0))


class _Box(NamedTuple):
    name: bytes
    start: int
    body: int
    stop: int


def _write_mp4(source: Source, target: Path, muxer: str, chapters: Sequence[Chapter]) -> None:
    """Carry an MP4's own tags over byte for byte, the cover among them.

    FFmpeg writes only the tags that it has names for. So the copy is made with a long comment in their
    place, and the original's boxes are written over that, which moves nothing else in the file.
    """
    with source.path.open("rb") as file:
        movie = _movie(file)
        inner = [child for box in movie if box.name == b"udta" for child in _boxes(file, box.body, box.stop)]
        user_data = b"".join(_read(file, box) for box in inner if box.name != b"chpl")
        meta = b"".join(_read(file, box) for box in movie if box.name == b"meta")  # where cameras write
    source.covers.clear()
    _remux(source, target, muxer, {"comment": " " * (len(user_data) + len(meta) + _BOX_HEADER)}, chapters)
    with target.open("r+b") as file:
        room = next(box for box in _movie(file) if box.name == b"udta")
        inner = list(_boxes(file, room.body, room.stop))
        nero_list = b"".join(_read(file, box) for box in inner if box.name == b"chpl")
        boxes = meta + _box(b"udta", user_data + nero_list)
        file.seek(room.start)
        file.write(boxes + _box(b"free", bytes(room.stop - room.start - len(boxes) - _BOX_HEADER)))


def _movie(file: BinaryIO) -> list[_Box]:
    top = _boxes(file, 0, file.seek(0, io.SEEK_END))
    return next((list(_boxes(file, box.body, box.stop)) for box in top if box.name == b"moov"), [])


def _boxes(file: BinaryIO, at: int, stop: int) -> Iterator[_Box]:
    while at + _BOX_HEADER <= stop:
        file.seek(at)
        size, name = int.from_bytes(file.read(4)), file.read(4)
        size = int.from_bytes(file.read(8)) if size == 1 else size or stop - at
        if not _BOX_HEADER <= size <= stop - at:
            return
        yield _Box(name, at, file.tell(), at + size)
        at += size


def _read(file: BinaryIO, box: _Box) -> bytes:
    file.seek(box.start)
    return file.read(box.stop - box.start)


def _box(name: bytes, body: bytes) -> bytes:
    return (len(body) + _BOX_HEADER).to_bytes(4) + name + body
