"""Captions read as they arrive, by the parsers that read files. A cue is given once it is complete."""

import logging
from typing import NoReturn

from storyseg.errors import InputError
from storyseg.readers.copied import without_terminal_output
from storyseg.readers.labels import judge_stream
from storyseg.readers.passage import Passage, caption
from storyseg.readers.repeats import RepeatFilter
from storyseg.readers.speech import Speech
from storyseg.readers.stamped import (
    Form,
    Stamp,
    cut_at_times,
    is_heading,
    is_note,
    read_stamp,
    without_time_of_day,
)
from storyseg.readers.subtitles import SubtitleParser, is_subtitles
from storyseg.readers.timing import speaking_time
from storyseg.readers.transcripts import check_options, guess_format, refuse_times, whole_file_format
from storyseg.transcript import Cue

log = logging.getLogger(__name__)

# A stream may open with a banner, or in the middle of a cue. Without a time by then, it is untimed.
HEAD_LINES, HEAD_CHARACTERS = 5, 400


class _Subtitles:
    def __init__(self, name: str) -> None:
        self._parser = SubtitleParser(name, live=True)

    def push(self, line: str) -> list[Passage]:
        cue = self._parser.push(line)
        return [caption(*cue[:3])] if cue else []

    def finish(self) -> list[Passage]:
        cue = self._parser.finish()
        return [caption(*cue[:3])] if cue else []


class _StampedLines:
    """A line without a stamp goes on from where the one before would end at an ordinary pace."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._opening: list[str] = []
        self._stamp: Stamp | None = None  # the latest
        self._clock = 0.0

    def push(self, line: str) -> list[Passage]:
        line = line.strip()
        if not line or is_note(line):
            return []
        passages, end = [], None
        if stamp := self._read(line):
            opening, self._opening = "\n".join(self._opening), []
            if opening and not is_heading(opening, stamp.start, self._name):
                passages.append(Passage(opening, max(stamp.start - speaking_time(opening), 0.0), stamp.start))
            self._stamp, self._clock, end, line = stamp, stamp.start, stamp.end, stamp.text
        elif self._stamp is None:
            self._opening.append(line)
            if len(self._opening) > 100 * HEAD_LINES:
                self.finish()
            return []
        if line and self._stamp:
            passages += map(_ended, cut_at_times(Passage(line, self._clock, end, self._stamp.speaker)))
            self._clock = passages[-1].end or self._clock
        return passages

    def finish(self) -> list[Passage]:
        if self._opening:
            raise InputError(f"{self._name}: has no line that begins with a time")
        return []

    def _read(self, line: str) -> Stamp | None:
        """A wrapped line may begin with a time that is said. It differs in form from the stamp before."""
        stamp, before = read_stamp(line), self._stamp
        if stamp is None or before is None:
            return stamp
        if stamp.form is Form.SPELT and stamp.start == before.start and not (stamp.text or before.text):
            return before._replace(speaker=stamp.speaker or before.speaker)  # spelt out for a screen reader
        if stamp.form in (Form.BARE, Form.NAMED, Form.SPELT) and stamp.form is not before.form:
            return None
        return stamp if before.time_of_day else without_time_of_day(stamp, line)


class _PlainLines:
    """Times that begin late are still not words."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._subtitles: _Subtitles | None = None

    def push(self, line: str) -> list[Passage]:
        if self._subtitles is None and is_subtitles(line):
            log.warning("%s: began as plain text, so the times of its cues are not used", self._name)
            self._subtitles = _Subtitles(self._name)
        if self._subtitles:
            return self._subtitles.push(line)
        stamp = read_stamp(line.strip())
        return [Passage(stamp.text.strip() if stamp and stamp.form is Form.SURE else line.strip())]

    def finish(self) -> list[Passage]:
        return self._subtitles.finish() if self._subtitles else []


_Parser = _Subtitles | _StampedLines | _PlainLines
_PARSERS: dict[str, type[_Parser]] = {
    "text": _PlainLines,
    **dict.fromkeys(("srt", "vtt", "sbv"), _Subtitles),
    **dict.fromkeys(("stamped", "lrc"), _StampedLines),
}


class StreamReader:
    """Takes SRT, WebVTT, stamped lines or plain lines, one at a time. All cues have times, or none has.

    Args:
        name: What messages call the stream.
        format: A name in `INPUT_FORMATS`. By default the first lines decide.
    """

    def __init__(self, name: str, format: str | None = None) -> None:
        self._name = name
        self._head: list[str] = []  # the lines that wait for the format to be known
        self._parser: _Parser | None = None
        self._repeats = RepeatFilter(name)
        self._speech = Speech(None)
        format = check_options(format)
        self._verbatim = format == "text"
        if format:
            self._begin(format)

    def push(self, line: str) -> list[Cue]:
        """Return the cues that this line completes."""
        line = line.rstrip("\r\n").lstrip("\ufeff").replace("\0", "")
        if self._verbatim:
            return self._speech.push(Passage(line))
        line = line and without_terminal_output(line)
        if self._parser:
            return self._cues(self._parser.push(line))
        if line.strip() or (self._head and self._head[-1].strip()):
            self._head.append(line)
        format = self._guess(final=False)
        return self._cues(self._begin(format)) if format else []

    def finish(self) -> list[Cue]:
        """Return the cues that were held back. Nothing may be pushed afterwards."""
        passages = [] if self._parser else self._begin(self._guess(final=True) or "text")
        return self._cues(passages + (self._parser.finish() if self._parser else []), final=True)

    def _guess(self, *, final: bool) -> str | None:
        """Name the format once the first lines show it."""
        text = "\n".join(self._head).lstrip()
        lines = [line.strip() for line in self._head if line.strip()]
        stamps = [stamp for stamp in map(read_stamp, lines) if stamp]
        if format := whole_file_format(text):
            return format
        if is_subtitles(text):
            return "srt"
        if any(stamp.form is Form.SURE or (stamp.form is Form.LIKELY and not stamp.text) for stamp in stamps):
            return "stamped"
        if len(stamps) > 1 + any(stamp.form is Form.NAMED for stamp in stamps):
            return guess_format(text) or "stamped"
        if final or len(lines) >= HEAD_LINES or len(text) >= HEAD_CHARACTERS:
            if not (format := guess_format(text)):
                refuse_times(lines, text, self._name)
            return format or "text"
        return None

    def _begin(self, format: str) -> list[Passage]:
        """Choose the parser, and give it the lines that have waited."""
        if format not in _PARSERS:
            self._refuse(format)
        prose = format == "text"
        self._parser = _PARSERS[format](self._name)
        self._speech = Speech(None if self._verbatim else judge_stream(prose=prose), prose=prose)
        return [passage for line in self._head for passage in self._parser.push(line)]

    def _refuse(self, format: str) -> NoReturn:
        raise InputError(
            f"{self._name}: {format.upper()} cannot be read live: use SRT, WebVTT or lines of text"
        )

    def _cues(self, passages: list[Passage], *, final: bool = False) -> list[Cue]:
        if not passages and not final:
            return []
        fresh = self._repeats.push(passages, final=final)
        cues = [cue for passage in fresh for cue in self._speech.push(_ended(passage))]
        if isinstance(self._parser, _PlainLines):
            return [cue if cue.start is None else cue._replace(start=None, end=None) for cue in cues]
        return cues


def _ended(passage: Passage) -> Passage:
    """The next cue is not waited for, so an end that is missing or too early is guessed."""
    if passage.start is None or (passage.end is not None and passage.end >= passage.start):
        return passage
    return passage._replace(end=round(passage.start + speaking_time(passage.text), 3))
