"""Where a recording holds speech, and that speech packed into Whisper's 30-second windows.

The detector is Silero's, which ships with faster-whisper. Long silences and music are in no window.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from storyseg.errors import needs_extra
from storyseg.transcript import Recording

RATE = 16000
_FRAME = 512
_STEP = _FRAME / RATE
_BLOCK, _WARM_UP = 1000, 32  # frames; the detector starts afresh in each block
_POSSIBLE, _SURE = 0.35, 0.7  # speech stays above the first, and reaches the second
_SHORTEST_PAUSE, _SHORTEST_SPEECH, _LONGEST_SPEECH = 4, 4, 750  # frames
_FULL, _ENOUGH = 30 * RATE, 23 * RATE
_MARGIN = RATE // 5  # kept on each side of speech

Window = list[tuple[int, int]]  # ranges of samples, to be heard one after another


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
