"""From cues to sentences. The edge of a cue means nothing unless the cue says that it does."""

import re
from collections.abc import Sequence
from itertools import pairwise, repeat

import numpy as np

from storyseg.text.sentence_ends import sentence_ends
from storyseg.text.words import UNSPACED, WIDE_MARKS
from storyseg.transcript import Cue, Opening, Sentence, Transcript

_SPOKEN = re.compile(r"[^\W_]")
_JOINS_WITHOUT_SPACE = re.compile(f"[{UNSPACED}{WIDE_MARKS}]{{2}}")


def split_sentences(transcript: Transcript) -> list[Sentence]:
    """Return sentences that hold every word of the transcript once, in order."""
    cues = transcript.cues
    if not cues:
        return []
    text, cue_starts = _join(cues)
    openings = _openings(cues, cue_starts)
    marked = {end + (text[end : end + 1] == " ") for end in sentence_ends(text)}
    starts = _with_words(text, sorted(marked | openings.keys()))
    texts = [text[start:end].rstrip(" ") for start, end in pairwise([*starts, len(text)])]
    first_cues = np.searchsorted(cue_starts, starts, side="right") - 1
    begins, ends, pauses = _times(transcript, cue_starts, np.array(starts), texts)
    speakers = [cues[index].speaker for index in first_cues.tolist()]
    opens = [openings.get(start, Opening.SENTENCE) for start in starts]
    return list(map(Sentence, texts, begins, ends, speakers, repeat(None), pauses, opens))


def _join(cues: Sequence[Cue]) -> tuple[str, np.ndarray]:
    """Return the whole text, and the offset of each cue in it."""
    pieces = [
        cue.text if _JOINS_WITHOUT_SPACE.match(cue.text[-1] + following.text[0]) else cue.text + " "
        for cue, following in pairwise(cues)
    ]
    return "".join(pieces) + cues[-1].text, np.cumsum([0, *map(len, pieces)])


def _openings(cues: Sequence[Cue], cue_starts: np.ndarray) -> dict[int, Opening]:
    """Map an offset to what the source says begins there."""
    openings = {0: max(cues[0].opens, Opening.SENTENCE)}
    for (before, cue), start in zip(pairwise(cues), cue_starts[1:].tolist(), strict=True):
        if cue.speaker != before.speaker:
            openings[start] = max(cue.opens, Opening.TURN)
        elif cue.opens:
            openings[start] = cue.opens
    return openings


def _with_words(text: str, starts: list[int]) -> list[int]:
    """Drop the starts that would make a sentence of punctuation alone."""
    spoken = [start for start, end in pairwise([*starts, len(text)]) if _SPOKEN.search(text, start, end)]
    return [0, *spoken[1:]]


def _times(
    transcript: Transcript, cue_starts: np.ndarray, starts: np.ndarray, texts: list[str]
) -> tuple[Sequence[float | None], ...]:
    """Return each sentence's start, end and the pause before it. A cue's time is shared by length."""
    unknown = [None] * len(texts)
    if not transcript.timed:
        return unknown, unknown, unknown
    begin, end, size = np.array([(cue.start, cue.end, len(cue.text)) for cue in transcript.cues]).T

    def clock(offsets: np.ndarray, cue: np.ndarray) -> np.ndarray:
        share = np.minimum((offsets - cue_starts[cue]) / size[cue], 1)
        return np.round(begin[cue] + share * (end[cue] - begin[cue]), 3)

    stops = starts + [len(text) for text in texts]
    first = np.searchsorted(cue_starts, starts, side="right") - 1
    begins = clock(starts, first)
    ends = np.maximum(clock(stops, np.searchsorted(cue_starts, stops, side="left") - 1), begins)
    if not transcript.speech_times:
        return begins.tolist(), ends.tolist(), unknown
    silence = np.maximum(begin - np.r_[begin[0], np.maximum.accumulate(end)[:-1]], 0)
    pauses = np.where(starts == cue_starts[first], silence[first], 0).round(3)
    return begins.tolist(), ends.tolist(), pauses.tolist()
