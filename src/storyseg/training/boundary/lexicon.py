"""Making a model's lexicon, and reading the pool with it."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from storyseg.document import Document
from storyseg.models.boundary.encoder import Encoder
from storyseg.models.boundary.lexicon import Lexicon, Reading, project
from storyseg.models.boundary.model import LEXICON, TOKENIZER
from storyseg.models.boundary.tokens import WordPieces
from storyseg.outputs import write_atomic
from storyseg.training.boundary.pool import Pool
from storyseg.training.boundary.recipe import Recipe
from storyseg.training.boundary.table import fit_projection, fit_table, without_common
from storyseg.training.boundary.teacher_encoder import TorchEncoder, smaller_vocabulary
from storyseg.training.boundary.vector_cache import cached_vectors
from storyseg.training.boundary.vocabulary import fit_classes, fit_cues, fit_terms, stated_frequencies
from storyseg.weights.folder import write_arrays

_CUE_SPREAD = 3  # corpora in which an English cue phrase must recur, so that none is one show's own


def copy_lexicon(source: Path, output: Path) -> None:
    for name in (TOKENIZER, LEXICON):
        if (source / name).exists():
            shutil.copyfile(source / name, output / name)


def fit_lexicon(pool: Pool, recipe: Recipe, cache: Path, output: Path) -> None:
    """Write the lexicon's files into `output`."""
    has_onnx = (
        recipe.vectors == "encoder"
        or recipe.encoder.startswith("Xenova/")
        or Path(recipe.encoder, "onnx").is_dir()
    )
    encoder = (Encoder if has_onnx else TorchEncoder)(recipe.encoder)
    tokenizer, old_ids = smaller_vocabulary(encoder.tokenizer, recipe.vocabulary)
    shelves = [shelf for (_, bare), shelf in pool.shelves.items() if not bare]
    texts = [[pool.sentences[row].text for rows in shelf.programmes for row in rows] for shelf in shelves]
    tokens = list(map(WordPieces(tokenizer).rows, map(Document.of_texts, texts)))
    chosen = _even_sample([len(corpus) for corpus in texts], recipe.table_sentences)
    sample = [corpus[row] for corpus, rows in zip(texts, chosen, strict=True) for row in rows]
    encoded = cached_vectors(encoder, sample, cache)
    arrays = fit_projection(encoded, recipe.dimensions)
    first, last = encoder.tokenizer.encode("").ids
    alone = encoder.encode_ids([[first, token, last] for token in old_ids])
    alone, targets = (project(v[:, 0], arrays["mean"][0], arrays["projection"][0]) for v in (alone, encoded))
    if recipe.common_directions:
        alone = without_common(alone, recipe.common_directions)
    if recipe.vectors == "table":
        sample_tokens = np.concatenate([corpus[rows] for corpus, rows in zip(tokens, chosen, strict=True)])
        arrays = fit_table(alone, stated_frequencies(tokenizer), sample_tokens, targets, recipe.table_steps)
        write_atomic(output / TOKENIZER, tokenizer.to_str())
    spread = _CUE_SPREAD if recipe.english_only else 1
    classes = fit_classes(tokens, alone, recipe.cue_tokens, recipe.cue_classes, spread)
    arrays |= {"classes": classes, "cues": fit_cues([classes[rows] for rows in tokens], recipe.cues, spread)}
    write_arrays(output / LEXICON, arrays | fit_terms(tokenizer, tokens, recipe.english_only))


def _even_sample(sizes: Sequence[int], total: int) -> list[np.ndarray]:
    """Take evenly spaced rows of each corpus, more from a large one but less than in proportion."""
    shares = np.sqrt(sizes) / np.sqrt(sizes).sum()
    return [
        np.linspace(0, size - 1, min(size, int(share * total) + 1)).astype(int)
        for size, share in zip(sizes, shares, strict=True)
    ]


def read_pool(pool: Pool, lexicon: Lexicon, cache: Path) -> Reading:
    """Return a row for each of the pool's sentences."""
    texts = [sentence.text for sentence in pool.sentences]
    encoded = cached_vectors(lexicon.encoder, texts, cache) if lexicon.encoder else None
    readings = []
    for rows in pool.programmes:
        span = slice(rows.start, rows.stop)
        reading = lexicon.read(Document.of(pool.sentences[span]), None if encoded is None else encoded[span])
        readings.append(reading._replace(vectors=reading.vectors.astype(np.float16)))
    return Reading(*map(np.concatenate, zip(*readings, strict=True)))
