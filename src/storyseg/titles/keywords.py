"""A story's keywords: its most salient nouns, each with the rest of the name that it is part of."""

import numpy as np

from storyseg.titles.roles import Role, Roles
from storyseg.titles.salience import Terms, best_in_each
from storyseg.titles.spelling import CHARACTERS, KATAKANA, OWNS, PAIR, RANK
from storyseg.titles.tokens import Tokens, after, before

MOST_KEYWORDS = 5
_MODIFIES = Roles("ADJECTIVE NOUN GERUND")


def keyword_runs(terms: Terms, salience: np.ndarray) -> list[tuple[int, int, int]]:
    """Return the story, first word and last word of more keywords than are needed, the best first."""
    tokens, at = terms.tokens, terms.first
    counts = terms.by_word(terms.counts)
    usable = (tokens.roles[at] == Role.NOUN) & (tokens.spelt("size", at) > 1) & ~tokens.has(RANK, at)
    if tokens.language == CHARACTERS:
        whole = _inside_word(tokens, counts)
        usable &= whole[at] | ~tokens.has(PAIR, at)
        glued, longest = whole & before(whole), 10
    else:
        glued = (tokens.names & before(tokens.names) & ~before(tokens.has(RANK))) | _compounds(tokens, counts)
        glued, longest = glued & ~before(tokens.has(OWNS)), 4
    starts = np.flatnonzero(~(glued & tokens.linked))
    # A title favours the opening; keywords should speak for the whole story.
    scores = np.log(salience[usable] + 1e-9) + 0.7 * np.log(terms.counts[usable])
    at = at[usable][best_in_each(terms.story[usable], scores, MOST_KEYWORDS + 3)]
    run = np.searchsorted(starts, at, side="right")
    first, last = starts[run - 1], starts[run] - 1
    fits = last - first < longest
    first, last = np.where(fits, first, at), np.where(fits, last, at)
    return list(zip(tokens.story[at].tolist(), first.tolist(), last.tolist(), strict=True))


def _compounds(tokens: Tokens, counts: np.ndarray) -> np.ndarray:
    """Return the nouns that, in their story, go with the word before them more often than not."""
    at = np.flatnonzero((tokens.roles == Role.NOUN) & _MODIFIES(tokens.left) & (counts > 1))
    stems = tokens.spelt("stem", at) + 3 * tokens.spelt("stem", at - 1).astype(np.int64)
    _, pair, together = np.unique((tokens.story[at] << 40) + stems, return_inverse=True, return_counts=True)
    glued = np.zeros(len(counts), bool)
    glued[at] = (together[pair] > 1) & (2 * together[pair] > np.minimum(counts[at], counts[at - 1]))
    return glued


def _inside_word(tokens: Tokens, counts: np.ndarray) -> np.ndarray:
    """Return which pairs of characters belong together: one that is rarer than those beside it does not."""
    pairs = tokens.has(PAIR) & (counts > 0) & (tokens.left != Role.NUMBER)
    strength = np.where(pairs, 2 * np.log(counts + 1) - tokens.learnt("rarity"), -99)
    sides = before(strength), after(strength)
    weaker, stronger = np.minimum(*sides), np.maximum(*sides)
    straddles = ((strength < weaker + 0.3) & (strength < stronger - 0.7)) | (strength < stronger - 2.5)
    return pairs & (~straddles | tokens.has(KATAKANA))
