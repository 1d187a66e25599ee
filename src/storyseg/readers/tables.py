"""Transcripts in rows: TSV and CSV, NIST's CTM and STM, and SubStation Alpha."""

import csv
import io
import re
from collections.abc import Iterator
from operator import attrgetter

from storyseg.errors import InputError
from storyseg.readers.assemble import assemble
from storyseg.readers.markup import caption
from storyseg.readers.passage import Passage
from storyseg.readers.records import keys_of, read_records
from storyseg.readers.times import CLOCK, clock_seconds
from storyseg.transcript import Transcript

_NUMBER = r"(?:[0-9]{1,10}(?:\.[0-9]*)?|\.[0-9]+)"
_BARE_ROW = re.compile(rf"{_NUMBER}\t{_NUMBER}\t")
_CTM = re.compile(rf"(\S+)\s+(\S+)\s+({_NUMBER})\s+({_NUMBER})\s+(\S+)(?:\s+\S+){{0,3}}")
_STM = re.compile(rf"(\S+)\s+(\S+)\s+(\S+)\s+({_NUMBER})\s+({_NUMBER})(?:\s+<[^<>\s]*>)?(\s.*)?")
_NOT_SAID = re.compile(
    r"ignore_time_segment_in_scoring|\(?%\w+\)?|\([0-9]\)|\{\w+\}|</?s>|<eps>", re.IGNORECASE
)
_ALTERNATIVES = re.compile(r"\{ ([^{}/]*)/[^{}]*\}")
_EXCEL_QUOTED = re.compile(r'"(?=.*(?:""|,))((?:[^"]|"")*+)"')
_DIALOGUE = re.compile(rf"Dialogue:[^,]*,({CLOCK}),({CLOCK}),[^,]*,([^,]*)(?:,[^,]*){{4}},(.*)")


def _header(head: str) -> tuple[int, str] | None:
    """Return the line and the delimiter of a header that names a start and a text."""
    for number, line in enumerate(head.split("\n", 6)[:6]):
        for delimiter in "\t,;|":
            if delimiter in line and len(line) < 300:
                keys = keys_of(tuple(line.split(delimiter)))
                if keys.text and (keys.start or keys.speaker):
                    return number, delimiter
    return None


def is_table(head: str) -> bool:
    return bool(_header(head) or _BARE_ROW.match(head))


def parse_table(text: str, name: str) -> Transcript:
    text = text.lstrip()
    skipped, delimiter = _header(text[:4000]) or (0, "\t")
    text = "start\tend\ttext\n" + text if _BARE_ROW.match(text) else text.split("\n", skipped)[-1]
    bare = delimiter == "\t" and not text.startswith('"')  # Whisper quotes nothing
    try:
        if bare:
            lines = [[_unquote(field) for field in line.split("\t")] for line in text.split("\n")]
        else:
            lines = list(
                csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
            )
        header, *rows = (row for row in lines if "".join(row).strip())
        while not header[-1].strip():
            header.pop()
        last, joint = len(header) - 1, " " if bare else delimiter + " "
        for number, row in enumerate(rows, 1):
            if len(row) < last:
                raise ValueError(f"entry {number} has {len(row)} of the {len(header)} columns")
            row[last:] = [joint.join(filter(None, row[last:]))]
        records = [dict(zip(header, row, strict=True)) for row in rows if row != header]
        return assemble(read_records(records), name)
    except (ValueError, csv.Error) as error:
        raise InputError(f"{name}: damaged table: {error}") from error


def _unquote(field: str) -> str:
    quoted = _EXCEL_QUOTED.fullmatch(field)
    return quoted[1].replace('""', '"') if quoted else field


def _nist_lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line and not line.startswith((";;", "#")):
            yield number, line


def _nist_form(text: str) -> re.Pattern[str] | None:
    """Return the pattern that most of the first lines match, with a recording, a channel and a fraction."""
    lines = [line for _, line in _nist_lines(text[:20000])][:12]
    for form, start in ((_CTM, 3), (_STM, 4)):
        rows = [row for row in map(form.fullmatch, lines) if row]
        named = len({row[1] for row in rows}) < len(rows) or all(len(row[2]) == 1 for row in rows)
        if named and 3 * len(rows) >= 2 * len(lines) and any("." in row[start] for row in rows):
            return form
    return None


def is_nist(head: str) -> bool:
    return head.startswith(";;") or _nist_form(head) is not None


def parse_nist(text: str, name: str) -> Transcript:
    """Read CTM, a word a line, or STM, a turn a line. Both are sorted by channel before time."""
    form = _nist_form(text.lstrip()) or _CTM
    passages, recordings, channels = [], set(), set()
    for number, line in _nist_lines(text):
        if not (row := form.fullmatch(line)):
            raise InputError(f"{name}: line {number}: '{line[:60]}' is not a line of CTM or STM")
        if form is _CTM:
            start = float(row[3])
            passage = Passage(row[5], start, round(start + float(row[4]), 3), row[2])
        else:
            words = _ALTERNATIVES.sub(lambda choice: choice[1].replace("@", ""), row[6] or "")
            passage = Passage(words, float(row[4]), float(row[5]), row[3])
        if (words := _NOT_SAID.sub("", passage.text)).strip():
            passages.append(Passage(words, *passage[1:]))
            recordings.add(row[1])
            channels.add(row[2])
    ordered = sorted(passages, key=attrgetter("start"))
    if len(recordings) > 1 and ordered != passages:
        raise InputError(f"{name}: holds {len(recordings)} recordings: give each in a file of its own")
    if form is _CTM and len(channels) == 1:
        ordered = [Passage(*passage[:3]) for passage in ordered]
    return assemble(ordered, name, speech_times=True)


def parse_substation(text: str, name: str) -> Transcript:
    passages = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith("Dialogue:"):
            if not (row := _DIALOGUE.fullmatch(line)):
                raise InputError(f"{name}: line {number}: '{line[:60]}' is not a line of SubStation dialogue")
            words = re.sub(r"\{[^{}]*\}", "", row[4]).replace("\\n", "\n")
            passages.append(
                caption(words, clock_seconds(row[1]), clock_seconds(row[2]), row[3].strip() or None)
            )
    return assemble(sorted(passages, key=attrgetter("start")), name, speech_times=False)
