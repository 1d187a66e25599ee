"""A story's words, indexed so that titles can be compared with them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import Stemmer

from storyseg.document import Document
from storyseg.titles.claims import Claims
from storyseg.titles.ranker import bundled_ranker
from storyseg.titles.tagger import batches
from storyseg.titles.tags import Hedge, Tag
from storyseg.titles.terms import Terms
from storyseg.titles.written.words import Word, Words, countries_of, folded, sentences_of, stems_of

_BRIEF = 80  # tokens of a story that is too short to tell


class Use(NamedTuple):
    """A word in its place."""

    sentence: Words
    number: int  # of the sentence
    at: int

    @property
    def word(self) -> Word:
        return self.sentence[self.at]

    @property
    def before(self) -> Words:
        return self.sentence[: self.at]

    @property
    def after(self) -> Words:
        return self.sentence[self.at + 1 :]


class Evidence:
    """What one story says.

    Attributes:
        sentences: Its words.
        stands: For each sentence, whether nothing after it may take it back.
        denied: Whether it has a denial, or is followed by one.
        asks: Whether it has a question mark.
        is_news: Whether the story is scripted, or too short to tell.
        salience: The probability, by the quick titler, that a publisher's title has each stem.
    """

    def __init__(
        self,
        sentences: Sequence[Words],
        stands: np.ndarray,
        denied: np.ndarray,
        asks: np.ndarray,
        is_news: bool,
        salience: Sequence[float],
    ) -> None:
        self.sentences, self.is_news = sentences, is_news
        self.stands, self.denied, self.asks = stands, denied, asks
        self.salience: dict[str, float] = {}
        self._uses: dict[str, list[Use]] = defaultdict(list)
        spellings = Counter[str]()
        uses = (Use(sentence, n, at) for n, sentence in enumerate(sentences) for at in range(len(sentence)))
        for use, value in zip(uses, salience, strict=True):
            word = use.word
            for stem in {*word.stems, "".join(word.stems), *countries_of(word)}:
                self._uses[stem].append(use)
                self.salience[stem] = max(value, self.salience.get(stem, 0))
            if word.spelling:
                spellings[word.spelling] += 1
        self._spellings = {folded(spelling): spelling for spelling, _ in reversed(spellings.most_common())}

    def uses(self, word: Word) -> list[Use]:
        """Return where the story has a word in any form, or else all its parts, in order."""
        if joined := self._uses.get("".join(word.stems)):
            return joined
        return self._uses[word.stems[0]] if word.stems and all(map(self._uses.get, word.stems)) else []

    def is_name(self, word: Word) -> bool:
        uses = self.uses(word)
        return 2 * sum(use.word.is_name for use in uses) > len(uses)

    def is_first_name(self, word: Word) -> bool:
        """Tell whether a name is only ever the start of a longer one."""
        goes_on = (use.after and use.after[0].is_name and use.after[0].linked for use in self.uses(word))
        return self.is_name(word) and not word.is_possessive and all(goes_on)

    def spelling(self, text: str) -> str:
        """Return a word in the case that the story gives it, or another form of it, if any."""
        if folded(text) in self._spellings:
            return self._spellings[folded(text)]
        uses = self._uses.get("".join(stems_of(text, Stemmer.Stemmer("english"))), [])
        shows_case = any(use.word.spelling or use.word.tag == Tag.VERB for use in uses)
        is_common = shows_case and not any(use.word.is_name for use in uses)
        return text.lower() if is_common and text[1:].islower() else text


def read(stories: Sequence[Document]) -> Iterator[Evidence]:
    """Yield the evidence of each English story of one programme."""
    ranker = bundled_ranker()
    for _, batch in batches(stories):
        tokens = ranker.tagger.tag(batch, "en")
        terms, claims, sentences = Terms(tokens), Claims.of(tokens), sentences_of(tokens)
        salience = terms.by_token(ranker.terms.probability(terms.features()))
        is_news = terms.scripted | (tokens.sizes < _BRIEF)
        for story, (first, stop) in enumerate(pairwise(np.cumsum([0, *map(len, batch)]).tolist())):
            values = salience[(tokens.story == story) & ~tokens.ends].tolist()
            stands, denied = claims.stands[first:stop], claims.hedge[first:stop] == Hedge.DENIAL
            asks = claims.asks[first:stop]
            yield Evidence(sentences[first:stop], stands, denied, asks, bool(is_news[story]), values)
