"""Subtitles with one cue per line: SubStation Alpha, MicroDVD, MPL2 and Spruce STL."""

import re
from collections.abc import Iterator
from dataclasses import replace
from operator import attrgetter

from storyseg.errors import InputError
from storyseg.readers.assemble import assemble_timeline
from storyseg.readers.passage import caption
from storyseg.readers.times import CLOCK, TIMECODE, clock_seconds, guess_timecode, seconds
from storyseg.transcript import Transcript

_MICRODVD = re.compile(r"\{([0-9]{1,9})\}\{([0-9]{0,9})\}(.*)")
_MICRODVD_STYLE = re.compile(r"\{[a-zA-Z]:[^{}]*\}")
_MPL2 = re.compile(r"\[([0-9]{1,9})\]\[([0-9]{0,9})\](.*)")
_SPRUCE = re.compile(rf"({TIMECODE})\s*,\s*({TIMECODE})\s*,(.*)")
_SUBSTATION_FORMAT = "layer, start, end, style, name, marginl, marginr, marginv, effect, text"
_SUBSTATION_FIELDS = {
    "start": rf"\s*(?P<start>{CLOCK})\s*",
    "end": rf"\s*(?P<end>{CLOCK})\s*",
    "name": "(?P<name>[^,]*)",
    "text": "(?P<text>.*)",
}
# A drawing up to its end, or any other override or comment.
_OVERRIDE = re.compile(r"\{[^{}]*\\p[1-9][^{}]*\}.*?(?=\{[^{}]*\\p0|$)|\{[^{}]*\}")


def parse_microdvd(text: str, name: str) -> Transcript:
    """Times are frames, and the first cue gives their rate."""
    cues = list(_cue_lines(text, _MICRODVD, name, "MicroDVD", ("{DEFAULT}",)))
    rate = cues[0][2].strip().replace(",", ".") if cues else ""
    if not re.fullmatch(r"[1-9][0-9]{0,2}(?:\.[0-9]+)?", rate) or int(cues[0][0]) > 1:
        raise InputError(f"{name}: MicroDVD needs its frame rate: add a first line such as {{1}}{{1}}25")
    return _assemble_counted(cues[1:], 1 / float(rate), name)


def parse_mpl2(text: str, name: str) -> Transcript:
    """Times are tenths of a second."""
    return _assemble_counted(list(_cue_lines(text, _MPL2, name, "MPL2")), 0.1, name)


def _assemble_counted(cues: list[tuple[str, ...]], unit: float, name: str) -> Transcript:
    passages = []
    for start, end, words in cues:
        rows = [row.removeprefix("/") for row in _MICRODVD_STYLE.sub("", words).split("|")]  # / is italics
        passages.append(caption("\n".join(rows), seconds(start, unit), seconds(end, unit)))
    return assemble_timeline(passages, name)


def parse_spruce(text: str, name: str) -> Transcript:
    """Read the STL of Spruce and DVD Studio Pro, which is text."""
    timecode, passages = guess_timecode(text), []
    for *labels, words in _cue_lines(text, _SPRUCE, name, "Spruce STL", ("//", "$")):
        start, end = (seconds(label, timecode=timecode) for label in labels)
        words = re.sub(r"\^[BIU]", "", words).strip()
        if words.startswith('"') and words.endswith('"') and "," in words:  # as a spreadsheet saves it
            words = words[1:-1].replace('""', '"')
        passages.append(caption("\n".join(map(str.strip, words.split("|"))), start, end))
    return assemble_timeline(passages, name, timecode)


def _cue_lines(
    text: str, form: re.Pattern[str], name: str, format: str, comments: tuple[str, ...] = ()
) -> Iterator[tuple[str, ...]]:
    """Yield the start, end and words of each line, as they are written."""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if cue := form.fullmatch(line):
            yield cue.groups()
        elif line and not line.startswith(comments):
            raise InputError(f"{name}: line {number}: '{line[:60]}' is not a cue of {format}")


def parse_substation(text: str, name: str) -> Transcript:
    """Read SubStation Alpha, whose events have the fields that its Format line names."""
    form, passages = _event_form(_SUBSTATION_FORMAT), []
    for number, line in enumerate(text.split("\n"), 1):
        kind, _, values = line.strip().partition(":")
        if kind.lower() == "dialogue":
            if not (event := form.match(values)):
                raise InputError(f"{name}: line {number}: '{line[:60]}' is not a line of SubStation dialogue")
            start, end, speaker, words = event.group("start", "end", "name", "text")
            if "{" in words or "\\" in words:
                words = _OVERRIDE.sub("", words).replace("\\N", "\n").replace("\\n", "\n").replace("\\h", " ")
            if words := words.strip():
                passages.append(
                    caption(words, clock_seconds(start), clock_seconds(end), speaker.strip() or None)
                )
        elif kind.lower() == "format" and values.lower().endswith("text"):
            form = _event_form(values)
    return replace(assemble_timeline(sorted(passages, key=attrgetter("start")), name), speech_times=False)


def _event_form(format: str) -> re.Pattern[str]:
    """Return the pattern of an event with these fields. Without times or a text, nothing matches it."""
    unused = _SUBSTATION_FIELDS.copy()
    fields = [field.strip().replace("actor", "name") for field in format.lower().split(",")]
    pattern = ",".join(unused.pop(field, "[^,]*") for field in fields)
    return re.compile("(?!)" if unused.keys() - {"name"} else pattern + "(?P<name>)" * len(unused))
