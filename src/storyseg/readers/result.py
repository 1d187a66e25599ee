"""A JSON result, as storyseg, the review page or a person with an editor left it."""

import re
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from storyseg.document import Document
from storyseg.errors import InputError
from storyseg.outputs import content_digest, read_record
from storyseg.readers.assemble import finish
from storyseg.readers.documents import parse_json
from storyseg.readers.edits import changed_parts, opening_words, untracked, with_changes
from storyseg.readers.times import MAX_SECONDS
from storyseg.story import (
    FORMAT_VERSION,
    KINDS,
    AgendaItem,
    Editable,
    Kind,
    Result,
    SavedTranscript,
    Story,
)
from storyseg.transcript import Cue, Opening, Timecode

_Seconds = Annotated[float, Meta(ge=-MAX_SECONDS, le=MAX_SECONDS)]
_Share = Annotated[float, Meta(ge=0, le=1)]
_Offset = Annotated[int, Meta(ge=0, le=2**53)]
_RATE = re.compile(r"[1-9]\d{0,8}(/[1-9]\d{0,8}|\.\d{1,15})?")
_OPENINGS = {opening.name.lower(): int(opening) for opening in Opening}
_EVERYTHING: frozenset[Editable] = frozenset({"title", "kind", "start", "end"})
_JSON_PATH = re.compile(r"\.(stories|sentences)\[(\d+)\]")


class _Sentence(Struct, gc=False):
    text: str
    start: _Seconds | None = None
    end: _Seconds | None = None
    speaker: str | None = None
    probability: _Share | None = None
    pause: _Seconds | None = None
    opens: Literal["sentence", "turn", "story"] = "sentence"
    certainty: _Share = 1.0
    span: tuple[_Offset, _Offset] | None = None


class _Story(Struct):
    title: str | None = None
    keywords: tuple[str, ...] | None = None
    start: _Seconds | None = None
    end: _Seconds | None = None
    confidence: _Share | None = None
    kind: Kind | Literal[""] | None = None
    summary: str | None = None
    url: str | None = None
    image: str | None = None
    toc: bool = True
    extra: Any = None
    edited: frozenset[Editable] | bool | None = None
    unsure: frozenset[Editable] | None = None
    automatic: dict[str, Any] | None = None
    checksum: str | None = None
    sentences: list[_Sentence] | None = None


class _Timecode(Struct):
    origin: _Seconds | None = None
    fps: str | int | float | None = None
    drop_frame: bool | None = None

    def __post_init__(self) -> None:
        if self.fps is not None and not _RATE.fullmatch(str(self.fps)):
            raise ValueError(f'\'fps\' must be a rate such as "25" or "30000/1001", not {self.fps!r:.40}')


class _Result(Struct):
    stories: list[_Story]
    source: str | None = None
    model: str | None = None
    edited: bool | None = None
    media: str | None = None
    timecode: _Timecode | None = None
    language: str | None = None
    count: int | None = None
    lists_unsure: bool = False
    id: str | int | None = None
    group: str | None = None
    agenda: tuple[AgendaItem, ...] | None = None
    extra: Any = None


def parse_result(text: str, name: str) -> Result:
    return result_from_dict(parse_json(text, name), name)


def result_from_dict(data: Any, name: str) -> Result:
    """Check and convert parsed JSON. Unknown keys are carried along, and only `stories` must be there."""
    if not isinstance(data, dict) or "stories" not in data:
        raise InputError(f"{name}: is not a storyseg result: it has no 'stories'")
    if (version := data.get("format_version", FORMAT_VERSION)) != FORMAT_VERSION:
        raise InputError(f"{name}: has format_version {version!r}, and this storyseg reads {FORMAT_VERSION}")
    try:
        saved = msgspec.convert(data, _Result)
        stories = _stories(saved)
    except ValueError as error:
        raise InputError(f"{name}: {_in_plain_words(str(error))}") from error
    clock = saved.timecode
    rate = Fraction(str(clock.fps)) if clock and clock.fps else None
    return Result(
        tuple(
            replace(story, foreign=_foreign(written, _Story, "span", "speakers"))
            for story, written in zip(stories, data["stories"], strict=True)
        ),
        foreign=_foreign(data, _Result, "format_version"),
        source=saved.source or "",
        model=saved.model or "",
        edited=any(story.edited for story in stories),
        media=saved.media,
        timecode=Timecode(clock.origin or 0.0, rate, bool(clock.drop_frame)) if clock else None,
        language=saved.language or None,
        id=str(saved.id or ""),
        group=saved.group,
        agenda=saved.agenda or (),
        extra=saved.extra if isinstance(saved.extra, dict) else {},
    )


def _foreign(data: dict[str, Any], known: type[Struct], *derived: str) -> dict[str, Any]:
    """Return the keys that storyseg neither reads nor works out afresh."""
    return {key: value for key, value in data.items() if key not in (*known.__struct_fields__, *derived)}


def saved_transcript(data: Any, name: str) -> SavedTranscript:
    """Return a result's words as a transcript in which each sentence stays one."""
    result = result_from_dict(data, name)
    tidy = [Cue(" ".join(s.text.split()), s.start, s.end, s.speaker, s.opens) for s in result.document]
    if not (cues := [cue for cue in tidy if cue.text]):
        raise InputError(f"{name}: holds chapters without their sentences, so it is not a transcript")
    read = finish(cues, name, timecode=result.timecode)
    # A result without a language has kept no pauses, and a person's changes may call for new sentences.
    whole = result.document
    complete = bool(result.language) and [c.text for c in cues] == whole.texts and read.timed == whole.timed
    return SavedTranscript(read.cues, read.speech_times, read.timecode, result=result, complete=complete)


def _stories(saved: _Result) -> tuple[Story, ...]:
    if not saved.stories:
        raise ValueError("has no stories")
    sentences = [sentence for story in saved.stories for sentence in story.sentences or ()]
    document = Document.of_texts(
        [sentence.text for sentence in sentences],
        opens=[_OPENINGS[sentence.opens] for sentence in sentences],
        span=[sentence.span or (-1, -1) for sentence in sentences] or -1,
        **{
            field: [getattr(sentence, field) for sentence in sentences]
            for field in ("start", "end", "speaker", "probability", "pause", "certainty")
        },
    )
    stories, first = [], 0
    for number, story in enumerate(saved.stories, 1):
        stop = first + len(story.sentences or ())
        stories.append(_story(story, document[first:stop]))
        first = stop
        if stories[-1].start is None and not story.sentences:
            raise ValueError(f"story {number}: has neither a start nor sentences")
    starts = [story.start for story in stories]
    if None in starts and set(starts) != {None}:
        raise ValueError(f"story {starts.index(None) + 1} has no start, though others have one")
    return _with_edits(stories, saved)


def _story(saved: _Story, sentences: Document) -> Story:
    own = saved.sentences or []
    start = own[0].start if saved.start is None and own else saved.start
    end = max((s.end for s in own if s.end is not None), default=None) if saved.end is None else saved.end
    return Story(
        saved.title or "",
        start,
        end,
        sentences,
        saved.keywords or (),
        saved.confidence,
        saved.kind or "story",
        saved.summary,
        url=saved.url,
        image=saved.image,
        toc=saved.toc,
        extra=saved.extra if isinstance(saved.extra, dict) else {},
    )


def _with_edits(stories: list[Story], saved: _Result) -> tuple[Story, ...]:
    """Note the fields that a person set: those that are listed, and those that their checksum gives away."""
    tracked, noted = any(story.checksum for story in saved.stories), []
    # Release 0.2.0 gave checksums to a result of 0.1.0, which has no language, whoever had typed its titles.
    sealed_blindly = bool(saved.model) and not saved.language and not saved.lists_unsure
    cleared = False  # a title was emptied on the review page: a change, though nothing was typed
    for story, written in zip(stories, saved.stories, strict=True):
        listed = _EVERYTHING if written.edited is True else frozenset(written.edited or ())
        story = replace(story, edited=listed)
        automatic = _set_by_page(story, written)
        story = replace(story, unsure=(written.unsure or frozenset()) - automatic)
        cleared |= "title" in automatic
        if written.checksum:
            story = untracked(story, automatic) if sealed_blindly else story
            story = with_changes(story, written.checksum, automatic)
        elif written.edited is None and not tracked:
            story = untracked(story)
        elif written.edited is None or listed:  # typed in among storyseg's own, or added on the review page
            typed = untracked(story, automatic).unsure
            typed |= set() if story.kind == "story" else {"kind"}
            story = replace(story, edited=(listed or _EVERYTHING) | typed)
        noted.append(story.sealed())
    # It was approved as it stood, a story was deleted, or it does not say what was changed.
    approved = (saved.edited and not cleared) or saved.count not in (None, len(noted))
    if approved and not any(story.edited for story in noted):
        return _all_edited(noted)
    return tuple(noted)


def _set_by_page(story: Story, written: _Story) -> set[str]:
    """Return the fields that the review page changed by itself, and that are still as it left them."""
    if written.automatic is not None:
        values = {"title": story.title, "keywords": list(story.keywords), "summary": story.summary}
        return {name for name, value in written.automatic.items() if values.get(name) == value}
    # A page of 0.2.0 does not say. It titles a new story by its first words, and drops keywords that leave.
    if not story.edited & {"start", "end"}:
        return set()
    if not written.checksum:
        return {"title"} if story.title == opening_words(story) else set()
    text = story.text.lower()
    moved = changed_parts(story, written.checksum) & {"first", "last"}
    return {"keywords"} if moved and all(keyword.lower() in text for keyword in story.keywords) else set()


def with_recorded_edits(result: Result, path: Path) -> Result:
    """A result of the first release cannot tell what was changed in it, but its record tells whether."""
    if result.language is None and not result.edited and (record := read_record(path)):
        if not record.covers(content_digest(path)):
            return replace(result, stories=_all_edited(result), edited=True)
        if record.origin.recipe:  # it is as `segment` wrote it
            return replace(result, stories=tuple(replace(story, unsure=frozenset()) for story in result))
    return result


def _all_edited(stories: Iterable[Story]) -> tuple[Story, ...]:
    """A summary that is known to be storyseg's is left out, so that it goes when its story changes."""
    return tuple(replace(s, edited=_EVERYTHING | (s.unsure & {"summary"})).sealed() for s in stories)


def _in_plain_words(message: str) -> str:
    """Turn "fault - at `$.stories[0].start`" into "story 1: start: fault", counting as a person does."""
    fault, _, path = message.partition(" - at `$")
    nouns = {"stories": "story", "sentences": "sentence"}
    place = _JSON_PATH.sub(lambda step: f".{nouns[step[1]]} {int(step[2]) + 1}", path.rstrip("`"))
    if place.endswith(".kind"):
        fault += f": choose one of {', '.join(KINDS)}"
    return ": ".join([*filter(None, place.split(".")), fault[:200]])
