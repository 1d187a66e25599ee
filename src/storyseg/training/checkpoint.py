"""Saving a run's state, so that it goes on after a kill exactly as it would have."""

from pathlib import Path
from typing import Any

import torch

from storyseg.outputs import atomic_path


class Checkpoint:
    """Keeps `parts` (anything with a `state_dict`), torch's random state and a dict of plain values."""

    def __init__(self, path: Path, *parts: Any) -> None:
        self.path, self.parts = path, parts

    def save(self, **values: Any) -> None:
        state = {"parts": [part.state_dict() for part in self.parts], "random": torch.get_rng_state()}
        with atomic_path(self.path) as scratch, scratch.open("wb") as file:
            torch.save(state | {"values": values}, file)

    def restore(self) -> dict[str, Any]:
        """Load the last state into the parts and return its values: none if there is no checkpoint."""
        if not self.path.exists():
            return {}
        state = torch.load(self.path, map_location="cpu", weights_only=True)
        for part, saved in zip(self.parts, state["parts"], strict=True):
            part.load_state_dict(saved)
        torch.set_rng_state(state["random"])
        return state["values"]
