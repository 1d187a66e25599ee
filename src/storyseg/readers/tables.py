"""Transcripts in rows: CSV and TSV, with or without a header."""

import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from storyseg.errors import InputError
from storyseg.readers.assemble import assemble_timeline
from storyseg.readers.labels import is_name
from storyseg.readers.records import keys_of, read_records
from storyseg.readers.times import DATE_TIME, TIME_OF_DAY, guess_timecode, seconds
from storyseg.transcript import Transcript

TITLE_ROWS = 5  # that may stand above a header
SAMPLE_ROWS = 12  # by which a table without a header is known

Row = Sequence[str]

# Headers in German, French, Spanish and Italian.
_HEADERS = {
    **dict.fromkeys(("anfang", "beginn", "zeit", "début", "inicio", "inizio"), "start"),
    **dict.fromkeys(("ende", "fin", "fine"), "end"),
    **dict.fromkeys(("sprecher", "locuteur", "hablante", "orador", "parlante"), "speaker"),
    **dict.fromkeys(("texte", "texto", "testo"), "text"),
}
_DELIMITERS = "\t;|,"  # a comma comes last, since it may be a decimal mark
# Where a delimiter is part of a time, or parts CCExtractor's fields, it is not a table's.
_NO_DELIMITER = {
    ",": r':[0-9]{2},[0-9]{3}\b(?!")',
    ";": r"[0-9]{2}[:;][0-9]{2};[0-9]{2}\b(?!:)",
    "|": r",[0-9]{3}\|",
}
_EXCEL_QUOTED = re.compile(r'"(?=.*(?:""|,))((?:[^"]|"")*+)"')


def is_table(head: str) -> bool:
    return _layout(head) is not None


def parse_table(text: str, name: str) -> Transcript:
    text = text.lstrip()
    transcript = None
    if layout := _layout(text[:4000]):
        delimiter, title_rows = layout
        try:
            rows = _split(text.split("\n", title_rows)[-1], delimiter, strict=True)
        except csv.Error as error:
            raise InputError(f"{name}: damaged table: {error}") from error
        transcript = read_rows(rows, name, joint=" " if delimiter == "\t" else f"{delimiter} ")
    if transcript is None:
        raise InputError(f"{name}: is not a table with a column of text, and one of starts or speakers")
    return transcript


def read_rows(rows: Sequence[Row], name: str, joint: str = " ") -> Transcript | None:
    """Read the cells of a table, or return None if it is no transcript. `joint` joins surplus cells."""
    rows = [row for row in rows if "".join(row).strip(" \t-:")]  # Markdown has a rule under the header
    top = next((at for at, row in enumerate(rows[: TITLE_ROWS + 1]) if _is_header(row)), None)
    if top is None:
        body = rows[_rows_above(rows) :]
        header = _guess_header(body[:SAMPLE_ROWS])
    else:
        header, body = _in_english(rows[top]), [row for row in rows[top:] if row != rows[top]]
    if not header:
        return None
    keys = keys_of(tuple(header))
    while not header[-1].strip():
        header.pop()
    at, records = header.index(keys.text or ""), []
    for number, row in enumerate(body, 1):
        if len(row) < len(header) - 1:
            raise InputError(f"{name}: damaged table: entry {number} has {len(row)} of {len(header)} columns")
        if len(row) != len(header):
            row = _fitted(row, len(header), at, joint)
        records.append(dict(zip(header, row, strict=True)))
    times = [record[key[0]] for record in records for key in (keys.start, keys.end) if key]
    timecode = guess_timecode("\n".join(times))
    try:
        passages = read_records(records, timecode)
    except ValueError as error:
        raise InputError(f"{name}: damaged table: {error}") from error
    time_of_day = bool(times and re.fullmatch(f"{DATE_TIME}|{TIME_OF_DAY}", times[0].strip()))
    return assemble_timeline(passages, name, timecode, time_of_day=time_of_day)


def _fitted(row: Row, width: int, text_at: int, joint: str) -> Row:
    """Give a row the header's width. Surplus cells are the text's, which held the delimiter unquoted."""
    cells = [*row, ""]
    while len(cells) > width and not cells[-1].strip():
        cells.pop()
    stop = text_at + 1 + len(cells) - width
    return [*cells[:text_at], joint.join(filter(None, cells[text_at:stop])), *cells[stop:]]


def _rows_above(rows: Sequence[Row]) -> int:
    """Count the first rows without a time, above some with one: a title, or a header in unknown words."""
    timed = (at for at, row in enumerate(rows[: TITLE_ROWS + 1]) if any(_times_in([cell]) for cell in row))
    count = next(timed, 0)
    short = all(len(cell.split()) < 4 for row in rows[:count] for cell in row)
    return count if short else 0


def _layout(head: str) -> tuple[str, int] | None:
    """Return the delimiter of a table that begins so, and how many lines stand above it."""
    lines = head.split("\n", 2 * SAMPLE_ROWS)
    for number, line in enumerate(lines[: TITLE_ROWS + 1]):
        for delimiter in _DELIMITERS:
            if delimiter in line and len(line) < 300 and _is_header(line.split(delimiter)):
                return delimiter, number
    above = int(lines[0].startswith("sep=") and len(lines) > 1)  # Excel's hint
    sample = "\n".join(lines[above:-1] if len(lines) > 3 else lines[above:])  # the last may be cut off
    for delimiter in _DELIMITERS:
        if delimiter in lines[above] and not re.search(_NO_DELIMITER.get(delimiter, "(?!)"), lines[above]):
            with suppress(csv.Error):
                rows = [row for row in _split(sample, delimiter) if any(row)]
                if _guess_header(rows[_rows_above(rows) :], delimiter):
                    return delimiter, above
    return None


def _split(text: str, delimiter: str, *, strict: bool = False) -> list[list[str]]:
    always_quoted = text.startswith('"') or text.count('\t"') >= max(text.strip().count("\n"), 2)
    if delimiter == "\t" and not always_quoted:  # Whisper quotes nothing, and Excel only what it must
        return [[_unquote(cell) for cell in line.split("\t")] for line in text.split("\n")]
    return list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict))


def _unquote(cell: str) -> str:
    quoted = cell.startswith('"') and _EXCEL_QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell


def _in_english(header: Row) -> list[str]:
    return [_HEADERS.get(cell.strip(' "').lower(), cell) for cell in header]


def _is_header(row: Row) -> bool:
    keys = keys_of(tuple(_in_english(row)))
    return bool(keys.text and (keys.start or keys.speaker))


def _guess_header(rows: Sequence[Row], delimiter: str = ",") -> list[str]:
    """Name the columns by what they hold: times, a speaker, and the text. Return nothing for other rows."""
    columns = list(zip(*rows, strict=False))
    numbers = {at: times for at, column in enumerate(columns) if (times := _times_in(column))}
    timed = [at for at, times in numbers.items() if not _is_count(columns[at], times)]
    worded = [at for at in range(len(columns)) if at not in numbers and "".join(columns[at]).strip()]
    if not timed or not worded or (len(rows) < 2 and delimiter != "\t"):
        return []
    start, starts = timed[0], numbers[timed[0]]
    if 2 * sum(time < after for time, after in pairwise(starts)) < len(rows) - 1:
        return []
    names = {start: "start"}
    if len(worded) > 1 and (speakers := [at for at in (worded[0], worded[-1]) if _are_speakers(columns[at])]):
        names[speakers[0]] = "speaker"
        worded.remove(speakers[0])
    if start + 1 in timed:
        is_end = all(time <= end for time, end in zip(starts, numbers[start + 1], strict=True))
        names[start + 1] = "end" if is_end else "duration"
    elif len(names) == 1:  # a number may open a line of prose, and a time a stamped line
        is_whole = all(cell.strip().isdecimal() for cell in columns[start])
        if len(rows) < 3 or is_whole or worded[0] < start or (delimiter == "\t" and ":" in columns[start][0]):
            return []
    text, *more = worded
    names[text] = "text"
    # Words after an unquoted comma are more text. In any other place, they would be lost.
    last = max([*names, *numbers])
    if more and (text < last or more[0] < last):
        return []
    return [names.get(at, f"column {at}") for at in range(last + 1)]


def _times_in(column: Row) -> list[float]:
    """Return the times in a column, or nothing unless most cells are times. Any other is an error later."""
    times: list[float | None] = []
    for cell in column:
        try:
            times.append(seconds(cell))
        except ValueError:
            times.append(None)
    return [time or 0.0 for time in times] if 4 * times.count(None) < len(times) else []


def _is_count(column: Row, values: Sequence[float]) -> bool:
    """Say whether a column numbers its rows, or its speakers."""
    whole = all(cell.strip().isdecimal() for cell in column)
    return whole and len(values) > 1 and max(values) - min(values) < len(values) and values[0] <= 1


def _are_speakers(column: Row) -> bool:
    return all(len(cell.split()) <= 4 for cell in column) and (
        2 * len(set(column)) <= len(column) or all(is_name(cell.strip()) for cell in column)
    )
