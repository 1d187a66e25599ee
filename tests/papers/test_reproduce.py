import json
import tomllib
from pathlib import Path

import pytest
from planted_topics import write_corpus

from storyseg.cli.main import run
from storyseg.papers.experiments import runner
from storyseg.papers.experiments.tables import Plan, Yu, tsunoo_tables
from storyseg.training.job import settings_from
from storyseg.training.run import read_config

CONFIG = """
corpora = ["train.jsonl"]
dev = ["dev.jsonl"]
clusters = [4]
contexts = [2, 6]
[test]
planted = "test.jsonl"
[settings]
dnn-hmm = {topics = 4, units = 16, epochs = 2, learning_rate = 0.02, context = 6, stride = 2}
hrnn = {topics = 4, units = 16, epochs = 1, learning_rate = 0.02, programme_sentences = 12}
texttiling = {topics = 4}
dp = {topics = 4}
"""
COMMAND = ["reproduce", "plan.toml", "--output-dir", "out"]


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, seeds in {"train": range(8), "dev": [20], "test": range(30, 33)}.items():
        write_corpus(tmp_path / f"{name}.jsonl", seeds)
    Path("plan.toml").write_text(CONFIG)
    return Path("plan.toml")


def test_builds_every_table_and_figure_and_does_nothing_twice(plan, capsys, monkeypatch):
    assert run(COMMAND) == 0
    printed, tables = capsys.readouterr().out, json.loads(Path("out/tables.json").read_text())
    assert printed == Path("out/tables.md").read_text()
    assert [len(rows) for rows in tables.values()] == [1, 2, 2, 6, 9, 3, 3]
    assert "| Unigram topic models | .637 | 1.000 | 1.000 | 1.000 |" in printed
    assert "| DNN-HMM | .765 | 1.000 | 1.000 | base |" in printed
    assert tables["Yu et al., table 5: all methods"][0]["tests"]["planted"]["f1_within_10"] < 1
    assert len(list(Path("out/models").glob("dnn-hmm-*"))) == 2
    assert [path.read_bytes()[1:4] for path in Path("out").glob("yu-figure-[234].png")] == [b"PNG"] * 3

    monkeypatch.setattr(runner, "train", None)
    monkeypatch.setattr(runner, "score_model", None)
    plan.write_text('papers = ["tsunoo"]\n' + CONFIG)
    assert run(COMMAND) == 0
    assert capsys.readouterr().out.partition("###")[2] in printed

    Path("out/tables.md").write_text("My notes.")
    assert run(COMMAND) == 1
    assert "has been edited" in capsys.readouterr().err
    assert Path("out/tables.md").read_text() == "My notes."
    assert run([*COMMAND, "--force"]) == 0
    assert Path("out/tables.md").read_text() == capsys.readouterr().out


@pytest.mark.parametrize("name", ["tables.md", "tables.json", "yu-figure-4.png"])
def test_a_file_in_the_way_is_refused_before_any_training(plan, capsys, name):
    Path("out").mkdir()
    Path("out", name).write_text("Mine.")
    assert run(COMMAND) == 1
    assert "--force" in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in Path("out").iterdir()] == [(name, "Mine.")]


def test_an_input_is_kept_even_with_force(plan, capsys):
    plan.rename("tables.md")
    assert run(["reproduce", "tables.md", "--output-dir", ".", "--force"]) == 1
    assert "is an input" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("test.jsonl", "lost.jsonl", "lost.jsonl"),
        ("epochs = 1", "epoch = 1", "unknown setting 'epoch'"),
        ("[2, 6]", '[2, "six"]', "'contexts[1]'"),
        ("[test]\nplanted", "#", "`test`"),
        ("dp =", "dq =", "[settings.dq]"),
        ("clusters = [4]", "clusters = [4, 400]", "too few for 400 topics"),
    ],
)
def test_a_bad_plan_is_refused_before_any_training(plan, capsys, old, new, message):
    plan.write_text(CONFIG.replace(old, new))
    assert run(COMMAND) == 1
    assert message in capsys.readouterr().err
    assert not Path("out").exists()


def test_the_committed_configs_are_valid():
    systems = []
    for path in Path(__file__).parents[2].glob("configs/*.toml"):
        if path.stem.startswith("reproduce"):
            plan = settings_from(Plan, tomllib.loads(path.read_text()))
            tables = Yu(plan).tables() + tsunoo_tables(plan, with_sound=True)
            systems += [row.system for table in tables for row in table.rows if row.system.corpora]
        elif path.stem.startswith(("dnn-hmm", "hrnn")):
            config = read_config(path)
            systems.append(runner.System(config.architecture, config.settings, config.corpora))
    assert min(system.resolved()["topics"] for system in systems) > 1
