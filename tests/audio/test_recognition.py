from types import SimpleNamespace

import numpy as np
import pytest
from synthetic_sound import silence, write_media

from storyseg.audio import recognise
from storyseg.audio.settings import AsrSettings
from storyseg.audio.voice import RATE, gather, length, plan_windows, recording_time, speech_spans
from storyseg.transcript import Recording


def test_spans_bridge_dips_skip_blips_and_are_cut_at_the_weakest_frame():
    frames = np.repeat(
        [0, 0.9, 0, 0.9, 0, 0.5, 0, 1, 0, 1, 0.6, 1], [10, 10, 2, 10, 10, 20, 8, 2, 28, 500, 1, 499]
    )
    assert speech_spans(frames) == [(0.32, 1.024), (3.2, 19.2), (19.2, 35.2)]


@pytest.mark.parametrize("seed", range(10))
def test_windows_hold_all_speech_once_and_map_back_to_it(seed):
    chance = np.random.default_rng(seed)
    spans = np.cumsum(chance.choice([0.05, 0.3, 2, 6, 24], 24)).reshape(-1, 2)
    windows = plan_windows(spans.tolist())
    clock = np.arange(round(spans[-1, 1] * RATE) + RATE, dtype=np.float32)  # each sample is its own index
    clips = list(gather(np.array_split(clock, 37), windows))
    heard = np.concatenate(clips)
    assert max(map(length, windows)) <= 30 * RATE
    assert (np.diff(heard) > 0).all()
    first, stop = np.searchsorted(heard, np.rint(spans * RATE).astype(np.float32)).T
    assert stop - first == pytest.approx(np.diff(spans).ravel() * RATE, abs=1)
    for window, clip in zip(windows, clips, strict=True):
        place = chance.integers(len(clip))
        assert recording_time(window, place / RATE) == pytest.approx(clip[place] / RATE, abs=0.001)


UNMARKED = " ".join(f"w{n * 7919}" for n in range(40))


def listen(monkeypatch, tmp_path, answer):
    """Hear a window of two 10-second pieces, with `answer(seconds)` standing for Whisper."""

    def segment(clip):
        text, end, score = answer(len(clip) / RATE)
        words = [SimpleNamespace(word=piece, start=0, end=end) for piece in text.split("|")]
        return SimpleNamespace(text=text, words=words, tokens=[], no_speech_prob=0, avg_logprob=score), 0

    monkeypatch.setattr(recognise, "load_whisper", lambda *_: None)
    monkeypatch.setattr(recognise._Recogniser, "_segments", lambda _, clips: map(segment, clips))
    path = write_media(tmp_path / "a.wav", silence(1))
    return recognise.recognise(Recording(path), [[(0, 10 * RATE), (20 * RATE, 30 * RATE)]], AsrSettings())[:2]


@pytest.mark.parametrize("failure", [(" and so on" * 20, 20, 0), (" Only this.", 4, 0), (UNMARKED, 20, 0)])
def test_a_window_that_loops_stops_early_or_lacks_marks_is_heard_in_halves(monkeypatch, tmp_path, failure):
    words, lost = listen(
        monkeypatch, tmp_path, lambda seconds: failure if seconds > 10 else (" 70|,000", 9, 0)
    )
    assert (words, lost) == ([("70,000", 0, 9), ("70,000", 20, 29)], 0)


@pytest.mark.parametrize(("text", "score"), [(" and so on" * 20, 0), (" Thank you.", -2)])
def test_loops_and_guesses_never_become_words(monkeypatch, tmp_path, text, score):
    assert listen(monkeypatch, tmp_path, lambda seconds: (text, seconds, score)) == ([], 20)


@pytest.mark.parametrize(("text", "first"), [(" on.", "on"), (" On.", "On."), (" e.g.", "e.g.")])
def test_a_full_stop_at_a_windows_end_goes_if_the_sentence_goes_on(monkeypatch, tmp_path, text, first):
    words, _ = listen(monkeypatch, tmp_path, lambda seconds: (text, 9, 0))
    assert [word[0] for word in words] == [first, text.strip()]
