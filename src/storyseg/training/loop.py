"""The training loop of every network, and the export of a trained one to ONNX."""

import io
import logging
import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from storyseg.errors import ModelError
from storyseg.outputs import atomic_path, write_atomic
from storyseg.progress import progress

log = logging.getLogger(__name__)


@dataclass
class Loop:
    """Minimises a loss, for a number of steps or for epochs with early stopping.

    A run that was killed goes on from its checkpoint exactly as it would have, provided that each batch
    depends only on the number of its step or epoch. The network is left in evaluation mode.

    Attributes:
        network: Already on its device.
        loss: From a batch to its loss. In `run_steps`, the batch is the number of the step, from 0.
        optimisers: Between them they hold the parameters to train.
        schedules: Of the learning rates. They advance after each step.
        clip: The largest norm of the whole gradient, or None for no clipping.
        adjust: Called with the batch just before each step, to change the gradients in any other way.
        bfloat16: Whether to work out the losses in mixed precision: see `has_fast_bfloat16`.
        checkpoint: The file to resume from and save to, or None for a run too short to need one.
    """

    network: nn.Module
    loss: Callable[[Any], Tensor]
    optimisers: Sequence[torch.optim.Optimizer]
    schedules: Sequence[torch.optim.lr_scheduler.LRScheduler] = ()
    clip: float | None = None
    adjust: Callable[[Any], object] | None = None
    bfloat16: bool = False
    checkpoint: Path | None = None

    def run_steps(self, steps: int, description: str = "Training", save_every: int = 200) -> None:
        """Take a number of steps. The mean loss is logged at each checkpoint."""
        done = self._restore().get("step", 0)
        with progress(description, steps, done) as advance:
            for first in range(done, steps, save_every):
                stop = min(first + save_every, steps)
                mean = self._descend(range(first, stop), advance)
                log.info("step %d of %d: loss %.4f", stop, steps, mean)
                self._save(step=stop)
        self.network.eval()

    def run_epochs(
        self,
        batches: Callable[[int], Sequence[Any]],
        dev_loss: Callable[[], float],
        epochs: int,
        patience: int,
        decay: float = 1.0,
    ) -> None:
        """Train until the dev loss no longer falls, and keep the best epoch's weights.

        The learning rates are halved whenever the dev loss rises (Tsunoo et al. 2017, section 2.4).

        Args:
            batches: From the number of an epoch, from 0, to its batches.
            dev_loss: Measures the network as it stands.
            epochs: The most to run.
            patience: How many epochs without a new lowest dev loss end the run.
            decay: A further factor on the learning rates after each epoch.
        """
        state = self._restore()
        losses, best = state.get("losses", []), state.get("best")
        while len(losses) < epochs and _epochs_since_best(losses) < patience:
            drawn = batches(len(losses))
            with progress(f"Epoch {len(losses) + 1} of at most {epochs}", len(drawn)) as advance:
                self._descend(drawn, advance)
            self.network.eval()
            with torch.no_grad(), self._precision():
                losses.append(_finite(dev_loss()))
            log.info("epoch %d: dev loss %.3f", len(losses), losses[-1])
            if not _epochs_since_best(losses):
                best = {name: value.clone() for name, value in self.network.state_dict().items()}
            rose = len(losses) > 1 and losses[-1] > losses[-2]
            for optimiser in self.optimisers:
                for group in optimiser.param_groups:
                    group["lr"] *= decay * (0.5 if rose else 1)
            self._save(losses=losses, best=best)
        self.network.load_state_dict(best)
        self.network.eval()

    def _descend(self, batches: Sequence[Any], advance: Callable[[float], None]) -> float:
        """Take a step per batch, and return the mean loss."""
        self.network.train()
        total: Tensor | float = 0.0  # a tensor, so that no step waits for the GPU
        for batch in batches:
            self.network.zero_grad()
            with self._precision():
                loss = self.loss(batch)
            loss.backward()
            if self.adjust:
                self.adjust(batch)
            if self.clip is not None:
                nn.utils.clip_grad_norm_(self.network.parameters(), self.clip, foreach=True)
            for each in (*self.optimisers, *self.schedules):
                each.step()
            total += loss.detach()
            advance(1)
        return _finite(float(total) / max(len(batches), 1))

    def _precision(self) -> torch.autocast:
        return torch.autocast(next(self.network.parameters()).device.type, torch.bfloat16, self.bfloat16)

    @property
    def _parts(self) -> tuple[Any, ...]:
        return (self.network, *self.optimisers, *self.schedules)

    def _save(self, **values: Any) -> None:
        if self.checkpoint is None:
            return
        state = {"parts": [part.state_dict() for part in self._parts], "random": torch.get_rng_state()}
        with atomic_path(self.checkpoint) as scratch, scratch.open("wb") as file:
            torch.save(state | {"values": values}, file)

    def _restore(self) -> dict[str, Any]:
        """Load the checkpoint, if there is one, and return the values that were saved with it."""
        if self.checkpoint is None or not self.checkpoint.exists():
            return {}
        state = torch.load(self.checkpoint, map_location="cpu", weights_only=True)
        for part, saved in zip(self._parts, state["parts"], strict=True):
            part.load_state_dict(saved)
        torch.set_rng_state(state["random"])
        return state["values"]


def _epochs_since_best(losses: list[float]) -> int:
    return len(losses) - 1 - losses.index(min(losses)) if losses else 0


def _finite(loss: float) -> float:
    if not math.isfinite(loss):
        raise ModelError("training diverged: lower the learning rate in the config's [settings]")
    return loss


def has_fast_bfloat16(device: str) -> bool:
    """Tell whether the hardware makes mixed precision the faster choice."""
    return torch.cuda.is_bf16_supported() if device == "cuda" else torch.cpu._is_avx512_bf16_supported()


def export_onnx(
    network: nn.Module,
    inputs: Mapping[str, Tensor],
    outputs: Sequence[str],
    free_axes: Mapping[str, Sequence[int]],
    path: Path,
) -> None:
    """Trace `network` on example `inputs`. `free_axes` names each input's axes of any size."""
    axes = {name: {axis: f"{name}_{axis}" for axis in free} for name, free in free_axes.items()}
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but only it keeps a recurrent layer's length free.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network.cpu().eval(),
            tuple(inputs.values()),
            buffer,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
    write_atomic(path, buffer.getvalue())
