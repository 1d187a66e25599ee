"""What `storyseg reproduce` is asked to do."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from storyseg.errors import InputError, ModelError
from storyseg.files import read_text
from storyseg.models.registry import ARCHITECTURES
from storyseg.training.job import settings_from

PAPERS = ("yu", "tsunoo")


@dataclass(frozen=True)
class Plan:
    """A TOML config. Its paths start from the working folder; docs/papers.md explains each key."""

    corpora: tuple[str, ...] = ()
    text: tuple[str, ...] = ()  # further training data, without sound
    dev: tuple[str, ...] = ()
    test: dict[str, str] = field(default_factory=dict)  # by the name of its column
    recognised_corpora: tuple[str, ...] = ()
    recognised_dev: tuple[str, ...] = ()
    recognised_test: dict[str, str] = field(default_factory=dict)
    papers: tuple[str, ...] = PAPERS
    clusters: tuple[int, ...] = (50, 100, 150, 170, 200)
    contexts: tuple[int, ...] = (40, 50, 60, 70, 80)
    variants: tuple[dict[str, Any], ...] = ()  # of the DNN-HMM, which also compete to be best on dev
    seed: int = 0
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)  # by architecture

    def checked(self) -> "Plan":
        if not (self.corpora and self.test):
            raise ModelError("name the training 'corpora', and at least one corpus under [test]")
        if not self.papers or any(paper not in PAPERS for paper in self.papers):
            raise ModelError(f"'papers' must list one or both of {', '.join(PAPERS)}")
        if not all(isinstance(path, str) for path in self.paths):
            raise ModelError("every corpus must be a path in quotes")
        if not all(isinstance(variant, dict) for variant in self.variants):
            raise ModelError("each of the 'variants' must be a table of settings")
        for name, table in self.settings.items():
            if name not in ARCHITECTURES[1:] or not isinstance(table, dict):
                raise ModelError(f"[settings.{name}] must be a table for {', '.join(ARCHITECTURES[1:])}")
        return self

    @property
    def paths(self) -> list[str]:
        tests = [*self.test.values(), *self.recognised_test.values()]
        return [*self.corpora, *self.text, *self.dev, *self.recognised_corpora, *self.recognised_dev, *tests]


def read_plan(path: Path) -> Plan:
    try:
        return settings_from(Plan, tomllib.loads(read_text(path))).checked()
    except (tomllib.TOMLDecodeError, ModelError) as error:
        raise InputError(f"{path}: {error}") from error
