from storyseg.cache import remembered


def test_a_spoilt_or_unwritable_cache_costs_only_time(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("STORYSEG_CACHE", str(tmp_path))
    assert (
        remembered("transcripts", "key", int, lambda: 1),
        remembered("transcripts", "key", int, lambda: 2),
    ) == (1, 1)
    (kept,) = tmp_path.glob("transcripts/*")
    kept.write_text("[1,")
    assert remembered("transcripts", "key", int, lambda: 3) == 3
    monkeypatch.setenv("STORYSEG_CACHE", str(kept))
    assert remembered("transcripts", "key", int, lambda: 4) == 4
    assert "nothing is cached" in caplog.text
