"""An agenda or a rundown as a table: in a spreadsheet, Markdown or Word, or in columns of spaces."""

import csv
import re
from collections.abc import Sequence
from itertools import groupby

from storyseg.errors import InputError
from storyseg.readers.agenda import MAX_ITEM_LENGTH, MAX_ITEMS
from storyseg.readers.agenda.layout import HEADING
from storyseg.readers.agenda.lines import name_notes, without_markup
from storyseg.readers.agenda.numbering import without_numbers
from storyseg.readers.chapters.csv import FORMULA

_HEADER_LINES = 40
_SPACES = "  "
_DELIMITERS = ("\t", "|", ";", ",", _SPACES)
# In order of preference.
_TITLE_COLUMNS = (
    *(
        "title",
        "topic",
        "subject",
        "agenda item",
        "slug",
        "story slug",
        "story name",
        "headline",
        "story",
        "item",
    ),
    *("segment", "description", "titel", "thema", "titre", "sujet", "título", "tema", "议题"),
)
_OTHER_COLUMNS = frozenset(
    """# no no. nr. number page start end time duration length minutes trt format type anchor reporter host
    lead owner who name presenter speaker notes zeit wer pg dur""".split()  # noqa: SIM905
)
_NUMBER = re.compile(r"\(?(?:[a-z]{0,2}\d[\d./-]*[a-z]?|[a-z]|[ivx]{1,5})[.)]?", re.IGNORECASE)
_QUALIFIER = re.compile(r"(?<=\w) ?[(/].*")
_NUMBER_COLUMN = re.compile(r"\w+ (?:#|no\.?|number)")
_TOTAL = re.compile(r"(?i)total(?: (?:running )?time)?:?")
_LISTED = re.compile(r"(?:[-*•]|\d+[.)])\s")
_PIPE = re.compile(r"(?<!\\)\|")
_LINE_BREAK = re.compile(r"<br ?/?>")
_SPACED_CELL = re.compile(r"\S+(?: \S+)*")


def table_items(lines: Sequence[str], name: str) -> list[str] | None:
    """Return the column of titles, if a header names one. A table above the word "Agenda" does not count."""
    headings = (at for at, line in enumerate(lines[:_HEADER_LINES]) if HEADING.fullmatch(line.strip("#* ")))
    top = next(headings, 0)
    for at in range(top, min(len(lines), top + _HEADER_LINES)):
        for delimiter in _DELIMITERS:
            if _is_header(lines[at], delimiter):
                rows = _rows([line for line in lines[at:] if line.strip()], delimiter, name)
                if _holds_the_items(rows, lines[at:]) and (titles := _titles(rows, delimiter, name)):
                    return titles
    return None


def as_list(lines: Sequence[str], name: str) -> list[str]:
    """Return the rows of any table without a header as lines, with tabs between the cells."""
    if name.lower().endswith(".csv"):
        filled = [line for line in lines if line.strip()]
        tables = [_rows(filled, delimiter, name) for delimiter in ";,"]
        even = [rows for rows in tables if len(set(map(len, rows))) == 1]
        rows = max(even, key=lambda rows: len(rows[0]), default=[])
        if rows and _names(rows[0])[0] in _TITLE_COLUMNS and len(rows[0]) == 1:
            del rows[0]
        return ["\t".join(row) for row in rows] or list(lines)
    if _are_aligned(filled := [line for line in lines if line.strip()]):
        return ["\t".join(_SPACED_CELL.findall(line)) for line in filled]
    listed = []
    for line in lines:
        if not line.startswith("|"):
            listed.append(line)
            continue
        cells = [_paragraphs(cell) for cell in _piped_cells(line)]
        listed.append("\t".join(cell[0] for cell in cells if cell))
        listed += [paragraph for cell in cells for paragraph in cell[1:]]
    return listed


def _are_aligned(lines: Sequence[str]) -> bool:
    """Tell whether spaces set all lines in three columns or more."""
    starts = [{cell.start() for cell in _SPACED_CELL.finditer(line)} for line in lines]
    return len(lines) > 2 and min(map(len, starts)) > 2 and len(set.intersection(*starts)) > 2


def refuse_untitled(lines: Sequence[str], name: str) -> None:
    """Refuse a table whose header names no column of titles."""
    header = next((line for line in lines if line.strip()), "")
    names = _names(re.split(r",(?! )|[;\t|]", header.strip("| ")))
    is_header = names[0] in ("start", "time", "no", "no.", "#") or len(_OTHER_COLUMNS.intersection(names)) > 1
    if is_header and len(names) > 1:
        raise InputError(f"{name}: is a table with no column of titles: head one Title, Topic or Item")


def _names(cells: Sequence[str]) -> list[str]:
    """Of "Topic / Discussion" or "Time (min)", return the first word, and for "Item no." a "#"."""
    names = (_QUALIFIER.sub("", cell[:MAX_ITEM_LENGTH].strip(' "*:').lower()) for cell in cells)
    return ["#" if _NUMBER_COLUMN.fullmatch(name) else name for name in names]


def _is_header(line: str, delimiter: str) -> bool:
    """What also parts the words of a title, as in "Story, plot and character", needs two known names."""
    names = _names(line.split(delimiter))
    known = sum(name in _TITLE_COLUMNS or name in _OTHER_COLUMNS for name in names)
    is_doubtful = delimiter == _SPACES or (f"{delimiter} " in line and not line.startswith("|"))
    return len(names) > 1 and not set(names).isdisjoint(_TITLE_COLUMNS) and (known > 1 or not is_doubtful)


def _holds_the_items(rows: Sequence[list[str]], lines: Sequence[str]) -> bool:
    """Prose may follow a table that is drawn with pipes. A list below it is the agenda, if it is the longer
    or if the table is one of people."""
    if not lines[0].startswith("|"):
        return 2 * sum(len(row) > 1 for row in rows[1:]) > len(rows) - 1
    listed = sum(bool(_LISTED.match(line)) for line in lines)
    return listed < (2 if "name" in _names(rows[0]) else len(rows))


def _rows(lines: Sequence[str], delimiter: str, name: str) -> list[list[str]]:
    """Return the cells of each row, the header included."""
    if delimiter == "|":
        is_drawn = lines[0].startswith("|")
        return [_piped_cells(line) for line in lines if line.startswith("|") or not is_drawn]
    if delimiter == _SPACES:
        spans = [cell.span() for cell in _SPACED_CELL.finditer(lines[0][:MAX_ITEM_LENGTH])]
        return [_cells_under(spans, line[: 2 * MAX_ITEM_LENGTH]) for line in lines]
    try:
        return list(csv.reader((line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"{name}: is not a valid table: {error}") from error


def _piped_cells(line: str) -> list[str]:
    return [cell.strip() for cell in _PIPE.split(line.strip().removeprefix("|").removesuffix("|"))]


def _cells_under(spans: Sequence[tuple[int, int]], line: str) -> list[str]:
    """Return the text that stands under each name of a header."""
    cells = list(_SPACED_CELL.finditer(line))
    return [
        next((cell[0] for cell in cells if cell.start() < stop and cell.end() > start), "")
        for start, stop in spans
    ]


def _paragraphs(cell: str) -> list[str]:
    return [paragraph.strip() for paragraph in _LINE_BREAK.split(cell) if paragraph.strip()]


def _titles(rows: Sequence[list[str]], delimiter: str, name: str) -> list[str]:
    """A header may come again, for another page or part, and with its columns in another order."""
    tables: list[list[list[str]]] = []
    for row in rows:
        if not tables or set(_names(row)) == set(_names(rows[0])):
            tables.append([])
        elif any(row[len(rows[0]) :]):
            raise InputError(
                f"{name}: a row has more cells than the header: quote any text with a {delimiter}"
            )
        tables[-1].append(row)
    cells = [_paragraphs(cell) for header, *body in tables for cell in _title_column(_names(header), body)]
    name_notes([paragraph for cell in cells for paragraph in cell[1:]], name)
    titles = [cell[0] for cell in cells if cell and not _TOTAL.fullmatch(cell[0])]
    # A rundown repeats a story's slug for its lead-in, its package and its tag.
    is_rundown = any("slug" in name for name in _names(rows[0]))
    return [title for title, _ in groupby(titles)] if is_rundown else titles


def _title_column(names: list[str], rows: Sequence[list[str]]) -> list[str]:
    """Pass over a column of numbers, such as Item, and a Title that may be a person's."""
    wanted = [title for title in _TITLE_COLUMNS if title in names]
    if {"name", "presenter", "speaker"} & set(names):
        wanted.sort(key=lambda title: title not in ("topic", "subject"))
    columns = [_column(rows, names.index(title)) for title in wanted]
    worded = [cells for cells in columns if not all(map(_NUMBER.fullmatch, cells))]
    if not worded:
        return []
    is_numbered = len(worded) < len(columns) or not {"#", "no", "no.", "number", "page"}.isdisjoint(names)
    # A table that is too long is refused anyway.
    return worded[0] if is_numbered or len(worded[0]) > MAX_ITEMS else without_numbers(worded[0])


def _column(rows: Sequence[list[str]], index: int) -> list[str]:
    cells = (row[index][: 2 * MAX_ITEM_LENGTH] for row in rows if len(row) > index)
    plain = (without_markup(cell.strip()) for cell in cells)
    return [cell.removeprefix("'") if FORMULA.match(cell) else cell for cell in plain if cell.strip("-: ")]
