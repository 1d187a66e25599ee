"""The title model: a tagger's lexicons, and two small networks that NumPy runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from storyseg.errors import ModelError
from storyseg.titles.candidates import CANDIDATE_FEATURES
from storyseg.titles.lexicon import COUNTED, Lexicon
from storyseg.titles.tagger import Tagger
from storyseg.titles.terms import TERM_FEATURES
from storyseg.weights.folder import BUNDLED, ModelFolder, opening

ARRAYS = "ranker.safetensors"
MIXED_CASE = "mixed_case.json"
FEATURES = {"lexicon": tuple(COUNTED), "terms": TERM_FEATURES, "phrases": CANDIDATE_FEATURES}
Features = Mapping[str, np.ndarray]  # arrays of one length, by name


@dataclass(frozen=True)
class Network:
    """One hidden layer. The last column of each matrix is its bias."""

    features: tuple[str, ...]  # the name of each input
    hidden: np.ndarray
    output: np.ndarray

    def score(self, features: Features) -> np.ndarray:
        inputs = np.array([features[name] for name in self.features], np.float32)
        units = np.maximum(self.hidden[:, :-1] @ inputs + self.hidden[:, -1:], 0)
        return self.output[:-1] @ units + self.output[-1]

    def probability(self, features: Features) -> np.ndarray:
        return 1 / (1 + np.exp(-self.score(features).clip(-30, 30)))


@dataclass(frozen=True)
class Ranker:
    tagger: Tagger
    mixed_case: Mapping[str, str]  # such as "iphone": "iPhone"
    terms: Network  # the probability that a term is in the publisher's title
    candidates: Network

    @classmethod
    def open(cls, path: Path) -> "Ranker":
        """Load a model folder, and refuse one whose features are not those that this version computes."""
        folder = ModelFolder.open(path)
        arrays = folder.arrays(ARRAYS)
        stored = folder.settings.get("features", {})
        for part, names in FEATURES.items():
            if stored.get(part) != list(names):
                raise ModelError(f"{path}: its {part} features are not this version's; train it again")
        with opening(path):
            lexicons = [
                Lexicon(language, arrays[f"{language}.hashes"], arrays[f"{language}.table"])
                for language in folder.settings["languages"]
            ]
            terms, candidates = (
                Network(FEATURES[part], arrays[f"{part}.hidden"], arrays[f"{part}.output"])
                for part in ("terms", "phrases")
            )
        mixed_case = {word.lower(): word for word in folder.json(MIXED_CASE)}
        return cls(Tagger(lexicons), mixed_case, terms, candidates)


@cache
def bundled_ranker() -> Ranker:
    return Ranker.open(BUNDLED / "titles")
