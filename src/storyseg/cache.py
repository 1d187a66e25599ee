"""Results kept between runs, under the hash of what they depend on."""

import hashlib
import json
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import msgspec

from storyseg.errors import InputError, OutputError
from storyseg.outputs import digest, write_atomic

T = TypeVar("T")

_VERSION = 3  # raise it when a cached step would give another answer


def entry(kind: str, key: object) -> Path:
    """Return where a result belongs. `key` is anything that JSON can hold."""
    chosen = os.environ.get("STORYSEG_CACHE")
    folder = Path(chosen or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "storyseg")
    return folder / kind / digest(json.dumps([_VERSION, key]).encode())


def content_hash(path: Path) -> str:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: a recording must be a file, not a pipe or a folder")
        if not path.stat().st_size:
            raise InputError(f"{path}: is empty")
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error


def recall(folder: str, key: object, kind: type[T]) -> T | None:
    """Return what was kept for this key, if anything sound was."""
    with suppress(OSError, ValueError):
        return msgspec.json.decode(entry(folder, key).with_suffix(".json").read_bytes(), type=kind)
    return None


def keep(folder: str, key: object, value: object) -> bytes:
    """Keep a value as JSON, and return that. A cache that cannot be written is only a warning."""
    path = entry(folder, key).with_suffix(".json")
    data = msgspec.json.encode(value, enc_hook=float)  # the hook is for NumPy's numbers
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)  # what is kept may be private
        write_atomic(path, data)
    except (OSError, OutputError):
        logging.getLogger(__name__).warning("%s: cannot be written, so nothing is cached", path.parent)
    return data


def remembered(folder: str, key: object, kind: type[T], compute: Callable[[], T]) -> T:
    """Return what `compute` gave for this key before, or run it and keep its result."""
    known = recall(folder, key, kind)
    return msgspec.json.decode(keep(folder, key, compute()), type=kind) if known is None else known


def made_once(folder: str, key: object, make: Callable[[Path], None]) -> Path:
    """Return the folder that `make` filled for this key before, or have it fill one now."""
    path = entry(folder, key)
    if not path.is_dir():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=path.parent, suffix=".part") as scratch:
                (made := Path(scratch, "made")).mkdir()
                make(made)
                made.rename(path)
        except OSError as error:
            if not path.is_dir():  # if it is, another process got there first
                remedy = "set STORYSEG_CACHE to a folder that can"
                raise OutputError(f"{path.parent}: cannot be written ({error.strerror}): {remedy}") from error
    return path
