"""The peers' own virtual environment, which is made on first use."""

import subprocess
import sys
from functools import cache
from pathlib import Path

from storyseg.papers.terms import STOP_WORDS

HERE = Path(__file__).parent
ENVIRONMENT = HERE.parent / ".venv-peers"
# WordLlama is more accurate with one sentence per line, and faster with a programme on one line.
ONE_LINE = "wordllama-one-line"
NAMES = {
    "ruptures": "ruptures on MiniLM",
    "nltk": "NLTK TextTiling",
    "chonkie": "chonkie",
    "wordllama": "WordLlama",
    ONE_LINE: "WordLlama, one line",
}


@cache
def peer_python() -> Path:
    python, ready = ENVIRONMENT / "bin" / "python", ENVIRONMENT / "stop-words.txt"
    if not ready.exists():
        subprocess.run([sys.executable, "-m", "venv", ENVIRONMENT], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "-r", HERE / "requirements.txt"], check=True)
        ready.write_text("\n".join(sorted(STOP_WORDS)))
    return python


def peer_command(peer: str, output: Path, files: list[Path]) -> list[object]:
    return [
        peer_python(),
        HERE / "peer.py",
        peer.partition("-")[0],
        output,
        *files,
        "--stop-words",
        ENVIRONMENT / "stop-words.txt",
    ]
