"""Tables of chapters: storyseg's, a spreadsheet's, and the marker lists of Audition, Premiere and Resolve."""

import csv
import io
import re
from fractions import Fraction

from storyseg.errors import InputError, about
from storyseg.readers.chapters import kind_of
from storyseg.readers.chapters.edl import Timeline, required_rate
from storyseg.readers.times import TIMECODE, parse_fps, required_seconds
from storyseg.story import Result, Story

FORMULA = re.compile(r"'*[-=+@]")  # text that is written after an apostrophe

_HEADER_LINES = 20
# Columns in order of preference.
_START = ("record in", "start tc", "start", "start time", "in")
_END = ("record out", "end tc", "end", "end time", "out")
_TITLE = ("title", "marker name", "name")
_NOTES = ("notes", "description", "comments")  # the title of a marker that has no name
_PREMIERE_HEADER = "Marker Name\tDescription\tIn\tOut\tDuration\tMarker Type"
_PREMIERE_ROW = re.compile(rf"(?:[^\t]*\t){{2}}(?:{TIMECODE}\t){{3}}[^\t]+\s*$")

Row = dict[str, str]


def parse_csv(text: str, name: str, fps: Fraction | None) -> Result | None:
    """Read the rows under a header that names a start and a title. `fps` serves if no rate is stated."""
    lines = text.split("\n", _HEADER_LINES)
    for index, line in enumerate(lines[:_HEADER_LINES]):
        for delimiter in ",;\t|":
            names = [" ".join(name.replace('"', "").lower().split()) for name in line.split(delimiter)]
            transcript = "text" in names and "title" not in names
            if set(names) & set(_START) and set(names) & set(_TITLE) and not transcript:
                rows = _rows("\n".join(lines[index + 1 :]), names, delimiter, index + 1)
                return _result(rows, name, fps, decimal_comma=delimiter != ",")
    if len(lines) > 1 and _PREMIERE_ROW.match(lines[1]) and not re.search(TIMECODE, lines[0]):
        return parse_csv("\n".join([_PREMIERE_HEADER, *lines[1:]]), name, fps)  # in place of a translated one
    return None


def _rows(text: str, names: list[str], delimiter: str, above: int, quoted: bool = True) -> dict[str, Row]:
    """Return the cells of each row by its place, such as `line 3`. `above` counts the lines before it."""
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    rows = {}
    try:
        for cells in reader:
            place = f"line {above + reader.line_num}"
            cells = [
                cell.removeprefix("'") if FORMULA.match(cell) else cell for cell in map(str.strip, cells)
            ]
            if any(cells[len(names) :]):
                raise InputError(
                    f"{place}: has more cells than the header: quote any text with a {delimiter}"
                )
            if any(cells):
                rows[place] = dict(zip(names, cells, strict=False))
    except csv.Error as error:
        if quoted and delimiter == "\t":  # editors quote nothing, so a name may start with a quotation mark
            return _rows(text, names, delimiter, above, quoted=False)
        raise InputError(f"line {above + reader.line_num}: is not valid CSV: {error}") from error
    return rows


def _first(row: Row, columns: tuple[str, ...]) -> str:
    return next(filter(None, map(row.get, columns)), "")


def _result(rows: dict[str, Row], name: str, fps: Fraction | None, *, decimal_comma: bool) -> Result:
    sources = {row.get("source") for row in rows.values() if "title" in row} - {None, ""}
    if len(sources) > 1:
        raise InputError(f"is a catalogue of {len(sources)} programmes, where one is needed")
    timeline = _timeline(list(rows.values()), fps)
    if len(rows) > 1 and len({row.get("name") for row in rows.values()}) == 1:  # the name of the clip
        rows = {
            place: row | {"name": _first(row, (*_NOTES, "name"))} if "name" in row else row
            for place, row in rows.items()
        }
    stories = [_story(row, place, timeline, fps, decimal_comma) for place, row in rows.items()]
    source = sources.pop() if sources else None
    return Result(tuple(stories), source or name, timecode=timeline and timeline.timecode)


def _timeline(rows: list[Row], fps: Fraction | None) -> Timeline | None:
    """Audition states a rate as its time format. Resolve's is that of a clip, so it yields to the user's."""
    starts = [start for row in rows if re.fullmatch(TIMECODE, start := _first(row, _START))]
    if not starts:
        return None
    time_format = rows[0].get("time format", "").lower()
    if stated := re.search(r"([0-9.]+) ?fps", time_format):
        fps = parse_fps(stated[1], InputError)
    elif fps is None and len(rates := {row.get("fps") for row in rows}) == 1 and (rate := rates.pop()):
        fps = parse_fps(rate, InputError)
    drop_frame = bool(re.search(r"(?<!non.)\bdrop", time_format))
    from_resolve = "record in" in rows[0] or "start tc" in rows[0]  # the others usually start at zero
    return Timeline.of(starts, fps, drop_frame, "hour" if from_resolve else "zero")


def _story(
    row: Row, place: str, timeline: Timeline | None, fps: Fraction | None, decimal_comma: bool
) -> Story:
    def time(cell: str, timeline: Timeline | None = timeline) -> float:
        if not decimal_comma and re.fullmatch(r"\d+,\d{3}", cell):
            raise InputError(
                f"{place}: the comma in a time could mark thousands or decimals: write 1234 or 1.234"
            )
        if timeline and re.fullmatch(TIMECODE, cell):
            with about(place, InputError):
                return timeline.seconds(cell)
        if "marker type" in row and cell.isdecimal():  # Premiere Pro, with its display set to frames
            return round(float(required_seconds(cell, place) / required_rate(fps)), 3)
        return _audition_seconds(cell, row.get("time format") or "decimal", place)

    if not _first(row, _START):
        raise InputError(f"{place}: has no start time; only a JSON result keeps untimed stories")
    if not row.keys() & set(_TITLE):
        raise InputError(f"{place}: ends before its title")
    start = time(_first(row, _START))
    end = time(_first(row, _END)) if _first(row, _END) else None
    if end is None and row.get("duration") and "time format" in row:
        end = round(start + time(row["duration"], timeline and timeline._replace(origin=0)), 3)
    if end is not None and timeline and end - start < 1.5 / timeline.fps:  # a point is one frame long
        end = None
    confidence = row.get("confidence", "").replace(",", ".")
    return Story(
        row["title"] if "title" in row else _first(row, _TITLE + _NOTES),
        start,
        end,
        keywords=tuple(filter(None, map(str.strip, row.get("keywords", "").split(",")))),
        confidence=float(confidence) if re.fullmatch(r"0(\.\d*)?|1(\.0*)?", confidence) else None,
        kind=kind_of(row.get("kind")),
        summary=row.get("summary") or None,
    )


def _audition_seconds(cell: str, time_format: str, place: str) -> float:
    """Read a time that is not timecode. Audition may count samples, or bars and beats."""
    if re.match(r"d[eé][cz]imal", time_format, re.IGNORECASE):
        return required_seconds(cell, place)
    rate = re.search(r"([1-9][0-9]{0,6}) ?hz", time_format, re.IGNORECASE)
    if rate and re.fullmatch(r"[0-9]{1,12}", cell):
        return round(int(cell) / int(rate[1]), 3)
    raise InputError(
        f"{place}: {cell!r:.40} in the time format {time_format!r:.40} cannot be read: export decimal times"
    )
