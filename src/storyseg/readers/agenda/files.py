"""The kinds of file that hold an agenda: a list, a table, a Word document or any chapter file."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from storyseg.errors import InputError, about
from storyseg.files import decode, read_bytes, read_stdin
from storyseg.readers.agenda import MAX_ITEM_LENGTH, MAX_ITEMS
from storyseg.readers.agenda.lines import list_items, name_notes
from storyseg.readers.agenda.surroundings import without_surroundings
from storyseg.readers.agenda.tables import as_list, refuse_untitled, table_items
from storyseg.readers.chapters.container import is_container
from storyseg.readers.chapters.notes import parse_description
from storyseg.readers.documents import parse_json
from storyseg.readers.stories import parse_chapter_format, parse_stories, read_stories
from storyseg.readers.times import CLOCK, NTSC
from storyseg.story import Story

MAX_BYTES = 16 * 2**20
_MAX_LINES = 3 * MAX_ITEMS  # with text, in a list
_ANY_RATE = 2 * NTSC  # has a frame for every timecode, dropping or not, and the times are ignored
_OTHER_DOCUMENTS = (b"%PDF", b"{\\rtf", b"\xd0\xcf\x11\xe0")
_STRUCTURED = re.compile(r'\{\s*["}]|<(?:[?!]|[\w:]+[^<>]*>\s*<)|```json')
_JSON_LIST = re.compile(r'\[\s*"')
_SEPARATOR_LINE = re.compile(r"\Asep=.\n")  # which tells Excel a CSV's delimiter
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})  # of a PDF
_CAPTION_TIMES = re.compile(rf"^{CLOCK} *--> *{CLOCK} *$", re.MULTILINE)


def read_items(path: Path) -> list[str]:
    """Return the titles that a file lists. `-` is standard input."""
    if is_container(path):
        return _titles(read_stories(path))
    name = "standard input" if str(path) == "-" else str(path)
    data = read_stdin(MAX_BYTES) if str(path) == "-" else read_bytes(path, MAX_BYTES)
    if data.startswith(_OTHER_DOCUMENTS):
        raise InputError(f"{name}: is a PDF, RTF or old Office file: save the agenda as text or DOCX")
    if data.startswith(b"PK\x03\x04"):
        from storyseg.readers.word import outline_of

        return parse_items(outline_of(data, name), name)
    return parse_items(decode(data, name) if data else "", name)


def parse_items(text: str, name: str) -> list[str]:
    """Return the titles in the text of an agenda."""
    if _STRUCTURED.match(text.lstrip()):
        return _titles(parse_stories(text, name, _ANY_RATE))
    if _JSON_LIST.match(text.lstrip()):
        listed = parse_json(text, name)
        if not all(isinstance(title, str) for title in listed):
            raise InputError(f"{name}: is a JSON list that holds more than titles")
        return list(listed)
    if text.lstrip().startswith("BEGIN:VCALENDAR"):
        raise InputError(f"{name}: is a calendar file: save the event's description as text")
    lines = _SEPARATOR_LINE.sub("", text).translate(_LIGATURES).splitlines()
    if (titles := table_items(lines, name)) is not None:
        return titles
    with about(name, InputError):
        if (chapters := parse_chapter_format(text, name, _ANY_RATE)) is not None:
            return _titles(chapters)
    refuse_untitled(lines, name)
    if _CAPTION_TIMES.search(text):
        raise InputError(f"{name}: holds captions, not an agenda")
    if sum(map(bool, lines)) > _MAX_LINES:
        raise InputError(f"{name}: has more than the limit of {MAX_ITEMS} items for an agenda")
    # A line that is too long stays so, but costs no more to read.
    lines = as_list([line[: 2 * MAX_ITEM_LENGTH] for line in lines], name)
    has_columns = any(line.strip().count("\t") > 1 for line in lines)
    if not has_columns and (titles := _described_chapters(text)):
        return titles
    lines, others = without_surroundings(lines)
    name_notes(others, name)
    return list_items(lines, name)


def _titles(stories: Iterable[Story]) -> list[str]:
    """Leave out what a player does not list, and what lies before the programme on an editor's timeline."""
    return [story.title for story in stories if story.toc and (story.start or 0) >= 0]


def _described_chapters(text: str) -> list[str] | None:
    """Read a video's description: a block of chapters from 0:00, with prose around it."""
    with suppress(InputError):  # such as times of day that pass noon
        stories = parse_description(text)
        if stories and stories[0].start == 0:
            timed = "".join(
                "t" if re.search(CLOCK, line) else "x" if line.strip() else " " for line in text.split("\n")
            )
            if not re.search("tx", timed):  # else the line without a time is an item too
                return _titles(stories)
    return None
