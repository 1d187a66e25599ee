"""The networks against the papers' equations, and as exported against themselves in training."""

import numpy as np
import pytest
import torch
from planted_topics import TOPICS, planted, write_corpus

from storyseg.document import Document
from storyseg.models.registry import load_model
from storyseg.papers import hmm
from storyseg.papers.fusion import Sequences
from storyseg.papers.hmm import windows
from storyseg.papers.training import dnn_hmm, hrnn
from storyseg.papers.training.dataset import Split
from storyseg.papers.training.hrnn import Pooled
from storyseg.story import Result, Story
from storyseg.training.run import train
from storyseg.transcript import Sentence
from storyseg.vocabulary import ranges


def dense_bags(ids, terms, context):
    return np.array(
        [
            np.eye(terms)[ids[max(t - context // 2, 0) : t + context // 2 + 1]].mean(axis=0)
            for t in range(len(ids))
        ]
    )


def test_the_sparse_dnn_equals_equations_6_to_8_on_a_normalised_dense_bag():
    random = np.random.default_rng(0)
    ids, mean, deviation = random.integers(7, size=20), random.random(7), random.random(7) + 0.5
    network = (
        dnn_hmm.Network(mean, deviation, dnn_hmm.Settings(units=5, topics=3)).eval().requires_grad_(False)
    )
    network.rows.normal_()
    bags = torch.tensor((dense_bags(ids, 7, 6) - mean) / deviation).float()
    expected = network.above(bags @ network.rows + network.bias).log_softmax(-1)
    starts, stops = windows(np.arange(20), 6, 20)
    overlapping = network(*map(torch.tensor, (ids, starts, stops)))
    apart = network.apart(
        torch.tensor(ids[ranges(starts, stops - starts)]), torch.tensor(stops - starts), None
    )
    assert torch.allclose(overlapping, expected, atol=1e-4) and torch.allclose(apart, expected, atol=1e-4)


def test_global_mean_and_variance():
    ids = np.random.default_rng(0).integers(5, size=70)
    bags = dense_bags(ids, 5, 6)[3::7]
    assert np.allclose(dnn_hmm.bag_moments(ids, 5, 6), (bags.mean(axis=0), bags.var(axis=0)))


def test_sentence_embedding_is_equation_4():
    layer = Pooled(torch.nn.Identity(), 3, 4).requires_grad_(False)
    arrays = [np.random.default_rng(length).random((length, 3), np.float32) for length in (5, 3, 1)]
    states = [layer.rnn(torch.tensor(array))[0] for array in arrays]
    for pooling, expected in [("mean", [s.mean(0) for s in states]), ("last", [s[-1] for s in states])]:
        assert torch.allclose(
            layer.embed(Sequences.of_arrays(arrays), pooling), torch.stack(expected), atol=1e-6
        )


def test_the_saved_hrnn_gives_what_the_trained_one_gave(tmp_path, monkeypatch):
    networks, export = [], hrnn.Network.export
    monkeypatch.setattr(
        hrnn.Network, "export", lambda net, folder: (networks.append(net), export(net, folder))
    )
    corpus, settings = (
        write_corpus(tmp_path / "c.jsonl", range(4)),
        {"topics": TOPICS, "units": 8, "epochs": 1},
    )
    model = load_model(train([corpus], output=tmp_path / "m", architecture="hrnn", settings=settings))
    sentences = Document.of([*planted(9, count=30)[0], Sentence("So it is.")])
    expected = networks[0](Sequences.of_terms(model.terms(sentences)), None, 1).detach().numpy()
    assert model.emissions(sentences) + model.log_priors == pytest.approx(expected, abs=1e-4)
    monkeypatch.setattr(hmm, "_WINDOW", 50)
    assert model.emissions(sentences) + model.log_priors == pytest.approx(expected, abs=1e-3)


def test_pseudo_programmes_keep_stories_whole_and_sound_apart_from_text():
    stories = (Story.of(Document.of_texts(["word"] * 3)),) * 4
    split = Split([[Result(stories, media="a.wav"), Result(stories)]])
    batches = hrnn.pseudo_programmes(
        split, hrnn.Settings(programme_sentences=0, piece_sentences=0), np.random.default_rng(1)
    )
    assert sorted(sorted(batch.ravel()) for batch in batches) == [[*range(12)], [*range(12, 24)]]
    assert all((np.diff(batch.reshape(4, 3)) == 1).all() for batch in batches)
    assert any((np.diff(batch) < 0).any() for batch in batches)
