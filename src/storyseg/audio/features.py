"""The acoustic features of Tsunoo et al. (2017), section 2.3.1: filterbanks, voicing and pitch."""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from storyseg.transcript import Recording

RATE = 8000  # the paper's filterbanks end at 4 kHz
HOP = 80
FRAMES_PER_SECOND = RATE // HOP
BANDS = 40
VOICING, PITCH = BANDS, BANDS + 1  # columns
VOICED = 0.5  # the paper's delta

WINDOW = 280  # the paper's W
SHORTEST_PERIOD, LONGEST_PERIOD = RATE // 500, RATE // 50
_SPAN = WINDOW + LONGEST_PERIOD + 1  # the samples that one frame reads
_LEAD = (WINDOW + RATE // 150) // 2  # those before its time: centres the comparison at a usual pitch
_BANK_WINDOW, _BANK_FFT, _YIN_FFT = 200, 256, 512
_DIP = 0.1  # YIN's threshold


def acoustic_features(recording: Recording) -> np.ndarray:
    """Return float32 rows, row t centred on t x 10 ms: 40 log filterbanks, voicing, and pitch in Hz.

    Args:
        recording: The file, and the track in it.
    """
    from storyseg.audio.decode import Sound

    return features_of(Sound(recording, RATE).blocks(4 * RATE, "Measuring pitch"))


def features_of(blocks: Iterable[np.ndarray]) -> np.ndarray:
    """The same for consecutive blocks of samples at 8 kHz, however they are cut."""
    rows = [np.column_stack([filterbanks(frames), *yin(frames)]) for frames in cut_frames(blocks)]
    return np.concatenate([np.empty((0, BANDS + 2)), *rows], dtype=np.float32)


def cut_frames(blocks: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    """Yield batches of rows, each the samples that one frame reads."""

    def padded() -> Iterator[np.ndarray]:
        yield from blocks
        yield np.zeros(_SPAN - _LEAD - 1)

    held = np.zeros(_LEAD, np.float32)
    for block in padded():
        held = np.concatenate([held, block], dtype=np.float32)
        if len(held) >= _SPAN:
            frames = sliding_window_view(held, _SPAN)[::HOP]
            yield frames
            held = held[len(frames) * HOP :]


def filterbanks(frames: np.ndarray) -> np.ndarray:
    """Log energies in triangular mel bands, of the 25 ms Hamming window at each frame's time."""
    start = _LEAD - _BANK_WINDOW // 2
    windowed = frames[:, start : start + _BANK_WINDOW] * np.hamming(_BANK_WINDOW).astype(np.float32)
    spectrum = np.fft.rfft(windowed, _BANK_FFT)
    return np.log((spectrum.real**2 + spectrum.imag**2) @ _triangles() + 1e-10)


@cache
def _triangles() -> np.ndarray:
    mels = np.log1p(np.fft.rfftfreq(_BANK_FFT, 1 / RATE) / 700)
    position = mels / mels[-1] * (BANDS + 1)
    return np.maximum(1 - np.abs(position[:, None] - np.arange(1, BANDS + 1)), 0).astype(np.float32)


def normalised_difference(frames: np.ndarray) -> np.ndarray:
    """The ratio in equations 7 and 8, from the difference of equation 9. Column k is lag k + 1."""
    frames = frames - frames.mean(axis=1, keepdims=True)  # changes no difference, and keeps precision
    lags = np.arange(1, _SPAN - WINDOW + 1, dtype=np.float32)
    cross = np.fft.rfft(frames, _YIN_FFT) * np.fft.rfft(frames[:, :WINDOW], _YIN_FFT).conj()
    correlation = np.fft.irfft(cross)[:, 1 : len(lags) + 1]
    squares = np.cumsum(frames**2, axis=1)
    energy = squares[:, WINDOW - 1 : WINDOW] + squares[:, WINDOW:] - squares[:, : len(lags)]
    difference = np.maximum(energy - 2 * correlation, 0) + 1e-9  # so that silence gives 1
    return difference * lags / np.cumsum(difference, axis=1)


def yin(frames: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each frame's voicing in [0, 1], and its pitch in Hz, which is 0 where it is not voiced.

    Equations 7 and 8 are printed with a maximum, but the ratio is smallest at the period. So this
    follows YIN (de Cheveigné and Kawahara 2002): voicing is one minus the ratio's minimum, and the
    period is the first dip that comes within a threshold of it, refined by a parabola.
    """
    ratio = normalised_difference(frames)[:, SHORTEST_PERIOD - 2 :]
    before, here, after = ratio[:, :-2], ratio[:, 1:-1], ratio[:, 2:]
    lowest = here.min(axis=1, keepdims=True)
    dips = ((here <= lowest + _DIP) & (here <= before) & (here <= after)) | (here == lowest)
    chosen = np.arange(len(frames)), dips.argmax(axis=1)
    left, middle, right = before[chosen], here[chosen], after[chosen]
    shift = (left - right) / np.maximum(2 * (left + right - 2 * middle), 1e-9)
    period = SHORTEST_PERIOD + chosen[1] + np.clip(shift, -0.5, 0.5)
    voicing = np.clip(1 - lowest[:, 0], 0, 1)
    return voicing, np.where(voicing >= VOICED, RATE / period, 0)
