"""What the boundary network minimises: the starts' cross-entropy, and three side tasks."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from storyseg.training.boundary.batches import UNKNOWN_PLACE, Batches
from storyseg.training.boundary.kinds import DOUBTFUL, UNLABELLED
from storyseg.training.boundary.network import INPUTS, PLACES, BoundaryNetwork, Ensemble

_UNMARKED = 0.1  # how often a corpus that gives few kinds leaves an advert or the like unmarked, in effect
_UNLABELLED_WEIGHT = 0.4


def batch_loss(
    network: BoundaryNetwork, teachers: Sequence[Ensemble], batches: Batches, first_step: int, step: int
) -> Tensor:
    """The side tasks are the kind, how far the story's edges are, and who speaks where that is withheld."""
    recipe, device, (targets, inputs) = batches.recipe, network.cues.device, batches.at(first_step + step)
    targets = {name: tensor.to(device) for name, tensor in targets.items()}
    own, *theirs = ([each[name].to(device) for name in INPUTS] for each in inputs)
    starts, kinds, side = network(*own)
    places, voices = side[..., : 2 * PLACES].reshape(-1, PLACES), side[..., 2 * PLACES :]
    wanted, kind_losses = targets["starts"], _kind_losses(kinds, targets["kinds"])
    if teachers:
        with torch.no_grad():
            answers = [teacher(*seen) for teacher, seen in zip(teachers, theirs, strict=True)]
        their_starts, their_kinds = (torch.stack(each).mean(0) for each in zip(*answers, strict=True))
        wanted = wanted.lerp(their_starts, targets["teaching"])
        kind_losses = kind_losses.lerp(-(their_kinds * kinds.log_softmax(2)).sum(2), targets["teaching"])
    start_loss = functional.binary_cross_entropy_with_logits(starts, wanted, targets["scored"].float())
    place_losses = functional.cross_entropy(
        places, targets["places"].flatten(), ignore_index=UNKNOWN_PLACE, reduction="none"
    )
    loss = start_loss + recipe.kind_weight * kind_losses.mean() + recipe.place_weight * place_losses.mean()
    if network.shape.voices:
        voice_loss = functional.binary_cross_entropy_with_logits(
            voices, targets["voices"], targets["voices hidden"]
        )
        loss = loss + recipe.voice_weight * voice_loss
    return loss


def _kind_losses(logits: Tensor, wanted: Tensor) -> Tensor:
    """A segment with no label is most likely a story, but it costs little to be sure that it is not."""
    log_chances = logits.log_softmax(2)
    labelled = -log_chances.gather(2, wanted.clamp(min=0)[..., None])[..., 0]
    unlabelled = -(_UNMARKED + (1 - _UNMARKED) * log_chances[..., 0].exp()).log()
    return torch.where(wanted == UNLABELLED, _UNLABELLED_WEIGHT * unlabelled, labelled * (wanted != DOUBTFUL))
