"""What comes with a transcript and is no part of it: a code fence, a terminal's output, and a heading."""

import logging
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from storyseg.readers.timing import speaking_time

log = logging.getLogger(__name__)

MAX_HEADING = 1500  # characters before the first time
ENDS = 1000  # characters at each end of a file, where a recogniser's reports begin or finish

_COLOUR = r"\x1b\[[0-9;?]*[A-Za-z]"
# How the lines begin that Whisper, whisper.cpp and Vosk print beside the words.
_REPORTS = (
    r"Detecting language using up to|Detected language(?:: [A-Z]\w+(?![^\r\n])| '\w+' with probability)",
    r"(?:whisper|ggml)_\w+: |output_\w+: saving |system_info: |main: (?:processing |n_new_line)",
    r"\[Start speaking\]|### Transcription [0-9]+ |LOG \(VoskAPI",
    r"\S+\.py:[0-9]+: \w*Warning: |warnings\.warn\(",
    r"[^\r\n|]{0,40}[0-9]%\|[^\r\n|]*\| ",  # a progress bar
)
_REPORT = re.compile(
    rf"(?<![^\r\n\ufeff])(?:{_COLOUR}| )*+(?:(?:{'|'.join(_REPORTS)})[^\r\n]{{0,400}}(?![^\r\n])"
    r"|Transcript: (?=\[[0-9.]+ --> ))"  # WhisperX puts this before the times
)
_REPORT_SIGNS = ("Detect", "whisper_", "ggml_", "output_", "main:", "[Start", "LOG (", ".py:", "%|", "ipt: [")
_HEADINGS = (
    r"#+ ",  # in Markdown
    r"(?i:trans[ck]ri\w+(?::| of| for|$)|.*[-–—:|] trans[ck]ri\w+$|title:|subtitles by)",
    r"(?i:audio file|.*\w\.(?:mp[34]|m4a|wav|mov))$",
    r"(?!.*?(?:\b[a-z]+\b.*?){3})(?=.*\b(?:19|20)[0-9]{2}).*\b[0-9]{1,2}\b",  # a date, with few words
    r"(?!.*\b[a-z]{3}).*[0-9]:[0-9]{2}|(?:[0-9]{1,2}[hms] ?){1,3}$",  # a time, or Teams' length of a call
)
_SUMMARY = r"(?m)^> \*\*Summary:\*\* .*"  # in storyseg's own Markdown
_SPEAKER_LIST = r"(?m)^SPEAKERS\n\s*.*\s*\Z"  # with which Otter's heading ends
# A word after the backticks names a language only if it is a known one, or data follows it.
_LANGUAGE = r"(?i:txt|srt|vtt|csv|tsv|lrc|md)|text|plain(?:text)?|markdown|transcript|subtitles?|console"
_FENCE = rf"\ufeff*\s*```+(?:(?:{_LANGUAGE}|[a-zA-Z]+(?=\s+(?:[\[{{<0-9]|WEBVTT)))(?=[ \t]*[\r\n]))?"


def copied_spans(text: str) -> list[tuple[int, int]]:
    """Return the spans that are no part of the transcript."""
    spans = list(_terminal_spans(text))
    if "# " in text[:3]:
        spans += [line.span() for line in re.finditer(_SUMMARY, text)]
    if "```" in text[:100] and (fence := re.match(_FENCE, text)):
        stop = len(text.rstrip())
        spans += [fence.span(), (max(len(text[:stop].rstrip("`")), fence.end()), stop)]
    return spans


def without_terminal_output(line: str) -> str:
    if "\x1b" in line:
        line = re.sub(_COLOUR, "", line)
    if line[:1].isdigit() and "%" not in line:  # a cue's number or its times
        return line
    report = _REPORT.match(line)
    return line[report.end() :] if report else line


def without_colours(data: bytes) -> bytes:
    """Drop a terminal's colour codes, of which a recogniser may print more bytes than of words."""
    is_coloured = b"\x1b" in data and b"\0" not in data  # in UTF-16, these bytes are parts of characters
    return re.sub(_COLOUR.encode(), b"", data) if is_coloured else data


def without_heading(text: str, first_time: float, name: str, *, named: bool = False) -> str:
    """Return what is said above the first time. Only what is surely a heading is left out.

    Args:
        text: The lines above the first time.
        first_time: That time, in seconds.
        name: What messages call the file.
        named: The turns name their speakers, so a lone line without one is nobody's.
    """
    lines = list(filter(None, map(str.strip, text.split("\n"))))
    unsaid = first_time == 0 or (named and len(lines) == 1 and ": " not in text)
    bare = list(takewhile(lambda line: not _is_sentence(line), lines))
    # A heading reaches to its last sure sign, and on over any titles.
    count = max((at for at, line in enumerate(bare, 1) if re.match("|".join(_HEADINGS), line)), default=0)
    count += len(list(takewhile(lambda line: unsaid or _is_title(line), bare[count:])))
    if len(text) > MAX_HEADING:
        count = int(text.startswith("# "))
    elif (count and speaking_time(text) > 2 * first_time + 2) or re.search(_SPEAKER_LIST, text):
        count = len(lines)  # there was no time to say the rest
    if count:
        log.warning("%s: left out the heading '%.40s'", name, " ".join(lines[:count]))
    return "\n".join(lines[count:])


def _is_sentence(line: str) -> bool:
    ended = line.endswith(tuple('.?!…。？！,"”')) and not line.lower().endswith(".m.")
    return len(line) > 120 or (ended and not line.startswith("# "))


def _is_title(line: str) -> bool:
    return " " in line and line.istitle() and ": " not in line


def without(text: str, spans: Iterable[tuple[int, int]]) -> str:
    pieces, done = [], 0
    for begin, stop in sorted(spans):
        pieces.append(text[done:begin])
        done = max(done, stop)
    return "".join([*pieces, text[done:]])


def _terminal_spans(text: str) -> Iterator[tuple[int, int]]:
    if "\x1b" in text:
        yield from (code.span() for code in re.finditer(_COLOUR, text))
    ends = text if len(text) <= 2 * ENDS else text[:ENDS] + text[-ENDS:]
    if any(map(ends.__contains__, _REPORT_SIGNS)):
        yield from (line.span() for line in _REPORT.finditer(text))
