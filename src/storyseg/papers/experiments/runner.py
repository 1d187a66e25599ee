"""Trains and scores each system once. What it finds in its folder is not done again."""

import hashlib
import json
import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from storyseg.corpus.load import load_corpus
from storyseg.corpus.reference import align
from storyseg.decoding.decode import GapScores
from storyseg.document import Document
from storyseg.evaluation.evaluate import Score, score_model
from storyseg.evaluation.forms import Form
from storyseg.evaluation.metrics import Matches
from storyseg.models.registry import load_model
from storyseg.outputs import write_atomic
from storyseg.papers.common import cached
from storyseg.papers.training import cohesion, dnn_hmm, hmm, hrnn
from storyseg.papers.training.dataset import Dataset, TextSettings, geometric_grid
from storyseg.story import Result
from storyseg.training.job import Job, settings_from
from storyseg.training.run import data_stamps, train
from storyseg.transcript import Recording
from storyseg.weights.folder import MANIFEST, ModelFolder

log = logging.getLogger(__name__)

SETTINGS: dict[str, type[TextSettings]] = {
    "unigram-hmm": hmm.UnigramSettings,
    "dnn-hmm": dnn_hmm.Settings,
    "hrnn": hrnn.Settings,
    "texttiling": cohesion.Settings,
    "dp": cohesion.DpSettings,
}
SPACINGS = geometric_grid(40, 1280, 21)  # words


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
        return (
            msgspec.to_builtins(settings_from(SETTINGS[self.method], self.settings)) if self.corpora else {}
        )


@dataclass
class EvenCuts:
    """The baseline that reads nothing: a cut at the sentence start nearest to every so many words."""

    spacing: float
    name: str = "even"

    def score(self, document: Document, recording: Recording | None = None) -> GapScores:
        words = document.word_counts
        cuts = np.arange(0, max(words.sum() - self.spacing / 2, 1), self.spacing)
        starts = np.searchsorted(np.cumsum(words) - words / 2, cuts)
        return GapScores(np.where(np.isin(np.arange(len(words)), starts), 1.0, -1.0))


@dataclass(frozen=True)
class Runner:
    folder: Path
    seed: int
    device: str

    def check(self, system: System) -> None:
        """Refuse a system that is yet to be trained, if its settings are wrong or its stories too few."""
        if system.corpora and not (self._path(system) / MANIFEST).exists():
            settings = settings_from(SETTINGS[system.method], system.settings)
            corpora, dev = ([Path(path) for path in paths] for paths in (system.corpora, system.dev))
            job = Job(corpora, self.folder, self.folder, dev, seed=self.seed)
            if not system.posteriors and system.settings.get("representation") != "tfidf":
                Dataset.of(job, settings).require(settings.topics)

    def model(self, system: System) -> ModelFolder:
        """Return a system's model, and train it first if there is none."""
        path = self._path(system)
        if not (path / MANIFEST).exists():
            source = {"dnn_from": str(self.model(system.posteriors).path)} if system.posteriors else {}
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
        return ModelFolder.open(path)

    def scores(self, system: System, corpus: str, form: Form) -> list[tuple[Matches, Matches]]:
        """Return each test programme's matches within 50 words and within 10."""
        path = self.folder / "scores" / f"{self._path(system).name}-{_digest(form, [corpus])}.json"
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(path.read_bytes(), type=list[tuple[Matches, Matches]])
        matches = [(score.within_50, score.within_10) for score in self._score(system, corpus, form)]
        write_atomic(path, msgspec.json.encode(matches))
        return matches

    def _score(self, system: System, corpus: str, form: Form) -> list[Score]:
        references = cached(
            load_corpus if system.settings.get("fusion", "none") == "none" else _aligned, corpus
        )
        if system.method == EvenCuts.name:
            tried = (score_model(EvenCuts(spacing), references, form) for spacing in SPACINGS)
            return max(tried, key=lambda scores: sum(scores, Score()).within_50.f1)
        model = load_model(self.model(system).path if system.corpora else system.method)
        return score_model(model, references, form)

    def _path(self, system: System) -> Path:
        source = system.posteriors and self._path(system.posteriors).name
        request = [system.resolved(), len(system.corpora), self.seed, source]
        return self.folder / "models" / f"{system.method}-{_digest(request, [*system.corpora, *system.dev])}"


def _aligned(corpus: str) -> list[Result]:
    return list(map(align, cached(load_corpus, corpus)))


def _digest(request: Any, paths: Sequence[str]) -> str:
    files = cached(data_stamps, tuple(map(Path, paths)))
    return hashlib.sha256(json.dumps([request, files], sort_keys=True).encode()).hexdigest()[:10]
