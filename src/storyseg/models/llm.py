"""A language model as a scorer of boundaries."""

import threading
from collections.abc import Callable

import numpy as np

from storyseg.decoding.decode import GapScores, Scorer, start_probabilities
from storyseg.document import Document
from storyseg.llm.answers import Description
from storyseg.llm.chapters import MAX_STRENGTH, Outline, find_chapters
from storyseg.llm.model import LanguageModel
from storyseg.story import KINDS
from storyseg.transcript import Recording
from storyseg.vocabulary import edges

_NEAR = 150  # words from a named start, within which another would leave a scrap
# What an agenda is told of each place, chosen on dev. The last scales the tie-breaker's probability.
_CHAPTER, _RUNNER_UP, _UNNAMED = 0.9, 0.2, 0.2


class LlmScorer:
    """Ranks the model's chapters above 0, its runners-up between 0 and -1, and every other place below.

    It gives no probabilities: a strength orders the starts, but is not calibrated.

    Args:
        model: Names the chapters and runners-up.
        tie_breaker: Opens a model that orders the places `model` ranks alike, for a limit to choose from.
    """

    def __init__(self, model: LanguageModel, tie_breaker: Callable[[], Scorer]) -> None:
        self.name, self.model, self._tie_breaker = f"llm:{model.settings.model}", model, tie_breaker
        self._last = threading.local()  # the document that a thread scored last, and its descriptions

    def score(self, document: Document, recording: Recording | None = None) -> GapScores:
        outline = find_chapters(self.model, document)
        self._last.document, self._last.descriptions = document, outline.descriptions
        kinds = np.zeros(len(document), int)
        for start, chapter in sorted(outline.chapters.items()):
            kinds[start:] = KINDS.index(chapter.kind)
        ties = self._tie_breaker().score(document)
        assert isinstance(ties, GapScores)
        guesses = _UNNAMED * start_probabilities(ties, document)
        guesses[list(outline.runners_up)], guesses[list(outline.chapters)] = _RUNNER_UP, _CHAPTER
        gains = _gains(document, outline, ties.gains.astype(float))
        return GapScores(gains, guesses=guesses, stated_kinds=kinds)

    def description_of(self, story: Document) -> Description | None:
        """Return what the model said of a story that this thread has just scored, if it is a chapter.

        One sentence more or less can be the denial of the rest.
        """
        scored, whole = getattr(self._last, "document", None), story.whole
        if scored is None or scored.text != whole.text or not np.array_equal(scored.offsets, whole.offsets):
            return None
        return self._last.descriptions.get(story.range)


def _gains(document: Document, outline: Outline, ties: np.ndarray) -> np.ndarray:
    ties = (ties - ties.min()) / (np.ptp(ties) + 1e-6)  # from 0 to under 1
    bounds = edges(document.word_counts)
    named = bounds[sorted({0, *outline.chapters, *outline.runners_up, len(document)})]
    after = named.searchsorted(bounds[:-1], "right")
    distances = np.minimum(bounds[:-1] - named[after - 1], named[after] - bounds[:-1])
    gains = -2 + ties * np.minimum(distances / _NEAR, 1)
    for start, strength in outline.runners_up.items():
        gains[start] = -1 + (strength + ties[start]) / (2 * MAX_STRENGTH + 1)
    for start, chapter in outline.chapters.items():
        gains[start] = (chapter.strength + ties[start]) / (MAX_STRENGTH + 1)
    return gains
