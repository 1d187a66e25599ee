"""A T5 with an adapter: fetched, merged and converted once without torch, and run by CTranslate2."""

import json
import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import safe_open

from storyseg.cache import made_once
from storyseg.errors import ModelError
from storyseg.models.boundary.encoder import open_tokenizer
from storyseg.threads import allowed_threads
from storyseg.weights.folder import ModelFolder, opening
from storyseg.weights.hub import REVISIONS, fetch

log = logging.getLogger(__name__)
ARCHITECTURE, ADAPTER = "written-titles", "adapter.safetensors"
MAX_INPUT_TOKENS, _MAX_TITLE_TOKENS = 320, 28
_BEAMS = 24
_BATCH = 2  # stories: more are no faster, and take more memory
_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_VOCABULARY = "shared_vocabulary.json"  # as CTranslate2 names it


class Draft(NamedTuple):
    title: str
    score: float  # the logarithm of its probability
    tokens: int


def base_folder(name: str) -> Path:
    """Return the folder of the model that is adapted, which is downloaded the first time."""
    return [fetch(name, file) for file in _FILES][-1].parent


class T5:
    """Drafts titles by beam search. It is safe in threads."""

    def __init__(self, adapter: ModelFolder, identity: str) -> None:
        """`identity` is the digest of the adapter's weights."""
        from ctranslate2 import Translator

        with opening(adapter.path):
            base = adapter.settings["base"]
        key = base, REVISIONS.get(base), identity
        folder = made_once("titlers", key, lambda target: _convert(base_folder(base), adapter, target))
        try:
            self._tokenizer = open_tokenizer(folder / "tokenizer.json")
            _check_vocabulary(folder / _VOCABULARY, self._tokenizer)
            self._model = Translator(str(folder), inter_threads=allowed_threads(), intra_threads=1)
        except (ModelError, OSError, RuntimeError, ValueError) as error:
            cause = " ".join(str(error.__cause__ or error).split())
            raise ModelError(
                f"{folder}: damaged model, which is made again if it is deleted: {cause}"
            ) from error
        self._tokenizer.enable_truncation(MAX_INPUT_TOKENS)

    def drafts(self, texts: Iterable[str]) -> Iterator[list[Draft]]:
        """Yield the likeliest titles for each of the model's inputs."""
        results = self._model.translate_iterable(
            (self._tokenizer.encode(text).tokens for text in texts),
            max_batch_size=_BATCH,
            beam_size=_BEAMS,
            num_hypotheses=_BEAMS,
            max_decoding_length=_MAX_TITLE_TOKENS,
            length_penalty=1,
            disable_unk=True,
            return_scores=True,
            return_end_token=True,
        )
        for result in results:
            yield [
                Draft(self._tokenizer.decoder.decode(tokens[:-1]).strip(), mean * len(tokens), len(tokens))
                for tokens, mean in zip(result.hypotheses, result.scores, strict=True)
                if [token for token in tokens if token.startswith("<")] == ["</s>"]  # whole, and all words
            ]


def _check_vocabulary(path: Path, tokenizer: Any) -> None:
    """CTranslate2 opens any list of strings, and then fails or writes nonsense at the first story."""
    tokens = json.loads(path.read_bytes())
    wanted = list(map(tokenizer.id_to_token, range(tokenizer.get_vocab_size())))
    if not isinstance(tokens, list) or tokens[: len(wanted)] != wanted:
        raise ValueError(f"{path.name} does not match the tokenizer")


def _convert(source: Path, adapter: ModelFolder, target: Path) -> None:
    """Write the adapted model into an empty folder, in int8. The stock converter would need torch."""
    from ctranslate2.specs import Activation, TransformerSpec

    log.info("preparing the title model, once")
    with opening(source):
        config = json.loads((source / "config.json").read_bytes())
        if (config["model_type"], config.get("feed_forward_proj")) != ("t5", "gated-gelu"):
            raise ModelError(f"{source}: is not a T5 of version 1.1, such as flan-t5-base")
        spec = TransformerSpec.from_config(
            (config["num_layers"], config["num_decoder_layers"]),
            config["num_heads"],
            activation=Activation.GELUTanh,
            relative_attention_bias=True,
            ffn_glu=True,
            rms_norm=True,
        )
        _fill(spec, _Weights(source / "model.safetensors", adapter.arrays(ADAPTER)), config)
        tokenizer = open_tokenizer(source / "tokenizer.json")
    tokens = [tokenizer.id_to_token(index) or f"<unused {index}>" for index in range(config["vocab_size"])]
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    spec.config.bos_token = spec.config.decoder_start_token = tokens[config["decoder_start_token_id"]]
    spec.config.layer_norm_epsilon = config["layer_norm_epsilon"]
    spec.validate()
    spec.optimize()
    spec.save(str(target))
    (target / "tokenizer.json").write_bytes((source / "tokenizer.json").read_bytes())


class _Weights:
    """The adapted weights, read one at a time so that the whole model is never in memory in float32."""

    def __init__(self, path: Path, adapter: dict[str, np.ndarray]) -> None:
        self._path, self._adapter = path, adapter

    def __getitem__(self, layer: str) -> np.ndarray:
        with safe_open(self._path, "numpy") as file:
            weight = file.get_tensor(f"{layer}.weight").astype(np.float32, copy=False)
        if f"{layer}.up" in self._adapter:
            up, down = (self._adapter[f"{layer}.{part}"].astype(np.float32) for part in ("up", "down"))
            weight += up @ down
        return weight


def _fill(spec: Any, weights: _Weights, config: dict[str, Any]) -> None:
    def matrix(part: Any, *layers: str) -> None:
        part.weight = np.concatenate([weights[layer] for layer in layers])
        part.validate()
        part.optimize("int8")

    def attention(part: Any, prefix: str, name: str, *fused: str) -> None:
        part.layer_norm.gamma, part.queries_scale = weights[f"{prefix}.layer_norm"], 1.0
        for linear, group in zip(part.linear, [*fused, "o"], strict=True):
            matrix(linear, *(f"{prefix}.{name}.{projection}" for projection in group))

    matrix(spec.encoder.embeddings[0], "shared")
    matrix(spec.decoder.embeddings, "shared")
    matrix(spec.decoder.projection, "lm_head")
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.scale_embeddings, stack.layer_norm.gamma = False, weights[f"{side}.final_layer_norm"]
        positions = weights[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias"]
        for index, layer in enumerate(stack.layer):
            block, own = f"{side}.block.{index}.layer", layer.self_attention
            attention(own, f"{block}.0", "SelfAttention", "qkv")
            own.relative_attention_bias = positions
            own.relative_attention_max_distance = np.int32(config.get("relative_attention_max_distance", 128))
            if side == "decoder":
                attention(layer.attention, f"{block}.1", "EncDecAttention", "q", "kv")
            last = f"{block}.{2 if side == 'decoder' else 1}"
            layer.ffn.layer_norm.gamma = weights[f"{last}.layer_norm"]
            for part, name in (("linear_0", "wi_0"), ("linear_0_noact", "wi_1"), ("linear_1", "wo")):
                matrix(getattr(layer.ffn, part), f"{last}.DenseReluDense.{name}")
