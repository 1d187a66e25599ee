"""What storyseg wrote and from what: one small hidden record a result, so that workers share no file.

A record is written before its result, and names both the content to come and the content that
it replaces. Wherever a run is killed, the result on disk is therefore still known as our own.
"""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from storyseg.errors import InputError, OutputError
from storyseg.files import read_bytes
from storyseg.outputs import write_atomic

HIDDEN = ".storyseg"


class Record(NamedTuple):
    source: str  # the input's absolute path
    content: str  # the digest of the input
    recipe: str  # the digest of the recording, the model and the options
    written: str  # the digest of the result
    replaced: str | None


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def record_name(name: str) -> str:
    """Name the record of a result so that no search for results finds it."""
    return digest(os.fsencode(name))


def read_record(output: Path) -> Record | None:
    try:
        return Record(**json.loads((output.parent / HIDDEN / record_name(output.name)).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def publish(output: Path, content: bytes, record: Record) -> None:
    """Put a result in place. What a killed run leaves half-written stays in the hidden folder."""
    hidden = output.parent / HIDDEN
    staged = hidden / f".{os.urandom(8).hex()}.part"
    try:
        hidden.mkdir(parents=True, exist_ok=True)
        staged.write_bytes(content)
        write_atomic(hidden / record_name(output.name), json.dumps(record._asdict()))
        if record.replaced:
            staged.chmod(output.stat().st_mode)
        staged.replace(output)
    except (OSError, OutputError) as error:
        with suppress(OSError):
            staged.unlink()
        cause = getattr(error.__cause__ or error, "strerror", error)
        raise OutputError(f"{output}: cannot be written: {cause}") from error


def sweep(folder: Path, before: float) -> None:
    """Remove what earlier runs left half-written for the results in `folder`."""
    with suppress(OSError), os.scandir(folder / HIDDEN) as entries:
        for entry in entries:
            with suppress(OSError):
                if entry.name.endswith(".part") and entry.stat().st_mtime < before:
                    Path(entry).unlink()


def is_marked_edited(path: Path) -> bool:
    """Tell whether a file is a JSON result that says that a person has changed it."""
    try:
        return path.is_file() and json.loads(read_bytes(path))["edited"] is True
    except (InputError, ValueError, LookupError, TypeError, RecursionError):
        return False
