"""A programme's stories: a model's answer, a person's corrections and a corpus's reference alike."""

import math
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from itertools import accumulate, pairwise
from typing import Any, Literal, get_args, overload

from storyseg.document import Document, concatenate
from storyseg.speakers import Speaker, speakers_of
from storyseg.transcript import Timecode, Transcript

FORMAT_VERSION = 1  # of the JSON result; keys may be added within a version
Kind = Literal["story", "teaser", "commercial", "other"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Editable = Literal["title", "kind", "start", "end", "summary", "keywords", "text"]
EDITABLE: tuple[Editable, ...] = get_args(Editable)
HEADING: frozenset[Editable] = frozenset({"title", "keywords", "summary"})  # what a titler sets

_NO_SENTENCES = Document.of(())


@dataclass(frozen=True, slots=True)
class Story:
    """One story: a range of a document, and what is said about it.

    Attributes:
        title: It may be empty.
        start: Seconds, or None for untimed input.
        end: Seconds, or None if it is not known.
        sentences: A slice of the programme's `Document`. It is empty in a story from a chapter file.
        keywords: The most telling first.
        confidence: The chance that a story truly starts within 50 words of here, if the model has one.
        kind: `story`, `teaser`, `commercial` or `other`.
        summary: A sentence or two, if there is one.
        edited: The fields that a person set, which no later step changes.
        url: A chapter's link.
        image: The address of a chapter's picture.
        toc: False for a chapter that a player must not list.
        extra: Whatever else a chapter file said of it, under that format's keys.
        checksum: Of the fields as storyseg made them, by which a saved result shows later changes.
        unsure: The fields that came from a file with no record of edits, so that a person may have set them.
        foreign: Keys that another program added to it in a JSON result, which are written back.
    """

    title: str
    start: float | None = None
    end: float | None = None
    sentences: Document = _NO_SENTENCES
    keywords: tuple[str, ...] = ()
    confidence: float | None = None
    kind: Kind = "story"
    summary: str | None = None
    edited: frozenset[Editable] = frozenset()
    url: str | None = None
    image: str | None = None
    toc: bool = True
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)
    checksum: str = field(default="", compare=False, repr=False)
    unsure: frozenset[Editable] = field(default=frozenset(), compare=False, repr=False)
    foreign: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "sentences", Document.of(self.sentences))

    @classmethod
    def of(cls, sentences: Document, title: str = "", **fields: Any) -> "Story":
        """Return a story of these sentences, with their times."""
        start, end = float(sentences.rows["start"][0]), float(sentences.rows["end"].max())
        if math.isnan(start + end):
            return cls(title, None, None, sentences, **fields)
        return cls(title, start, end, sentences, **fields)

    @property
    def text(self) -> str:
        return " ".join(self.sentences.texts)

    @property
    def span(self) -> tuple[int, int] | None:
        """The first and past-the-last character in the input, where that was plain text."""
        spans = self.sentences.rows["span"]
        known = spans[spans[:, 0] >= 0]
        return (int(known[0, 0]), int(known[-1, 1])) if len(known) else None

    @property
    def speakers(self) -> tuple[Speaker, ...]:
        """Each named speaker with their talking time and words, the one who talks most first."""
        return speakers_of(self.sentences)

    def checksums(self) -> dict[str, str]:
        """Sum up each editable field and the outer sentences, so that a change in an editor can be told."""
        texts, speakers = self.sentences.texts, self.sentences.column("speaker")
        start, end = (None if time is None else float(time) for time in (self.start, self.end))
        words = self.text + "\n".join(filter(None, speakers))
        values = (self.title, self.kind, start, end, self.summary, tuple(self.keywords), words)
        spelt = (
            value if isinstance(value, str) else ascii(value) for value in (*values, texts[:1], texts[-1:])
        )
        sums = (zlib.crc32(text.encode(errors="replace")) >> 8 for text in spelt)
        return {
            name: f"{number:06x}" for name, number in zip((*EDITABLE, "first", "last"), sums, strict=True)
        }

    def sealed(self) -> "Story":
        """Return the story with the checksum of its fields as they now stand."""
        return replace(self, checksum="".join(self.checksums().values()))

    def to_dict(self) -> dict[str, Any]:
        """Return the story as the JSON result has it."""
        return {**self.head_dict(), "sentences": self.sentences.to_dicts()}

    def head_dict(self) -> dict[str, Any]:
        """Return `to_dict` without the sentences."""
        span = self.span
        speakers = [speaker._asdict() for speaker in self.speakers]
        optional = {"speakers": speakers, "url": self.url, "image": self.image, "extra": dict(self.extra)}
        return {
            "title": self.title,
            "keywords": list(self.keywords),
            "start": self.start,
            "end": self.end,
            "confidence": self.confidence,
            "kind": self.kind,
            "summary": self.summary,
            "span": span and list(span),
            **{key: value for key, value in optional.items() if value},
            **({} if self.toc else {"toc": False}),
            "edited": [name for name in EDITABLE if name in self.edited],
            **({"unsure": sorted(self.unsure)} if self.unsure else {}),
            "checksum": self.checksum or self.sealed().checksum,
            **self.foreign,
        }


@dataclass(frozen=True, slots=True)
class AgendaItem:
    """An item of the agenda that a programme was segmented by. One that never came up is not `found`."""

    title: str
    found: bool = True


@dataclass(frozen=True)
class Result:
    """The stories of one programme, in order. It can be iterated, indexed and sliced.

    Attributes:
        stories: Together they hold every sentence once.
        source: The name of the input.
        model: The model that ran, such as `multilingual` where `base` passed a text on to it.
        edited: Whether a person has changed or approved the stories.
        media: The path of the recording, if one is known.
        timecode: The broadcast timecode that second 0 stands for.
        language: An ISO 639-1 code, `und` if it could not be told, or None if it was not looked for.
        id: A programme's name in its corpus.
        group: The show that a programme of a corpus belongs to.
        extra: Whatever else a chapter file said of the programme, under that format's keys.
        agenda: The items of its agenda, if it has one. A story's title that is among them is a person's.
        foreign: Keys that another program added at the top of a JSON result, which are written back.
    """

    stories: tuple[Story, ...]
    source: str = ""
    model: str = ""
    edited: bool = False
    media: str | None = None
    timecode: Timecode | None = None
    language: str | None = None
    id: str = ""
    group: str | None = None
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)
    agenda: tuple[AgendaItem, ...] = ()
    foreign: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)

    def __iter__(self) -> Iterator[Story]:
        return iter(self.stories)

    def __len__(self) -> int:
        return len(self.stories)

    @overload
    def __getitem__(self, index: int) -> Story: ...

    @overload
    def __getitem__(self, index: slice) -> tuple[Story, ...]: ...

    def __getitem__(self, index: int | slice) -> Story | tuple[Story, ...]:
        return self.stories[index]

    @cached_property
    def document(self) -> Document:
        """Every sentence of the programme."""
        return concatenate([story.sentences for story in self.stories])

    @property
    def sentences(self) -> Document:
        """The document, by the name under which a story has its part."""
        return self.document

    @property
    def starts(self) -> list[int]:
        """The index in `document` of each story's first sentence."""
        return list(accumulate((len(story.sentences) for story in self.stories), initial=0))[:-1]

    @property
    def files(self) -> list[str]:
        """The paths of what the stories were made from, as they were given."""
        return [name for name in (self.source, self.media) if name]

    @property
    def timed(self) -> bool:
        return all(story.start is not None for story in self.stories)

    def on_agenda(self, story: Story) -> bool:
        """Tell whether a story has its title from the agenda, so that no titler may replace it."""
        return any(item.title == story.title for item in self.agenda)

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON result, as plain lists and dictionaries."""
        sentences = self.document.to_dicts()
        stories = [
            {**story.head_dict(), "sentences": sentences[first : first + len(story.sentences)]}
            for story, first in zip(self.stories, self.starts, strict=True)
        ]
        return {**self.head_dict(), "stories": stories}

    def head_dict(self) -> dict[str, Any]:
        """Return `to_dict` without the stories."""
        timecode = self.timecode
        agenda = [{"title": item.title, "found": item.found} for item in self.agenda]
        optional = {"id": self.id, "group": self.group, "extra": dict(self.extra), "agenda": agenda}
        return {
            "format_version": FORMAT_VERSION,
            "source": self.source,
            "model": self.model,
            "edited": self.edited,
            "media": self.media,
            "timecode": timecode
            and {
                "origin": timecode.origin,
                "fps": str(timecode.fps) if timecode.fps else None,
                "drop_frame": timecode.drop_frame,
            },
            "language": self.language,
            "count": len(self.stories),
            **({"lists_unsure": True} if self.model and not self.language else {}),
            **{key: value for key, value in optional.items() if value},
            **self.foreign,
        }

    def table(self) -> list[list[str]]:
        """Return a row of headings and a row per story, without any column that is empty throughout."""
        rows = [_cells(number, story) for number, story in enumerate(self.stories, 1)]
        names = [name for name in _COLUMNS if name == "Title" or any(row[name] for row in rows)]
        return [names, *([row[name] for name in names] for row in rows)]

    def _repr_html_(self) -> str:
        """Show a table in a notebook. The class keeps MathJax from reading dollar signs as formulas."""
        rows = [
            "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row)
            for tag, row in zip(["th"] + ["td"] * len(self), self.table(), strict=True)
        ]
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        return f'<table class="tex2jax_ignore mathjax_ignore">{body}</table>'


@dataclass(frozen=True, slots=True, kw_only=True)
class SavedTranscript(Transcript):
    """The words of a JSON result, with the result itself."""

    result: Result
    complete: bool  # its document holds all that was known of the sentences, so they need not be found again


_COLUMNS = ("#", "Start", "Length", "Words", "Confidence", "Kind", "Title")


def _cells(number: int, story: Story) -> dict[str, str]:
    start, end = story.start, story.end
    cells = (
        str(number),
        "" if start is None else short_clock(start),
        "" if start is None or end is None else short_clock(round(end - start)),
        str(story.sentences.word_counts.sum()) if story.sentences else "",
        "" if story.confidence is None else f"{story.confidence:.0%}",
        story.kind,
        story.title,
    )
    return dict(zip(_COLUMNS, cells, strict=True))


def short_clock(seconds: float) -> str:
    """Spell whole seconds as a player does: 4:05 or 1:04:05."""
    minutes, second = divmod(max(int(seconds), 0), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def slices(document: Document, starts: Sequence[int]) -> list[Document]:
    """Cut a document before each of `starts`, the first of which is 0."""
    return [document[first:stop] for first, stop in pairwise([*starts, len(document)])]
