"""What the written titler reads of a story: its keywords, its opening, and its most telling passages.

Training and inference both come through here, so a change needs a new adapter.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from storyseg.document import Document
from storyseg.titles.lexicon import bare
from storyseg.titles.ranker import bundled_ranker
from storyseg.titles.tagger import Tokens, batches
from storyseg.titles.tags import Tag
from storyseg.titles.terms import Terms, best_in_each

KEYWORDS = 10
WORDS, OPENING_WORDS, PASSAGE_WORDS = 160, 90, 35
_EARLY = 80  # tokens: a term that comes up so soon is likelier to be the subject
_FILLERS = re.compile(r"\b(?:u[hm]+|erm?|mm+-?h?m*)\b[,.]? ?|\b(?:you know|i mean|like), ", re.IGNORECASE)
_STUTTERS = re.compile(r"\b([a-z']+(?: [a-z']+)?)(?:,? \1\b)+", re.IGNORECASE)


def digests(stories: Sequence[Document]) -> Iterator[str]:
    """Yield the model's input for each story of one programme. Each has at least one sentence."""
    for language, batch in batches(stories):
        tokens = bundled_ranker().tagger.tag(batch, language)
        terms = Terms(tokens)
        weights = _weights(terms)
        best = best_in_each(terms.story, weights, KEYWORDS)
        edges = np.searchsorted(terms.story[best], np.arange(len(batch) + 1)).tolist()
        for story, (start, stop) in enumerate(pairwise(edges)):
            keywords = best[start:stop]
            names = (bare(_words(tokens, np.array([at]))) for at in terms.first[keywords].tolist())
            passages = _passages(terms, story, keywords, weights)
            text = " ... ".join(_STUTTERS.sub(r"\1", _FILLERS.sub("", _words(tokens, at))) for at in passages)
            yield f"Keywords: {', '.join(names)}. Text: {text} Write a title for this text."


def _weights(terms: Terms) -> np.ndarray:
    """Weigh each term by its count, its rarity in the language and the programme, and its place."""
    tokens = terms.tokens
    word = tokens.words.take(terms.first)
    _, stem, stories = np.unique(word["stem"], return_inverse=True, return_counts=True)
    own = 1 - (stories[stem] - 1) / (len(tokens.firsts) + 2)
    early = np.where(tokens.position(terms.first) < _EARLY, 1.4, 1)
    noun = np.where(tokens.tags[terms.first] == Tag.NOUN, 1, 0.6)
    return np.log(terms.counts + 0.6) * np.minimum(word["rarity"], 7) * own * early * noun


def _passages(terms: Terms, story: int, keywords: np.ndarray, weights: np.ndarray) -> list[np.ndarray]:
    """Return the tokens of the opening, and of the passages richest in keywords not yet read, in order."""
    tokens = terms.tokens
    at = tokens.firsts[story] + np.arange(tokens.sizes[story])
    at = at[~tokens.ends[at]]
    if len(at) <= WORDS:
        return [at]
    rest = at[OPENING_WORDS:]
    uses = tokens.words["stem"][rest] == tokens.words["stem"][terms.first[keywords]][:, None]
    running = np.pad(uses.cumsum(axis=1), ((0, 0), (1, 0)))
    in_passage = np.sqrt(running[:, PASSAGE_WORDS:] - running[:, :-PASSAGE_WORDS])
    worth = weights[keywords].copy()
    bonus = np.where(tokens.initial[rest[: in_passage.shape[1]]], 1.0, 0.5)  # for starting with a sentence
    starts = []
    for _ in range((WORDS - OPENING_WORDS) // PASSAGE_WORDS):
        if bonus.any():
            starts.append(start := int(((worth @ in_passage + 1) * bonus).argmax()))
            bonus[max(start - PASSAGE_WORDS + 1, 0) : start + PASSAGE_WORDS] = 0
            worth[in_passage[:, start] > 0] /= 2
    return [at[:OPENING_WORDS], *(rest[start : start + PASSAGE_WORDS] for start in sorted(starts))]


def _words(tokens: Tokens, at: np.ndarray) -> str:
    """Spell some tokens. Capitals derail the model, so a sentence in them is given in lower case."""
    spellings = (tokens.spellings[row] for row in tokens.ids[at].tolist())
    words = (word if cased else word.lower() for word, cased in zip(spellings, tokens.cased[at], strict=True))
    return plain_marks(" ".join(words))


def plain_marks(text: str) -> str:
    """Replace the typographer's marks, which the model's vocabulary spells badly or lacks."""
    return text.translate(str.maketrans("‘’“”–—", "''\"\"--"))
