"""BayesSeg (Eisenstein and Barzilay 2008): each story's words are Dirichlet-multinomial.

The stories and the prior are chosen in turn, each the best given the other. The original is told the
number of stories; here a penalty for each one decides it. Its cue phrases are left out.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from storyseg.decoding.constraints import Constraints
from storyseg.decoding.limits import Limits
from storyseg.decoding.segments import best_segments, story_penalty
from storyseg.models.dirichlet import likeliest_prior, run_likelihoods
from storyseg.models.protocol import Prediction
from storyseg.text.terms import extract_terms
from storyseg.transcript import Recording, Sentence

FIRST_PRIOR = 0.2
ROUNDS = 5


@dataclass
class BayesSeg:
    penalty: float = 0.35
    name: str = "bayesseg"

    def predict(
        self, sentences: Sequence[Sentence], limits: Limits, recording: Recording | None = None
    ) -> Prediction:
        constraints, free = Constraints.of(limits, sentences), Constraints.of(Limits(), sentences)
        terms = extract_terms(sentence.text for sentence in sentences)
        penalty, prior = story_penalty(self.penalty, len(sentences)), FIRST_PRIOR
        for _ in range(ROUNDS):
            scores = partial(run_likelihoods, terms, prior)
            starts = best_segments(scores, penalty, free)
            prior, used = likeliest_prior(terms.grouped(starts)), prior
            if prior == used:
                break
        # The prior is found without the limits, so that a detail multiplies the method's own choice.
        return Prediction(starts if limits == free.limits else best_segments(scores, penalty, constraints))


def untrained() -> BayesSeg:
    return BayesSeg()
