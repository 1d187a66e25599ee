"""The terms of each story: the evidence that each names its subject, and the keywords that they give."""

import numpy as np

from storyseg.titles import cjk
from storyseg.titles.claims import Claims
from storyseg.titles.tagger import Tokens, before
from storyseg.titles.tags import Hedge, Tag, TagSet

MOST_KEYWORDS = 5
_LONGEST_HAN = 5  # pairs of a keyword
_OPENING = 60  # tokens
PRONOUNS = TagSet("PRONOUN PERSON")
_MODIFIES = TagSet("ADJECTIVE NOUN GERUND")


class Terms:
    """A term is the stem of a content word in one story.

    Attributes:
        uses: the content tokens.
        term_of: the term of each use.
        first: each term's first token.
        story: each term's story.
        counts: how often each term is used.
    """

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.uses = np.flatnonzero(tokens.tags >= Tag.NUMBER)
        stories = len(tokens.firsts)
        # In the order of these keys, a stem's terms stand together, story by story.
        keys = tokens.words["stem"][self.uses].astype(np.int64) * (stories + 1) + tokens.story[self.uses]
        self._keys, self.term_of = np.unique(keys, return_inverse=True)
        self.first = np.full(len(self._keys), len(tokens))
        np.minimum.at(self.first, self.term_of, self.uses)
        self.story = tokens.story[self.first]
        self.counts = self._total(None)
        pronouns = np.add.reduceat(PRONOUNS(tokens.tags), tokens.firsts, dtype=np.intp)
        self.story_features = {
            "pronoun share": pronouns / (tokens.sizes + 10),
            "story length": np.log(tokens.sizes),
            "cjk": np.full(stories, tokens.language == cjk.CJK),
            "no lexicon": np.full(stories, not tokens.has_lexicon),
        }

    def _total(self, values: np.ndarray | None) -> np.ndarray:
        """Add up a value of each use, by term."""
        return np.bincount(self.term_of, values, len(self.first)).astype(np.float32)

    def by_token(self, values: np.ndarray) -> np.ndarray:
        """Give each token its term's value, and a function word 0."""
        spread = np.zeros(len(self.tokens), np.float32)
        spread[self.uses] = values[self.term_of]
        return spread

    def features(self, in_own_title: np.ndarray | None = None) -> dict[str, np.ndarray]:
        """Return the first network's inputs. Training passes what a term's own title added to the lexicon."""
        tokens, first, uses = self.tokens, self.first, self.uses
        word, tags = tokens.words.take(first), tokens.tags[first]
        seen, titled = word["seen"], word["titled"]
        if in_own_title is not None:
            seen, titled = np.maximum(seen - 1, 0), np.maximum(titled - in_own_title, 0)
        stem = np.cumsum(word["stem"] != before(word["stem"]))
        elsewhere = np.bincount(stem)[stem].astype(np.float32) - 1
        opening = tokens.sentence[tokens.firsts][self.story]
        return {
            "count": np.log(self.counts),
            "first position": np.log(tokens.position[first] + 3, dtype=np.float32),
            "first sentence": np.log1p(tokens.sentence[first] - opening, dtype=np.float32),
            "count in opening": np.sqrt(self._total(tokens.position[uses] < _OPENING)),
            "share of other stories": elsewhere / (len(tokens.firsts) + 1),
            "other stories": np.log1p(elsewhere),
            "in previous story": self._keys == before(self._keys) + 1,
            "rarity": word["rarity"],
            "title rate": np.log((titled + 0.3) / (seen + 6)),
            "capital": word["capital"],
            "unknown": ~word["known"],
            "cue 1 before": tokens.words["cue"][first - 1],
            "cue 2 before": tokens.words["cue"][first - 2],
            "share as name": self._total(tokens.names[uses]) / self.counts,
            "share as noun": self._total(tokens.tags[uses] == Tag.NOUN) / self.counts,
            "tagged verb": tags == Tag.VERB,
        } | {name: values[self.story] for name, values in self.story_features.items()}


def best_in_each(story: np.ndarray, scores: np.ndarray, most: int) -> np.ndarray:
    """Return the places of each story's highest scores: by story, and then the best first."""
    # One key sorts several times faster than `lexsort`. Its last term breaks ties.
    order = np.argsort(story * 1e4 - scores + np.arange(len(story)) * 1e-9)
    ranked = story[order]
    kept = np.ones(len(order), bool)
    kept[most:] = ranked[most:] != ranked[:-most]
    return order[kept]


def keyword_spans(terms: Terms, salience: np.ndarray, claims: Claims) -> list[tuple[int, int, int]]:
    """Return the story, first token and last token of more keywords than are needed, the best first.

    A keyword is a salient noun with the rest of the name or compound that it is part of.
    """
    tokens, words, at = terms.tokens, terms.tokens.words, terms.first
    counts = terms.by_token(terms.counts)
    usable = (tokens.tags[at] == Tag.NOUN) & (words["letters"][at] > 1) & ~words["rank"][at]
    usable &= ~words["points_back"][at] & (words["hedge"][at] != Hedge.NEGATION)
    if tokens.language == cjk.CJK:
        whole = cjk.inside_word(words, counts, tokens.left == Tag.NUMBER)
        usable &= whole[at] | ~words["pair"][at]
        hedged = ((claims.hedge > Hedge.NONE) | ~claims.stands)[tokens.sentence]  # a run may be a clause
        continues, longest = whole & before(whole) & (words["katakana"] | ~hedged), 10
    else:
        in_name = tokens.names & before(tokens.names & ~words["rank"])
        continues, longest = (in_name | _in_compound(tokens, counts)) & ~before(words["possessive"]), 4
        joined = np.flatnonzero(continues)
        continues[joined] = ~tokens.may_predicate(joined) if tokens.english else tokens.proper[joined]
        denied = claims.hedge[tokens.sentence[joined]] >= Hedge.NEGATION  # no gas [explosion]
        continues[joined] &= ~denied | tokens.proper[joined] | (words["capital"][joined] > 0.85)
    starts = np.flatnonzero(~(continues & tokens.linked))
    # A title favours the opening; keywords should speak for the whole story.
    scores = np.log(salience[usable] + 1e-9) + 0.7 * np.log(terms.counts[usable])
    at = at[usable][best_in_each(terms.story[usable], scores, MOST_KEYWORDS + 3)]
    following = np.searchsorted(starts, at, side="right")
    first, last = starts[following - 1], starts[following] - 1
    fits = last - first < np.where(words["pair"][at] & ~words["katakana"][at], _LONGEST_HAN, longest)
    first, last = np.where(fits, first, at), np.where(fits, last, at)
    return list(zip(tokens.story[at].tolist(), first.tolist(), last.tolist(), strict=True))


def _in_compound(tokens: Tokens, counts: np.ndarray) -> np.ndarray:
    """Return the nouns that, in their story, go with the word before them more often than not."""
    at = np.flatnonzero((tokens.tags == Tag.NOUN) & _MODIFIES(tokens.left) & (counts > 1))
    stems = tokens.words["stem"]
    bigram = (stems[at] + 3 * stems[at - 1].astype(np.int64)) * len(tokens.firsts) + tokens.story[at]
    _, which, together = np.unique(bigram, return_inverse=True, return_counts=True)
    found = np.zeros(len(tokens), bool)
    found[at] = (together[which] > 1) & (2 * together[which] > np.minimum(counts[at], counts[at - 1]))
    return found
