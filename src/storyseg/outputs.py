"""The one policy for writing files.

An existing file with content is replaced only if storyseg wrote it and nobody has changed it since, or by
force. An input never is. No half-written file ever has the final name.

What storyseg wrote is known from a small record per file, in a hidden folder beside it. A record is written
before its file, and names both the content to come and the content that it replaces. Wherever a run is
killed, the file on disk is therefore still known as our own.
"""

import hashlib
import json
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from storyseg.errors import EditedError, OutputError

RECORDS = ".storyseg"
_SCRATCH = re.compile(r"\..*\.[0-9a-f]{8}\.part", re.DOTALL)


class Origin(NamedTuple):
    """What a file is made from, as far as a later run needs to know."""

    source: str = ""  # for a file of stories, the absolute path of their input
    content: str = ""  # the digest of the input
    recipe: str = ""  # the digest of the recording, the program, the models and the options
    corrected: bool = False  # it is a result that holds a person's corrections, perhaps as their only copy


class Record(NamedTuple):
    written: str  # the digest of the file
    replaced: str | None
    origin: Origin
    way: str = ""  # from the file's folder to its source, which holds when the two are moved together

    def covers(self, content: str | None) -> bool:
        """Tell whether storyseg left a file with this digest, even if it was killed while replacing it."""
        return content in (self.written, self.replaced)


class Outputs:
    """Writes the files of one command.

    Args:
        inputs: Files that the command reads, or that its inputs were made from. `-` is standard input.
        force: Whether to replace files that storyseg did not write, or that have been changed since.
    """

    def __init__(self, inputs: Iterable[str | os.PathLike[str] | None] = (), force: bool = False) -> None:
        self._inputs: set[tuple[int, int]] = set()
        self._force = force
        self.protect(inputs)

    def protect(self, inputs: Iterable[str | os.PathLike[str] | None]) -> None:
        """Add inputs that have come to light, and whatever storyseg made them from."""
        for path in filter(None, inputs):
            if (identity := file_identity(path)) and identity not in self._inputs:
                self._inputs.add(identity)
                self.protect(recorded_sources(Path(path)))

    def protect_named(self, names: Iterable[str], result: Path, output: Path) -> None:
        """Add the files that a saved result names, which may be by their path from here or from beside it.

        A result may have been copied far from them, so `output` counts as one if it has its name and holds no
        stories of ours. A file that was itself made from that result only shares such a name.
        """
        if file_identity(output) and not _is_made_from(output, result):
            for name in names:
                namesake = Path(name).name == output.name and not recorded_sources(output)
                self.protect([name, result.parent / name, output if namesake else None])

    def check(self, path: Path, origin: Origin | None = None) -> None:
        """Raise `OutputError` if `path` must not or cannot be written. Call it before any long work."""
        with _reporting(path):
            target = Path(os.path.realpath(path))
            with suppress(FileNotFoundError, NotADirectoryError):
                target.stat()  # an impossible name fails here
            if target.exists():
                self._refuse_input(path)
                self._refuse_loss(path, content_digest(path), origin or Origin())
                return
            home = next(folder for folder in target.parents if folder.exists())
            if not (home.is_dir() and os.access(home, os.W_OK)):
                raise OutputError(f"{path}: cannot be written: {home} is not a writable folder")

    def write(self, path: Path, content: str | bytes, origin: Origin | None = None) -> None:
        """Write a whole file. Text is written as UTF-8."""
        with self.writing(path, origin) as scratch:
            scratch.write_bytes(_encoded(content))

    @contextmanager
    def writing(self, path: Path, origin: Origin | None = None) -> Iterator[Path]:
        """Yield a scratch path, and give it the name `path` if the block succeeds and the policy allows."""
        origin = origin or Origin()
        self._refuse_input(path)
        with atomic_path(path) as scratch:
            yield scratch
            if scratch == path:  # a device or a pipe
                return
            # Judged only now, since a person may have saved the file while the work went on.
            written, present = content_digest(scratch), content_digest(path)
            if present != written:
                self._refuse_loss(path, present, origin)
            write_record(path, Record(written or "", present, origin))

    def withdraw(self, path: Path) -> bool:
        """Remove a file that storyseg wrote, and say so, unless it has been changed since or is an input."""
        record = read_record(path)
        if not record or record.written != content_digest(path) or file_identity(path) in self._inputs:
            return False
        with _reporting(path):
            path.unlink()
        return True

    def _refuse_input(self, path: Path) -> None:
        if file_identity(path) in self._inputs:
            raise OutputError(
                f"{path}: is an input or the source of one, and would be overwritten: name another file"
            )

    def _refuse_loss(self, path: Path, present: str | None, origin: Origin) -> None:
        if present is None or self._force:
            return
        remedy = "name another file, or use --force to replace it"
        record = read_record(path)
        if record is None and not _says_edited(path):
            raise OutputError(f"{path}: exists, and storyseg has no record of writing it: {remedy}")
        if record is None or not record.covers(present):
            raise EditedError(f"{path}: has been edited since storyseg wrote it: {remedy}")
        if record.origin.corrected and not (origin.corrected and _is_made_from(path, origin.source)):
            raise EditedError(f"{path}: holds a person's corrections: {remedy}")


def file_identity(path: str | os.PathLike[str]) -> tuple[int, int] | None:
    """Return what every name of a regular file has in common, or None if there is no such file."""
    try:
        state = os.fstat(sys.stdin.fileno()) if str(path) == "-" else _target(Path(path)).stat()
    except (OSError, ValueError, AttributeError):  # the last two: a NUL in the name, or no standard input
        return None
    return (state.st_dev, state.st_ino) if stat.S_ISREG(state.st_mode) else None


def _target(path: Path) -> Path:
    """Return a path to the file that writing to `path` replaces. Resolving is slow, and seldom needed."""
    is_direct = os.path.isdir(path.parent) and not os.path.islink(path)  # noqa: PTH114
    return path if is_direct else Path(os.path.realpath(path))


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def content_digest(path: Path) -> str | None:
    """Return the digest of a file, or None where there is nothing to lose: no file, a device, no bytes."""
    with _reporting(path):
        target = path if path.exists() else _target(path)
        if target.is_dir():
            raise OutputError(f"{path}: cannot be written: it is a folder")
        if not (target.is_file() and target.stat().st_size):
            return None
        with target.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def read_record(path: Path) -> Record | None:
    """Return the record of the file at `path`, if storyseg has written one of that name."""
    try:
        fields = json.loads(_record_path(_target(path)).read_bytes())
        origin = Origin(**{name: fields[name] for name in Origin._fields if name in fields})
        return Record(fields["written"], fields["replaced"], origin, fields.get("way", ""))
    except (OSError, ValueError, TypeError, KeyError):
        return None


def write_record(path: Path, record: Record) -> None:
    target, source, way = _record_path(Path(os.path.realpath(path))), record.origin.source, ""
    with suppress(ValueError):  # no source, or one on another drive
        way = os.path.relpath(source and os.path.realpath(source), target.parent.parent)
    fields = {"written": record.written, "replaced": record.replaced, "way": way, **record.origin._asdict()}
    with _scratch_for(target) as scratch:
        scratch.write_bytes(json.dumps(fields).encode())


def recorded_sources(path: Path) -> list[str]:
    """Return where the input of a file of stories was, and where it is if they have been moved together."""
    if not ((record := read_record(path)) and record.origin.source):
        return []
    return [record.origin.source, os.path.normpath(Path(os.path.realpath(path)).parent / record.way)]


def _is_made_from(path: Path, source: str | Path) -> bool:
    return file_identity(source) in set(map(file_identity, recorded_sources(path))) - {None}


def _record_path(target: Path) -> Path:
    """The name is a digest, so that no search for results finds a record."""
    return target.parent / RECORDS / digest(os.fsencode(target.name))


def _says_edited(path: Path) -> bool:
    with Path(os.path.realpath(path)).open("rb") as file:
        return bool(re.search(rb'"edited"\s*:\s*true', file.read(4096)))


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a scratch path beside `path`, and move it there if the block succeeds.

    This replaces whatever is there, so it is for storyseg's own files: caches, checkpoints, a new model.
    """
    with _reporting(path):
        if path.exists() and not (path.is_file() or path.is_dir()):  # a device or a pipe cannot be replaced
            yield path
            return
        with _scratch_for(Path(os.path.realpath(path))) as scratch:
            yield scratch


def write_atomic(path: Path, content: str | bytes) -> None:
    """Write one of storyseg's own files, as `atomic_path` does."""
    with atomic_path(path) as scratch:
        scratch.write_bytes(_encoded(content))


def sweep(folder: Path, before: float) -> None:
    """Remove the scratch files that killed runs left in `folder` before a moment."""
    for place in (folder, folder / RECORDS):
        with suppress(OSError), os.scandir(place) as entries:
            for entry in entries:
                with suppress(OSError):
                    if _SCRATCH.fullmatch(entry.name) and entry.stat().st_mtime < before:
                        Path(entry).unlink()


@contextmanager
def _scratch_for(target: Path) -> Iterator[Path]:
    scratch = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.part")
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield scratch
        if target.exists():
            scratch.chmod(target.stat().st_mode)
        scratch.replace(target)
    except BaseException:
        scratch.unlink(missing_ok=True)
        raise


def _encoded(content: str | bytes) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"{path}: cannot be written: {error.strerror or error}") from error
