"""What training learnt about each word of a language."""

from collections.abc import Mapping

import numpy as np

COLUMNS = (
    "rarity",  # log of one over the share of stories that have it
    "seen",  # titled stories that have it
    "titled",  # those of them whose title has it
    "capital",  # the share of its uses inside a sentence that have a capital
    "upper",  # the share that are all capitals
    "verb",  # how far its neighbours are those of a verb, not of a noun
    "head",  # how often it ends a phrase
    "cue",  # how often one of the next two words is in the title
    "role",
)
ENTRY = np.dtype([(name, np.float32) for name in COLUMNS])
_UNKNOWN = {"rarity": 11, "capital": 0.5, "verb": 0.1, "head": 0.5, "cue": 0.05, "role": -1}


class Lexicon:
    """`table` has a row of COLUMNS for each of the sorted `hashes`. Both are empty for most languages."""

    def __init__(self, hashes: np.ndarray | None = None, table: np.ndarray | None = None) -> None:
        self.hashes = np.zeros(0, np.uint32) if hashes is None else hashes
        self.table = np.zeros((0, len(COLUMNS)), np.float16) if table is None else table

    def __len__(self) -> int:
        return len(self.hashes)

    def look_up(self, keys: np.ndarray) -> np.ndarray:
        """Return an ENTRY for each hashed word. An unknown word has a role of -1."""
        rows = np.tile(np.array([_UNKNOWN.get(name, 0) for name in COLUMNS], np.float32), (len(keys), 1))
        if len(self):
            order = np.argsort(keys)  # sorted keys are found in half the time
            nearest = np.minimum(np.searchsorted(self.hashes, keys[order]), len(self) - 1)
            known = self.hashes[nearest] == keys[order]
            rows[order[known]] = self.table.take(nearest[known], axis=0)
        return rows.view(ENTRY)[:, 0]


Lexicons = Mapping[str, Lexicon]
