"""Every way in which a command could replace a file follows the one policy."""

import shlex
import subprocess
import sys
from itertools import chain
from pathlib import Path

import pytest
from archive_samples import invent, prose, results_in, srt

from storyseg.cli.main import run

WRITERS = {
    "segment t/ep.srt -o out.json": "out.json",
    "segment t/ep.srt -o out.md": "out.md",
    "segment t/ep.srt t/notes.txt -o out.csv": "out.csv",
    "segment t/ep.srt --save-transcript out.vtt": "out.vtt",
    "segment t/ep.srt --output-dir out": "out/ep.json",
    "convert ep.json -o out.json": "out.json",
    "convert ep.json -o out.vtt": "out.vtt",
    "convert ep.json --format podcast --output-dir out": "out/ep.chapters.json",
}


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t").mkdir()
    Path("t/ep.srt").write_text(srt(chain(*invent(1))))
    Path("t/notes.txt").write_text(prose(0))
    assert storyseg("segment t/ep.srt -o ep.json") == 0


def storyseg(line):
    words = shlex.split(line)
    return run(words + ["--model", "texttiling"] * (words[0] == "segment"))


def changes_nothing(line):
    before = results_in(Path())
    storyseg(line)
    return results_in(Path()) == before


@pytest.mark.parametrize(("line", "output"), WRITERS.items())
def test_an_untouched_output_is_replaced_and_an_edited_one_only_by_force(line, output, capsys):
    assert storyseg(line) == 0
    Path("t/ep.srt").write_text(srt(chain(*invent(2))))
    first = Path(output).read_bytes()
    assert storyseg("segment t/ep.srt -o ep.json") == storyseg(line) == 0
    second = Path(output).read_bytes()
    assert second != first
    Path(output).write_bytes(second.replace(b"e", b"E", 1))
    assert changes_nothing(line)
    assert "--force" in capsys.readouterr().err
    assert storyseg(f"{line} --force") == 0
    assert Path(output).read_bytes() == second


@pytest.mark.parametrize(("line", "output"), WRITERS.items())
def test_somebody_elses_file_is_refused(line, output):
    Path(output).parent.mkdir(exist_ok=True)
    Path(output).write_text("my notes")
    assert (storyseg(line), Path(output).read_text()) == (1, "my notes")


@pytest.mark.parametrize("force", ["", "--force"])
@pytest.mark.parametrize(
    "line",
    [
        "segment t/ep.srt -f vtt -o none/../t/ep.srt",
        "segment t/ep.srt --save-transcript none/../t/ep.srt",
        "segment ep.json -o ep.json",
        "convert ep.json -f vtt -o t/ep.srt",
        "segment ep.json -f vtt -o t/ep.srt",
        "convert ep.json -o ./ep.json",
        "convert t/notes.json --output-dir t",
    ],
)
def test_neither_an_input_nor_the_source_of_one_is_ever_replaced(line, force, capsys):
    assert storyseg("segment t --output-dir t") == 0
    assert changes_nothing(f"{line} {force}")
    assert "is an input" in capsys.readouterr().err


def test_a_file_on_standard_input_is_an_input():
    before = Path("t/ep.srt").read_bytes()
    with Path("t/ep.srt").open() as file:
        command = [sys.executable, "-m", "storyseg", "segment", "-", "-f", "vtt", "-o", "t/ep.srt", "--force"]
        assert subprocess.run(command, stdin=file, capture_output=True).returncode == 1
    assert Path("t/ep.srt").read_bytes() == before


def test_a_saved_transcript_is_safe_from_the_chapters_made_of_it():
    assert storyseg("segment t/ep.srt --save-transcript ep.vtt") == storyseg("segment ep.vtt -o ep.json") == 0
    assert changes_nothing("convert ep.json -o ep.vtt")


def test_a_source_is_known_from_any_working_folder(monkeypatch):
    monkeypatch.chdir("t")
    assert storyseg("segment ep.srt -o ../results/ep.json") == 0
    monkeypatch.chdir("..")
    assert changes_nothing("convert results/ep.json -f vtt -o t/ep.srt --force")


def test_a_source_is_known_by_its_name_from_a_copy_of_its_result(monkeypatch):
    Path("far").mkdir()
    Path("far/ep.json").write_bytes(Path("ep.json").read_bytes())
    monkeypatch.chdir("far")
    before = Path("../t/ep.srt").read_bytes()
    assert storyseg("convert ep.json -f vtt -o ../t/ep.srt --force") == 1
    assert Path("../t/ep.srt").read_bytes() == before


def test_a_transcript_under_the_name_of_a_former_output_is_an_input():
    assert storyseg("segment t/ep.srt -o t/more.txt") == storyseg("segment t --output-dir out") == 0
    assert not Path("out/more.json").exists()
    Path("t/more.txt").write_text(prose(3))
    assert storyseg("segment t --output-dir out") == 0 and Path("out/more.json").exists()


def test_corrections_do_not_give_way_to_those_of_another_programme():
    assert storyseg("segment t/notes.txt -o notes.json") == 0
    for path in (Path("ep.json"), Path("notes.json")):
        path.write_text(path.read_text().replace("The ", "A ", 2))
    assert storyseg("convert ep.json -o copy.json") == 0
    assert changes_nothing("convert notes.json -o copy.json")


def test_chapters_named_as_a_source_elsewhere_can_be_written_again(monkeypatch):
    monkeypatch.chdir("t")
    assert (
        storyseg("segment ep.srt --save-transcript ep.vtt") == storyseg("segment ep.vtt -o ../ep.json") == 0
    )
    monkeypatch.chdir("..")
    assert storyseg("convert ep.json -o ep.vtt") == storyseg("convert ep.json -o ep.vtt") == 0


@pytest.mark.parametrize(
    "line", ["segment t/ep.srt -o copy.json", "segment t/ep.srt --save-transcript copy.json"]
)
def test_a_copy_of_corrections_that_storyseg_wrote_is_kept(line):
    Path("ep.json").write_text(Path("ep.json").read_text().replace('"story"', '"teaser"', 1))
    assert storyseg("convert ep.json -o copy.json") == storyseg("convert ep.json -o copy.json") == 0
    assert changes_nothing(line)


@pytest.mark.parametrize("stories", ["all", "all/2023 all/2024", "all/2023/news.json all/2024/news.json"])
def test_results_of_one_name_are_converted_into_mirrored_folders(stories):
    for year in ("2023", "2024"):
        assert storyseg(f"convert ep.json -o all/{year}/news.json") == 0
    assert storyseg(f"convert {stories} --format markdown --output-dir out") == 0
    assert sorted(results_in(Path("out"))) == ["2023/news.md", "2024/news.md"]


@pytest.mark.parametrize(
    "line", ["segment LONG", "segment t/ep.srt -o LONG", "segment LONG --output-dir out", "convert LONG",
             "segment t/ep.srt --output-dir LONG", "convert ep.json --output-dir LONG", "live LONG",
             "segment t/ep.srt --audio LONG", "live t/ep.srt --model LONG"]
)  # fmt: skip
def test_a_very_long_path_gets_one_line(line, capsys):
    assert storyseg(line.replace("LONG", "x" * 5000)) == 1
    assert len(capsys.readouterr().err.splitlines()) == 1
