"""Text without times. Where its lines break never matters."""

import re

from storyseg.readers.assemble import assemble
from storyseg.readers.labels import ends_sentence
from storyseg.readers.passage import Mark, Passage
from storyseg.transcript import Opening, Transcript

LONGEST_ROW = 120  # characters; no program wraps text wider

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n\s*")
_HYPHEN_AT_WRAP = re.compile(r"-(?<=\w-)\n(?=\w)(?!(?:and|or|und|oder|ja)\s)", re.IGNORECASE)
_BROKEN_OFF = re.compile(r"-(?<=\w-) ")


def parse_prose(text: str, name: str) -> Transcript:
    return assemble([parse_plain(text)], name, prose=True)


def parse_plain(text: str) -> Passage:
    """Blank lines part paragraphs, unless they stand between the rows of double-spaced text."""
    text = text.strip()
    wrapped = "-\n" in text and max(map(len, text.split("\n"))) <= LONGEST_ROW
    if wrapped and 10 * len(_BROKEN_OFF.findall(text)) <= text.count("-"):
        text = _HYPHEN_AT_WRAP.sub("-", text)
    breaks = [blank.span() for blank in _BLANK_LINE.finditer(text)]
    short = len(text) < LONGEST_ROW * (len(breaks) + 1)
    if short and 2 * sum(ends_sentence(text, begin) for begin, _ in breaks) < len(breaks) - 1:
        return Passage(_BLANK_LINE.sub("\n", text))
    return Passage(text, marks=[Mark(stop, opens=Opening.SENTENCE) for _, stop in breaks])
