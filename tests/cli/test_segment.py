import io
import json
import subprocess
import sys
from itertools import chain
from pathlib import Path

import pytest
from archive_samples import invent, prose, results_in, srt

from storyseg.cli.main import run
from storyseg.papers.cohesion import TextTiling


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text(prose(0))
    Path("b.srt").write_text(srt(chain(*invent(1))))
    Path("edited.json").write_text('{"edited": true}')
    Path("link.txt").symlink_to("a.txt")


def segment(line):
    return run(["segment", "--model", "texttiling", *line.split()])


def test_the_suffix_of_the_output_sets_the_format(capsys):
    assert segment("b.srt --stories 3 -o out/b.json") == 0
    assert len(json.loads(Path("out/b.json").read_text())["stories"]) == 3
    assert capsys.readouterr() == ("", "")
    assert segment("b.srt --stories 3") == 0
    assert len(capsys.readouterr().out.splitlines()) == 4


def test_standard_input_gives_the_stories_of_the_file(monkeypatch, capsys):
    monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BytesIO(Path("b.srt").read_text().encode("utf-16")))
    )
    assert segment("- --format json") == segment("b.srt -o b.json") == 0
    assert json.loads(capsys.readouterr().out)["stories"] == json.loads(Path("b.json").read_text())["stories"]


def test_several_inputs_share_a_table_or_a_catalogue(capsys):
    assert segment("a.txt gone.txt b.srt --stories 2") == 1
    out, err = capsys.readouterr()
    assert [line for line in out.splitlines() if " " not in line] == ["a.txt", "", "b.srt"]
    assert err.startswith("storyseg: gone.txt: ")
    assert segment("a.txt b.srt --stories 2 -o all.csv") == 0
    assert len(Path("all.csv").read_text().splitlines()) == 5


def test_the_transcript_can_be_saved():
    assert segment("b.srt --save-transcript words.txt") == 0
    assert Path("words.txt").read_text().split() == prose(1).split()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a.txt --format pdf", "not a format"),
        ("a.txt -o out.pdf", "no format has this suffix"),
        ("a.txt -o a.txt", "is an input"),
        ("a.txt -o link.txt", "is an input"),
        ("a.txt --audio b.srt -o b.srt --format json", "is an input"),
        ("a.txt -o edited.json", "has been edited"),
        ("a.txt -o .", "is a folder"),
        ("a.txt -o b.srt/x.json", "not a writable folder"),
        ("a.txt --output-dir b.srt", "cannot be made a folder"),
        ("a.txt --format youtube", "has no times"),
        ("a.txt -o x.json --output-dir out", "not both"),
        ("a.txt b.srt --format json", "need --output-dir"),
        (".", "need --output-dir"),
        ("a.txt b.srt --audio c.mp3 --output-dir out", "one transcript"),
        ("- a.txt", "only input"),
        ("a.txt --scheduler somewhere", "needs --output-dir"),
        ("a.txt --jobs 0 --output-dir out", "1 or more"),
        ("a.txt --min-length 5", "not a length"),
        ("b.srt --format edl --fps 0", "not a frame rate"),
        ("a.txt --model nothing --output-dir out", "no such model"),
        ("a.txt --save-transcript link.txt", "is an input"),
    ],
)
def test_options_are_refused_before_any_work(monkeypatch, capsys, line, cause):
    monkeypatch.setattr(TextTiling, "score", lambda *_: pytest.fail("the model ran"))
    before = results_in(Path())
    assert segment(line) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message
    assert results_in(Path()) == before


@pytest.mark.parametrize("options", [[], ["b.srt", "--output-dir", "out"]])
def test_little_work_imports_no_pool(options):
    script = (
        "import sys; from storyseg.cli.main import run; assert not run(sys.argv[1:]); print(*sys.modules)"
    )
    command = [sys.executable, "-c", script, "segment", "--model", "texttiling", "a.txt", *options]
    modules = set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    assert not modules & {"multiprocessing", "concurrent.futures.process", "distributed", "torch"}
