"""The steps in order: read, sentences, scores, boundaries, titles. Every front end comes through here."""

import logging
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import copy_context
from dataclasses import KW_ONLY, dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypedDict, Unpack, cast

import numpy as np

from storyseg.audio.settings import AsrSettings
from storyseg.decoding.agenda import check_limits, check_size, pinned_items
from storyseg.decoding.decode import Scorer, decode, start_probabilities
from storyseg.decoding.limits import Constraints, Length, Limits
from storyseg.document import Document
from storyseg.errors import InputError, LimitError, LlmError, ModelError, about
from storyseg.files import read_bytes, read_stdin
from storyseg.llm.settings import LLM, LlmSettings
from storyseg.models.registry import check_model, is_llm, load_model
from storyseg.readers.agenda import Agenda, AgendaSource, agenda_beside, is_agenda, read_agenda
from storyseg.readers.assemble import finish
from storyseg.readers.chapters.container import is_recording
from storyseg.readers.transcripts import check_options, parse_transcript, read_transcript
from storyseg.story import HEADING, Result, SavedTranscript, Story
from storyseg.text.sentences import split_sentences
from storyseg.threads import cores
from storyseg.titles.labels import WHOLE, Place, labelled_headings
from storyseg.titles.titler import Titler, load_titler
from storyseg.transcript import Recording, Transcript

log = logging.getLogger(__name__)
Source = os.PathLike[str] | Transcript


@dataclass(frozen=True)
class Segmenter:
    """Splits programmes into titled stories, with one set of models and options.

    It opens its models on first use, is safe in threads, and can be pickled if they are given by name.

    Args:
        model: `base`, `large`, `llm`, a method that needs no training, a folder that `train` wrote, or what
            `load_model` returned.
        titles: `quick` for a phrase from each story, `written` for one that a small model writes offline, a
            folder with your own adapter for that model, or `none` for neither titles nor keywords.
            `llm` has the language model write them. `auto` is `llm` if `model` is, and else `quick`.
        summaries: Give each story a summary: the titler's if it writes one, or else sentences of its own.
        agenda: The stories' titles, in order: a list of strings, or the path of a list or a chapter file.
            By default it is the `NAME.agenda.txt` beside an input, or the one that a JSON result records.
            `none` uses neither.
        stories: Make exactly this many stories.
        min_length: The shortest story: `90s`, `5m`, `1h`, `200w` (words) or `2000c` (characters).
        max_length: The longest story, in the same units.
        detail: Make this many times as many stories as the model would choose.
        input_format: Read transcripts as this format, such as `text` or `srt`, whatever they look like.
        encoding: The encoding of transcript files. By default it is detected.
        audio_track: The audio track to hear, counted from 0. By default it is the one flagged so.
        asr: The recogniser, the spoken language and the device, for a recording.
        llm: The endpoint of the language model. Nothing goes there unless `model` or `titles` is `llm`.
        discard_edits: Segment a corrected result afresh. By default its corrected stories stay.
    """

    model: str | os.PathLike[str] | Scorer = "base"
    _: KW_ONLY
    titles: str | os.PathLike[str] | Titler = "auto"
    summaries: bool = False
    agenda: AgendaSource | None = None
    stories: int | None = None
    min_length: str | Length | None = None
    max_length: str | Length | None = None
    detail: float = 1.0
    input_format: str | None = None
    encoding: str | None = None
    audio_track: int | None = None
    asr: AsrSettings | None = None
    llm: LlmSettings | None = None
    discard_edits: bool = False

    def __post_init__(self) -> None:
        """Refuse a wrong option before any work."""
        if self.titles == "auto":
            object.__setattr__(self, "titles", LLM if is_llm(self.model) else "quick")
        if self.model == LLM or (self.titles == LLM and not is_llm(self.model)):
            # Settled here, so that a worker's own environment cannot send the text elsewhere.
            object.__setattr__(self, "llm", (self.llm or LlmSettings()).resolved())
        _ = self.limits, self.titler
        check_options(self.input_format, self.encoding)
        if self.agenda is not None:  # read once, so that a worker needs no file
            object.__setattr__(self, "agenda", read_agenda(self.agenda))
            self.agenda_of(None)
        if isinstance(self.model, str | os.PathLike):
            check_model(self.model)
        elif not hasattr(self.scorer, "score"):
            raise ModelError(f"{self.model!r:.60} is not a model: give a name, such as 'base', or a folder")

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def limits(self) -> Limits:
        return Limits.parse(self.stories, self.min_length, self.max_length, self.detail)

    @cached_property
    def scorer(self) -> Scorer:
        return (
            load_model(self.model, llm=self.llm) if isinstance(self.model, str | os.PathLike) else self.model
        )

    @cached_property
    def titler(self) -> Titler:
        if hasattr(self.titles, "headings"):
            return cast(Titler, self.titles)
        return load_titler(str(self.titles), self.llm, self.scorer if is_llm(self.model) else None)

    def segment(
        self,
        source: Source | None = None,
        *,
        text: str | None = None,
        audio: str | os.PathLike[str] | None = None,
    ) -> Result:
        """Split one programme into titled stories.

        Args:
            source: The `Path` of a transcript, a recording or a JSON result, or a `Transcript`.
            text: In place of `source`, a transcript in any input format. A bare string is never taken for
                either.
            audio: The recording of the transcript, which then gives the times and pauses.
        """
        if isinstance(source, str) or (source is None) == (text is None):
            raise TypeError("pass a file as segment(Path(...)), or a transcript as segment(text=...)")
        if source is None:
            return self.run(self._parse(text, "text"), "text", audio)
        if isinstance(source, Transcript):
            return self.run(_tidied(source), "text", audio)
        if not isinstance(source, os.PathLike):
            raise InputError(f"the source must be a Path or a Transcript, not {type(source).__name__}")
        agenda = self.agenda_of(Path(source))
        return self.run(self.read(Path(source)), input_name(Path(source)), audio, agenda)

    def segment_texts(
        self, texts: Iterable[str], *, jobs: int | None = None, skip_errors: bool = False
    ) -> list[Result]:
        """Split many transcripts that are held in memory, and return their results in the same order.

        Args:
            texts: Transcripts in any input format. An error names one by its index, as `text 0`.
            jobs: The number of threads. By default there is one per core.
            skip_errors: Log the fault of a text, and give it a result with no stories, rather than raise.
        """
        from concurrent.futures import ThreadPoolExecutor

        if isinstance(texts, str | bytes):
            raise InputError("segment_texts takes a list of texts: for one, use segment(text=...)")
        if jobs is not None and not (isinstance(jobs, int) and jobs >= 1):
            raise LimitError(f"jobs must be 1 or more, not {jobs!r}")

        def segment_one(numbered: tuple[int, str]) -> Result:
            name = f"text {numbered[0]}"
            try:
                return self.run(self._parse(numbered[1], name), name)
            except (InputError, LimitError, LlmError) as error:
                if not skip_errors:
                    raise
                log.warning("%s", error)
                return Result((), name)

        context = copy_context()  # which holds any count of tokens
        with ThreadPoolExecutor(jobs or cores()) as pool:
            return list(pool.map(lambda each: context.copy().run(segment_one, each), enumerate(texts)))

    def run(
        self,
        given: Transcript | Recording,
        name: str,
        audio: str | os.PathLike[str] | None = None,
        agenda: Agenda | None = None,
        warn: Callable[[str], object] = log.warning,
    ) -> Result:
        """Run every step on what `read` gave.

        Args:
            given: A transcript or a recording.
            name: What stands for it in the result and errors.
            audio: The recording of a transcript.
            agenda: What `agenda_of` gave for its file.
            warn: Is told of the items that never came up.
        """
        saved = given.result if isinstance(given, SavedTranscript) else Result(())
        items = (agenda or self.agenda_of(None) or Agenda(tuple(item.title for item in saved.agenda))).items
        scorer = self.scorer  # a damaged model is known before the long work
        transcript, recording = self.hear(given, audio)
        document = sentences_of(transcript)
        if not document:
            raise InputError(f"{name}: has no words")
        corrected = {} if self.discard_edits else _corrected_stories(saved, document, name)
        with about(name, LimitError, LlmError):
            titles = {sentences: story.title for sentences, story in corrected.items()}
            found = self.divide(document, recording, kept=titles, agenda=items)
            stories = tuple(_with_corrections(story, corrected.get(story.sentences.range)) for story in found)
            result = self.title(replace(found, stories=stories))
        if missing := [f'"{item.title}"' for item in result.agenda if not item.found]:
            warn(f"{name}: left out of the agenda's {len(items)} items, as not found: {', '.join(missing)}")
        return replace(
            result,
            stories=tuple(story.sealed() for story in result),
            source=saved.source or name,
            model=result.model or scorer.name,
            edited=any(story.edited for story in corrected.values()),
            media=str(recording.path) if recording else saved.media,
            timecode=transcript.timecode,
            language=document.language.code,
            extra=saved.extra,
        )

    def agenda_of(self, path: Path | None, otherwise: Path | None = None) -> Agenda | None:
        """Return the agenda that was given, or else the one beside an input, or the one at `otherwise`."""
        source = self.agenda or (path and agenda_beside(path)) or otherwise
        if source is None:
            return None
        agenda = read_agenda(source)
        with about(str(agenda.path or "agenda"), LimitError):
            check_limits(agenda.items, self.limits)
        return agenda

    def read(self, path: Path) -> Transcript | Recording:
        """Read a transcript, from standard input for `-`. A recording is only named."""
        if is_agenda(path) and not self.input_format:
            raise InputError(f"{path}: is named as an agenda: give it with --agenda, or set --input-format")
        if not self.input_format and is_recording(path):
            return Recording(path, self.audio_track)
        data = read_stdin() if str(path) == "-" else read_bytes(path)
        transcript = read_transcript(data, input_name(path), format=self.input_format, encoding=self.encoding)
        if isinstance(transcript, SavedTranscript):
            from storyseg.readers.result import with_recorded_edits

            return replace(transcript, result=with_recorded_edits(transcript.result, path))
        return transcript

    def hear(
        self, source: Transcript | Recording, audio: str | os.PathLike[str] | None = None
    ) -> tuple[Transcript, Recording | None]:
        """Return the words of a transcript, a recording or both, and the recording if there is one."""
        if isinstance(source, Recording):
            if audio is not None:
                raise InputError(f"{source.path}: is a recording, but --audio pairs one with a transcript")
            transcript, recording = None, source
        elif audio is None:
            return source, None
        else:
            transcript, recording = source, Recording(Path(audio), self.audio_track)
        from storyseg.audio.speech import hear

        return hear(recording, transcript, self.asr or AsrSettings()), recording

    def divide(
        self,
        document: Document,
        recording: Recording | None = None,
        *,
        kept: Sequence[range] | Mapping[range, str] = (),
        agenda: Sequence[str] = (),
    ) -> Result:
        """Return a document's stories, without titles but for those of an agenda.

        Args:
            document: The programme's sentences.
            recording: For a model that listens.
            kept: Ranges of sentences that each stay one story, with their titles if those may be items.
            agenda: The titles of the items.
        """
        constraints = Constraints.of(self.limits, document, list(kept))
        if not agenda:
            return decode(self.scorer.score(document, recording), constraints)
        from storyseg.models.agenda.model import bundled_agenda_model

        check_limits(agenda, self.limits)
        check_size(len(agenda), len(document))
        scores = self.scorer.score(document, recording)
        matches = bundled_agenda_model().score(agenda, document, start_probabilities(scores, document))
        pinned = pinned_items(agenda, kept) if isinstance(kept, Mapping) else {}
        return decode(scores, constraints, replace(matches, pinned=pinned))

    def title(self, result: Result, place: Place = WHOLE) -> Result:
        """Return a result with new titles, keywords and any summaries, but for a person's or an agenda's.

        Args:
            result: Stories with their sentences.
            place: Where they lie in their programme, if they are only a part of it.
        """
        wanted = HEADING if self.summaries else HEADING - {"summary"}
        if all(wanted <= story.edited for story in result):
            return result
        if self.titler is self.titles or self.titles == "none":
            headings = self.titler.headings(result.stories)
        else:
            headings = labelled_headings(self.titler, result, place)
        stories = []
        for story, heading in zip(result, headings, strict=True):
            names = wanted - story.edited - ({"title"} if result.on_agenda(story) else set())
            stories.append(replace(story, **{name: getattr(heading, name) for name in names}))
        if self.summaries:
            from storyseg.titles.summaries import with_summaries

            if hasattr(self.titler, "with_summaries"):  # it writes those that came with no title
                stories = self.titler.with_summaries(stories)
            stories = with_summaries(stories)
        return replace(result, stories=tuple(stories))

    def _parse(self, text: object, name: str) -> Transcript:
        if not isinstance(text, str):
            remedy = "decode it first" if isinstance(text, bytes) else "for several, use segment_texts"
            raise InputError(f"{name}: must be a string, not {type(text).__name__}: {remedy}")
        return parse_transcript(text, name, format=self.input_format)


class Options(TypedDict, total=False):
    """The arguments of `Segmenter`."""

    model: str | os.PathLike[str] | Scorer
    titles: str | os.PathLike[str] | Titler
    summaries: bool
    agenda: AgendaSource | None
    stories: int | None
    min_length: str | Length | None
    max_length: str | Length | None
    detail: float
    input_format: str | None
    encoding: str | None
    audio_track: int | None
    asr: AsrSettings | None
    llm: LlmSettings | None
    discard_edits: bool


def segment(
    source: Source | None = None,
    *,
    text: str | None = None,
    audio: str | os.PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Result:
    """Split a programme into titled stories.

    Args:
        source: The `Path` of a transcript, a recording or a JSON result, or a `Transcript`.
        text: In place of `source`, a transcript in any input format. A bare string is never taken for either.
        audio: The recording of the transcript, which then gives the times and pauses.
        **options: Those of `Segmenter`: `model`, `titles`, `summaries`, `agenda`, `stories`, `min_length`,
            `max_length`, `detail`, `input_format`, `encoding`, `audio_track`, `asr`, `llm` and
            `discard_edits`.
    """
    return Segmenter(**options).segment(source, text=text, audio=audio)


def segment_texts(
    texts: Iterable[str], *, jobs: int | None = None, skip_errors: bool = False, **options: Unpack[Options]
) -> list[Result]:
    """Split many transcripts that are held in memory, and return their results in the same order.

    Args:
        texts: Transcripts in any input format. An error names one by its index, as `text 0`.
        jobs: The number of threads. By default there is one per core.
        skip_errors: Log the fault of a text, and give it a result with no stories, rather than raise.
        **options: Those of `Segmenter`.
    """
    return Segmenter(**options).segment_texts(texts, jobs=jobs, skip_errors=skip_errors)


def input_name(path: Path) -> str:
    return "standard input" if str(path) == "-" else str(path)


def sentences_of(transcript: Transcript) -> Document:
    """Split a transcript into sentences, unless it is a saved result that has kept them whole."""
    if isinstance(transcript, SavedTranscript) and transcript.complete:
        return transcript.result.document
    return split_sentences(transcript)


def _tidied(transcript: Transcript) -> Transcript:
    """Hold a caller's own cues to what a reader guarantees."""
    if not all(isinstance(getattr(cue, "text", None), str) for cue in transcript.cues):
        raise InputError("a transcript holds cues, and the text of each is a string")
    cues = [cue._replace(text=text) for cue in transcript.cues if (text := " ".join(cue.text.split()))]
    return finish(cues, "text", speech_times=transcript.speech_times, timecode=transcript.timecode)


def _corrected_stories(saved: Result, document: Document, name: str) -> dict[range, Story]:
    """Find the sentences of `document` in each story of a saved result that a person has corrected."""
    kept = [bool(story.edited or story.url or story.image or story.extra) or not story.toc for story in saved]
    if not any(kept):
        if saved and saved.language is None:
            log.warning("%s: does not record corrections, so its stories and titles are found afresh", name)
        return {}
    places = saved.document.nonspace_offsets[[*saved.starts, -1]]
    bounds = np.searchsorted(document.nonspace_offsets, places).tolist()
    corrected = {}
    for index, story in enumerate(saved):
        if kept[index]:
            if not (sentences := range(bounds[index], bounds[index + 1])):
                raise InputError(
                    f"{name}: story {index + 1} has corrections but no words: use --discard-edits"
                )
            corrected[sentences] = story
    log.info("%s: %d corrected stories stay as they are (see --discard-edits)", name, len(corrected))
    return corrected


def _with_corrections(story: Story, corrected: Story | None) -> Story:
    if corrected is None:
        return story
    kept = (*corrected.edited - {"text"}, "edited", "confidence", "url", "image", "toc", "extra")
    values = {name: getattr(corrected, name) for name in kept}
    for name in ("start", "end"):  # a story that was corrected without times may have gained some
        if values.get(name) is None:
            values.pop(name, None)
    return replace(story, **values)
