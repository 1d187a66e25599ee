"""A title and keywords for each story of a programme."""

from collections.abc import Container, Iterator
from itertools import chain, pairwise

import numpy as np

from storyseg.titles.function_words import function_words
from storyseg.titles.keywords import MOST_KEYWORDS, keyword_runs
from storyseg.titles.phrases import MOST_CHARACTERS, MOST_LETTERS, MOST_WORDS, Phrases
from storyseg.titles.ranker import Ranker, bundled_ranker
from storyseg.titles.roles import Role
from storyseg.titles.salience import Terms, best_in_each
from storyseg.titles.spelling import CHARACTERS
from storyseg.titles.tokens import Stories, Tokens, batches
from storyseg.titles.wording import Wording

_LONGEST = 80  # characters; only a title with one endless word is cut


def name_stories(stories: Stories, ranker: Ranker | None = None) -> list[tuple[str, tuple[str, ...]]]:
    """Return each story's title and keywords. A title is used once, if the story offers another."""
    ranker = ranker or bundled_ranker()
    names: list[tuple[str, tuple[str, ...]]] = []
    taken: set[frozenset[str]] = set()
    for language, batch in batches(stories):
        tokens = Tokens(batch, language, ranker.lexicons)
        terms = Terms(tokens)
        salience = ranker.terms.probability(terms.features())
        phrases = Phrases(terms, salience)
        order = best_in_each(phrases.story, ranker.phrases(phrases.features()), len(phrases.story) + 1)
        runs = np.stack([phrases.first[order], phrases.last[order]], axis=1)
        edges = np.searchsorted(phrases.story, np.arange(len(batch) + 1)).tolist()
        wording = Wording(tokens, ranker.mixed_case)
        keywords = _keywords(wording, keyword_runs(terms, salience))
        for story, (start, stop) in enumerate(pairwise(edges)):
            titles = (wording.title(*run) for run in chain(runs[start:stop], _openings(tokens, story)))
            title = _fresh(titles, taken, function_words(language))
            title = title or batch[story][0].text
            names.append((title[:_LONGEST].rstrip(), keywords[story]))
    return names


def _fresh(titles: Iterator[str], taken: set[frozenset[str]], small_words: Container[str]) -> str:
    """Return the first title whose main words no other has, or else the first."""
    best = ""
    for title in titles:
        best = best or title
        gist = frozenset(word.rstrip("s") for word in title.lower().split() if word not in small_words)
        if gist not in taken:
            taken.add(gist)
            return title
    return best


def _openings(tokens: Tokens, story: int) -> Iterator[tuple[int, int]]:
    """Yield what a story with no well-formed phrase is named by: the first words of its sentences."""
    start = tokens.firsts[story]
    ends = start + np.flatnonzero(tokens.ends[start : start + tokens.sizes[story]])
    for least in (Role.VAGUE, Role.STOP):
        for end_before, end in pairwise([start - 1, *ends[:20].tolist()]):
            words = np.arange(end_before + 1, end)
            words = words[(tokens.roles[words] >= least) & (tokens.spelt("size", words) > 0)]
            if len(words):
                yield words[0], words[words < words[0] + _room(tokens, words[0])][-1]


def _room(tokens: Tokens, first: int) -> int:
    """Return how many words from `first` on fit in a title."""
    if tokens.language == CHARACTERS:
        return MOST_CHARACTERS
    letters = (tokens.spelt("size", slice(first, first + MOST_WORDS)) + 1.0).cumsum()
    return max(int((letters <= MOST_LETTERS).sum()), 1)


def _keywords(wording: Wording, runs: list[tuple[int, int, int]]) -> list[tuple[str, ...]]:
    found: list[list[str]] = [[] for _ in wording.tokens.firsts]
    for story, first, last in runs:
        chosen = found[story]
        if len(chosen) < MOST_KEYWORDS:
            keyword = wording.phrase(first, last).removesuffix("'s").removesuffix("’s")
            if keyword.rpartition(" ")[2].lower() not in " ".join(chosen).lower().split():
                chosen.append(keyword)
    return list(map(tuple, found))
