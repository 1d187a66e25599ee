"""What every model does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from storyseg.decoding.limits import Limits
from storyseg.story import Kind
from storyseg.transcript import Recording, Sentence


@dataclass(frozen=True)
class Prediction:
    starts: Sequence[int]  # each story's first sentence, from 0 upwards
    probabilities: np.ndarray | None = None  # for each sentence, that a story starts on it
    confidences: Sequence[float] | None = None  # for each story; by default its first probability
    kinds: Sequence[Kind] | None = None  # for each story


class Model(Protocol):
    name: str

    def predict(
        self, sentences: Sequence[Sentence], limits: Limits, recording: Recording | None = None
    ) -> Prediction:
        """Cut one or more sentences into stories that meet `limits`, or raise `LimitError`."""
        ...
