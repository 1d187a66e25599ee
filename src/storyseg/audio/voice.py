"""Where a recording holds speech, by the Silero detector that ships with faster-whisper."""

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
