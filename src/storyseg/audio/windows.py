"""Packing speech into Whisper's 30-second windows. Long silences and music are left out."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from storyseg.audio.voice import RATE

Window = list[tuple[int, int]]  # ranges of samples, to be heard one after another

_FULL, _ENOUGH = 30 * RATE, 23 * RATE
_MARGIN = RATE // 5  # kept on each side of speech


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
