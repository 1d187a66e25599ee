"""WebVTT chapters, for a `<track kind="chapters">`."""

from html import escape

from storyseg.story import Result
from storyseg.writers.chapters import closed_chapters_of
from storyseg.writers.spelling import full_clock


def render_vtt(result: Result) -> str:
    """Name each cue by its kind and number, such as `teaser-2`."""
    return "WEBVTT\n" + "".join(
        f"\n{story.kind}-{number}\n{full_clock(start)} --> {full_clock(end)}\n{escape(title, quote=False)}\n"
        for number, (title, start, end, story) in enumerate(closed_chapters_of(result), 1)
    )
