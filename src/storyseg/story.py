"""The result of segmenting a programme."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from storyseg.transcript import Sentence, Timecode

Kind = Literal["story", "teaser", "commercial", "other"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True, slots=True)
class Story:
    """One story. Times are seconds, or None for untimed input.

    A story read from a chapter file has times and a title, and no sentences.
    """

    title: str
    start: float | None = None
    end: float | None = None
    sentences: tuple[Sentence, ...] = ()
    keywords: tuple[str, ...] = ()
    confidence: float | None = None  # that a story starts here
    kind: Kind = "story"

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)


@dataclass(frozen=True, slots=True)
class Result:
    """The stories of one programme, in order."""

    stories: tuple[Story, ...]
    source: str = ""
    model: str = ""
    edited: bool = False  # a person has changed it
    media: str | None = None  # the path of the recording, if one is known
    timecode: Timecode | None = None

    def __iter__(self) -> Iterator[Story]:
        return iter(self.stories)

    def __len__(self) -> int:
        return len(self.stories)

    def __getitem__(self, index: int) -> Story:
        return self.stories[index]

    @property
    def timed(self) -> bool:
        return all(story.start is not None for story in self.stories)

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        return tuple(sentence for story in self.stories for sentence in story.sentences)
