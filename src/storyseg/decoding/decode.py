"""What a model gives, and the one decoder that turns it into stories within the user's limits."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from storyseg.decoding.agenda import AgendaScores, place_items, with_items
from storyseg.decoding.gaps import choose_starts
from storyseg.decoding.limits import Constraints, Limits
from storyseg.decoding.runs import RunScorer, best_runs
from storyseg.document import Document
from storyseg.story import KINDS, Kind, Result, Story, slices
from storyseg.transcript import Recording

_SHORTEST_VOTE, _EVEN_VOTE = 15, 50  # words: from _EVEN_VOTE on, the kind with the most votes wins
_CHOSEN, _PASSED_OVER = 0.6, 0.005  # the chance of a start, by what a model without probabilities says


@dataclass(frozen=True)
class GapScores:
    """A score for the gap before each sentence, on its own. Each array has a row per sentence."""

    gains: np.ndarray  # positive where the model wants a story to start
    probabilities: np.ndarray | None = None  # that a story starts on that very sentence
    confidences: np.ndarray | None = None  # that one starts near it; by default the probabilities
    kinds: np.ndarray | None = None  # the probability of each of KINDS
    model: str = ""  # the model that ran, if the scorer passed the text on to another
    guesses: np.ndarray | None = None  # rough `probabilities` that place an agenda and are never reported
    stated_kinds: np.ndarray | None = None  # in place of `kinds`, an index into KINDS that is taken as it is


@dataclass(frozen=True)
class RunScores:
    """A score for each run of sentences as one story."""

    score: RunScorer
    penalty: float  # for each story
    best: Sequence[int] | None = None  # the best starts under no limit, if the model has found them anyway


Scores = GapScores | RunScores


class Scorer(Protocol):
    """A model. It knows nothing of limits, and is safe in threads."""

    name: str

    def score(self, document: Document, recording: Recording | None = None) -> Scores:
        """Score the places where a story could start, in a document of one sentence or more."""
        ...


def best_starts(scores: Scores, constraints: Constraints) -> list[int]:
    """Return the first sentence of each story, or raise `LimitError` if no stories meet the limits."""
    if isinstance(scores, GapScores):
        return choose_starts(scores.gains, constraints)
    if scores.best is not None and constraints.limits.detail == 1:
        keeps_marks = set(constraints.marked.tolist()) <= set(scores.best)
        if keeps_marks and constraints.allow(scores.best):
            return list(scores.best)
    return best_runs(scores.score, scores.penalty, constraints)


def start_probabilities(scores: Scores, document: Document) -> np.ndarray:
    """Return the chance that a story starts on each sentence. A model without one is taken at its word."""
    if isinstance(scores, GapScores) and scores.probabilities is not None:
        return scores.probabilities.astype(float)
    if isinstance(scores, GapScores) and scores.guesses is not None:
        return scores.guesses
    probabilities = np.full(len(document), _PASSED_OVER)
    probabilities[best_starts(scores, Constraints.of(Limits(), document))] = _CHOSEN
    return probabilities


def decode(scores: Scores, constraints: Constraints, agenda: AgendaScores | None = None) -> Result:
    """Return the best stories that the constraints allow. Only the items of an agenda have titles."""
    document = constraints.document
    placed = place_items(agenda, start_probabilities(scores, document), constraints) if agenda else None
    starts = placed.starts if placed else best_starts(scores, constraints)
    probabilities: np.ndarray | None = None
    confidences: list[float | None] = [None] * len(starts)
    kinds, model = list(KINDS[:1]) * len(starts), ""
    if isinstance(scores, GapScores):
        model = scores.model
        if scores.probabilities is not None:
            probabilities = np.r_[1.0, scores.probabilities[1:].astype(float).round(4)]
            confidences = (probabilities if scores.confidences is None else scores.confidences)[
                starts
            ].tolist()
        if scores.kinds is not None:
            kinds = story_kinds(scores.kinds, document.word_counts, starts)
        if scores.stated_kinds is not None:
            words = np.eye(len(KINDS))[scores.stated_kinds] * document.word_counts[:, None]
            kinds = [KINDS[index] for index in np.add.reduceat(words, starts).argmax(axis=1)]
    document = document.with_fields(probability=probabilities)
    stories = tuple(
        Story.of(sentences, confidence=confidence, kind=kind)
        for sentences, confidence, kind in zip(slices(document, starts), confidences, kinds, strict=True)
    )
    result = Result(stories, model=model)
    return with_items(result, agenda.titles, placed) if agenda else result


def story_kinds(kinds: np.ndarray, words: np.ndarray, starts: Sequence[int]) -> list[Kind]:
    """Let each story's words vote. In a short segment, the network leans to `story`."""
    votes = np.add.reduceat(kinds * words[:, None], starts)
    sizes, others = votes.sum(axis=1), votes[:, 1:]
    is_story = votes[:, 0] * sizes.clip(_SHORTEST_VOTE, _EVEN_VOTE) > _EVEN_VOTE * others.max(axis=1)
    return [KINDS[index] for index in np.where(is_story, 0, 1 + others.argmax(axis=1))]
