"""What names stories, and the choice of one by name."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from storyseg.errors import LimitError
from storyseg.story import Story


class Heading(NamedTuple):
    title: str = ""
    keywords: tuple[str, ...] = ()
    summary: str | None = None


class Titler(Protocol):
    def headings(self, stories: Sequence[Story]) -> list[Heading]:
        """Return a heading for each story of one programme. It is safe in threads."""
        ...


class QuickTitler:
    def headings(self, stories: Sequence[Story]) -> list[Heading]:
        from storyseg.titles.naming import name_stories

        return [Heading(*names) for names in name_stories([story.sentences for story in stories])]


class NoTitler:
    def headings(self, stories: Sequence[Story]) -> list[Heading]:
        return [Heading()] * len(stories)


TITLERS: dict[str, type[Titler]] = {"quick": QuickTitler, "none": NoTitler}


def load_titler(name: str) -> Titler:
    if name not in TITLERS:
        raise LimitError(f"{name!r} is not a way to make titles: choose one of {', '.join(TITLERS)}")
    return TITLERS[name]()
