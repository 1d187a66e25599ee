"""From the inputs that a user names to tasks: walking folders, pairing recordings, naming results."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatch
from itertools import chain
from pathlib import Path

from storyseg.archive.agendas import folder_agendas, is_bare_agenda, name_doubtful, without_bare_agendas
from storyseg.archive.names import Namer, Pair, directory_entry, result_head
from storyseg.archive.work import Task
from storyseg.errors import NotTranscriptError, StorysegError
from storyseg.files import read_bytes
from storyseg.outputs import RECORDS, content_digest, file_identity, read_record
from storyseg.readers.agenda import is_agenda
from storyseg.readers.chapters.container import MEDIA_SUFFIXES
from storyseg.readers.transcripts import read_transcript

TRANSCRIPT_SUFFIXES = frozenset(
    """.as1 .ass .ctm .dfxp .docx .itt .json .json3 .lrc .mpl .sami .sbv .scc .sgm .smi .srt .srv1 .srv2 .srv3
    .ssa .stl .stm .sub .text .tkn .tsv .ttml .txt .vtt .webvtt .xml""".split()  # noqa: SIM905
)
# Chapter files, what yt-dlp writes beside a download, and the papers that come with any folder of data.
_SIDE_FILE = re.compile(
    r".*\.(chapters\.(json|vtt|txt|xml)|labels\.txt|youtube\.txt|info\.json|live_chat\.json)"
    r"|(_*\d*_*read[ _-]?me([ ._-](first|\w\w))?|licen[cs]e|copying|copyright|notice|changelog|robots"
    r"|requirements|manifest(-\w+)?|checksums?|(md5|sha\d*)(sums?)?)\.(txt|docx)|~\$.*",
    re.IGNORECASE | re.DOTALL,
)
_TAG = re.compile(r"\.[^\W\d_][\w-]*$")  # the ".en" of talk.en.vtt, or the ".mp4" of talk.mp4.srt


@dataclass
class Plan:
    tasks: list[Task] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # one line each
    ignored: int = 0  # files in the folders that are neither transcripts nor recordings, or are excluded
    agendas: list[Path] = field(default_factory=list)  # files in the folders that are named as agendas


def plan(
    inputs: Sequence[Path],
    output_dir: Path,
    suffix: str,
    audio: Path | None = None,
    exclude: Sequence[str] = (),
    agenda: Path | None = None,
    own_agendas: bool = True,
) -> Plan:
    """Give each input a result of its own.

    Files go to the top of `output_dir`, and so do the contents of a single folder. Several folders
    are mirrored from the folder that they have in common. The file `agenda` is no input. With
    `own_agendas`, the inputs take their agendas from their folders.
    """
    made = Plan()
    folders = [path for path in inputs if os.path.isdir(path)]
    top = [str(path) for path in inputs if path not in folders and not is_excluded(path, Path(), exclude)]
    named, groups = set(top), {output_dir: top}
    is_one_file = len(inputs) == 1 and not folders
    made.agendas += map(Path, filter(is_bare_agenda, top))
    common = os.path.commonpath([os.path.abspath(folder) for folder in folders]) if folders else ""  # noqa: PTH100
    seen = {os.path.realpath(output_dir)} - {os.path.realpath(folder) for folder in folders}
    for root in sorted(folders, key=lambda folder: len(folder.resolve().parts)):
        for folder, files in _walk(root, seen, exclude, made):
            groups.setdefault(output_dir / os.path.relpath(folder, common), []).extend(files)
    top[:] = {directory_entry(path): path for path in top}.values()
    taken = set(map(file_identity, chain(*groups.values(), [str(audio or ""), str(agenda or "")]))) - {None}
    placed: list[tuple[Path, Pair]] = []
    for place, files in groups.items():
        pairs: list[Pair] = [(path, str(audio)) for path in files] if audio else list(pair(files, agenda))
        pairs = pairs if is_one_file else without_bare_agendas(pairs)
        made.ignored += len(set(files).difference(*pairs))
        placed += [(place, each) for each in pairs]
    name_doubtful([each for _, each in placed if each[0] not in named])
    agendas = folder_agendas(made.agendas, [source for _, (source, _) in placed]) if own_agendas else {}
    for (_, (source, recording)), path in zip(
        placed, Namer(output_dir, suffix, taken).paths(placed), strict=True
    ):
        made.tasks.append(Task(source, recording, str(path), source in named, agendas.get(source)))
    return made


def pair(paths: Sequence[str], agenda: Path | None = None) -> Iterator[Pair]:
    """Yield each transcript with the recording of its stem, if any, and then each recording left over.

    Agendas are passed over: files that are named so, and the file `agenda` unless it is a recording.
    """
    given = agenda and not is_media(str(agenda)) and file_identity(agenda)
    paths = [path for path in paths if not (is_agenda(path) or (given and file_identity(path) == given))]
    recordings = {_stem(path): path for path in sorted(filter(is_media, paths), reverse=True)}
    stems, used = Counter(map(_stem, paths)), set()
    for path in paths:
        if not is_media(path):
            stem = _stem(path)
            audio = recordings.get(stem) or recordings.get(_TAG.sub("", stem))
            if not ((audio or stems[stem] > 1) and _is_metadata(path)):
                used.add(audio)
                yield path, audio
    yield from ((path, None) for path in paths if is_media(path) and path not in used)


def is_media(path: str) -> bool:
    return path[len(_stem(path)) :].lower() in MEDIA_SUFFIXES


def is_excluded(path: Path, root: Path, patterns: Iterable[str]) -> bool:
    """Match each pattern against a file or folder's name, its path under `root`, and its path as given."""
    return any(
        fnmatch(spelling, pattern.removeprefix("./").rstrip("/"))
        for pattern in patterns
        for spelling in (path.name, os.path.relpath(path, root), str(path))
    )


def _is_metadata(path: str) -> bool:
    """Tell whether a JSON or XML file only describes the programme that it is named after."""
    if path.lower().endswith((".json", ".xml")) and file_identity(path):
        try:
            read_transcript(read_bytes(Path(path)), path)
        except StorysegError as error:  # any other fault is left for its task to name
            return isinstance(error, NotTranscriptError)
    return False


def _stem(path: str) -> str:
    return os.path.splitext(path)[0]  # noqa: PTH122


def _walk(root: Path, seen: set[str], exclude: Sequence[str], made: Plan) -> Iterator[tuple[str, list[str]]]:
    """Follow links, but enter no folder twice. Hidden files and our own results are not inputs."""

    def report(error: OSError) -> None:
        made.failures.append(f"{error.filename}: cannot be read: {error.strerror}")

    for folder, children, names in os.walk(root, onerror=report, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:
            children.clear()
            continue
        seen.add(real)
        paths = [Path(folder, name) for name in sorted(names) if not name.startswith(".")]
        if RECORDS in children:
            paths = [path for path in paths if not _is_our_result(path)]
        children[:] = sorted(
            child
            for child in children
            if not (child.startswith(".") or is_excluded(Path(folder, child), root, exclude))
        )
        files = [str(path) for path in paths if _is_input(path) and not is_excluded(path, root, exclude)]
        made.ignored += len(paths) - len(files)
        agendas = (path for path in paths if is_agenda(path) or is_bare_agenda(path))
        made.agendas += [path for path in agendas if not is_excluded(path, root, exclude)]
        yield folder, files


def _is_our_result(path: Path) -> bool:
    """Stories have an origin on record. A saved transcript, a clip or a copy with chapters is an input."""
    record = read_record(path)
    if not (record and record.origin.source):
        return False
    # A file that `-o` named, and that has been changed since, may now be a transcript.
    return bool(record.origin.recipe) or record.covers(content_digest(path))


def _is_input(path: Path) -> bool:
    suffix = path.suffix.lower()
    if (suffix not in TRANSCRIPT_SUFFIXES and suffix not in MEDIA_SUFFIXES) or _SIDE_FILE.fullmatch(
        path.name
    ):
        return False
    if is_agenda(path):
        return False
    with suppress(OSError):  # the task names the cause
        if path.exists() and not path.is_file():
            return False
    return not (suffix == ".json" and result_head(path))
