"""Saved stories in another format."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path

from storyseg.errors import InputError, OutputError, StorysegError
from storyseg.outputs import Origin, Outputs
from storyseg.readers.stories import Stories, read_stories
from storyseg.readers.times import parse_fps
from storyseg.story import Result
from storyseg.writers.formats import FORMATS, choose_format, format_for, render

Rate = str | float | Fraction


def convert(
    *stories: Stories,
    format: str,
    fps: Rate | None = None,
    encoding: str | None = None,
    folder: Path = Path(),
) -> str:
    """Return stories as the text of a format, without segmenting again.

    Args:
        *stories: Results, or the paths of JSON results or chapter files. Several make one CSV catalogue.
        format: An output format, such as `youtube`.
        fps: The frame rate of an EDL that is written, or of timecodes that are read and state none.
        encoding: The encoding of the files. By default it is detected.
        folder: Where a review page will lie, so that it can find its recording.
    """
    if not all(isinstance(each, Result | str | os.PathLike) for each in stories):
        raise InputError("convert takes results or paths: for some stories, pass Result(stories)")
    results = (read_stories(each, fps=fps, encoding=encoding) for each in stories)
    return _render(results, len(stories), choose_format(format, None), fps, folder)


def convert_to_file(
    paths: Sequence[Path], output: Path, outputs: Outputs, format: str, fps: Rate | None, encoding: str | None
) -> None:
    """Write stories to a file that is neither one of them nor what they were made from."""
    origin = Origin(str(paths[0].absolute()))

    def read() -> Iterator[Result]:
        nonlocal origin
        for path in paths:
            result = read_stories(path, fps=fps, encoding=encoding)
            outputs.protect_named(result.files, path, output)
            origin = origin._replace(corrected=result.edited and format == "json")
            yield result

    text = _render(read(), len(paths), format, fps, output.parent)
    outputs.write(output, text, origin)


def convert_to_folder(
    inputs: Sequence[Path], output_dir: Path, force: bool, format: str, fps: Rate | None, encoding: str | None
) -> int:
    """Write one file for each result, with folders mirrored, and return how many failed."""
    targets = _targets(inputs, output_dir, FORMATS[format].suffix)
    outputs, failed = Outputs(targets, force), 0
    for path, output in targets.items():
        try:
            convert_to_file([path], output, outputs, format, fps, encoding)
        except StorysegError as error:
            logging.getLogger(__name__).error("%s", error)
            failed += 1
    return failed


def find_stories(paths: Iterable[Path]) -> list[Path]:
    """Replace each folder by the JSON results under it."""
    found = []
    for path in paths:
        if not os.path.isdir(path):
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


def _render(results: Iterator[Result], count: int, format: str, fps: Rate | None, folder: Path) -> str:
    rate = None if fps is None else parse_fps(fps)
    if count == 1:
        return render(next(results), format, fps=rate, folder=folder)
    if format != "csv":
        raise OutputError(f"the {format} format holds one programme: use --format csv, or --output-dir")
    from storyseg.writers.tables import render_catalogue

    return render_catalogue(results)


def _targets(inputs: Sequence[Path], output_dir: Path, suffix: str) -> dict[Path, Path]:
    """Put each file at the top and mirror each folder. If two would meet, mirror all from where they part."""
    places = {
        path: Path(path.name) if path == given else path.relative_to(given)
        for given in inputs
        for path in find_stories([given])
    }
    if _clashes(places):
        homes = {path: Path(os.path.abspath(path)) for path in places}  # noqa: PTH100
        common = os.path.commonpath([home.parent for home in homes.values()])
        places = {path: home.relative_to(common) for path, home in homes.items()}
    whole_names = _clashes(places)  # such as news.json and news.psc
    return {
        path: output_dir / place.parent / ((place.name if path in whole_names else place.stem) + suffix)
        for path, place in places.items()
    }


def _clashes(places: dict[Path, Path]) -> set[Path]:
    stems = {path: str(place.parent / place.stem).casefold() for path, place in places.items()}
    uses = Counter(stems.values())
    return {path for path, stem in stems.items() if uses[stem] > 1}
