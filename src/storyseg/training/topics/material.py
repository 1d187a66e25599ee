"""A corpus as the papers' trainers need it: stories of known terms, with topic labels and sound."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from storyseg.corpus.load import load_corpus
from storyseg.corpus.reference import align, in_sentences, recording_of
from storyseg.errors import InputError
from storyseg.models.fusion import evidence
from storyseg.models.memory import recall
from storyseg.models.representations import inverse_frequency
from storyseg.progress import progress
from storyseg.story import Result
from storyseg.text.terms import Terms, Vocabulary, extract_terms
from storyseg.training.job import Job
from storyseg.training.topics.clusters import Clusters, cluster, count_matrix
from storyseg.training.topics.settings import TextSettings
from storyseg.transcript import Recording, Sentence

log = logging.getLogger(__name__)

HELD_OUT = 0.1  # of each corpus's stories, where no dev corpus is given
FEWEST_HELD_OUT, MOST_HELD_OUT = 12, 500  # but never above a third
ARTICLES_A_PROGRAMME = 10


@dataclass(frozen=True)
class Example:
    """The sentences of a programme or an article, and the first of each story."""

    sentences: Sequence[Sentence]
    starts: Sequence[int]
    recording: Recording | None = None

    def cut(self, story: int) -> tuple["Example", "Example"]:
        at, sentences, starts = self.starts[story], self.sentences, self.starts
        later = [start - at for start in starts[story:]]
        return (
            Example(sentences[:at], starts[:story], self.recording),
            Example(sentences[at:], later, self.recording),
        )


class Stories:
    """Examples end to end. Story `i` is the sentences from `edges[i]` to before `edges[i + 1]`."""

    def __init__(self, examples: Sequence[Example], terms: Terms) -> None:
        self.examples, self.terms = examples, terms
        self.example_edges = np.cumsum([0, *(len(example.sentences) for example in examples)])
        firsts = [at + np.array(each.starts) for at, each in zip(self.example_edges, examples, strict=False)]
        self.edges = np.concatenate([*firsts, [len(terms)]])
        sizes = np.array([len(example.starts) for example in examples])
        self.heard = np.repeat([example.recording is not None for example in examples], sizes)
        self.articles = np.repeat(sizes == 1, sizes) & ~self.heard  # both tell of each story

    def __len__(self) -> int:
        return len(self.edges) - 1

    @cached_property
    def counts(self) -> csr_array:
        """Stories by terms."""
        return count_matrix(self.terms.grouped(self.edges[:-1]))

    def sound(self, fusion: str) -> list[np.ndarray]:
        return [rows for each in self.examples for rows in evidence(fusion, each.sentences, each.recording)]


@dataclass(eq=False)
class Material:
    source: str
    train: Stories
    dev: Stories
    dev_corpora: Sequence[Sequence[Example]]
    vocabulary: Vocabulary
    seed: int
    _clusters: dict[int, Clusters] = field(default_factory=dict)

    @cached_property
    def idf(self) -> np.ndarray:
        stories_with_term = np.bincount(self.train.counts.indices, minlength=len(self.vocabulary))
        return inverse_frequency(stories_with_term, len(self.train))

    def require(self, topics: int) -> None:
        if (usable := np.count_nonzero(self.train.counts.sum(axis=1))) < topics:
            raise InputError(
                f"{self.source}: {usable} training stories are too few for {topics} topics: "
                "give more, or lower 'topics' in the config's [settings]"
            )

    def clusters(self, topics: int) -> Clusters:
        self.require(topics)
        if topics not in self._clusters:
            log.info("%d stories, %d terms, %d topics", len(self.train), len(self.vocabulary), topics)
            self._clusters[topics] = cluster(self.train.counts, self.idf, topics, self.seed)
        return self._clusters[topics]


def load_material(job: Job, settings: TextSettings, with_sound: bool = False) -> Material:
    reading = TextSettings(settings.vocabulary, settings.article_sentences)
    return recall(_read, tuple(job.corpora), tuple(job.dev), reading, with_sound, job.seed)


def _read(
    paths: Sequence[Path], dev_paths: Sequence[Path], settings: TextSettings, with_sound: bool, seed: int
) -> Material:
    """Every file is read, and so checked, before any is worked on."""
    loaded, source = [load_corpus(path) for path in (*paths, *dev_paths)], _names(paths)
    if with_sound and not any(each.media for corpus in loaded[: len(paths)] for each in corpus):
        raise InputError(f"{source}: no programme names its audio, which a fusion needs")
    with progress("Reading", sum(map(len, loaded))) as advance:
        corpora: list[list[Example]] = [[] for _ in loaded]
        for examples, programmes in zip(corpora, loaded, strict=True):
            for programme in programmes:
                examples.append(_example(programme, settings.article_sentences, with_sound))
                advance(1)
    corpora = [[example for example in corpus if example.sentences] for corpus in corpora]
    train, dev = corpora[: len(paths)], corpora[len(paths) :]
    if not dev:
        train, dev = map(list, zip(*(_hold_out(corpus, seed) for corpus in train), strict=True))
    dev = [joined for corpus in dev if (joined := _as_programmes(corpus))]
    if not any(train) or not dev:
        raise InputError(f"{_names(dev_paths) or source}: too few stories both to train and to choose on")
    fitted, checked = ([example for corpus in side for example in corpus] for side in (train, dev))
    raw = Stories(fitted, _terms(fitted))
    vocabulary = _vocabulary(raw, settings.vocabulary)
    if not vocabulary:
        raise InputError(f"{source}: no term occurs in two stories, so there is nothing to learn")
    held_out = Stories(checked, vocabulary.encode(_terms(checked)))
    if not len(held_out.terms.ids):
        raise InputError(f"{_names(dev_paths) or source}: the dev stories have no term of the training ones")
    return Material(source, Stories(fitted, vocabulary.encode(raw.terms)), held_out, dev, vocabulary, seed)


def _names(paths: Sequence[Path]) -> str:
    return ", ".join(map(str, paths))


def _example(programme: Result, article_sentences: int, with_sound: bool) -> Example:
    labelled = in_sentences(align(programme) if with_sound else programme)
    stop = article_sentences if article_sentences and len(labelled.starts) == 1 else None
    return Example(labelled.document[:stop], labelled.starts, recording_of(programme) if with_sound else None)


def _hold_out(corpus: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """Set aside whole examples, drawn at random, and the end of one that is too long to spare."""
    kept = [corpus[index] for index in np.random.default_rng(seed).permutation(len(corpus))]
    stories = sum(len(example.starts) for example in corpus)
    wanted = min(int(np.clip(HELD_OUT * stories, FEWEST_HELD_OUT, MOST_HELD_OUT)), stories // 3)
    held = []
    while wanted > 0:
        example = kept.pop()
        if len(example.starts) > 2 * max(wanted, 2):
            rest, example = example.cut(len(example.starts) - max(wanted, 2))
            kept.append(rest)
        held.append(example)
        wanted -= len(example.starts)
    return kept, held


def _as_programmes(corpus: Sequence[Example]) -> list[Example]:
    """Join the articles of a corpus, as nothing can be chosen on a text without a boundary."""
    programmes = [example for example in corpus if len(example.starts) > 1]
    articles = [example.sentences for example in corpus if len(example.starts) == 1]
    for first in range(0, len(articles) - 1, ARTICLES_A_PROGRAMME):
        group = articles[first : first + ARTICLES_A_PROGRAMME]
        starts = np.cumsum([0, *map(len, group[:-1])]).tolist()
        programmes.append(Example([sentence for article in group for sentence in article], starts))
    return programmes


def _terms(examples: Sequence[Example]) -> Terms:
    return extract_terms(sentence.text for example in examples for sentence in example.sentences)


def _vocabulary(stories: Stories, most: int) -> Vocabulary:
    """Keep the terms that occur in the most stories, and in two at least."""
    spread = np.bincount(stories.counts.indices, minlength=len(stories.terms.names))
    kept = np.argsort(-spread, kind="stable")[: min(most, np.count_nonzero(spread > 1))]
    return Vocabulary([stories.terms.names[index] for index in kept])
