"""A pretrained sentence encoder in ONNX, downloaded once by name."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from storyseg.weights.folder import open_network, opening
from storyseg.weights.hub import fetch

NETWORK = "onnx/model_quantized.onnx"
MAX_TOKENS = 96
BATCH_TOKENS = 384
OPENING_TOKENS = 3


def open_tokenizer(path: Path) -> Tokenizer:
    with opening(path):
        tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


class Encoder:
    """Gives each sentence the mean of all its token states, and the mean of its first few."""

    def __init__(self, name: str) -> None:
        self.tokenizer = open_tokenizer(fetch(name, "tokenizer.json"))
        self._open(name)

    def _open(self, name: str) -> None:
        self._network = open_network(fetch(name, NETWORK), threads=0)

    def _states(self, ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        return self._network.run(None, feed)[0]

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Return an array of sentences x 2 x width."""
        encodings = self.tokenizer.encode_batch_fast([text.lower() for text in texts])
        tokens = [encoding.ids for encoding in encodings]
        return self.encode_ids([[*ids[:-1][: MAX_TOKENS - 1], ids[-1]] for ids in tokens])  # the last ends it

    def encode_ids(self, tokens: Sequence[Sequence[int]]) -> np.ndarray:
        order = np.argsort([len(ids) for ids in tokens], kind="stable")
        parts = [self._run(batch) for batch in _batches([tokens[index] for index in order])]
        return np.concatenate(parts)[np.argsort(order)]

    def _run(self, batch: Sequence[Sequence[int]]) -> np.ndarray:
        sizes = np.array([len(ids) for ids in batch])
        mask = np.arange(sizes.max()) < sizes[:, None]
        ids = np.zeros(mask.shape, np.int64)
        ids[mask] = np.concatenate(batch)
        states = self._states(ids, mask.astype(np.int64))
        first = mask & (np.arange(mask.shape[1]) <= OPENING_TOKENS)
        first[:, 0] = False
        weights = np.stack([mask, first], axis=1).astype(np.float32)
        return (weights / weights.sum(axis=2, keepdims=True) @ states).astype(np.float16)


def _batches(tokens: Sequence[Sequence[int]]) -> Iterator[Sequence[Sequence[int]]]:
    start = 0
    while start < len(tokens):
        size = max(1, BATCH_TOKENS // len(tokens[start]))
        yield tokens[start : start + size]
        start += size
