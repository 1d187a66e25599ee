import random
from itertools import pairwise

import numpy as np
import pytest

from storyseg.audio.align import SpeechClock, borrow, fit_to_speech, split_words
from storyseg.audio.matching import match_words
from storyseg.document import Document
from storyseg.transcript import Cue, Transcript


def zipf_words(seed, count):
    return [f"w{n}" for n in np.random.default_rng(seed).zipf(1.2, count)]


def words_of(text):
    return split_words([Cue(text)])


@pytest.mark.parametrize("seed", range(4))
def test_words_find_their_partners_through_errors_and_an_advert(seed):
    chance, written = random.Random(seed), zipf_words(seed, 3000)
    heard = [(word if chance.random() > 0.15 else "um", i) for i, word in enumerate(written)]
    heard = [pair for pair in heard if chance.random() > 0.05]
    heard[1000:1000] = [(word, None) for word in zipf_words(99, 500)]
    pairs = match_words(written, [word.upper() + "," for word, _ in heard])
    right = sum(heard[j][1] == i for i, j in pairs)
    assert right > 0.98 * len(pairs)
    assert right > 0.97 * sum(word != "um" and i is not None for word, i in heard)
    assert all(a[0] < b[0] and a[1] < b[1] for a, b in pairwise(pairs))


def test_another_text_of_the_same_vocabulary_hardly_matches():
    assert len(match_words(zipf_words(1, 3000), zipf_words(2, 3000))) < 60


def test_a_text_that_repeats_matches_in_order():
    words = zipf_words(0, 40) * 50
    assert match_words(words, words) == [(i, i) for i in range(2000)]


@pytest.mark.parametrize("seed", range(20))
def test_splitting_into_words_keeps_the_text(seed):
    text = " ".join("".join(random.Random(seed).choices("ab2.新闻。，ก  ", k=60)).split())
    assert Document.of_transcript(Transcript(tuple(words_of(text)))).text == text


def test_a_number_takes_more_of_its_cue_than_a_word_of_as_many_letters():
    words = split_words([Cue("year 2024"), Cue("ab cd")], np.array([[0.0, 22], [30, 32]]))
    assert [(word.start, word.end) for word in words] == [(0, 5), (5, 22), (30, 31), (31, 32)]


def test_an_advert_falls_at_the_sentence_end_among_unmatched_words():
    # aa bb. [10 s of other speech] cc dd, of which only aa and dd were recognised
    times = borrow(words_of("aa b. cc dd"), [(0, 0), (3, 1)], np.array([[0, 1], [13, 14]]), 20)
    assert times.tolist() == [[0, 1], [1, 2], [12, 13], [13, 14]]


def test_a_pause_goes_to_the_sentence_end_though_another_edge_is_nearer():
    # speech 1-3 and 5-7; by the rough times the pause (at 2.0) comes after "Then"
    clock = SpeechClock([(1, 3), (5, 7)])
    rough = np.array([[0, 1], [1, 1.7], [1.7, 2.1], [2.1, 4]])
    cues = fit_to_speech(words_of("It rained. Then snow."), rough, clock, 0.25)
    assert (cues[0].start, cues[1].end, cues[2].start, cues[3].end) == (0.9, 3, 4.9, 7)
    assert (cues[0].end, cues[2].end) == (cues[1].start, cues[3].start)


@pytest.mark.parametrize("seed", range(30))
def test_fitted_words_are_in_order_whatever_the_rough_times(seed):
    chance = np.random.default_rng(seed)
    spans = np.cumsum(chance.uniform(0.1, 3, 2 * chance.integers(1, 9))).reshape(-1, 2)
    clock, count = SpeechClock(spans), chance.integers(1, 40)
    rough = np.sort(chance.uniform(0, clock.pauses[-1], 2 * count)).reshape(-1, 2).round(seed % 3)
    rough += chance.normal(0, 0.3 * (seed % 2), rough.shape)
    cues = fit_to_speech([Cue(text) for text in chance.choice(["a", "b.", "c,"], count)], rough, clock, 1.0)
    times = np.ravel([(cue.start, cue.end) for cue in cues])
    assert len(cues) == count
    assert (np.diff(np.r_[0, times, spans[-1, 1] + 0.001]) >= 0).all()
