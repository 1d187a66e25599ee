"""From the inputs that a user names to tasks: walking folders, pairing recordings, naming results."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from storyseg.audio.sniff import MEDIA_SUFFIXES
from storyseg.batch.job import Task
from storyseg.batch.records import HIDDEN, digest, record_name

TRANSCRIPT_SUFFIXES = frozenset(
    """.as1 .ass .ctm .dfxp .itt .json .json3 .lrc .sami .sbv .scc .sgm .smi .srt .srv1 .srv2 .srv3 .ssa
    .stl .stm .text .tkn .tsv .ttml .txt .vtt .webvtt .xml""".split()  # noqa: SIM905
)
# Chapter files, and what yt-dlp writes beside a download.
_SIDE_FILES = (".chapters.json", ".chapters.vtt", ".labels.txt", ".youtube.txt", ".info.json")
_TAG = re.compile(r"\.[^\W\d_][\w-]*$")  # the ".en" of talk.en.vtt, or the ".mp4" of talk.mp4.srt


@dataclass
class Plan:
    tasks: list[Task] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # folders that cannot be listed
    ignored: int = 0  # files in the folders that are named as neither transcript nor recording


def plan(inputs: Sequence[Path], output_dir: Path, suffix: str, audio: Path | None = None) -> Plan:
    """Give each input a result of its own.

    Files go to the top of `output_dir`, and so do the contents of a single folder. Several folders
    are mirrored from the folder that they have in common.
    """
    made = Plan()
    folders = [path for path in inputs if path.is_dir()]
    top = [str(path) for path in inputs if not path.is_dir()]
    common = os.path.commonpath([os.path.abspath(folder) for folder in folders]) if folders else ""  # noqa: PTH100
    seen = {os.path.realpath(output_dir)} - {os.path.realpath(folder) for folder in folders}
    for root in sorted(folders, key=lambda folder: len(folder.resolve().parts)):
        for folder, files in _walk(root, seen, made):
            if (place := os.path.relpath(folder, common)) == ".":
                top += files
            else:
                made.tasks += _tasks(list(pair(files)), output_dir / place, suffix)
    top = list({_entry(path): path for path in top}.values())
    pairs = [(path, str(audio)) for path in top] if audio else list(pair(top))
    made.tasks[:0] = _tasks(pairs, output_dir, suffix)
    return made


def pair(paths: Sequence[str]) -> Iterator[tuple[str, str | None]]:
    """Yield each transcript with the recording of its stem, if any, and then each recording left over."""
    recordings: dict[str, str] = {}
    for path in sorted(filter(is_media, paths), reverse=True):
        recordings[_stem(path)] = path
    used = set()
    for path in paths:
        if not is_media(path):
            stem = _stem(path)
            used.add(audio := recordings.get(stem) or recordings.get(_TAG.sub("", stem)))
            yield path, audio
    yield from ((path, None) for path in paths if is_media(path) and path not in used)


def is_media(path: str) -> bool:
    return path[len(_stem(path)) :].lower() in MEDIA_SUFFIXES


def _stem(path: str) -> str:
    return os.path.splitext(path)[0]  # noqa: PTH122


def _entry(path: str) -> str:
    """Spell a path so that the same directory entry is always spelt alike."""
    folder, name = os.path.split(path)
    return os.path.realpath(folder) + os.sep + name


def _walk(root: Path, seen: set[str], made: Plan) -> Iterator[tuple[str, list[str]]]:
    """Follow links, but enter no folder twice. Hidden files and our own results are not inputs."""

    def report(error: OSError) -> None:
        made.failures.append(f"{error.filename}: cannot be read: {error.strerror}")

    for folder, children, names in os.walk(root, onerror=report, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:
            children.clear()
            continue
        seen.add(real)
        records: set[str] = set()
        with suppress(OSError):
            records = set(os.listdir(Path(folder, HIDDEN))) if HIDDEN in children else records  # noqa: PTH208
        children[:] = sorted(child for child in children if not child.startswith("."))
        ours = {name for name in names if name.startswith(".") or (records and record_name(name) in records)}
        paths = [str(Path(folder, name)) for name in sorted(set(names) - ours)]
        files = list(filter(_is_input, paths))
        made.ignored += len(paths) - len(files)
        yield folder, files


def _is_input(name: str) -> bool:
    path = Path(name)
    suffix = path.suffix.lower()
    if suffix not in TRANSCRIPT_SUFFIXES and suffix not in MEDIA_SUFFIXES:
        return False
    with suppress(OSError):  # the task names the cause
        if name.lower().endswith(_SIDE_FILES) or (path.exists() and not path.is_file()):
            return False
        if suffix == ".json":
            with path.open("rb") as file:
                return not re.match(rb'\W*"format_version"', file.read(64))
    return True


def _tasks(pairs: Sequence[tuple[str, str | None]], folder: Path, suffix: str) -> Iterable[Task]:
    """Name each result by its input's stem, adding to the name only where two would meet."""
    here = os.path.realpath(folder)
    inputs = {name.casefold() for name in _names_in(here, (path for both in pairs for path in both if path))}
    levels = [0] * len(pairs)
    names = [_name(source, 0) + suffix for source, _ in pairs]
    for _ in range(8):
        uses = Counter(name.casefold() for name in names)
        clashes = [
            at for at, name in enumerate(names) if uses[name.casefold()] + (name.casefold() in inputs) > 1
        ]
        if not clashes:
            break
        for at in clashes:
            levels[at] += 1
            names[at] = _name(pairs[at][0], levels[at]) + suffix
    return (
        Task(source, audio, str(folder / name)) for (source, audio), name in zip(pairs, names, strict=True)
    )


def _names_in(folder: str, paths: Iterable[str]) -> Iterator[str]:
    """Yield the names under which any of the files lies in `folder`, itself or as a link's target."""
    if Path(folder).is_dir():
        for path in paths:
            for parent, name in map(os.path.split, (_entry(path), os.path.realpath(path))):
                if parent == folder:
                    yield name


def _name(source: str, level: int) -> str:
    path = Path(source)
    if level < 2:
        return path.name if level else path.stem
    entry = Path(_entry(source))
    return f"{path.name}.{entry.parent.name if level == 2 else digest(os.fsencode(entry))[: 4 * level]}"
