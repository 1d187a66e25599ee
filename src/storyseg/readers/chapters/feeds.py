"""The chapters of podcast feeds: Podcasting 2.0 JSON and Podlove Simple Chapters."""

from typing import TYPE_CHECKING, Any

from storyseg.errors import InputError
from storyseg.readers.times import required_seconds
from storyseg.story import Story

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element


def podcast_chapters(chapters: Any) -> list[Story]:
    """Read the `chapters` array. An entry with `"toc": false` only changes the picture, and is no story."""
    if not isinstance(chapters, list) or not all(isinstance(chapter, dict) for chapter in chapters):
        raise InputError("'chapters' must be a list of objects")
    return [
        Story(
            str(chapter.get("title") or ""),
            required_seconds(chapter.get("startTime"), f"the startTime of chapter {number}"),
            required_seconds(chapter["endTime"], f"the endTime of chapter {number}")
            if chapter.get("endTime")
            else None,
        )
        for number, chapter in enumerate(chapters, 1)
        if chapter.get("toc") is not False
    ]


def podlove_chapters(root: "Element") -> list[Story]:
    """Read a `.psc` file, or a feed in which one episode has chapters."""
    lists = [chapters for element in root.iter("chapters") if (chapters := element.findall("chapter"))]
    if len(lists) > 1:
        raise InputError(f"holds the chapters of {len(lists)} programmes, where one is needed")
    return [
        Story(
            chapter.get("title", ""), required_seconds(chapter.get("start"), f"the start of chapter {number}")
        )
        for chapters in lists
        for number, chapter in enumerate(chapters, 1)
    ]
