"""Trains and scores each system once. What it finds in its folder is not done again."""

import hashlib
import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from storyseg.corpus.load import load_corpus
from storyseg.corpus.reference import align
from storyseg.decoding.decode import GapScores
from storyseg.document import Document
from storyseg.evaluation.evaluate import Score, score_model
from storyseg.evaluation.forms import Form
from storyseg.evaluation.metrics import Matches
from storyseg.files import read_text
from storyseg.models.memory import recall
from storyseg.models.registry import load_model
from storyseg.outputs import write_atomic
from storyseg.story import Result
from storyseg.training import dnn_hmm, dp, hrnn, texttiling, unigram_hmm
from storyseg.training.job import Job, settings_from
from storyseg.training.run import data_stamps, train
from storyseg.training.topics.material import load_material
from storyseg.training.topics.tuning import steps
from storyseg.transcript import Recording
from storyseg.weights.folder import MANIFEST, ModelFolder

log = logging.getLogger(__name__)

TRAINERS = {"unigram-hmm": unigram_hmm, "dnn-hmm": dnn_hmm, "hrnn": hrnn, "texttiling": texttiling, "dp": dp}
EVEN = "even"
SPACINGS = steps(40, 1280, 21)  # words


@dataclass(frozen=True)
class System:
    """An architecture with its data, or, without any, a method that needs no training."""

    method: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    corpora: Sequence[str] = ()
    dev: Sequence[str] = ()
    posteriors: "System | None" = None  # the DNN whose posteriors it works on

    def resolved(self) -> dict[str, Any]:
        """Return every setting, defaults too, so that two ways to ask for one system share it."""
        if not self.corpora:
            return {}
        return asdict(settings_from(TRAINERS[self.method].Settings, self.settings))


@dataclass(frozen=True)
class Trial:
    """A test corpus, and the form in which its text is given."""

    path: str
    form: Form = "given"

    def programmes(self, aligned: bool = False) -> list[Result]:
        return recall(_programmes, self.path, aligned)


def _programmes(path: str, aligned: bool) -> list[Result]:
    return [align(each) for each in recall(_programmes, path, False)] if aligned else load_corpus(path)


@dataclass
class EvenCuts:
    """The baseline that reads nothing: a cut at the sentence start nearest to every so many words."""

    spacing: float
    name: str = EVEN

    def score(self, document: Document, recording: Recording | None = None) -> GapScores:
        words = document.word_counts
        cuts = np.arange(0, max(words.sum() - self.spacing / 2, 1), self.spacing)
        starts = np.unique(np.searchsorted(np.cumsum(words) - words / 2, cuts))
        return GapScores(np.where(np.isin(np.arange(len(words)), starts), 1.0, -1.0))


@dataclass(frozen=True)
class Lab:
    folder: Path
    seed: int
    device: str

    def check(self, system: System) -> None:
        """Refuse a system that is yet to be trained, if its settings are wrong or its stories too few."""
        if system.corpora and not (self._path(system) / MANIFEST).exists():
            settings = settings_from(TRAINERS[system.method].Settings, system.settings)
            corpora, dev = ([Path(path) for path in paths] for paths in (system.corpora, system.dev))
            job = Job(corpora, self.folder, self.folder, dev, seed=self.seed)
            if not system.posteriors and system.settings.get("representation") != "tfidf":
                load_material(job, settings).require(settings.topics)

    def model(self, system: System) -> Path:
        """Return the folder of a trained system."""
        path = self._path(system)
        if not (path / MANIFEST).exists():
            source = {"dnn_from": str(self.model(system.posteriors))} if system.posteriors else {}
            log.info("training %s %s", path.name, json.dumps(system.settings))
            train(
                system.corpora,
                output=path,
                architecture=system.method,
                settings={**system.settings, **source},
                dev=system.dev,
                seed=self.seed,
                device=self.device,
            )
        return path

    def dev_f1(self, system: System) -> float:
        return ModelFolder.open(self.model(system)).settings["dev_f1"]

    def scores(self, system: System, trial: Trial) -> list[tuple[Matches, Matches]]:
        """Return each programme's matches within 50 words and within 10."""
        path = self.folder / "scores" / f"{self._name(system)}-{_digest(trial.form, [trial.path])}.json"
        if not path.exists():
            counts = [[asdict(s.within_50), asdict(s.within_10)] for s in self._score(system, trial)]
            write_atomic(path, json.dumps(counts))
        return [(Matches(**near), Matches(**exact)) for near, exact in json.loads(read_text(path))]

    def _score(self, system: System, trial: Trial) -> list[Score]:
        programmes = trial.programmes(aligned=system.settings.get("fusion", "none") != "none")
        if system.method == EVEN:
            tried = (score_model(EvenCuts(spacing), programmes, trial.form) for spacing in SPACINGS)
            return max(tried, key=lambda scores: sum(scores, Score()).within_50.f1)
        model = load_model(self.model(system) if system.corpora else system.method)
        return score_model(model, programmes, trial.form)

    def _path(self, system: System) -> Path:
        return self.folder / "models" / self._name(system)

    def _name(self, system: System) -> str:
        source = system.posteriors and self._name(system.posteriors)
        request = [system.resolved(), len(system.corpora), self.seed, source]
        return f"{system.method}-{_digest(request, [*system.corpora, *system.dev])}"


def _digest(request: Any, paths: Sequence[str]) -> str:
    files = recall(data_stamps, tuple(map(Path, paths)))
    return hashlib.sha256(json.dumps([request, files], sort_keys=True).encode()).hexdigest()[:10]
