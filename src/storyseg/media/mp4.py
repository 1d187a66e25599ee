"""An MP4's own tags, carried over byte for byte.

FFmpeg writes only the tags that it has names for. So the copy is made with a long comment in their
place, and the original's boxes are written over that, which moves nothing else in the file.
"""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

_HEADER = 8


class _Box(NamedTuple):
    name: bytes
    start: int
    body: int
    stop: int


class Tags(NamedTuple):
    user_data: bytes  # the boxes of moov/udta, but for its list of chapters
    meta: bytes  # moov/meta, where cameras write

    @property
    def filler(self) -> str:
        return " " * (len(self.user_data) + len(self.meta) + _HEADER)


def read_tags(path: Path) -> Tags:
    with path.open("rb") as file:
        movie = _movie(file)
        inner = [child for box in movie if box.name == b"udta" for child in _boxes(file, box.body, box.stop)]
        return Tags(
            b"".join(_read(file, box) for box in inner if box.name != b"chpl"),
            b"".join(_read(file, box) for box in movie if box.name == b"meta"),
        )


def restore_tags(path: Path, tags: Tags) -> None:
    """Replace the filler of a copy, and keep the list of chapters that is beside it."""
    with path.open("r+b") as file:
        room = next(box for box in _movie(file) if box.name == b"udta")
        inner = list(_boxes(file, room.body, room.stop))
        chapters = b"".join(_read(file, box) for box in inner if box.name == b"chpl")
        boxes = tags.meta + _box(b"udta", tags.user_data + chapters)
        file.seek(room.start)
        file.write(boxes + _box(b"free", bytes(room.stop - room.start - len(boxes) - _HEADER)))


def _movie(file: BinaryIO) -> list[_Box]:
    top = _boxes(file, 0, file.seek(0, io.SEEK_END))
    return next((list(_boxes(file, box.body, box.stop)) for box in top if box.name == b"moov"), [])


def _boxes(file: BinaryIO, at: int, stop: int) -> Iterator[_Box]:
    while at + _HEADER <= stop:
        file.seek(at)
        size, name = int.from_bytes(file.read(4)), file.read(4)
        size = int.from_bytes(file.read(8)) if size == 1 else size or stop - at
        if not _HEADER <= size <= stop - at:
            return
        yield _Box(name, at, file.tell(), at + size)
        at += size


def _read(file: BinaryIO, box: _Box) -> bytes:
    file.seek(box.start)
    return file.read(box.stop - box.start)


def _box(name: bytes, body: bytes) -> bytes:
    return (len(body) + _HEADER).to_bytes(4) + name + body
