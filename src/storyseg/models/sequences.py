"""Each sentence's words or acoustic frames, as a recurrent layer takes them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from storyseg.text.terms import Terms

POOLINGS = ("mean", "last")
_STEPS_AT_ONCE = 65_536


@dataclass(frozen=True)
class Sequences:
    """Sentence `i` has the steps `values[starts[i] : starts[i] + lengths[i]]`, and may have none."""

    values: np.ndarray
    starts: np.ndarray
    lengths: np.ndarray

    @classmethod
    def of_terms(cls, terms: Terms) -> "Sequences":
        return cls(terms.ids, terms.offsets[:-1], terms.lengths)

    @classmethod
    def of_arrays(cls, arrays: list[np.ndarray]) -> "Sequences":
        lengths = np.array([len(array) for array in arrays])
        return cls(np.concatenate(arrays, dtype=np.float32), np.cumsum(lengths) - lengths, lengths)

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, sentences: np.ndarray | slice) -> "Sequences":
        return Sequences(self.values, self.starts[sentences], self.lengths[sentences])

    def firsts(self) -> np.ndarray:
        """Return each sentence's first step, or zeros."""
        rows = np.zeros((len(self), self.values.shape[1]), np.float32)
        rows[self.lengths > 0] = self.values[self.starts[self.lengths > 0]]
        return rows

    def padded(self, pooling: str) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Yield sentences of like length, their steps (steps by sentences), and the weights of the steps.

        The weights are the λ of Tsunoo et al., equations 4 and 10: even, or all on the last step.
        """
        waiting = np.argsort(-self.lengths, kind="stable")[: np.count_nonzero(self.lengths)]
        while len(waiting):
            longest = self.lengths[waiting[0]]
            rows = waiting[: max(_STEPS_AT_ONCE // longest, 1)]
            rows = rows[2 * self.lengths[rows] > longest]
            waiting, steps, last = waiting[len(rows) :], np.arange(longest)[:, None], self.lengths[rows] - 1
            weights = (steps <= last) / (last + 1) if pooling == "mean" else steps == last
            yield rows, self.values[self.starts[rows] + np.minimum(steps, last)], weights.astype(np.float32)
