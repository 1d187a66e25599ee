"""The inputs of the agenda model. Training and inference both come through here.

None of them names a word or depends on case, so one set of weights serves every language.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from storyseg.document import Document
from storyseg.models.boundary.lexicon import Lexicon
from storyseg.models.boundary.model import open_lexicon
from storyseg.models.boundary.similarity import unit
from storyseg.transcript import Opening
from storyseg.vocabulary import edges
from storyseg.weights.folder import BUNDLED, ModelFolder, opening

WINDOWS = (25, 80, 250, 800)  # words
STRETCHES = (0.15, 0.6)  # windows that end where this many stories are expected to have started
# An item such as "Intro" shares no word with its talk. Items and sentences are both compared with these.
ROLES = (
    "intro introduction",
    "welcome hello everyone",
    "opening preview highlights",
    "outro conclusion closing",
    "final thoughts wrap up",
    "thanks for listening goodbye",
    "sponsor advertisement",
    "questions and answers q&a",
    "other miscellaneous",
    "any other business",
    "next agenda item move on",
)
SENTENCE_WIDTH = 23 + 2 * len(ROLES)
ITEM_WIDTH = 7 + len(ROLES)
PAIR_WIDTH = 13 + 8 * len(WINDOWS) + 8 * len(STRETCHES)
PLACE_WIDTH = 8
_LEAST_PROBABILITY = 1e-4
_CENTRING_PRIOR = 10  # sentences: the mean of a short text is its subject, which must stay

_Features = tuple[
    list[float], list[np.ndarray]
]  # of an item in the whole programme, and beside each sentence


@cache
def bundled_lexicon(english: bool) -> Lexicon:
    """Return the word table of `base` or of the multilingual model, whichever model finds the boundaries."""
    path = BUNDLED / ("base" if english else "multilingual")
    with opening(path):
        return open_lexicon(ModelFolder.open(path))


class Programme:
    """A programme as items are matched with it, given the chance that a story starts on each sentence."""

    def __init__(self, document: Document, probabilities: np.ndarray) -> None:
        self.document, self.lexicon = document, bundled_lexicon(document.language.english_throughout)
        self.words = np.maximum(document.word_counts, 1)
        self.offsets = edges(self.words)
        self.chances = np.r_[0, probabilities[1:]].clip(_LEAST_PROBABILITY, 0.99)
        self.expected = np.r_[0, self.chances.cumsum()]  # starts before each sentence
        reading = self.lexicon.read(document)
        self.vectors = reading.vectors[:, 0]
        self.mean = self.vectors.sum(axis=0) / (len(document) + _CENTRING_PRIOR)
        self.centred = unit(self.vectors - self.mean)
        self.roles = self.lexicon.read(Document.of_texts(ROLES)).vectors[:, 0]
        self._terms = _Index(reading.terms)
        self._bigrams = _Index(_bigrams(self.lexicon.words.rows(document)))
        # For each window and sentence, the stop of the window from it on, and the start of the one before it.
        at, windows, stretches = self.offsets[:-1], np.c_[list(WINDOWS)], np.c_[list(STRETCHES)]
        through = self.expected[1:]
        self._stops = np.r_[at.searchsorted(at + windows), through.searchsorted(through + stretches)]
        self._starts = np.r_[
            self.offsets[1:].searchsorted(at - windows, side="right"),
            through.searchsorted(self.expected[:-1] - stretches),
        ]

    def sentence_features(self) -> np.ndarray:
        """Return a row per sentence: what holds of it whatever the item."""
        logits = np.log(self.chances / (1 - self.chances)) / 3 + 1.5
        ahead = self.expected[self._stops[:3]] - self.expected[1:]
        behind = self.expected[:-1] - self.expected[self._starts[:3]]
        before, total = self.offsets[:-1], self.offsets[-1]
        asks = np.array([text.rstrip("\"'”’").endswith(("?", "？")) for text in self.document.texts], float)
        asks_after, asks_before = self._means(asks)
        roles = 3 * self.roles @ self.centred.T
        rows = [
            *_with_neighbours(logits),
            logits - logits.mean(),
            *(np.log(np.r_[ahead, behind] + 0.002) / 3 + 1),
            asks,
            _previous(asks),
            *(2 * asks_after[1:3]),
            2 * asks_before[1],
            self.document.rows["opens"] >= Opening.TURN,
            np.log(self.words) - 2.5,
            _previous(np.log(self.words) - 2.5),
            before == 0,
            *np.exp(-before / np.c_[[100, 600]]),
            *np.exp((before - total) / np.c_[[100, 600]]),
            *roles,
            *(2 * self._means(role)[0][1] for role in roles),
        ]
        return np.array(rows, np.float32).T

    def item_features(self, title: str) -> tuple[np.ndarray, np.ndarray]:
        """Return what holds of an item in the whole programme, and a row for it beside each sentence."""
        text = Document.of_texts([title])
        reading = self.lexicon.read(text)
        parts = (
            self._meaning(reading.vectors[0, 0]),
            self._wording(np.setdiff1d(reading.terms, 0)),
            self._phrasing(np.setdiff1d(_bigrams(self.lexicon.words.rows(text)), 0)),
        )
        whole = [value for values, _ in parts for value in values]
        rows = [row for _, part in parts for row in part]
        return np.array(whole, np.float32), 3 * np.array(rows, np.float32).T

    def _meaning(self, vector: np.ndarray) -> _Features:
        """Compare an item's vector with each sentence's, less what the whole programme is about."""
        cosines = self.centred @ unit((vector - self.mean)[None])[0]
        cosines -= np.average(cosines, weights=self.words)
        after, before = self._means(cosines)
        best_after, best_before = self._means((cosines / (cosines.max() + 0.05)).clip(0) ** 4)
        whole = [cosines.max(), 2 * after[2].max(), vector @ unit(self.mean[None])[0], *(self.roles @ vector)]
        rows = [*_with_neighbours(cosines), *(2 * after), *(2 * before)]
        return [3 * value for value in whole], [*rows, *np.sqrt(np.r_[best_after, best_before].clip(0))]

    def _wording(self, terms: np.ndarray) -> _Features:
        """Tell how near each sentence the terms of an item are said, and said for the first time."""
        hits = self._terms.find(terms)
        counts = hits.sum(axis=1)
        # A term tells the more, the rarer it is in the language and in this programme.
        weights = self.lexicon.arrays["rarity"].take(terms) * np.log1p(len(self.words) / (counts + 1.0))
        weights /= weights.sum() + 1e-9
        overlap = weights @ hits
        words_ahead, words_behind = _distances(hits, self.offsets[:-1], self.offsets[1:])
        starts_ahead, starts_behind = _distances(hits, self.expected[1:], self.expected[1:])
        is_new = -np.expm1(-words_behind / WINDOWS[-1])
        already_said = (hits.cumsum(axis=1) - hits - counts[:, None] / 2) / np.maximum(counts, 1)[:, None]
        density = (weights / np.maximum(counts, 1)) @ hits * self.offsets[-1] / self.words
        rows = [
            *_with_neighbours(overlap),
            *(weights @ np.exp(-words_ahead / size) for size in WINDOWS),
            *(weights @ np.exp(-words_behind / size) for size in WINDOWS),
            *(weights @ np.exp(-starts_ahead / size) for size in STRETCHES),
            *(weights @ np.exp(-starts_behind / size) for size in STRETCHES),
            *(weights @ (is_new * np.exp(-words_ahead / size)) for size in WINDOWS[:3]),
            weights @ already_said,
            *(np.log1p(np.concatenate(self._means(density))) / 4),
        ]
        return [np.log1p(len(terms)) - 1.3, 2 * weights @ (counts > 0), 2 * overlap.max()], rows

    def _phrasing(self, bigrams: np.ndarray) -> _Features:
        """Find an item's pairs of tokens, among which are common words and numbers, as in "question 3"."""
        hits = self._bigrams.find(bigrams)
        found = (2 / np.sqrt(hits.sum(axis=1) + 1.0)) @ hits / np.sqrt(len(hits) + 1)
        return [1.5 * found.max()], _with_neighbours(found)

    def _means(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the mean over the words of each window from a sentence on, and of each one before it."""
        sums, offsets = np.r_[0, (values * self.words).cumsum()], self.offsets
        least = np.c_[[*WINDOWS, *[WINDOWS[1]] * len(STRETCHES)]] / 2  # a window that is cut short says less
        after = (sums[self._stops] - sums[:-1]) / np.maximum(offsets[self._stops] - offsets[:-1], least)
        before = (sums[:-1] - sums[self._starts]) / np.maximum(offsets[:-1] - offsets[self._starts], least)
        return after, before


def _distances(hits: np.ndarray, heads: np.ndarray, tails: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return how far each sentence is from each term's next mention, and from its last before.

    The way forward is measured between the sentences' `heads`, and the way back between their `tails`.
    """
    upcoming = np.minimum.accumulate(np.where(hits, heads, np.inf)[:, ::-1], axis=1)[:, ::-1]
    latest = np.maximum.accumulate(np.where(hits, tails, -np.inf), axis=1)
    behind = np.full(hits.shape, np.inf)
    behind[:, 1:] = (tails - latest)[:, :-1]
    return upcoming - heads, behind


def role_likeness(item: np.ndarray) -> float:
    """Return an item's highest cosine with any of `ROLES`, from its features in the whole programme."""
    return max(float(item[3 : 3 + len(ROLES)].max()) / 3, 0)


def place_features(count: int, words: int) -> np.ndarray:
    """Return a row for the talk before an agenda, for each of its `count` items, and for the talk after."""
    places = np.arange(count + 2)
    flags = [places == place for place in (0, 1, 2, count - 1, count, count + 1)]
    sizes = [np.full(count + 2, size) for size in (np.log(words / count / 600), np.log(min(count, 40) / 10))]
    return np.array([*flags, *sizes], np.float32).T


class _Index:
    """Finds the sentences that hold a key, given a row of keys per sentence in which 0 is none."""

    def __init__(self, keys: np.ndarray) -> None:
        sentences, columns = np.nonzero(keys)
        order = np.argsort(keys[sentences, columns])
        self._keys, self._sentences, self._count = (
            keys[sentences, columns][order],
            sentences[order],
            len(keys),
        )

    def find(self, keys: Sequence[int] | np.ndarray) -> np.ndarray:
        """Return a row of flags per key."""
        hits = np.zeros((len(keys), self._count), bool)
        lows, highs = self._keys.searchsorted(keys), self._keys.searchsorted(keys, side="right")
        for row, low, high in zip(hits, lows, highs, strict=True):
            row[self._sentences[low:high]] = True
        return hits


def _bigrams(tokens: np.ndarray) -> np.ndarray:
    return (tokens[:, :-1].astype(np.int64) * 2**32 + tokens[:, 1:]) * (tokens[:, 1:] != 0)


def _with_neighbours(values: np.ndarray) -> list[np.ndarray]:
    return [values, _previous(values), _next(values)]


def _previous(values: np.ndarray) -> np.ndarray:
    return np.r_[0, values[:-1]]


def _next(values: np.ndarray) -> np.ndarray:
    return np.r_[values[1:], 0]
