"""Making a model's lexicon: its word vectors, how rare each term is, and which cue phrases recur."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import Stemmer
from safetensors.numpy import load_file
from sklearn.cluster import KMeans
from tokenizers import Tokenizer

from storyseg.document import Document
from storyseg.models.boundary.encoder import Encoder, open_tokenizer
from storyseg.models.boundary.lexicon import project
from storyseg.models.boundary.model import LEXICON, TOKENIZER
from storyseg.models.boundary.similarity import unit
from storyseg.models.boundary.tokens import WordPieces, phrase_keys, slots
from storyseg.outputs import write_atomic
from storyseg.training.boundary import distil
from storyseg.training.boundary.recipe import Recipe
from storyseg.weights.folder import write_arrays

_CUE_SPREAD = 3  # corpora in which an English cue phrase must recur, so that none is one show's own
_COMMON = 0.015  # a term in more of a corpus's sentences than this says nothing about the subject
_LANGUAGES = 20  # that share a multilingual vocabulary, in effect
_SENTENCE_TOKENS = 10
_SAMPLE = 60_000  # sentences of each corpus


def fit_lexicon(
    corpora: Sequence[Document], adverts: Document, recipe: Recipe, cache: Path, output: Path
) -> None:
    """Write the lexicon's files into `output`. `adverts` are those in the corpora."""
    name = recipe.encoder
    has_onnx = recipe.vectors == "encoder" or name.startswith("Xenova/") or Path(name, "onnx").is_dir()
    encoder = Encoder(name) if has_onnx else distil.TorchEncoder(name)
    tokenizer, old_ids = distil.smaller_vocabulary(encoder.tokenizer, recipe.vocabulary)
    tokens = list(map(WordPieces(tokenizer).rows, corpora))
    chosen = _even_sample([len(corpus) for corpus in corpora], recipe.table_sentences)
    sample = [corpus.texts[row] for corpus, rows in zip(corpora, chosen, strict=True) for row in rows]
    encoded = distil.cached_vectors(encoder, sample, cache)
    arrays = distil.fit_projection(encoded, recipe.dimensions)
    first, last = encoder.tokenizer.encode("").ids
    alone = encoder.encode_ids([[first, token, last] for token in old_ids])
    alone, targets = (project(v[:, 0], arrays["mean"][0], arrays["projection"][0]) for v in (alone, encoded))
    if recipe.common_directions:
        alone = distil.without_common(alone, recipe.common_directions)
    if recipe.vectors == "table":
        sample_tokens = np.concatenate([corpus[rows] for corpus, rows in zip(tokens, chosen, strict=True)])
        frequencies = stated_frequencies(tokenizer)
        arrays = distil.fit_table(alone, frequencies, sample_tokens, targets, recipe.table_steps)
        write_atomic(output / TOKENIZER, tokenizer.to_str())
    arrays |= _fit_cues(tokens, WordPieces(tokenizer), adverts, alone, recipe)
    write_arrays(output / LEXICON, arrays | fit_terms(tokenizer, tokens, recipe.english_only))


def refit_cues(corpora: Sequence[Document], adverts: Document, recipe: Recipe, folder: Path) -> None:
    """Give the lexicon in `folder` the cue phrases of these corpora. Its word table stays."""
    words, arrays = WordPieces(open_tokenizer(folder / TOKENIZER)), load_file(folder / LEXICON)
    vectors = unit(arrays["table"].astype(np.float32))
    write_arrays(
        folder / LEXICON, arrays | _fit_cues(list(map(words.rows, corpora)), words, adverts, vectors, recipe)
    )


def _fit_cues(
    corpora: list[np.ndarray], words: WordPieces, adverts: Document, vectors: np.ndarray, recipe: Recipe
) -> dict[str, np.ndarray]:
    """Parts of the adverts count as corpora, so that a phrase which recurs in all of them is kept."""
    spread = _CUE_SPREAD if recipe.english_only else 1
    if len(adverts) >= spread:
        corpora = corpora + np.array_split(words.rows(adverts), spread)
    classes = fit_classes(corpora, vectors, recipe.cue_tokens, recipe.cue_classes, spread)
    return {
        "classes": classes,
        "cues": fit_cue_phrases([classes[rows] for rows in corpora], recipe.cues, spread),
    }


def _even_sample(sizes: Sequence[int], total: int) -> list[np.ndarray]:
    """Take evenly spaced rows of each corpus, more from a large one but less than in proportion."""
    shares = np.sqrt(sizes) / np.sqrt(sizes).sum()
    return [
        np.linspace(0, size - 1, min(size, int(share * total) + 1)).astype(int)
        for size, share in zip(sizes, shares, strict=True)
    ]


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


def fit_cue_phrases(corpora: Sequence[np.ndarray], most: int, spread: int) -> np.ndarray:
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
