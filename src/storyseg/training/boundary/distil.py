"""Running a sentence encoder over the training text, and distilling it into a table with a row per token."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file
from tokenizers import Tokenizer
from torch.nn import functional

from storyseg.errors import needs_extra
from storyseg.models.boundary.encoder import Encoder
from storyseg.models.boundary.similarity import unit
from storyseg.progress import progress
from storyseg.training.boundary.network import sum_rows
from storyseg.training.loop import Loop, has_fast_bfloat16
from storyseg.weights.folder import write_arrays
from storyseg.weights.hub import REVISIONS, downloading

_SHARD = 8192  # sentences in a file of the cache
_BATCH = 2048
_SMOOTHING = 1e-3  # of Arora et al. 2017: a token this frequent starts at half weight


class TorchEncoder(Encoder):
    """An encoder that has no ONNX form, run by torch."""

    def _open(self, name: str) -> None:
        with needs_extra("distil", f"distilling {name}"):
            from transformers import AutoModel
        with downloading(name, "its weights"):
            self._model = AutoModel.from_pretrained(name, revision=REVISIONS.get(name)).eval()

    def _states(self, ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        with torch.no_grad(), torch.autocast("cpu", torch.bfloat16, has_fast_bfloat16("cpu")):
            states = self._model(input_ids=torch.from_numpy(ids), attention_mask=torch.from_numpy(mask))[0]
        return states.float().numpy()


def smaller_vocabulary(tokenizer: Tokenizer, most: int) -> tuple[Tokenizer, np.ndarray]:
    """Keep a unigram tokenizer's single characters and likeliest lower-case pieces.

    Return the new tokenizer, and for each of its tokens the old id.
    """
    form = json.loads(tokenizer.to_str()) | {"truncation": None}
    if form["model"]["type"] != "Unigram":
        return Tokenizer.from_str(json.dumps(form)), np.arange(tokenizer.get_vocab_size())
    pieces = form["model"]["vocab"]
    usable = [index for index, (piece, _) in enumerate(pieces[:-1]) if piece == piece.lower()]
    ranked = sorted(usable, key=lambda index: (len(pieces[index][0]) > 1 and index > 3, -pieces[index][1]))
    kept = np.sort(ranked[:most])
    form["model"]["vocab"] = [(pieces[index][0], round(pieces[index][1], 2)) for index in kept]
    form["added_tokens"] = [token for token in form["added_tokens"] if token["id"] in kept[:4]]
    return Tokenizer.from_str(json.dumps(form)), kept


def cached_vectors(encoder: Encoder, texts: Sequence[str], folder: Path) -> np.ndarray:
    """Return `encoder.encode(texts)`, encoding only what `folder` does not hold yet."""
    keys = np.frombuffer(
        b"".join(hashlib.md5(text.lower().encode()).digest()[:8] for text in texts), np.int64
    )
    distinct, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    vectors = np.zeros((len(distinct), *encoder.encode(["a"]).shape[1:]), np.float16)
    missing = np.ones(len(distinct), bool)
    for path in sorted(folder.glob("*.safetensors")):
        shard = load_file(path)
        rows = np.searchsorted(distinct, shard["keys"]) % len(distinct)
        wanted = distinct[rows] == shard["keys"]
        vectors[rows[wanted]], missing[rows[wanted]] = shard["vectors"][wanted], False
    todo = np.flatnonzero(missing)
    with progress("Encoding sentences", len(todo)) as advance:
        for start in range(0, len(todo), _SHARD):
            rows = todo[start : start + _SHARD]
            vectors[rows] = encoder.encode([texts[index] for index in first[rows]])
            name = hashlib.md5(distinct[rows].tobytes()).hexdigest()
            write_arrays(folder / f"{name}.safetensors", {"keys": distinct[rows], "vectors": vectors[rows]})
            advance(len(rows))
    return vectors[inverse]


def fit_projection(encoded: np.ndarray, dimensions: int) -> dict[str, np.ndarray]:
    """Return the mean and the principal axes of each view of an encoder's vectors."""
    views = [unit(view.astype(np.float32)) for view in encoded[:: -(-len(encoded) // 50_000)].swapaxes(0, 1)]
    axes = [np.linalg.eigh(np.cov(view.T))[1][:, ::-1][:, :dimensions] for view in views]
    return {"mean": np.mean(views, axis=1), "projection": np.array(axes, np.float32)}


def without_common(vectors: np.ndarray, directions: int) -> np.ndarray:
    """Remove the mean and the strongest directions (Mu and Viswanath 2018), keeping a mean length of 1.

    Tokens encoded alone are all alike in these. A row that no training sentence corrects, as in an
    unseen language, would make every sentence look the same.
    """
    centred = vectors - vectors.mean(axis=0)
    strongest = np.linalg.eigh(np.cov(centred.T))[1][:, -directions:].astype(np.float32)
    rest = centred - centred @ strongest @ strongest.T
    return rest / np.linalg.norm(rest, axis=1).mean()


def fit_table(
    alone: np.ndarray, frequencies: np.ndarray, tokens: np.ndarray, targets: np.ndarray, steps: int
) -> dict[str, np.ndarray]:
    """Fit rows so that the sum over a sentence's `tokens` points along its target, and keep them as int8.

    `alone` is the encoder's projected vector for each token on its own, where the rows start.
    """
    counts = np.bincount(tokens[tokens > 0], minlength=len(alone))
    frequencies = np.maximum(frequencies, counts / counts.sum())
    start = alone * (_SMOOTHING / (_SMOOTHING + frequencies))[:, None].astype(np.float32)
    seen = np.flatnonzero(counts)
    numbered = torch.from_numpy(np.searchsorted(seen, tokens).astype(np.int32))
    present, wanted = torch.from_numpy(tokens > 0), torch.from_numpy(targets)
    anchor = torch.from_numpy(start[seen])
    change = torch.nn.Parameter(torch.zeros_like(anchor))
    optimiser = torch.optim.AdamW([change], weight_decay=0.3, eps=1e-6, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, total_steps=steps + 2, pct_start=0.15)

    def loss(step: int) -> torch.Tensor:
        rows = torch.randint(len(tokens), (_BATCH,))
        sums = sum_rows(anchor + change, numbered[rows], present[rows])
        return -functional.cosine_similarity(sums, wanted[rows], eps=1e-2).mean()

    Loop(torch.nn.ParameterList([change]), loss, [optimiser], [schedule]).run_steps(
        steps, "Fitting the table"
    )
    start[seen] += change.detach().numpy()
    scales = np.abs(start).max(axis=1) / 127 + 1e-9
    return {"table": np.round(start / scales[:, None]).astype(np.int8), "scales": scales.astype(np.float32)}
