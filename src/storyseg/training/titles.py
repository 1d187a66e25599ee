"""Training the title model: `python -m storyseg.training.titles CONFIG OUTPUT`."""

import json
import logging
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import nn

from storyseg.corpus.load import load_corpus
from storyseg.corpus.reference import in_sentences
from storyseg.outputs import write_atomic
from storyseg.story import Result
from storyseg.titles.claims import Claims
from storyseg.titles.lexicon import COUNTED, Lexicon
from storyseg.titles.lists import over_parts
from storyseg.titles.ranker import ARRAYS, MIXED_CASE, Features, Network, lexicon_arrays
from storyseg.titles.shortlist import SHORTLIST, Shortlist
from storyseg.titles.tagger import Tagger, Tokens, batches, sums
from storyseg.titles.tags import UNKNOWN, Tag
from storyseg.titles.terms import Terms
from storyseg.training.job import Job, settings_from
from storyseg.training.loop import Loop
from storyseg.training.run import run_script
from storyseg.training.titles_lexicon import NO_LEXICONS, Batch, count_lexicon, in_title, story_stems
from storyseg.training.titles_lift import Evidence, count_lifts
from storyseg.vocabulary import edges, lengths
from storyseg.weights.folder import write_arrays, write_manifest

log = logging.getLogger(__name__)
_MOST_WORDS = 3_000_000  # of a corpus


@dataclass(frozen=True)
class Settings:
    shares: tuple[float, ...] = ()  # of each corpus in a batch; one with none only feeds the lexicon
    words: int = 40000  # in the lexicon of a language
    least_stories: int = 200  # that a language needs for a lexicon
    hidden: int = 24
    steps: int = 3000


@dataclass(frozen=True)
class Example:
    terms: Terms
    titles: Tokens
    hits: np.ndarray  # whether each word is in the title
    features: dict[str, np.ndarray]  # of the terms
    weight: np.ndarray  # of each story
    place: float  # in its corpus, from 0 up to 1


def thinned(programmes: Sequence[Result], most_words: int) -> list[Result]:
    """Keep about `most_words`. The largest shows are thinned evenly to one size, and the rest stay whole."""
    shows = defaultdict(list)
    for programme in programmes:
        shows[programme.group].append(programme)
    sizes = {name: sum(int(one.document.word_counts.sum()) for one in show) for name, show in shows.items()}
    kept = []
    for done, name in enumerate(sorted(shows, key=sizes.__getitem__)):
        show, allowed = shows[name], min(sizes[name], most_words / (len(shows) - done))
        count = math.ceil(len(show) * allowed / max(sizes[name], 1))
        kept += [show[index * len(show) // count] for index in range(count)]
        most_words -= int(allowed)
    return kept


def read_batches(path: Path, corpus: int, titled: bool, random: np.random.Generator) -> Iterator[Batch]:
    """Yield each programme's stories, and articles in groups of random size."""
    stories, titles, wanted = [], [], 1
    programmes = thinned(load_corpus(path), _MOST_WORDS)
    for programme in programmes:
        labelled = in_sentences(programme)
        stories += [story.sentences for story in labelled]
        titles += [plain_title(story.title) if titled and story.kind == "story" else "" for story in labelled]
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
    done = np.zeros(len(titled))
    for index, batch in enumerate(batch for batch in read if any(batch.titles)):
        tokens = (tagger if index % 10 else NO_LEXICONS).tag(batch.stories, batch.language)
        terms, titles = Terms(tokens), batch.tag_titles()
        hits = in_title(tokens, titles)
        weight = np.array(list(map(bool, batch.titles))) * shares[batch.corpus] / titled[batch.corpus]
        place = done[batch.corpus] / titled[batch.corpus]
        yield Example(terms, titles, hits, terms.features(hits[terms.first]), weight, place)
        done[batch.corpus] += np.count_nonzero(weight)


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


def with_lifts(lexicon: Lexicon, examples: Sequence[Example], network: Network) -> Lexicon:
    """Count a lexicon's lifts against a network that has none, and give them to the examples' features."""
    heaviest = np.quantile(np.concatenate([example.weight[example.weight > 0] for example in examples]), 0.8)
    own = [one for one in examples if one.terms.tokens.language == lexicon.language]
    own = [one for one in own if one.terms.tokens.has_lexicon]
    if not own:
        return lexicon

    def columns(example: Example) -> tuple[np.ndarray, ...]:
        terms, first = example.terms, example.terms.first
        return (
            terms.tokens.words["stem"][first],
            terms.scripted[terms.story],
            np.full(len(first), example.place),
            example.hits[first],
            network.probability(example.features),
            np.minimum(example.weight / heaviest, 1)[terms.story],
        )

    stems, lifts, held_out = count_lifts(Evidence(*map(np.concatenate, zip(*map(columns, own), strict=True))))
    bounds = edges(lengths([example.terms.first for example in own]))
    for example, lift in zip(own, np.split(held_out, bounds[1:-1]), strict=True):
        example.features["lift"] = lift
    return replace(lexicon, stems=stems, lifts=lifts)


def rewards(example: Example, found: Shortlist) -> np.ndarray:
    """Return each candidate's overlap with its title: an F score of stems that favours recall.

    Overlap alone does not make a title read well. Sharing the title's first or last word earns more, as
    does a lead sentence that is on the subject; one word alone earns less, as do a list of lone nouns and an
    actor with no action.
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
    size, shared, length = (over_parts(values, found.parts) for values in (size, shared, length))
    overlap = shared / (0.35 * length + 0.65 * title_size)
    title_first = titles.firsts[found.story]
    same_first = keys[found.first] == title_keys[title_first]
    same_last = keys[found.last] == title_keys[title_first + titles.sizes[found.story] - 2]
    overlap *= 1 + 0.1 * same_first + 0.1 * same_last
    overlap *= np.where(size == 1, 0.2, np.where(over_parts(~found.actor, found.parts) == 0, 0.45, 1))
    overlap *= np.where(example.terms.scripted, 0.85, 0.75)[found.story] ** found.lone_nouns
    headline = found.statement & found.in_lead & (size > 4) & (shared > 0)
    return overlap + 0.08 * headline + 0.02 * found.in_lead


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
        if sum(len(batch.stories) for batch in own) >= settings.least_stories:
            lexicon, mixed = count_lexicon(own, settings.words)
            log.info("%s: %d words", language, len(lexicon))
            lexicons[language] = lexicon
            mixed_case.update(mixed)
    random = np.random.default_rng(seed)
    examples = list(_examples(read, Tagger(lexicons.values()), shares))
    without_lifts = fit_terms(examples, replace(settings, steps=settings.steps // 2 + 1), random)
    for language, counted in lexicons.items():
        lexicon = with_lifts(counted, examples, without_lifts)
        parts = lexicon.hashes, lexicon.table, lexicon.stems, lexicon.lifts
        arrays |= zip(lexicon_arrays(language), parts, strict=True)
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
