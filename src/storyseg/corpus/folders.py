"""Programmes that a user has labelled: JSON results, and transcripts with chapters beside them."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from storyseg.archive.plan import TRANSCRIPT_SUFFIXES, is_media
from storyseg.corpus.programme import Programme, Segment
from storyseg.document import Document
from storyseg.errors import InputError
from storyseg.files import read_text
from storyseg.readers.chapters.container import media_chapters
from storyseg.readers.stories import read_stories
from storyseg.segmenter import Segmenter
from storyseg.story import Result, Story, slices
from storyseg.text.sentences import split_sentences
from storyseg.transcript import Cue, Recording, Transcript
from storyseg.writers.formats import FORMATS

_EITHER = (".json", ".txt", ".vtt", ".xml")  # may hold a transcript or chapters
_CHAPTERS = tuple(
    suffix
    for suffix in (".chapters.txt", *(s for f in FORMATS.values() for s in (f.suffix, *f.other_suffixes)))
    if suffix not in (*_EITHER, ".html", ".htm")
)
_RESULT = re.compile(r'\s*\{(?=.*?"stories"\s*:\s*\[)(?=.*?"sentences"\s*:)', re.DOTALL)
_TAGS = re.compile(r"\.([a-z]{2}(-\w+)?|chapters|labels|youtube|transcript|stories|edited)$", re.IGNORECASE)

log = logging.getLogger(__name__)


def read_labelled(files: Sequence[Path], root: Path) -> Iterator[Programme]:
    """Yield a programme for each stem that has labels. Its id is the stem's path under `root`."""
    groups = defaultdict(list)
    for path in files:
        groups[stem_of(path)].append(path)
    unlabelled, unedited = [], 0
    for stem, group in groups.items():
        name = stem.relative_to(root).as_posix()
        recording = next((Recording(path) for path in group if is_media(path.name)), None)
        results = {path: read_stories(path) for path in group if is_result(path)}
        edited = [path for path, result in results.items() if result.edited]
        others = [path for path in group if path not in results]
        if not edited and (programme := _from_chapters(name, others, recording)):
            yield programme
        elif results:
            unedited += not edited
            for path in edited[:1] or results:
                if len(edited) > 1:
                    raise InputError(f"{edited[0]} and {edited[1]} both label one programme: keep one")
                label = (
                    name if len(edited or results) == 1 else path.relative_to(root).with_suffix("").as_posix()
                )
                yield _from_result(label, results[path], path, recording)
        elif any(path.suffix.lower() in TRANSCRIPT_SUFFIXES for path in group) or recording:
            unlabelled.append(name)
    if unlabelled:
        log.warning(
            "%s: left out %d without both a transcript and chapters, such as %s",
            *(root, len(unlabelled), unlabelled[0]),
        )
    if unedited:
        log.info("%s: results not marked as edited are taken as correct (%d)", root, unedited)


def stem_of(path: Path) -> Path:
    """Return what talk.mp4, talk.en.vtt and talk.chapters.json have in common."""
    stem = path.stem
    while (inner := Path(stem).suffix.lower()) and (
        _TAGS.fullmatch(inner) or inner in TRANSCRIPT_SUFFIXES or is_media(stem)
    ):
        stem = Path(stem).stem
    return path.parent / stem


def is_result(path: Path) -> bool:
    return path.suffix.lower() == ".json" and bool(_RESULT.match(read_text(path)))


def _from_result(name: str, result: Result, path: Path, recording: Recording | None) -> Programme:
    timed = all(None not in (sentence.start, sentence.end) for sentence in result.sentences)
    segments = []
    for story in result:
        cues = tuple(
            Cue(text, *((s.start, s.end) if timed else (None, None)), speaker=s.speaker)
            for s in story.sentences
            if (text := " ".join(s.text.split()))
        )
        if cues:
            segments.append(Segment(cues, story.title or None, story.kind))
    if not segments:
        raise InputError(f"{path}: has no sentences")
    named = [folder / result.media for folder in (path.parent, Path())] if result.media else []
    recording = recording or next((Recording(media) for media in named if media.is_file()), None)
    return Programme(name, tuple(segments), recording=recording)


def _from_chapters(name: str, files: Sequence[Path], recording: Recording | None) -> Programme | None:
    """Take the largest file that may be a transcript as one, and look for chapters in the others."""
    named = [path for path in files if path.name.lower().endswith(_CHAPTERS)]
    texts = [path for path in files if path.suffix.lower() in TRANSCRIPT_SUFFIXES and path not in named]
    if not texts or len(files) == 1:
        return None
    texts.sort(key=lambda path: -path.stat().st_size)
    reader = Segmenter()
    transcript, _ = reader.hear(reader.read(texts[0]))
    size = sum(len(cue.text) for cue in transcript.cues)
    named.sort(key=lambda path: path.suffix.lower() in (".md", ".markdown", ".csv"))
    chapters = list(read_stories(named[0])) if named else _chapters_in(texts[1:], size)
    if not (chapters := chapters or (media_chapters(recording.path) if recording else [])):
        return None
    if not transcript.timed and recording:
        transcript, _ = reader.hear(transcript, recording.path)
    if not transcript.timed or any(chapter.start is None for chapter in chapters):
        raise InputError(f"{texts[0]}: it and its chapters must both have times: put the recording beside it")
    segments = _cut_at_chapters(transcript, chapters)
    if len(segments) == 1 < len(chapters):
        raise InputError(f"{texts[0]}: the times of its chapters lie outside it")
    return Programme(name, segments, recording=recording, speech_times=transcript.speech_times)


def _chapters_in(files: Sequence[Path], size: int) -> list[Story]:
    """Another copy of the transcript also reads as chapters, but its titles are as long as the whole."""
    for path in reversed(files):
        with suppress(InputError):
            chapters = list(read_stories(path))
            if sum(len(chapter.title) for chapter in chapters) < size / 2:
                return chapters
    return []


def _cut_at_chapters(transcript: Transcript, chapters: Sequence[Story]) -> tuple[Segment, ...]:
    """Give each sentence to the chapter that holds its middle. What precedes them all is a story too."""
    sentences = split_sentences(transcript)
    middles = np.maximum.accumulate([((s.start or 0.0) + (s.end or 0.0)) / 2 for s in sentences])
    firsts = np.searchsorted(middles, [chapter.start or 0.0 for chapter in chapters])
    cues, bounds = Document.of_transcript(transcript), sentences.offsets[firsts]
    pieces = cues.cut(np.union1d(cues.offsets, bounds)[:-1])
    groups = [part.transcript.cues for part in slices(pieces, [0, *pieces.offsets.searchsorted(bounds)])]
    return tuple(
        Segment(tuple(cues), chapter.title or None, chapter.kind)
        for cues, chapter in zip(groups, [Story(""), *chapters], strict=True)
        if cues
    )
