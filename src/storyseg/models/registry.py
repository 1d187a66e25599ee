"""From a name or a folder to a model."""

from importlib import import_module
from pathlib import Path

from storyseg.errors import ModelError
from storyseg.models.protocol import Model
from storyseg.weights.folder import BUNDLED, ModelFolder, opening

TRAINED = ("base", "large")
UNTRAINED = ("texttiling", "dp", "bayesseg", "ddcrp")  # each module has `untrained() -> Model`
# Each has `load(folder) -> Model` in `models`, and `train(job)` in `training`.
ARCHITECTURES = ("boundary", "unigram-hmm", "dnn-hmm", "hrnn", "texttiling", "dp")


def load_model(name: str | Path = "base") -> Model:
    """Open a bundled model, a method that needs no training, or a folder that `train` wrote."""
    if name in UNTRAINED:
        return import_module(f"storyseg.models.{name}").untrained()
    path = model_path(name)
    folder = ModelFolder.open(path)
    if folder.architecture not in ARCHITECTURES:
        raise ModelError(f"{path}: unknown architecture {folder.architecture!r}")
    with opening(path):
        model = import_module(f"storyseg.models.{folder.architecture.replace('-', '_')}").load(folder)
    model.name = str(name)
    return model


def model_path(name: str | Path) -> Path:
    """Return the folder that holds a trained model."""
    if name in TRAINED:
        return BUNDLED / name
    if not Path(name).is_dir():
        raise ModelError(f"{name}: no such model: name a folder, or one of {', '.join(TRAINED + UNTRAINED)}")
    return Path(name)
