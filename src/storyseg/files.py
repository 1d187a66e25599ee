"""Reading text, and writing so that no half-written file ever has the final name."""

import os
from collections.abc import Iterable
from pathlib import Path

from storyseg.errors import InputError, OutputError

MAX_TEXT_BYTES = 256 * 2**20


def read_bytes(path: Path, limit: int = MAX_TEXT_BYTES) -> bytes:
    """Return a whole file, refusing one of more than `limit` bytes."""
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            data = b"" if size > limit else file.read(size or limit + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    if max(size, len(data)) > limit:
        raise InputError(f"{path}: larger than the limit of {limit // 2**20} MB for a text file")
    return data


def encoding_of(data: bytes) -> str | None:
    """Name the encoding of text, judged on all of it. Binary data has none."""
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    return chardet.detect(data, max_bytes=len(data) + 1, encoding_era=era, prefer_superset=True)["encoding"]


def decode(data: bytes, name: str) -> str:
    """Return the text of a file in any common encoding, with `\\n` line ends."""
    if (encoding := encoding_of(data)) is None:
        raise InputError(f"{name}: is binary, not text")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise InputError(f"{name}: byte {error.start} is not valid {encoding} text") from error
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


def refuse_overwrite(output: Path, inputs: Iterable[Path]) -> None:
    """Raise if `output` is one of `inputs`, under any name."""
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise OutputError(f"{output}: is an input, and would be overwritten")
