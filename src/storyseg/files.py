"""Reading files and standard input within a limit, and turning their bytes into text."""

import os
import sys
from pathlib import Path
from typing import BinaryIO

from storyseg.errors import InputError

MAX_TEXT_BYTES = 256 * 2**20


def read_bytes(path: Path, limit: int = MAX_TEXT_BYTES) -> bytes:
    """Return a whole file, refusing one of more than `limit` bytes."""
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            data = b"" if size > limit else file.read(size or limit + 1)  # a pipe has no size
    except (OSError, ValueError) as error:
        raise unreadable(str(path), error) from error
    if max(size, len(data)) > limit:
        raise InputError(f"{path}: larger than the limit of {limit // 2**20} MB for a text file")
    return data


def unreadable(name: str, error: Exception) -> InputError:
    """Return the one-line error for an input that the system cannot open, such as a text given as a path."""
    shown = name if len(name) <= 300 else f"{name[:60]}..."
    reason = getattr(error, "strerror", None) or error
    return InputError(f"{shown if shown.isprintable() else repr(shown)}: cannot be read: {reason}")


def standard_input() -> BinaryIO:
    if sys.stdin is None:
        raise InputError("standard input: is closed")
    return sys.stdin.buffer


def read_stdin(limit: int = MAX_TEXT_BYTES) -> bytes:
    """Return all of standard input, on any system, refusing more than `limit` bytes."""
    try:
        data = standard_input().read(limit + 1)
    except OSError as error:
        raise unreadable("standard input", error) from error
    if len(data) > limit:
        raise InputError(f"standard input: larger than the limit of {limit // 2**20} MB for a text file")
    return data


def encoding_of(data: bytes) -> str | None:
    """Name the encoding of text, judged on all of it. Binary data has none."""
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    return chardet.detect(data, max_bytes=len(data) + 1, encoding_era=era, prefer_superset=True)["encoding"]


def decode(data: bytes, name: str, encoding: str | None = None, *, keep_line_ends: bool = False) -> str:
    """Return the text of a file, with `\\n` line ends and no byte order mark. `encoding` is not guessed."""
    if (encoding := encoding or encoding_of(data)) is None:
        raise InputError(f"{name}: is binary, not text")
    try:
        text = data.decode(check_encoding(encoding), errors="replace").removeprefix("\ufeff")
    except UnicodeError as error:
        raise InputError(f"{name}: is not valid {encoding} text") from error
    return text if keep_line_ends else text.replace("\r\n", "\n").replace("\r", "\n")


def check_encoding(encoding: str) -> str:
    """Return the name of an encoding of text, or refuse it."""
    try:
        b" ".decode(encoding, errors="replace")
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(
            f"{encoding!r:.40} is not an encoding: give one such as utf-8, utf-16, cp1252 or shift_jis"
        ) from error
    return encoding


def read_text(path: Path, encoding: str | None = None) -> str:
    return decode(read_bytes(path), str(path), encoding)
