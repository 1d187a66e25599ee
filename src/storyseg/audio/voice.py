"""Where a recording holds speech, that speech packed into Whisper's 30-second windows, and changes of voice.

The detector is Silero's, which ships with faster-whisper. Long silences and music are in no window.
Where the voice or the room changes at once, as at a splice, Whisper writes on as if nothing had happened.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from storyseg.audio.align import break_after
from storyseg.audio.features import BANDS, FRAMES_PER_SECOND, cut_frames, filterbanks
from storyseg.errors import needs_extra
from storyseg.transcript import Cue, Opening, Recording

RATE = 16000
_FRAME = 512
_STEP = _FRAME / RATE
_BLOCK, _WARM_UP = 1000, 32  # frames; the detector starts afresh in each block
_POSSIBLE, _SURE = 0.35, 0.7  # speech stays above the first, and reaches the second
_SHORTEST_PAUSE, _SHORTEST_SPEECH, _LONGEST_SPEECH = 4, 4, 750  # frames
_FULL, _ENOUGH = 30 * RATE, 23 * RATE
_MARGIN = RATE // 5  # kept on each side of speech

Window = list[tuple[int, int]]  # ranges of samples, to be heard one after another

_CEPSTRA = 20
_HOP, _SIDE = 10, 25  # frames between the places tried, and steps compared on each side
_NEAR = 0.8  # seconds by which a change may be misplaced
_QUIET = 0.15  # the share of frames left out as pauses
_CHANGE = 4.5  # finds over half of the splices between read stories, with a false one in 7 minutes


class Voice(NamedTuple):
    spans: list[tuple[float, float]]  # of speech, in seconds, in order; none is longer than 24 s
    seconds: float  # the recording's length
    damage: str | None


def find_voice(recording: Recording) -> Voice:
    from storyseg.audio.decode import Sound

    with needs_extra("audio", "speech recognition"):
        from faster_whisper.vad import get_vad_model
    sound, detector = Sound(recording, RATE), get_vad_model()
    before = np.zeros(0, np.float32)
    probabilities = []
    for block in sound.blocks(_BLOCK * _FRAME, "Finding speech"):
        samples = levelled(np.concatenate([before, block, np.zeros(-len(block) % _FRAME, np.float32)]))
        probabilities.append(detector(samples).ravel()[len(before) // _FRAME :])
        before = block[-_WARM_UP * _FRAME :]
    return Voice(speech_spans(np.concatenate(probabilities)), sound.seconds, sound.damage)


def levelled(samples: np.ndarray) -> np.ndarray:
    """Return a copy at full scale, raised by 40 dB at most: both networks miss faint speech."""
    return samples / max(float(np.abs(samples).max()), 0.01)


def speech_spans(probabilities: np.ndarray) -> list[tuple[float, float]]:
    """Turn the probability of speech in each frame into spans."""
    runs: list[list[int]] = []
    edges = np.flatnonzero(np.diff(probabilities >= _POSSIBLE, prepend=False, append=False))
    for start, stop in edges.reshape(-1, 2).tolist():
        if runs and start - runs[-1][1] < _SHORTEST_PAUSE:
            runs[-1][1] = stop
        else:
            runs.append([start, stop])
    spans = []
    for start, stop in runs:
        if stop - start < _SHORTEST_SPEECH or probabilities[start:stop].max() < _SURE:
            continue
        while stop - start > _LONGEST_SPEECH:
            earliest = start + _LONGEST_SPEECH // 2
            cut = earliest + int(probabilities[earliest : start + _LONGEST_SPEECH].argmin())
            spans.append((start, cut))
            start = cut
        spans.append((start, stop))
    return [(round(start * _STEP, 3), round(stop * _STEP, 3)) for start, stop in spans]


def length(window: Window) -> int:
    return sum(stop - start for start, stop in window)


def halves(window: Window) -> tuple[Window, Window]:
    """Cut a window at a pause, or in the middle if it has none."""
    if len(window) > 1:
        return window[: len(window) // 2], window[len(window) // 2 :]
    start, stop = window[0]
    return [(start, (start + stop) // 2)], [((start + stop) // 2, stop)]


def plan_windows(spans: Sequence[tuple[float, float]]) -> list[Window]:
    """Group spans of speech. A window ends at the longest pause that leaves it nearly full."""
    starts, stops = np.rint(np.reshape(spans, (-1, 2)).T * RATE).astype(int)
    pauses = starts[1:] - stops[:-1]
    margins = np.minimum(np.r_[2 * starts[:1], pauses, 2 * _MARGIN] // 2, _MARGIN)
    pieces = list(zip((starts - margins[:-1]).tolist(), (stops + margins[1:]).tolist(), strict=True))
    filled = np.cumsum([0, *(stop - start for start, stop in pieces)])
    windows, first = [], 0
    while first < len(pieces):
        stop = int(np.searchsorted(filled, filled[first] + _FULL, side="right")) - 1
        if stop < len(pieces):
            earliest = min(int(np.searchsorted(filled, filled[first] + _ENOUGH)), stop)
            stop = earliest + int(pauses[earliest - 1 : stop].argmax())
        windows.append(pieces[first:stop])
        first = stop
    return windows


def gather(blocks: Iterable[np.ndarray], windows: Iterable[Window]) -> Iterator[np.ndarray]:
    """Yield each window's samples from consecutive blocks, of which one is held at a time."""
    source = iter(blocks)
    block: np.ndarray | None = np.zeros(0, np.float32)
    offset = 0
    for window in windows:
        parts = []
        for start, stop in window:
            samples = np.zeros(stop - start, np.float32)
            while block is not None:
                low, high = max(start, offset), min(stop, offset + len(block))
                if low < high:
                    samples[low - start : high - start] = block[low - offset : high - offset]
                if high == stop:
                    break
                offset, block = offset + len(block), next(source, None)
            parts.append(samples)
        yield np.concatenate(parts)


def recording_time(window: Window, seconds: float) -> float:
    """Return the time in the recording of a time in a window."""
    left = seconds * RATE
    for start, stop in window:
        if left <= stop - start:
            return round((start + max(left, 0)) / RATE, 3)
        left -= stop - start
    return round(window[-1][1] / RATE, 3)


def _change_scores(samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return times in 16 kHz speech, and how much better two Gaussians fit around each than one."""
    halved = samples[: len(samples) // 2 * 2].reshape(-1, 2).mean(axis=1)
    banks = np.concatenate([filterbanks(frames) for frames in cut_frames([halved])])
    loudness = banks.max(axis=1)
    loud = np.flatnonzero(loudness >= np.quantile(loudness, _QUIET))
    kept = loud[: len(loud) // _HOP * _HOP].reshape(-1, _HOP)
    cosines = np.cos(np.pi / BANDS * np.outer(np.arange(BANDS) + 0.5, np.arange(_CEPSTRA)))
    # With a column of ones, the determinant of the second moments is that of the covariance.
    steps = np.column_stack([banks @ cosines, np.ones(len(banks))])[kept]
    moments = np.cumsum(np.insert(steps.swapaxes(1, 2) @ steps, 0, 0, axis=0), axis=0) / _HOP

    def spread(size: int) -> np.ndarray:
        return np.linalg.slogdet((moments[size:] - moments[:-size]) / size + 1e-6 * np.eye(_CEPSTRA + 1))[1]

    apart = spread(_SIDE)
    scores = spread(2 * _SIDE) - (apart[:-_SIDE] + apart[_SIDE:]) / 2
    return kept[_SIDE : _SIDE + len(scores), 0] / FRAMES_PER_SECOND, scores


def find_changes(samples: np.ndarray) -> list[float]:
    """Return the seconds at which the voice changes: the peaks of the score above a threshold."""
    times, scores = _change_scores(samples)
    return [
        float(times[place])
        for place in np.flatnonzero(scores > _CHANGE)
        if 0 < place < len(scores) - 1
        and scores[place] == scores[max(place - _SIDE, 0) : place + _SIDE].max()
    ]


def open_sentences(words: Sequence[Cue], ends: np.ndarray, changes: np.ndarray) -> list[Cue]:
    """Start a sentence at each change that has no sentence end near it. `ends` are the words' own."""
    opened, stops = list(words), break_after(words) == 1
    ends = np.maximum.accumulate(ends)
    for change in changes.tolist():
        low, high = np.searchsorted(ends, [change - _NEAR, change + _NEAR])
        if low < high and not stops[low:high].any():
            first = low + np.abs(ends[low:high] - change).argmin() + 1
            opened[first] = words[first]._replace(opens=Opening.SENTENCE)
    return opened
