import os

import pytest
from fake_endpoint import FakeEndpoint

import storyseg
from storyseg.llm import retries


@pytest.fixture(autouse=True)
def _own_surroundings(tmp_path, monkeypatch):
    """Give each test an empty cache and folder, none of the user's endpoints, and no waits."""
    for name in [name for name in os.environ if name.startswith(("STORYSEG_LLM_", "OPENAI_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("STORYSEG_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    for fault, waits in retries.WAITS.items():
        monkeypatch.setitem(retries.WAITS, fault, (0,) * len(waits))


@pytest.fixture
def server():
    with FakeEndpoint() as server:
        yield server


@pytest.fixture
def segment(server):
    def segment(text, model="llm", *, url=server.url, context=16384, timeout=60, concurrency=1, **options):
        llm = storyseg.LlmSettings(url, "m", context=context, timeout=timeout, concurrency=concurrency)
        return storyseg.segment(text=text, model=model, llm=llm, **options)

    return segment


@pytest.fixture
def llm_options(server):
    return ["--llm-url", server.url, "--llm-model", "m"]
