"""The quick titler: a title and keywords for each story, from its own words."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise

import numpy as np

from storyseg.document import Document
from storyseg.titles import cjk
from storyseg.titles.candidates import MOST_LETTERS, MOST_WORDS, Candidates
from storyseg.titles.lexicon import bare, key_of
from storyseg.titles.ranker import Ranker, bundled_ranker
from storyseg.titles.tagger import Tokens, batches
from storyseg.titles.tags import Tag, function_words
from storyseg.titles.terms import MOST_KEYWORDS, Terms, best_in_each, keyword_spans
from storyseg.transcript import Sentence

_LONGEST = 80  # characters; only a title with one endless word is cut


def name_stories(
    stories: Iterable[Sequence[Sentence]], ranker: Ranker | None = None
) -> list[tuple[str, tuple[str, ...]]]:
    """Return each story's title and keywords. A title is used once, if the story offers another.

    Args:
        stories: The sentences of each story of one programme, in order. Each has at least one.
        ranker: A title model, in place of the bundled one.
    """
    ranker = ranker or bundled_ranker()
    names: list[tuple[str, tuple[str, ...]]] = []
    taken: set[frozenset[str]] = set()
    for language, batch in batches(list(map(Document.of, stories))):
        tokens = ranker.tagger.tag(batch, language)
        terms = Terms(tokens)
        salience = ranker.terms.probability(terms.features())
        found = Candidates(terms, salience)
        order = best_in_each(found.story, ranker.candidates.score(found.features()), len(found.story) + 1)
        spans = np.stack([found.at[found.first[order]], found.at[found.last[order]]], axis=1)
        edges = np.searchsorted(found.story, np.arange(len(batch) + 1)).tolist()
        wording = Wording(tokens, ranker.mixed_case)
        keywords = _keywords(wording, keyword_spans(terms, salience))
        for story, (start, stop) in enumerate(pairwise(edges)):
            titles = (wording.title(*span) for span in chain(spans[start:stop], _openings(tokens, story)))
            title = _fresh(titles, taken, function_words(language)) or batch[story].texts[0]
            names.append((title[:_LONGEST].rstrip(), keywords[story]))
    return names


class Wording:
    """From tokens to text. It keeps the case of a sentence that has both, and else takes the lexicon's."""

    def __init__(self, tokens: Tokens, mixed_case: Mapping[str, str]) -> None:
        self.tokens, self._mixed_case = tokens, mixed_case
        needless_capital = tokens.initial & tokens.words["capitalised"] & ~tokens.names & tokens.has_lexicon
        self._recase = ~tokens.cased | needless_capital

    def phrase(self, first: int, last: int) -> str:
        texts = self.tokens.texts(first, last)
        in_cjk = self.tokens.language == cjk.CJK
        if in_cjk:
            texts = cjk.unpair(texts)
        elif self._recase[first]:
            count = 1 if self.tokens.cased[first] else len(texts)
            texts[:count] = map(self._recased, range(first, first + count), texts)
        if last > first + 1:
            tags = self.tokens.tags[first : last + 1].tolist()
            texts = [text for text, tag in zip(texts, tags, strict=True) if tag != Tag.DAY]
        return bare(("" if in_cjk else " ").join(texts))

    def title(self, first: int, last: int) -> str:
        text = self.phrase(first, last)
        if self.tokens.tags[first] == Tag.QUESTION and self.tokens.words["asks"][last]:
            text += "?"
        return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text

    def _recased(self, at: int, text: str) -> str:
        tokens, word, text = self.tokens, self.tokens.words[at], text.lower()
        stem = bare(text).removesuffix("'s").removesuffix("’s")
        if word["known"]:
            named = word["capital"] > 0.65
        else:  # a noun that the lexicon lacks is likely to be a name
            named = tokens.has_lexicon and tokens.tags[at] == Tag.NOUN and stem.isalpha()
        if not named:
            return text
        if word["all capitals"] > word["capital"] / 2:
            return text.replace(stem, stem.upper(), 1)
        capitalised = "-".join(map(str.capitalize, stem.split("-")))
        return text.replace(stem, self._mixed_case.get(key_of(stem), capitalised), 1)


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
    start, letters = tokens.firsts[story], tokens.words["letters"]
    ends = start + np.flatnonzero(tokens.ends[start : start + tokens.sizes[story]])
    for least in (Tag.VAGUE, Tag.STOP):
        for end_before, end in pairwise([start - 1, *ends[:20].tolist()]):
            at = np.arange(end_before + 1, end)
            at = at[(tokens.tags[at] >= least) & (letters[at] > 0)]
            if len(at):
                fitting = (letters[at[0] : at[0] + MOST_WORDS] + 1.0).cumsum() <= MOST_LETTERS
                room = cjk.MOST_CHARACTERS if tokens.language == cjk.CJK else max(fitting.sum(), 1)
                yield at[0], at[at < at[0] + room][-1]


def _keywords(wording: Wording, spans: list[tuple[int, int, int]]) -> list[tuple[str, ...]]:
    found: list[list[str]] = [[] for _ in wording.tokens.firsts]
    for story, first, last in spans:
        chosen = found[story]
        if len(chosen) < MOST_KEYWORDS:
            keyword = wording.phrase(first, last).removesuffix("'s").removesuffix("’s")
            if keyword.rpartition(" ")[2].lower() not in " ".join(chosen).lower().split():
                chosen.append(keyword)
    return list(map(tuple, found))
