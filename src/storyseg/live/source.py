"""Lines from a pipe or a growing file, each as soon as it is there."""

import codecs
import io
import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, takewhile
from pathlib import Path
from typing import Any, BinaryIO

from storyseg.errors import InputError
from storyseg.files import MAX_TEXT_BYTES, check_encoding, encoding_of, standard_input, unreadable
from storyseg.readers.copied import without_colours

CHUNK_BYTES = 65536
LONGEST_LINE = 4096  # characters held while a line end is awaited
OPENING_BYTES = 6  # in which two NULs show a wide encoding
POLL_SECONDS = 0.2
BOOKMARK_BYTES = 256  # enough to stand for one place in a file
RECENT_BYTES = 4096  # that are kept, to find the place in a file that is written again
SHORTEST_OVERLAP = 32  # bytes of whole lines, with which a trimmed file must begin

log = logging.getLogger(__name__)


class _Stopped(Exception):
    """Breaks a wait for input."""


class _Bookmark:
    """How far a file has been read. Its content tells, since a name, a size and an inode can all mislead."""

    def __init__(self) -> None:
        self._offset = 0
        self._first = self._last = b""  # of the bytes read

    def read(self, file: BinaryIO) -> bytes | None:
        """Return the next bytes, None if there are none yet, or no bytes if the file has begun anew."""
        file.seek(self._offset - len(self._last))
        data = file.read(len(self._last) + CHUNK_BYTES)
        if not data.startswith(self._last):
            return self._find(file)
        chunk = data[len(self._last) :]
        self._offset += len(chunk)
        self._first += chunk[: CHUNK_BYTES - len(self._first)]
        self._last = data[-RECENT_BYTES:]
        return chunk or None

    def _find(self, file: BinaryIO) -> bytes | None:
        """Look for the place in a file that has been written again."""
        file.seek(0)
        opening = file.read(CHUNK_BYTES)
        if self._first.startswith(opening) and os.fstat(file.fileno()).st_size < self._offset:
            return None  # so far it is a copy that has not caught up
        data = opening + file.read(MAX_TEXT_BYTES)
        self._offset = self._place_in(data)
        self._last = data[max(self._offset - RECENT_BYTES, 0) : self._offset]
        self._first = opening[: self._offset]
        return self.read(file) if self._offset else b""

    def _place_in(self, data: bytes) -> int:
        """Return where the latest lines that were read end in `data`, or 0 if it has none of them."""
        last = self._last
        narrow = b"\0" not in last  # in UTF-16, a line does not end at this byte
        breaks = [at + 1 for at, byte in enumerate(last) if byte == ord("\n") and narrow]
        for begin in breaks:  # all but the last lines were dropped
            if len(last) - begin >= SHORTEST_OVERLAP and data.startswith(last[begin:]):
                return len(last) - begin
        same_opening = data[:BOOKMARK_BYTES] == self._first[:BOOKMARK_BYTES]
        for stop in [len(last), *reversed(breaks if same_opening else [])]:  # the last lines may be corrected
            found = data.find(last[stop - BOOKMARK_BYTES : stop]) if stop >= BOOKMARK_BYTES else -1
            if found >= 0:
                return found + BOOKMARK_BYTES
        return 0


class Source:
    """A file, or standard input for `-`. Ctrl-C or SIGTERM ends it as its own end would."""

    def __init__(self, path: Path, follow: bool = False, encoding: str | None = None) -> None:
        self._path, self._follow = path, follow
        self._encoding = None if encoding is None else check_encoding(encoding)
        self._piped = str(path) == "-"
        self._waiting = False
        self.name = "standard input" if self._piped else str(path)
        self.signal: int | None = None  # the one that ended it

    def __iter__(self) -> Iterator[str]:
        with self._stoppable():
            chunks = self._chunks()
            for first in filter(None, chunks):  # each new file has its own encoding and its own last line
                own = chain([first], takewhile(bool, chunks))
                yield from split_lines(decode_chunks(own, self.name, self._encoding))

    def _chunks(self) -> Iterator[bytes]:
        """Yield the bytes as they come, and an empty chunk where a new file begins."""
        try:
            with suppress(_Stopped):
                if self._piped:
                    yield from self._rest(standard_input())
                elif self._follow and self._path.is_file():
                    yield from self._followed()
                else:
                    with self._wait(lambda: self._path.open("rb")) as file:
                        size = os.fstat(file.fileno()).st_size
                        yield from self._rest(file)
                        if os.fstat(file.fileno()).st_size > size and file.seekable():
                            log.warning("%s: is still growing: use --follow to keep reading", self.name)
        except (OSError, ValueError) as error:
            raise unreadable(self.name, error) from error

    def _rest(self, file: Any) -> Iterator[bytes]:
        return iter(lambda: self._wait(lambda: file.read1(CHUNK_BYTES)), b"")

    def _followed(self) -> Iterator[bytes]:
        """Go on from the last bytes read, in whichever file has the name. Start again if it lacks them."""
        bookmark = _Bookmark()
        while True:
            with self._path.open("rb", buffering=0) as file:
                yield from self._new(file, bookmark)
                while not self._replaced(file):
                    self._wait(lambda: time.sleep(POLL_SECONDS))
                    yield from self._new(file, bookmark)
                yield from self._new(file, bookmark)

    def _new(self, file: BinaryIO, bookmark: _Bookmark) -> Iterator[bytes]:
        while not self.signal and (chunk := bookmark.read(file)) is not None:
            yield chunk

    def _replaced(self, file: BinaryIO) -> bool:
        """Say whether another file has the name. While that is empty, the writer may use the old one."""
        with suppress(FileNotFoundError):  # between two steps of a rotation
            named = self._path.stat()
            return named.st_size > 0 and not os.path.samestat(named, os.fstat(file.fileno()))
        return False

    def _wait(self, action: Callable[[], Any]) -> Any:
        """Run what may block. Only here does a signal interrupt, so the segmenter is never left half-way."""
        self._waiting = True
        try:
            if self.signal:
                raise _Stopped
            return action()
        finally:
            self._waiting = False

    @contextmanager
    def _stoppable(self) -> Iterator[None]:
        def stop(number: int, frame: object) -> None:
            if self.signal:  # asked twice
                raise KeyboardInterrupt
            self.signal = number
            if self._waiting:
                raise _Stopped

        numbers = (
            (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
        )
        before = {number: signal.signal(number, stop) for number in numbers}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)


def decode_chunks(chunks: Iterable[bytes], name: str, encoding: str | None = None) -> Iterator[str]:
    """Without an encoding, pass ASCII on at once, and let the first line that is anything else decide it."""
    chunks, held, opening = iter(chunks), b"", b""
    for chunk in () if encoding else chunks:
        if not opening and chunk.startswith(b"\0" * 4):  # a writer has gone on after its file was emptied
            chunk = chunk.lstrip(b"\0")
        opening += chunk[: OPENING_BYTES - len(opening)]
        held += without_colours(chunk)
        if len(opening) < OPENING_BYTES:
            continue
        if opening.isascii() and opening.count(0) < 2:  # not UTF-16 or UTF-32, so a NUL is only padding
            held = held.replace(b"\0", b"")
        if held.isascii() and b"\0" not in held:
            yield held.decode()
            held = b""
        elif b"\n" in held[-4:] or b"\r" in held[-4:] or len(held) > LONGEST_LINE:
            break
    if held and (encoding := encoding_of(held)) is None:
        raise InputError(f"{name}: is binary, not text")
    if encoding:
        try:
            yield from codecs.iterdecode(chain([held], chunks), encoding, errors="replace")
        except UnicodeError as error:
            raise InputError(f"{name}: is not valid {encoding} text: {error}") from error


def split_lines(texts: Iterable[str]) -> Iterator[str]:
    """Yield lines without their ends. Text that never ends its line is cut between words."""
    newlines, held = io.IncrementalNewlineDecoder(None, translate=True), ""
    for text in texts:
        *lines, held = (held + newlines.decode(text)).split("\n")
        yield from lines
        if len(held) > LONGEST_LINE:
            line, _, held = held.rpartition(" ") if " " in held[-LONGEST_LINE:] else (held, "", "")
            yield line
    if held:
        yield held
