"""The distinct content words of each story, and the evidence that each names its subject."""

import numpy as np

from storyseg.titles.roles import Role, Roles
from storyseg.titles.spelling import CHARACTERS
from storyseg.titles.tokens import Tokens

_CHAT = Roles("PRONOUN PERSON")
_OPENING = 60  # words


class Terms:
    """A term is a stem in a story. Terms are in order of story."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.uses = np.flatnonzero(tokens.roles >= Role.NUMBER)
        stems, stem_of = np.unique(tokens.spellings["stem"], return_inverse=True)
        self._stems = len(stems)
        keys = tokens.story[self.uses] * len(stems) + stem_of[tokens.ids[self.uses]]
        # Sorting keys with their places attached is several times quicker than np.unique's argsort.
        packed = np.sort(keys << 32 | np.arange(len(keys)))
        order, keys = packed & 0xFFFFFFFF, packed >> 32
        new = np.diff(keys, prepend=-1) > 0
        self.term_of = np.empty(len(keys), np.intp)  # for each use
        self.term_of[order] = new.cumsum() - 1
        self._keys, self.first = keys[new], self.uses[order[new]]
        self.story = tokens.story[self.first]
        self.counts = self.total(None)
        # Where each word's term is next used in its story, or else the last word of all.
        self.again = np.full(len(tokens.ids), len(tokens.ids) - 1)
        repeated = np.flatnonzero(~new)
        self.again[self.uses[order[repeated - 1]]] = self.uses[order[repeated]]
        self.chat = chat = np.add.reduceat(_CHAT(tokens.roles), tokens.firsts, dtype=np.intp) / (
            tokens.sizes + 10
        )
        genre = [tokens.language == CHARACTERS, not len(tokens.lexicon)]
        # What kind of story each is: a row a feature.
        self.setting = np.array(
            [chat, np.log(tokens.sizes), *np.outer(genre, np.ones(len(chat)))], np.float32
        )

    def total(self, weights: np.ndarray | None) -> np.ndarray:
        """Add up a value of each use, by term."""
        return np.bincount(self.term_of, weights, len(self.first)).astype(np.float32)

    def by_word(self, values: np.ndarray) -> np.ndarray:
        """Give each word its term's value, and a function word 0."""
        spread = np.zeros(len(self.tokens.ids), np.float32)
        spread[self.uses] = values[self.term_of]
        return spread

    def features(self, own_titles: np.ndarray | None = None) -> np.ndarray:
        """Return a row a feature. Training passes what each term's own title added to the lexicon."""
        tokens, first, uses = self.tokens, self.first, self.uses
        entry = tokens.entries[tokens.ids[first]]
        seen, titled = entry["seen"], entry["titled"]
        if own_titles is not None:
            seen, titled = np.maximum(seen - 1, 0), np.maximum(titled - own_titles, 0)
        stem = self._keys % self._stems
        elsewhere = np.bincount(stem)[stem].astype(np.float32) - 1
        earlier = self._keys - self._stems
        place = (first - tokens.firsts[self.story]).astype(np.float32)
        sentence = tokens.sentence
        roles = tokens.roles[first]
        return np.array(
            [
                np.log(self.counts),
                np.log(place + 3),
                np.log1p((sentence[first] - sentence[tokens.firsts][self.story]).astype(np.float32)),
                np.sqrt(self.total(uses - tokens.firsts[tokens.story[uses]] < _OPENING)),
                elsewhere / (len(tokens.firsts) + 1),
                np.log1p(elsewhere),
                self._keys[np.searchsorted(self._keys, earlier)] == earlier,
                entry["rarity"],
                np.log((titled + 0.3) / (seen + 6)),
                entry["capital"],
                entry["verb"],
                entry["role"] < 0,
                tokens.learnt("cue", first - 1),
                tokens.learnt("cue", first - 2),
                self.total(tokens.names[uses]) / self.counts,
                self.total(tokens.roles[uses] == Role.NOUN) / self.counts,
                roles == Role.VERB,
                roles == Role.NUMBER,
                tokens.left[first] >= Role.ADJECTIVE,
                tokens.right[first] == Role.NOUN,
                np.minimum(tokens.spelt("size", first), 12),
                *self.setting.take(self.story, axis=1),
            ],
            np.float32,
        )


def best_in_each(story: np.ndarray, scores: np.ndarray, most: int) -> np.ndarray:
    """Return the places of each story's highest scores: by story, and then the best first."""
    order = np.argsort(story * 1e3 - scores.clip(-400, 400) + np.arange(len(story)) * 1e-9)
    ranked = story[order]
    return order[np.r_[np.ones(most, bool), ranked[most:] != ranked[:-most]][: len(order)]]
