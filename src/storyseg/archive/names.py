"""Where each input's result goes. An input keeps the result that it has, and never takes another's."""

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from storyseg.archive.work import content_identity
from storyseg.errors import InputError
from storyseg.outputs import content_digest, digest, file_identity, read_record, recorded_sources

_RESULT_HEAD = re.compile(rb'\W*"format_version"(?:\s*:\s*\d+\s*,\s*"source"\s*:\s*("(?:[^"\\]|\\.)*"))?')
_NAMINGS = 9  # ways to name a result, each longer than the one before

Pair = tuple[str, str | None]  # a transcript with its recording, or either alone


class Namer:
    """Names the results of one run, given the identities of all its inputs."""

    def __init__(self, output_dir: Path, suffix: str, inputs: set[tuple[int, int] | None]) -> None:
        self._output_dir, self._suffix, self._inputs = output_dir, suffix, inputs
        self._listing = cache(_listing)
        self._mirrors = cache(self._find_mirrors)
        self._claimed: set[Path] = set()

    def paths(self, tasks: Sequence[tuple[Path, Pair]]) -> list[Path]:
        """Return a result for each input, which comes with the folder that mirrors its own."""
        paths: dict[int, Path] = {}
        # The surest kind of claim comes first, so that a copy of a file never takes the original's result.
        for belongs in (_is_from_file, _is_from_same_content, _is_from_predecessor):
            for at, (folder, pair) in enumerate(tasks):
                if at not in paths and (path := next(self._earlier(folder, pair, belongs), None)):
                    paths[at] = path
                    self._claimed.add(path)
        waiting = [at for at in range(len(tasks)) if at not in paths]
        used = {str(path).casefold() for path in paths.values()}
        for level in range(_NAMINGS):
            proposed = {at: tasks[at][0] / (_name(tasks[at][1][0], level) + self._suffix) for at in waiting}
            keys = {at: str(path).casefold() for at, path in proposed.items()}
            uses = Counter(keys.values())
            waiting = [
                at for at, key in keys.items() if uses[key] > 1 or key in used or self._taken(proposed[at])
            ]
            used.update(uses)
            paths |= proposed
        return [paths[at] for at in range(len(tasks))]

    def _earlier(self, folder: Path, pair: Pair, belongs: Callable[[Path, str], bool]) -> Iterator[Path]:
        """Yield an input's results: in its folder or, if edited, where another list of folders put them."""
        mirrors = self._mirrors(os.path.dirname(pair[0]))  # noqa: PTH120
        for place in filter(self._listing, dict.fromkeys([folder, *mirrors])):
            for source in filter(None, pair):
                for name in (_name(source, level) + self._suffix for level in range(4)):
                    if name in self._listing(place) and (path := place / name) not in self._claimed:
                        free = file_identity(path) not in self._inputs
                        if free and belongs(path, source) and (place == folder or _is_edited(path)):
                            yield path

    def _find_mirrors(self, folder: str) -> list[Path]:
        """Return each place that could mirror a folder of inputs."""
        names = Path(os.path.abspath(folder)).parts[1:]  # noqa: PTH100
        return [self._output_dir.joinpath(*names[at:]) for at in range(len(names) + 1)]

    def _taken(self, path: Path) -> bool:
        """Tell whether a name is that of an input, or of the result of an input that is not in this run."""
        if not (self._listing(path.parent) and (identity := file_identity(path))):
            return False
        record = read_record(path)
        return identity in self._inputs or bool(record and record.origin.recipe)


def result_head(path: Path) -> re.Match[bytes] | None:
    """Match the opening of a JSON result. The group is its source, as a JSON string."""
    with suppress(OSError), path.open("rb") as file:
        return _RESULT_HEAD.match(file.read(4096))
    return None


def _listing(folder: Path) -> frozenset[str]:
    with suppress(OSError):
        return frozenset(os.listdir(folder))  # noqa: PTH208
    return frozenset()


def _is_edited(result: Path) -> bool:
    record = read_record(result)
    return not record or record.origin.corrected or content_digest(result) != record.written


def _is_from_file(result: Path, source: str) -> bool:
    record, earlier = read_record(result), recorded_sources(result)
    if not (record and record.origin.recipe) and (head := result_head(result)) and head[1]:
        with suppress(ValueError):  # no run of an archive wrote it last, but it names its source
            earlier.append(json.loads(head[1]))
    return file_identity(source) in set(map(file_identity, earlier)) - {None}


def _is_from_same_content(result: Path, source: str) -> bool:
    """A file that has been moved or copied is the same input."""
    with suppress(InputError):
        content, record = content_identity(Path(source)), read_record(result)
        return bool(content and record and record.origin.content == content)
    return False


def _is_from_predecessor(result: Path, source: str) -> bool:
    """news.srt is the same programme as a news.vtt that it has replaced in its folder."""
    stem = os.path.splitext(directory_entry(source))[0]  # noqa: PTH122
    gone = (path for path in recorded_sources(result) if not file_identity(path))
    return any(os.path.splitext(directory_entry(path))[0] == stem for path in gone)  # noqa: PTH122


def directory_entry(path: str) -> str:
    """Spell a path so that the same directory entry is always spelt alike."""
    folder, name = os.path.split(path)
    return os.path.realpath(folder) + os.sep + name


def _name(source: str, level: int) -> str:
    path = Path(source)
    if level < 2:
        return path.name if level else path.stem
    entry = Path(directory_entry(source))
    return f"{path.name}.{entry.parent.name if level == 2 else digest(os.fsencode(entry))[: 4 * level]}"
