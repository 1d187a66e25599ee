"""Saved stories in another format."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path

from storyseg.errors import InputError, OutputError
from storyseg.files import refuse_overwrite
from storyseg.outputs import write_atomic
from storyseg.readers.stories import Stories, read_stories
from storyseg.writers.formats import FORMATS, choose_format, format_for, parse_fps, render


def convert(
    *stories: Stories, format: str, fps: str | float | Fraction | None = None, folder: Path = Path()
) -> str:
    """Return stories as the text of a format, without segmenting again. Several make one CSV catalogue.

    `fps` and `folder` are those of `render`.
    """
    format = choose_format(format, None)
    rate = None if fps is None else parse_fps(fps)
    if len(stories) == 1:
        return render(read_stories(stories[0]), format, fps=rate, folder=folder)
    if format != "csv":
        raise OutputError(f"the {format} format holds one programme: use --format csv, or --output-dir")
    from storyseg.writers.tables import render_catalogue

    return render_catalogue(map(read_stories, stories))


def convert_each(
    paths: Sequence[Path], output_dir: Path, *, format: str, fps: str | float | Fraction | None = None
) -> list[Path]:
    """Write one file for each of `paths`, and return their paths."""
    suffix = FORMATS[choose_format(format, None)].suffix
    outputs = [output_dir / (path.stem + suffix) for path in paths]
    inputs = {path.resolve() for path in paths}
    taken: dict[str, Path] = {}
    for path, output in zip(paths, outputs, strict=True):
        if output.resolve() in inputs:
            refuse_overwrite(output, paths)
        if (other := taken.setdefault(output.name.casefold(), path)) != path:
            raise OutputError(f"{other} and {path} would both be written to {output}")
    for path, output in zip(paths, outputs, strict=True):
        write_atomic(output, convert(path, format=format, fps=fps, folder=output_dir))
    return outputs


def find_stories(paths: Iterable[Path]) -> list[Path]:
    """Replace each folder by the JSON results under it."""
    found = []
    for path in paths:
        if not path.is_dir():
            found.append(path)
            continue
        results = [
            file
            for file in sorted(path.rglob("*.json"))
            if format_for(file) == "json" and not any(part[0] == "." for part in file.relative_to(path).parts)
        ]
        if not results:
            raise InputError(f"{path}: holds no JSON results")
        found += results
    return found
