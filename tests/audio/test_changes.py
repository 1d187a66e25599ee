import numpy as np
import pytest

from storyseg.audio.voice import find_changes, open_sentences
from storyseg.transcript import Cue


def voice(seed, seconds):
    """Noise that takes one of eight colours of its own every tenth of a second, like vowels."""
    chance = np.random.default_rng(seed)
    colours = np.repeat(10 ** chance.uniform(-2, 0, (8, 89)), 9, axis=1)
    spectra = np.fft.rfft(chance.normal(size=(10 * seconds, 1600)))
    return np.fft.irfft(spectra * colours[chance.integers(8, size=10 * seconds)]).ravel()


def test_a_splice_is_found_and_one_source_has_none():
    assert find_changes(np.r_[voice(0, 9), voice(1, 6)]) == pytest.approx([9], abs=0.3)
    assert find_changes(voice(0, 15)) == []


@pytest.mark.parametrize("size", [100, 16000, 3 * 16000, 6 * 16000, 10 * 16000])
def test_short_or_silent_clips_have_none(size):
    assert find_changes(np.zeros(size)) == []


def test_a_change_opens_a_sentence_only_where_none_ends():
    # Words end each half second: the change at 1.1 is in a sentence, and that at 3.4 just after one.
    words = [Cue(text) for text in ("and", "then", "much", "of", "it", "fell.", "So", "we", "left")]
    opened = open_sentences(words, np.arange(1, 10) / 2, np.array([1.1, 3.4, 4.5, 60]))
    assert [word.text for word in opened if word.opens] == ["much"]
