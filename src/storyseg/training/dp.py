"""Fitting a representation for dynamic programming, and choosing its penalty on dev."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cache, partial

from storyseg.decoding.constraints import Constraints
from storyseg.decoding.limits import Limits
from storyseg.decoding.runs import best_runs, story_penalty
from storyseg.document import Document
from storyseg.errors import ModelError
from storyseg.models.dp import COSTS
from storyseg.training.job import Job, settings_from
from storyseg.training.topics.material import Example, load_material
from storyseg.training.topics.representations import RepresentationSettings, fit_representation
from storyseg.training.topics.settings import one_of
from storyseg.training.topics.tuning import choose, steps
from storyseg.weights.folder import write_manifest

PENALTIES = steps(0.01, 4, 36)


@dataclass(frozen=True)
class Settings(RepresentationSettings):
    cost: str = "cosine"

    def __post_init__(self) -> None:
        super().__post_init__()
        one_of("cost", self.cost, COSTS)
        if self.cost == "cross-entropy" and self.representation == "tfidf":
            raise ModelError("cross-entropy needs topic distributions: use lda, plsa or dnn")


def train(job: Job) -> None:
    settings = settings_from(Settings, job.settings)
    material = load_material(job, settings)
    represent = fit_representation(material, settings, job)

    def decoder(example: Example) -> Callable[[float], list[int]]:
        scores = cache(partial(COSTS[settings.cost], represent(example.sentences)))
        free, size = Constraints.of(Limits(), Document.of(example.sentences)), len(example.sentences)
        return lambda penalty: best_runs(scores, story_penalty(penalty, size), free)

    chosen = choose([{"penalty": penalty} for penalty in PENALTIES], decoder, material.dev_corpora)
    write_manifest(job.output, "dp", asdict(settings) | chosen)
