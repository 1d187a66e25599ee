"""Lines from a pipe or a growing file, each as soon as it is there."""

import codecs
import io
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any

from storyseg.errors import InputError
from storyseg.files import encoding_of

CHUNK_BYTES = 65536
LONGEST_LINE = 4096  # characters held while a line end is awaited
POLL_SECONDS = 0.2

log = logging.getLogger(__name__)


class _Stopped(Exception):
    """Breaks a wait for input."""


class Source:
    """A file, or standard input for `-`. Ctrl-C or SIGTERM ends it as its own end would."""

    def __init__(self, path: Path, follow: bool = False) -> None:
        self._path, self._follow = path, follow
        self._piped = str(path) == "-"
        self._waiting = False
        self.name = "standard input" if self._piped else str(path)
        self.signal: int | None = None  # the one that ended it

    def __iter__(self) -> Iterator[str]:
        with self._stoppable():
            yield from split_lines(decode_chunks(self._chunks(), self.name))

    def _chunks(self) -> Iterator[bytes]:
        try:
            with suppress(_Stopped):
                if self._piped:
                    yield from self._rest(sys.stdin.buffer)
                else:
                    yield from self._file()
        except OSError as error:
            raise InputError(f"{self.name}: cannot be read: {error.strerror}") from error

    def _file(self) -> Iterator[bytes]:
        while True:
            with self._wait(lambda: self._path.open("rb")) as file:
                size = os.fstat(file.fileno()).st_size
                yield from self._rest(file)
                if not (self._follow and self._path.is_file()):
                    if os.fstat(file.fileno()).st_size > size and file.seekable():
                        log.warning("%s: is still growing: use --follow to keep reading", self.name)
                    return
                while not self._replaced(file):
                    self._wait(lambda: time.sleep(POLL_SECONDS))
                    yield from self._rest(file)
                yield from self._rest(file)

    def _rest(self, file: Any) -> Iterator[bytes]:
        return iter(lambda: self._wait(lambda: file.read1(CHUNK_BYTES)), b"")

    def _replaced(self, file: io.BufferedReader) -> bool:
        """Tell whether the name now stands for another file, or the file has been emptied."""
        with suppress(FileNotFoundError):  # between two steps of a rotation
            now = self._path.stat()
            return not os.path.samestat(now, os.fstat(file.fileno())) or now.st_size < file.tell()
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


def decode_chunks(chunks: Iterable[bytes], name: str) -> Iterator[str]:
    """Pass ASCII on at once, and let the first line that is anything else decide the encoding."""
    chunks, held = iter(chunks), b""
    for chunk in chunks:
        held += chunk
        if held.isascii() and b"\0" not in held:
            yield held.decode()
            held = b""
        elif b"\n" in held[-4:] or b"\r" in held[-4:] or len(held) > LONGEST_LINE:
            break
    if held:
        if (encoding := encoding_of(held)) is None:
            raise InputError(f"{name}: is binary, not text")
        yield from codecs.iterdecode(chain([held], chunks), encoding, errors="replace")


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
