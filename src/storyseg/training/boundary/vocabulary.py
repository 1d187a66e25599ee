"""What the lexicon counts from the training text: how rare each term is, and which phrases recur."""

import json
from collections.abc import Sequence

import numpy as np
import Stemmer
from tokenizers import Tokenizer

from storyseg.models.boundary.cues import phrase_keys, slots

_COMMON = 0.015  # a term in more of a corpus's sentences than this says nothing about the subject
_LANGUAGES = 20  # that share a multilingual vocabulary, in effect
_SENTENCE_TOKENS = 10
_SAMPLE = 60_000  # sentences of each corpus


def stated_frequencies(tokenizer: Tokenizer) -> np.ndarray:
    """Estimate each token's frequency in its own language, where a multilingual tokenizer tells.

    This finds the function words of languages that the training text lacks.
    """
    model = json.loads(tokenizer.to_str())["model"]
    if model["type"] != "Unigram":
        return np.zeros(tokenizer.get_vocab_size())
    return np.minimum(_LANGUAGES * np.exp([score for _, score in model["vocab"]]), 0.05)


def fit_terms(tokenizer: Tokenizer, corpora: Sequence[np.ndarray], english: bool) -> dict[str, np.ndarray]:
    """Give tokens with one stem one term. `corpora` holds each corpus's rows of tokens."""
    spellings = [tokenizer.id_to_token(token).lstrip("▁") for token in range(tokenizer.get_vocab_size())]
    stems = Stemmer.Stemmer("english").stemWords(spellings) if english else spellings
    terms = np.unique(stems, return_inverse=True)[1].astype(np.int32) + 1
    terms[0] = 0
    shares = []
    for tokens in corpora:
        rows = np.sort(terms[_thinned(tokens)], axis=1)
        distinct = rows[np.diff(rows, axis=1, prepend=-1) > 0]
        shares.append(np.bincount(distinct, minlength=terms.max() + 1) / (len(rows) + 200))
    # A show's own subject is frequent in that show alone; a language's function words in half its corpora.
    share = np.median(shares, axis=0) if english else np.max(shares, axis=0) / 2
    np.maximum.at(share, terms, _SENTENCE_TOKENS * stated_frequencies(tokenizer))
    rarity = -np.log(share / _COMMON / 3 + 3e-3)
    return {"terms": terms * (share[terms] < _COMMON), "rarity": np.maximum(rarity, 0).astype(np.float32)}


def fit_cues(corpora: Sequence[np.ndarray], most: int, spread: int) -> np.ndarray:
    """Return the keys of the `most` phrases that are most frequent in each of `spread` corpora."""
    counted = [np.unique(phrase_keys(_thinned(tokens)), return_counts=True) for tokens in corpora]
    keys = np.unique(np.concatenate([found[counts > 1] for found, counts in counted]))
    shares = np.zeros((len(corpora), len(keys)), np.float32)
    for row, (found, counts), tokens in zip(shares, counted, corpora, strict=True):
        row[np.searchsorted(keys, found[counts > 1])] = counts[counts > 1] / (len(_thinned(tokens)) + 5000)
    score = np.sort(shares, axis=0)[-min(spread, len(corpora))] * (keys > 0)
    ranked = keys[np.argsort(-score, kind="stable")[: np.count_nonzero(score)]]
    return ranked[np.sort(np.unique(slots(ranked), return_index=True)[1])][:most]


def _thinned(tokens: np.ndarray) -> np.ndarray:
    return tokens[:: -(-len(tokens) // _SAMPLE)]
