import json
import logging
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors

import storyseg
from storyseg.cli.main import run
from storyseg.errors import StorysegError
from storyseg.evaluation.evaluate import Score, score_model
from storyseg.models.boundary.encoder import NETWORK
from storyseg.models.boundary.inputs import network_inputs
from storyseg.models.boundary.model import open_lexicon
from storyseg.training.boundary import batches, trainer
from storyseg.training.boundary.data import prepare
from storyseg.training.boundary.network import INPUTS, load_network
from storyseg.training.boundary.recipe import Recipe, corpus_name
from storyseg.training.job import settings_from
from storyseg.training.loop import export_onnx
from storyseg.training.run import read_config
from storyseg.weights.folder import ModelFolder

SUBJECTS = [
    "river flood rain bridge water storm bank dam",
    "nurse hospital doctor patient ward surgery clinic cure",
    "goal match striker league keeper stadium coach penalty",
    "shares market profit investor trade price dividend merger",
    "painting museum gallery artist canvas portrait sculpture exhibition",
    "election vote ballot candidate party poll campaign senate",
]
TINY = {"steps": 60, "batch": 4, "length": 64, "width": 32, "hidden": 16, "rate": 1e-2, "dropout": 0.0}


def write_show(path, episodes, seed=0, marker=None):
    """Stories differ in subject or, given a marker, only in starting with it."""
    random = np.random.default_rng(seed)

    def story(subject):
        words = SUBJECTS[0 if marker else subject].split()
        lines = [
            "The {} and the {} have a {}.".format(*random.choice(words, 3))
            for _ in range(random.integers(5, 10))
        ]
        return {"units": [{"text": text} for text in ([marker] if marker else []) + lines]}

    programmes = [{"stories": [story(subject) for subject in random.permutation(6)]} for _ in range(episodes)]
    path.write_text("".join(json.dumps(programme) + "\n" for programme in programmes))
    return path


def f1(model, corpus):
    return sum(score_model(storyseg.load_model(model), storyseg.load_corpus(corpus)), Score()).within_10.f1


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    return write_show(tmp_path_factory.mktemp("data") / "show.jsonl", 12)


@pytest.fixture(scope="module")
def trained(show):
    return storyseg.train([show], output=show.with_name("model"), settings=TINY)


def test_recovers_planted_subjects(trained, tmp_path):
    assert f1(trained, write_show(tmp_path / "test.jsonl", 5, seed=1)) > 0.9
    assert {path.suffix for path in trained.glob("[!.]*")} == {".json", ".onnx", ".safetensors"}
    assert not trained.with_name("model.training").exists()


@pytest.mark.parametrize("count", [1, 2, 40])
def test_the_onnx_file_agrees_with_torch(trained, bulletin, count):
    folder, sentences = ModelFolder.open(trained), storyseg.segment(bulletin).document[:count]
    lexicon = open_lexicon(folder)
    inputs = network_inputs(lexicon.read(sentences), lexicon.arrays["rarity"])
    with torch.no_grad():
        expected = load_network(folder)(*(torch.tensor(inputs[name])[None] for name in INPUTS))[0]
    np.testing.assert_allclose(storyseg.load_model(trained).outputs(sentences)[0], expected[0], atol=0.03)


def test_an_interrupted_run_goes_on_to_the_same_weights(trained, show, tmp_path, monkeypatch):
    drawn, draw = [], batches.Batches.at

    def interrupted_once(self, step):
        drawn.append(step)
        if drawn.count(45) == 1 and step == 45:
            raise KeyboardInterrupt
        return draw(self, step)

    monkeypatch.setattr(trainer, "_CHECKPOINT_STEPS", 20)
    monkeypatch.setattr(batches.Batches, "at", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        storyseg.train([show], output=tmp_path / "model", settings=TINY)
    assert not (tmp_path / "model").exists()
    again = storyseg.train([show], output=tmp_path / "model", settings=TINY)
    assert (drawn.count(39), drawn.count(40)) == (1, 2)
    assert (again / "weights.safetensors").read_bytes() == (trained / "weights.safetensors").read_bytes()


class ToyEncoder(torch.nn.Module):
    """Knows each word's subject, and nothing else."""

    def __init__(self, vectors):
        super().__init__()
        self.vectors = torch.nn.Embedding.from_pretrained(vectors)

    def forward(self, ids, mask, types):
        return self.vectors(ids * mask + types)


def write_encoder(folder):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "the", "and", "have", "a", *" ".join(SUBJECTS).split()]
    tokenizer = Tokenizer(models.WordPiece({word: at for at, word in enumerate(words)}))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    vectors = 0.1 * torch.randn(len(words), 16, generator=torch.Generator().manual_seed(0))
    vectors[8:] += torch.eye(16)[:6].repeat_interleave(8, 0)
    names = ["input_ids", "attention_mask", "token_type_ids"]
    inputs = {name: torch.ones(2, 3, dtype=torch.long) for name in names}
    export_onnx(ToyEncoder(vectors), inputs, ["states"], dict.fromkeys(names, (0, 1)), folder / NETWORK)
    tokenizer.save(str(folder / "tokenizer.json"))
    return {"encoder": str(folder), "dimensions": 8, "table_steps": 5, "cue_tokens": 8, "cue_classes": 4}


@pytest.mark.parametrize("vectors", ["table", "encoder"])
def test_an_ensemble_learns_from_an_encoder_and_a_teacher(trained, show, tmp_path, vectors):
    settings = TINY | write_encoder(tmp_path / "encoder")
    settings |= {"vectors": vectors, "members": 2, "teachers": [str(trained)]}
    assert f1(storyseg.train([show], output=tmp_path / "model", settings=settings), show) > 0.9


def test_adapting_learns_a_shows_own_cue(tmp_path, caplog):
    marker = "Here we go again."
    episodes, unseen = (write_show(tmp_path / f"{seed}.jsonl", 6, seed, marker) for seed in (2, 3))
    with caplog.at_level(logging.INFO):
        settings = {"steps": 40, "batch": 2, "length": 64, "rate": 1e-3}
        adapted = storyseg.train([episodes], output=tmp_path / "mine", start_from="base", settings=settings)
    assert f1(adapted, unseen) > max(f1("base", unseen), 0.9)
    assert "before: F1" in caplog.text and "after: F1" in caplog.text
    words = np.median([len(each.document.text.split()) for each in storyseg.load_corpus(episodes)])
    assert storyseg.load_model(adapted).rule.spacing == pytest.approx(words**0.5 / 6, abs=0.02)


def test_adapting_never_hands_back_a_worse_model(trained, show, tmp_path):
    ruinous = {"steps": 5, "batch": 1, "length": 32, "rate": 5.0}
    kept = storyseg.train([show], output=tmp_path / "mine", start_from=trained, settings=ruinous)
    assert (kept / "network.onnx").read_bytes() == (trained / "network.onnx").read_bytes()


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("[settings]\nstep = 1", "unknown setting 'step'"),
        ("[settings]\nsteps = 'many'", "'steps': Expected `int`, got `str`"),
        ("[settings]\nsteps = 0", "'steps': Expected `int` >= 1"),
        ("[settings]\nrate = -1", "'rate' must not be negative"),
        ("[settings.peaks]\nreach = 'far'", "'reach': Expected `float`"),
        ("[[settings.mix]]\ncorpora = ['show']\nuse = 'half'", "'mix[0].use': Invalid enum value 'half'"),
        ("[[settings.mix]]\ncorpora = ['show']\nsentences = [9, 2]", "'mix[0]': a range is"),
        ("[[settings.mix]]\ncorpora = ['show']\nshar = 2", "unknown field `shar`"),
        ("[[settings.mix]]\ncorpora = ['other']", "the mix names 'other'"),
        ("architecture = 'crf'", "unknown architecture"),
        ("seed = 99999999999999999999", "the seed must be"),
        ("steps =", "recipe.toml"),
    ],
)
def test_a_bad_config_is_refused_and_leaves_nothing(show, tmp_path, capsys, config, message):
    (tmp_path / "recipe.toml").write_text(config)
    assert (
        run(["train", str(show), "--config", str(tmp_path / "recipe.toml"), "-o", str(tmp_path / "model")])
        == 1
    )
    assert message in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["recipe.toml"]


QUICK = TINY | {"steps": 1}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_only_an_untouched_model_is_replaced_without_force(trained, show, tmp_path):
    folder = shutil.copytree(trained, tmp_path / "model")
    encoder = write_encoder(tmp_path / "encoder") | {"vectors": "encoder"}
    storyseg.train([show], output=folder, settings=QUICK | encoder)
    assert "tokenizer.json" in contents(trained).keys() - contents(folder).keys()
    (folder / "model.json").write_text((folder / "model.json").read_text() + " ")
    edited = contents(folder)
    with pytest.raises(StorysegError, match=r"model\.json: has been edited"):
        storyseg.train([show], output=tmp_path / "none/../model", settings=QUICK)
    assert contents(folder) == edited
    (folder / "notes.txt").write_text("mine")
    storyseg.train([show], output=folder, settings=TINY, force=True)
    assert contents(folder) == contents(trained) | {"notes.txt": b"mine"}


def test_an_input_or_a_foreign_file_is_refused_before_training(trained, show, tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "load_corpus", None)
    (tmp_path / "notes.txt").write_text("mine")
    for options, cause in [
        ({"output": tmp_path}, "no record of writing it"),
        ({"output": tmp_path / "notes.txt", "force": True}, "not a writable folder"),
        ({"output": tmp_path / ("long" * 99)}, "too long"),
        ({"output": tmp_path / "new", "start_from": "dp"}, "cannot be adapted"),
        ({"output": show.parent, "force": True}, "is an input"),
        ({"output": trained, "start_from": trained, "force": True}, "is an input"),
        ({"output": trained, "settings": {"teachers": [str(trained)]}, "force": True}, "is an input"),
    ]:
        with pytest.raises(StorysegError, match=cause):
            storyseg.train([show], **options)


def test_a_model_that_is_changed_during_training_stays(trained, show, tmp_path, monkeypatch):
    folder, train = shutil.copytree(trained, tmp_path / "model"), trainer.train
    monkeypatch.setattr(
        trainer, "train", lambda job: (train(job), (folder / "model.json").write_text("mine"))
    )
    with pytest.raises(StorysegError, match="has been edited"):
        storyseg.train([show], output=folder, settings=QUICK)
    assert contents(folder) == contents(trained) | {"model.json": b"mine"}


def test_lead_ins_fillers_and_bare_copies(tmp_path):
    more = "We met Ann Lee" + " and then her friends" * 5 + "."
    articles = [{"title": title, "text": f"It is about {title}. {more} More."} for title in ("Rain", "Snow")]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, articles)))
    mix = [{"corpora": ["a"], "sentences": [1, 2], "bare": bare} for bare in (False, True)]
    settings = {
        "mix": mix,
        "lead_ins": ["Now {title},"],
        "lead_in_shares": {"a": 1},
        "fillers": {"closing": ["Bye."]},
    }
    subsets = prepare({"a": storyseg.load_corpus(tmp_path / "a.jsonl")}, settings_from(Recipe, settings), 0)
    (written,), (bare,), (fillers,) = subsets.values()
    assert written[1].sentences.texts == ["Now Snow, It is about Snow.", more]
    assert (
        bare.document.text.split() == written.document.text.lower().replace(",", "").replace(".", "").split()
    )
    assert {(story.text, story.kind) for story in fillers} == {("Bye.", "other")}


def test_a_group_can_be_left_out(show):
    programmes = [replace(each, group="ab"[at % 2]) for at, each in enumerate(storyseg.load_corpus(show))]
    recipe = settings_from(Recipe, {"mix": [{"corpora": ["show"]}], "left_out": ["a"]})
    (kept,) = prepare({"show": programmes}, recipe, 0).values()
    assert [each.group for each in kept] == ["b"] * 6


@pytest.mark.parametrize(("exact", "is_heard"), [(False, True), (True, False)])
def test_no_teacher_is_heard_on_exact_labels(trained, show, tmp_path, exact, is_heard):
    settings = TINY | {"steps": 3, "mix": [{"corpora": ["show"], "exact": exact}], "teachers": [str(trained)]}
    quiet, loud = (
        storyseg.train([show], output=tmp_path / str(share), settings=settings | {"teaching": share})
        for share in (0.0, 0.9)
    )
    assert (contents(quiet)["weights.safetensors"] != contents(loud)["weights.safetensors"]) == is_heard


@pytest.mark.parametrize("name", ["base", "large", "multilingual"])
def test_the_committed_recipes_are_valid(name):
    config = read_config(Path(__file__).parents[3] / "configs" / f"{name}.toml")
    mixed = {name for source in settings_from(Recipe, config.settings).mix for name in source.corpora}
    assert mixed == {corpus_name(Path(path)) for path in config.corpora}
