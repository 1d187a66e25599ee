"""Distilling a sentence encoder into a table with a row for each token."""

import numpy as np
import torch
from torch.nn import functional

from storyseg.models.boundary.similarity import unit
from storyseg.progress import progress

_BATCH = 2048
_SMOOTHING = 1e-3  # of Arora et al. 2017: a token this frequent starts at half weight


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
    change = torch.zeros_like(anchor, requires_grad=True)
    optimiser = torch.optim.AdamW([change], weight_decay=0.3, eps=1e-6, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, total_steps=steps + 2, pct_start=0.15)
    with progress("Fitting the word table", steps) as advance:
        for _ in range(steps):
            rows = torch.randint(len(tokens), (_BATCH,))
            sizes = present[rows].sum(1)
            offsets = (sizes.cumsum(0) - sizes).int()
            sums = functional.embedding_bag(
                numbered[rows][present[rows]], anchor + change, offsets, mode="sum"
            )
            loss = -functional.cosine_similarity(sums, wanted[rows], eps=1e-2).mean()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            advance(1)
    start[seen] += change.detach().numpy()
    scales = np.abs(start).max(axis=1) / 127 + 1e-9
    return {"table": np.round(start / scales[:, None]).astype(np.int8), "scales": scales.astype(np.float32)}
