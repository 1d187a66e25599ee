"""The training loop."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch.nn import functional

from storyseg.progress import progress
from storyseg.training.boundary.batches import Batches, Tensors
from storyseg.training.boundary.network import PLACES, BoundaryNetwork
from storyseg.training.boundary.precision import fast_precision
from storyseg.training.boundary.recipe import Recipe
from storyseg.training.checkpoint import Checkpoint

_CHECKPOINT_STEPS = 200
_UNLABELLED_KIND_WEIGHT = 0.3  # a segment whose corpus gives no kinds is taken for a story


def fit(
    network: BoundaryNetwork,
    batches: Batches,
    device: str,
    checkpoint_path: Path,
    teachers: Sequence[BoundaryNetwork] = (),
) -> None:
    recipe = batches.recipe
    for each in (network, *teachers):
        each.to(device).train(each is network)
    matrices = [
        p
        for n, p in network.named_parameters()
        if recipe.muon and p.ndim == 2 and n.split(".")[0] in ("lstm", "fuse", "top", "band_summary")
    ]
    others = [p for p in network.parameters() if p is not network.cues and all(p is not m for m in matrices)]
    optimiser = torch.optim.AdamW(
        [
            {"params": others, "lr": recipe.rate},
            {
                "params": [network.cues],
                "lr": recipe.cue_rate,
                "weight_decay": recipe.cue_decay,
                "eps": recipe.cue_eps,
            },
        ],
        weight_decay=recipe.decay,
        fused=True,
        betas=(0.9, 0.99),
    )
    optimisers = [optimiser] + (
        [
            torch.optim.Muon(
                matrices, recipe.muon, recipe.decay, momentum=0.9, ns_steps=4, adjust_lr_fn="match_rms_adamw"
            )
        ]
        if matrices
        else []
    )
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(
            o, lambda step: min((step + 1) / (0.05 * recipe.steps), 1.05 * (1 - step / recipe.steps), 1)
        )
        for o in optimisers
    ]
    checkpoint = Checkpoint(checkpoint_path, network, *optimisers, *schedules)
    done = checkpoint.restore().get("step", 0)
    with progress("Training", recipe.steps, done) as advance:
        for step in range(done, recipe.steps):
            targets, inputs = batches.at(step)
            targets, own, *theirs = (
                {name: t.to(device) for name, t in part.items()} for part in (targets, *inputs)
            )
            with fast_precision(device):
                outputs = network(**own)
                if teachers:
                    with torch.no_grad():
                        taught = [
                            teacher(**seen)[0].sigmoid()
                            for teacher, seen in zip(teachers, theirs, strict=True)
                        ]
                    targets["starts"] = targets["starts"].lerp(torch.stack(taught).mean(0), recipe.teaching)
            network.zero_grad()
            _loss(*outputs, targets, recipe).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            for each in (*optimisers, *schedules):
                each.step()
            if (step + 1) % _CHECKPOINT_STEPS == 0:
                checkpoint.save(step=step + 1)
            advance(1)
    network.cpu().eval()


def _loss(
    starts: torch.Tensor, kinds: torch.Tensor, places: torch.Tensor, targets: Tensors, recipe: Recipe
) -> torch.Tensor:
    """Cross-entropy of the starts, with two side tasks: the kind, and how far the story's edges are."""
    start_loss = functional.binary_cross_entropy_with_logits(
        starts, targets["starts"], targets["scored"].float()
    )
    kind = targets["kinds"].flatten()
    kind_losses = functional.cross_entropy(kinds.flatten(0, 1), kind.clamp(min=0), reduction="none")
    kind_loss = (kind_losses * torch.where(kind < 0, _UNLABELLED_KIND_WEIGHT, 1.0)).mean()
    place_loss = functional.cross_entropy(places.reshape(-1, PLACES), targets["places"].flatten())
    return start_loss + recipe.kind_weight * kind_loss + recipe.place_weight * place_loss
