import pytest


@pytest.fixture(autouse=True)
def scratch_cache(tmp_path_factory, monkeypatch):
    """One cache for these tests, so that the model is converted and each clip recognised once."""
    monkeypatch.setenv("STORYSEG_CACHE", str(tmp_path_factory.getbasetemp() / "audio-cache"))
