"""Whisper's safetensors as a CTranslate2 model. The stock converter would need torch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file
from tokenizers import Tokenizer

Weights = dict[str, np.ndarray]


def convert_whisper(source: Path, target: Path) -> None:
    """Write the model of a Hugging Face folder into the empty folder `target`, in float16."""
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


def _fill(spec: WhisperSpec, weights: Weights) -> None:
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
