"""Each trainer learns a rule planted in a tiny corpus, and writes a model that inference opens."""

import json
import random
import sys

import numpy as np
import pytest

from storyseg.corpus.reference import heading, make_reference
from storyseg.text.punctuation import MARKS, Punctuator, encode
from storyseg.titles.naming import name_stories
from storyseg.titles.ranker import Ranker
from storyseg.training import punctuation, titles
from storyseg.training.run import run_script
from storyseg.transcript import Cue, Sentence
from storyseg.vocabulary import Vocabulary


def run(train, articles, settings, tmp_path, monkeypatch):
    corpus, config = tmp_path / "corpus.jsonl", tmp_path / "config.toml"
    corpus.write_text("".join(json.dumps({"id": str(n), **item}) + "\n" for n, item in enumerate(articles)))
    config.write_text(f"corpora = [{json.dumps(str(corpus))}]\n[settings]\n{settings}")
    monkeypatch.setattr(sys, "argv", ["train", str(config), str(tmp_path / "model")])
    run_script(train)
    return tmp_path / "model"


def test_marks_and_pauses_are_read_off_the_text():
    cues = (
        Cue("Well, Dr. Lee came .", 0, 2, "A"),
        Cue("Why? Wait... go!", 2.5, 4, "A"),
        Cue("No", 4, 5, "B"),
    )
    marked = punctuation.tag([make_reference([(cues, heading())], speech_times=True)], Vocabulary())
    assert [MARKS[mark] for mark in marked.marks] == [",", "", "", ".", "?", "…", "!", "."]
    assert marked.pauses.tolist() == [0, 0, 0, 0.5, 0, 0, np.inf, 0]


def test_punctuation_is_learnt(tmp_path, monkeypatch):
    rng = random.Random(0)
    lines = ["It rained.", "Is it cold?", "Well, go home!"]
    articles = [{"text": " ".join(rng.choices(lines, k=20))} for _ in range(10)]
    settings = "steps = 80\nbatch = 8\nlength = 16\nhidden = 16\nembedding = 16\nrate = 0.02"
    model = Punctuator(run(punctuation.train, articles, settings, tmp_path, monkeypatch))
    words = encode(["is", "it", "cold", "well", "go", "home", "it", "rained"], model.vocabulary)
    marks = model.predict(words, np.zeros(len(words))).argmax(axis=1)
    assert [MARKS[mark] for mark in marks] == ["", "", "?", ",", "", "!", "", "."]


def test_titles_are_learnt(tmp_path, monkeypatch):
    rng = random.Random(0)

    def article():
        """The title is the word that follows "about"."""
        phrases = ["".join(rng.choices("bcdfhkmprtvz", k=6)) for _ in range(4)]
        lines = [f"We saw the {phrase}." for phrase in phrases[1:]] + [f"It is about {phrases[0]}."]
        rng.shuffle(lines)
        return {"title": phrases[0], "text": " ".join(lines)}

    ranker = Ranker.open(
        run(titles.train, [article() for _ in range(250)], "steps = 60", tmp_path, monkeypatch)
    )
    unseen = [article() for _ in range(10)]
    stories = [[Sentence(line + ".") for line in item["text"][:-1].split(". ")] for item in unseen]
    assert [title.lower().split(";")[0].split()[-1] for title, _ in name_stories(stories, ranker)] == [
        item["title"] for item in unseen
    ]


def test_wrong_shares_are_refused_in_one_line(tmp_path, monkeypatch, capsys):
    with pytest.raises(SystemExit):
        run(titles.train, [{"text": "Rain."}], "shares = [1, 2]", tmp_path, monkeypatch)
    assert capsys.readouterr().err == "the config gives 2 shares for 1 corpora\n"


def test_a_script_replaces_only_its_own_untouched_model(tmp_path, monkeypatch, capsys):
    arguments = punctuation.train, [{"text": "It rained. Is it cold?"}], "steps = 2", tmp_path, monkeypatch
    assert run(*arguments) == run(*arguments)
    (tmp_path / "model/model.json").write_text("mine")
    with pytest.raises(SystemExit):
        run(*arguments)
    assert "has been edited" in capsys.readouterr().err
    monkeypatch.setattr(sys, "argv", [*sys.argv, "--force"])
    run_script(punctuation.train)
    assert Punctuator(tmp_path / "model").vocabulary.size == 4
