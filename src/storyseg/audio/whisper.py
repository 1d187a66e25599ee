"""Finding, fetching and loading a Whisper model."""

import json
import os
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from storyseg.audio.cache import entry
from storyseg.errors import ModelError, needs_extra
from storyseg.weights.folder import opening
from storyseg.weights.hub import REVISIONS, fetch, fetch_folder

_ALIASES = {"turbo": "large-v3-turbo"}
_PINNED_FILES = ["config.json", "generation_config.json", "tokenizer.json", "model.safetensors"]
_PATTERNS = ["*config.json", "tokenizer.json", "vocabulary.*", "model.bin", "model.safetensors"]
_PATTERNS += ["model-*.safetensors"]


def model_identity(name: str) -> tuple[Any, ...]:
    """What a cached result depends on: the state of a folder's files, or a name and revision on the hub."""
    if _is_folder(name):
        files = sorted(path for path in Path(name).glob("model*") if path.is_file())
        return str(Path(name).resolve()), *((path.stat().st_size, path.stat().st_mtime_ns) for path in files)
    repository = name if "/" in name else f"openai/whisper-{_ALIASES.get(name, name)}"
    return repository, REVISIONS.get(repository)


def _is_folder(name: str) -> bool:
    return os.path.isfile(Path(name, "config.json"))


def model_folder(name: str) -> Path:
    """Return a CTranslate2 folder for a model, fetching and converting it the first time."""
    identity = model_identity(name)
    converted = entry("recognisers", identity)
    if converted.is_dir():
        return converted
    source = Path(name) if _is_folder(name) else _download(name, identity[0])
    with opening(source / "config.json"):
        if json.loads((source / "config.json").read_bytes()).get("model_type", "whisper") != "whisper":
            raise ModelError(f"{name}: is not a Whisper model")
    if not (source / "tokenizer.json").is_file():  # faster-whisper would download one that may not fit
        raise ModelError(f"{name}: has no tokenizer.json: copy it from the model that this one was made from")
    if (source / "model.bin").exists():
        return source
    with needs_extra("audio", "speech recognition"):
        from storyseg.audio.convert import convert_whisper
    try:
        converted.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=converted.parent, suffix=".part") as scratch:
            made = Path(scratch, "model")
            made.mkdir()
            convert_whisper(source, made)
            made.rename(converted)
    except Exception as error:  # tokenizers and safetensors raise nothing narrower
        if not converted.is_dir():  # if it is, another process got there first
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise ModelError(f"{name}: cannot be converted to a recogniser: {cause}") from error
    return converted


def _download(name: str, repository: str) -> Path:
    if "/" in name and os.path.isdir(name):
        raise ModelError(f"{name}: is not a Whisper model: it has no config.json")
    if repository not in REVISIONS:
        return fetch_folder(repository, _PATTERNS)
    files = [fetch(repository, file) for file in _PINNED_FILES]  # no request is made for those in the cache
    return files[0].parent


def threads() -> int:
    """The number in OMP_NUM_THREADS, or every core that this process may use."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdecimal() and int(asked):
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def load_whisper(name: str, device: str) -> Any:
    """Return a `faster_whisper.WhisperModel`. The last one is kept for the next recording."""
    return _load(name, model_identity(name), device)


@lru_cache(maxsize=1)
def _load(name: str, identity: tuple[Any, ...], device: str) -> Any:
    with needs_extra("audio", "speech recognition"):
        from faster_whisper import WhisperModel
        from faster_whisper.feature_extractor import FeatureExtractor
    kind, _, index = device.partition(":")
    if kind not in ("cpu", "cuda", "auto") or not (index or "0").isdecimal():
        raise ModelError(f"{device!r} is not a device: use cpu, cuda, cuda:N or auto")
    folder, precision = str(model_folder(name)), "int8" if kind == "cpu" else "auto"
    try:
        model = WhisperModel(folder, kind, int(index or 0), precision, threads())
    except Exception as error:  # tokenizers raises nothing narrower
        raise ModelError(f"{name}: cannot be loaded on {device}: {error}") from error
    model.feature_extractor = FeatureExtractor(model.model.n_mels)  # a folder need not state that number
    return model
