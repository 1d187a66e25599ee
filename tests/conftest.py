from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def bulletin():
    return ROOT / "examples" / "bulletin.vtt"
