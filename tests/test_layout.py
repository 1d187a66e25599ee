"""Imports run one way, and only training needs torch."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import storyseg

SOURCE = Path(storyseg.__file__).parent
ORDER = """__version__ errors files
    outputs progress threads transcript vocabulary language document story weights readers
    text audio decoding models titles writers media segmenter batch archive live corpus evaluation training
    papers experiments cli __main__ __init__""".split()  # noqa: SIM905
TRAINING_ONLY = {"torch", "onnx", "sklearn", "scipy", "transformers"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("path", sorted(SOURCE.rglob("*.py")), ids=lambda path: str(path.relative_to(SOURCE)))
def test_a_package_imports_only_those_before_it(path):
    package = path.relative_to(SOURCE).parts[0].removesuffix(".py")
    for name in imports(path):
        assert name[0] != "storyseg" or ORDER.index(name[1]) <= ORDER.index(package), name
        assert name[0] not in TRAINING_ONLY or package == "training", name


def test_segmenting_a_transcript_loads_no_extra(bulletin):
    script = f"""
import sys
from storyseg.cli.main import run
assert run(["segment", {str(bulletin)!r}]) == 0
print(*sys.modules)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    loaded = set(run.stdout.splitlines()[-1].split())
    assert "onnxruntime" in loaded
    assert not loaded & (TRAINING_ONLY | {"av", "dask", "huggingface_hub", "rich"})


def test_every_public_name_exists():
    assert all(callable(getattr(storyseg, name)) for name in storyseg.__all__)
