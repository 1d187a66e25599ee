"""The steps of training a boundary model, in order."""

import logging
from collections.abc import Sequence
from pathlib import Path

import torch

from storyseg.corpus.load import load_corpus
from storyseg.decoding.peaks import PeakRule
from storyseg.document import Document
from storyseg.errors import ModelError
from storyseg.evaluation.evaluate import Score, score_model
from storyseg.models.boundary.model import LEXICON, MULTILINGUAL, BoundaryModel, open_lexicon
from storyseg.models.registry import model_path
from storyseg.story import Result
from storyseg.training.boundary.batches import Batches, Reader
from storyseg.training.boundary.fit import fit
from storyseg.training.boundary.lexicon import copy_lexicon, fit_lexicon, read_pool
from storyseg.training.boundary.network import Ensemble, Shape
from storyseg.training.boundary.pool import Pool, default_mix, fill_pool
from storyseg.training.boundary.recipe import Recipe, corpus_name, read_mix, read_recipe
from storyseg.training.boundary.sampler import Sampler
from storyseg.training.boundary.store import load_network, save_network
from storyseg.training.job import Job, settings_from
from storyseg.weights.folder import ModelFolder

log = logging.getLogger(__name__)


def train(job: Job) -> None:
    recipe = read_recipe(job.settings)
    rule = settings_from(PeakRule, recipe.peaks)
    teachers = [ModelFolder.open(model_path(name)) for name in recipe.teachers]
    corpora, dev = load_by_name(job.corpora), load_by_name(job.dev)
    mix = read_mix(recipe, list(corpora)) or default_mix(corpora)
    pool = fill_pool(corpora, mix, recipe, job.seed)
    if not all(len(shelf.stories) > 1 for shelf in pool.shelves.values()):
        raise ModelError("a corpus to train on needs at least two stories")
    log.info("training on %d sentences", len(pool.sentences))
    folder = _lexicon_folder(pool, recipe, job)
    readers = [open_reader(pool, each, recipe, job) for each in (folder, *teachers)]
    batches = Batches(Sampler(pool, mix), readers, recipe, job.seed)
    example = batches.at(0)[1][0]
    cues = len(folder.arrays(LEXICON)["cues"])
    torch.manual_seed(job.seed)  # again: a resumed run has skipped the fitting of the table
    network = Ensemble(
        Shape(
            example["content"].shape[2],
            cues,
            recipe.width,
            recipe.hidden,
            dropout=recipe.dropout,
            members=recipe.members,
        )
    )
    fit(network, batches, job.device, job.work, [load_network(each) for each in teachers])
    save_network(network, example, folder, rule)
    model = BoundaryModel(ModelFolder.open(job.output))
    for name, programmes in dev.items():
        score = sum(score_model(model, programmes), Score())
        log.info("%s: F1 %.3f within 50 words, %.3f within 10", name, score.within_50.f1, score.within_10.f1)


def load_by_name(paths: Sequence[Path]) -> dict[str, list[Result]]:
    corpora: dict[str, list[Result]] = {}
    for path in paths:
        corpora.setdefault(corpus_name(path), []).extend(load_corpus(path))
    return corpora


def open_reader(pool: Pool, folder: ModelFolder, recipe: Recipe, job: Job) -> Reader:
    lexicon = open_lexicon(folder)
    return Reader(
        read_pool(pool, lexicon, _cache(folder.settings["encoder"], recipe, job)), lexicon.arrays["rarity"]
    )


def _lexicon_folder(pool: Pool, recipe: Recipe, job: Job) -> ModelFolder:
    """Put a lexicon into the output folder, unless an interrupted run already has."""
    english = recipe.english_only
    if recipe.vectors == "bundled":
        english = Document.of(pool.sentences).language.english_throughout
        copy_lexicon(model_path("base") if english else MULTILINGUAL, job.output)
    elif not (job.output / LEXICON).exists():
        fit_lexicon(pool, recipe, _cache(recipe.encoder, recipe, job), job.output)
    encoder = recipe.encoder if recipe.vectors == "encoder" else ""
    return ModelFolder(job.output, "boundary", {"encoder": encoder, "english_only": english})


def _cache(encoder: str, recipe: Recipe, job: Job) -> Path:
    return Path(recipe.cache or job.work, encoder.replace("/", "--"))
