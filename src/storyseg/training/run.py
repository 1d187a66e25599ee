"""`storyseg train` and the training scripts: check the request, run a trainer, and put the model in place."""

import argparse
import hashlib
import json
import logging
import os
import shutil
import tomllib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from itertools import chain
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from storyseg.corpus.load import AnyPath, Paths, as_paths, corpus_files, files_under
from storyseg.errors import InputError, ModelError, OutputError, StorysegError, needs_extra
from storyseg.files import read_text
from storyseg.models.boundary.model import TOKENIZER
from storyseg.models.registry import TRAINED, UNTRAINED, model_path
from storyseg.outputs import Origin, Outputs, read_record
from storyseg.training.job import Job, settings_from
from storyseg.weights.folder import MANIFEST

log = logging.getLogger(__name__)
_TRAINERS = {
    "boundary": "storyseg.training.boundary.trainer:train",
    "written-titles": "storyseg.training.written:train",
    "unigram-hmm": "storyseg.papers.training.hmm:train_unigrams",
    "dnn-hmm": "storyseg.papers.training.dnn_hmm:train",
    "hrnn": "storyseg.papers.training.hrnn:train",
    "texttiling": "storyseg.papers.training.cohesion:train_texttiling",
    "dp": "storyseg.papers.training.cohesion:train_dp",
}
_ADAPTER = "storyseg.training.boundary.trainer:adapt"
_ORIGIN = Origin(recipe="train")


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
        return settings_from(Config, asdict(parent) | table | {"settings": parent.settings | config.settings})
    except (tomllib.TOMLDecodeError, ModelError) as error:
        raise InputError(f"{path}: {error}") from error


def train(
    corpora: Paths = (),
    *,
    output: AnyPath,
    architecture: str | None = None,
    start_from: AnyPath | None = None,
    config: AnyPath | None = None,
    settings: Mapping[str, Any] | None = None,
    dev: Paths = (),
    seed: int | None = None,
    device: str = "cpu",
    force: bool = False,
) -> Path:
    """Train or adapt a model, and return its folder. The same call goes on after an interruption.

    Args:
        corpora: Paths that `load_corpus` reads. By default they are the config's.
        output: The model's folder. An earlier model there is replaced, unless someone has changed it.
        architecture: `boundary`, the default, `written-titles`, or one of the papers' systems.
        start_from: In place of an architecture, a trained model to adapt to the corpora.
        config: A TOML file. The other arguments win over it.
        settings: The architecture's own, which are added to the config's `[settings]`.
        dev: Corpora to hold out and judge on.
        seed: Seeds all that is random. By default it is the config's, or 0.
        device: `cpu` or `cuda`.
        force: Write into a folder with files that storyseg did not write, or that have been changed.
    """
    recipe = read_config(Path(config)) if config else Config()
    if architecture and start_from:
        raise ModelError("give an architecture or a model to start from, not both")
    if start_from in UNTRAINED:
        raise ModelError(f"{start_from}: is a method that is not trained, so it cannot be adapted")
    architecture = architecture or recipe.architecture
    if architecture not in _TRAINERS:
        raise ModelError(f"unknown architecture {architecture!r}: choose from {', '.join(_TRAINERS)}")
    with needs_extra("train", "training"):
        import onnx  # noqa: F401  # needed only at the end, so missed too late
        import torch  # noqa: F401

        fit = resolve_name(_ADAPTER if start_from else _TRAINERS[architecture])
    request = Config(
        architecture=architecture,
        corpora=tuple(map(str, as_paths(corpora))) or recipe.corpora,
        dev=tuple(map(str, as_paths(dev))) or recipe.dev,
        seed=recipe.seed if seed is None else seed,
        settings={**recipe.settings, **(settings or {})},
    )
    parent = model_path(start_from) if start_from else None
    return _run(fit, request, Path(output), Outputs([config], force), parent, device)


def run_script(fit: Callable[[Job], None]) -> None:
    """Run the trainer of the punctuation or title model as the command line says."""
    parser = argparse.ArgumentParser(description="Train a text model. Run it again after an interruption.")
    parser.add_argument("config", type=Path)
    parser.add_argument("output", type=Path, help="the model's folder")
    parser.add_argument("--force", action="store_true", help="replace files that are changed or not our own")
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    try:
        outputs = Outputs([arguments.config], arguments.force)
        _run(fit, read_config(arguments.config), arguments.output, outputs)
    except StorysegError as error:
        parser.exit(1, f"{error}\n")


def _run(
    fit: Callable[[Job], None],
    request: Config,
    output: Path,
    outputs: Outputs,
    parent: Path | None = None,
    device: str = "cpu",
) -> Path:
    """Train in a folder beside `output`, which is named after the request and outlives an interruption."""
    import torch

    if device not in ("cpu", "cuda") or (device == "cuda" and not torch.cuda.is_available()):
        raise ModelError(f"device {device!r} is not available: use cpu, or cuda with a GPU build of torch")
    if not 0 <= request.seed < 2**64:
        raise ModelError(f"the seed must be from 0 to 2**64 - 1, not {request.seed}")
    if not request.corpora:
        raise ModelError("no corpus to train on: name one, on the command line or in the config")
    corpora, dev = as_paths(request.corpora), as_paths(request.dev)
    models = _models_read(request.settings, parent)
    outputs.protect([*corpus_files([*corpora, *dev], _ORIGIN), *models])
    folder = output.resolve()
    scratch = Path(f"{folder}.training")
    stamps = [request, fit.__module__, data_stamps([*corpora, *dev, *models])]
    work = scratch / hashlib.sha256(json.dumps(stamps, default=str).encode()).hexdigest()[:16]
    job = Job(corpora, work / "model", work, dev, request.settings, request.seed, device, parent)
    try:
        _check_folder(folder, outputs)
        if work.exists():
            log.info("going on from %s", work)
        job.output.mkdir(parents=True, exist_ok=True)
        torch.manual_seed(job.seed)
        fit(job)
        _install(job.output, folder, outputs)
        shutil.rmtree(work)
    except OSError as error:
        raise OutputError(f"{error.filename or folder}: {error.strerror or error}") from error
    finally:
        for leftover in (job.output, work, scratch):
            with suppress(OSError):  # it stays if it holds anything
                leftover.rmdir()
    return folder


def _models_read(settings: Mapping[str, Any], parent: Path | None) -> list[Path]:
    """List the files of the model to adapt, and of any teacher or encoder that a setting names by folder."""
    values = chain.from_iterable(v if isinstance(v, list | tuple) else [v] for v in settings.values())
    named = [Path(value) for value in values if isinstance(value, str) and value not in ("", *TRAINED)]
    models = [path for path in named if any(os.path.isfile(path / name) for name in (MANIFEST, TOKENIZER))]
    return [file for folder in filter(None, [parent, *models]) for file in files_under(folder)]


def _check_folder(folder: Path, outputs: Outputs) -> list[Path]:
    """Refuse a folder with any file that must not be replaced, and return its files."""
    files = [file for file in sorted(folder.glob("[!.]*")) if file.is_file()]
    for file in (*files, folder / MANIFEST):
        outputs.check(file)
    return files


def _install(model: Path, folder: Path, outputs: Outputs) -> None:
    """Replace an earlier model. Its manifest goes first and the new one comes last, so the two never mix."""
    files = _check_folder(folder, outputs)
    (folder / MANIFEST).unlink(missing_ok=True)
    for file in files:
        record = read_record(file)
        if record and record.origin == _ORIGIN:
            outputs.withdraw(file)
    for file in sorted(files_under(model), key=lambda file: file.name == MANIFEST):
        outputs.write(folder / file.relative_to(model), file.read_bytes(), _ORIGIN)


def data_stamps(paths: Sequence[Path]) -> list[tuple[str, int, int]]:
    """Identify the data, so that a checkpoint is never continued on other data."""
    files = [file for file in corpus_files(paths, _ORIGIN) if ".training/" not in file.as_posix()]
    states = {file: file.stat() for file in files if file.is_file()}
    return [(str(file), state.st_size, state.st_mtime_ns) for file, state in states.items()]
