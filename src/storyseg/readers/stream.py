"""Captions read as they arrive: each cue is given as soon as it is complete, and little is kept."""

import logging
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NoReturn

from storyseg.errors import InputError
from storyseg.readers.labels import judge_stream
from storyseg.readers.passage import Passage
from storyseg.readers.repeats import drop_repeats
from storyseg.readers.speech import spoken_cues
from storyseg.readers.stamped import is_heading, read_stamp, stamped_passage
from storyseg.readers.subtitles import is_subtitles, subtitle_passages
from storyseg.readers.tables import is_nist, is_table
from storyseg.readers.timing import speaking_time
from storyseg.readers.transcripts import whole_file_format
from storyseg.transcript import Cue

log = logging.getLogger(__name__)

# A stream may open with a banner, or in the middle of a cue. Without a time by then, it is untimed.
HEAD_LINES, HEAD_CHARACTERS = 5, 400

_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


def stream_cues(lines: Iterable[str], name: str) -> Iterator[Cue]:
    """Read SRT, WebVTT, stamped lines or plain lines. All cues have times, or none has."""
    source = (_TERMINAL_CODE.sub("", line).rstrip("\r\n").lstrip("\ufeff") for line in lines)
    head: list[str] = []
    passages = None
    for line in source:
        if line.strip() or (head and head[-1].strip()):
            head.append(line)
        text, filled = "\n".join(head).lstrip(), [line.strip() for line in head if line.strip()]
        stamps = [stamp for stamp in map(read_stamp, filled) if stamp]
        if is_subtitles(text):
            passages = subtitle_passages(chain(head, source), name, live=True)
        elif len(stamps) > 1 or (stamps and (stamps[0].sure or not stamps[0].text)):
            passages = _stamped(chain(head, source), name)
        elif kind := whole_file_format(text):
            _refuse(kind.upper(), name)
        if passages or len(filled) >= HEAD_LINES or len(text) >= HEAD_CHARACTERS:
            break
    prose = passages is None
    if prose and len(head) > 1 and (is_table(text) or is_nist(text)):
        _refuse("a table of times, such as TSV or CTM,", name)
    fresh = drop_repeats(passages or _untimed(chain(head, source), name), name)
    for cue in spoken_cues(map(_ended, fresh), judge_stream(prose=prose), prose=prose):
        yield cue._replace(start=None, end=None) if prose else cue


def _refuse(kind: str, name: str) -> NoReturn:
    raise InputError(f"{name}: {kind} cannot be read live: use SRT, WebVTT or lines of text")


def _ended(passage: Passage) -> Passage:
    """The next cue is not waited for, so an end that is missing is guessed."""
    if passage.start is None or passage.end is not None:
        return passage
    return passage._replace(end=round(passage.start + speaking_time(passage.text), 3))


def _stamped(lines: Iterable[str], name: str) -> Iterator[Passage]:
    """A line without a stamp goes on from where the one before would end at an ordinary pace."""
    opening: list[str] | None = []
    clock, speaker, sure = 0.0, None, False
    for line in filter(None, map(str.strip, lines)):
        stamp = read_stamp(line)
        if stamp and (stamp.sure or stamp.speaker or not (sure and stamp.text)):
            if opening and not is_heading("\n".join(opening), stamp.start, name):
                yield Passage("\n".join(opening), 0.0, stamp.start)
            opening, sure = None, stamp.sure or not stamp.text
            clock, end, speaker, line, _ = stamp
        elif opening is not None:
            opening.append(line)
            continue
        else:
            end = None
        if line:
            end = end if end is not None and end >= clock else round(clock + speaking_time(line), 3)
            yield stamped_passage(line, clock, end, speaker)
            clock = end


def _untimed(lines: Iterator[str], name: str) -> Iterator[Passage]:
    """Times that begin late are still not words."""
    for line in lines:
        if is_subtitles(line):
            log.warning("%s: began as plain text, so the times of its cues are not used", name)
            yield from subtitle_passages(chain([line], lines), name, live=True)
        else:
            stamp = read_stamp(line.strip())
            yield Passage(stamp.text if stamp and stamp.sure else line)
