"""What `train` hands to the trainer of an architecture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin, get_type_hints

import msgspec
import numpy as np

from storyseg.errors import ModelError

T = TypeVar("T")
Count = Annotated[int, msgspec.Meta(gt=0)]
Chance = Annotated[float, msgspec.Meta(ge=0, le=1)]


@dataclass(frozen=True)
class Job:
    corpora: Sequence[Path]
    output: Path  # an empty folder that receives the model's files
    work: Path  # for checkpoints; a job that was killed finds it as it was left
    dev: Sequence[Path] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)  # the config's [settings] table
    seed: int = 0
    device: str = "cpu"
    parent: Path | None = None  # the model folder to adapt

    def shares(self, given: Sequence[float]) -> np.ndarray:
        """Return each corpus's share of training, which is equal if none is given."""
        if given and len(given) != len(self.corpora):
            raise ModelError(f"the config gives {len(given)} shares for {len(self.corpora)} corpora")
        weights = np.array(given or [1] * len(self.corpora), float)
        if weights.min() < 0 or not weights.any():
            raise ModelError("the shares must not be negative, nor all 0")
        return weights / weights.sum()


def settings_from(kind: type[T], table: Mapping[str, Any]) -> T:
    """Fill a dataclass or a msgspec `Struct`, refusing unknown keys, wrong types and negative numbers."""
    known = get_type_hints(kind)
    for key, value in table.items():
        if key not in known:
            raise ModelError(f"unknown setting {key!r}: the settings are {', '.join(sorted(known))}")
        if isinstance(value, int | float) and not value >= 0:
            raise ModelError(f"setting {key!r} must not be negative")
        if get_origin(known[key]) is Literal and value not in get_args(known[key]):
            raise ModelError(f"setting {key!r} must be one of {', '.join(get_args(known[key]))}")
    try:
        return msgspec.convert(dict(table), kind)
    except msgspec.ValidationError as error:
        fault, _, path = str(error).partition(" - at `$.")
        raise ModelError(f"setting {path.rstrip('`')!r}: {fault}" if path else fault) from error
