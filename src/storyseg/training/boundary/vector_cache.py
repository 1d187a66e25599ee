"""An encoder's sentence vectors, kept on disk by the sentence's text."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from storyseg.models.boundary.encoder import Encoder
from storyseg.progress import progress
from storyseg.weights.folder import write_arrays

SHARD = 8192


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
        for start in range(0, len(todo), SHARD):
            rows = todo[start : start + SHARD]
            vectors[rows] = encoder.encode([texts[index] for index in first[rows]])
            name = hashlib.md5(distinct[rows].tobytes()).hexdigest()
            write_arrays(folder / f"{name}.safetensors", {"keys": distinct[rows], "vectors": vectors[rows]})
            advance(len(rows))
    return vectors[inverse]
