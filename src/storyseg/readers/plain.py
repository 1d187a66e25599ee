"""Text without times. Where its lines break never matters."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from storyseg.readers.assemble import finish
from storyseg.readers.labels import judge_prose
from storyseg.readers.passage import Mark, Passage, Span, ends_sentence
from storyseg.readers.speech import UNSEEN, Speech
from storyseg.transcript import Opening, Transcript

if TYPE_CHECKING:
    import numpy as np

LONGEST_ROW = 120  # characters; no program wraps text wider

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n\s*")
_HYPHEN_AT_WRAP = re.compile(r"-(?<=\w-)\n(?=\w)(?!(?:and|or|und|oder|ja)\s)", re.IGNORECASE)
_BROKEN_OFF = re.compile(r"-(?<=\w-) ")


def parse_prose(
    text: str, name: str, places: "np.ndarray | None" = None, *, verbatim: bool = False
) -> Transcript:
    """Read prose or a dialogue.

    Args:
        text: The text, with `\\n` line ends.
        name: What messages call it.
        places: Where each of its visible characters is in the input. Those of the cues are kept.
        verbatim: Take nothing for a speaker's label, a sound or a captioner's mark.
    """
    passage = _paragraphs(text)
    speech = Speech(None if verbatim else judge_prose(passage.text), prose=True)
    transcript = finish(speech.push(passage), name)
    if places is not None and speech.removed:
        places = places[_visible(passage.text, speech.removed)[_visible(passage.text)]]
    return replace(transcript, places=places)


def visible_places(text: str, without: Sequence[Span] = ()) -> "np.ndarray":
    """Return the offset of each character that a cue can hold, spaces apart, outside the given spans."""
    return _visible(text, without).nonzero()[0].astype("int32" if len(text) < 2**31 else "int64")


def _visible(text: str, without: Sequence[Span] = ()) -> "np.ndarray":
    import numpy as np

    from storyseg.vocabulary import code_points

    codes = code_points(text)
    visible: np.ndarray = codes > ord(" ")
    if not text.isascii() or "\x7f" in text:
        others = "".join(map(chr, np.flatnonzero(np.bincount(codes[codes > ord("~")]) > 0).tolist()))
        for hidden in re.findall(rf"\s|{UNSEEN}", others):
            visible &= codes != ord(hidden)
    for begin, stop in without:
        visible[begin:stop] = False
    return visible


def _paragraphs(text: str) -> Passage:
    """Blank lines part paragraphs, unless they stand between the rows of double-spaced text."""
    text = text.strip()
    if "\n" not in text:
        return Passage(text)
    wrapped = _HYPHEN_AT_WRAP.search(text) and max(map(len, text.split("\n"))) <= LONGEST_ROW
    if wrapped and 10 * len(_BROKEN_OFF.findall(text)) <= text.count("-"):
        text = _HYPHEN_AT_WRAP.sub("-", text)
    breaks = [blank.span() for blank in _BLANK_LINE.finditer(text)]
    short = len(text) < LONGEST_ROW * (len(breaks) + 1)
    if short and 2 * sum(ends_sentence(text, begin) for begin, _ in breaks) < len(breaks) - 1:
        return Passage(_BLANK_LINE.sub("\n", text))
    return Passage(text, marks=[Mark(stop, opens=Opening.SENTENCE) for _, stop in breaks])
