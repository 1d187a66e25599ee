"""The built wheel holds everything, and works away from the checkout with no network."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

OFFLINE = """
import socket, sys
def refuse(*arguments, **options):
    raise SystemExit("the network was used")
socket.socket.connect = socket.getaddrinfo = refuse
import storyseg.cli.main
assert storyseg.__file__.startswith(sys.argv.pop(1))
storyseg.cli.main.main()
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(command, cwd=Path(__file__).parent.parent, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


def test_sizes_and_contents(wheel):
    sizes = {entry.filename: entry.file_size for entry in zipfile.ZipFile(wheel).infolist()}
    assert wheel.stat().st_size < 60e6
    assert 1e6 < sum(size for name, size in sizes.items() if "/weights/base/" in name) < 15e6
    assert "storyseg/py.typed" in sizes and any(name.endswith("/NOTICE") for name in sizes)


@pytest.mark.parametrize(
    ("format", "count"),
    [
        ("json", lambda text: len(json.loads(text)["stories"])),
        ("html", lambda text: text.count('"keywords":')),
    ],
)
def test_segments_offline_outside_the_checkout(wheel, bulletin, tmp_path, format, count):
    zipfile.ZipFile(wheel).extractall(tmp_path)
    command = [sys.executable, "-c", OFFLINE, tmp_path, "segment", bulletin, "--format", format]
    env = os.environ | {"PYTHONPATH": str(tmp_path)}
    assert (
        count(
            subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, check=True, text=True).stdout
        )
        > 5
    )
