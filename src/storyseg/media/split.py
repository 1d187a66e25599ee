"""One clip or transcript a story."""

import unicodedata
from collections.abc import Sequence
from functools import partial
from os import PathLike
from pathlib import Path

from storyseg.audio.sniff import is_recording
from storyseg.errors import OutputError, needs_extra
from storyseg.files import refuse_overwrite
from storyseg.media.excerpts import EXCERPTS, with_words
from storyseg.outputs import write_atomic
from storyseg.readers.stories import Stories, read_stories
from storyseg.story import Result, Story
from storyseg.writers.chapters import chapters_of
from storyseg.writers.formats import require_times

_STEM_BYTES, _TITLE_BYTES = 120, 80


def split(
    source: str | PathLike[str],
    stories: Stories,
    output_dir: str | PathLike[str],
    *,
    format: str | None = None,
) -> list[Path]:
    """Cut a recording into clips, or a transcript into txt, vtt or srt files, and return their paths."""
    source = Path(source)
    result = read_stories(stories)
    inputs = [source] if isinstance(stories, Result) else [source, Path(stories)]
    name = partial(_paths, Path(output_dir), inputs)
    if is_recording(source):
        if format:
            raise OutputError(
                f"{source}: clips keep the format of the recording; --format is for a transcript"
            )
        require_times(result, "cutting a recording")
        with needs_extra("audio", "cutting a recording"):
            from storyseg.media.clips import write_clips
        chapters = chapters_of(result)
        return write_clips(source, chapters, partial(name, [chapter.story for chapter in chapters]))
    if (format := (format or "txt").lower()) not in EXCERPTS:
        raise OutputError(f"{format!r} is not a format of a story's transcript: choose {', '.join(EXCERPTS)}")
    if format != "txt":
        require_times(result, f"the {format} format")
    result = with_words(result, source)
    # Numbered in order of time, as the clips are.
    ordered = [chapter.story for chapter in chapters_of(result)]
    paths = name(ordered, f".{format}")
    for path, story in zip(paths, ordered, strict=True):
        write_atomic(path, EXCERPTS[format](story.sentences, story.start or 0.0))
    return paths


def _paths(folder: Path, inputs: Sequence[Path], stories: Sequence[Story], suffix: str) -> list[Path]:
    """Name each file by the input's stem, the story's number, any special kind, and the title."""
    stem, digits = _cut(inputs[0].stem, _STEM_BYTES), max(len(str(len(stories))), 2)
    paths = []
    for number, story in enumerate(stories, 1):
        parts = [stem, f"{number:0{digits}}", "" if story.kind == "story" else story.kind, _slug(story.title)]
        paths.append(folder / ("-".join(filter(None, parts)) + suffix))
        refuse_overwrite(paths[-1], inputs)
    return paths


def _slug(title: str) -> str:
    """Keep the letters, marks and digits of any script, which any file system and shell accepts."""
    title = unicodedata.normalize("NFC", title.lower()).replace("'", "").replace("’", "")
    words = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in title[:1000]).split()
    return _cut("-".join(words), _TITLE_BYTES).rstrip("-")


def _cut(text: str, size: int) -> str:
    return text.encode(errors="ignore")[:size].decode(errors="ignore")
