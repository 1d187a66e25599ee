"""BayesSeg (Eisenstein and Barzilay 2008): each story's words are Dirichlet-multinomial.

The stories and the prior are chosen in turn, each the best given the other. The original is told the
number of stories; here a penalty for each one decides it. Its cue phrases are left out.
"""

from dataclasses import dataclass
from functools import partial

from storyseg.decoding.constraints import Constraints
from storyseg.decoding.decode import RunScores
from storyseg.decoding.limits import Limits
from storyseg.decoding.runs import best_runs, story_penalty
from storyseg.document import Document
from storyseg.models.dirichlet import likeliest_prior, run_likelihoods
from storyseg.text.terms import extract_terms
from storyseg.transcript import Recording

FIRST_PRIOR = 0.2
ROUNDS = 5


@dataclass
class BayesSeg:
    penalty: float = 0.35
    name: str = "bayesseg"

    def score(self, document: Document, recording: Recording | None = None) -> RunScores:
        free = Constraints.of(Limits(), document)
        terms = extract_terms(document.texts)
        penalty, prior = story_penalty(self.penalty, len(document)), FIRST_PRIOR
        for _ in range(ROUNDS):
            scores = partial(run_likelihoods, terms, prior)
            starts = best_runs(scores, penalty, free)
            prior, used = likeliest_prior(terms.grouped(starts)), prior
            if prior == used:
                break
        # The prior is found without the limits, so that a detail multiplies the method's own choice.
        return RunScores(scores, penalty, starts)


def untrained() -> BayesSeg:
    return BayesSeg()
