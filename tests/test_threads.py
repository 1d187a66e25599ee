import os

from storyseg import threads


def test_a_containers_quota_bounds_the_cores(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)), raising=False)
    monkeypatch.setattr(threads, "_QUOTA", tmp_path / "cpu.max")
    for quota, count in (("max 100000", 64), ("250000 100000", 3)):
        (tmp_path / "cpu.max").write_text(quota)
        assert threads.cores() == count


def test_threads_are_bounded_inside_the_block_only(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "16")
    monkeypatch.setenv("MKL_NUM_THREADS", "1")
    monkeypatch.delenv("RAYON_NUM_THREADS", raising=False)
    before = dict(os.environ)
    with threads.limited_threads(2):
        assert [os.environ[f"{name}_NUM_THREADS"] for name in ("OMP", "MKL", "RAYON")] == ["2", "1", "2"]
    assert os.environ == before
