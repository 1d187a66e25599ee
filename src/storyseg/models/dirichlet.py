"""The Dirichlet-multinomial likelihood of a story's words, which BayesSeg and the dd-CRP share.

With a symmetric prior `a` over `V` terms, `n` words with counts `c` have the log probability
`sum(rising(a)[c]) - rising(V * a)[n]`.
"""

import numpy as np

from storyseg.models.bands import repeats, sum_runs
from storyseg.text.terms import Terms

_PRIORS = np.geomspace(1e-4, 10, 101)


def rising(base: float, most: int) -> np.ndarray:
    """Return `log Γ(base + n) - log Γ(base)` for each `n` from 0 to `most`."""
    return np.r_[0, np.cumsum(np.log(base + np.arange(most)))]


def run_likelihoods(terms: Terms, prior: float, width: int) -> np.ndarray:
    """Return the band of the log likelihood of each run of sentences."""
    bags, size = terms.counts(), len(terms)
    table = rising(prior, np.bincount(terms.ids, minlength=1).max())
    band = np.zeros((size, width))
    added, seen = table[bags.values], np.zeros_like(bags.values)
    band[:, 0] = np.bincount(bags.rows, added, size)
    # A word grows likelier each time the run reaches back to another sentence that has it.
    for later, earlier, distance in repeats(bags, width):
        seen[later] += bags.values[earlier]
        now = table[seen[later] + bags.values[later]] - table[seen[later]]
        np.add.at(band.ravel(), bags.rows[later] * width + distance, now - added[later])
        added[later] = now
    sum_runs(band)
    norms = rising(prior * len(terms.names), len(terms.ids))
    for back in range(min(width, size)):
        band[back:, back] -= norms[terms.offsets[back + 1 :] - terms.offsets[: size - back]]
    return band


def likeliest_prior(stories: Terms) -> float:
    """Return the prior, of a fine grid, under which these stories are likeliest."""
    counts = np.bincount(stories.counts().values, minlength=1)
    lengths = np.bincount(stories.lengths)
    likelihoods = [
        counts @ rising(prior, len(counts) - 1)
        - lengths @ rising(prior * len(stories.names), len(lengths) - 1)
        for prior in _PRIORS
    ]
    return float(_PRIORS[np.argmax(likelihoods)])
