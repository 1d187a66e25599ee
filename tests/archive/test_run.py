import errno
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from hashlib import sha256
from pathlib import Path
from types import SimpleNamespace

import pytest
from archive_samples import prose, results_in

from storyseg import segmenter
from storyseg.archive import work, workers
from storyseg.archive.run import Summary, segment_archive
from storyseg.cli.main import run
from storyseg.errors import ModelError
from storyseg.weights.folder import BUNDLED

OUT = Path("out")
linux = pytest.mark.skipif(sys.platform != "linux", reason="workers inherit the fault only through a fork")


@pytest.fixture(autouse=True)
def archive(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in/deep").mkdir(parents=True)
    for n in range(6):
        Path("in", "deep" * (n % 2), f"p{n}.txt").write_text(prose(n))


def again(output="out", **options):
    return segment_archive("in", output, **{"model": "texttiling"} | options)


def with_fault(fault, *options):
    """Run the command in a process of its own, in which `fault` has replaced a function."""
    script = f"import os, pathlib, signal\n{fault}\nfrom storyseg.cli.main import main\nmain()"
    command = [
        sys.executable,
        "-c",
        script,
        "segment",
        "in",
        "--model=texttiling",
        "--output-dir=out",
        *options,
    ]
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    return subprocess.run(command, capture_output=True, text=True, timeout=120, env=env)


def test_each_result_is_that_of_a_single_run(capsys):
    assert again() == Summary(written=6)
    assert run(["segment", "in/deep/p1.txt", "--model", "texttiling", "--format", "json"]) == 0
    assert (OUT / "deep/p1.json").read_text() == capsys.readouterr().out
    assert len(list(OUT.rglob("*.json"))) == 6


def test_workers_give_the_same_files():
    assert again() == again("pooled", jobs=2)
    assert results_in(OUT) == results_in(Path("pooled"))


def test_a_bad_file_is_reported_and_the_rest_go_on(capsys):
    Path("in/empty.srt").touch()
    assert run(["segment", "in", "gone.vtt", "--model", "texttiling", "--output-dir", "out"]) == 1
    *problems, summary = capsys.readouterr().err.splitlines()
    assert [line.split(": ")[1] for line in sorted(problems)] == ["gone.vtt", "in/empty.srt"]
    assert summary == "storyseg: 6 written, 2 failed"


def test_a_rerun_redoes_only_what_has_changed():
    again()
    os.utime("in/p0.txt", (1, 1))
    assert again() == Summary(unchanged=6)
    before = Path("in/p2.txt").stat()
    Path("in/p2.txt").write_text(prose(2).replace("The", "Our"))
    os.utime("in/p2.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    (OUT / "p4.json").unlink()
    assert again() == Summary(written=2, unchanged=4)
    assert again(stories=2) == again(stories=2, model="dp") == Summary(written=6)


def test_a_model_is_known_by_its_files_and_loaded_once(monkeypatch):
    loads, load = [], segmenter.load_model
    monkeypatch.setattr(segmenter, "load_model", lambda name, llm: loads.append(name) or load("texttiling"))
    Path("own").mkdir()
    for version, summary in (("1", Summary(6)), ("1", Summary(unchanged=6)), ("2", Summary(6))):
        Path("own/model.json").write_text(version)
        assert again(model="own") == summary
    assert len(loads) == 2


def test_a_recording_is_heard_with_its_transcript_and_again_when_it_changes(monkeypatch):
    heard = []
    monkeypatch.setattr(
        "storyseg.audio.speech.hear", lambda sound, words, _: heard.append(sound.path) or words
    )
    Path("in/p0.mp3").write_bytes(b"sound")
    pair = partial(segment_archive, ["in/p0.mp3", "in/p0.txt"], OUT, model="texttiling")
    assert (pair(), pair()) == (Summary(written=1), Summary(unchanged=1))
    assert json.loads((OUT / "p0.json").read_text())["media"] == "in/p0.mp3"
    Path("in/p0.mp3").write_bytes(b"other sound")
    assert pair() == pair(audio_track=1) == Summary(written=1)
    assert heard == [Path("in/p0.mp3")] * 3


def test_a_damaged_model_ends_the_run_at_once():
    shutil.copytree(BUNDLED / "punctuation", "own")
    Path("own/model.json").write_text("{")
    with pytest.raises(ModelError, match="damaged model"):
        again(model="own")


@pytest.mark.parametrize(("format", "name"), [("json", "p0.json"), ("markdown", "p0.md"), ("csv", "p0.csv")])
def test_an_edited_result_is_never_replaced(format, name, caplog):
    again(format=format)
    edited = (OUT / name).read_bytes().replace(b"e", b"E", 1)
    (OUT / name).write_bytes(edited)
    Path("in/p0.txt").write_text(prose(9))
    assert again(format=format, stories=2) == Summary(written=5, kept=1)
    assert (OUT / name).read_bytes() == edited
    assert "although in/p0.txt has changed" in caplog.text


def test_an_edit_saved_during_the_work_is_kept(monkeypatch):
    again()
    render = work.Job.render
    monkeypatch.setattr(
        work.Job, "render", lambda *args: (OUT / "p0.json").write_text("mine") and render(*args)
    )
    assert again(stories=2).kept == 1
    assert (OUT / "p0.json").read_text() == "mine"


def test_without_records_only_identical_results_are_taken_over():
    again()
    shutil.rmtree(OUT / ".storyseg")
    (OUT / "p0.json").write_text("somebody's notes")
    (OUT / "p2.json").write_text(json.dumps({"edited": True}))
    before, summary = results_in(OUT), again()
    assert (summary.written, summary.unchanged, summary.kept) == (1, 3, 1)
    assert "p0.json: exists" in summary.failures[0]
    assert results_in(OUT) == before


def edit(path):
    Path(path).write_text(Path(path).read_text().replace('"kind": "story"', '"kind": "teaser"', 1))


@pytest.mark.parametrize("gone", [False, True])
def test_a_later_run_does_not_replace_the_result_of_another_input(gone):
    again()
    before = results_in(OUT)
    if gone:
        Path("in").rename("done")
    Path("p0.txt").write_text(prose(7))
    for summary in (Summary(written=1), Summary(unchanged=1)):
        assert segment_archive("p0.txt", OUT, model="texttiling") == summary
    assert results_in(OUT).items() - before.items() == {("p0.txt.json", (OUT / "p0.txt.json").read_bytes())}


def test_inputs_that_are_moved_copied_or_replaced_keep_their_results(monkeypatch):
    again()
    Path("in").rename("moved")
    assert segment_archive("moved", OUT, model="texttiling") == Summary(unchanged=6)
    Path("moved/p0.txt").write_text(prose(7))
    Path("moved/p2.txt").rename("moved/p2.srt").write_text(prose(8))
    assert segment_archive("moved", OUT, model="texttiling") == Summary(written=2, unchanged=4)
    for folder in ("moved", "out"):
        shutil.copytree(folder, Path("copy", folder))
    monkeypatch.chdir("copy")
    Path("moved/p4.txt").write_text(prose(9))
    assert segment_archive("moved", OUT, model="texttiling") == Summary(written=1, unchanged=5)
    assert len(results_in(OUT)) == 6


def test_an_edited_result_keeps_its_place_when_the_list_of_folders_changes():
    Path("more").mkdir()
    again()
    edit("out/p0.json")
    assert segment_archive(["in", "more"], OUT, model="texttiling") == Summary(written=5, kept=1)
    edit("out/in/p2.json")
    (OUT / "p2.json").unlink()
    assert again() == Summary(unchanged=4, kept=2)
    assert not (OUT / "in/p0.json").exists() and not (OUT / "p2.json").exists()


def test_corrections_that_convert_puts_back_are_kept():
    again()
    edit(shutil.copy("out/p0.json", "p0.edited.json"))
    assert run(["convert", "p0.edited.json", "-o", "out/p0.json"]) == 0
    assert again() == Summary(unchanged=5, kept=1)


@pytest.mark.parametrize("format", ["json", "table"])
def test_results_beside_their_inputs_are_not_taken_as_inputs(format):
    inputs = results_in(Path("in"))
    assert again("in", format=format) == Summary(written=6)
    assert again("in", format=format) == Summary(unchanged=6)
    assert inputs.items() < results_in(Path("in")).items()


def test_a_full_disk_leaves_nothing_half_written(monkeypatch):
    again()
    before, write = results_in(OUT), Path.write_bytes

    def half(path, data):
        write(path, data[: len(data) // 2])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", half)
        failures = again(stories=2).failures
    assert len(failures) == 6
    assert all("No space left" in failure for failure in failures)
    assert results_in(OUT) == before
    assert not list(OUT.rglob("*.part"))
    assert again(stories=2) == Summary(written=6)


@linux
@pytest.mark.parametrize("move", [3, 4], ids=["before the record", "between record and result"])
def test_a_rerun_completes_what_kill_9_cut_short(move):
    again()
    fault = f"""
moves, replace = [], pathlib.Path.replace
def fatal(*paths):
    moves.append(paths)
    return os.kill(os.getpid(), signal.SIGKILL) if len(moves) == {move} else replace(*paths)
pathlib.Path.replace = fatal"""
    assert with_fault(fault, "--stories=2").returncode == -9
    assert all(json.loads(data)["stories"] for data in results_in(OUT).values())
    assert again(stories=2) == Summary(written=5, unchanged=1)
    again("clean", stories=2)
    assert results_in(OUT) == results_in(Path("clean"))
    assert not list(OUT.rglob("*.part"))


@linux
def test_a_worker_that_dies_costs_only_the_file_that_kills_it():
    fault = """
import multiprocessing
from storyseg.archive import work, workers
context = multiprocessing.get_context("fork")
workers.multiprocessing.get_context = lambda method: context
real = work._work
work._work = lambda job, task: os._exit(9) if "p2" in task.source else real(job, task)"""
    ended = with_fault(fault, "--jobs=2")
    assert ended.returncode == 1
    assert ended.stderr.count("died") == 1
    assert "in/p2.txt: its worker died" in ended.stderr
    assert len(results_in(OUT)) == 5


def test_an_unforeseen_error_costs_one_file(monkeypatch):
    real = work._work
    monkeypatch.setattr(work, "_work", lambda job, task: 1 / 0 if "p2" in task.source else real(job, task))
    summary = again()
    assert (summary.written, len(summary.failures)) == (5, 1)


def test_an_upgrade_of_the_program_or_of_any_weights_redoes_the_archive(monkeypatch):
    package = Path("package")
    (package / "weights/titles").mkdir(parents=True)
    monkeypatch.setattr(work, "BUNDLED", package / "weights")
    again()
    assert again() == Summary(unchanged=6)
    monkeypatch.setattr(work, "__version__", "99")
    assert again() == Summary(written=6)
    for name in ("weights/titles/ranker.safetensors", "segmenter.py"):
        (package / name).write_text("new")
        assert (again(), again()) == (Summary(written=6), Summary(unchanged=6))


def test_a_record_of_the_first_release_still_tells_our_results_from_edited_ones():
    OUT.joinpath(".storyseg").mkdir(parents=True)
    for stem, content in (("p0", b"as written"), ("p2", b"edited")):
        (OUT / f"{stem}.json").write_bytes(content)
        written, name = (sha256(data).hexdigest()[:32] for data in (b"as written", f"{stem}.json".encode()))
        source = str(Path(f"in/{stem}.txt").absolute())
        record = {"source": source, "content": "1", "recipe": "2", "written": written, "replaced": None}
        (OUT / ".storyseg" / name).write_text(json.dumps(record))
    assert again() == Summary(written=5, kept=1)


@pytest.mark.parametrize("records", [True, False])
def test_a_new_neighbour_does_not_sideline_a_corrected_result(records):
    again()
    corrected = (OUT / "p0.json").read_text().replace('"edited": false', '"edited": true')
    (OUT / "p0.json").write_text(corrected)
    if not records:
        shutil.rmtree(OUT / ".storyseg")
    Path("in/p0.srt").write_text(prose(7))
    assert again().kept == again().kept == 1
    assert sorted(path.name for path in OUT.glob("p0*")) == ["p0.json", "p0.srt.json"]
    assert (OUT / "p0.json").read_text() == corrected
    Path("in/p0.txt").unlink()  # nor does a neighbour that goes
    assert again() == Summary(unchanged=6)


def test_what_only_describes_an_archive_is_not_segmented():
    Path("in/README.txt").write_text("These tapes were digitised in spring.")
    for name in ("p0.json", "catalogue.json"):
        Path("in", name).write_text('{"title": "Tape 1", "year": 1987}')
    assert again(exclude=["p2.*", "deep"]) == Summary(written=2, ignored=4)
    assert sorted(results_in(OUT)) == ["p0.json", "p4.json"]
    assert "no transcript" in segment_archive("in/catalogue.json", OUT, model="texttiling").failures[0]


def test_a_pool_on_windows_has_no_more_workers_than_it_can_wait_for(monkeypatch):
    sizes = []
    monkeypatch.setattr(workers, "_pool", lambda size: sizes.append(size) or ThreadPoolExecutor(1))
    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform="win32"))
    for n in range(6, 70):
        Path(f"in/p{n}.txt").write_text("It rained.")
    assert (again(jobs=128).written, sizes) == (70, [61])
