"""Each fusion on a task that only sound can solve, and the proof that it fails without its acoustic weights.

training    | topic 2: filler filler WORDS filler | topic 0: filler WORDS filler filler | ...
test        | topic 1: filler filler filler       | topic 3: filler filler filler       | ...
sound       | each topic hums at its own pitch, over noise whose colour changes with every sentence
"""

import json
import wave

import numpy as np
import pytest
import torch
from archive_samples import starts_found
from planted_topics import TOPICS, WORDS, planted, write_corpus

from storyseg.corpus.load import load_corpus
from storyseg.corpus.reference import in_sentences, recording_of
from storyseg.evaluation.metrics import Matches, count_matches
from storyseg.models.registry import load_model
from storyseg.papers.common import caching
from storyseg.training.loop import Loop
from storyseg.training.run import train

RATE = 16_000  # a sentence lasts a second
PITCHES = (110, 150, 200, 270)
PASS = 0.7  # the F1 of a fusion that listens
FILLER = "The usual chatter continues."
NETWORK = {"topics": TOPICS, "epochs": 6, "patience": 6, "learning_rate": 0.02, "dropout": 0.0}
NARROW = NETWORK | {"units": 7, "weight": 0.5}  # a wide layer of random weights would keep the pitch
WIDE = NETWORK | {"units": 16, "weight": 1.0, "acoustic_units": 4, "programme_sentences": 12}
FUSIONS = {
    ("dnn-hmm", "statistics"): NARROW | {"context": 2, "stride": 1},
    ("hrnn", "statistics"): NARROW | {"programme_sentences": 12},
    ("hrnn", "sentence"): WIDE,
    ("hrnn", "gap"): WIDE,
}


def hum(topic, random):
    """Return a second of sound. The noise varies in so many ways that random weights lose the pitch in it."""

    def wandering(size, turns, spread):
        return np.exp(np.interp(np.linspace(0, turns, size), range(turns), random.normal(0, spread, turns)))

    noise = np.fft.irfft(np.fft.rfft(random.standard_normal(RATE)) * wandering(RATE // 2 + 1, 60, 1.5))
    noise *= wandering(RATE, 8, random.uniform(0, 1))
    times = np.arange(RATE) / RATE
    tone = np.sin(2 * np.pi * PITCHES[topic] * times) * (times > random.uniform(0, 0.4))
    return 0.3 * tone + random.uniform(0.002, 0.03) * noise / noise.std()


def write_hummed(path, seeds, telling):
    """Write programmes of 8 stories. If `telling`, one sentence of each has words of its topic."""
    lines = []
    for seed in seeds:
        random, stories, seconds = np.random.default_rng(seed), [], []
        for topic in np.tile(random.permutation(TOPICS), 2):
            texts, units = [FILLER] * random.integers(5, 10), []
            if telling:
                texts[random.integers(len(texts))] = f"The {' '.join(random.permutation(WORDS[topic])[:8])}."
            for text in texts:
                times = len(seconds) + np.linspace(0.3, 1, len(text.split()) + 1)
                units += [
                    {"text": w, "start": times[i], "end": times[i + 1]} for i, w in enumerate(text.split())
                ]
                seconds.append(hum(topic, random))
            stories.append({"units": units})
        with wave.open(str(path.with_name(f"{seed}.wav")), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((np.concatenate(seconds) * 30_000).astype("<i2").tobytes())
        lines.append(json.dumps({"id": f"p{seed}", "audio": f"{seed}.wav", "stories": stories}))
    path.write_text("\n".join(lines))
    return path


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hummed")
    heard, text = (
        write_hummed(folder / "heard.jsonl", range(8), True),
        write_corpus(folder / "text.jsonl", range(3)),
    )
    tests = list(map(in_sentences, load_corpus(write_hummed(folder / "test.jsonl", range(90, 93), False))))
    with caching():
        yield [heard, text], tests


def fit(corpora, folder, architecture, fusion):
    settings = FUSIONS[architecture, fusion] | {"fusion": fusion}
    return load_model(train(corpora, output=folder / "model", architecture=architecture, settings=settings))


def f1(model, tests, listening=True):
    """Return the F1 of the boundaries within one sentence."""
    total = Matches()
    for test in tests:
        found = starts_found(model, test.document, recording_of(test) if listening else None)
        total += count_matches(test.starts[1:], found[1:], 1)
    return total.f1


def acoustic_weights(network):
    """Return views of the weights that only sound passes through."""
    if hasattr(network, "sound"):
        return [network.sound.weight.data]
    lstm, width = network.topics.lstm, network.topics.lstm.input_size - network.settings.units
    readers = (lstm.weight_ih_l0, lstm.weight_ih_l0_reverse, network.topics.hidden.weight)
    own = [weight.data for weight in network.frames.parameters()] if network.frames else []
    return [*own, *(weight.data[:, -width:] for weight in readers)]


def hold(monkeypatch, values, select=acoustic_weights):
    """Keep some weights at `values(their initial ones)` throughout training."""
    run_epochs = Loop.run_epochs

    def run_held(loop, *arguments):
        weights = select(loop.network)
        held = [values(weight) for weight in weights]
        loop.optimisers[0].register_step_post_hook(lambda *_: list(map(torch.Tensor.copy_, weights, held)))
        run_epochs(loop, *arguments)

    monkeypatch.setattr(Loop, "run_epochs", run_held)


@pytest.mark.parametrize(("architecture", "fusion"), list(FUSIONS))
def test_a_fusion_finds_the_stories_by_sound_and_still_reads_text(corpora, tmp_path, architecture, fusion):
    model = fit(corpora[0], tmp_path, architecture, fusion)
    assert f1(model, corpora[1]) > PASS
    assert f1(model, corpora[1], listening=False) == 0
    sentences, starts = planted(99)
    assert count_matches(starts[1:], starts_found(model, sentences)[1:], 1).f1 > PASS


@pytest.mark.parametrize("values", [torch.clone, torch.zeros_like], ids=["untrained", "zeroed"])
@pytest.mark.parametrize(("architecture", "fusion"), list(FUSIONS))
def test_it_fails_without_its_acoustic_weights(corpora, tmp_path, monkeypatch, architecture, fusion, values):
    hold(monkeypatch, values)
    assert f1(fit(corpora[0], tmp_path, architecture, fusion), corpora[1]) < PASS


@pytest.mark.parametrize("fusion", ["sentence", "gap"])
def test_it_fails_if_only_the_acoustic_rnn_is_untrained(corpora, tmp_path, monkeypatch, fusion):
    hold(monkeypatch, torch.clone, lambda network: [weight.data for weight in network.frames.parameters()])
    assert f1(fit(corpora[0], tmp_path, "hrnn", fusion), corpora[1]) < PASS
