"""The terms of each story: the evidence that each names its subject, and the keywords that they give."""

import numpy as np

from storyseg.titles import cjk
from storyseg.titles.claims import Claims
from storyseg.titles.tagger import Tokens, before
from storyseg.titles.tags import Hedge, Tag, TagSet

MOST_KEYWORDS = 5
_LONGEST, _LONGEST_HAN = 4, 5  # words and pairs of a keyword
_OPENING = 60  # tokens
_SCRIPTED = 0.045  # the share of pronouns below which a story reads like written news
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
        scripted: whether each story reads like written news.
    """

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        uses, stories = np.flatnonzero(tokens.tags >= Tag.NUMBER), len(tokens.firsts)
        # In this order a stem's uses stand together, story by story. One key sorts faster than `argsort`.
        ordered = np.sort(tokens.words["stem"][uses].astype(np.int64) << 31 | uses)
        self.uses = ordered & (2**31 - 1)
        keys = (ordered >> 31) * (stories + 1) + tokens.story[self.uses]
        starts = np.flatnonzero(keys != np.append(-1, keys[:-1]))
        self._keys, self.first = keys[starts], self.uses[starts]
        sizes = np.append(starts[1:], len(keys)) - starts
        self.term_of, self.counts = np.arange(len(starts)).repeat(sizes), sizes.astype(np.float32)
        self.story = tokens.story[self.first]
        pronouns = np.add.reduceat(PRONOUNS(tokens.tags), tokens.firsts, dtype=np.intp)
        share = pronouns / (tokens.sizes + 10)
        median = np.sort(share)[stories // 2]  # a sound bite does not unscript a newscast's story
        self.scripted = np.minimum(share, median) < _SCRIPTED
        self.story_features = {
            "pronoun share": share,
            "scripted": self.scripted,
            "story length": np.log(tokens.sizes),
            "cjk": np.full(stories, tokens.language == cjk.CJK),
            "no lexicon": np.full(stories, not tokens.has_lexicon),
        }

    def _total(self, flags: np.ndarray) -> np.ndarray:
        """Count each term's flagged uses."""
        return np.bincount(self.term_of.compress(flags), minlength=len(self.first)).astype(np.float32)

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
        opening, sentence = tokens.sentence[tokens.firsts][self.story], tokens.sentence[first]
        previous, following = tokens.words.take(first - 1), tokens.words.take(first + 1)
        asks = tokens.words.take(tokens.sentence_lasts)["asks"]
        return {
            "count": np.log(self.counts),
            "first position": np.log(tokens.position(first) + 3, dtype=np.float32),
            "first sentence": np.log1p(sentence - opening, dtype=np.float32),
            "count in opening": np.sqrt(self._total(tokens.position(uses) < _OPENING)),
            "share of other stories": elsewhere / (len(tokens.firsts) + 1),
            "other stories": np.log1p(elsewhere),
            "in previous story": self._keys == before(self._keys) + 1,
            "rarity": word["rarity"],
            "title rate": np.log((titled + 0.3) / (seen + 6)),
            "lift": np.where(self.scripted[self.story], word["lift in scripts"], word["lift in talk"]),
            "capital": word["capital"],
            "unknown": ~word["known"],
            "cue 1 before": previous["cue"],
            "cue 2 before": tokens.words.take(first - 2)["cue"],
            "share as name": self._total(tokens.names[uses]) / self.counts,
            "share as noun": self._total(tokens.tags[uses] == Tag.NOUN) / self.counts,
            "tagged verb": tags == Tag.VERB,
            "tagged number": tags == Tag.NUMBER,
            "titled stories": np.log1p(seen),
            "cue": word["cue"],
            "rank": word["rank"],
            "in question": asks[sentence],
            "place in sentence": np.log1p(first - tokens.sentence_firsts[sentence], dtype=np.float32),
            "rarity after": following["rarity"],
            "before name": tokens.names[first + 1],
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
    counts, word = terms.by_token(terms.counts), words.take(at)
    usable = (tokens.tags[at] == Tag.NOUN) & (word["letters"] > 1) & ~word["rank"]
    usable &= ~word["points_back"] & (word["hedge"] != Hedge.NEGATION)
    if tokens.language == cjk.CJK:
        whole = cjk.inside_word(words, counts, tokens.left == Tag.NUMBER)
        usable &= whole[at] | ~word["pair"]
    # A title favours the opening; keywords should speak for the whole story.
    kept = np.flatnonzero(usable)
    scores = np.log(salience[kept] + 1e-9) + 0.7 * np.log(terms.counts[kept])
    at = at[kept[best_in_each(terms.story[kept], scores, MOST_KEYWORDS + 3)]]
    if tokens.language == cjk.CJK:
        hedged = ((claims.hedge > Hedge.NONE) | ~claims.stands)[tokens.sentence]  # a run may be a clause
        continues = whole & before(whole) & (words["katakana"] | ~hedged)
        longest = np.where(words["pair"][at] & ~words["katakana"][at], _LONGEST_HAN, 10)
    else:
        near, longest = np.zeros(len(tokens), bool), np.array(_LONGEST)
        near.put(at[:, None] + np.arange(1 - _LONGEST, _LONGEST + 1), True, mode="clip")  # no others matter
        in_name = tokens.names & before(tokens.names & ~words["rank"])
        continues = near & (in_name | _in_compound(tokens, counts, near)) & ~before(words["possessive"])
        joined = np.flatnonzero(continues)
        continues[joined] = ~tokens.may_predicate(joined) if tokens.english else tokens.proper[joined]
        denied = claims.hedge[tokens.sentence[joined]] >= Hedge.NEGATION  # no gas [explosion]
        continues[joined] &= ~denied | tokens.proper[joined] | (words["capital"][joined] > 0.85)
    starts = np.flatnonzero(~(continues & tokens.linked))
    following = np.searchsorted(starts, at, side="right")
    first, last = starts[following - 1], starts[following] - 1
    fits = last - first < longest
    first, last = np.where(fits, first, at), np.where(fits, last, at)
    return list(zip(tokens.story[at].tolist(), first.tolist(), last.tolist(), strict=True))


def _in_compound(tokens: Tokens, counts: np.ndarray, asked: np.ndarray) -> np.ndarray:
    """Return the `asked` nouns that, in their story, go with the word before them more often than not."""
    at = np.flatnonzero((tokens.tags == Tag.NOUN) & _MODIFIES(tokens.left) & (counts > 1))
    stems = tokens.words["stem"]
    bigram = (stems[at] + 3 * stems[at - 1].astype(np.int64)) * len(tokens.firsts) + tokens.story[at]
    every, bigram, at = np.sort(bigram), bigram[asked[at]], at[asked[at]]
    together = every.searchsorted(bigram, side="right") - every.searchsorted(bigram)
    found = np.zeros(len(tokens), bool)
    found[at] = (together > 1) & (2 * together > np.minimum(counts[at], counts[at - 1]))
    return found
