"""One story per row: a table for the terminal, and a CSV catalogue for a spreadsheet."""

import csv
import io
from collections.abc import Iterable

from storyseg.readers.chapters.csv import FORMULA
from storyseg.story import Result, Story
from storyseg.text.words import count_words
from storyseg.writers.spelling import one_line, short_clock

COLUMNS = ("source", "story", "start", "end", "duration", "kind", "title", "keywords", "confidence", "words")


def render_table(result: Result) -> str:
    """Write one story per line, leaving out any column that is empty throughout."""
    rows = [_cells(number, story) for number, story in enumerate(result, 1)]
    names = [name for name in (rows[0] if rows else ()) if any(row[name] for row in rows)]
    rows.insert(0, {name: name for name in names})
    widths = {name: max(len(row[name]) for row in rows) for name in names}
    # The title comes last and unpadded, so that a wide script never shifts a column.
    return "".join(
        "  ".join([*(row[name].rjust(widths[name]) for name in names), one_line(title)]).rstrip() + "\n"
        for row, title in zip(rows, ["Title", *(story.title for story in result)], strict=True)
    )


def _cells(number: int, story: Story) -> dict[str, str]:
    start, end = story.start, story.end
    return {
        "#": str(number),
        "Start": "" if start is None else short_clock(start),
        "Length": "" if start is None or end is None else short_clock(round(end - start)),
        "Words": str(count_words(story.text)) if story.sentences else "",
        "Confidence": "" if story.confidence is None else f"{story.confidence:.0%}",
        "Kind": story.kind,
    }


def render_csv(result: Result) -> str:
    return render_catalogue([result])


def render_catalogue(results: Iterable[Result]) -> str:
    """Write RFC 4180, holding only one result at a time."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(COLUMNS)
    for result in results:
        for number, story in enumerate(result, 1):
            duration = None if story.start is None or story.end is None else story.end - story.start
            times = [None if time is None else round(time, 3) for time in (story.start, story.end, duration)]
            texts = [story.kind, _text(story.title), _text(", ".join(story.keywords))]
            words = count_words(story.text) if story.sentences else None
            writer.writerow([_text(result.source), number, *times, *texts, story.confidence, words])
    return buffer.getvalue()


def _text(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    text = one_line(text)
    return f"'{text}" if FORMULA.match(text) else text
