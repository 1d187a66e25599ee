"""Corpora as the papers' trainers need them, and the choice of a model's settings on their dev side."""

import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, product
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct
from scipy.sparse import csr_array

from storyseg.corpus.load import load_corpus
from storyseg.corpus.reference import align, in_sentences, recording_of
from storyseg.decoding.decode import Scores, best_starts
from storyseg.decoding.limits import Constraints, Limits
from storyseg.document import concatenate
from storyseg.errors import InputError
from storyseg.evaluation.metrics import Matches, count_matches
from storyseg.outputs import write_atomic
from storyseg.papers.common import ARRAYS, VOCABULARY, cached, chunks
from storyseg.papers.fusion import acoustic_rows
from storyseg.papers.terms import TermIndex, extract_terms, inverse_frequency
from storyseg.papers.training.clusters import Clusters, cluster
from storyseg.progress import progress
from storyseg.story import Result, Story
from storyseg.training.job import Job
from storyseg.vocabulary import edges, lengths
from storyseg.weights.folder import write_arrays

log = logging.getLogger(__name__)

HELD_OUT = 0.1  # of each corpus's stories, where no dev corpus is given
FEWEST_HELD_OUT, MOST_HELD_OUT = 12, 500  # but never above a third
ARTICLES_PER_PROGRAMME = 10
TOLERANCES = (50, 10)  # words: the papers' measure, and one that breaks near ties
Several = Annotated[int, Meta(ge=2)]


class TextSettings(Struct, frozen=True, forbid_unknown_fields=True):
    vocabulary: Several = 30_000  # the most terms to keep
    article_sentences: int = 10  # read from the start of each article; 0 reads all
    topics: Several = 170


class Split:
    """Programmes end to end. Story `i` is the sentences from `edges[i]` to before `edges[i + 1]`."""

    def __init__(self, corpora: Sequence[Sequence[Result]]) -> None:
        self.corpora, self.programmes = corpora, list(chain.from_iterable(corpora))
        texts = [story.sentences for programme in self.programmes for story in programme]
        sizes = lengths(self.programmes)
        self.terms = extract_terms(*(concatenate(texts[part]) for part in chunks(len(texts), 1000)))
        self.edges = edges(lengths(texts))
        self.programme_edges = self.edges[edges(sizes)]
        # For each story: whether it has a recording, and whether it is a text on its own.
        self.heard = np.repeat([bool(programme.media) for programme in self.programmes], sizes)
        self.articles = np.repeat(sizes == 1, sizes) & ~self.heard

    def counts(self) -> csr_array:
        """Return the counts of stories by terms."""
        bags = self.terms.grouped(self.edges[:-1]).counts()
        shape = len(bags), len(self.terms.names)
        return csr_array((bags.values, (bags.rows, bags.columns)), shape, np.float32)

    def acoustic_rows(self, fusion: str) -> list[np.ndarray]:
        found = (acoustic_rows(fusion, each.document, recording_of(each)) for each in self.programmes)
        return list(chain.from_iterable(found))


class Dataset:
    """The training and dev programmes, in the terms that occur in the most training stories.

    Every file is read, and so checked, before any is worked on.
    """

    def __init__(
        self, paths: Sequence[Path], dev_paths: Sequence[Path], settings: TextSettings, sound: bool, seed: int
    ) -> None:
        self.source, self.seed = ", ".join(map(str, paths)), seed
        dev_source = ", ".join(map(str, dev_paths or paths))
        corpora = [load_corpus(path) for path in (*paths, *dev_paths)]
        if sound and not any(each.media for corpus in corpora[: len(paths)] for each in corpus):
            raise InputError(f"{self.source}: no programme names its audio, which a fusion needs")
        for index, corpus in enumerate(corpora):  # in place, so that few are held twice
            corpora[index] = _prepare(corpus, settings.article_sentences, sound)
        train, dev = corpora[: len(paths)], corpora[len(paths) :]
        if not dev:
            train, dev = map(list, zip(*(_hold_out(corpus, seed) for corpus in train), strict=True))
        dev = list(filter(None, map(_join_articles, dev)))
        if not any(train) or not dev:
            raise InputError(f"{dev_source}: too few stories both to train and to choose on")
        self.train, self.dev = Split(train), Split(dev)
        stories_with_term = np.bincount(self.train.counts().indices)
        size = min(settings.vocabulary, int(np.count_nonzero(stories_with_term > 1)))
        if not size:
            raise InputError(f"{self.source}: no term occurs in two stories, so there is nothing to learn")
        kept = np.argsort(-stories_with_term, kind="stable")[:size]
        self.names = [self.train.terms.names[term] for term in kept]
        for split in (self.train, self.dev):
            split.terms = TermIndex(self.names).encode(split.terms)
        if not len(self.dev.terms.ids):
            raise InputError(f"{dev_source}: the dev stories have no term of the training ones")
        self.counts = self.train.counts()
        self.idf = inverse_frequency(np.bincount(self.counts.indices, minlength=size), self.counts.shape[0])
        self._clusters: dict[int, Clusters] = {}

    @classmethod
    def of(cls, job: Job, settings: TextSettings, sound: bool = False) -> "Dataset":
        reading = TextSettings(settings.vocabulary, settings.article_sentences)
        return cached(cls, tuple(job.corpora), tuple(job.dev), reading, sound, job.seed)

    def require(self, topics: int) -> None:
        usable = np.count_nonzero(self.counts.sum(axis=1))
        if usable < topics:
            raise InputError(
                f"{self.source}: {usable} training stories are too few for {topics} topics: "
                "give more, or lower 'topics' in the config's [settings]"
            )

    def clusters(self, topics: int) -> Clusters:
        self.require(topics)
        if topics not in self._clusters:
            log.info("%d stories, %d terms, %d topics", *self.counts.shape, topics)
            self._clusters[topics] = cluster(self.counts, self.idf, topics, self.seed)
        return self._clusters[topics]

    def write_terms(self, folder: Path, **arrays: np.ndarray) -> None:
        """Write the terms into a model's folder, with what was learnt about them."""
        write_atomic(folder / VOCABULARY, json.dumps(self.names, ensure_ascii=False))
        write_arrays(folder / ARRAYS, {name: array.astype(np.float32) for name, array in arrays.items()})

    def tune(
        self, prepare: Callable[[Result], Callable[..., Scores]], **grid: Sequence[float]
    ) -> dict[str, Any]:
        """Return the settings of the grid with the best F1 in the mean over the dev corpora, and that F1.

        `prepare` does a programme's costly work once, and returns what scores it under any settings.
        """
        candidates = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
        f1 = np.zeros((len(TOLERANCES), len(candidates)))
        with progress("Choosing on dev", len(self.dev.programmes)) as advance:
            for corpus in self.dev.corpora:
                totals = np.full(f1.shape, Matches())
                for programme in corpus:
                    score, free = prepare(programme), Constraints.of(Limits(), programme.document)
                    word_at = edges(programme.document.word_counts)
                    reference = word_at[programme.starts[1:]].tolist()
                    for index, candidate in enumerate(candidates):
                        found = word_at[best_starts(score(**candidate), free)[1:]].tolist()
                        totals[:, index] += [count_matches(reference, found, words) for words in TOLERANCES]
                    advance(1)
                f1 += [[total.f1 / len(self.dev.corpora) for total in row] for row in totals]
        # On a small dev set many tie. The middle one is the safest: the first lies at the edge of what works.
        worth = f1[0] + f1[1] / 100
        ties = np.flatnonzero(worth == worth.max())
        best, reached = candidates[ties[len(ties) // 2]], float(f1[0, ties[0]])
        log.info("F1 on dev is %.3f, with %s", reached, ", ".join(f"{key} {best[key]}" for key in best))
        return best | {"dev_f1": round(reached, 4)}


def geometric_grid(low: float, high: float, count: int) -> list[float]:
    """Return values that grow by a constant factor, to three digits."""
    return [float(f"{value:.3g}") for value in np.geomspace(low, high, count)]


def _prepare(corpus: Sequence[Result], article_sentences: int, sound: bool) -> list[Result]:
    """Find each programme's sentences, and cut the articles short. Recordings stay only for `sound`."""
    prepared = []
    with progress("Reading", len(corpus)) as advance:
        for reference in corpus:
            stories = in_sentences(align(reference) if sound else reference).stories
            if len(stories) == 1 and 0 < article_sentences < len(stories[0].sentences):
                stories = (Story.of(stories[0].sentences[:article_sentences]),)
            if stories:
                prepared.append(Result(stories, media=reference.media if sound else None))
            advance(1)
    return prepared


def _hold_out(corpus: Sequence[Result], seed: int) -> tuple[list[Result], list[Result]]:
    """Set aside whole programmes, drawn at random, and the end of one that is too long to spare."""
    kept = [corpus[index] for index in np.random.default_rng(seed).permutation(len(corpus))]
    stories = sum(map(len, corpus))
    wanted = min(int(np.clip(HELD_OUT * stories, FEWEST_HELD_OUT, MOST_HELD_OUT)), stories // 3)
    held = []
    while wanted > 0:
        programme, taken = kept.pop(), max(wanted, 2)
        if len(programme) > 2 * taken:
            kept.append(replace(programme, stories=programme[:-taken]))
            programme = replace(programme, stories=programme[-taken:])
        held.append(programme)
        wanted -= len(programme)
    return kept, held


def _join_articles(corpus: Sequence[Result]) -> list[Result]:
    """Make programmes of a corpus's articles, as nothing can be chosen on a text without a boundary."""
    articles = tuple(programme[0] for programme in corpus if len(programme) == 1)
    joined = [Result(articles[part]) for part in chunks(len(articles), ARTICLES_PER_PROGRAMME)]
    return [programme for programme in (*corpus, *joined) if len(programme) > 1]
