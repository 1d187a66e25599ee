"""A language model as a titler."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from storyseg.decoding.decode import Scorer
from storyseg.document import Document, concatenate
from storyseg.llm.answers import Description
from storyseg.llm.descriptions import describe
from storyseg.llm.model import LanguageModel
from storyseg.llm.settings import LlmSettings
from storyseg.models.llm import LlmScorer
from storyseg.story import Story
from storyseg.titles.label_cues import Titles, cues_of
from storyseg.titles.titler import Heading, QuickTitler

log = logging.getLogger(__name__)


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
        spoken = [index for index, story in enumerate(stories) if story.sentences]
        found = self._known(stories, spoken)
        # Typed titles stay in a request that is made anyway, so that the cache may hold its answer.
        unknown = [index for index in spoken if index not in found]
        if any("title" not in stories[index].edited for index in unknown):
            found |= self._asked(stories, unknown)
        headings = QuickTitler().headings(stories)
        language = _programme(stories).language.code
        for index, description in found.items():
            title = _translated_label(description.title, language)
            headings[index] = Heading(title, headings[index].keywords, description.summary or None)
        return headings

    def with_summaries(self, stories: Sequence[Story]) -> list[Story]:
        """Return a programme's stories, with a summary for those that needed no title, such as an intro."""
        wanted = [
            index
            for index, story in enumerate(stories)
            if story.sentences and not story.summary and "summary" not in story.edited
        ]
        found = {index: known for index, known in self._known(stories, wanted).items() if known.summary}
        if unknown := [index for index in wanted if index not in found]:
            found |= self._asked(stories, unknown)
        if lacking := sum(not description.summary for description in found.values()):
            log.warning("the language model left %d of the summaries to be extracts", lacking)
        return [
            replace(story, summary=found[index].summary or None) if index in found else story
            for index, story in enumerate(stories)
        ]

    def _known(self, stories: Sequence[Story], indices: Sequence[int]) -> dict[int, Description]:
        """Return the descriptions that came with the boundaries."""
        if self._scorer is None:
            return {}
        known = {index: self._scorer.description_of(stories[index].sentences) for index in indices}
        return {index: description for index, description in known.items() if description}

    def _asked(self, stories: Sequence[Story], indices: Sequence[int]) -> dict[int, Description]:
        texts = {index: stories[index].sentences for index in indices}
        return describe(self._model, _programme(stories), texts, len(stories))


def _programme(stories: Sequence[Story]) -> Document:
    """Return the text that tells the language, which one story may be too short or too foreign to tell."""
    return concatenate([story.sentences for story in stories]).whole


def _translated_label(title: str, language: str) -> str:
    """Put a label into the programme's language: the model is shown only the English ones."""
    english, own = Titles(), cues_of(language).titles
    if title.startswith(sponsor := english.sponsor + english.colon):
        return own.sponsor + own.colon + title.removeprefix(sponsor)
    labels = {english.intro: own.intro, english.outro: own.outro, english.sponsor: own.sponsor}
    return labels.get(title, title)
