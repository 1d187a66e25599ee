"""One story per row: a table for the terminal, and a CSV catalogue for a spreadsheet."""

import csv
import io
from collections.abc import Iterable

from storyseg.readers.chapters.csv import FORMULA
from storyseg.speakers import Speaker
from storyseg.story import Result
from storyseg.text.printable import one_line
from storyseg.vocabulary import count_words
from storyseg.writers.spelling import listed

COLUMNS = (
    "source",
    "story",
    "start",
    "end",
    "duration",
    "kind",
    "title",
    "keywords",
    "confidence",
    "words",
    "summary",
    "speakers",
)


def render_table(result: Result) -> str:
    """Write one story per line, with any summary under it. A column that is empty throughout is left out."""
    result = listed(result)
    rows, lines = result.table(), []
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    # The title comes last and unpadded, so that a wide script never shifts a column.
    for (*cells, title), summary in zip(rows, [None, *(story.summary for story in result)], strict=True):
        lines.append("  ".join([*map(str.rjust, cells, widths), one_line(title)]).rstrip())
        if summary:
            lines.append(" " * (widths[0] + 2) + one_line(summary))
    return "".join(f"{line}\n" for line in lines)


def render_csv(result: Result) -> str:
    return render_catalogue([result])


def render_catalogue(results: Iterable[Result]) -> str:
    """Write RFC 4180, holding only one result at a time."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(COLUMNS)
    for result in map(listed, results):
        for number, story in enumerate(result, 1):
            duration = None if story.start is None or story.end is None else story.end - story.start
            times = [None if time is None else round(time, 3) for time in (story.start, story.end, duration)]
            texts = [story.kind, _text(story.title), _text(", ".join(story.keywords))]
            words = count_words(story.text) if story.sentences else None
            added = [_text(story.summary or ""), _text("; ".join(map(_speaker, story.speakers)))]
            writer.writerow([_text(result.source), number, *times, *texts, story.confidence, words, *added])
    return buffer.getvalue()


def _speaker(speaker: Speaker) -> str:
    time = "" if speaker.seconds is None else f"{speaker.seconds:.1f} s, "
    return f"{speaker.name} ({time}{speaker.words} w)"


def _text(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    text = one_line(text)
    return f"'{text}" if FORMULA.match(text) else text
