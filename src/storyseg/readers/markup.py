"""The tags and entities inside a caption."""

import re

from storyseg.readers.passage import Passage, join_pieces
from storyseg.readers.times import CLOCK, clock_seconds

_STYLE = re.compile(
    r"<r[tp]>[^<]*|</v>|</?(?:[ibus]|em|strong|ruby|r[tp]|c(?:\.[^<>\s]*)?)>"
    r"|</?(?:font|span|lang|[ibu](?=\.))(?:[ .][^<>]{0,300})?>|\{\\[^{}]{0,300}\}|\{/?[ibu]\}",
    re.IGNORECASE,
)
_BREAK = re.compile(r"<br ?/?>|\\N|\\h|\[br\]", re.IGNORECASE)
_VOICE_OR_TIME = re.compile(rf"<(?:[vV](?:\.[^<>\s]*)?(?:\s([^<>]{{0,300}}))?|({CLOCK}))>")
_ENTITY = re.compile(r"&(?:\w{2,8}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});")


def unescape(text: str) -> str:
    """Replace complete entities only, since many producers leave `&` bare."""
    if "&" not in text:
        return text
    import html

    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def caption(text: str, start: float | None, end: float | None, speaker: str | None = None) -> Passage:
    """Drop styling, and keep voices and word times. A `<` that opens no known tag is text."""
    if "<" in text or "{" in text or "\\" in text or "[" in text:
        text = _BREAK.sub(lambda found: " " if found[0] in r"\h \H" else "\n", _STYLE.sub("", text))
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
