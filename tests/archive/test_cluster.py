"""A real scheduler and real workers, all on loopback."""

import logging
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from archive_samples import prose, results_in

from storyseg.archive.run import segment_archive
from storyseg.cli.main import run

distributed = pytest.importorskip("distributed")
FILES = 60


@pytest.fixture
def cluster(tmp_path):
    (home := tmp_path / "worker").mkdir()  # workers do not share the client's working directory
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with distributed.LocalCluster(n_workers=0, protocol="tcp://", **local) as cluster:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        command += ["--host=127.0.0.1", "--dashboard-address=127.0.0.1:0", "--no-dashboard"]
        command += ["--nthreads=1", "--no-nanny"]
        workers = [subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            cluster.wait_for_workers(2, timeout=120)
            yield cluster, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_cluster_that_loses_a_worker_gives_the_files_of_a_local_run(cluster, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Path("in/p10-bad.txt").touch()
    for n in range(FILES):
        Path(f"in/p{n:02}.txt").write_text(prose(n))
    (scheduler, workers), seen = cluster, []

    def kill_a_worker(record):  # when the bad file is reported
        if not seen:
            workers[0].kill()
            seen.append((len(results_in(Path("out"))), len(scheduler.scheduler.tasks)))
        return True

    monkeypatch.setattr(logging.getLogger("storyseg.archive.run"), "filters", [kill_a_worker])
    command = [
        "segment",
        "in",
        "--model=texttiling",
        "--output-dir=out",
        "--scheduler",
        scheduler.scheduler_address,
    ]
    assert run(command) == 1
    assert "1 failed" in capsys.readouterr().err
    ((done, in_flight),) = seen
    assert 0 < done < FILES
    assert in_flight < FILES / 2
    assert [worker.poll() is None for worker in workers] == [False, True]
    assert segment_archive("in", "local", model="texttiling").written == FILES
    assert results_in(Path("out")) == results_in(Path("local"))
    assert segment_archive("in", "out", model="texttiling").unchanged == FILES


def test_no_scheduler_is_one_line(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("storyseg.archive.cluster.CONNECT_SECONDS", 0.2)
    (tmp_path / "a.txt").write_text(prose(0))
    with socket.socket() as ours:  # bound but not listening, so nothing else can answer
        ours.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{ours.getsockname()[1]}", ""):
            options = ["--model=texttiling", f"--output-dir={tmp_path}/out", f"--scheduler={address}"]
            assert run(["segment", str(tmp_path / "a.txt"), *options]) == 1
            (line,) = capsys.readouterr().err.splitlines()
            assert "scheduler" in line


def test_a_cluster_uses_agendas_and_reports_missing_items(cluster, bulletin, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Path("in/a.vtt").write_bytes(bulletin.read_bytes())
    Path("in/a.agenda.txt").write_text("Bridge closed\nNurses\nBitcoin mining tax\nBattery factory\nMuseum")
    for options in ([], ["--agenda", "in/a.agenda.txt", "--titles", "none"]):
        command = ["segment", "in", "--output-dir", "out", "--scheduler", cluster[0].scheduler_address]
        assert run([*command, *options]) == 0
        assert 'not found: "Bitcoin mining tax"' in capsys.readouterr().err
        assert b'{"title": "Nurses", "keywords"' in results_in(Path("out"))["a.json"]
