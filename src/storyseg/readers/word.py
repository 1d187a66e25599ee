"""Word documents, in which Teams, Otter, Rev and typists hand over a transcript."""

import io
import logging
import re
import zipfile
from collections.abc import Iterator
from typing import Any

import docx

from storyseg.errors import InputError, NotTranscriptError
from storyseg.readers.labels import mostly_names
from storyseg.readers.passage import ends_sentence
from storyseg.readers.records import keys_of
from storyseg.readers.tables import read_rows
from storyseg.readers.times import CLOCK
from storyseg.readers.transcripts import parse_text
from storyseg.transcript import Transcript

log = logging.getLogger(__name__)

MAX_TITLE = 300  # characters
MAX_XML_BYTES = 64 * 2**20  # which take ten times as much memory once parsed
MAX_PARTS = 10_000

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Tracked deletions, settings, readings above Japanese words, and the second copy of a text box.
_UNSEEN = ("del", "moveFrom", "pPr", "rPr", "rt", "Fallback")
_BRACKETED_TIME = re.compile(rf"\A[\[(]({CLOCK})[\])]\Z")


def parse_docx(data: bytes, name: str) -> Transcript:
    """Read the body with all tracked changes accepted, and without headers, notes or comments."""
    body = _open(data, name)
    if transcript := _table_of_turns(body, name):
        return transcript
    text = _text(body)
    if not text.strip():
        raise NotTranscriptError(f"{name}: is empty")
    return parse_text(text, name)


def outline_of(data: bytes, name: str) -> str:
    """Return a line per paragraph or row of a table. Headings, lists and tables are as in Markdown."""
    lines = []
    for part in _open(data, name):
        if part.tag == f"{_W}tbl":
            rows = (row.iterfind(f"{_W}tc") for row in part.iterfind(f"{_W}tr"))
            lines += ["", *(f"| {' | '.join(map(_markdown_cell, row))} |" for row in rows), ""]
            continue
        style = part.find(f"{_W}pPr/{_W}pStyle")
        style_name = "" if style is None else style.get(f"{_W}val", "")
        mark = ""
        if part.find(f"{_W}pPr/{_W}numPr") is not None or style_name.startswith(("ListBullet", "ListNumber")):
            mark = "  " * _depth(part, style_name) + "- "
        elif heading := re.fullmatch(r"Title|Heading([1-5])", style_name):
            mark = "#" * (1 + int(heading[1] or 0)) + " "
        text = _text(part).strip().replace("\n\n", "\n")
        lines.append(text and mark + text)
    return "\n".join(lines)


def _depth(paragraph: Any, style_name: str) -> int:
    """Return how deep a list's paragraph is nested, by its numbering or by a style such as ListBullet2."""
    level = paragraph.find(f"{_W}pPr/{_W}numPr/{_W}ilvl")
    if level is not None and re.fullmatch(r"[1-8]", depth := level.get(f"{_W}val", "")):
        return int(depth)
    return int(style_name[-1]) - 1 if re.fullmatch(r"List[A-Za-z]+[2-5]", style_name) else 0


def _markdown_cell(cell: Any) -> str:
    paragraphs = (" ".join(paragraph.split()) for paragraph in _text(cell).strip().split("\n\n"))
    return "<br>".join(paragraphs).replace("|", "\\|")


def _table_of_turns(body: Any, name: str) -> Transcript | None:
    """Read a table beside which there is at most a title. Beside sentences, it is part of the text."""
    rows = [
        [_BRACKETED_TIME.sub(r"\1", _text(cell).strip()) for cell in row.iterfind(f"{_W}tc")]
        for row in body.iterfind(f"{_W}tbl/{_W}tr")
    ]
    if not rows:
        return None
    beside = " ".join(" ".join(_text(part) for part in body if part.tag != f"{_W}tbl").split())
    if beside and (len(beside) > MAX_TITLE or ends_sentence(beside, len(beside))):
        return None
    if {len(row) for row in rows} == {2} and mostly_names([row[0].removesuffix(":") for row in rows]):
        rows = rows if keys_of(tuple(rows[0])).text else [["speaker", "text"], *rows]
    transcript = read_rows(rows, name)
    if transcript and beside:
        log.warning("%s: left out the text beside the table: '%.40s'", name, beside)
    return transcript


def _text(element: Any) -> str:
    return "".join(_shown(element))


def _open(data: bytes, name: str) -> Any:
    """Return the document's body. The library gets no picture, and no more XML than the archive states."""
    unpacked = io.BytesIO()
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(unpacked, "w") as copy:
            parts = {part.filename: part for part in archive.infolist()}
            sizes = {path: part.file_size * path.endswith((".xml", ".rels")) for path, part in parts.items()}
            if not any(path.startswith("word/") for path in parts):
                raise NotTranscriptError(
                    f"{name}: is a zip archive, not a Word document: give a DOCX or text file"
                )
            if sum(sizes.values()) > MAX_XML_BYTES or len(parts) > MAX_PARTS:
                limit = f"{MAX_XML_BYTES // 2**20} MB of XML or {MAX_PARTS} parts"
                raise InputError(f"{name}: unpacks to more than the limit for a Word document, {limit}")
            for path, part in parts.items():
                if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise ValueError("it is compressed in a way that Word never uses")
                with archive.open(part) as file:
                    copy.writestr(path, file.read(sizes[path]))
        return docx.Document(unpacked).element.body
    except InputError:
        raise
    except Exception as error:  # zipfile, zlib, lxml and python-docx each have several kinds
        raise InputError(f"{name}: is a damaged Word document: {str(error)[:80]!r}") from error


def _shown(parent: Any) -> Iterator[str]:
    """Yield the text under an element, with a blank line after each paragraph."""
    for element in parent:
        tag = str(element.tag).rpartition("}")[2]
        if tag == "t":
            yield element.text or ""
        elif tag in _CHARACTERS:
            yield _CHARACTERS[tag]
        elif tag not in _UNSEEN:
            yield from _shown(element)
            if tag == "p" and element.find(f"{_W}pPr/{_W}rPr/{_W}del") is None:
                yield "\n\n"
