"""What names stories, and the choice of one by name."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from storyseg.decoding.decode import Scorer
from storyseg.errors import LimitError
from storyseg.llm.settings import LLM, LlmSettings
from storyseg.story import Story
from storyseg.weights.folder import BUNDLED

WRITTEN = "written"


class Heading(NamedTuple):
    """What a titler says of one story."""

    title: str = ""
    keywords: tuple[str, ...] = ()
    summary: str | None = None


class Titler(Protocol):
    """Names stories. It never moves a boundary."""

    def headings(self, stories: Sequence[Story]) -> list[Heading]:
        """Return a heading for each story of one programme. It is safe in threads."""
        ...


class QuickTitler:
    """Takes a title and keywords from each story's own words, with the bundled model. It has no summaries."""

    def headings(self, stories: Sequence[Story]) -> list[Heading]:
        from storyseg.titles.naming import name_stories

        names = iter(name_stories(story.sentences for story in stories if story.sentences))
        return [Heading(*next(names)) if story.sentences else Heading() for story in stories]


class NoTitler:
    """Leaves every title empty, and loads nothing."""

    def headings(self, stories: Sequence[Story]) -> list[Heading]:
        return [Heading()] * len(stories)


TITLERS: dict[str, type[Titler]] = {"quick": QuickTitler, "none": NoTitler}


def load_titler(name: str, llm: LlmSettings | None = None, scorer: Scorer | None = None) -> Titler:
    """Return a titler.

    Args:
        name: `quick`, `written`, `llm`, `none`, or a folder that `train` wrote for `written-titles`.
        llm: The endpoint, for `llm`.
        scorer: The language model that finds the boundaries, if one does: it has named most stories already.
    """
    if name == LLM:
        from storyseg.titles.llm import LlmTitler

        return LlmTitler(llm, scorer)
    if name in TITLERS:
        return TITLERS[name]()
    if name != WRITTEN and not os.path.isdir(name):
        choices = ", ".join([*TITLERS, WRITTEN, LLM])
        raise LimitError(f"{name!r} is not a way to make titles: choose one of {choices}, or name a folder")
    from storyseg.titles.written.titler import WrittenTitler

    return WrittenTitler(BUNDLED / WRITTEN if name == WRITTEN else Path(name))
