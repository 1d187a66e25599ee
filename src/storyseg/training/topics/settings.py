"""The settings that several of the papers' systems have. docs/papers.md lists them all."""

from collections.abc import Collection
from dataclasses import dataclass

from storyseg.errors import ModelError
from storyseg.models.fusion import WIDTHS


def one_of(name: str, value: str, allowed: Collection[str]) -> None:
    if value not in allowed:
        raise ModelError(f"setting {name!r} must be one of {', '.join(allowed)}, not {value!r}")


def at_least(least: int, settings: object, *names: str) -> None:
    for name in names:
        if getattr(settings, name) < least:
            raise ModelError(f"setting {name!r} must be at least {least}")


@dataclass(frozen=True)
class TextSettings:
    vocabulary: int = 30_000  # the most terms to keep
    article_sentences: int = 10  # read from the start of each article; 0 reads all
    topics: int = 170

    def __post_init__(self) -> None:
        at_least(2, self, "vocabulary", "topics")


@dataclass(frozen=True)
class HmmSettings(TextSettings):
    stay: float = 0.8
    weight: float = 0.0  # of the emissions; 0 chooses it on dev

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0.5 <= self.stay < 1:
            raise ModelError("setting 'stay' must be at least 0.5 and below 1")


@dataclass(frozen=True)
class NetworkSettings(HmmSettings):
    fusion: str = "none"
    units: int = 256
    dropout: float = 0.3
    optimiser: str = "adam"
    learning_rate: float = 0.002
    rate_decay: float = 0.8  # the factor on the rate after each epoch
    epochs: int = 10
    patience: int = 2  # epochs without a lower dev loss before stopping
    article_share: float = 1.0  # of the articles that an epoch draws; it reads every programme

    def __post_init__(self) -> None:
        super().__post_init__()
        one_of("fusion", self.fusion, ["none", *WIDTHS])
        one_of("optimiser", self.optimiser, ["adam", "sgd"])
        at_least(1, self, "units", "epochs", "patience")
        if self.dropout >= 1 or not 0 < self.article_share <= 1:
            raise ModelError("setting 'dropout' must be below 1, and 'article_share' above 0 and at most 1")
