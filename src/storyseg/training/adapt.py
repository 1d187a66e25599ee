"""`train --from`: teaching a trained model one show from a few corrected episodes."""

import copy
import logging
import shutil
from collections.abc import Sequence
from dataclasses import replace

import torch

from storyseg.decoding.peaks import PeakRule
from storyseg.document import Document
from storyseg.errors import ModelError
from storyseg.evaluation.evaluate import Score, score_model
from storyseg.models.boundary.model import MULTILINGUAL, BoundaryModel
from storyseg.story import Result
from storyseg.text.sentences import split_sentences
from storyseg.training.boundary.batches import Batches
from storyseg.training.boundary.fit import fit
from storyseg.training.boundary.lexicon import copy_lexicon
from storyseg.training.boundary.network import Ensemble
from storyseg.training.boundary.pool import fill_pool
from storyseg.training.boundary.recipe import Recipe, Source, read_recipe
from storyseg.training.boundary.sampler import Sampler
from storyseg.training.boundary.store import load_network, save_network
from storyseg.training.boundary.trainer import load_by_name, open_reader
from storyseg.training.job import Job
from storyseg.weights.folder import ModelFolder

log = logging.getLogger(__name__)
GENTLY = {
    "steps": 40,
    "batch": 8,
    "rate": 1e-4,
    "cue_rate": 2e-3,
    "decay": 0.0,
    "cue_decay": 0.0,
    "content_blind": 0.2,
}
FOLDS = 3
_MIX = [Source(("show",), 1.0, gaps=0.4)]


def train(job: Job) -> None:
    """Judge adapting on episodes that it has not seen, and keep the parent unless it is beaten."""
    recipe = read_recipe(GENTLY | dict(job.settings))
    episodes, dev = (
        [p for each in load_by_name(paths).values() for p in each] for paths in (job.corpora, job.dev)
    )
    if len(episodes) + len(dev) < 2 or all(len(episode) == 1 for episode in episodes):
        raise ModelError("adapting needs two episodes or more with their stories marked, to hold some out")
    parent = ModelFolder.open(job.parent or job.output)
    sentences = [
        sentence for episode in episodes for sentence in split_sentences(episode.document.transcript)
    ]
    if parent.settings.get("english_only") and not Document.of(sentences).language.english_throughout:
        parent = ModelFolder.open(MULTILINGUAL)
    network = load_network(parent)
    before = sum(score_model(BoundaryModel(parent), dev or episodes), Score())
    after = Score()
    for fold, (taught, held_out) in enumerate([(episodes, dev)] if dev else _folds(episodes)):
        model = _adapt(parent, network, taught, recipe, replace(job, output=job.work / f"fold-{fold}"))
        after = sum(score_model(model, held_out), after)
    for name, score in (("before", before), ("after", after)):
        figures = score.within_50.f1, score.within_10.f1, score.programmes
        log.info(f"{name}: F1 %.3f within 50 words, %.3f within 10, on %d held-out episodes", *figures)
    if after.within_50.f1 >= before.within_50.f1 and _merit(after) > _merit(before):
        _adapt(parent, network, episodes, recipe, job)
    else:
        log.warning("adapting did not help on these episodes: the new folder holds the model unchanged")
        for file in parent.path.iterdir():
            if file.is_file():
                shutil.copyfile(file, job.output / file.name)


def _merit(score: Score) -> float:
    return score.within_50.f1 + score.within_10.f1


def _folds(episodes: Sequence[Result]) -> list[tuple[Sequence[Result], Sequence[Result]]]:
    """Hold out every episode once."""
    return [
        ([episode for at, episode in enumerate(episodes) if at % FOLDS != fold], episodes[fold::FOLDS])
        for fold in range(min(FOLDS, len(episodes)))
    ]


def _adapt(
    parent: ModelFolder, start: Ensemble, episodes: Sequence[Result], recipe: Recipe, job: Job
) -> BoundaryModel:
    job.output.mkdir(exist_ok=True)
    copy_lexicon(parent.path, job.output)
    pool = fill_pool({"show": episodes}, _MIX, recipe, job.seed)
    reader = open_reader(pool, parent, recipe, job)
    batches = Batches(Sampler(pool, _MIX), [reader], recipe, job.seed)
    network = copy.deepcopy(start)
    torch.manual_seed(job.seed)
    fit(network, batches, job.device, job.work / f"{job.output.name}-checkpoints")
    save_network(
        network, batches.at(0)[1][0], replace(parent, path=job.output), PeakRule(**parent.settings["peaks"])
    )
    return BoundaryModel(ModelFolder.open(job.output))
