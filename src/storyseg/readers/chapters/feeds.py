"""The chapters of podcast feeds: Podcasting 2.0 JSON and Podlove Simple Chapters."""

from typing import Any

from storyseg.errors import InputError
from storyseg.readers.chapters.values import seconds
from storyseg.story import Story


def podcast_chapters(chapters: Any) -> list[Story]:
    """Read the `chapters` array. An entry with `"toc": false` only changes the picture, and is no story."""
    if not isinstance(chapters, list) or not all(isinstance(chapter, dict) for chapter in chapters):
        raise InputError("'chapters' must be a list of objects")
    return [
        Story(
            str(chapter.get("title") or ""),
            seconds(chapter.get("startTime"), f"the startTime of chapter {number}"),
            seconds(chapter["endTime"], f"the endTime of chapter {number}")
            if chapter.get("endTime")
            else None,
        )
        for number, chapter in enumerate(chapters, 1)
        if chapter.get("toc") is not False
    ]


def parse_podlove(text: str) -> list[Story] | None:
    """Read a `.psc` file, or the element as it is cut from a feed, where its prefix is not declared."""
    if not text.startswith("<"):
        return None
    from xml.parsers import expat

    lists: list[list[Story]] = []

    def element(name: str, attributes: dict[str, str]) -> None:
        name = name.rpartition(":")[2]
        if name == "chapters" and "url" not in attributes:  # podcast:chapters only links to a file
            lists.append([])
        elif name == "chapter" and lists:
            start = seconds(attributes.get("start"), f"line {parser.CurrentLineNumber}")
            lists[-1].append(Story(attributes.get("title", ""), start))

    parser = expat.ParserCreate()
    parser.StartElementHandler = element
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise InputError(f"is not valid XML: {error}") from error
    if len(lists) > 1:
        raise InputError(f"holds the chapters of {len(lists)} programmes, where one is needed")
    return lists[0] if lists else []
