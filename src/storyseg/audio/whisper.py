"""Finding, fetching and loading a Whisper model."""

import logging
import os
import sys
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from storyseg.audio.cache import entry
from storyseg.errors import ModelError, needs_extra

_FILES = ["*config.json", "tokenizer.json", "vocabulary.*", "model.bin"]
_FILES += ["model.safetensors", "model-*.safetensors"]


def model_identity(name: str) -> tuple[Any, ...]:
    """What a cached result depends on: the state of a folder's files, or a full name on the hub."""
    if _is_folder(name):
        files = sorted(path for path in Path(name).glob("model*") if path.is_file())
        return str(Path(name).resolve()), *((path.stat().st_size, path.stat().st_mtime_ns) for path in files)
    return (name if "/" in name else f"openai/whisper-{name}",)


def _is_folder(name: str) -> bool:
    return (Path(name) / "config.json").is_file()


def model_folder(name: str) -> Path:
    """Return a CTranslate2 folder for a model, fetching and converting it the first time."""
    identity = model_identity(name)
    converted = entry("recognisers", identity)
    if converted.is_dir():
        return converted
    source = Path(name) if _is_folder(name) else _download(name, identity[0])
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
    if Path(name).is_dir() and "/" in name:
        raise ModelError(f"{name}: is not a Whisper model: it has no config.json")
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    logging.getLogger(__name__).info("fetching the recogniser %s", repository)
    if not sys.stderr.isatty():
        disable_progress_bars()
    try:
        return Path(snapshot_download(repository, allow_patterns=_FILES))
    except Exception as error:  # the hub's errors share no base with those of its HTTP client
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(f"{name}: is no model folder, and cannot be downloaded: {cause}") from error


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
    kind, _, index = device.partition(":")
    if kind not in ("cpu", "cuda", "auto") or not (index or "0").isdecimal():
        raise ModelError(f"{device!r} is not a device: use cpu, cuda, cuda:N or auto")
    folder, precision = str(model_folder(name)), "int8" if kind == "cpu" else "auto"
    try:
        return WhisperModel(folder, kind, int(index or 0), precision, threads())
    except (RuntimeError, ValueError) as error:
        raise ModelError(f"{name}: cannot be loaded on {device}: {error}") from error
