"""The papers' trainable systems, from a corpus to a loaded model."""

import json
import shutil

import numpy as np
import pytest
from archive_samples import starts_found
from planted_topics import TOPICS, WORDS, planted, planted_stories, write_corpus

from storyseg.cli.main import run
from storyseg.document import Document
from storyseg.errors import ModelError
from storyseg.models.registry import load_model
from storyseg.training.loop import Loop
from storyseg.training.run import train
from storyseg.transcript import Sentence

NETWORK = {"units": 16, "epochs": 2, "learning_rate": 0.02}
DNN = NETWORK | {"context": 6, "stride": 2}
HRNN = NETWORK | {"programme_sentences": 12, "acoustic_units": 4}
PAPER = {"optimiser": "sgd", "learning_rate": 0.1, "start": "uniform", "batch": 1, "dropout": 0, "epochs": 6}
SYSTEMS = [
    ("unigram-hmm", {}),
    ("dnn-hmm", DNN),
    ("hrnn", HRNN),
    ("hrnn", HRNN | {"pooling": "last"}),
    ("hrnn", HRNN | PAPER | {"units": 256, "patience": 6, "rate_decay": 1, "piece_sentences": 0}),
    ("texttiling", {}),
    ("texttiling", {"representation": "lda"}),
    ("texttiling", {"representation": "dnn", "dnn": DNN}),
    ("dp", {}),
    ("dp", {"representation": "lda"}),
    ("dp", {"representation": "plsa", "cost": "cross-entropy"}),
]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("text") / "train.jsonl", range(12))


@pytest.fixture(scope="module")
def heard(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("sound") / "train.jsonl", range(20, 23), sound=True)


def fit(corpora, folder, architecture, settings):
    return train(corpora, output=folder, architecture=architecture, settings={"topics": TOPICS} | settings)


@pytest.mark.parametrize(("architecture", "settings"), SYSTEMS)
def test_recovers_planted_topics_and_travels_as_a_folder(corpus, tmp_path, architecture, settings):
    folder = fit([corpus], tmp_path / "model", architecture, settings)
    sentences, starts = planted(99)
    assert starts_found(load_model(folder), sentences) == starts
    model = load_model(shutil.move(folder, tmp_path / "moved"))
    assert starts_found(model, sentences) == starts
    assert len(starts_found(model, sentences, stories=9)) == 9
    for texts in (["Hello."], ["Unheard vocabulary.", "So it is."] * 5):
        assert starts_found(model, [Sentence(text) for text in texts]) == [0]


def test_each_cluster_lists_the_words_of_one_topic(corpus, tmp_path):
    tops = json.loads((fit([corpus], tmp_path / "model", "unigram-hmm", {}) / "topics.json").read_text())
    assert sorted(next(i for i, words in enumerate(WORDS) if set(top) <= set(words)) for top in tops) == [
        *range(TOPICS)
    ]


def test_a_fusion_that_never_met_text_alone_refuses_it(heard, tmp_path):
    model = load_model(fit([heard], tmp_path / "model", "dnn-hmm", DNN | {"fusion": "statistics"}))
    with pytest.raises(ModelError, match="--audio"):
        starts_found(model, planted(99)[0])


@pytest.mark.parametrize(("architecture", "settings"), [("dnn-hmm", DNN), ("hrnn", HRNN)])
def test_an_interrupted_run_ends_as_an_unbroken_one(corpus, tmp_path, monkeypatch, architecture, settings):
    unbroken, save, saves = fit([corpus], tmp_path / "unbroken", architecture, settings), Loop._save, []

    def save_and_stop_once(self, **values):
        save(self, **values)
        saves.append(len(values["losses"]))
        if len(saves) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(Loop, "_save", save_and_stop_once)
    with pytest.raises(KeyboardInterrupt):
        fit([corpus], tmp_path / "resumed", architecture, settings)
    resumed = fit([corpus], tmp_path / "resumed", architecture, settings)
    assert saves == [1, 2]
    document = Document.of(planted(99)[0])
    assert np.array_equal(*(load_model(folder).emissions(document) for folder in (unbroken, resumed)))


@pytest.mark.parametrize("as_articles", [False, True])
def test_dev_is_held_out_of_one_programme_or_of_articles(tmp_path, as_articles):
    texts = [" ".join(story) for story in planted_stories(0, count=40)]
    whole = {"stories": [{"units": [{"text": text}]} for text in texts]}
    lines = [{"text": text} for text in texts] if as_articles else [whole]
    (tmp_path / "c.jsonl").write_text("\n".join(map(json.dumps, lines)))
    model = load_model(fit([tmp_path / "c.jsonl"], tmp_path / "model", "unigram-hmm", {}))
    sentences, starts = planted(99)
    assert starts_found(model, sentences) == starts


@pytest.mark.parametrize(
    ("architecture", "settings", "tail", "message"),
    [
        ("dnn-hmm", "", "", "bad.jsonl: 60 training stories are too few for 170 topics"),
        ("hrnn", "topics = 4", "{oops\n", "bad.jsonl: line 13"),
        ("hrnn", "fusion = 'gap'", "", "no programme names its audio"),
        ("dnn-hmm", "fusion = 'gap'", "", "must be one of none, statistics"),
        ("unigram-hmm", "stay = 1", "", "'stay'"),
        ("dp", "cost = 'cross-entropy'", "", "needs topic distributions"),
    ],
)
def test_refused_before_training(corpus, tmp_path, capsys, architecture, settings, tail, message):
    (tmp_path / "bad.jsonl").write_text(corpus.read_text() + tail)
    (tmp_path / "c.toml").write_text(f"architecture = '{architecture}'\n[settings]\n{settings}")
    paths = [str(tmp_path / name) for name in ("bad.jsonl", "c.toml", "model")]
    assert run(["train", paths[0], "--config", paths[1], "-o", paths[2]]) == 1
    assert message in capsys.readouterr().err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bad.jsonl", "c.toml"]
