"""Training the title model: `python -m storyseg.training.titles CONFIG OUTPUT`."""

import json
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn

from storyseg.corpus.load import load_corpus
from storyseg.corpus.reference import in_sentences
from storyseg.outputs import write_atomic
from storyseg.titles.candidates import CANDIDATE_FEATURES, SHORTLIST, Candidates
from storyseg.titles.ranker import ARRAYS, FEATURES, MIXED_CASE, Features, Network
from storyseg.titles.tagger import Tagger, Tokens, batches
from storyseg.titles.tags import UNKNOWN
from storyseg.titles.terms import TERM_FEATURES, Terms
from storyseg.training.job import Job, settings_from
from storyseg.training.loop import Loop
from storyseg.training.run import run_script
from storyseg.training.titles_lexicon import NO_LEXICONS, Batch, count_lexicon, in_title, story_stems
from storyseg.weights.folder import write_arrays, write_manifest

log = logging.getLogger(__name__)
_LEAST_STORIES = 200  # that a language needs for a lexicon


@dataclass(frozen=True)
class Settings:
    shares: tuple[float, ...] = ()  # of each corpus in a batch; one with none only feeds the lexicon
    words: int = 40000  # in the lexicon of a language
    hidden: int = 24
    steps: int = 2000


@dataclass(frozen=True)
class Example:
    terms: Terms
    titles: Tokens
    hits: np.ndarray  # whether each word is in the title
    features: Features  # of the terms
    weight: np.ndarray  # of each story


def read_batches(path: Path, corpus: int, titled: bool, random: np.random.Generator) -> Iterator[Batch]:
    """Yield each programme's stories, and articles in groups of random size."""
    stories, titles, wanted = [], [], 1
    programmes = load_corpus(path)
    for programme in programmes:
        labelled = in_sentences(programme)
        stories += [story.sentences for story in labelled]
        titles += [_plain(story.title) if titled else "" for story in labelled]
        if len(stories) >= wanted or len(labelled.starts) > 1 or programme is programmes[-1]:
            for language, batch in batches(stories):
                yield Batch(language, batch, titles[: len(batch)], corpus)
                titles = titles[len(batch) :]
            stories, wanted = [], int(random.integers(1, 13 if titled else 60))


def _plain(title: str) -> str:
    """Drop a series' name in brackets, and read an archive's `Category|Words-with-hyphens` as words."""
    if "|" in title and " " not in title:
        title = title.rpartition("|")[2].replace("-", " ")
    return " ".join(re.sub("【.*?】", "", title).split())


def _examples(read: Sequence[Batch], tagger: Tagger, shares: np.ndarray) -> Iterator[Example]:
    """Every tenth batch is read with no lexicon, as a language that has none will be."""
    titled = np.bincount([batch.corpus for batch in read], [sum(map(bool, batch.titles)) for batch in read])
    for index, batch in enumerate(batch for batch in read if any(batch.titles)):
        tokens = (tagger if index % 10 else NO_LEXICONS).tag(batch.stories, batch.language)
        terms, titles = Terms(tokens), batch.tag_titles()
        hits = in_title(tokens, titles)
        weight = np.array(list(map(bool, batch.titles))) * shares[batch.corpus] / titled[batch.corpus]
        yield Example(terms, titles, hits, terms.features(hits[terms.first]), weight)


def _rows(features: Features, names: Sequence[str]) -> np.ndarray:
    return np.array([features[name] for name in names], np.float32).T


def _fit(
    names: tuple[str, ...],
    sample: np.ndarray,
    loss: Callable[[Callable[[np.ndarray], torch.Tensor]], torch.Tensor],
    settings: Settings,
) -> Network:
    """Minimise `loss`, which is given the function that scores rows of features like those of `sample`."""
    mean, spread = sample.mean(axis=0, dtype=float).astype(np.float32), sample.std(axis=0) + 1e-2
    network = nn.Sequential(nn.Linear(len(mean), settings.hidden), nn.ReLU(), nn.Linear(settings.hidden, 1))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, settings.steps, pct_start=0.1)

    def score(rows: np.ndarray) -> torch.Tensor:
        return network(torch.from_numpy((rows - mean) / spread))[..., 0]

    Loop(network, lambda _: loss(score), [optimiser], [schedule]).run_steps(settings.steps, save_every=500)
    first, bias, second, last = (values.detach().numpy() for values in network.parameters())
    return Network(names, np.c_[first / spread, bias - first @ (mean / spread)], np.r_[second[0], last])


def _drawer(weights: np.ndarray, random: np.random.Generator) -> Callable[[int], np.ndarray]:
    running = weights.cumsum()
    return lambda size: np.searchsorted(running, np.sort(random.random(size)) * running[-1])


def fit_terms(examples: Sequence[Example], settings: Settings, random: np.random.Generator) -> Network:
    rows = np.concatenate([_rows(example.features, TERM_FEATURES) for example in examples])
    hits = np.concatenate([example.hits[example.terms.first] for example in examples]).astype(np.float32)
    draw = _drawer(np.concatenate([example.weight[example.terms.story] for example in examples]), random)

    def loss(score: Callable[[np.ndarray], torch.Tensor]) -> torch.Tensor:
        at = draw(2048)
        return nn.functional.binary_cross_entropy_with_logits(score(rows[at]), torch.from_numpy(hits[at]))

    return _fit(TERM_FEATURES, rows[draw(50000)], loss, settings)


def rewards(example: Example, phrases: Candidates) -> np.ndarray:
    """Return each phrase's overlap with its title: an F score of stems that favours recall.

    Overlap alone does not make a title read well. Sharing the title's first or last word earns more, as
    does a statement from a lead sentence; one word alone earns less, as does an actor with no action.
    """
    tokens, titles = phrases.tokens, example.titles
    keys, title_keys = story_stems(tokens), story_stems(titles)
    size = phrases.last - phrases.first + 1
    at = np.minimum(phrases.first[:, None] + np.arange(size.max(initial=1)), phrases.last[:, None])
    found = np.sort(np.where(example.hits[phrases.at[at]], keys[at], 0), axis=1)
    shared = (np.diff(found, axis=1, prepend=0) > 0).sum(axis=1)
    overlap = shared / (0.35 * size + 0.65 * (titles.sizes[phrases.story] - 1))
    title_first = titles.firsts[phrases.story]
    same_first = keys[phrases.first] == title_keys[title_first]
    same_last = keys[phrases.last] == title_keys[title_first + titles.sizes[phrases.story] - 2]
    overlap *= (1 + 0.1 * same_first + 0.1 * same_last) * np.where((size == 1) | phrases.actor, 0.6, 1)
    return overlap + 0.17 * phrases.headline + 0.04 * phrases.leading


def fit_phrases(
    examples: Sequence[Example], terms: Network, settings: Settings, random: np.random.Generator
) -> Network:
    """Maximise the reward of a phrase drawn by its score; some entropy keeps the runners-up in order."""
    tables = []
    for example in examples:
        phrases = Candidates(example.terms, terms.probability(example.features))
        found = np.c_[
            _rows(phrases.features(), CANDIDATE_FEATURES),
            rewards(example, phrases),
            np.ones(len(phrases.story)),
        ]
        table = np.zeros((len(example.weight), SHORTLIST, found.shape[1]), np.float32)
        table[phrases.story, np.arange(len(found)) - np.searchsorted(phrases.story, phrases.story)] = found
        tables.append(table)
    table = np.concatenate(tables)
    draw = _drawer(np.concatenate([example.weight for example in examples]) * table[:, 0, -1], random)

    def loss(score: Callable[[np.ndarray], torch.Tensor]) -> torch.Tensor:
        drawn = table[draw(256)]
        reward, present = torch.from_numpy(drawn[..., -2]), torch.from_numpy(drawn[..., -1] > 0)
        chances = score(drawn[..., :-2]).masked_fill(~present, -1e4).log_softmax(1)
        return (chances.exp() * (0.03 * chances - reward)).sum(1).mean()

    sample = table[draw(5000)]
    return _fit(CANDIDATE_FEATURES, sample[sample[..., -1] > 0][:, :-2], loss, settings)


def fit(read: Sequence[Batch], shares: np.ndarray, settings: Settings, seed: int, output: Path) -> None:
    lexicons, mixed_case = {}, set()
    arrays: dict[str, np.ndarray] = {}
    for language in sorted({batch.language for batch in read} - {UNKNOWN}):
        own = [batch for batch in read if batch.language == language]
        if sum(len(batch.stories) for batch in own) >= _LEAST_STORIES:
            lexicon, mixed = count_lexicon(own, settings.words)
            log.info("%s: %d words", language, len(lexicon))
            lexicons[language] = lexicon
            mixed_case.update(mixed)
            arrays |= {f"{language}.hashes": lexicon.hashes, f"{language}.table": lexicon.table}
    random = np.random.default_rng(seed)
    examples = list(_examples(read, Tagger(lexicons.values()), shares))
    terms = fit_terms(examples, settings, random)
    for name, scorer in {"terms": terms, "phrases": fit_phrases(examples, terms, settings, random)}.items():
        arrays |= {f"{name}.hidden": scorer.hidden, f"{name}.output": scorer.output}
    write_arrays(output / ARRAYS, arrays)
    write_atomic(output / MIXED_CASE, json.dumps(sorted(mixed_case), ensure_ascii=False) + "\n")
    write_manifest(output, "titles", asdict(settings) | {"languages": list(lexicons), "features": FEATURES})


def train(job: Job) -> None:
    settings = settings_from(Settings, job.settings)
    shares, random = job.shares(settings.shares), np.random.default_rng(job.seed)
    read = [
        batch
        for corpus, path in enumerate(job.corpora)
        for batch in read_batches(path, corpus, shares[corpus] > 0, random)
    ]
    fit(read, shares, settings, job.seed, job.output)


if __name__ == "__main__":
    run_script(train)
