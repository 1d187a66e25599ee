"""The title model: a lexicon for each language, and two small networks that numpy runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from storyseg.titles.lexicon import Lexicon, Lexicons
from storyseg.weights.folder import BUNDLED, ModelFolder

ARRAYS = "ranker.safetensors"


@dataclass(frozen=True)
class Scorer:
    """One hidden layer. The last column of each matrix is its bias."""

    hidden: np.ndarray
    output: np.ndarray

    def __call__(self, features: np.ndarray) -> np.ndarray:
        units = np.maximum(self.hidden[:, :-1] @ features + self.hidden[:, -1:], 0)
        return self.output[:-1] @ units + self.output[-1]

    def probability(self, features: np.ndarray) -> np.ndarray:
        return 1 / (1 + np.exp(-self(features).clip(-30, 30)))


@dataclass(frozen=True)
class Ranker:
    lexicons: Lexicons
    mixed_case: Mapping[str, str]  # such as "iphone": "iPhone"
    terms: Scorer  # the chance that a term is in the publisher's title
    phrases: Scorer

    @classmethod
    def open(cls, path: Path) -> "Ranker":
        folder = ModelFolder.open(path)
        arrays = folder.arrays(ARRAYS)
        lexicons = {
            language: Lexicon(arrays[f"{language}.hashes"], arrays[f"{language}.table"])
            for language in folder.settings["languages"]
        }
        scorers = (
            Scorer(arrays[f"{name}.hidden"], arrays[f"{name}.output"]) for name in ("terms", "phrases")
        )
        mixed_case = {word.lower(): word for word in folder.json("mixed_case.json")}
        return cls(lexicons, mixed_case, *scorers)


@cache
def bundled_ranker() -> Ranker:
    return Ranker.open(BUNDLED / "titles")
