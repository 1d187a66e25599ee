"""Sentences as rows of token ids, blind to case and punctuation."""

import re
from array import array
from collections.abc import Sequence

import numpy as np
from tokenizers import Tokenizer

MAX_TOKENS = 64  # of a sentence: a longer one keeps its start and its end
TAIL = 6
PADDING = 0  # a special token in every vocabulary, so no word has it
_BREAK = -1
_MAX_CACHED = 300_000
_MAX_WORD = 400
_MARKS = re.compile(r"[!-/:-@\[-`{-¿\u2000-\u206f\u3001-\u303f\uff01-\uff0f\uff1a-\uff20\u060c\u061f\u0964]+")


class WordTokens(dict[str, bytes]):
    """Maps a word to its packed token ids, tokenising each distinct word once."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer

    def __missing__(self, word: str) -> bytes:
        if len(self) > _MAX_CACHED:
            self.clear()
        plain = _MARKS.sub(" ", word[:_MAX_WORD]).strip()
        ids = [_BREAK] if word == "\n" else self.tokenizer.encode(plain, add_special_tokens=False).ids
        self[word] = packed = array("i", ids).tobytes()
        return packed

    def rows(self, texts: Sequence[str]) -> np.ndarray:
        """Return sentences x MAX_TOKENS ids, padded on the right."""
        words = (" \n ".join(texts) + " \n").lower().split(" ")
        flat = np.frombuffer(b"".join(map(self.__getitem__, words)), np.int32)
        stops = np.flatnonzero(flat == _BREAK)
        starts = np.r_[0, stops[:-1] + 1]
        return clip_rows(flat, starts, stops - starts, MAX_TOKENS)


def clip_rows(flat: np.ndarray, starts: np.ndarray, sizes: np.ndarray, width: int) -> np.ndarray:
    """Lay runs of `flat` out as padded rows. One that is too long loses what precedes its last few."""
    columns = np.arange(width)
    at = starts[:, None] + columns
    at[:, -TAIL:] += np.maximum(sizes - width, 0)[:, None]
    return flat.take(at, mode="clip") * (columns < sizes[:, None])
