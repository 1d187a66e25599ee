"""Times for words, with each real pause between the right two.

Rough times come from recognised words (Tsunoo et al. 2.4), or from cues. They are read on a clock that runs
only during speech. A pause is one instant on that clock, and the best edge between words is moved onto it.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from storyseg.audio.matching import Pair
from storyseg.document import Document
from storyseg.transcript import Cue, Transcript
from storyseg.vocabulary import locate_words

_SLOWEST = 2.5  # times the usual length; beyond it, the speech holds more than the written words
_LONG_MISS = 30  # words

_LEAD_IN = 0.1  # seconds of silence that a word takes with it, and a quarter of the pause at most
_TICK = 1e-4
_CLOSERS = "\"'”’»)]」』）"
_STOPS, _COMMAS = tuple(".?!…؟।。？！"), tuple(",;:—،，、；：")


def split_words(cues: Sequence[Cue], times: np.ndarray | None = None) -> list[Cue]:
    """Return one cue per word. Each gets its share of `times`, a row of start and end per cue."""
    document = Document.of_transcript(Transcript(tuple(cues)))
    words, offsets = locate_words(document.text)
    # Two words stay together if joining them again would add or drop a space, as in "iPhone手机".
    same_joint = np.diff(offsets) == np.diff(Document.of_texts(words).offsets[:-1])
    starts = np.union1d(document.offsets[:-1], offsets[1:][same_joint])
    pieces = document.cut(starts)
    if times is not None:
        owners, weights = document.sentences_at(starts), _weights(pieces.texts)
        totals = np.bincount(owners, weights)
        done = np.cumsum(weights) - (np.cumsum(totals) - totals)[owners]
        shares = np.column_stack([done - weights, done]) / totals[owners, None]
        begins, ends = (times[owners, :1] + shares * np.diff(times)[owners]).T
        pieces = pieces.with_fields(start=begins, end=ends)
    return list(pieces.transcript.cues)


def _weights(words: Sequence[str]) -> np.ndarray:
    """About how long each word takes to say, in letters. A digit is a word of its own."""
    return np.array([len(word) + 1 + 3 * sum(map(str.isdigit, word)) for word in words], float)


def borrow(words: Sequence[Cue], pairs: Sequence[Pair], heard_times: np.ndarray, end: float) -> np.ndarray:
    """Give matched words their partners' times, and fit the others between them, from 0 to `end`."""
    weights, breaks = _weights([word.text for word in words]), break_after(words)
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


class SpeechClock:
    """Seconds of speech since the start of a recording."""

    def __init__(self, spans: Sequence[Sequence[float]] | np.ndarray) -> None:
        starts, stops = np.array(sorted(map(tuple, spans))).T
        stops = np.maximum.accumulate(stops)
        apart = starts[1:] > stops[:-1]
        self.starts, self.stops = starts[np.r_[True, apart]], stops[np.r_[apart, True]]
        self.pauses = np.r_[0, np.cumsum(self.stops - self.starts)]  # with the two outer silences

    def read(self, times: np.ndarray) -> np.ndarray:
        edges = np.column_stack([self.starts, self.stops]).ravel()
        return np.interp(times, edges, np.repeat(self.pauses, 2)[1:-1])

    def real(self, readings: np.ndarray, after_pause: bool) -> np.ndarray:
        nudged = readings + (_TICK / 4 if after_pause else -_TICK / 4)
        span = np.clip(np.searchsorted(self.pauses, nudged) - 1, 0, len(self.starts) - 1)
        return np.clip(self.starts[span] + readings - self.pauses[span], self.starts[span], self.stops[span])


def break_after(words: Sequence[Cue]) -> np.ndarray:
    """How strongly the text suggests a pause after each word: 1, 0.5 or 0."""
    texts = [word.text.rstrip(_CLOSERS) for word in words]
    marks = [1.0 if text.endswith(_STOPS) else 0.5 * text.endswith(_COMMAS) for text in texts]
    opened = [bool(b.opens) or a.speaker != b.speaker for a, b in pairwise(words)]
    return np.maximum(marks, [*opened, True])


def fit_to_speech(words: Sequence[Cue], readings: np.ndarray, clock: SpeechClock, slack: float) -> list[Cue]:
    """Time the words, given a rough start and end for each on the clock, and how rough they are."""
    begins, ends = readings.T
    ends = np.minimum(ends, np.r_[begins[1:], np.inf])
    # Neighbours share an edge, unless there is speech between them that the text does not have.
    shared = begins[1:] - ends[:-1] < slack + 0.3
    first = np.r_[0, np.cumsum(2 - shared)]
    edges = np.zeros(first[-1] + 2)
    edges[first] = begins
    edges[first + 1] = np.where(np.r_[shared, False], (ends + np.r_[begins[1:], 0]) / 2, ends)
    favour = np.ones(len(edges))
    favour[first + 1] = np.where(np.r_[shared, False], break_after(words), 1)
    ticks = _TICK * np.arange(len(edges))
    edges = _snap(np.maximum.accumulate(edges - ticks) + ticks, favour * slack, clock, 1.5 * slack + 0.3)

    begins = clock.real(edges[first], after_pause=True)
    ends = np.maximum(clock.real(edges[first + 1], after_pause=False), begins)
    begins = begins - np.clip((begins - np.r_[0, ends[:-1]]) / 4, 0, _LEAD_IN)
    times = zip(words, begins.round(3).tolist(), ends.round(3).tolist(), strict=True)
    return [Cue(word.text, begin, end, word.speaker, word.opens) for word, begin, end in times]


def _snap(edges: np.ndarray, favour: np.ndarray, clock: SpeechClock, reach: float) -> np.ndarray:
    """Let each pause, longest first, take the best edge within reach. The other edges follow."""
    lengths = np.r_[np.inf, clock.starts[1:] - clock.stops[:-1], np.inf]
    lows, highs = np.searchsorted(edges, [clock.pauses - reach, clock.pauses + reach]).tolist()
    served, taken = [-1, len(lengths)], [-1, len(edges)]  # pauses and their edges, both rising
    for pause in np.argsort(-lengths, kind="stable").tolist():
        place = bisect_left(served, pause)
        low, high = max(lows[pause], taken[place - 1] + 1), min(highs[pause], taken[place])
        if low < high:
            costs = np.abs(edges[low:high] - clock.pauses[pause]) - favour[low:high]
            served.insert(place, pause)
            taken.insert(place, low + int(costs.argmin()))
    if len(taken) == 2:
        return edges
    moved = edges[taken[1:-1]]
    return edges + np.interp(edges, moved, clock.pauses[served[1:-1]] - moved)
