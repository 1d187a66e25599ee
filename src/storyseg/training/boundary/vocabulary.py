"""What the lexicon counts from the training text: how rare each term is, and which phrases recur."""

import json
from collections.abc import Sequence

import numpy as np
import Stemmer
from sklearn.cluster import KMeans
from tokenizers import Tokenizer

from storyseg.models.boundary.tokens import phrase_keys, slots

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
    spellings = [str(tokenizer.id_to_token(token)).lstrip("▁") for token in range(tokenizer.get_vocab_size())]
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


def fit_classes(
    corpora: Sequence[np.ndarray], vectors: np.ndarray, kept: int, classes: int, spread: int
) -> np.ndarray:
    """Let all but the `kept` most widespread tokens stand for a class of tokens with like `vectors`.

    One cue phrase then covers every reporter's name, or every city.
    """
    if not classes:
        return np.arange(len(vectors), dtype=np.int32)
    shares = [np.bincount(tokens.ravel(), minlength=len(vectors)) / len(tokens) for tokens in corpora]
    score = _widespread(np.array(shares), spread)
    own = np.argsort(-score, kind="stable")[:kept]
    weights = np.sqrt(np.mean(shares, axis=0)) + 1e-4
    weights[own] = 0
    labels = KMeans(classes, n_init=1, max_iter=20, random_state=0).fit_predict(
        vectors, sample_weight=weights
    )
    stand_ins = (len(vectors) + labels).astype(np.int32)
    stand_ins[own], stand_ins[0] = own, 0
    return stand_ins


def _widespread(shares: np.ndarray, spread: int) -> np.ndarray:
    """Return the share that each column reaches in at least `spread` of the rows."""
    return np.sort(shares, axis=0)[-min(spread, len(shares))]


def fit_cues(corpora: Sequence[np.ndarray], most: int, spread: int) -> np.ndarray:
    """Return the keys of the `most` phrases that are most frequent in each of `spread` corpora."""
    counted = [np.unique(phrase_keys(_thinned(tokens)), return_counts=True) for tokens in corpora]
    keys = np.unique(np.concatenate([found[counts > 1] for found, counts in counted]))
    shares = np.zeros((len(corpora), len(keys)), np.float32)
    for row, (found, counts), tokens in zip(shares, counted, corpora, strict=True):
        row[np.searchsorted(keys, found[counts > 1])] = counts[counts > 1] / (len(_thinned(tokens)) + 5000)
    score = _widespread(shares, spread) * (keys > 0)
    ranked = keys[np.argsort(-score, kind="stable")[: np.count_nonzero(score)]]
    return ranked[np.sort(np.unique(slots(ranked), return_index=True)[1])][:most]


def _thinned(tokens: np.ndarray) -> np.ndarray:
    return tokens[:: -(-len(tokens) // _SAMPLE)]
