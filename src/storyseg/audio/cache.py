"""Results kept between runs, under the hash of what they depend on."""

import hashlib
import json
import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from storyseg.errors import InputError, OutputError
from storyseg.outputs import write_atomic

_VERSION = 2  # raise it when a cached step would give another answer


def cache_folder() -> Path:
    chosen = os.environ.get("STORYSEG_CACHE")
    return Path(chosen or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "storyseg")


def entry(kind: str, key: object) -> Path:
    """Return where a result belongs. `key` is anything that JSON can hold."""
    return cache_folder() / kind / hashlib.sha256(json.dumps([_VERSION, key]).encode()).hexdigest()[:32]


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


def remembered(key: object, compute: Callable[[], Any]) -> Any:
    """Return what `compute` gave for this key before, or run it and keep its result as JSON."""
    path = entry("transcripts", key).with_suffix(".json")
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        text = json.dumps(compute())
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)  # transcripts may be private
        write_atomic(path, text)
    except (OSError, OutputError):
        logging.getLogger(__name__).warning("%s: cannot be written, so nothing is cached", path.parent)
    return json.loads(text)
