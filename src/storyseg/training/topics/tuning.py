"""Choosing a decoder's settings on dev."""

import logging
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from storyseg.evaluation.metrics import Matches, count_matches
from storyseg.progress import progress
from storyseg.training.topics.material import Example
from storyseg.vocabulary import count_words

log = logging.getLogger(__name__)

TOLERANCES = (50, 10)  # words: the papers' measure, and one that breaks near ties


def choose(
    candidates: Sequence[dict[str, Any]],
    decoder: Callable[[Example], Callable[..., Sequence[int]]],
    corpora: Sequence[Sequence[Example]],
) -> dict[str, float]:
    """Return the settings with the best F1 within 50 words, in the mean over the corpora, and that F1.

    `decoder` does an example's costly work once, and returns what gives its starts for any candidate.
    """
    f1 = np.zeros((len(TOLERANCES), len(candidates)))
    with progress("Choosing on dev", sum(map(len, corpora))) as advance:
        for corpus in corpora:
            totals = np.full(f1.shape, Matches())
            for example in corpus:
                decode = decoder(example)
                word_at = np.cumsum([0, *(count_words(sentence.text) for sentence in example.sentences)])
                reference = word_at[example.starts[1:]].tolist()
                for index, candidate in enumerate(candidates):
                    found = word_at[decode(**candidate)[1:]].tolist()
                    totals[:, index] += [count_matches(reference, found, words) for words in TOLERANCES]
                advance(1)
            f1 += [[total.f1 / len(corpora) for total in row] for row in totals]
    # On a small dev set many tie. The middle one is the safest: the first lies at the edge of what works.
    worth = f1[0] + f1[1] / 100
    ties = np.flatnonzero(worth == worth.max())
    best, reached = candidates[ties[len(ties) // 2]], float(f1[0, ties[0]])
    log.info("F1 on dev is %.3f, with %s", reached, ", ".join(f"{key} {best[key]}" for key in best))
    return best | {"dev_f1": round(reached, 4)}


def steps(low: float, high: float, count: int) -> list[float]:
    """Return values that grow by a constant factor, to three digits."""
    return [float(f"{value:.3g}") for value in np.geomspace(low, high, count)]
