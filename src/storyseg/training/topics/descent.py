"""The epochs of `dnn-hmm` and `hrnn` (Tsunoo et al. 2017, section 2.4), and their acoustic input."""

import logging
import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
import torch

from storyseg.errors import InputError, ModelError
from storyseg.models.fusion import SOUND_ARRAYS, Listener
from storyseg.models.sequences import Sequences
from storyseg.progress import progress
from storyseg.training.checkpoint import Checkpoint
from storyseg.training.job import Job
from storyseg.training.topics.material import Material
from storyseg.training.topics.settings import NetworkSettings
from storyseg.weights.folder import write_arrays

log = logging.getLogger(__name__)
Batch = TypeVar("Batch")


def descend(
    network: torch.nn.Module,
    draw_epoch: Callable[[np.random.Generator], Sequence[Batch]],
    loss_of: Callable[[Batch], torch.Tensor],
    dev_loss: Callable[[], float],
    settings: NetworkSettings,
    job: Job,
    before_step: Callable[[Batch], object] = lambda batch: None,
) -> None:
    """Halve the rate when the dev loss rises, stop when it no longer falls, and keep the best epoch."""
    kind = torch.optim.Adam if settings.optimiser == "adam" else torch.optim.SGD
    optimiser = kind(network.parameters(), lr=settings.learning_rate, fused=True)
    checkpoint = Checkpoint(job.work / "epochs.pt", network, optimiser)
    state: dict[str, Any] = checkpoint.restore() or {"losses": [], "best": None}
    losses = state["losses"]
    while len(losses) < settings.epochs and _since_best(losses) < settings.patience:
        batches = draw_epoch(np.random.default_rng([job.seed, len(losses)]))
        network.train()
        with progress(f"Epoch {len(losses) + 1} of at most {settings.epochs}", len(batches)) as advance:
            for batch in batches:
                optimiser.zero_grad()
                loss_of(batch).backward()
                before_step(batch)
                optimiser.step()
                advance(1)
        network.eval()
        with torch.no_grad():
            losses.append(dev_loss())
        if not math.isfinite(losses[-1]):
            raise ModelError("training diverged: lower 'learning_rate'")
        log.info("epoch %d: dev loss %.3f", len(losses), losses[-1])
        if not _since_best(losses):
            state["best"] = {name: value.clone() for name, value in network.state_dict().items()}
        rose = len(losses) > 1 and losses[-1] > losses[-2]
        optimiser.param_groups[0]["lr"] *= settings.rate_decay * (0.5 if rose else 1)
        checkpoint.save(**state)
    network.load_state_dict(state["best"])


def _since_best(losses: Sequence[float]) -> int:
    return len(losses) - 1 - int(np.argmin(losses)) if losses else 0


def scaled_sound(material: Material, fusion: str, job: Job) -> tuple[Sequences, Sequences]:
    """Return the training and dev sentences' acoustic input, and save its scale with the model."""
    rows = material.train.sound(fusion)
    size = sum(map(len, rows))
    if not size:
        raise InputError(f"{material.source}: no sentence lies within its programme's recording")
    mean = np.sum([part.sum(axis=0, dtype=float) for part in rows], axis=0) / size
    deviation = np.sqrt(np.sum([((part - mean) ** 2).sum(axis=0) for part in rows], axis=0) / size)
    deviation[deviation < 1e-6] = 1
    write_arrays(job.output / SOUND_ARRAYS, {"mean": mean, "deviation": deviation})
    listener = Listener(fusion, mean, deviation, needs_sound=False)
    return listener.scale(rows), listener.scale(material.dev.sound(fusion))
