import numpy as np
import pytest
from synthetic_sound import silence, tone, write_media

from storyseg.audio.features import (
    BANDS,
    PITCH,
    VOICING,
    acoustic_features,
    features_of,
    normalised_difference,
)
from storyseg.transcript import Recording


def test_the_ratio_equals_the_papers_sums():
    x = np.random.default_rng(0).normal(0.5, 1, 441)
    d = np.array([sum((x[n] - x[n + lag]) ** 2 for n in range(280)) for lag in range(1, 162)])
    expected = [lag * d[lag - 1] / d[:lag].sum() for lag in range(1, 162)]
    assert normalised_difference(x[None].astype(np.float32))[0] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("hertz", [55, 83.3, 120, 217, 350, 480])
def test_pitch_is_the_fundamental_even_when_that_is_missing(hertz):
    rows = features_of([sum(tone(k * hertz, 0.5, 8000) for k in (2, 3, 4))])[5:-5]
    assert rows[:, PITCH] == pytest.approx(hertz, rel=0.01)
    assert rows[:, VOICING].min() > 0.8


def test_noise_and_silence_are_unvoiced():
    rows = features_of([np.random.default_rng(0).normal(0, 0.1, 4000), np.zeros(4000)])
    assert np.isfinite(rows).all()
    assert 0 <= rows[:, VOICING].min() <= rows[:, VOICING].max() < 0.5
    assert not rows[:, PITCH].any()


@pytest.mark.parametrize("band", [3, 20, 38])
def test_a_tone_peaks_in_its_mel_band_and_energy_is_logarithmic(band):
    mel = (band + 1) / 41 * 2595 * np.log10(1 + 4000 / 700)
    samples = tone(700 * (10 ** (mel / 2595) - 1), 0.2, 8000)
    soft, loud = (features_of([gain * samples])[10, :BANDS] for gain in (1, 2))
    assert soft.argmax() == band
    assert loud[band] - soft[band] == pytest.approx(np.log(4), abs=1e-3)


@pytest.mark.parametrize("size", [1, 80, 81, 5000])
def test_blocks_may_be_cut_anywhere(size):
    chance = np.random.default_rng(size)
    samples = chance.normal(0, 0.1, size)
    rows = features_of(np.split(samples, np.sort(chance.integers(0, size, 9))))
    assert len(rows) == -(-size // 80)
    assert rows == pytest.approx(features_of([samples]), abs=1e-4)


def test_rows_follow_the_recordings_clock(tmp_path):
    path = write_media(tmp_path / "a.wav", np.r_[silence(5), tone(150, 1), silence(1)])
    rows = acoustic_features(Recording(path))
    assert (rows.shape, rows.dtype) == ((700, 42), np.float32)
    assert np.flatnonzero(rows[:, PITCH])[[0, -1]] == pytest.approx([500, 600], abs=2)
