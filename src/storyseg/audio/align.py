"""Rough times for the user's own words: from recognised words (Tsunoo et al. 2.4), or from their cues."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from storyseg.audio.matching import Pair
from storyseg.audio.pauses import break_after
from storyseg.document import Document
from storyseg.transcript import Cue, Transcript
from storyseg.vocabulary import locate_words

_SLOWEST = 2.5  # times the usual length; beyond it, the speech holds more than the written words
_LONG_MISS = 30  # words


def split_words(cues: Sequence[Cue], times: np.ndarray | None = None) -> list[Cue]:
    """Return one cue per word. Each gets its share of `times`, a row of start and end per cue."""
    document = Document.of_transcript(Transcript(tuple(cues)))
    if times is not None:
        document = document.with_fields(start=times[:, 0], end=times[:, 1])
    words, offsets = locate_words(document.text)
    # Two words stay together if joining them again would add or drop a space, as in "iPhone手机".
    same_joint = np.diff(offsets) == np.diff(Document.of_texts(words).offsets[:-1])
    return list(document.cut(np.union1d(document.offsets[:-1], offsets[1:][same_joint])).transcript.cues)


def _weights(words: Sequence[Cue]) -> np.ndarray:
    """About how long each word takes to say, in letters. A digit is a word of its own."""
    return np.array([len(word.text) + 1 + 3 * sum(map(str.isdigit, word.text)) for word in words], float)


def borrow(words: Sequence[Cue], pairs: Sequence[Pair], heard_times: np.ndarray, end: float) -> np.ndarray:
    """Give matched words their partners' times, and fit the others between them, from 0 to `end`."""
    weights, breaks = _weights(words), break_after(words)
    ours, theirs = np.array(pairs).T
    times = np.zeros((len(words), 2))
    times[ours] = heard_times[theirs]
    usual = weights * np.diff(times[ours]).sum() / weights[ours].sum()
    for before, after in pairwise([-1, *ours.tolist(), len(words)]):
        if after == before + 1:
            continue
        low = times[before, 1] if before >= 0 else 0.0
        high = times[after, 0] if after < len(words) else end
        lengths, room = usual[before + 1 : after], max(high - low, 0)
        inner = before >= 0 and after < len(words)
        if room <= lengths.sum() * (_SLOWEST if inner else 1) + inner:
            lengths = weights[before + 1 : after] * room / weights[before + 1 : after].sum()
        stops = low + np.cumsum(lengths)
        # Spare time, such as an advert, goes before the first word or to the strongest break.
        cut = 0 if before < 0 else int(breaks[before:after].argmax()) if inner else len(lengths)
        stops[cut:] += room - lengths.sum()
        times[before + 1 : after] = np.column_stack([stops - lengths, stops])
    return times


def missed_words(pairs: Sequence[Pair], count: int) -> int:
    """Count the words that lie in long stretches with no match."""
    stretches = np.diff([-1, *(ours for ours, _ in pairs), count]) - 1
    return int(stretches[stretches > _LONG_MISS].sum())
