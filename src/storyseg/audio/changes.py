"""Where the voice or the room changes at once, as at a splice. Whisper writes on through such a place."""

from collections.abc import Sequence

import numpy as np

from storyseg.audio.features import BANDS, FRAMES_PER_SECOND, cut_frames, filterbanks
from storyseg.audio.pauses import break_after
from storyseg.transcript import Cue, Opening

_CEPSTRA = 20
_STEP, _SIDE = 10, 25  # frames between the places tried, and steps compared on each side
_NEAR = 0.8  # seconds by which a change may be misplaced
_QUIET = 0.15  # the share of frames left out as pauses
_THRESHOLD = 4.5  # finds over half of the splices between read stories, with a false one in 7 minutes


def _scores(samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return times in 16 kHz speech, and how much better two Gaussians fit around each than one."""
    halved = samples[: len(samples) // 2 * 2].reshape(-1, 2).mean(axis=1)
    banks = np.concatenate([filterbanks(frames) for frames in cut_frames([halved])])
    loudness = banks.max(axis=1)
    loud = np.flatnonzero(loudness >= np.quantile(loudness, _QUIET))
    kept = loud[: len(loud) // _STEP * _STEP].reshape(-1, _STEP)
    cosines = np.cos(np.pi / BANDS * np.outer(np.arange(BANDS) + 0.5, np.arange(_CEPSTRA)))
    # With a column of ones, the determinant of the second moments is that of the covariance.
    steps = np.column_stack([banks @ cosines, np.ones(len(banks))])[kept]
    moments = np.cumsum(np.insert(steps.swapaxes(1, 2) @ steps, 0, 0, axis=0), axis=0) / _STEP

    def spread(size: int) -> np.ndarray:
        return np.linalg.slogdet((moments[size:] - moments[:-size]) / size + 1e-6 * np.eye(_CEPSTRA + 1))[1]

    apart = spread(_SIDE)
    scores = spread(2 * _SIDE) - (apart[:-_SIDE] + apart[_SIDE:]) / 2
    return kept[_SIDE : _SIDE + len(scores), 0] / FRAMES_PER_SECOND, scores


def find_changes(samples: np.ndarray) -> list[float]:
    """Return the seconds at which the score peaks above the threshold."""
    times, scores = _scores(samples)
    return [
        float(times[place])
        for place in np.flatnonzero(scores > _THRESHOLD)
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
