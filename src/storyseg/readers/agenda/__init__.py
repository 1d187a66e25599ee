"""An agenda: the titles of a programme's stories, in order and without times."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from storyseg.errors import InputError

MAX_ITEMS = 1000
MAX_ITEM_LENGTH = 1000  # characters
# Windows hides the suffix that Notepad adds, which gives the last.
SUFFIXES = (".agenda.txt", ".agenda.md", ".agenda.docx", ".agenda.csv", ".agenda.txt.txt")
# Codes that are also words in file names, as in news.am.vtt and news.tv.vtt, are not among these.
_LANGUAGES = (
    "af|ar|az|be|bg|bn|bs|ca|cs|cy|da|de|el|en|es|et|eu|fa|fi|fr|ga|gd|gl|gu|he|hi|hr|hu|hy|id|is|it|iw|ja|ka"
    "|kk|km|kn|ko|lt|lv|mi|mk|ml|mn|mr|ms|mt|nb|ne|nl|nn|no|pa|pl|pt|ro|ru|si|sk|sl|sq|sr|sv|sw|ta|te|th|tl"
    "|tr|uk|ur|uz|vi|yi|zh|zu|ara|ces|chi|cze|dan|deu|dut|ell|eng|fil|fin|fra|fre|ger|gre|heb|hin|hun|ita|jpn"
    "|kor|nld|nor|pol|por|ron|rus|spa|swe|tha|tur|ukr|vie|yue|zho"
)
# The ".en" of talk.en.vtt, or the ".mp4" of talk.mp4.srt: what names no other programme.
_TAGS = re.compile(
    rf"(?i)(\.(({_LANGUAGES})([-_][a-z]+|-419)?|auto|cc|sdh|forced"
    r"|mp[234]|m4[abv]|mk[av]|mov|avi|mxf|webm|wav|aac|ogg|flac|opus|wm[av]))+$"
)


@dataclass(frozen=True)
class Agenda:
    """An agenda that has been read. One without items stands for the wish to use none."""

    items: tuple[str, ...] = ()
    path: Path | None = None


AgendaSource = str | os.PathLike[str] | Iterable[str] | Agenda


def read_agenda(source: AgendaSource) -> Agenda:
    """Return an agenda, or raise `InputError` if it is empty or past a limit.

    Args:
        source: The path of a list of items or of a chapter file, the titles themselves, or `none`.
    """
    if isinstance(source, Agenda):
        return source
    if isinstance(source, str) and source == "none":
        return Agenda()
    if isinstance(source, str | os.PathLike):
        from storyseg.readers.agenda.files import read_items

        path = Path(source)
        return Agenda(_checked(read_items(path), str(source)), path if str(path) == "-" else path.absolute())
    titles: list[Any] = (
        list(source) if isinstance(source, Iterable) and not isinstance(source, set) else [source]
    )
    if not all(isinstance(title, str) for title in titles):
        raise InputError(f"the agenda must be a path or a list of strings, not {source!r:.60}")
    return Agenda(_checked(titles, "agenda"))


def is_agenda(path: str | os.PathLike[str]) -> bool:
    """Tell whether a file is named as the agenda of a programme."""
    return os.fspath(path).lower().endswith(SUFFIXES)


def programme_name(path: Path) -> str:
    """Return the `talk` of `talk.vtt`, `talk.en.vtt` or `talk.mp4.srt`."""
    return _TAGS.sub("", path.stem)


def agenda_beside(programme: Path) -> Path | None:
    """Return the file that is named as the agenda of a transcript or a recording, if there is one."""
    if str(programme) == "-":
        return None
    folder = os.path.join(programme.parent, "")  # noqa: PTH118, as an archive tries many names
    for name in dict.fromkeys([programme.name, programme.stem, programme_name(programme)]):
        for suffix in SUFFIXES:
            for spelling in (suffix, suffix.replace(".a", ".A"), suffix.upper()):
                if os.path.lexists(folder + name + spelling):
                    return programme.parent / (name + spelling)
    return None


def _checked(titles: Iterable[str], name: str) -> tuple[str, ...]:
    items = tuple(filter(None, (" ".join(title.split()) for title in titles)))
    if not items:
        raise InputError(f"{name}: is an empty agenda: give one item per line")
    if len(items) > MAX_ITEMS:
        raise InputError(f"{name}: has more than the limit of {MAX_ITEMS} items for an agenda")
    for number, item in enumerate(items, 1):
        if len(item) > MAX_ITEM_LENGTH:
            raise InputError(
                f"{name}: item {number} is longer than the limit of {MAX_ITEM_LENGTH} characters: "
                "an agenda has one title per line"
            )
    return items
