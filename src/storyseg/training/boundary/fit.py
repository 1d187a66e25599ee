"""The training loop."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch.nn import functional

from storyseg.progress import progress
from storyseg.training.boundary.batches import Batches, Tensors
from storyseg.training.boundary.network import PLACES, BoundaryNetwork, Ensemble
from storyseg.training.boundary.recipe import Recipe
from storyseg.training.checkpoint import Checkpoint
from storyseg.training.precision import fast_precision

_CHECKPOINT_STEPS = 200
_WARM_UP = 0.05  # of the steps
_UNLABELLED_KIND_WEIGHT = 0.3  # a segment whose corpus gives no kinds is taken for a story


def fit(
    ensemble: Ensemble, batches: Batches, device: str, work: Path, teachers: Sequence[Ensemble] = ()
) -> None:
    """Train the members one after another, each on batches of its own. Checkpoints go into `work`."""
    recipe = batches.recipe
    teachers = [teacher.to(device).eval() for teacher in teachers]
    for number, network in enumerate(ensemble.members):
        optimisers = _optimisers(network.to(device).train(), recipe)
        schedules = [
            torch.optim.lr_scheduler.LambdaLR(each, lambda step: _pace(step, recipe.steps))
            for each in optimisers
        ]
        checkpoint = Checkpoint(work / f"member-{number}.checkpoint", network, *optimisers, *schedules)
        done = checkpoint.restore().get("step", 0)
        with progress(
            f"Training network {number + 1} of {len(ensemble.members)}", recipe.steps, done
        ) as advance:
            for step in range(done, recipe.steps):
                network.zero_grad()
                _loss(network, teachers, batches, number * recipe.steps + step, device).backward()
                torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
                for each in (*optimisers, *schedules):
                    each.step()
                if (step + 1) % _CHECKPOINT_STEPS == 0:
                    checkpoint.save(step=step + 1)
                advance(1)
    ensemble.cpu().eval()


def _optimisers(network: BoundaryNetwork, recipe: Recipe) -> list[torch.optim.Optimizer]:
    """Muon for the hidden matrices, where it learns in a third of AdamW's steps, and AdamW for the rest."""
    hidden = (network.band_summary, network.fuse, network.lstm, network.top)
    matrices = [weight for layer in hidden for weight in layer.parameters() if weight.ndim == 2]
    rest = [
        each for each in network.parameters() if not any(each is taken for taken in (network.cues, *matrices))
    ]
    # The large epsilon keeps a rare phrase from learning as fast as a frequent one.
    cues = {"params": [network.cues], "lr": recipe.cue_rate, "weight_decay": recipe.cue_decay, "eps": 1e-5}
    return [
        torch.optim.AdamW(
            [{"params": rest}, cues], recipe.rate, (0.9, 0.99), weight_decay=recipe.decay, fused=True
        ),
        torch.optim.Muon(
            matrices, recipe.rate, recipe.decay, 0.9, ns_steps=4, adjust_lr_fn="match_rms_adamw"
        ),
    ]


def _pace(step: int, steps: int) -> float:
    return min((step + 1) / (_WARM_UP * steps), (1 - step / steps) / (1 - _WARM_UP), 1)


def _loss(
    network: BoundaryNetwork, teachers: Sequence[Ensemble], batches: Batches, step: int, device: str
) -> torch.Tensor:
    """Cross-entropy of the starts, with two side tasks: the kind, and how far the story's edges are."""
    recipe, (targets, inputs) = batches.recipe, batches.at(step)
    targets, own, *theirs = (_on(device, part) for part in (targets, *inputs))
    wanted = targets["starts"]
    with fast_precision(device):
        starts, kinds, places = network(**own)
        if teachers:
            with torch.no_grad():
                taught = [teacher(**seen)[0] for teacher, seen in zip(teachers, theirs, strict=True)]
            wanted = wanted.lerp(torch.stack(taught).mean(0), recipe.teaching)
    start_loss = functional.binary_cross_entropy_with_logits(starts, wanted, targets["scored"].float())
    kind = targets["kinds"].flatten()
    kind_losses = functional.cross_entropy(kinds.flatten(0, 1), kind.clamp(min=0), reduction="none")
    kind_loss = (kind_losses * torch.where(kind < 0, _UNLABELLED_KIND_WEIGHT, 1.0)).mean()
    place_loss = functional.cross_entropy(places.reshape(-1, PLACES), targets["places"].flatten())
    return start_loss + recipe.kind_weight * kind_loss + recipe.place_weight * place_loss


def _on(device: str, tensors: Tensors) -> Tensors:
    return {name: tensor.to(device) for name, tensor in tensors.items()}
