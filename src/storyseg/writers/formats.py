"""Every format that `--format` can name. A writer is imported only when it is used."""

from fractions import Fraction
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from storyseg.errors import OutputError
from storyseg.readers.times import parse_fps

if TYPE_CHECKING:  # `--help` imports this module, and must not wait for NumPy
    from storyseg.story import Result


class Format(NamedTuple):
    suffix: str  # of the files that `--output-dir` writes; no two formats share one
    module: str
    function: str
    needs_times: bool = False
    other_suffixes: tuple[str, ...] = ()

    @property
    def suffixes(self) -> tuple[str, ...]:
        return (self.suffix, *self.other_suffixes)


FORMATS = {
    "table": Format(".txt", "tables", "render_table"),
    "json": Format(".json", "json", "render_json"),
    "youtube": Format(".youtube.txt", "chapters", "render_youtube", True),
    "podcast": Format(".chapters.json", "chapters", "render_podcast", True),
    "podlove": Format(".psc", "chapters", "render_podlove", True, (".xml",)),
    "vtt": Format(".chapters.vtt", "chapters", "render_vtt_chapters", True, (".vtt",)),
    "ffmetadata": Format(".ffmetadata", "chapters", "render_ffmetadata", True, (".ffmeta",)),
    "audacity": Format(".labels.txt", "chapters", "render_audacity", True),
    "edl": Format(".edl", "chapters", "render_edl", True),
    "csv": Format(".csv", "tables", "render_csv"),
    "markdown": Format(".md", "transcript", "render_markdown", False, (".markdown",)),
    "notes": Format(".notes.txt", "notes", "render_notes"),
    "html": Format(".html", "review.page", "render_page", False, (".htm",)),
}


def format_for(path: Path) -> str:
    """Return the format whose suffix fits `path` best. A name with no suffix gets the table."""
    fits = [
        (len(suffix), name)
        for name, format in FORMATS.items()
        for suffix in format.suffixes
        if path.name.lower().endswith(suffix)
    ]
    if path.suffix and not fits:
        raise OutputError(f"{path}: no format has this suffix: give --format, one of {', '.join(FORMATS)}")
    return max(fits)[1] if fits else "table"


def choose_format(format: str | None, output: Path | None) -> str:
    """Return the format that is named, or else the one that `output` implies, or else the table."""
    if format is None:
        return format_for(output) if output else "table"
    if format.lower() not in FORMATS:
        raise OutputError(f"{format!r} is not a format: choose one of {', '.join(FORMATS)}")
    return format.lower()


def render(
    result: "Result", format: str, *, fps: str | float | Fraction | None = None, folder: Path = Path()
) -> str:
    """Return a result as the text of a format.

    `fps` is the frame rate of an EDL. `folder` is where a page will lie, so that it can find its media.
    """
    name = choose_format(format, None)
    chosen = FORMATS[name]
    if chosen.needs_times:
        require_times(result, f"the {name} format")
    writer = getattr(import_module(f"storyseg.writers.{chosen.module}"), chosen.function)
    options: dict[str, list[object]] = {"edl": [fps and parse_fps(fps)], "html": [folder]}
    return writer(result, *options.get(name, []))


def require_times(result: "Result", purpose: str) -> None:
    if not result.timed:
        raise OutputError(
            f"{result.source or 'the transcript'}: has no times, which {purpose} needs: "
            "segment it with --audio and its recording"
        )
