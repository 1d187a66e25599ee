"""Who speaks in some sentences, and for how long."""

from typing import NamedTuple

import numpy as np

from storyseg.document import Document


class Speaker(NamedTuple):
    """One speaker's part in a story."""

    name: str
    seconds: float | None  # talking time, or None for untimed input
    words: int


def speakers_of(sentences: Document) -> tuple[Speaker, ...]:
    """Return the named speakers, the one who talks most first."""
    if len(sentences.speakers) == 1:  # as in most transcripts, which name none
        return ()
    numbers, found = sentences.rows["speaker"], []
    for number in dict.fromkeys(numbers.tolist()):
        if name := sentences.speakers[number]:
            own = numbers == number
            starts, ends = sentences.rows["start"][own], sentences.rows["end"][own]
            seconds = _covered(starts, ends) if sentences.timed else None
            found.append(Speaker(name, seconds, int(sentences.word_counts[own].sum())))
    return tuple(sorted(found, key=lambda speaker: (-(speaker.seconds or 0), -speaker.words)))


def _covered(starts: np.ndarray, ends: np.ndarray) -> float:
    """Return the length of the union of some intervals, which may overlap or be out of order."""
    order = np.argsort(starts, kind="stable")
    starts, ends = starts[order], ends[order]
    reached = np.append(-np.inf, np.maximum.accumulate(ends)[:-1])
    return round(float(np.maximum(ends - np.maximum(starts, reached), 0).sum()), 3)
