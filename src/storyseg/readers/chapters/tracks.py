"""Chapters for players and editors: WebVTT, FFmpeg's metadata, Audacity's labels, OGM, cue sheets."""

import re

from storyseg.errors import InputError
from storyseg.readers.chapters import chapter, kind_of, refuse_transcript
from storyseg.readers.passage import unescape
from storyseg.story import KINDS, Story

MANY_CUES, CAPTION_SECONDS = 12, 8.0  # so many unnamed cues, most of them shorter than this, are captions
CD_FRAMES = 75  # per second

_TIMING = re.compile(r"([\d:.,]+)[ \t]*-->[ \t]*([\d:.,]+)(?:[ \t].*)?")
_LABEL = re.compile(r"([\d.,]+)\t([\d.,]+)(?:\t(.*))?")
_METADATA_LINE = re.compile(r"^(?![;#])(?:[^\\\n]|\\.)++", re.DOTALL | re.MULTILINE)
_OGM_LINE = re.compile(r"(?im)^[ \t]*CHAPTER([0-9]{1,6})([A-Z]*)[ \t]*=(.*)")
_CUE_TRACK = re.compile(r"(?im)^[ \t]*TRACK[^\S\n]+[0-9]+[^\S\n]+[A-Z]\S*[^\S\n]*$")
_CUE_TITLE = re.compile(r"(?im)^[^\S\n]*TITLE[^\S\n](.*)")
_CUE_INDEX = re.compile(r"(?im)^[^\S\n]*INDEX\s+0?1\s+([0-9]{1,5}):([0-5]?[0-9]):([0-9]{1,2})[^\S\n]*$")


def parse_vtt(text: str) -> list[Story] | None:
    """Read each cue as a chapter. Unlike a caption, a title has no speaker or sound to take out."""
    if not text.startswith("WEBVTT"):
        return None
    stories: list[Story] = []
    unnamed: list[Story] = []
    for block in re.split(r"\n(?:[ \t]*+\n)++", text):
        lines = [line.strip() for line in block.split("\n")]
        timings = [(at, match) for at, line in enumerate(lines) if (match := _TIMING.fullmatch(line))]
        if lines[0].startswith(("NOTE", "STYLE", "REGION", "WEBVTT")) and not timings:
            continue
        place = f"cue {len(stories) + 1}"
        if len(timings) != 1:
            raise InputError(f"{place}: needs one line of times, and a blank line after its title")
        at, timing = timings[0]
        title, named = unescape(" ".join(lines[at + 1 :])), lines[0].partition("-")[0]
        stories.append(chapter(title, timing[1], timing[2], place, kind=kind_of(named)))
        if not named.lower().startswith((*KINDS, "chapter")):
            unnamed.append(stories[-1])
    brief = sum((story.end or 0) - (story.start or 0) < CAPTION_SECONDS for story in unnamed)
    if brief >= max(MANY_CUES, len(stories) / 2):
        raise InputError("holds captions, not chapters: run `segment` on it first")
    refuse_transcript(unnamed)
    return stories


def parse_ffmetadata(text: str) -> list[Story] | None:
    if not text.startswith(";FFMETADATA"):
        return None
    chapters: list[dict[str, str]] = []
    section: dict[str, str] = {}
    for line in _METADATA_LINE.findall(text):
        key, equals, value = line.partition("=")
        if equals:
            section[key.strip().lower()] = re.sub(r"(?s)\\(.)", r"\1", value).strip()
        elif line.lstrip().startswith("["):
            section = {}
            if line.strip().upper() == "[CHAPTER]":
                chapters.append(section)
    return [_metadata_story(tags, number) for number, tags in enumerate(chapters, 1)]


def _metadata_story(tags: dict[str, str], number: int) -> Story:
    base = re.fullmatch(r"(\d{1,10})/([1-9]\d{0,9})", tags.get("timebase", "1/1000000000"))
    ticks = [tags.get("start", ""), *filter(None, [tags.get("end")])]
    if not base or not all(re.fullmatch(r"\d{1,19}", tick) for tick in ticks):
        raise InputError(
            f"chapter {number}: needs whole numbers for START and END, and a TIMEBASE like 1/1000"
        )
    start, end, *_ = [*(int(tick) * int(base[1]) / int(base[2]) for tick in ticks), None]
    return Story(tags.get("title", ""), start, end, kind=kind_of(tags.get("kind")))


def parse_audacity(text: str) -> list[Story] | None:
    lines = [line.strip() for line in text.split("\n")]
    if not _LABEL.fullmatch(lines[0]):
        return None
    stories = []
    for number, line in enumerate(lines, 1):
        if not line or line.startswith("\\"):  # the range of frequencies of the label above
            continue
        if not (label := _LABEL.fullmatch(line)):
            raise InputError(f"line {number}: is not a start, an end and a title with tabs between them")
        stories.append(chapter((label[3] or "").strip(), label[1], label[2], f"line {number}"))
    return stories


def parse_ogm(text: str) -> list[Story] | None:
    """Read `CHAPTER01=` and `CHAPTER01NAME=`, as mkvextract writes them and Ogg comments hold them."""
    chapters: dict[int, dict[str, str]] = {}
    for number, key, value in _OGM_LINE.findall(text):
        fields = chapters.setdefault(int(number), {})
        if key.upper() in fields:
            raise InputError(f"CHAPTER{number}{key} is given twice")
        fields[key.upper()] = value.strip()
    return [
        chapter(fields.get("NAME", ""), fields.get("", ""), None, f"chapter {number}", url=fields.get("URL"))
        for number, fields in chapters.items()
    ] or None


def parse_cue_sheet(text: str) -> list[Story] | None:
    """A track starts at its INDEX 01, which counts minutes, seconds and a CD's frames."""
    _, *tracks = _CUE_TRACK.split(text)
    if not (tracks and re.search(r"(?im)^[ \t]*INDEX\s", text)):
        return None
    if len(files := re.findall(r"(?im)^[ \t]*FILE\s", text)) > 1:
        raise InputError(
            f"is a cue sheet of {len(files)} files, each with its own times, where one is needed"
        )
    stories = []
    for number, track in enumerate(tracks, 1):
        index, title = _CUE_INDEX.search(track), _CUE_TITLE.search(track)
        if not index or int(index[3]) >= CD_FRAMES:
            raise InputError(f"track {number}: needs a line such as INDEX 01 04:05:74, with frames below 75")
        start = 60 * int(index[1]) + int(index[2]) + round(int(index[3]) / CD_FRAMES, 3)
        stories.append(Story(re.sub(r'^"(.*)"$', r"\1", title[1].strip()) if title else "", start))
    return stories
