"""What every format's parser gives: text that may still hold labels, marks and repeats."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from storyseg.transcript import Opening


class Mark(NamedTuple):
    """A place in a passage's text where a new time, speaker or unit begins."""

    offset: int
    start: float | None = None
    end: float | None = None
    speaker: str | None = None  # None leaves the speaker as it was; NOBODY ends a named turn
    opens: Opening = Opening.NOTHING


class Passage(NamedTuple):
    """A caption, a recogniser's segment or a whole plain text. Rows are parted by line breaks."""

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    opens: Opening = Opening.NOTHING
    marks: Sequence[Mark] = ()


NOBODY = ""


def join_pieces(pieces: Sequence[Passage], start: float | None = None, end: float | None = None) -> Passage:
    """Join words or pieces of words, which carry their own spaces, and mark where each begins."""
    marks, offset = [], 0
    for piece in pieces:
        marks.append(Mark(offset, piece.start, piece.end, piece.speaker, piece.opens))
        offset += len(piece.text)
    speaker = next((piece.speaker for piece in pieces if piece.speaker), None)
    return Passage("".join([piece.text for piece in pieces]), start, end, speaker, marks=marks)


def retime(passage: Passage, clock: Callable[[float], float]) -> Passage:
    """Return the passage with `clock` applied to each of its times."""

    def moved(time: float | None) -> float | None:
        return None if time is None else round(clock(time), 3)

    marks = [Mark(mark.offset, moved(mark.start), moved(mark.end), *mark[3:]) for mark in passage.marks]
    return passage._replace(start=moved(passage.start), end=moved(passage.end), marks=marks)
