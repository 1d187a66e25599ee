"""Subtitles in blocks, each under a line of times: SRT, WebVTT and SubViewer (YouTube's SBV)."""

import logging
import re
from collections.abc import Iterator

from storyseg.errors import InputError
from storyseg.readers.assemble import assemble_timeline
from storyseg.readers.copied import without_heading
from storyseg.readers.passage import Passage, caption
from storyseg.readers.repeats import part_highlights
from storyseg.readers.times import CLOCK, TIMECODE, clock_seconds, guess_timecode, seconds
from storyseg.readers.timing import speaking_time
from storyseg.transcript import Transcript

log = logging.getLogger(__name__)

MAX_PREAMBLE = 200  # characters before a lone cue; after more, its times are part of a text
MAX_LIVE_ROWS = 100  # a live cue that never ends is given in parts

_ARROW = r"(?:-{1,3}|[–—]|- -) ?(?:>|&gt;)"
_SETTINGS = r"(?:[ \t]+[\w-]+:\S+)*"
_TIME = rf"{CLOCK}|[0-9]{{1,6}}[.,][0-9]{{1,3}}|{TIMECODE}"
_TIMING = re.compile(
    rf"(?:[0-9]+ )?({_TIME})(?:[ \t]*{_ARROW}[ \t]*|(?<=\.[0-9]{{3}}),|(?<=\.[0-9]{{2}}),)({_TIME})"
    rf"{_SETTINGS}(?:[ \t]+(.+))?"
)
_DAMAGED = re.compile(
    rf"\S{{0,12}}[0-9]:\S{{1,16}} ?{_ARROW}.*|\S{{0,16}} ?--> ?[0-9]+:.*"
    r"|[0-9]+:[0-9]{2}:[0-9]{2}[.,][0-9]{3}\W+(?:[0-9]+:.*)?"
)
_COLON_BEFORE_FRACTION = re.compile(r"(?<=:[0-9]{2}):(?=[0-9]{3}\b)")
_CUT_OFF = re.compile(r"[0-9]+(?::[0-9:.,]*[ -]*)?")
_HEADER = re.compile(r"WEBVTT(?:\s|$)|\[INFORMATION\]", re.IGNORECASE)
_COMMENT = re.compile(r"NOTE(?:\s|$)|STYLE$|REGION$")
_UNPADDED = re.compile(r"[0-9]+:(?:[0-9]:[0-9]+|[0-9]+:[0-9])\.")
_FIRST_CUE = re.compile(
    rf"^[ \t]*(?:[0-9]+\s{{1,4}}(?:{CLOCK}|{TIMECODE}) ?{_ARROW}|[0-9]+\n[0-9]+[.,][0-9]+ --> [0-9:.,]+$"
    rf"|(?=[0-9:]{{7}}|[0-9:]+[.,]){CLOCK}[ \t]*{_ARROW}[ \t]*{CLOCK}{_SETTINGS}[ \t]*$"
    r"|[0-9]+:[0-9]{2}:[0-9]{2}\.[0-9]+,[0-9]+:[0-9]{2}:[0-9]{2}\.[0-9]+[ \t]*$)"
    r"|\A\s*[0-9]+\n[0-9]+:[0-9]{2}:(?:[0-9]{2},|(?:[0-9]{2}:)?[0-9]{3} ?-)",
    re.MULTILINE,
)


def is_subtitles(head: str) -> bool:
    """A header, or a cue's times near the top."""
    cue = _FIRST_CUE.search(head) if ":" in head or "-->" in head else None
    if cue and (cue.start() < MAX_PREAMBLE or _FIRST_CUE.search(head, cue.end())):
        return True
    return bool(_HEADER.match(head.lstrip()))


def parse_subtitles(text: str, name: str) -> Transcript:
    parser = SubtitleParser(name)
    cues: Iterator[Passage] = filter(None, [*map(parser.push, text.split("\n")), parser.finish()])
    if "<u>" in text or "<U>" in text:
        cues = part_highlights(cues)
    passages = [caption(cue.text, cue.start, cue.end) for cue in cues]
    return assemble_timeline(passages, name, guess_timecode(text[:4000]))


def opening_words(
    lines: list[str], first_time: float, name: str, *, named: bool = False
) -> Iterator[Passage]:
    """Yield what is said above the first time, if anything, as a passage that ends then."""
    if text := without_heading("\n".join(lines), first_time, name, named=named):
        yield Passage(text, max(first_time - speaking_time(text), 0.0), first_time)


class SubtitleParser:
    """Takes SRT, WebVTT or SBV a line at a time, and gives each cue with its tags.

    Blank lines are not trusted: only a timing line starts a cue, and all other text is kept.
    When `live`, a cue is given at its blank line, and damage is only a warning.
    """

    def __init__(self, name: str, *, live: bool = False) -> None:
        self.name, self.live = name, live
        self.line = 0
        self.times: tuple[float, float] | None = None
        self.rows: list[str] = []  # of the open cue
        self.indented = False  # it is one token after a space, which shows that the token begins a word
        self.loose = 0  # how many rows came after the last blank line
        self.parted = True  # a blank line has come since the timing line
        self.number = 0  # of the last numbered cue
        self.skipping = self.webvtt = self.whole_milliseconds = False

    def push(self, raw: str) -> Passage | None:
        self.line += 1
        line = raw.strip().lstrip("\ufeff")
        if not line:
            # YouTube opens a cue with a row that holds one space.
            return None if raw.strip("\r\n") and not self.rows and not self.skipping else self._blank()
        if (":" in line or "-->" in line) and len(line) < 500:
            if timing := _TIMING.fullmatch(line) or _TIMING.fullmatch(_COLON_BEFORE_FRACTION.sub(",", line)):
                return self._open(timing)
            if not self.skipping and _DAMAGED.fullmatch(line):
                self._drop_identifier()
                self._damaged(f"'{line[:60]}' is not a cue's start and end")
                self.parted = self.skipping = False
                return None
        if self.parted and not self.loose and not line.isdecimal():
            self.webvtt = self.webvtt or line[:6].upper() == "WEBVTT"
            self.skipping = bool(
                self.skipping or _HEADER.match(line) or (self.webvtt and _COMMENT.match(line))
            )
        if self.skipping:
            return None
        if self.loose == 1 and self.parted and self.number and self.rows[-1] == str(self.number + 1):
            self._drop_identifier()
            self._damaged(f"cue {self.number} has no times")
            self.parted = False
            if _CUT_OFF.fullmatch(line):
                return None
        if not self.rows:
            self.indented = raw[0] == " " and " " not in line
        self.rows.append(line)
        self.loose += 1
        return self._close() if self.live and len(self.rows) >= MAX_LIVE_ROWS else None

    def finish(self) -> Passage | None:
        if self.parted and self.loose and _CUT_OFF.fullmatch(self.rows[-1]):
            if ":" in self.rows[-1]:
                self._damaged("the file is cut off in a cue's times")
            log.warning("%s: ends in '%.20s', with no cue after it", self.name, self.rows.pop())
        if self.times is None and self.rows:
            raise InputError(f"{self.name}: has no cue with a start and an end")
        return self._close()

    def _blank(self) -> Passage | None:
        if self.parted and self.loose == 1 and self.rows[-1].isdecimal():
            return None  # a cue's number, in a file with a blank line after every line
        self.parted, self.skipping, self.loose = True, False, 0
        return self._close() if self.live and self.times else None

    def _open(self, timing: re.Match[str]) -> Passage | None:
        self._drop_identifier()
        self.whole_milliseconds = self.whole_milliseconds or bool(_UNPADDED.match(timing[1]))
        times = self._seconds(timing[1]), self._seconds(timing[2])
        passage = self._close() if self.times else next(opening_words(self.rows, times[0], self.name), None)
        self.times = times
        self.rows, self.parted, self.skipping = [timing[3]] if timing[3] else [], False, False
        return passage

    def _seconds(self, clock: str) -> float:
        """Older Teams files pad nothing, so there `0:0:8.40` is 40 milliseconds past the second."""
        if self.whole_milliseconds and "." in clock:
            whole, _, fraction = clock.partition(".")
            clock = f"{whole}.{fraction:0>3}"
        return (
            clock_seconds(clock) if 0 < clock.count(":") < 3 and ";" not in clock else seconds(clock) or 0.0
        )

    def _drop_identifier(self) -> None:
        if not self.loose:
            return
        last, alone = self.rows[-1], self.parted and self.loose == 1
        if last.isdecimal() and len(last) < 10:
            if alone or self.times is None or (self.number and 0 < int(last) - self.number <= 10):
                self.number = int(self.rows.pop())
        elif alone and (self.webvtt or (" " not in last and any(map(str.isdecimal, last)))):
            self.rows.pop()
        self.loose = 0

    def _close(self) -> Passage | None:
        rows, self.rows, self.loose = self.rows, [], 0
        if not rows or self.times is None:
            return None
        start, end = self.times
        text = f" {rows[0]}" if self.indented and len(rows) == 1 else "\n".join(rows)
        if end < start:
            self.times = start, start
            return Passage(text, start)
        self.times = end, end  # for any text that comes before the next timing
        return Passage(text, start, end)

    def _damaged(self, fault: str) -> None:
        message = f"{self.name}: line {self.line}: {fault}"
        if not self.live:
            raise InputError(message)
        log.warning("%s; its words join the cue before", message)
