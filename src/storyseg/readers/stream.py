"""Captions read as they arrive, by the parsers that read files. A cue is given once it is complete."""

import logging
from collections import Counter

from storyseg.errors import InputError
from storyseg.readers.copied import without_terminal_output
from storyseg.readers.labels import judge_stream
from storyseg.readers.passage import Passage, caption
from storyseg.readers.repeats import RepeatFilter
from storyseg.readers.speech import Speech
from storyseg.readers.stamped import has_stamped_lines
from storyseg.readers.stamps import Form, Stamp, cut_at_times, is_echo, is_note, read_among, read_stamp
from storyseg.readers.subtitles import SubtitleParser, is_subtitles, opening_words
from storyseg.readers.timing import speaking_time
from storyseg.readers.transcripts import check_options, guess_format, refuse_times, whole_file_format
from storyseg.transcript import Cue

log = logging.getLogger(__name__)

# A stream may open with a banner, or in the middle of a cue. Without a time by then, it is untimed.
HEAD_LINES, HEAD_CHARACTERS = 10, 400
FAR = 120  # seconds from the stream's clock, at which a time in an unusual form is taken to be said


class _Subtitles:
    def __init__(self, name: str) -> None:
        self._parser = SubtitleParser(name, live=True)

    def push(self, line: str) -> list[Passage]:
        cue = self._parser.push(line)
        return [_ended(caption(cue.text, cue.start, cue.end))] if cue else []

    def finish(self) -> list[Passage]:
        cue = self._parser.finish()
        return [_ended(caption(cue.text, cue.start, cue.end))] if cue else []


class _StampedLines:
    """A line without a stamp goes on from where the one before would end at an ordinary pace."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._opening: list[str] = []
        self._stamp: Stamp | None = None  # the latest
        self._usual: Stamp | None = None  # one of the commonest kind
        self._kinds: Counter[tuple[Form, bool, bool]] = Counter()
        self._clock = 0.0

    def push(self, line: str) -> list[Passage]:
        line = line.strip()
        stamp = self._read(line)
        if not stamp and (not line or is_note(line)):
            return []
        passages: list[Passage] = []
        end = None
        if stamp:
            if self._opening:
                passages += opening_words(self._opening, stamp.start, self._name, named=bool(stamp.speaker))
            self._stamp, self._opening = stamp, []
            self._clock, end, line = stamp.start, stamp.end, stamp.text
        elif self._stamp is None:
            self._opening.append(line)
            if len(self._opening) > 50 * HEAD_LINES:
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
        """Read a line's stamp as the commonest kind so far suggests."""
        stamp, before, usual = read_stamp(line), self._stamp, self._usual
        if stamp is None:
            return None
        if before and is_echo(stamp, before):
            if stamp.speaker:  # Teams' pane, whose entries are all spelt so
                self._usual, self._kinds = stamp, Counter()
            return stamp if stamp.speaker else before
        kind = stamp.kind
        self._kinds[kind] += 1
        if usual is None or kind == usual.kind:
            self._usual = stamp
            return stamp
        if self._kinds[kind] > self._kinds[usual.kind]:
            self._usual = usual = stamp
        is_far = (
            stamp.form is Form.LIKELY and usual.form is Form.SURE and abs(stamp.start - self._clock) > FAR
        )
        return None if is_far else read_among(usual, stamp, line)


class _PlainLines:
    """Times that begin late are still not words."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.subtitles: _Subtitles | None = None

    def push(self, line: str) -> list[Passage]:
        if self.subtitles is None and is_subtitles(line):
            log.warning("%s: began as plain text, so the times of its cues are not used", self._name)
            self.subtitles = _Subtitles(self._name)
        if self.subtitles:
            return self.subtitles.push(line)
        stamp = read_stamp(line.strip())
        return [Passage(stamp.text.strip() if stamp and stamp.form is Form.SURE else line.strip())]

    def finish(self) -> list[Passage]:
        return self.subtitles.finish() if self.subtitles else []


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
        format = check_options(format)
        self._verbatim = format == "text"
        self._speech = Speech(None) if self._verbatim else None  # else the first words choose its judge
        if format:
            self._begin(format)

    def push(self, line: str) -> list[Cue]:
        """Return the cues that this line completes."""
        line = line.rstrip("\r\n").lstrip("\ufeff").replace("\0", "")
        if self._verbatim:
            return self._cues([Passage(line)])
        line = line and without_terminal_output(line)
        if self._parser:
            passages = self._parser.push(line)
            return self._cues(passages) if passages else []
        if line.strip() or (self._head and self._head[-1].strip()):
            self._head.append(line)
        format = self._guess(final=False)
        passages = self._begin(format) if format else []
        return self._cues(passages) if passages else []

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
        if any(stamp.form is Form.SURE for stamp in stamps):
            return "stamped"
        enough = len(stamps) > 2 or (len(stamps) == 2 and (final or stamps[0].start < FAR))
        if enough and has_stamped_lines(text):
            return guess_format(text) or "stamped"
        patience = 5 if stamps else 1  # a doubtful stamp waits for others
        if not final and len(lines) < patience * HEAD_LINES and len(text) < patience * HEAD_CHARACTERS:
            return None
        if format := guess_format(text):
            return format
        if 0 < len(stamps) < 3 and not final and stamps[0].form is Form.LIKELY and stamps[0].start < FAR:
            return "stamped"  # with long turns
        refuse_times(lines, text, self._name)
        return "text"

    def _begin(self, format: str) -> list[Passage]:
        """Choose the parser, and give it the lines that have waited."""
        if format not in _PARSERS:
            raise InputError(
                f"{self._name}: {format.upper()} cannot be read live: use SRT, WebVTT or lines of text"
            )
        self._parser = _PARSERS[format](self._name)
        return [passage for line in self._head for passage in self._parser.push(line)]

    def _cues(self, passages: list[Passage], *, final: bool = False) -> list[Cue]:
        untimed = isinstance(self._parser, _PlainLines)
        if self._speech is None:
            head = "\n".join(passage.text for passage in passages)
            self._speech = Speech(judge_stream(head, prose=untimed), prose=untimed)
        if not isinstance(self._parser, _PlainLines) or self._parser.subtitles:  # only times show a repeat
            passages = self._repeats.push(passages, final=final)
        cues = []
        for passage in passages:
            cues += self._speech.push(passage)
        if untimed:
            return [cue if cue.start is None else cue._replace(start=None, end=None) for cue in cues]
        return cues


def _ended(passage: Passage) -> Passage:
    """The next cue is not waited for, so an end that is missing or too early is guessed."""
    if passage.start is None or (passage.end is not None and passage.end >= passage.start):
        return passage
    text, start, _, speaker, opens, marks = passage
    return Passage(text, start, round(passage.start + speaking_time(text), 3), speaker, opens, marks)
