"""A folder of the LDC's TDT2 or TDT4, laid out flat or with a subfolder for each kind of file."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from storyseg.corpus.reference import heading, make_reference
from storyseg.errors import InputError
from storyseg.files import read_text
from storyseg.readers.assemble import assemble, finish
from storyseg.readers.chapters.container import MEDIA_SUFFIXES
from storyseg.readers.tdt import parse_documents, parse_tokens
from storyseg.story import Kind, Result, Story
from storyseg.transcript import Cue, Opening

VERSIONS = (".sgm", ".tkn", ".as1", ".as0")  # of one broadcast's words: the first that is there is read
AUDIO = (".sph", *sorted(MEDIA_SUFFIXES))

_FIELD = re.compile(r'\b(doctype|brecid)\s*=\s*"?([^\s">]*)', re.IGNORECASE)


def is_tdt(files: Sequence[Path]) -> bool:
    return any(file.suffix.lower() in VERSIONS for file in files)


def read_tdt(tree: Sequence[Path]) -> list[Result]:
    """Read each broadcast that has words, with the recording of the same stem if there is one."""
    broadcasts: dict[str, dict[str, Path]] = defaultdict(dict)
    for file in tree:
        broadcasts[file.stem][file.suffix.lower()] = file
    programmes = []
    for stem, files in sorted(broadcasts.items()):
        if not (version := next((suffix for suffix in VERSIONS if suffix in files), None)):
            continue
        path = files[version]
        if version == ".sgm":
            stories = _documents(path)
        else:
            beside = path.parent.resolve().with_name(f"{version[1:]}_bnd") / f"{path.name}_bnd"
            stories = _tokens(path, files.get(f"{version}_bnd", beside))
        if stories:
            media = next((str(files[suffix]) for suffix in AUDIO if suffix in files), None)
            show = "_".join(stem.split("_")[3:]) or None
            programmes.append(
                make_reference(stories, version != ".sgm", id=stem, source=str(path), group=show, media=media)
            )
    return programmes


def _documents(path: Path) -> list[tuple[Sequence[Cue], Story]]:
    documents = parse_documents(read_text(path), str(path))
    if not documents:
        raise InputError(f"{path}: not a TDT file: it has no <DOC>")
    timed = all(document.passage.start is not None for document in documents)
    stories: list[tuple[Sequence[Cue], Story]] = []
    for document in documents:
        # The mark of a story's start would give the answer away.
        passage = document.passage._replace(opens=Opening.NOTHING)
        try:
            cues = assemble([passage if timed else passage._replace(start=None, end=None)], str(path)).cues
        except InputError:  # a unit without speech, such as music
            continue
        unmarked = [cue._replace(opens=min(cue.opens, Opening.TURN)) for cue in cues]
        stories.append((unmarked, heading(kind=_kind(document.kind))))
    return stories


def _tokens(path: Path, table: Path) -> list[tuple[Sequence[Cue], Story]]:
    if not table.is_file():
        raise InputError(f"{path}: its boundary table, {table.name}, is missing")
    tokens = dict(sorted(parse_tokens(read_text(path), str(path)).items()))
    if not tokens:
        return []
    numbers = list(tokens)
    kinds: dict[int, Kind] = {0: "other"}
    kinds |= {bisect_left(numbers, first): kind for first, kind in _boundaries(table, numbers[-1])}
    cues: tuple[Cue, ...] = finish(list(tokens.values()), str(path)).cues
    return [(cues[start:stop], heading(kind=kinds[start])) for start, stop in pairwise([*kinds, len(cues)])]


def _boundaries(table: Path, last_token: int) -> Iterator[tuple[int, Kind]]:
    """Yield the first token of each unit that has any."""
    previous = 0
    for number, line in enumerate(read_text(table).split("\n"), 1):
        if line.strip() and not (line.lstrip().startswith("<") and line.rstrip().endswith(">")):
            raise InputError(f"{table}: line {number}: not a tag")
        fields = {key.lower(): value for key, value in _FIELD.findall(line)}
        if (first := fields.get("brecid", "NA")) == "NA":
            continue
        if not (first.isdecimal() and len(first) < 12 and previous <= int(first) <= last_token):
            raise InputError(
                f"{table}: line {number}: Brecid={first} is not a token from {previous or 1} to {last_token}"
            )
        previous = int(first)
        yield previous, _kind(fields.get("doctype", ""))
    if not previous:
        raise InputError(f"{table}: has no <BOUNDARY> with a Brecid")


def _kind(doctype: str) -> Kind:
    if doctype.upper().startswith("NEWS"):
        return "story"
    return "teaser" if "TEASER" in doctype.upper() else "other"
