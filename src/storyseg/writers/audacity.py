"""An Audacity label track."""

from storyseg.story import Result
from storyseg.writers.chapters import chapters_of


def render_audacity(result: Result) -> str:
    """Write regions. A story whose end is unknown is a point."""
    return "".join(
        f"{start / 1000:.6f}\t{(start if story.end is None else end) / 1000:.6f}\t{title}\n"
        for title, start, end, story in chapters_of(result)
    )
