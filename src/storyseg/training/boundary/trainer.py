"""Training a boundary model afresh, or adapting one to a show from a few corrected episodes."""

import copy
import logging
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from msgspec import structs
from torch import optim

from storyseg.corpus.load import load_corpus
from storyseg.corpus.reference import in_sentences
from storyseg.decoding.peaks import PeakRule
from storyseg.document import Document, concatenate
from storyseg.errors import ModelError
from storyseg.evaluation.evaluate import Score, score_model
from storyseg.models.boundary.inputs import Reading
from storyseg.models.boundary.model import LEXICON, MULTILINGUAL, TOKENIZER, BoundaryModel, open_lexicon
from storyseg.models.registry import model_path
from storyseg.story import Result
from storyseg.training.boundary.batches import Batches, Features
from storyseg.training.boundary.data import Subset, all_sentences, default_mix, prepare
from storyseg.training.boundary.distil import cached_vectors
from storyseg.training.boundary.lexicon import fit_lexicon, refit_cues
from storyseg.training.boundary.loss import batch_loss
from storyseg.training.boundary.network import (
    BoundaryNetwork,
    Ensemble,
    Shape,
    load_network,
    open_boundary_model,
    save_network,
)
from storyseg.training.boundary.recipe import Recipe, Source, corpus_name
from storyseg.training.boundary.sampler import Sampler
from storyseg.training.job import Job, settings_from
from storyseg.training.loop import Loop, has_fast_bfloat16
from storyseg.vocabulary import edges, lengths
from storyseg.weights.folder import ModelFolder

log = logging.getLogger(__name__)
Subsets = Mapping[Subset, Sequence[Result]]

ADAPTING = {
    "steps": 40,
    "batch": 8,
    "content_blind": 0.2,
    "rate": 1e-4,
    "cue_rate": 2e-3,
    "decay": 0,
    "cue_decay": 0,
}
FOLDS = 3
_CHECKPOINT_STEPS = 200
_WARM_UP = 0.05  # of the steps


def train(job: Job) -> None:
    """Make a lexicon, train a new network on it, and score each dev corpus."""
    recipe = settings_from(Recipe, job.settings)
    peaks = asdict(settings_from(PeakRule, recipe.peaks))
    teachers = list(map(open_boundary_model, recipe.teachers))
    corpora, dev = _load_by_name(job.corpora), _load_by_name(job.dev)
    recipe = structs.replace(recipe, mix=recipe.mix or default_mix(corpora))
    subsets = prepare(corpora, recipe, job.seed)
    del corpora
    log.info("training on %d sentences", len(all_sentences(subsets)))
    folder = ModelFolder(job.output, "boundary", _make_lexicon(subsets, recipe, job) | {"peaks": peaks})
    batches = _batches(subsets, [folder, *teachers], recipe, job)
    example = batches.at(0)[1][0]
    sizes = example["content"].shape[2], len(folder.arrays(LEXICON)["cues"]), recipe.width, recipe.hidden
    torch.manual_seed(job.seed)  # again: a resumed run has skipped the fitting of the table
    network = Ensemble(Shape(*sizes, dropout=recipe.dropout, members=recipe.members, voices=2))
    _fit(network, batches, job, list(map(load_network, teachers)))
    save_network(network, example, folder)
    model = BoundaryModel(ModelFolder.open(job.output))
    for name, programmes in dev.items():
        _log_score(name, sum(score_model(model, programmes), Score()))


def adapt(job: Job) -> None:
    """Judge adapting on episodes that it has not seen, and keep the parent unless it is beaten."""
    recipe = settings_from(Recipe, ADAPTING | dict(job.settings))
    recipe = structs.replace(recipe, mix=(Source(("show",), gaps=0.4),))
    episodes = [episode for path in job.corpora for episode in load_corpus(path)]
    dev = [episode for path in job.dev for episode in load_corpus(path)]
    if len(episodes) + len(dev) < 2 or all(len(episode) == 1 for episode in episodes):
        raise ModelError("adapting needs two episodes or more with their stories marked, to hold some out")
    parent = open_boundary_model(job.parent or "base")
    sentences = concatenate([in_sentences(episode).document for episode in episodes])
    if parent.settings.get("english_only") and not sentences.language.english_throughout:
        parent = ModelFolder.open(MULTILINGUAL)
    parent_network = load_network(parent)

    def adapted(shown: Sequence[Result], output: Path) -> BoundaryModel:
        output.mkdir(exist_ok=True)
        _copy_lexicon(parent.path, output)
        batches = _batches(prepare({"show": shown}, recipe, job.seed), [parent], recipe, job)
        network = copy.deepcopy(parent_network)
        torch.manual_seed(job.seed)
        _fit(network, batches, replace(job, output=output))
        spacings = [episode.document.word_counts.sum() ** 0.5 / len(episode) for episode in shown]
        peaks = parent.settings["peaks"] | {"spacing": round(float(np.median(spacings)), 2)}
        folder = ModelFolder(output, parent.architecture, {**parent.settings, "peaks": peaks})
        save_network(network, batches.at(0)[1][0], folder)
        return BoundaryModel(ModelFolder.open(output))

    before, after = sum(score_model(BoundaryModel(parent), dev or episodes), Score()), Score()
    for fold in range(1 if dev else min(FOLDS, len(episodes))):
        shown = [episode for index, episode in enumerate(episodes) if dev or index % FOLDS != fold]
        model = adapted(shown, job.work / f"fold-{fold}")
        after = sum(score_model(model, dev or episodes[fold::FOLDS]), after)
    _log_score("before", before)
    _log_score("after", after)
    gain_50, gain_10 = after.within_50.f1 - before.within_50.f1, after.within_10.f1 - before.within_10.f1
    if gain_50 >= 0 and gain_50 + gain_10 > 0:
        adapted(episodes, job.output)
    else:
        log.warning("adapting did not help on these episodes: the new folder holds the model unchanged")
        for file in filter(Path.is_file, parent.path.iterdir()):
            shutil.copyfile(file, job.output / file.name)


def _load_by_name(paths: Sequence[Path]) -> dict[str, list[Result]]:
    corpora: dict[str, list[Result]] = {}
    for path in paths:
        corpora.setdefault(corpus_name(path), []).extend(load_corpus(path))
    return corpora


def _log_score(name: str, score: Score) -> None:
    figures = score.within_50.f1, score.within_10.f1, score.programmes
    log.info("%s: F1 %.3f within 50 words, %.3f within 10, on %d held-out episodes", name, *figures)


def _make_lexicon(subsets: Subsets, recipe: Recipe, job: Job) -> dict[str, object]:
    """Put a lexicon into the output folder, unless an interrupted run already has. Return its settings."""
    english = recipe.english_only
    if recipe.vectors == "bundled":
        english = Document.of_texts(all_sentences(subsets)).language.english_throughout
        _copy_lexicon(model_path("base") if english else MULTILINGUAL, job.output)
        if recipe.own_cues:
            refit_cues(*_written(subsets), recipe, job.output)
    elif not (job.output / LEXICON).exists():
        fit_lexicon(*_written(subsets), recipe, _cache(recipe.encoder, recipe, job), job.output)
    return {"encoder": recipe.encoder if recipe.vectors == "encoder" else "", "english_only": english}


def _written(subsets: Subsets) -> tuple[list[Document], Document]:
    """Return each corpus as it is written, and all their adverts."""
    written = [programmes for (_, form), programmes in subsets.items() if form == "written"]
    corpora = [concatenate([each.document for each in programmes]) for programmes in written]
    stories = (story for programme in chain(*written) for story in programme)
    return corpora, concatenate([story.sentences for story in stories if story.kind == "commercial"])


def _copy_lexicon(source: Path, output: Path) -> None:
    for name in (TOKENIZER, LEXICON):
        if (source / name).exists():
            shutil.copyfile(source / name, output / name)


def _cache(encoder: str, recipe: Recipe, job: Job) -> Path:
    return Path(recipe.cache or job.work, encoder.replace("/", "--"))


def _batches(subsets: Subsets, models: Sequence[ModelFolder], recipe: Recipe, job: Job) -> Batches:
    """Read every sentence with the lexicon of each model: the student's, and then its teachers'."""
    documents = [each.document for programmes in subsets.values() for each in programmes]
    features = []
    for folder in models:
        lexicon = open_lexicon(folder)
        encoded: Sequence[np.ndarray | None] = [None] * len(documents)
        if lexicon.encoder:
            cache = _cache(folder.settings["encoder"], recipe, job)
            vectors = cached_vectors(lexicon.encoder, all_sentences(subsets), cache)
            encoded = np.split(vectors, edges(lengths(documents))[1:-1])
        readings = map(lexicon.read, documents, encoded)
        halved = [reading._replace(vectors=reading.vectors.astype(np.float16)) for reading in readings]
        together = Reading(*map(np.concatenate, zip(*halved, strict=True)))
        features.append(Features(together, lexicon.arrays["rarity"]))
    return Batches(Sampler(subsets, recipe), features, recipe, job.seed)


def _fit(ensemble: Ensemble, batches: Batches, job: Job, teachers: Sequence[Ensemble] = ()) -> None:
    """Train the members one after another, each on batches of its own."""
    steps, teachers = batches.recipe.steps, [teacher.to(job.device) for teacher in teachers]

    def pace(step: int) -> float:
        return min((step + 1) / (_WARM_UP * steps), (1 - step / steps) / (1 - _WARM_UP), 1)

    for number, network in enumerate(ensemble.members):
        optimisers = _optimisers(network.to(job.device), batches.recipe)
        Loop(
            network,
            partial(batch_loss, network, teachers, batches, number * steps),
            optimisers,
            [optim.lr_scheduler.LambdaLR(each, pace) for each in optimisers],
            clip=1.0,
            bfloat16=has_fast_bfloat16(job.device),
            checkpoint=job.work / f"{job.output.name}-{number}.checkpoint",
        ).run_steps(steps, f"Training network {number + 1} of {len(ensemble.members)}", _CHECKPOINT_STEPS)
    ensemble.cpu().eval()


def _optimisers(network: BoundaryNetwork, recipe: Recipe) -> list[optim.Optimizer]:
    """Muon for the hidden matrices, where it learns in a third of AdamW's steps, and AdamW for the rest."""
    hidden = (network.band_summary, network.fuse, network.lstm, network.top)
    matrices = [weight for layer in hidden for weight in layer.parameters() if weight.ndim == 2]
    rest = [weight for weight in network.parameters() if weight not in {network.cues, *matrices}]
    # The large epsilon keeps a rare phrase from learning as fast as a frequent one.
    cues = {"params": [network.cues], "lr": recipe.cue_rate, "weight_decay": recipe.cue_decay, "eps": 1e-5}
    return [
        optim.AdamW(
            [{"params": rest}, cues], recipe.rate, (0.9, 0.99), weight_decay=recipe.decay, fused=True
        ),
        optim.Muon(matrices, recipe.rate, recipe.decay, 0.9, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
    ]
