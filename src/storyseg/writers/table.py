"""A table for the terminal."""

from storyseg.story import Result, Story
from storyseg.text.words import count_words
from storyseg.writers.spelling import one_line, short_clock


def render_table(result: Result) -> str:
    """Write a story a line, leaving out any column that is empty throughout."""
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
