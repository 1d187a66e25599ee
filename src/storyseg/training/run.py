"""`storyseg train`: checks the request, runs the architecture's trainer, and puts the model in place."""

import hashlib
import json
import logging
import shutil
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

from storyseg.errors import InputError, ModelError, OutputError, needs_extra
from storyseg.files import read_text
from storyseg.models.registry import ARCHITECTURES, model_path
from storyseg.training.job import Job, settings_from
from storyseg.weights.folder import MANIFEST

log = logging.getLogger(__name__)
AnyPath = str | PathLike[str]


@dataclass(frozen=True)
class Config:
    """The top level of a TOML config. Its paths start from the working folder."""

    extends: str = ""  # a config beside this one, whose values and settings this one overrides
    architecture: str = "boundary"
    corpora: tuple[str, ...] = ()
    dev: tuple[str, ...] = ()
    seed: int = 0
    settings: dict[str, Any] = field(default_factory=dict)


def read_config(path: Path) -> Config:
    try:
        table = tomllib.loads(read_text(path))
        config = settings_from(Config, table)
        if not config.extends:
            return config
        parent = settings_from(Config, tomllib.loads(read_text(path.parent / config.extends)))
        if parent.extends:
            raise ModelError(f"{config.extends} itself extends a config")
        table["settings"] = parent.settings | config.settings
        return replace(parent, **table)
    except (tomllib.TOMLDecodeError, ModelError) as error:
        raise InputError(f"{path}: {error}") from error


def train(
    corpora: Sequence[AnyPath] = (),
    *,
    output: AnyPath,
    architecture: str | None = None,
    start_from: str | Path | None = None,
    config: AnyPath | None = None,
    settings: Mapping[str, Any] | None = None,
    dev: Sequence[AnyPath] = (),
    seed: int | None = None,
    device: str = "cpu",
) -> Path:
    """Train a model into the new folder `output`. The same call goes on after an interruption.

    Arguments win over the config file. `start_from` adapts a trained model instead of starting afresh.
    """
    recipe = read_config(Path(config)) if config else Config()
    if architecture and start_from:
        raise ModelError("give an architecture or a model to start from, not both")
    architecture = architecture or recipe.architecture
    if architecture not in ARCHITECTURES:
        raise ModelError(f"unknown architecture {architecture!r}: choose from {', '.join(ARCHITECTURES)}")
    sources, held_out = (
        [Path(str(p)) for p in paths] for paths in (corpora or recipe.corpora, dev or recipe.dev)
    )
    if not sources:
        raise ModelError("no corpus to train on: name one, on the command line or in the config")
    folder = Path(output).resolve()
    _check_free(folder)
    with needs_extra("train", "training"):
        import onnx  # noqa: F401  # needed only at the end, so missed too late
        import torch

        trainer = import_module(
            f"storyseg.training.{'adapt' if start_from else architecture.replace('-', '_')}"
        )
    if device not in ("cpu", "cuda") or (device == "cuda" and not torch.cuda.is_available()):
        raise ModelError(
            f"device {device!r} is not available: use cpu, or cuda with a GPU and its torch build"
        )
    table = {**recipe.settings, **(settings or {})}
    seed = recipe.seed if seed is None else seed
    parent = model_path(start_from) if start_from else None
    request = [architecture, str(parent), table, seed, data_stamps(sources), data_stamps(held_out)]
    scratch = folder.with_name(f"{folder.name}.training")
    work = scratch / hashlib.sha256(json.dumps(request, default=str).encode()).hexdigest()[:16]
    job = Job(sources, work / "model", work, held_out, table, seed, device, parent)
    try:
        if work.exists():
            log.info("going on from %s", work)
        job.output.mkdir(parents=True, exist_ok=True)
        torch.manual_seed(seed)
        trainer.train(job)
        job.output.replace(folder)
        shutil.rmtree(work)
    except OSError as error:
        raise OutputError(f"{error.filename or folder}: {error.strerror or error}") from error
    finally:
        for leftover in (job.output, work, scratch):
            if leftover.is_dir() and not any(leftover.iterdir()):
                leftover.rmdir()
    return folder


def _check_free(folder: Path) -> None:
    if (folder / MANIFEST).exists():
        raise OutputError(f"{folder}: already holds a model: remove it, or choose another folder")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise OutputError(f"{folder}: exists and is not an empty folder")


def data_stamps(paths: Sequence[Path]) -> list[tuple[str, int, int]]:
    """Identify the data, so that a checkpoint is never continued on other data."""
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such corpus")
    files = [file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])]
    kept = [file for file in files if file.is_file() and not any(p.endswith(".training") for p in file.parts)]
    return [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in kept]
