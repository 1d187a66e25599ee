"""Stemmed content words: what the papers' systems see of a text (Yu et al. 2016, section 3.1).

The papers give no stop list, and treat only English. Here an unspaced script gives pairs of characters.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count

import numpy as np
import Stemmer

from storyseg.document import Document
from storyseg.vocabulary import UNSPACED, ListColumn, edges, lengths

# Accents, Hebrew and Arabic vowel points and Indic vowel signs belong to a word, but not to `\w`.
_MARKS = "\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_RUN = re.compile(rf"([{UNSPACED}]+)|((?:[^\W_{UNSPACED}]|[{_MARKS}]){{2,}})")
STOP_WORDS = frozenset(
    """about above across actually after again against ago ah ain all almost along already also although
    always am among an and another any anybody anyone anything anyway are aren around as at away back be
    because become been before behind being below between both but by came can cannot come comes coming
    could couldn did didn do does doesn doing don done down during each either else enough even ever every
    everybody everyone everything few for from further get gets getting go goes going gone gonna got had
    hadn has hasn have haven having he her here hers herself hey him himself his how however if in indeed
    instead into is isn it its itself just kind know last least less let like little ll look lot made make
    makes many may maybe me mean might mm more most mr mrs ms much must my myself near need neither never
    next no nobody none nor not nothing now of off often oh ok okay on once one only onto or other others
    our ours ourselves out over own per perhaps put quite rather re really right said same say saying says
    see shall she should shouldn since so some somebody someone something sometimes sort still such sure
    take than that the their theirs them themselves then there these they thing things think this those
    though three through thus to today together told too toward towards two uh um under until up upon us ve
    very via want was wasn way we well went were weren what whatever when where whether which while who
    whom whose why will with within without would wouldn yeah yes yet you your yours
    yourself""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Bags:
    """A sparse matrix of sentences by terms, with its entries in the order of the rows."""

    rows: np.ndarray
    columns: np.ndarray
    values: np.ndarray
    size: int  # rows in all: a sentence may have no entry

    def __len__(self) -> int:
        return self.size


@dataclass(frozen=True)
class Terms:
    """Sentence `i` has the terms `ids[offsets[i] : offsets[i + 1]]`, each an index into `names`."""

    ids: np.ndarray
    offsets: np.ndarray
    names: Sequence[str]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    @property
    def sentences(self) -> np.ndarray:
        """The sentence of each term."""
        return np.repeat(np.arange(len(self)), self.lengths)

    def grouped(self, starts: Sequence[int] | np.ndarray) -> "Terms":
        """Join the sentences into stories that begin at `starts`."""
        return Terms(self.ids, self.offsets[np.append(starts, len(self))], self.names)

    def counts(self) -> Bags:
        width = max(len(self.names), 1)
        cells, counts = np.unique(self.sentences * width + self.ids, return_counts=True)
        return Bags(cells // width, cells % width, counts, len(self))


def _stem(spellings: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Give each spelling's Porter stems: none for a stop word, and several for a compound."""
    stem = Stemmer.Stemmer("porter", 0).stemWord
    stems: list[list[str]] = [[] for _ in spellings]
    for spelling, found in zip(spellings, stems, strict=True):
        for unspaced, word in _RUN.findall(unicodedata.normalize("NFKC", spelling.lower())):
            if unspaced:
                found += [unspaced[at : at + 2] for at in range(max(len(unspaced) - 1, 1))]
            elif word not in STOP_WORDS:
                found.append(stem(word))
    return np.fromiter(chain.from_iterable(stems), object), lengths(stems)


STEMS = ListColumn(_stem)


def extract_terms(*documents: Document) -> Terms:
    """Return the terms of some documents' sentences, end to end, numbered in the order of their first use."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    ids, sizes = [], []
    for document in documents:
        stems, offsets = document.words.expand(STEMS)
        ids.append(np.fromiter(map(numbers.__getitem__, stems), np.int64, len(stems)))
        sizes.append(np.diff(offsets))
    return Terms(np.concatenate(ids), edges(np.concatenate(sizes)), list(numbers))


class TermIndex:
    """The terms that a trained model knows, in the order of its weights."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self._places = {name: place for place, name in enumerate(names)}

    def find(self, names: Sequence[str]) -> np.ndarray:
        """Return the index of each name, or -1."""
        return np.array([self._places.get(name, -1) for name in names], np.int64)

    def encode(self, terms: Terms) -> Terms:
        """Replace each unknown term by the one before it, as Yu et al. do. Those at the very start go."""
        ids = self.find(terms.names)[terms.ids]
        last_known = np.maximum.accumulate(np.where(ids >= 0, np.arange(len(ids)), -1))
        dropped = np.count_nonzero(last_known < 0)
        return Terms(ids[last_known[dropped:]], np.maximum(terms.offsets - dropped, 0), self.names)


def inverse_frequency(documents_with_term: np.ndarray, documents: int) -> np.ndarray:
    return np.log((documents + 1) / np.maximum(documents_with_term, 1))


def weigh(counts: Bags, idf: np.ndarray) -> Bags:
    """Return tf-idf weights, with the log of each count."""
    return Bags(counts.rows, counts.columns, (1 + np.log(counts.values)) * idf[counts.columns], len(counts))
