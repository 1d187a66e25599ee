"""Sentences as rows of token ids, blind to case and punctuation, and the cue phrases in those rows.

A cue phrase is a run of one to three tokens near a sentence's start or end.
"""

import re
from functools import lru_cache
from itertools import chain

import numpy as np
from tokenizers import Tokenizer
from tokenizers.models import WordPiece

from storyseg.document import Document
from storyseg.vocabulary import ListColumn, lengths

MAX_TOKENS = 64  # of a sentence: a longer one keeps its start and its end
TAIL = 6
PADDING = 0  # a special token in every vocabulary, so no word has it
PHRASE_TOKENS = 20  # of a sentence, in which cue phrases are looked for
_MAX_WORD = 400
_CACHED_PARTS, _MAX_CACHED_WORD = 2**16, 30
_MARKS = re.compile(r"[!-/:-@\[-`{-¿\u2000-\u206f\u3001-\u303f\uff01-\uff0f\uff1a-\uff20\u060c\u061f\u0964]+")
_SLOT_BITS = 18
_EDGE = 2**20  # stands before the first token and after the last
_MIX = np.uint32(2654435761)


class WordPieces:
    """A tokenizer as a column of the vocabulary."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self._column = ListColumn(self._fill)
        self._model = tokenizer.model if isinstance(tokenizer.model, WordPiece) else None
        self._of_part = lru_cache(_CACHED_PARTS)(self._split)

    def rows(self, document: Document) -> np.ndarray:
        """Return sentences x MAX_TOKENS ids, padded on the right."""
        tokens, starts = document.words.expand(self._column)
        return clip_rows(np.append(tokens, PADDING), starts[:-1], np.diff(starts), MAX_TOKENS)

    def _fill(self, spellings: list[str]) -> tuple[np.ndarray, np.ndarray]:
        pieces = list(map(self._of_spelling, spellings))
        return np.fromiter(chain.from_iterable(pieces), np.intp), lengths(pieces)

    def _of_spelling(self, spelling: str) -> tuple[int, ...]:
        """Spellings that differ only in case and marks share the pieces of their parts, as "don" and "t"."""
        word = spelling.lower()[:_MAX_WORD].rstrip(".,?")  # which spares most words the search for marks
        of_part = self._of_part if len(word) <= _MAX_CACHED_WORD else self._split
        if word.isascii() and word.isalnum():
            return of_part(word)
        return sum(map(of_part, _MARKS.sub(" ", word).strip().split(" ")), ())

    def _split(self, part: str) -> tuple[int, ...]:
        if self._model and part.isascii() and part.isalnum():  # five times faster, with nothing to normalise
            return tuple([token.id for token in self._model.tokenize(part)])
        return tuple(self.tokenizer.encode([part], is_pretokenized=True, add_special_tokens=False).ids)


def clip_rows(flat: np.ndarray, starts: np.ndarray, sizes: np.ndarray, width: int) -> np.ndarray:
    """Lay runs of `flat` out as padded rows. One that is too long loses what precedes its last few."""
    columns = np.arange(width)
    at = starts[:, None] + columns
    at[:, -TAIL:] += np.maximum(sizes - width, 0)[:, None]
    return flat.take(at, mode="clip") * (columns < sizes[:, None])


def phrase_keys(tokens: np.ndarray) -> np.ndarray:
    """Return a hash of each phrase of each row, and 0 where the sentence has ended."""
    count, sizes = len(tokens), np.count_nonzero(tokens, axis=1)
    edged = np.zeros((PHRASE_TOKENS + 2, count), np.uint32)  # a row per position, as long rows are quicker
    edged[1:-1] = clip_rows(tokens.ravel(), np.arange(count) * tokens.shape[1], sizes, PHRASE_TOKENS).T
    edged[0] = edged[np.minimum(sizes, PHRASE_TOKENS) + 1, np.arange(count)] = _EDGE
    present = edged != PADDING
    ones = edged * _MIX
    twos = (_spread(ones[:-1]) + edged[1:]) * _MIX
    threes = (_spread(twos[:-1]) + edged[2:]) * _MIX
    return np.concatenate([ones[1:-1] * present[2:], twos * present[1:], threes * present[2:]]).T


def _spread(keys: np.ndarray) -> np.ndarray:
    return keys ^ (keys >> 15)


def slots(keys: np.ndarray) -> np.ndarray:
    return keys >> (32 - _SLOT_BITS)


class CueIndex:
    """Numbers the known phrases from 1. No two of `keys` share a slot."""

    def __init__(self, keys: np.ndarray) -> None:
        self._keys = np.r_[np.uint32(0), keys]
        self._numbers = np.zeros(2**_SLOT_BITS, np.min_scalar_type(len(keys)))
        self._numbers[slots(keys)] = np.arange(1, len(keys) + 1)

    def find(self, tokens: np.ndarray) -> np.ndarray:
        keys = phrase_keys(tokens).T
        numbers = self._numbers.take(slots(keys))
        return (numbers * (self._keys.take(numbers) == keys)).T.astype(np.int32, order="C")
