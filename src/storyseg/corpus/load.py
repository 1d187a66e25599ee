"""From a path to labelled programmes, whatever the form of the corpus."""

from os import PathLike
from pathlib import Path

from storyseg.corpus.lines import read_lines
from storyseg.corpus.programme import Programme
from storyseg.errors import InputError


def load_corpus(path: str | PathLike[str]) -> list[Programme]:
    """Read every programme of a corpus."""
    programmes = list(read_lines(Path(path)))
    if not programmes:
        raise InputError(f"{path}: holds no programmes")
    return programmes
