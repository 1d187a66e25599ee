"""A model folder: `model.json`, with ONNX networks and safetensors arrays beside it."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from storyseg.errors import ModelError, StorysegError
from storyseg.outputs import write_atomic

FORMAT_VERSION = 1
MANIFEST = "model.json"
BUNDLED = Path(__file__).parent
THREADS_VARIABLE = "OMP_NUM_THREADS"


@contextmanager
def opening(path: Path) -> Iterator[None]:
    """Report any failure in the block as damage to `path`: each library raises its own types."""
    try:
        yield
    except (StorysegError, ImportError, MemoryError):
        raise
    except Exception as error:
        cause = error.strerror if isinstance(error, OSError) else None
        cause = cause or (f"{error} is missing" if isinstance(error, KeyError) else str(error))
        raise ModelError(f"{path}: damaged model: {' '.join(cause.split())[:200]}") from error


def open_network(path: Path, threads: int = 1) -> Any:
    """Return an onnxruntime session. `threads=0` takes `OMP_NUM_THREADS`, or else every core."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    wanted = os.environ.get(THREADS_VARIABLE, "")
    options.intra_op_num_threads = threads or (int(wanted) if wanted.isdecimal() else 0)
    options.log_severity_level = 4
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    with opening(path):
        return onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    architecture: str
    settings: Mapping[str, Any]

    @classmethod
    def open(cls, path: Path) -> "ModelFolder":
        if not (path / MANIFEST).is_file():
            raise ModelError(f"{path}: not a model folder: it has no {MANIFEST}")
        with opening(path / MANIFEST):
            manifest = json.loads((path / MANIFEST).read_bytes())
            if manifest["format_version"] > FORMAT_VERSION:
                raise ModelError(f"{path}: written by a newer storyseg; upgrade to open it")
            return cls(path, str(manifest["architecture"]), dict(manifest["settings"]))

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        from safetensors.numpy import load_file

        with opening(self.path / name):
            return load_file(self.path / name)

    def json(self, name: str) -> Any:
        with opening(self.path / name):
            return json.loads((self.path / name).read_bytes())

    def network(self, name: str = "network.onnx") -> Any:
        return open_network(self.path / name)


def write_arrays(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    from safetensors.numpy import save

    write_atomic(path, save({name: np.ascontiguousarray(array) for name, array in arrays.items()}))


def write_manifest(folder: Path, architecture: str, settings: Mapping[str, Any]) -> None:
    """Write `model.json`. Call it last: it is what makes a folder a model."""
    manifest = {"format_version": FORMAT_VERSION, "architecture": architecture, "settings": settings}
    write_atomic(folder / MANIFEST, json.dumps(manifest, indent=1, ensure_ascii=False) + "\n")
