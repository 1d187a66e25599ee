from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def bulletin():
    return ROOT / "examples" / "bulletin.vtt"


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STORYSEG_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
