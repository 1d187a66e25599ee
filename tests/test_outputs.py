import os
from pathlib import Path

import pytest

from storyseg.errors import EditedError, OutputError
from storyseg.outputs import Origin, Outputs, atomic_path, write_atomic

OUT = Path("out.txt")


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def refused(outputs, path, error=OutputError, match=""):
    before = Path(os.path.realpath(path)).read_bytes()
    for attempt in (lambda: outputs.check(path), lambda: outputs.write(path, "something else")):
        with pytest.raises(error, match=match or None):
            attempt()
    return Path(os.path.realpath(path)).read_bytes() == before


def test_our_own_untouched_file_is_replaced():
    for text in ("first", "second", "third"):
        Outputs().check(OUT)
        Outputs().write(OUT, text)
        assert OUT.read_text() == text


def test_an_empty_file_is_replaced():
    OUT.touch()
    Outputs().write(OUT, "new")
    assert OUT.read_text() == "new"


@pytest.mark.parametrize("name", ["out.txt", "none/../out.txt"])
def test_another_programs_file_is_replaced_only_by_force(name):
    OUT.write_text("notes")
    assert refused(Outputs(), Path(name), match="no record.*--force")
    Outputs(force=True).write(Path(name), "new")
    assert OUT.read_text() == "new"


def test_a_file_changed_since_is_replaced_only_by_force():
    Outputs().write(OUT, "ours")
    OUT.write_text("Ours")
    assert refused(Outputs(), OUT, EditedError)
    Outputs(force=True).write(OUT, "new")
    assert OUT.read_text() == "new"


def test_a_change_made_during_the_work_is_kept():
    Outputs().write(OUT, "ours")
    with pytest.raises(EditedError), Outputs().writing(OUT) as scratch:
        scratch.write_text("new")
        OUT.write_text("mine")
    assert OUT.read_text() == "mine"


def test_a_copy_of_corrections_gives_way_only_to_corrections_from_the_same_input():
    Path("mine.json").write_text("corrections")
    origin = Origin(str(Path("mine.json").absolute()), corrected=True)
    Outputs().write(OUT, "corrected", origin)
    assert refused(Outputs(), OUT, EditedError, "corrections")
    Outputs().write(OUT, "corrected again", origin)


@pytest.mark.parametrize("name", ["news.vtt", "hard.vtt", "soft.vtt", "none/../news.vtt"])
def test_an_input_is_never_replaced_under_any_name(name):
    Outputs().write(Path("news.vtt"), "captions")
    Path("hard.vtt").hardlink_to("news.vtt")
    Path("soft.vtt").symlink_to("news.vtt")
    assert refused(Outputs(["news.vtt"], force=True), Path(name), match="is an input")


def test_standard_input_is_an_input(monkeypatch):
    OUT.write_text("captions")
    with OUT.open() as file:
        monkeypatch.setattr("sys.stdin", file)
        assert refused(Outputs(["-"], force=True), OUT, match="is an input")


@pytest.mark.parametrize("name", ["x" * 5000, "y" * 300 + "/out.txt", "."])
def test_an_impossible_name_is_one_error(name):
    for attempt in (Outputs().check, lambda path: Outputs().write(path, "new")):
        with pytest.raises(OutputError, match="cannot be written"):
            attempt(Path(name))


def test_a_failed_write_leaves_the_old_file_and_nothing_else():
    OUT.write_text("old")
    with pytest.raises(OutputError, match="No space"), atomic_path(OUT) as scratch:
        scratch.write_text("half")
        raise OSError(28, "No space left on device")
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [("out.txt", "old")]


@pytest.mark.parametrize("write", [write_atomic, Outputs(force=True).write])
def test_a_write_keeps_a_link_and_the_permissions(write):
    OUT.write_text("old")
    OUT.chmod(0o600)
    Path("link").symlink_to(OUT)
    write(Path("link"), "new")
    assert (Path("link").is_symlink(), OUT.read_text(), OUT.stat().st_mode & 0o777) == (True, "new", 0o600)
