"""The one cue parser: SRT, WebVTT and SubViewer (YouTube's SBV), a line at a time."""

import logging
import re
from collections.abc import Iterable, Iterator

from storyseg.errors import InputError
from storyseg.readers.assemble import assemble
from storyseg.readers.highlights import part_highlights
from storyseg.readers.markup import caption
from storyseg.readers.passage import Passage
from storyseg.readers.times import CLOCK, clock_seconds
from storyseg.transcript import Transcript

log = logging.getLogger(__name__)

MAX_PREAMBLE = 200  # characters before a lone cue; after more, its times are part of a text
MAX_LIVE_ROWS = 100  # a live cue that never ends is given in parts

_ARROW = r"(?:-{1,3}|[–—]|- -) ?(?:>|&gt;)"
_SETTINGS = r"(?:[ \t]+[\w-]+:\S+)*"
_TIMING = re.compile(
    rf"(?:[0-9]+ )?({CLOCK})(?:[ \t]*{_ARROW}[ \t]*|(?<=\.[0-9]{{3}}),|(?<=\.[0-9]{{2}}),)({CLOCK})"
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
    rf"^[ \t]*(?:[0-9]+\s{{1,4}}{CLOCK} ?{_ARROW}"
    rf"|(?=[0-9:]{{7}}|[0-9:]+[.,]){CLOCK}[ \t]*{_ARROW}[ \t]*{CLOCK}{_SETTINGS}[ \t]*$"
    r"|[0-9]+:[0-9]{2}:[0-9]{2}\.[0-9]+,[0-9]+:[0-9]{2}:[0-9]{2}\.[0-9]+[ \t]*$)"
    r"|\A\s*[0-9]+\n[0-9]+:[0-9]{2}:(?:[0-9]{2},|(?:[0-9]{2}:)?[0-9]{3} ?-)",
    re.MULTILINE,
)


def is_subtitles(head: str) -> bool:
    """A header, or a cue's times near the top."""
    cue = _FIRST_CUE.search(head) if ":" in head else None
    if cue and (cue.start() < MAX_PREAMBLE or _FIRST_CUE.search(head, cue.end())):
        return True
    return bool(_HEADER.match(head.lstrip()))


def parse_subtitles(text: str, name: str) -> Transcript:
    return assemble(subtitle_passages(text.split("\n"), name), name)


def subtitle_passages(lines: Iterable[str], name: str, *, live: bool = False) -> Iterator[Passage]:
    """Yield each cue. When `live`, a cue is given at its blank line, and damage is only a warning."""
    cues = _cues(lines, _Parser(name, live))
    return (caption(*cue[:3]) for cue in (cues if live else part_highlights(cues)))


def _cues(lines: Iterable[str], parser: "_Parser") -> Iterator[Passage]:
    for line in lines:
        if (passage := parser.read(line)) is not None:
            yield passage
    if (passage := parser.finish()) is not None:
        yield passage


class _Parser:
    """Blank lines are not trusted: only a timing line starts a cue, and all other text is kept."""

    def __init__(self, name: str, live: bool) -> None:
        self.name, self.live = name, live
        self.line = 0
        self.times: tuple[float, float] | None = None
        self.rows: list[str] = []  # of the open cue
        self.loose = 0  # how many of them came after the last blank line
        self.parted = True  # a blank line has come since the timing line
        self.number = 0  # of the last numbered cue
        self.skipping = self.webvtt = self.whole_milliseconds = False

    def read(self, raw: str) -> Passage | None:
        self.line += 1
        line = raw.strip().lstrip("\ufeff")
        if not line:
            # YouTube opens a cue with a row that holds one space.
            return None if raw.strip("\r\n") and not self.rows and not self.skipping else self._blank()
        if ":" in line and len(line) < 500:
            if timing := _TIMING.fullmatch(line) or _TIMING.fullmatch(_COLON_BEFORE_FRACTION.sub(",", line)):
                return self._open(timing)
            if not self.skipping and _DAMAGED.fullmatch(line):
                self._drop_identifier()
                self._damaged(f"'{line[:60]}' is not a cue's start and end")
                self.parted = self.skipping = False
                return None
        if self.parted and not self.loose:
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
        passage = self._close()
        if self.webvtt and _UNPADDED.match(timing[1]):
            self.whole_milliseconds = True
        self.times = self._seconds(timing[1]), self._seconds(timing[2])
        self.rows, self.parted, self.skipping = [timing[3]] if timing[3] else [], False, False
        return passage

    def _seconds(self, clock: str) -> float:
        """Older Teams files pad nothing, so there `0:0:8.40` is 40 milliseconds past the second."""
        if self.whole_milliseconds and "." in clock:
            whole, _, fraction = clock.partition(".")
            clock = f"{whole}.{fraction:0>3}"
        return clock_seconds(clock)

    def _drop_identifier(self) -> None:
        if not self.loose:
            return
        last, alone = self.rows[-1], self.parted and self.loose == 1
        if last.isdecimal() and len(last) < 10:
            if alone or self.times is None or (self.number and 0 < int(last) - self.number <= 10):
                self.number = int(self.rows.pop())
        elif alone and (self.webvtt or " " not in last):
            self.rows.pop()
        self.loose = 0

    def _close(self) -> Passage | None:
        rows, self.rows, self.loose = self.rows, [], 0
        if not rows:
            return None
        if self.times is None:
            log.warning("%s: left out the text before the first cue: '%.40s'", self.name, rows[0])
            return None
        start, end = self.times
        self.times = max(start, end), max(start, end)  # for any text that comes before the next timing
        return Passage("\n".join(rows), start, end if end >= start else None)

    def _damaged(self, fault: str) -> None:
        message = f"{self.name}: line {self.line}: {fault}"
        if not self.live:
            raise InputError(message)
        log.warning("%s; its words join the cue before", message)
