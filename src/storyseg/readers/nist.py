"""NIST's formats for scoring recognisers: CTM, with one word per line, and STM, with one turn per line."""

import re
from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter

from storyseg.errors import InputError
from storyseg.readers.assemble import assemble
from storyseg.readers.parallel import merge_channels
from storyseg.readers.passage import Passage
from storyseg.transcript import Transcript

_NUMBER = r"(?:[0-9]{1,10}(?:\.[0-9]*)?|\.[0-9]+)"
_CTM = re.compile(rf"(\S+)\s+(\S+)\s+({_NUMBER})\s+({_NUMBER})\s+(\S+)(?:\s+\S+){{0,3}}")
_STM = re.compile(rf"(\S+)\s+(\S+)\s+(\S+)\s+({_NUMBER})\s+({_NUMBER})(?:\s+<[^<>\s]*>)?(\s.*)?")
_NOT_SAID = re.compile(
    r"ignore_time_segment_in_scoring|\(?%\w+\)?|\([0-9]\)|\{\w+\}|\+\+\w+\+\+|</?s>|<(?:eps|b)>",
    re.IGNORECASE,
)
_ALTERNATIVES = re.compile(r"\{ ([^{}/]*)/[^{}]*\}")


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line and not line.startswith((";;", "#")):
            yield number, line


def _form(text: str) -> re.Pattern[str] | None:
    """Return the pattern that most of the first lines match, with a recording, a channel and a fraction."""
    lines = [line for _, line in _lines(text[:20000])][:12]
    for form, start in ((_CTM, 3), (_STM, 4)):
        rows = [row for row in map(form.fullmatch, lines) if row]
        named = len({row[1] for row in rows}) < len(rows) or all(len(row[2]) == 1 for row in rows)
        if named and 3 * len(rows) >= 2 * len(lines) and any("." in row[start] for row in rows):
            return form
    return None


def is_nist(head: str) -> bool:
    return head.startswith(";;") or _form(head) is not None


def parse_nist(text: str, name: str) -> Transcript:
    """Read CTM or STM, which are sorted by channel before time."""
    form = _form(text.lstrip()) or _CTM
    passages, recordings, channels = [], set(), defaultdict(list)
    for number, line in _lines(text):
        if not (row := form.fullmatch(line)):
            raise InputError(f"{name}: line {number}: '{line[:60]}' is not a line of CTM or STM")
        if form is _CTM:
            start, speaker = float(row[3]), None
            words, end = row[5].replace("▁", " "), round(start + float(row[4]), 3)  # SentencePiece's space
        else:
            start, end, speaker = float(row[4]), float(row[5]), row[3]
            words = _ALTERNATIVES.sub(lambda choice: choice[1].replace("@", ""), row[6] or "").strip()
        if (words := _NOT_SAID.sub("", words)).strip() or words == " ":
            passages.append(Passage(words, start, end, speaker))
            channels[row[2]].append(passages[-1])
            recordings.add(row[1])
    ordered = sorted(passages, key=attrgetter("start"))
    if len(recordings) > 1 and ordered != passages:
        raise InputError(f"{name}: holds {len(recordings)} recordings: give each in a file of its own")
    return assemble(merge_channels(channels) if len(channels) > 1 else ordered, name, speech_times=True)
