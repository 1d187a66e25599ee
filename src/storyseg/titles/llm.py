"""A language model as a titler."""

from collections.abc import Sequence
from typing import cast

from storyseg.decoding.decode import Scorer
from storyseg.llm.descriptions import describe
from storyseg.llm.model import LanguageModel
from storyseg.llm.settings import LlmSettings
from storyseg.models.llm import LlmScorer
from storyseg.story import Story
from storyseg.titles.titler import Heading, QuickTitler


class LlmTitler:
    """Has a language model write titles and summaries. Keywords are the quick titler's.

    Args:
        settings: The endpoint. By default it is that of `scorer`, or else the environment names it.
        scorer: What finds the boundaries. If it is the same model, its titles stay wherever they still fit.
    """

    def __init__(self, settings: LlmSettings | None = None, scorer: Scorer | None = None) -> None:
        same = isinstance(scorer, LlmScorer) and settings in (None, scorer.model.settings)
        self._scorer = cast(LlmScorer, scorer) if same else None
        self._model = self._scorer.model if self._scorer else LanguageModel(settings)

    def headings(self, stories: Sequence[Story]) -> list[Heading]:
        spoken = {index: story.sentences for index, story in enumerate(stories) if story.sentences}
        known = {
            index: self._scorer and self._scorer.description_of(story) for index, story in spoken.items()
        }
        found = {index: description for index, description in known.items() if description}
        if unknown := {index: story for index, story in spoken.items() if index not in found}:
            found |= describe(self._model, unknown, len(stories))
        headings = QuickTitler().headings(stories)
        for index, description in found.items():
            headings[index] = Heading(
                description.title, headings[index].keywords, description.summary or None
            )
        return headings
