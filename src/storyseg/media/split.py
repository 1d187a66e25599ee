"""One clip or transcript per story."""

import logging
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from os import PathLike
from pathlib import Path

from storyseg.document import Document
from storyseg.errors import InputError, OutputError, needs_extra
from storyseg.files import read_bytes
from storyseg.outputs import Origin, Outputs, read_record
from storyseg.readers.chapters.container import is_recording
from storyseg.readers.stories import Stories, read_stories
from storyseg.readers.transcripts import read_transcript
from storyseg.story import Result, short_clock
from storyseg.text.sentences import split_sentences
from storyseg.transcript import Sentence, Transcript
from storyseg.writers.chapters import Chapter, chapters_of
from storyseg.writers.formats import require_times
from storyseg.writers.transcript import render_srt, render_text, render_vtt

log = logging.getLogger(__name__)

_STEM_BYTES, _TITLE_BYTES = 120, 80
# Each takes a story's sentences and its start. Captions count from there, so that they fit its clip.
_RENDERERS: dict[str, Callable[[Sequence[Sentence], float], str]] = {
    "txt": lambda sentences, _: render_text(sentences),
    "vtt": render_vtt,
    "srt": render_srt,
}


def split(
    source: str | PathLike[str],
    stories: Stories,
    output_dir: str | PathLike[str],
    *,
    format: str | None = None,
    force: bool = False,
    fps: str | float | Fraction | None = None,
    input_format: str | None = None,
    encoding: str | None = None,
) -> list[Path]:
    """Cut a recording into clips, or a transcript into smaller ones.

    Args:
        source: A recording or a transcript.
        stories: A result, or the path of one, of a chapter file or of chaptered media.
        output_dir: The folder for the pieces.
        format: For a transcript, `txt` (the default), `vtt` or `srt`. Clips keep the recording's.
        force: Whether to replace files that storyseg did not write, or that have been changed since.
        fps: The frame rate of `stories`, if that is an EDL or a marker list that does not state its own.
        input_format: The format of a transcript, in place of a guess.
        encoding: The encoding of the text files that are read, in place of a guess.

    Returns:
        The paths of the pieces, in order of time.
    """
    source = Path(source)
    result = read_stories(stories, fps=fps, encoding=encoding)
    chapters = chapters_of(result)
    saved = None if isinstance(stories, Result) else stories
    outputs = Outputs([source, saved, *result.files], force)
    name = partial(_checked_paths, Path(output_dir), source.stem, chapters, outputs)
    origin = _origin(source)
    if is_recording(source) and not input_format:
        if format:
            raise OutputError(
                f"{source}: clips keep the format of the recording; --format is for a transcript"
            )
        require_times(result, "cutting a recording")
        with needs_extra("audio", "cutting a recording"):
            from storyseg.media.clips import write_clips
        paths = write_clips(source, chapters, name, outputs, origin)
        _clear_earlier(paths, outputs, origin)
        return paths

    format = (format or "txt").lower()
    if format not in _RENDERERS:
        raise OutputError(
            f"{format!r} is not a format of a story's transcript: choose {', '.join(_RENDERERS)}"
        )
    if format != "txt":
        require_times(result, f"the {format} format")
    paths = name(f".{format}")
    transcript = read_transcript(read_bytes(source), str(source), format=input_format, encoding=encoding)
    groups = _sentences_by_chapter(transcript, source, result, chapters)
    for path, chapter, sentences in zip(paths, chapters, groups, strict=True):
        outputs.write(path, _RENDERERS[format](sentences, chapter.story.start or 0.0), origin)
    _clear_earlier(paths, outputs, origin)
    return paths


def _origin(source: Path) -> Origin:
    """Know the input by its name, size and date. The next programme may be saved under the same name."""
    with suppress(OSError, ValueError):  # whoever reads it names the cause
        if source.is_file():
            state = source.stat()
            return Origin(content=f"{state.st_size} {state.st_mtime_ns}", recipe=f"split {source.name}")
    return Origin()


def _clear_earlier(paths: Sequence[Path], outputs: Outputs, origin: Origin) -> None:
    """Remove the pieces that an earlier run cut from the same input under other titles or numbers."""
    for path in sorted(set(paths[0].parent.glob(f"*{paths[0].suffix}")) - set(paths)):
        record = read_record(path)
        if not (origin.recipe and record and record.origin.recipe == origin.recipe):
            continue
        if any(map(path.samefile, paths)):  # a file system may respell a name
            continue
        if record.origin == origin and outputs.withdraw(path):
            log.warning("%s: is from an earlier run, and has been removed", path)
        else:
            log.warning("%s: is from an earlier run, and stays because it or its input has changed", path)


def _sentences_by_chapter(
    transcript: Transcript, source: Path, result: Result, chapters: Sequence[Chapter]
) -> Sequence[Sequence[Sentence]]:
    """Return each story's own sentences if the transcript has those words, or else cut it by time."""
    own = result.document
    if own and own.text.replace(" ", "") == Document.of_transcript(transcript).text.replace(" ", ""):
        return [chapter.story.sentences for chapter in chapters]
    if not (transcript.timed and result.timed):
        cause = "does not have the words of these stories, and " if own else ""
        raise InputError(f"{source}: {cause}cannot be cut by time unless both it and the stories have times")
    if own:
        log.warning("%s: has other words than the stories, so it is cut by time", source)
    sentences = split_sentences(transcript)
    end = max((sentence.end or 0 for sentence in sentences), default=0)
    if chapters[-1].start / 1000 >= end:
        log.warning("%s: ends at %s, before the last story", source, short_clock(end))
    starts = [chapter.start / 1000 for chapter in chapters[1:]]
    groups: list[list[Sentence]] = [[] for _ in chapters]
    for sentence in sentences:
        groups[bisect_right(starts, ((sentence.start or 0) + (sentence.end or 0)) / 2)].append(sentence)
    return groups


def _checked_paths(
    folder: Path, stem: str, chapters: Sequence[Chapter], outputs: Outputs, suffix: str
) -> list[Path]:
    """Name each file by the input's stem, the story's number, any special kind, and the title."""
    stem, digits = _cut(stem, _STEM_BYTES), max(len(str(len(chapters))), 2)
    paths = []
    for number, story in enumerate((chapter.story for chapter in chapters), 1):
        parts = [stem, f"{number:0{digits}}", "" if story.kind == "story" else story.kind, _slug(story.title)]
        paths.append(folder / ("-".join(filter(None, parts)) + suffix))
        outputs.check(paths[-1])
    return paths


def _slug(title: str) -> str:
    """Keep the letters, marks and digits of any script, which any file system and shell accepts."""
    title = unicodedata.normalize("NFC", title.lower()).replace("'", "").replace("’", "")
    words = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in title[:1000]).split()
    return _cut("-".join(words), _TITLE_BYTES).rstrip("-")


def _cut(text: str, size: int) -> str:
    return text.encode(errors="ignore")[:size].decode(errors="ignore")
