"""Chapters in JSON and XML: Podcasting 2.0, Podlove Simple Chapters and Matroska."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import msgspec

from storyseg.errors import InputError
from storyseg.readers.chapters import chapter
from storyseg.story import Result, Story

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element


class _Chapter(msgspec.Struct, rename="camel"):
    start_time: float | str
    end_time: float | str | None = None
    title: str | int | None = None
    url: str | None = None
    img: str | None = None
    toc: bool | None = None


class _Chapters(msgspec.Struct):
    chapters: list[_Chapter]


def podcast_chapters(data: dict[str, Any], name: str) -> Result:
    """Read Podcasting 2.0 chapters. Keys that a story has no field for, such as `location`, are its extra."""
    try:
        entries = msgspec.convert(data, _Chapters).chapters
    except msgspec.ValidationError as error:
        raise InputError(f"invalid chapters: {error}") from error
    stories = []
    for number, (entry, given) in enumerate(zip(entries, data["chapters"], strict=True), 1):
        extra = {key: value for key, value in given.items() if key not in _Chapter.__struct_encode_fields__}
        extra |= {"toc": True} if entry.toc else {}  # the default, which is written only if it was given
        fields = {"url": entry.url, "image": entry.img, "toc": entry.toc is not False, "extra": extra}
        title = "" if entry.title is None else str(entry.title)
        stories.append(chapter(title, entry.start_time, entry.end_time, f"chapter {number}", **fields))
    extra = {key: value for key, value in data.items() if key not in ("version", "chapters")}
    return Result(tuple(stories), name, extra=extra)


def xml_chapters(root: "Element") -> list[Story]:
    """Read Matroska's chapters, a `.psc` file, or a feed in which one episode has chapters."""
    if editions := root.findall("EditionEntry"):
        edition = max(
            editions, key=lambda one: (_flag(one, "EditionFlagDefault"), not _flag(one, "EditionFlagHidden"))
        )
        return list(_matroska(edition))
    lists = [chapters for element in root.iter("chapters") if (chapters := element.findall("chapter"))]
    if len(lists) > 1:
        raise InputError(f"holds the chapters of {len(lists)} programmes, where one is needed")
    stories = []
    for number, entry in enumerate(lists[0] if lists else (), 1):
        links = {"url": entry.get("href"), "image": entry.get("image")}
        stories.append(
            chapter(entry.get("title", ""), entry.get("start"), None, f"chapter {number}", **links)
        )
    return stories


def _matroska(parent: "Element") -> Iterator[Story]:
    """Yield nested chapters too. One that starts with its parent shares a story, as `Part 1: Intro`."""
    for atom in parent.findall("ChapterAtom"):
        if not _flag(atom, "ChapterFlagEnabled", "1"):
            continue
        title = (atom.findtext("ChapterDisplay/ChapterString") or "").strip()
        start, end = atom.findtext("ChapterTimeStart", ""), atom.findtext("ChapterTimeEnd")
        story = chapter(title, start, end, f"chapter {title!r:.40}", toc=not _flag(atom, "ChapterFlagHidden"))
        inner = list(_matroska(atom))
        if inner and inner[0].start == story.start and inner[0].toc:
            inner[0] = replace(inner[0], title=": ".join(filter(None, [title * story.toc, inner[0].title])))
        else:
            yield replace(story, end=None) if any(one.toc for one in inner) else story
        yield from inner


def _flag(element: "Element", name: str, default: str = "0") -> bool:
    return element.findtext(name, default).strip() == "1"
