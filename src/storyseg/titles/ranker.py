"""The title model: a tagger's lexicons, and two small networks that rank terms and then candidates."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from storyseg.errors import ModelError
from storyseg.titles.lexicon import COUNTED, Lexicon
from storyseg.titles.tagger import Tagger
from storyseg.weights.folder import BUNDLED, ModelFolder, opening

ARRAYS = "ranker.safetensors"
MIXED_CASE = "mixed_case.json"
Features = Mapping[str, np.ndarray]  # arrays of one length, by name


@dataclass(frozen=True)
class Network:
    """One hidden layer. The last column of each matrix is its bias."""

    features: tuple[str, ...]  # the name of each input
    hidden: np.ndarray
    output: np.ndarray

    def score(self, features: Features) -> np.ndarray:
        if not features.keys() >= set(self.features):
            raise ModelError("the title model needs features that this version lacks; train it again")
        inputs = np.array([features[name] for name in self.features], np.float32)
        units = self.hidden[:, :-1] @ inputs
        units += self.hidden[:, -1:]
        return self.output[:-1] @ np.maximum(units, 0, out=units) + self.output[-1]

    def probability(self, features: Features) -> np.ndarray:
        return 1 / (1 + np.exp(np.minimum(-self.score(features), 30)))


@dataclass(frozen=True)
class Ranker:
    tagger: Tagger
    mixed_case: Mapping[str, str]  # such as "iphone": "iPhone"
    terms: Network  # the probability that a term is in the publisher's title
    candidates: Network

    @classmethod
    def open(cls, path: Path) -> "Ranker":
        """Load a model folder, which names the columns of its lexicons and the inputs of its networks."""
        folder = ModelFolder.open(path)
        arrays, stored = folder.arrays(ARRAYS), folder.settings.get("features", {})
        if stored.get("lexicon") != list(COUNTED):
            raise ModelError(f"{path}: its lexicon features are not this version's; train it again")
        with opening(path):
            lexicons = [
                Lexicon(language, *(arrays[name] for name in lexicon_arrays(language) if name in arrays))
                for language in folder.settings["languages"]
            ]
            terms, candidates = (
                Network(tuple(stored[part]), arrays[f"{part}.hidden"], arrays[f"{part}.output"])
                for part in ("terms", "candidates")
            )
        mixed_case = {word.lower(): word for word in folder.json(MIXED_CASE)}
        return cls(Tagger(lexicons), mixed_case, terms, candidates)


def lexicon_arrays(language: str) -> list[str]:
    """Return the names under which a lexicon's arrays are stored. A model need not have lifts."""
    return [f"{language}.{part}" for part in ("hashes", "table", "stems", "lifts")]


@cache
def bundled_ranker() -> Ranker:
    return Ranker.open(BUNDLED / "titles")
