"""Finding, fetching, converting and loading a Whisper model."""

import json
import os
import shutil
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from storyseg.cache import entry, made_once
from storyseg.errors import ModelError, needs_extra
from storyseg.threads import allowed_threads
from storyseg.weights.folder import opening
from storyseg.weights.hub import REVISIONS, fetch, fetch_folder

_ALIASES = {"turbo": "large-v3-turbo"}
_PINNED_FILES = ["config.json", "generation_config.json", "tokenizer.json", "model.safetensors"]
_PATTERNS = ["*config.json", "tokenizer.json", "vocabulary.*", "model.bin", "model.safetensors"]
_PATTERNS += ["model-*.safetensors"]

Weights = dict[str, np.ndarray]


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

    def convert(target: Path) -> None:
        try:
            _convert(source, target)
        except Exception as error:  # tokenizers and safetensors raise nothing narrower
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise ModelError(f"{name}: cannot be converted to a recogniser: {cause}") from error

    return made_once("recognisers", identity, convert)


def _download(name: str, repository: str) -> Path:
    if "/" in name and os.path.isdir(name):
        raise ModelError(f"{name}: is not a Whisper model: it has no config.json")
    if repository not in REVISIONS:
        return fetch_folder(repository, _PATTERNS)
    files = [fetch(repository, file) for file in _PINNED_FILES]  # no request is made for those in the cache
    return files[0].parent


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
        model = WhisperModel(folder, kind, int(index or 0), precision, allowed_threads())
    except Exception as error:  # tokenizers raises nothing narrower
        raise ModelError(f"{name}: cannot be loaded on {device}: {error}") from error
    model.feature_extractor = FeatureExtractor(model.model.n_mels)  # a folder need not state that number
    return model


def _convert(source: Path, target: Path) -> None:
    """Write the model of a Hugging Face folder into the empty folder `target`, in float16.

    The stock converter would need torch.
    """
    with needs_extra("audio", "speech recognition"):
        from ctranslate2.specs import WhisperSpec
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

    config: dict[str, Any] = {}
    for name in ("config.json", "generation_config.json"):
        if (source / name).exists():
            config |= json.loads((source / name).read_bytes())
    weights: Weights = {}
    for shard in [*source.glob("model.safetensors"), *source.glob("model-*.safetensors")]:
        weights |= {name.removeprefix("model."): value for name, value in load_file(shard).items()}
    layers, heads = config["decoder_layers"], config["decoder_attention_heads"]
    spec = WhisperSpec(config["encoder_layers"], config["encoder_attention_heads"], layers, heads)
    _fill(spec, weights)

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    tokens = [tokenizer.id_to_token(index) for index in range(tokenizer.get_vocab_size())]
    spec.register_vocabulary(
        tokens + [f"<|{n / 50:.2f}|>" for n in range(config["vocab_size"] - len(tokens))]
    )
    spec.config.suppress_ids = config.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = config.get("begin_suppress_tokens") or []
    # The languages' tokens lie between these two. A fine-tuned model's configuration seldom lists them.
    languages = range(tokens.index("<|startoftranscript|>") + 1, tokens.index("<|translate|>"))
    spec.config.lang_ids = list(languages)
    upper_half = [(layer, head) for layer in range(layers // 2, layers) for head in range(heads)]
    spec.config.alignment_heads = config.get("alignment_heads") or upper_half
    spec.validate()
    spec.optimize("float16")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


def _fill(spec: Any, weights: Weights) -> None:
    def bias(name: str) -> np.ndarray:  # the projection of keys has none
        return weights.get(f"{name}.bias", np.zeros_like(weights[f"{name}.weight"][:, 0]))

    def linear(part: Any, *names: str) -> None:
        part.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        part.bias = np.concatenate([bias(name) for name in names])

    def norm(part: Any, name: str) -> None:
        part.layer_norm.gamma, part.layer_norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    def attention(part: Any, name: str, *fused: str) -> None:
        norm(part, f"{name}_layer_norm")
        for layer, group in zip(part.linear, [*fused, "out"], strict=True):
            linear(layer, *(f"{name}.{projection}_proj" for projection in group.split()))

    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = weights["decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = weights.get("proj_out.weight", spec.decoder.embeddings.weight)
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
        norm(stack, f"{side}.layer_norm")
        for index, layer in enumerate(stack.layer):
            prefix = f"{side}.layers.{index}"
            attention(layer.self_attention, f"{prefix}.self_attn", "q k v")
            if side == "decoder":
                attention(layer.attention, f"{prefix}.encoder_attn", "q", "k v")
            norm(layer.ffn, f"{prefix}.final_layer_norm")
            linear(layer.ffn.linear_0, f"{prefix}.fc1")
            linear(layer.ffn.linear_1, f"{prefix}.fc2")
