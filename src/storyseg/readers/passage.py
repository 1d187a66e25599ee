"""What every format's parser gives: text without markup, which may still hold labels and repeats."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from storyseg.readers.times import CLOCK, clock_seconds
from storyseg.transcript import Opening

NOBODY = ""
SENTENCE_END = tuple('.?!…。？！"”’)]♪>-')

Span = tuple[int, int]  # the first character of a piece of text, and the one past its last

_STYLE = re.compile(
    r"<r[tp]>[^<]*|</v>|</?(?:[ibus]|em|strong|ruby|r[tp]|c(?:\.[^<>\s]*)?)>"
    r"|</?(?:font|span|lang|[ibu](?=\.))(?:[ .][^<>]{0,300})?>|\{\\[^{}]{0,300}\}|\{/?[ibu]\}",
    re.IGNORECASE,
)
# SubStation's \N survives in converted files. It is a break only where it cannot be part of a path.
_BREAK = re.compile(r"(?i:<br ?/?>|\[br\])|(?<=[,?!])\\N|(?<=\w\.)\\N|\\N(?=[A-Z][a-z]|[\s-])")
_VOICE_OR_TIME = re.compile(rf"<(?:[vV](?:\.[^<>\s]*)?(?:\s([^<>]{{0,300}}))?|({CLOCK}))>")
_VOICE_AND_WORDS = re.compile(r"<v ([\w.-]+(?: [\w.-]+){0,5})>([^<&{\\\[]*)(?:</v>)?")  # and no other markup
_ENTITY = re.compile(r"&(?:\w{2,8}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});")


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


def ends_sentence(text: str, offset: int) -> bool:
    """Say whether a sentence may begin at `offset`."""
    before = text[max(offset - 80, 0) : offset].rstrip()
    return not before or before.endswith(SENTENCE_END)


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


def unescape(text: str) -> str:
    """Replace complete entities only, since many producers leave `&` bare."""
    if "&" not in text:
        return text
    import html

    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def caption(text: str, start: float | None, end: float | None, speaker: str | None = None) -> Passage:
    """Drop styling, and keep voices and word times. A `<` that opens no known tag is text."""
    if voiced := _VOICE_AND_WORDS.fullmatch(text):
        return Passage(voiced[2], start, end, voiced[1])
    if "{\\" in text:  # the cue comes from SubStation
        text = text.replace("\\N", "\n").replace("\\h", " ")
    if "<" in text or "{" in text or "\\" in text or "[" in text:
        text = _BREAK.sub("\n", _STYLE.sub("", text))
    first, *rest = _VOICE_OR_TIME.split(text) if "<" in text else (text,)
    if not rest:
        return Passage(unescape(text), start, end, speaker)
    pieces = [Passage(unescape(first), speaker=speaker)] if first else []
    for voice, time, words in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        name = " ".join(unescape(voice).split()) if voice else None
        pieces.append(Passage(unescape(words), clock_seconds(time) if time else None, None, name or None))
    if len(pieces) == 1 and pieces[0].start is None:
        return Passage(pieces[0].text, start, end, pieces[0].speaker or speaker)
    return join_pieces(pieces, start, end)._replace(speaker=pieces[0].speaker or speaker)
