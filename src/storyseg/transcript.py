"""What a reader gives, and the sentences that every later step works on."""

from dataclasses import dataclass, field
from enum import IntEnum
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np


class Opening(IntEnum):
    """What the source itself says begins at a place. Each level implies those below it."""

    NOTHING = 0
    SENTENCE = 1
    TURN = 2  # another speaker, or a captioner's >>
    STORY = 3  # a captioner's >>>


class Cue(NamedTuple):
    """A run of spoken words as the source has it: a caption, a paragraph or one timed word.

    `text` is never empty, and has single spaces and no markup. Times are seconds.
    """

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    opens: Opening = Opening.NOTHING


@dataclass(frozen=True, slots=True)
class Timecode:
    """The broadcast timecode that second 0 stands for."""

    origin: float = 0.0  # seconds on the timecode's clock, such as 36000 for 10:00:00:00
    fps: Fraction | None = None
    drop_frame: bool = False


@dataclass(frozen=True, slots=True)
class Transcript:
    """Cues in spoken order. Either all of them have a start and an end, or none has."""

    cues: tuple[Cue, ...]
    speech_times: bool = False  # times follow the speech, so a gap between cues is a real pause
    timecode: Timecode | None = None
    # For plain text: the offset in the input of each character of the cues that is not a space.
    places: "np.ndarray | None" = field(default=None, compare=False, repr=False)

    @property
    def timed(self) -> bool:
        return bool(self.cues) and self.cues[0].start is not None


@dataclass(frozen=True, slots=True)
class Recording:
    """One audio track of a media file."""

    path: Path
    track: int | None = None  # counted from 0; None is the track that the file flags as its default


class Sentence(NamedTuple):
    """One sentence, spelt as the input has it."""

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    probability: float | None = None  # that a story starts here; set in a result
    pause: float | None = None  # seconds of silence before it; None where times do not tell
    opens: Opening = Opening.SENTENCE
    certainty: float = 1.0  # that a sentence starts here; below 1 where that was predicted
    span: tuple[int, int] | None = None  # its characters in the input, where that was plain text
