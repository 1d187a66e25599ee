"""Imports run one way, and only training needs torch."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import storyseg
from storyseg.models.registry import UNTRAINED

SOURCE = Path(storyseg.__file__).parent
ORDER = """__version__ errors files
    outputs cache progress threads transcript vocabulary language document speakers story
    weights readers text audio decoding llm models titles writers media segmenter retitle archive
    live corpus evaluation training papers cli __main__ __init__""".split()  # noqa: SIM905
RELEASED = Path(__file__).parent / "papers" / "format_1"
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
    parts = path.relative_to(SOURCE).parts
    package = parts[0].removesuffix(".py")
    for name in imports(path):
        assert name[0] != "storyseg" or ORDER.index(name[1]) <= ORDER.index(package), name
        assert name[0] not in TRAINING_ONLY or "training" in parts, name


def modules_loaded(*arguments):
    script = f"""
import sys
from storyseg.cli.main import run
assert run(["segment", *{list(map(str, arguments))!r}]) == 0
print(*sys.modules)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    return set(run.stdout.splitlines()[-1].split())


@pytest.mark.parametrize("name", [*UNTRAINED, "hrnn-gap", "dp-dnn", "texttiling-lda"])
def test_the_papers_models_load_nothing_of_training(bulletin, name):
    trained = name not in UNTRAINED
    loaded = modules_loaded(bulletin, "--model", RELEASED / name if trained else name, "--titles", "none")
    assert "storyseg.papers.terms" in loaded
    assert not loaded & (TRAINING_ONLY | {"matplotlib", "av", "storyseg.training", "storyseg.corpus"})
    assert trained or not loaded & {"onnxruntime", "safetensors", "tokenizers", "storyseg.papers.hmm"}


def test_segmenting_a_transcript_loads_no_extra(bulletin):
    loaded = modules_loaded(bulletin)
    assert "storyseg.papers" not in loaded
    assert "onnxruntime" in loaded
    assert not loaded & (TRAINING_ONLY | {"av", "dask", "huggingface_hub", "rich"})


def test_every_public_name_exists():
    assert all(callable(getattr(storyseg, name)) for name in storyseg.__all__)
