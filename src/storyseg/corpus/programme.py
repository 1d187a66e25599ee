"""A programme whose stories are known."""

from dataclasses import dataclass

from storyseg.story import Kind
from storyseg.transcript import Cue, Recording, Transcript


@dataclass(frozen=True, slots=True)
class Segment:
    """One reference story. It has at least one cue."""

    cues: tuple[Cue, ...]
    title: str | None = None
    kind: Kind | None = None


@dataclass(frozen=True, slots=True)
class Programme:
    """An article is a programme of one segment."""

    id: str
    segments: tuple[Segment, ...]
    language: str | None = None
    group: str | None = None  # the show
    recording: Recording | None = None
    speech_times: bool = False

    @property
    def transcript(self) -> Transcript:
        """The programme as a model meets it, with nothing to show where its stories start."""
        return Transcript(tuple(cue for segment in self.segments for cue in segment.cues), self.speech_times)
