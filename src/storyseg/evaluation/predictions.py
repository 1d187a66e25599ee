"""Exchanging files with another system: the programmes for it to segment, and the stories it found."""

import re
from collections.abc import Sequence
from pathlib import Path

from storyseg.corpus.load import files_under
from storyseg.errors import InputError, OutputError
from storyseg.evaluation.forms import Form, as_file
from storyseg.outputs import write_atomic
from storyseg.readers.stories import read_stories
from storyseg.story import Result
from storyseg.writers.formats import FORMATS

_UNSAFE = re.compile(r'[\x00-\x1f/\\:*?"<>|]|^\.')
_SUFFIXES = [".json", *(s for f in FORMATS.values() for s in (f.suffix, *f.other_suffixes) if s != ".json")]


def file_stem(name: str) -> str:
    """Return the name of a programme's file, which stays in its folder whatever the id holds."""
    return _UNSAFE.sub("_", name)


def require_distinct(programmes: Sequence[Result]) -> None:
    stems = set()
    for programme in programmes:
        if (stem := file_stem(programme.id)) in stems:
            raise InputError(
                f"{programme.id}: two programmes have this id, so their files cannot be told apart"
            )
        stems.add(stem)


def write_input(programme: Result, form: Form, folder: Path) -> None:
    text, suffix = as_file(programme, form)
    path = folder / (file_stem(programme.id) + suffix)
    if path.is_file() and path.read_bytes() != text.encode(errors="replace"):
        raise OutputError(f"{path}: exists with other content: name an empty folder")
    write_atomic(path, text)


class Predictions:
    """A folder with a JSON result or a chapter file for each programme, named by its id."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._files = {file_stem(path.relative_to(folder).as_posix()): path for path in files_under(folder)}

    def path(self, programme: Result) -> Path:
        stem = file_stem(programme.id)
        for suffix in _SUFFIXES:
            if path := self._files.get(stem + suffix):
                return path
        raise InputError(f"{self.folder}: has no stories for {programme.id}: expected {stem}.json")

    def stories(self, programme: Result) -> Result:
        return read_stories(self.path(programme))
