"""Training the title model: `python -m storyseg.training.titles CONFIG OUTPUT`."""

import json
import logging
import math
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
from storyseg.titles.claims import Claims
from storyseg.titles.lexicon import COUNTED
from storyseg.titles.ranker import ARRAYS, MIXED_CASE, SHORTLIST, Features, Network, Shortlist
from storyseg.titles.tagger import Tagger, Tokens, batches, sums
from storyseg.titles.tags import UNKNOWN, Tag
from storyseg.titles.terms import Terms
from storyseg.training.job import Job, settings_from
from storyseg.training.loop import Loop
from storyseg.training.run import run_script
from storyseg.training.titles_lexicon import NO_LEXICONS, Batch, count_lexicon, in_title, story_stems
from storyseg.weights.folder import write_arrays, write_manifest

log = logging.getLogger(__name__)
_MOST_WORDS = 2_000_000  # of a corpus; a larger one is thinned evenly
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
    words = sum(programme.document.word_counts.sum() for programme in programmes)
    programmes = programmes[:: math.ceil(words / _MOST_WORDS)]
    for programme in programmes:
        labelled = in_sentences(programme)
        stories += [story.sentences for story in labelled]
        titles += [plain_title(story.title) if titled else "" for story in labelled]
        if len(stories) >= wanted or len(labelled.starts) > 1 or programme is programmes[-1]:
            for language, batch in batches(stories):
                yield Batch(language, batch, titles[: len(batch)], corpus)
                titles = titles[len(batch) :]
            stories, wanted = [], int(random.integers(1, 13 if titled else 60))


def plain_title(title: str) -> str:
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


def _rows(features: Features) -> np.ndarray:
    return np.array(list(features.values()), np.float32).T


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
    rows = np.concatenate([_rows(example.features) for example in examples])
    hits = np.concatenate([example.hits[example.terms.first] for example in examples]).astype(np.float32)
    draw = _drawer(np.concatenate([example.weight[example.terms.story] for example in examples]), random)

    def loss(score: Callable[[np.ndarray], torch.Tensor]) -> torch.Tensor:
        at = draw(2048)
        return nn.functional.binary_cross_entropy_with_logits(score(rows[at]), torch.from_numpy(hits[at]))

    return _fit(tuple(examples[0].features), rows[draw(50000)], loss, settings)


def rewards(example: Example, found: Shortlist) -> np.ndarray:
    """Return each candidate's overlap with its title: an F score of stems that favours recall.

    Overlap alone does not make a title read well. Sharing the title's first or last word earns more, as
    does a lead sentence that is on the subject; one word alone earns less, as does an actor with no action.
    """
    tokens, titles = example.terms.tokens, example.titles
    keys, title_keys = story_stems(tokens), story_stems(titles)
    size = found.last - found.first + 1
    content, title_content = tokens.tags >= Tag.NUMBER, titles.tags >= Tag.NUMBER
    at = np.minimum(found.first[:, None] + np.arange(size.max(initial=1)), found.last[:, None])
    stems = np.sort(np.where((example.hits & content)[at], keys[at], 0), axis=1)
    shared = (np.diff(stems, axis=1, prepend=0) > 0).sum(axis=1)
    title_size = np.bincount(titles.story[title_content], minlength=len(titles.firsts))[found.story]
    length = (size + sums(content, found.first, found.last)) / 2  # a function word counts half
    overlap = shared / (0.35 * length + 0.65 * title_size)
    title_first = titles.firsts[found.story]
    same_first = keys[found.first] == title_keys[title_first]
    same_last = keys[found.last] == title_keys[title_first + titles.sizes[found.story] - 2]
    overlap *= 1 + 0.1 * same_first + 0.1 * same_last
    overlap *= np.where(size == 1, 0.2, np.where(found.actor, 0.45, 1))
    headline = found.statement & found.in_lead & (size > 4) & (shared > 0)
    return overlap + 0.2 * headline + 0.04 * found.in_lead


def fit_candidates(
    examples: Sequence[Example], terms: Network, settings: Settings, random: np.random.Generator
) -> Network:
    """Maximise the reward of a candidate drawn by its score; some entropy keeps the runners-up in order."""
    tables = []
    for example in examples:
        found = Shortlist(example.terms, terms.probability(example.features), Claims.of(example.terms.tokens))
        features = found.features()
        rows = np.c_[_rows(features), rewards(example, found), np.ones(len(found.story))]
        table = np.zeros((len(example.weight), SHORTLIST, rows.shape[1]), np.float32)
        table[found.story, np.arange(len(rows)) - np.searchsorted(found.story, found.story)] = rows
        tables.append(table)
    table = np.concatenate(tables)
    draw = _drawer(np.concatenate([example.weight for example in examples]) * table[:, 0, -1], random)

    def loss(score: Callable[[np.ndarray], torch.Tensor]) -> torch.Tensor:
        drawn = table[draw(256)]
        reward, present = torch.from_numpy(drawn[..., -2]), torch.from_numpy(drawn[..., -1] > 0)
        chances = score(drawn[..., :-2]).masked_fill(~present, -1e4).log_softmax(1)
        return (chances.exp() * (0.03 * chances - reward)).sum(1).mean()

    sample = table[draw(5000)]
    return _fit(tuple(features), sample[sample[..., -1] > 0][:, :-2], loss, settings)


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
    features = {"lexicon": tuple(COUNTED)}
    for name, scorer in ("terms", terms), ("candidates", fit_candidates(examples, terms, settings, random)):
        features[name] = scorer.features
        arrays |= {f"{name}.hidden": scorer.hidden, f"{name}.output": scorer.output}
    write_arrays(output / ARRAYS, arrays)
    write_atomic(output / MIXED_CASE, json.dumps(sorted(mixed_case), ensure_ascii=False) + "\n")
    write_manifest(output, "titles", asdict(settings) | {"languages": list(lexicons), "features": features})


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
