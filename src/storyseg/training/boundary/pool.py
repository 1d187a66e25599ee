"""All the sentences to train on, in one list, with the stories and programmes that they make up."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from storyseg.corpus.reference import in_sentences, make_reference
from storyseg.evaluation.forms import as_file
from storyseg.story import KINDS, Result, Story
from storyseg.text.sentences import split_sentences
from storyseg.training.boundary.patter import make_fillers, with_lead_ins
from storyseg.training.boundary.recipe import Recipe, Source
from storyseg.transcript import Cue, Sentence

UNKNOWN_KIND = -1
_ARTICLES_A_PROGRAMME = 200


@dataclass
class Shelf:
    """One corpus, as ranges of the pool's sentences."""

    programmes: list[range] = field(default_factory=list)
    stories: list[range] = field(default_factory=list)


@dataclass
class Pool:
    sentences: list[Sentence] = field(default_factory=list)
    starts: list[bool] = field(default_factory=list)
    kinds: list[int] = field(default_factory=list)
    shelves: dict[tuple[str, bool], Shelf] = field(default_factory=dict)  # by name, and whether bare
    fillers: dict[str, Shelf] = field(default_factory=dict)

    @property
    def programmes(self) -> list[range]:
        return [
            rows for shelf in (*self.shelves.values(), *self.fillers.values()) for rows in shelf.programmes
        ]

    def add(self, shelf: Shelf, stories: Sequence[tuple[Sequence[Sentence], Story]]) -> None:
        """Add one programme."""
        first = len(self.sentences)
        for sentences, segment in stories:
            shelf.stories.append(range(len(self.sentences), len(self.sentences) + len(sentences)))
            self.sentences += sentences
            self.starts += [True] + [False] * (len(sentences) - 1)
            self.kinds += [KINDS.index(segment.kind) if "kind" in segment.edited else UNKNOWN_KIND] * len(
                sentences
            )
        shelf.programmes.append(range(first, len(self.sentences)))


def default_mix(corpora: Mapping[str, Sequence[Result]]) -> list[Source]:
    """Use programmes mostly as they are, and join articles."""
    mix = []
    for name, programmes in corpora.items():
        if _are_articles(programmes):
            mix += [Source((name,), 0.9, "shuffled", (2, 20)), Source((name,), 0.1, "single", (2, 20))]
        else:
            mix += [Source((name,), 0.75), Source((name,), 0.15, "shuffled"), Source((name,), 0.1, bare=True)]
    return mix


def fill_pool(
    corpora: Mapping[str, Sequence[Result]], mix: Sequence[Source], recipe: Recipe, seed: int
) -> Pool:
    pool, random = Pool(), np.random.default_rng(seed)
    for name, bare in dict.fromkeys((name, source.bare) for source in mix for name in source.corpora):
        shelf = pool.shelves[name, bare] = Shelf()
        programmes = corpora[name][: recipe.most_programmes.get(f"{name} bare" if bare else name)]
        if chance := recipe.lead_in_shares.get(name):
            programmes = [with_lead_ins(each, recipe.lead_ins, chance, random) for each in programmes]
        longest = max(source.sentences[1] for source in mix if name in source.corpora and source.bare == bare)
        groups: Iterator[Stories]
        if not _are_articles(programmes):
            groups = map(_stories, map(_stripped, programmes) if bare else programmes)
        elif bare:  # joined first, so that an article's start is no surer a sentence start than any other
            groups = (_stories(_stripped(_joined(group))) for group in _articles(programmes, longest))
        else:
            groups = _articles(programmes, longest)
        for stories in filter(None, groups):
            pool.add(shelf, stories)
    sample = " ".join(sentence.text for sentence in pool.sentences[::20])
    for place, templates in recipe.fillers.items():
        shelf = pool.fillers[place] = Shelf()
        for stories in _articles(make_fillers(templates, sample, random), longest=10):
            pool.add(shelf, stories)
    return pool


Stories = list[tuple[Sequence[Sentence], Story]]


def _are_articles(programmes: Sequence[Result]) -> bool:
    return all(len(programme) == 1 for programme in programmes)


def _stories(programme: Result) -> Stories:
    return [(story.sentences, story) for story in in_sentences(programme)]


def _articles(articles: Sequence[Result], longest: int) -> Iterator[Stories]:
    for low, high in pairwise([*range(0, len(articles), _ARTICLES_A_PROGRAMME), len(articles)]):
        cut = [(split_sentences(each.document.transcript)[:longest], each[0]) for each in articles[low:high]]
        yield [story for story in cut if story[0]]


def _joined(stories: Stories) -> Result:
    return make_reference(([Cue(s.text) for s in sentences], story) for sentences, story in stories)


def _stripped(programme: Result) -> Result:
    texts = [(as_file(Result((story,)), "bare")[0], story) for story in programme]
    return make_reference(([Cue(text)], story) for text, story in texts if text)
