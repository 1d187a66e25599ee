"""What `train` hands to the trainer of an architecture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

from storyseg.errors import ModelError

T = TypeVar("T")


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


def settings_from(kind: type[T], table: Mapping[str, Any]) -> T:
    """Fill a dataclass whose fields all have defaults, refusing unknown keys and wrong types."""
    known = {item.name for item in fields(kind)}  # type: ignore[arg-type]
    defaults = kind()
    for key, value in table.items():
        if key not in known:
            raise ModelError(f"unknown setting {key!r}: the settings are {', '.join(sorted(known))}")
        wanted = type(getattr(defaults, key))
        allowed = {float: (int, float), tuple: (list, tuple)}.get(wanted, (wanted,))
        if type(value) not in allowed:
            raise ModelError(
                f"setting {key!r} must be of type {allowed[0 if wanted is tuple else -1].__name__}"
            )
        if type(value) in (int, float) and not value >= 0:
            raise ModelError(f"setting {key!r} must not be negative")
    return kind(**table)
