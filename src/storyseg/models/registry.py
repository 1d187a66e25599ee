"""From a name or a folder to a model."""

import os
from functools import cache
from pathlib import Path
from pkgutil import resolve_name

from storyseg.decoding.decode import Scorer
from storyseg.errors import ModelError
from storyseg.llm.settings import LLM, LlmSettings
from storyseg.weights.folder import BUNDLED, ModelFolder, opening

TRAINED = ("base", "large", "multilingual")
# Code is named here, so that only what a model needs is imported.
_METHODS = {
    "texttiling": "storyseg.papers.cohesion:TextTiling",
    "dp": "storyseg.papers.cohesion:DynamicProgramming",
    "bayesseg": "storyseg.papers.bayesian:BayesSeg",
    "ddcrp": "storyseg.papers.bayesian:DdCrp",
}
UNTRAINED = tuple(_METHODS)
FOLDERLESS = (LLM, *UNTRAINED)
NAMES = TRAINED + FOLDERLESS
ARCHITECTURES = {  # what makes a `Scorer` of a `ModelFolder`
    "boundary": "storyseg.models.boundary.model:BoundaryModel",
    "unigram-hmm": "storyseg.papers.hmm:UnigramHmm",
    "dnn-hmm": "storyseg.papers.hmm:DnnHmm",
    "hrnn": "storyseg.papers.hmm:Hrnn",
    "texttiling": "storyseg.papers.cohesion:TextTiling.load",
    "dp": "storyseg.papers.cohesion:DynamicProgramming.load",
}


def load_model(name: str | os.PathLike[str] = "base", *, llm: LlmSettings | None = None) -> Scorer:
    """Open a model, for use in many calls. A bundled one is opened only once.

    Args:
        name: A bundled model, `llm`, a method that needs no training, or a folder that `train` wrote.
        llm: The endpoint, for `llm`. By default the environment names it.
    """
    if name == LLM:
        from storyseg.llm.model import LanguageModel
        from storyseg.models.llm import LlmScorer

        return LlmScorer(LanguageModel(llm), load_model)
    return _open_bundled(name) if name in TRAINED else _open(name)


def is_llm(model: object) -> bool:
    """Tell whether a model, named or open, sends its text to a language model."""
    return model == LLM or hasattr(model, "description_of")


def check_model(name: str | os.PathLike[str]) -> None:
    """Raise `ModelError` if there is no such model, without opening it."""
    if name not in FOLDERLESS:
        model_path(name)


def _open(name: str | os.PathLike[str]) -> Scorer:
    if name in UNTRAINED:
        return resolve_name(_METHODS[name])()
    path = model_path(name)
    folder = ModelFolder.open(path)
    if folder.architecture not in ARCHITECTURES:
        raise ModelError(f"{path}: unknown architecture {folder.architecture!r}")
    with opening(path):
        model = resolve_name(ARCHITECTURES[folder.architecture])(folder)
    model.name = str(name)
    return model


_open_bundled = cache(_open)


def model_path(name: str | os.PathLike[str]) -> Path:
    """Return the folder that holds a trained model."""
    if name in TRAINED:
        return BUNDLED / name
    if not os.path.isdir(name):
        raise ModelError(f"{name}: no such model: name a folder, or one of {', '.join(NAMES)}")
    return Path(name)
