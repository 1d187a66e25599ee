"""The transcript of one story, as a file of its own."""

import logging
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from storyseg.errors import InputError
from storyseg.files import read_bytes
from storyseg.readers.transcripts import read_transcript
from storyseg.story import Result
from storyseg.text.sentences import split_sentences
from storyseg.transcript import Sentence
from storyseg.writers.chapters import chapters_of
from storyseg.writers.spelling import short_clock
from storyseg.writers.transcript import render_srt, render_text, render_vtt


def with_words(result: Result, source: Path) -> Result:
    """Return the stories holding the words of `source`: their own if they are those, or else by time."""
    transcript = read_transcript(read_bytes(source), str(source))
    own = result.sentences
    if own and _ink([sentence.text for sentence in own]) == _ink([cue.text for cue in transcript.cues]):
        return result
    if not (transcript.timed and result.timed):
        cause = "does not have the words of these stories, and " if own else ""
        raise InputError(f"{source}: {cause}cannot be cut by time unless both it and the stories have times")
    if own:
        logging.getLogger(__name__).warning(
            "%s: has other words than the stories, so it is cut by time", source
        )
    sentences = split_sentences(transcript)
    chapters = chapters_of(result)
    if chapters[-1].start / 1000 >= (end := max((sentence.end or 0 for sentence in sentences), default=0)):
        logging.getLogger(__name__).warning("%s: ends at %s, before the last story", source, short_clock(end))
    starts = [chapter.start / 1000 for chapter in chapters[1:]]
    groups: list[list[Sentence]] = [[] for _ in chapters]
    for sentence in sentences:
        groups[bisect_right(starts, ((sentence.start or 0) + (sentence.end or 0)) / 2)].append(sentence)
    stories = (replace(c.story, sentences=tuple(group)) for c, group in zip(chapters, groups, strict=True))
    return replace(result, stories=tuple(stories))


def _ink(texts: Sequence[str]) -> str:
    return "".join(texts).replace(" ", "")


# Each takes a story's sentences and its start. Captions count from there, so that they fit its clip.
EXCERPTS: dict[str, Callable[[Sequence[Sentence], float], str]] = {
    "txt": lambda sentences, zero: render_text(sentences),
    "vtt": render_vtt,
    "srt": render_srt,
}
