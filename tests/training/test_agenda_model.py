import json

import numpy as np
import pytest
from archive_samples import SUBJECTS, CueWordModel, invent

torch = pytest.importorskip("torch")

from storyseg import load_corpus, load_model  # noqa: E402
from storyseg.decoding.agenda import relative_sizes  # noqa: E402
from storyseg.decoding.alignment import posterior  # noqa: E402
from storyseg.models.agenda.model import ARRAYS, AgendaModel  # noqa: E402
from storyseg.training import agenda  # noqa: E402
from storyseg.training.job import Job  # noqa: E402
from storyseg.weights.folder import ModelFolder  # noqa: E402


@pytest.fixture
def corpus(tmp_path):
    lines = []
    for seed in range(6):
        stories = [
            {"title": SUBJECTS[(seed + at) % 6][:16], "units": [{"text": text} for text in story]}
            for at, story in enumerate(invent(seed))
        ]
        lines.append(json.dumps({"id": str(seed), "group": "show", "stories": stories}) + "\n")
    (tmp_path / "train.jsonl").write_text("".join(lines))
    return tmp_path / "train.jsonl"


def test_the_gradient_equals_a_finite_difference(corpus):
    example = next(agenda.read_examples(corpus, CueWordModel(), None, 10**6, np.random.default_rng(0)))
    torch.manual_seed(0)
    network, rows = agenda.Network(agenda.Settings()), [1, 4, 2]
    assert agenda.true_runs(example, rows) == [(0, 0, 8), (1, 8, 16), (3, 16, 24), (4, 24, 32)]
    agenda.loss_of(network, example, rows).backward()
    weights = network.outputs.weight
    for output in range(3):
        direction, losses = torch.zeros_like(weights), []
        direction[output] = torch.randn(weights.shape[1])
        for step in (0.01, -0.02):
            weights.data += step * direction
            losses.append(agenda.loss_of(network, example, rows).item())
        weights.data += 0.01 * direction
        assert (losses[0] - losses[1]) / 0.02 == pytest.approx(
            (weights.grad * direction).sum().item(), abs=1e-3
        )


def test_a_trained_model_finds_its_programmes_starts(corpus, tmp_path):
    torch.manual_seed(0)
    agenda.train(Job([corpus], tmp_path / "model", tmp_path, settings={"steps": 150}))
    model = AgendaModel(ModelFolder.open(tmp_path / "model").arrays(ARRAYS))
    reference = load_corpus(corpus)[0]
    document, titles = reference.document, [story.title for story in reference]
    scores = model.score(titles, document, load_model().score(document).probabilities).scores
    chances = posterior(scores, relative_sizes(document.word_counts, len(titles))).first
    assert chances[1:-1].argmax(axis=1).tolist() == reference.starts


def test_averaged_networks_give_the_mean_of_their_scores(corpus):
    networks = [agenda.Network(agenda.Settings()).state_dict() for _ in range(2)]
    arrays = [{name: value.numpy() for name, value in network.items()} for network in networks]
    reference = load_corpus(corpus)[0]
    inputs = ["Ferries", "Fees"], reference.document, np.full(len(reference.document), 0.1)
    *each, both = (AgendaModel(one).score(*inputs).scores for one in [*arrays, agenda.averaged(arrays)])
    assert np.allclose(both, np.mean(each, axis=0), atol=1e-4)
