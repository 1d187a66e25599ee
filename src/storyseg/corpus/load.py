"""From a path to labelled programmes, whatever the form of the corpus."""

import os
from dataclasses import replace
from pathlib import Path

from storyseg.corpus.lines import read_lines
from storyseg.corpus.programme import Programme
from storyseg.errors import InputError

_LINES = (".jsonl", ".ndjson", ".gz")
_HEAD = 4096  # bytes by which a file is known


def load_corpus(path: str | os.PathLike[str]) -> list[Programme]:
    """Read every programme of a corpus.

    A corpus is JSON lines of programmes or articles, a TDT folder, or a file or folder of JSON
    results, of transcripts with chapters beside them, or in Choi's format.
    """
    path = Path(path)
    programmes = list(read_lines(path)) if is_json_lines(path) else _read_other(path)
    if not programmes:
        raise InputError(
            f"{path}: holds no labelled programme: expected JSON lines, JSON results, "
            "transcripts with chapters beside them, Choi's format or TDT"
        )
    return programmes


def is_json_lines(path: Path) -> bool:
    """Say whether a path is left to the reader of JSON lines, which also names why it cannot be read."""
    if path.is_dir():
        return False
    if _is_named_lines(path) or not path.is_file():
        return True
    head = _head(path)
    return head.startswith("{") and ('"units"' in head or path.suffix.lower() != ".json")


def files_under(folder: Path) -> list[Path]:
    """List a tree in a fixed order, without what is hidden."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: cannot be read: {error.strerror}")

    files = []
    for parent, children, names in os.walk(folder, onerror=refuse):
        children[:] = sorted(child for child in children if not child.startswith("."))
        files += [Path(parent, name) for name in sorted(names) if not name.startswith(".")]
    return [file for file in files if file.is_file()]


def _is_named_lines(path: Path) -> bool:
    return path.suffix.lower() in _LINES


def _head(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return file.read(_HEAD).decode("utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error


def _read_other(path: Path) -> list[Programme]:
    """The readers of these forms are imported here, as JSON lines need none of them."""
    from storyseg.corpus.choi import is_choi, read_choi
    from storyseg.corpus.folders import is_result, read_labelled, stem_of
    from storyseg.corpus.tdt import is_tdt, read_tdt

    if path.is_dir() and is_tdt(path):
        return read_tdt(path)
    root, files = (path, files_under(path)) if path.is_dir() else (path.parent, [path])
    programmes, others, splits = [], [], []
    for file in files:
        if _is_named_lines(file):
            splits.append(file)
        elif is_choi(_head(file)):
            programmes.append(replace(read_choi(file), id=file.relative_to(root).with_suffix("").as_posix()))
        else:
            others.append(file)
    if others == [path] and not is_result(path):
        others = [
            file for file in sorted(root.iterdir()) if file.is_file() and stem_of(file) == stem_of(path)
        ]
    programmes += read_labelled(others, root)
    if splits and not programmes:
        raise InputError(
            f"{path}: holds several corpora, which are not mixed unasked: name one, as {splits[0]}"
        )
    return programmes
