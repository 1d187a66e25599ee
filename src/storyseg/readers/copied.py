"""What comes with text that is copied from a chat or a terminal: a code fence, colours, and progress."""

import re
from collections.abc import Iterable, Iterator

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
_REPORT = rf"(?<![^\r\n\ufeff])(?:{_COLOUR}| )*+(?:{'|'.join(_REPORTS)})[^\r\n]{{0,400}}(?![^\r\n])"
_REPORT_SIGNS = ("Detect", "whisper_", "ggml_", "output_", "main:", "[Start", "LOG (", ".py:", "%|")
# A word after the backticks names a language only if it is a known one, or data follows it.
_LANGUAGE = r"(?i:txt|srt|vtt|csv|tsv|lrc|md)|text|plain(?:text)?|markdown|transcript|subtitles?|console"
_FENCE = rf"\ufeff*\s*```+(?:(?:{_LANGUAGE}|[a-zA-Z]+(?=\s+(?:[\[{{<0-9]|WEBVTT)))(?=[ \t]*[\r\n]))?"


def copied_spans(text: str) -> list[tuple[int, int]]:
    """Return the spans that are no part of the transcript."""
    spans = list(_terminal_spans(text))
    if "```" in text[:100] and (fence := re.match(_FENCE, text)):
        stop = len(text.rstrip())
        spans += [fence.span(), (max(len(text[:stop].rstrip("`")), fence.end()), stop)]
    return spans


def without_terminal_output(line: str) -> str:
    if "\x1b" in line:
        line = re.sub(_COLOUR, "", line)
    return "" if re.match(_REPORT, line) else line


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
        yield from (line.span() for line in re.finditer(_REPORT, text))
