"""Saved stories in another format."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import TypeVar

from storyseg.errors import EndpointError, InputError, MissingExtraError, OutputError, StorysegError
from storyseg.outputs import Origin, Outputs
from storyseg.progress import progress, without_progress
from storyseg.readers.stories import Stories, read_stories
from storyseg.readers.times import parse_fps
from storyseg.story import Result
from storyseg.writers.formats import FORMATS, choose_format, format_for, render, require_times

log = logging.getLogger(__name__)

Rate = str | float | Fraction
_Input = TypeVar("_Input")
_Output = TypeVar("_Output")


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
    return Conversion(choose_format(format, None), fps, encoding).text(stories, folder)


@dataclass
class Conversion:
    """Reads saved stories and writes them in a format: the work that `convert` and `title` share.

    Attributes:
        format: The name of an output format.
        fps: The frame rate of an EDL that is written, or of timecodes that are read and state none.
        encoding: The encoding of the inputs.
        change: What is done to each result on the way. It also gets the input's name, for messages.
        skip_errors: Log the fault of one input among several and go on, rather than raise.
        failed: How many inputs have been skipped.
    """

    format: str
    fps: Rate | None = None
    encoding: str | None = None
    change: Callable[[Result, str], Result] | None = None
    skip_errors: bool = False
    failed: int = 0

    def text(self, stories: Sequence[Stories], folder: Path = Path()) -> str:
        """Return one programme as the text of a file in `folder`, or several as a catalogue."""
        return self._render(stories, self._changed, folder)

    def to_file(self, paths: Sequence[Path], output: Path, outputs: Outputs) -> None:
        """Write stories to a file that is neither one of them nor what they were made from."""
        origin = Origin(str(paths[0].absolute()))

        def read(path: Stories) -> Result:
            nonlocal origin
            result = self._read(path)
            outputs.protect_named(result.files, Path(str(path)), output)
            if self.change:
                outputs.check(output, origin._replace(corrected=True))  # before work that may be long
                result = self.change(result, _name(path))
            origin = origin._replace(corrected=result.edited and self.format == "json")
            return result

        text = self._render(paths, read, output.parent)
        outputs.write(output, text, origin)

    def to_folder(self, inputs: Sequence[Path], output_dir: Path, force: bool) -> None:
        """Write one file for each result, with folders mirrored."""
        targets = _targets(inputs, output_dir, FORMATS[self.format].suffix)
        outputs = Outputs(targets, force)
        for _ in self._each(list(targets), lambda path: self.to_file([path], targets[path], outputs)):
            pass

    def _read(self, stories: Stories) -> Result:
        result = read_stories(stories, fps=self.fps, encoding=self.encoding)
        if FORMATS[self.format].needs_times:
            require_times(result, f"the {self.format} format")
        return result

    def _changed(self, stories: Stories) -> Result:
        result = self._read(stories)
        return self.change(result, _name(stories)) if self.change else result

    def _render(self, stories: Sequence[Stories], read: Callable[[Stories], Result], folder: Path) -> str:
        rate = None if self.fps is None else parse_fps(self.fps)
        if len(stories) == 1:
            return render(read(stories[0]), self.format, fps=rate, folder=folder)
        if self.format != "csv":
            raise OutputError(
                f"the {self.format} format holds one programme: use --format csv, or --output-dir"
            )
        from storyseg.writers.tables import render_catalogue

        text = render_catalogue(self._each(stories, read))
        if self.failed and self.failed == len(stories):
            raise InputError("none of the inputs could be used")
        return text

    def _each(self, inputs: Sequence[_Input], work: Callable[[_Input], _Output]) -> Iterator[_Output]:
        """Work through several inputs under a progress bar."""
        if len(inputs) == 1 or not self.skip_errors:
            yield from map(work, inputs)
            return
        with progress("Results", len(inputs)) as advance:
            for each in inputs:
                try:
                    with without_progress():
                        done = work(each)
                    yield done
                except (MissingExtraError, EndpointError):  # which every input would meet
                    raise
                except StorysegError as error:
                    message, name = " ".join(str(error).splitlines()), str(each)
                    log.error("%s", message if Path(name).stem in message else f"{name}: {message}")
                    self.failed += 1
                advance(1)


def _name(stories: Stories) -> str:
    if isinstance(stories, Result):
        return stories.source
    return "standard input" if str(stories) == "-" else str(stories)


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


def _targets(inputs: Sequence[Path], output_dir: Path, suffix: str) -> dict[Path, Path]:
    """Put each file at the top and mirror each folder. If two would meet, mirror all from where they part."""
    places = {
        path: Path(path.name) if path == given else path.relative_to(given)
        for given in inputs
        for path in find_stories([given])
        if not _is_earlier_output(path, given, output_dir)
    }
    if not places:
        raise InputError(f"{inputs[0]}: holds no JSON results but those in {output_dir}")
    if _clashes(places):
        homes = {path: Path(os.path.abspath(path)) for path in places}  # noqa: PTH100
        common = os.path.commonpath([home.parent for home in homes.values()])
        places = {path: home.relative_to(common) for path, home in homes.items()}
    whole_names = _clashes(places)  # such as news.json and news.psc
    return {
        path: output_dir / place.parent / ((place.name if path in whole_names else place.stem) + suffix)
        for path, place in places.items()
    }


def _is_earlier_output(path: Path, given: Path, output_dir: Path) -> bool:
    """Tell whether a file was found in an output folder that lies inside the input folder."""
    top, output, file = (Path(os.path.realpath(each)) for each in (given, output_dir, path))
    return top in output.parents and output in file.parents


def _clashes(places: dict[Path, Path]) -> set[Path]:
    stems = {path: str(place.parent / place.stem).casefold() for path, place in places.items()}
    uses = Counter(stems.values())
    return {path for path, stem in stems.items() if uses[stem] > 1}
