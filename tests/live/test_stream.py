import gc
import random
import threading
import tracemalloc
from itertools import chain

import numpy as np
import pytest
from archive_samples import CueWordModel, invent, prose, srt

from storyseg.decoding.decode import GapScores
from storyseg.errors import InputError, LimitError
from storyseg.live import window
from storyseg.live.stream import LiveSegmenter
from storyseg.segmenter import segment
from storyseg.transcript import Cue, Opening


def captions(text, seed=0):
    """Cut text into lines that pay no heed to its sentences."""
    words, draw, lines = text.split(), random.Random(seed), []
    while words:
        size = draw.randint(1, 12)
        lines.append(" ".join(words[:size]))
        del words[:size]
    return lines


def through(live, pieces):
    return [*chain.from_iterable(map(live.push, pieces)), *live.flush()]


@pytest.mark.parametrize("lookahead", ["15w", "150w", "40s"])
def test_a_stream_gives_the_stories_of_the_whole_file(lookahead):
    text = srt(captions(prose(0, 30, 9)))
    whole = segment(text=text, model=CueWordModel())
    stories = through(LiveSegmenter(CueWordModel(), lookahead=lookahead), text.splitlines())
    assert [story.text for story in stories] == [story.text for story in whole]
    assert [story.confidence for story in stories] == [1, *[0.8] * 29]
    assert all(story.title for story in stories)
    for ours, theirs in zip(chain(*(story.sentences for story in stories)), whole.sentences, strict=True):
        assert ours[:3] == pytest.approx(theirs[:3], abs=0.002)


@pytest.mark.parametrize("seed", range(6))
def test_the_delay_is_bounded_and_every_word_is_given_once(seed):
    text = prose(seed, 12, 3 + seed)
    text = text.lower().replace(".", "") if seed % 2 else text
    lookahead = 30 * (seed + 1)
    live, pushed, given = LiveSegmenter("texttiling", lookahead=f"{lookahead}w"), 0, []
    for line in captions(text, seed):
        for story in live.push(Cue(line)):
            given += story.text.split()
            assert pushed - len(given) < lookahead
        pushed += len(line.split())
    assert given
    assert given + [word for story in live.flush() for word in story.text.split()] == text.split()


def test_a_look_ahead_in_time_is_bounded_too():
    live, delays = LiveSegmenter(CueWordModel(), lookahead="30s"), []
    for n, sentence in enumerate(chain(*invent(0, 8))):
        delays += [4 * n - story.end for story in live.push(Cue(sentence, 4 * n, 4 * n + 4))]
    assert len(delays) == 7
    assert max(delays) < 30


def test_a_marked_story_is_not_waited_for():
    live = LiveSegmenter(CueWordModel())
    assert live.push(Cue("One story here.")) == []
    assert [story.text for story in live.push(Cue("Another", opens=Opening.STORY))] == ["One story here."]


def test_the_model_runs_less_often_where_no_boundary_is_likely():
    class Flat:
        def __init__(self, chance):
            self.chance, self.runs = chance, 0

        def score(self, sentences, recording=None):
            self.runs += 1
            return GapScores(-np.ones(len(sentences)), np.full(len(sentences), self.chance))

    calm, doubtful = Flat(0.01), Flat(0.2)
    for model in (calm, doubtful):
        assert len(through(LiveSegmenter(model), map(Cue, invent(0, 1, 120)[0]))) == 1
    assert calm.runs <= 11 < 25 < doubtful.runs


def test_limits_on_length():
    cues = [Cue(text, 4 * n, 4 * n + 4) for n, text in enumerate(chain(*invent(0, 12, 5)))]
    for limits, sizes in (({"min_length": "80w"}, [10] * 6), ({"max_length": "12s"}, [3, 2] * 12)):
        stories = through(LiveSegmenter(CueWordModel(), **limits), cues)
        assert [len(story.sentences) for story in stories] == sizes


@pytest.mark.parametrize("sentences", [8, 10**6], ids=["many stories", "one endless story"])
def test_memory_stays_flat(monkeypatch, sentences):
    monkeypatch.setattr(window, "LONGEST_STORY", 500)
    model = CueWordModel()
    live, sizes = LiveSegmenter(model), []
    tracemalloc.start()
    for n in range(1200):
        live.push(f"{'The' if n % sentences else 'Next'} harbour bridge is closed by the flood again today.")
        if n % 400 == 399:
            gc.collect()
            sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[2] - sizes[1] < 20_000  # 400 kept sentences would take three times this
    assert model.longest < window.CONTEXT + 20


def test_flush_begins_a_new_stream_and_no_thread_is_started():
    before, live = set(threading.enumerate()), LiveSegmenter(CueWordModel())
    assert live.flush() == []
    assert [story.start for story in through(live, [srt(["A timed line."])])] == [0]
    assert [(story.text, story.start) for story in through(live, ["Not timed."])] == [("Not timed.", None)]
    live.push("Still open.")
    assert set(threading.enumerate()) <= before


def test_a_fault_in_the_stream_comes_after_its_open_stories():
    def lines():
        yield from captions(prose(0, 3))
        raise InputError("the line went dead")

    given = []
    with pytest.raises(InputError, match="went dead"):
        given.extend(story.text for story in LiveSegmenter(CueWordModel()).stories(lines()))
    assert " ".join(given) == prose(0, 3)


@pytest.mark.parametrize(
    "fault", [Cue("Rain.", float("nan"), 2), Cue("Rain.", "1", "2"), Cue(None), b"Rain."]
)
def test_a_bad_cue_is_refused_and_the_stream_goes_on(fault):
    live = LiveSegmenter(CueWordModel())
    live.push(Cue("It sank.", 0, 1))
    with pytest.raises(InputError):
        live.push(fault)
    assert [story.text for story in through(live, [Cue("It rose.", 1, 2)])] == ["It sank. It rose."]


def test_refusals():
    with pytest.raises(LimitError, match="needs a timed stream"):
        LiveSegmenter(CueWordModel(), lookahead="60s").push(Cue("No times."))
    with pytest.raises(LimitError, match="above 0"):
        LiveSegmenter(CueWordModel(), lookahead="0w")
    with pytest.raises(InputError, match="every cue"):
        through(LiveSegmenter(CueWordModel()), [Cue("Timed.", 0, 1), Cue("Not.")])
    live = LiveSegmenter(CueWordModel())
    for _ in range(2):
        with pytest.raises(InputError, match="cannot be read live"):
            live.push('{"segments": [{"text": "a"}]}')
