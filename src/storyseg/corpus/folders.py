"""Programmes that a user has labelled: JSON results, and transcripts with chapters beside them."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from storyseg.archive.plan import TRANSCRIPT_SUFFIXES, is_media
from storyseg.corpus.reference import heading, lay_over
from storyseg.document import Document
from storyseg.errors import InputError
from storyseg.files import read_text
from storyseg.readers.agenda import is_agenda
from storyseg.readers.chapters.container import media_chapters
from storyseg.readers.stories import read_stories
from storyseg.segmenter import Segmenter
from storyseg.story import Result, Story
from storyseg.text.sentences import cut_into_sentences
from storyseg.transcript import Cue, Opening, Transcript
from storyseg.writers.formats import FORMATS
from storyseg.writers.spelling import listed

_WRITTEN = {suffix for each in FORMATS.values() for suffix in each.suffixes}
_AMBIGUOUS = {".json", ".txt", ".vtt", ".xml", ".html", ".htm"}  # may hold a transcript or chapters
_CHAPTERS = (".chapters.txt", ".cue", *_WRITTEN - _AMBIGUOUS)
_RESULT = re.compile(r'\s*\{(?=.*?"stories"\s*:\s*\[)(?=.*?"sentences"\s*:)', re.DOTALL)
_TAGS = re.compile(r"\.([a-z]{2}(-\w+)?|chapters|labels|youtube|transcript|stories|edited)$", re.IGNORECASE)

log = logging.getLogger(__name__)


def read_labelled(files: Sequence[Path], root: Path) -> Iterator[Result]:
    """Yield a programme for each stem that has labels. Its id is the stem's path under `root`."""
    groups = defaultdict(list)
    for path in files:
        if not is_agenda(path):
            groups[stem_of(path)].append(path)
    unlabelled, unedited = [], 0
    for stem, group in groups.items():
        name = stem.relative_to(root).as_posix()
        recording = next((path for path in group if is_media(path.name)), None)
        results = {path: read_stories(path) for path in group if is_result(path)}
        edited = [path for path, result in results.items() if result.edited]
        if len(edited) > 1:
            raise InputError(f"{edited[0]} and {edited[1]} both label one programme: keep one")
        if edited:
            yield _from_result(name, results[edited[0]], edited[0], recording)
        elif programme := _from_chapters(name, [path for path in group if path not in results], recording):
            yield programme
        elif results:
            unedited += 1
            for path, result in results.items():
                own_name = path.relative_to(root).with_suffix("").as_posix()
                yield _from_result(own_name if len(results) > 1 else name, result, path, recording)
        elif any(path.suffix.lower() in TRANSCRIPT_SUFFIXES for path in group) or recording:
            unlabelled.append(name)
    if unlabelled:
        message = "%s: left out %d without both a transcript and chapters, such as %s"
        log.warning(message, root, len(unlabelled), unlabelled[0])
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


def _from_result(name: str, result: Result, path: Path, recording: Path | None) -> Result:
    """Keep a result's times, speakers, pauses and turns, but nothing that shows where its stories start."""
    saved = result.document
    texts = [" ".join(text.split()) for text in saved.texts]
    spoken = np.flatnonzero(list(map(bool, texts)))
    if not len(spoken):
        raise InputError(f"{path}: has no sentences")
    # A captioner's >>> is what put a boundary there. It is a mere turn, or nothing if no other is marked.
    opens = saved.rows["opens"]
    turns = (opens >= Opening.TURN) & (opens == Opening.TURN).any()
    times = [saved.column(field) if saved.timed else [None] * len(saved) for field in ("start", "end")]
    cues = map(Cue, texts, *times, saved.column("speaker"), map(Opening, turns * Opening.TURN))
    units = Document.of_transcript(Transcript(tuple(cue for cue in cues if cue.text)))
    pauses = saved.rows["pause"][spoken]
    if not np.isnan(pauses).all():
        units = units.with_fields(pause=np.nan_to_num(pauses))
    headings = [heading(story.title, story.kind) for story in result]
    stories = lay_over(units, spoken.searchsorted(result.starts).tolist(), headings)
    named = [folder / result.media for folder in (path.parent, Path())] if result.media else []
    recording = recording or next(filter(Path.is_file, named), None)
    media = str(recording) if recording else None
    return Result(stories, str(path), media=media, language=result.language, id=name, group=result.group)


def _from_chapters(name: str, files: Sequence[Path], recording: Path | None) -> Result | None:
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
    chapters = list(listed(read_stories(named[0]))) if named else _chapters_in(texts[1:], size)
    if recording and not chapters:
        chapters = media_chapters(recording)
    if not chapters:
        return None
    if not transcript.timed and recording:
        transcript, _ = reader.hear(transcript, recording)
    if not transcript.timed or any(chapter.start is None for chapter in chapters):
        raise InputError(f"{texts[0]}: it and its chapters must both have times: put the recording beside it")
    stories = _cut_at_chapters(transcript, chapters)
    if len(stories) == 1 < len(chapters):
        raise InputError(f"{texts[0]}: the times of its chapters lie outside it")
    return Result(stories, str(texts[0]), id=name, media=str(recording) if recording else None)


def _chapters_in(files: Sequence[Path], size: int) -> list[Story]:
    """Another copy of the transcript also reads as chapters, but its titles are as long as the whole."""
    for path in reversed(files):
        with suppress(InputError):
            chapters = list(listed(read_stories(path)))
            if sum(len(chapter.title) for chapter in chapters) < size / 2:
                return chapters
    return []


def _cut_at_chapters(transcript: Transcript, chapters: Sequence[Story]) -> tuple[Story, ...]:
    """Give each sentence to the chapter that holds its middle. What precedes them all is a story too."""
    cues = Document.of_transcript(transcript)
    sentences = cut_into_sentences(cues)
    middles = np.maximum.accumulate((sentences.rows["start"] + sentences.rows["end"]) / 2)
    bounds = sentences.offsets[np.searchsorted(middles, [chapter.start or 0.0 for chapter in chapters])]
    offsets = np.union1d(cues.offsets, bounds)
    # The two parts of a cue meet in time, as a gap between them would show where the chapter starts.
    times, cue_ends = cues.times_at(offsets), cues.rows["end"][cues.sentences_at(offsets[:-1])]
    ends = np.where(np.isin(offsets[1:], cues.offsets), cue_ends, times[1:])
    units = cues.cut(offsets[:-1]).with_fields(start=times[:-1], end=ends)
    headings = [heading(chapter.title, chapter.kind) for chapter in (Story(""), *chapters)]
    return lay_over(units, [0, *units.offsets.searchsorted(bounds).tolist()], headings)
