"""Choosing a decoder's settings on dev."""

import logging
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from storyseg.evaluation.evaluate import TOLERANCE
from storyseg.evaluation.metrics import Matches, count_matches
from storyseg.progress import progress
from storyseg.text.words import count_words
from storyseg.training.topics.material import Example

log = logging.getLogger(__name__)
T = TypeVar("T")


def choose(
    candidates: Sequence[T],
    decoder: Callable[[Example], Callable[[T], Sequence[int]]],
    corpora: Sequence[Sequence[Example]],
) -> T:
    """Return the candidate with the best F1 within 50 words, in the mean over the corpora.

    `decoder` does an example's costly work once, and returns what gives its starts for any candidate.
    """
    f1 = np.zeros(len(candidates))
    with progress("Choosing on dev", sum(map(len, corpora))) as advance:
        for corpus in corpora:
            totals = [Matches()] * len(candidates)
            for example in corpus:
                decode = decoder(example)
                word_at = np.cumsum([0, *(count_words(sentence.text) for sentence in example.sentences)])
                reference = word_at[example.starts[1:]].tolist()
                for index, candidate in enumerate(candidates):
                    found = word_at[decode(candidate)[1:]].tolist()
                    totals[index] += count_matches(reference, found, TOLERANCE.amount)
                advance(1)
            f1 += [total.f1 / len(corpora) for total in totals]
    log.info("chose %s, with an F1 of %.3f on dev", candidates[f1.argmax()], f1.max())
    return candidates[f1.argmax()]


def steps(low: float, high: float, count: int) -> list[float]:
    """Return values that grow by a constant factor, to three digits."""
    return [float(f"{value:.3g}") for value in np.geomspace(low, high, count)]
