"""The last step of training any of the three HMMs: weigh the emissions, and write the folder."""

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict
from pathlib import Path

import numpy as np

from storyseg.decoding.viterbi import changes, viterbi
from storyseg.models.topic_hmm import ARRAYS, VOCABULARY, Emitter
from storyseg.outputs import write_atomic
from storyseg.training.topics.material import Example, Material
from storyseg.training.topics.settings import HmmSettings
from storyseg.training.topics.tuning import choose, steps
from storyseg.weights.folder import ModelFolder, write_arrays, write_manifest

TOPIC_WORDS = "topics.json"
WEIGHTS = steps(0.05, 16, 40)


def write_terms(folder: Path, material: Material, arrays: Mapping[str, np.ndarray]) -> None:
    write_atomic(folder / VOCABULARY, json.dumps(material.vocabulary.names, ensure_ascii=False))
    write_arrays(folder / ARRAYS, {name: array.astype(np.float32) for name, array in arrays.items()})


def log_priors(labels: np.ndarray, topics: int) -> np.ndarray:
    counts = np.bincount(labels, minlength=topics) + 1
    return np.log(counts / counts.sum())


def finish_hmm(
    folder: Path,
    architecture: str,
    emitter: Callable[[ModelFolder], Emitter],
    material: Material,
    settings: HmmSettings,
    arrays: Mapping[str, np.ndarray],
) -> None:
    """Choose the weight with the emitter that inference will use, opened from the files as written."""
    write_terms(folder, material, arrays)
    names = material.vocabulary.names
    words = [[names[index] for index in top] for top in material.clusters(settings.topics).top_terms()]
    lines = ",\n".join(json.dumps(top, ensure_ascii=False) for top in words)
    write_atomic(folder / TOPIC_WORDS, f"[\n{lines}\n]\n")
    chosen = asdict(settings) | {"needs_sound": bool(material.train.heard.all())}
    emit = emitter(ModelFolder(folder, architecture, chosen | {"needs_sound": False}))

    def decoder(example: Example) -> Callable[[float], list[int]]:
        emissions = emit(example.sentences, example.recording)
        return lambda weight: changes(viterbi(weight * emissions, settings.stay))

    weights = [{"weight": weight} for weight in ([settings.weight] if settings.weight else WEIGHTS)]
    chosen |= choose(weights, decoder, material.dev_corpora)
    write_manifest(folder, architecture, chosen)
