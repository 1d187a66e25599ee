"""A real llama.cpp server on loopback, with a very small chat model.

Run as a script, it serves until Ctrl-C: `python tests/llama_server.py CONTEXT`.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

import numpy as np

from storyseg.threads import cores

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PROGRAM = shutil.which(os.environ.get("LLAMA_SERVER", "llama-server"))


def convert(path):
    """Write the model as GGUF, with 8-bit weights: its makers' repository has only safetensors."""
    import gguf
    import safetensors
    from huggingface_hub import snapshot_download

    source = Path(snapshot_download(MODEL, allow_patterns=["*.json", "model.safetensors"]))
    config, tokenizer, chat = (
        json.loads((source / f"{name}.json").read_bytes())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    vocabulary, special = tokenizer["model"]["vocab"], {token["id"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    kinds = (gguf.TokenType.NORMAL, gguf.TokenType.CONTROL)
    writer.add_token_types([kinds[number in special] for number in range(len(vocabulary))])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in safetensors.deserialize((source / "model.safetensors").read_bytes()):
        bfloat16 = np.frombuffer(tensor["data"], np.uint16).reshape(tensor["shape"])
        weights = (bfloat16.astype(np.uint32) << 16).view(np.float32)
        if count := heads.get(
            name.split(".")[-2]
        ):  # llama.cpp rotates neighbouring rows, not a head's halves
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(
            names.get_name(name, try_suffixes=[".weight"]), gguf.quantize(weights, kind), raw_dtype=kind
        )
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@contextmanager
def serving(context, key=None):
    """Yield the URL of a server with a context of so many tokens."""
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        model, log = Path(folder, "model.gguf"), Path(folder, "log")
        convert(model)
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        threads = os.environ.get("OMP_NUM_THREADS") or min(cores(), 4)
        options = {"model": model, "host": "127.0.0.1", "port": port, "ctx-size": context, "parallel": 1}
        # The builds for any x86 processor are slow at 16-bit floats.
        options |= {"flash-attn": "off", "cache-type-k": "f32", "cache-type-v": "f32"}
        options |= {"threads": threads, **({"api-key": key} if key else {})}
        command = [PROGRAM, *(word for name, value in options.items() for word in (f"--{name}", str(value)))]
        with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
            try:
                deadline = time.monotonic() + 120
                while not _is_ready(port):
                    assert server.poll() is None and time.monotonic() < deadline, log.read_text()[-2000:]
                    time.sleep(0.1)
                yield f"http://127.0.0.1:{port}/v1"
            finally:
                server.kill()


def _is_ready(port):
    connection = HTTPConnection("127.0.0.1", port, timeout=5)
    try:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()


if __name__ == "__main__":
    with serving(int(sys.argv[1])) as url, suppress(KeyboardInterrupt):
        print(url, flush=True)
        while True:
            time.sleep(60)
