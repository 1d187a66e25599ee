"""What a model knows of words, and each sentence as read with it."""

from collections.abc import Mapping

import numpy as np
from tokenizers import Tokenizer

from storyseg.document import Document
from storyseg.models.boundary.encoder import Encoder
from storyseg.models.boundary.inputs import Reading, evidence
from storyseg.models.boundary.similarity import unit
from storyseg.models.boundary.tokens import CueIndex, WordPieces


class Lexicon:
    """Reads sentences with a word table or, given an encoder, with that.

    `arrays` holds `terms` (a token's stem, 0 for a common word), `rarity` (of a term), `classes`
    (what stands for a token in a cue phrase) and `cues`, and then either `table` and `scales`,
    or the encoder's `mean` and `projection`.
    """

    def __init__(
        self, tokenizer: Tokenizer, arrays: Mapping[str, np.ndarray], encoder: Encoder | None
    ) -> None:
        self.words, self.arrays, self.encoder = WordPieces(tokenizer), arrays, encoder
        self._cues = CueIndex(arrays["cues"])

    def read(self, document: Document, encoded: np.ndarray | None = None) -> Reading:
        """`encoded` is the encoder's output for these sentences, if it is at hand."""
        tokens = self.words.rows(document)
        sizes = np.count_nonzero(tokens, axis=1)
        if self.encoder is None:
            vectors = unit(self._sum_rows(tokens, sizes))[:, None]
        else:
            encoded = self.encoder.encode(document.texts) if encoded is None else encoded
            views = zip(
                encoded.transpose(1, 0, 2), self.arrays["mean"], self.arrays["projection"], strict=True
            )
            vectors = np.stack([project(*view) for view in views], axis=1)
        terms = self.arrays["terms"].take(tokens)
        return Reading(
            vectors, terms, self._cues.find(self.arrays["classes"].take(tokens)), evidence(document, sizes)
        )

    def _sum_rows(self, tokens: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """Add up each sentence's rows of the table, a position at a time, longest sentences first."""
        table, order = self.arrays["table"], np.argsort(-sizes)
        # Only the tokens that occur are scaled, once each, into a table that fits the processor's cache.
        occurs = np.zeros(len(table), bool)
        occurs[tokens] = True
        used = np.flatnonzero(occurs)
        rows = table.take(used, axis=0).astype(np.float32)
        rows *= self.arrays["scales"].take(used)[:, None]
        places = np.empty(len(table), np.intp)
        places[used] = np.arange(len(used))
        columns = tokens[order, : sizes.max()].T
        longer = len(sizes) - np.bincount(sizes).cumsum()[:-1]  # how many sentences reach each position
        sums = np.zeros((len(tokens), table.shape[1]), np.float32)
        for ids, live in zip(places.take(columns), longer.tolist(), strict=True):
            sums[:live] += rows.take(ids[:live], axis=0)
        return sums[np.argsort(order)]


def project(vectors: np.ndarray, mean: np.ndarray, projection: np.ndarray) -> np.ndarray:
    return unit((unit(vectors.astype(np.float32)) - mean) @ projection)
