"""The examples in the README and the manual run, and their links lead somewhere.

Each `python` block is run, and each `$ storyseg` line of a `console` block. Output that is shown
after such a line in the README must be what the command prints.
"""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from storyseg.cli.main import COMMANDS, run

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ storyseg (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_run(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for language, block in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            exec(compile(block, page.name, "exec"), names)
            continue
        for line, shown in COMMAND.findall(block):
            capsys.readouterr()
            if set(line) & set("|<>*"):
                subprocess.run(f"{shlex.quote(sys.executable)} -m storyseg {line}", shell=True, check=True)
            else:
                assert run(shlex.split(line, comments=True)) == 0, line
            if shown and page.name == "README.md":
                assert without_figures(capsys.readouterr().out) == without_figures(shown)


def without_figures(table):
    """A confidence may differ in its last digit between processors."""
    return re.sub(r"\d+%", "", table).split()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_the_reference_names_every_option(command, capsys):
    assert run([command, "--help"]) == 0
    options = set(re.findall(r"(?<=  )--[a-z-]+|(?<=, )--[a-z-]+", capsys.readouterr().out)) - {"--help"}
    assert options and options <= set(
        re.findall(r"--[a-z-]+", (ROOT / "docs/reference.md").read_text("utf-8"))
    )
