"""From a path to labelled programmes, whatever the form of the corpus."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from storyseg.corpus.folders import is_result, read_labelled, stem_of
from storyseg.corpus.lines import read_lines
from storyseg.corpus.reference import heading, make_reference
from storyseg.corpus.tdt import is_tdt, read_tdt
from storyseg.errors import InputError
from storyseg.files import read_text, unreadable
from storyseg.outputs import Origin, read_record
from storyseg.story import Result
from storyseg.transcript import Cue

AnyPath = str | os.PathLike[str]
Paths = AnyPath | Iterable[AnyPath]

_LINES = (".jsonl", ".ndjson", ".gz")
_HEAD = 4096  # bytes by which a file is known
_CHOI_RULE = re.compile(r"^[ \t]*={10}[ \t]*$", re.MULTILINE)


def load_corpus(path: AnyPath) -> list[Result]:
    """Read every programme of a corpus.

    Args:
        path: JSON lines of programmes or articles, a TDT folder, or a file or folder of JSON results, of
            transcripts with chapters beside them, or in Choi's format.

    Returns:
        A `Result` per programme, with its `id`, and its `group`, `language` and `media` where the corpus
        names them. Its sentences are the corpus's own units. An article is a programme of one story.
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
    if os.path.isdir(path):
        return False
    if path.suffix.lower() in _LINES or not os.path.isfile(path):
        return True
    head = _head(path)
    return head.startswith("{") and ('"units"' in head or path.suffix.lower() != ".json")


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))


def corpus_files(paths: Iterable[Path], own: Origin) -> list[Path]:
    """List the files of corpora or other folders, without those that a command wrote as its `own`."""
    files = []
    for path in paths:
        if not os.path.lexists(path):
            raise InputError(f"{path}: no such corpus")
        if is_json_lines(path):
            files.append(path)
            continue
        for file in files_under(path) if path.is_dir() else _with_stem_of(path):
            record = read_record(file)
            if file == path or record is None or record.origin != own:
                files.append(file)
    return files


def files_under(folder: Path) -> list[Path]:
    """List a tree in a fixed order, without what is hidden."""

    def refuse(error: OSError) -> None:
        raise unreadable(error.filename, error)

    files = []
    for parent, children, names in os.walk(folder, onerror=refuse):
        children[:] = sorted(child for child in children if not child.startswith("."))
        files += [Path(parent, name) for name in sorted(names) if not name.startswith(".")]
    return [file for file in files if file.is_file()]


def _with_stem_of(path: Path) -> list[Path]:
    stem = stem_of(path)
    return [file for file in sorted(path.parent.iterdir()) if file.is_file() and stem_of(file) == stem]


def _head(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return file.read(_HEAD).decode("utf-8-sig", errors="replace")
    except OSError as error:
        raise unreadable(str(path), error) from error


def _read_other(path: Path) -> list[Result]:
    root, files = (path, files_under(path)) if path.is_dir() else (path.parent, [path])
    if path.is_dir() and is_tdt(files):
        return read_tdt(files)
    programmes, others, splits = [], [], []
    for file in files:
        if file.suffix.lower() in _LINES:
            splits.append(file)
        elif _CHOI_RULE.match(_head(file).lstrip().replace("\r", "\n")):
            programmes.append(_read_choi(file, file.relative_to(root).with_suffix("").as_posix()))
        else:
            others.append(file)
    if others == [path] and not is_result(path):
        others = _with_stem_of(path)
    programmes += read_labelled(others, root)
    if splits and not programmes:
        raise InputError(f"{path}: holds several corpora, which are kept apart: name one, as {splits[0]}")
    return programmes


def _read_choi(path: Path, name: str) -> Result:
    """Choi's format has one sentence per line, and a line of ten equals signs around each story."""
    stories = [
        [Cue(" ".join(line.split())) for line in story.splitlines() if line.strip()]
        for story in _CHOI_RULE.split(read_text(path))
    ]
    if not any(stories):
        raise InputError(f"{path}: has no words")
    return make_reference(((cues, heading()) for cues in stories), id=name, source=str(path))
