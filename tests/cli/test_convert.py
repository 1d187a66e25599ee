import csv
import io
import shutil
import subprocess
import sys

import pytest
from saved_stories import SAVED, untimed

from storyseg.cli.main import run
from storyseg.writers.formats import render


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "all" / "old").mkdir(parents=True)
    shutil.copy(SAVED, "all/a.json")
    (tmp_path / "all/old/a.json").write_text(render(untimed(), "json"))
    return tmp_path


def test_the_suffix_of_the_output_chooses_the_format(folder, capsys):
    assert run(["convert", "all/a.json", "-o", "a.psc"]) == 0
    assert run(["convert", "a.psc", "--format", "youtube"]) == 0
    assert capsys.readouterr().out == "0:00 Ferry back in service\n0:25 Still to come\n1:01 Frost overnight\n"


def test_stories_can_come_from_a_pipe():
    command = [sys.executable, "-m", "storyseg", "convert", "-", "--format", "audacity"]
    assert subprocess.check_output(command, input=b"0:00 A\n0:30 B").startswith(b"0.000000\t30.000000\tA\n")


def test_a_folder_of_results_makes_one_catalogue(capsys):
    assert run(["convert", "all/a.json", "--format", "podcast", "--output-dir", "all"]) == 0
    assert run(["convert", "all", "--format", "csv"]) == 0
    rows = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    assert [(row["source"], row["story"], row["start"], row["kind"]) for row in rows] == [
        ("evening.scc", "1", "2.24", "story"),
        ("evening.scc", "2", "25.75", "teaser"),
        ("evening.scc", "3", "61.5", "story"),
        ("notes.txt", "1", "", "story"),
        ("notes.txt", "2", "", "story"),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("all/a.json -o all/a.json", "is an input"),
        ("all/a.json --format json --output-dir all", "is an input"),
        ("all --format vtt", "holds one programme"),
        ("all/a.json --format docx", "is not a format"),
        ("all/a.json --format edl --fps fast", "not a frame rate"),
        ("all/old/a.json -o out.vtt", "--audio"),
        ("missing.json", "cannot be read"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(arguments, message, folder, capsys):
    before = {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
    assert run(["convert", *arguments.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")} == before
