"""BayesSeg and the dd-CRP, two baselines of Yu et al. (2016), section 3.4.

In both, a story's words are Dirichlet-multinomial. With a symmetric prior `a` over `V` terms, `n` words with
counts `c` have the log probability `sum(rising(a)[c]) - rising(V * a)[n]`.
"""

import math
import random
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from storyseg.decoding.decode import GapScores, RunScores, best_starts
from storyseg.decoding.limits import Constraints, Limits
from storyseg.decoding.runs import story_penalty
from storyseg.document import Document
from storyseg.papers.bands import repeats, sum_runs
from storyseg.papers.common import chunks
from storyseg.papers.terms import Terms, extract_terms
from storyseg.transcript import Recording

_FIRST_PRIOR, _PRIORS, _ROUNDS = 0.2, np.geomspace(1e-4, 10, 101), 5  # of BayesSeg's search
# The dd-CRP samples a longer input in windows: over all its terms, the prior would favour one vast table.
_WINDOW, _MARGIN = 1000, 50  # sentences

Counts = dict[int, int]


def rising(base: float, most: int) -> np.ndarray:
    """Return `log Γ(base + n) - log Γ(base)` for each `n` from 0 to `most`."""
    return np.r_[0, np.cumsum(np.log(base + np.arange(most)))]


@dataclass
class BayesSeg:
    """Eisenstein and Barzilay (2008): the stories and the prior are chosen in turn, each given the other.

    The original is told the number of stories; here a penalty per story decides it. Its cue phrases are
    left out.
    """

    penalty: float = 0.35
    name: str = "bayesseg"

    def score(self, document: Document, recording: Recording | None = None) -> RunScores:
        # The prior is found without the user's limits, so that a detail multiplies the method's own choice.
        free, terms = Constraints.of(Limits(), document), extract_terms(document)
        penalty, prior = story_penalty(self.penalty, len(document)), _FIRST_PRIOR
        for _ in range(_ROUNDS):
            likelihoods = partial(run_likelihoods, terms, prior)
            starts = best_starts(RunScores(likelihoods, penalty), free)
            prior, used = likeliest_prior(terms.grouped(starts)), prior
            if prior == used:
                break
        return RunScores(likelihoods, penalty, starts)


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


@dataclass
class DdCrp:
    """The distance dependent Chinese restaurant process (Yang, Xie and Zhou 2014).

    Each sentence links to itself or to an earlier one, the nearer the likelier, and linked sentences share
    a table. A story starts where a sentence links to itself. The original links blocks of a fixed size;
    sentences let a cut fall where a story can start.
    """

    prior: float = 0.3
    self_link: float = 0.05  # the weight of opening a table, where the sentence before has 1
    decay: float = 1.0  # sentences over which a link's weight falls by e
    reach: int = 3  # the longest link
    sweeps: int = 30  # of which the first third is discarded
    threshold: float = 0.35
    name: str = "ddcrp"

    def score(self, document: Document, recording: Recording | None = None) -> GapScores:
        opening, log_odds = found = np.zeros((2, len(document)))
        for part in chunks(len(document), _WINDOW):
            first = max(min(part.start - _MARGIN, len(document) - _WINDOW), 0)
            terms = extract_terms(document[first : part.stop + _MARGIN])
            found[:, part] = np.array(self.sample(terms))[:, part.start - first : part.stop - first]
        gains = opening - self.threshold + 1e-6 * log_odds  # the odds rank those that are all but certain
        return GapScores(gains, opening)

    def sample(self, terms: Terms) -> tuple[np.ndarray, np.ndarray]:
        """Return the posterior probability that each sentence links to itself, and its mean log odds."""
        restaurant = Restaurant(terms, self.prior, self.self_link, self.decay, self.reach)
        log_odds = np.array([restaurant.sweep() for _ in range(self.sweeps)][self.sweeps // 3 :])
        return (1 + np.tanh(log_odds / 2)).mean(axis=0) / 2, log_odds.mean(axis=0)


class Restaurant:
    """The links of one programme, and the Gibbs sampler over them."""

    def __init__(self, terms: Terms, prior: float, self_link: float, decay: float, reach: int) -> None:
        bags = terms.counts()
        entries = list(zip(bags.columns.tolist(), bags.values.tolist(), strict=True))
        edges = np.searchsorted(bags.rows, np.arange(len(terms) + 1)).tolist()
        self.sentences = [dict(entries[start:stop]) for start, stop in pairwise(edges)]
        self.links = list(range(len(terms)))
        self._word = rising(prior, len(terms.ids)).tolist()
        self._norm = rising(prior * len(terms.names), len(terms.ids)).tolist()
        self._link_priors = [math.log(self_link), *(-distance / decay for distance in range(reach))]
        self._random = random.Random(0)

    def sweep(self) -> list[float]:
        """Draw each link anew, and return the log odds that each one had of opening a table."""
        # Links point back, so all that hangs from a sentence is unchanged until the sweep reaches it.
        branches = [dict(counts) for counts in self.sentences]
        for index, link in reversed(list(enumerate(self.links))):
            if link != index:
                _move(branches[index], branches[link], 1)
        tables: list[Counts] = []  # of each sentence that the sweep has passed
        opening = []
        for index, branch in enumerate(branches):
            if self.links[index] != index:
                _move(branch, tables[self.links[index]], -1)
            near = tables[: -len(self._link_priors) : -1]
            gains = {key: self._gain(branch, table) for key, table in {id(t): t for t in near}.items()}
            scores = [self._link_priors[0]]
            scores += [prior + gains[id(t)] for prior, t in zip(self._link_priors[1:], near, strict=False)]
            top = max(scores)
            weights = [math.exp(score - top) for score in scores]
            opening.append(scores[0] - top - math.log(sum(weights[1:]) + 1e-300))
            (distance,) = self._random.choices(range(len(weights)), weights)
            self.links[index] = index - distance
            tables.append(near[distance - 1] if distance else branch)
            if distance:
                _move(branch, tables[index], 1)
        return opening

    def _gain(self, first: Counts, second: Counts) -> float:
        """Return the log of how much likelier two sets of words are at one table than at two."""
        word, norm, sizes = self._word, self._norm, (sum(first.values()), sum(second.values()))
        gain = norm[sizes[0]] + norm[sizes[1]] - norm[sum(sizes)]
        for term in first.keys() & second.keys():
            one, other = first[term], second[term]
            gain += word[one + other] - word[one] - word[other]
        return gain


def _move(counts: Counts, table: Counts, sign: int) -> None:
    for term, count in counts.items():
        table[term] = table.get(term, 0) + sign * count
