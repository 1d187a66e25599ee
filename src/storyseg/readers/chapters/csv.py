"""A table of stories, as storyseg writes it and as a spreadsheet saves it again."""

import csv
import io
import re

from storyseg.errors import InputError
from storyseg.readers.chapters.values import kind_of
from storyseg.readers.times import required_seconds
from storyseg.story import Story

FORMULA = re.compile(r"'*[-=+@]")  # text that is written after an apostrophe
_HEADER_LINES = 20


def parse_csv(text: str) -> tuple[list[Story], str] | None:
    """Return the stories under a header that has `start` and `title`, and their programme's name."""
    lines = text.split("\n", _HEADER_LINES)
    for index, line in enumerate(lines[:_HEADER_LINES]):
        for delimiter in ",;\t|":
            names = [name.strip().strip('"').strip().lower() for name in line.split(delimiter)]
            if {"start", "title"} <= set(names):
                return _rows("\n".join(lines[index + 1 :]), names, delimiter, index + 1)
    return None


def _rows(text: str, names: list[str], delimiter: str, header_line: int) -> tuple[list[Story], str]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    stories, sources = [], set()
    try:
        for cells in reader:
            place = f"line {header_line + reader.line_num}"
            cells = [_unguard(cell.strip()) for cell in cells]
            if any(cells[len(names) :]):
                raise InputError(
                    f"{place}: has more cells than the header: quote any text with a {delimiter}"
                )
            if any(cells):
                row = dict(zip(names, cells, strict=False))
                stories.append(_story(row, place, delimiter))
                sources.add(row.get("source", ""))
    except csv.Error as error:
        raise InputError(f"line {header_line + reader.line_num}: is not valid CSV: {error}") from error
    if len(sources := sources - {""}) > 1:
        raise InputError(f"is a catalogue of {len(sources)} programmes, where one is needed")
    return stories, "".join(sources)


def _story(row: dict[str, str], place: str, delimiter: str) -> Story:
    if delimiter == "," and re.search(r"(?m)^\d+,\d{3}$", f"{row.get('start')}\n{row.get('end')}"):
        raise InputError(
            f"{place}: the comma in a time could mark thousands or decimals: write 1234 or 1.234"
        )
    if not row.get("start"):
        raise InputError(f"{place}: has no start time; only a JSON result keeps untimed stories")
    if "title" not in row:
        raise InputError(f"{place}: ends before its title")
    confidence = row.get("confidence", "").replace(",", ".")
    return Story(
        row["title"],
        required_seconds(row["start"], place),
        required_seconds(row["end"], place) if row.get("end") else None,
        keywords=tuple(filter(None, map(str.strip, row.get("keywords", "").split(",")))),
        confidence=float(confidence) if re.fullmatch(r"0(\.\d*)?|1(\.0*)?", confidence) else None,
        kind=kind_of(row.get("kind")),
    )


def _unguard(cell: str) -> str:
    return cell.removeprefix("'") if FORMULA.match(cell) else cell
