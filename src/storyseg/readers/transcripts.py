"""Any transcript, known by its content and never by its suffix. A reader is imported only when needed."""

import re
from dataclasses import replace
from importlib import import_module
from typing import NamedTuple

from storyseg.errors import InputError
from storyseg.files import check_encoding, decode
from storyseg.readers.copied import copied_spans, without, without_colours
from storyseg.transcript import Transcript

HEAD = 4000  # characters by which a format is known


class InputFormat(NamedTuple):
    reader: str  # `module.function` in this package, which takes the text and the name of the input
    opening: str = ""  # how such a text begins, in any case
    signature: bytes = b""  # how a binary file begins; its reader takes bytes


_JSON = (
    r"""(?://.*\n\s*(?=[\[{]))?[\[\s]*+(?:\{\s*+(?:["'}]|\Z)|\]\s*\Z|\Z)"""
    r"""|\[\s*+(?:"[^"]*"|[0-9]+)\s*,\s*["0-9]"""
)
_HTML = (
    r"(?:<\?xml[^>]*>\s*)?(?:<!--(?s:.*?)-->\s*)*+"
    r"<(?:!doctype html|(?:html|head|meta|body|sami|article|section|cite|time|p|div|h[1-6])[\s>])"
)
_XML = r"<(?:\?x(?:ml|packet)|!|(?:\w+:)?(?:tt|transcript|timedtext)\b|[\w:]+\s+xmlns|\w{3,}>\s*<\w)"
_SPRUCE = r"(?:(?://|\$).*\n\s*)*+[0-9:;]{11}\s*,\s*[0-9:;]{11}\s*,(?!\w[\w ]*,\S)"

# The first whose signature or opening fits is taken. `guess_format` knows the others by their lines.
INPUT_FORMATS = {
    "text": InputFormat("plain.parse_prose"),
    "stamped": InputFormat("stamped.parse_stamped"),
    "lrc": InputFormat("stamped.parse_stamped"),
    "srt": InputFormat("subtitles.parse_subtitles"),
    "vtt": InputFormat("subtitles.parse_subtitles"),
    "sbv": InputFormat("subtitles.parse_subtitles"),
    "ass": InputFormat("cue_lines.parse_substation", r"\[(?:Script Info|Events|V4\+? Styles)\]"),
    "microdvd": InputFormat("cue_lines.parse_microdvd", r"\{(?:[0-9]+|DEFAULT)\}\{[0-9]*\}"),
    "mpl2": InputFormat("cue_lines.parse_mpl2", r"\[[0-9]+\]\[[0-9]*\].*\n\s*\[[0-9]+\]\["),
    "spruce": InputFormat("cue_lines.parse_spruce", _SPRUCE),
    "csv": InputFormat("tables.parse_table"),
    "tsv": InputFormat("tables.parse_table"),
    "ctm": InputFormat("nist.parse_nist"),
    "stm": InputFormat("nist.parse_nist"),
    # Documents, which are read whole.
    "json": InputFormat("json_transcript.parse_json_transcript", _JSON),
    "scc": InputFormat("scc.parse_scc", r"Scenarist_SCC|[0-9:;]{11}\s+(?:[0-9a-f]{4} ){2}"),
    "tdt": InputFormat("tdt.parse_tdt", r"<DOC(?:SET\b|>)"),
    "html": InputFormat("pages.parse_page", _HTML),
    "sami": InputFormat("pages.parse_page"),
    "xml": InputFormat("ttml.parse_xml_transcript", _XML),
    "ttml": InputFormat("ttml.parse_xml_transcript"),
    "stl": InputFormat("stl.parse_stl", signature=rb"[0-9 ]{3}STL[0-9]{2}\.01"),
    "docx": InputFormat("word.parse_docx", signature=rb"PK\x03\x04"),
}
_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office document",
    b"%PDF-": "a PDF document",
    b"{\\rtf": "an RTF document",
}
# How a line opens if it opens with something like a time, whether or not a reader knows its form.
_TIME_SHAPES = (
    r"[0-9]+:[0-9]{2}",  # 1:05
    r"[0-9]{1,2}[;.'-][0-9]{2}[;.'-][0-9]{2}\b",  # 00.01.05
    r"[0-9]+[\]}] ?[\[{][0-9]*[\]}]",  # {25}{75}
    r"[0-9]+ ?(?:h|m|min) ?[0-9]+ ?[ms]|(?![0-9]{3}0s)[0-9.]+m?s\b",  # 1m05s and 65s, but not 1990s
    r"[0-9]+ (?:second|minute|hour)s?(?:,? [0-9]|$)",
    r"[0-9]+\.(?:[0-9]+ ?[\])}>]|[0-9]{2,3}\s)",  # [65.2] and 65.20
    r"[0-9.]+ ?(?:-+>|[,;|\t]) ?[0-9.]+[,;|\t](?![0-9]{3}\b)|[0-9.]+ -+> [0-9]",  # a start and an end
    r"[0-9]+\.[0-9]+ ?- ?[0-9]+\.[0-9]|[0-9]+ ?- ?[0-9]+\]",  # 2.0-6.5 and [2-6]
    r"(?!(?:19|20)..\])[0-9]{4,}\]",  # [8000], but not [1998]
)
_TIME_LIKE = re.compile(
    rf"[-*•#@>\"\s]{{0,6}}(?:[0-9]+[.)]?\s+)?[\[({{<（【]? ?"  # a bullet, a number or a bracket
    rf"(?:[0-9./-]{{8,10}},?[T ])?(?:{'|'.join(_TIME_SHAPES)})"
)
# Quick tests that spare prose the import of other readers.
_MAY_BE_SUBTITLES = re.compile(r"\A(?i:WEBVTT)|:[0-9]{2}\.[0-9]+,")
_MAY_BE_ROW = re.compile(
    r"(?:[^\t,;|]{0,30}[\t,;|])++[^\t,;|.?!]{0,30}$"  # short cells, as in a header
    r"|;;|\W*[0-9]|.*[\t,;|] ?\"?[0-9][0-9:;.,]*[^\t,;|]{0,3}(?:[\t,;|]|$)"  # a cell that is a number
    r"|(?:\S+\s+){2,3}[0-9.]+\s+[0-9.]"  # CTM or STM
)
# A time in brackets, at the end of a line, or with seconds: prose has few.
_STAMP_LIKE = re.compile(
    r":[0-9]{2}(?:[.,-][0-9]+)?(?: ?[AaPp]\.?[Mm]\.?)?(?:[\])）】}#:;*\t]|  | ?[-\n]|\Z)"
)


def read_transcript(
    data: bytes, name: str, *, format: str | None = None, encoding: str | None = None
) -> Transcript:
    """Read the bytes of a file.

    Args:
        data: The whole file.
        name: What messages call the file.
        format: A name in `INPUT_FORMATS`, which overrides every guess. `text` is prose as it stands.
        encoding: The name of the text's encoding, such as `cp1252`. By default it is detected.
    """
    format = check_options(format, encoding)
    for known, (_, _, signature) in INPUT_FORMATS.items():
        if signature and format in (None, known):
            if re.match(signature, data):
                return replace(_read_as(known, data, name), places=None)  # no text was given to point into
            if format:
                raise InputError(f"{name}: is not in the format {format}")
    for signature, kind in _UNREADABLE.items():
        if data.startswith(signature) and not format:
            raise InputError(f"{name}: is {kind}, not text: save the transcript as plain text")
    plain = data if format == "text" else without_colours(data)
    text = decode(plain, name, encoding, keep_line_ends=True) if plain else ""
    transcript = parse_transcript(text, name, format=format)
    return transcript if len(plain) == len(data) else replace(transcript, places=None)  # they have moved


def parse_transcript(text: str, name: str, *, format: str | None = None) -> Transcript:
    """Read text in any format. A file that is recognised but damaged is an error, never plain text.

    Args:
        text: The whole transcript, with any line ends.
        name: What messages call the transcript.
        format: A name in `INPUT_FORMATS`, which overrides every guess. `text` is prose as it stands.
    """
    format = check_options(format)
    if format and INPUT_FORMATS[format].signature:
        raise InputError(f"{name}: {format} is a binary format: give the file, not text")
    given, copied = text, [] if format == "text" else copied_spans(text)
    text = without(text, copied).lstrip("\ufeff").rstrip("\x00\x1a")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\x00" in text:  # a few are a caption decoder's padding
        text, runs = re.subn("\x00+", "", text)
        if runs > max(len(text) / 1000, 1):
            raise InputError(f"{name}: is binary, not text")
    head = text.lstrip()[:HEAD]
    if not head:
        raise InputError(f"{name}: is empty")
    if format != "text":
        format = format or whole_file_format(head)
        if transcript := _read_as(format, text, name) if format else _read_timed(text, name):
            return transcript
    from storyseg.readers.plain import parse_prose, visible_places

    return parse_prose(text, name, visible_places(given, copied), verbatim=format == "text")


def parse_text(text: str, name: str) -> Transcript:
    """Read the text that a page or a document shows: with the times written in it, or else as prose."""
    return _read_timed(text, name) or _read_as("text", text, name)


def _read_timed(text: str, name: str) -> Transcript | None:
    """Read text whose lines have times or columns. Return None for prose, for which no reader is imported."""
    head = text.lstrip()[:HEAD]
    if format := guess_format(head):
        return _read_as(format, text, name)
    lines = list(filter(None, map(str.strip, head.split("\n"))))
    opens_with_time = any(map(_opens_with_time, lines))
    several = (first := _STAMP_LIKE.search(text)) and (
        first.start() < 100 or _STAMP_LIKE.search(text, first.end())
    )
    named = len(lines) > 2 and re.match(r"[^\n:]{1,50} [0-9]+:[0-9]{2} ", lines[2])
    if opens_with_time or several or named or " seconds\n" in head:
        from storyseg.readers.stamped import find_stamped

        if transcript := find_stamped(text, name):
            refuse_times([cue.text for cue in transcript.cues[:100] if " " in cue.text], text, name)
            return transcript
    if opens_with_time:
        refuse_times(lines, text, name)
    return None


def _opens_with_time(line: str) -> bool:
    return not line[:2].isalpha() and bool(_TIME_LIKE.match(line))


def refuse_times(lines: list[str], text: str, name: str) -> None:
    """Refuse to take times for words, where most lines open with one, or many lines are nothing else."""
    timed = list(filter(_opens_with_time, lines))
    alone = [line for line in timed if sum(map(str.isalpha, line)) < 5]
    if len(timed) > max(len(lines) / 2, 1) or len(alone) > max(len(lines) / 5, 2):
        number = text.count("\n", 0, max(text.find(timed[0][:8]), 0)) + 1
        raise InputError(
            f"{name}: line {number}: '{timed[0][:40]}' opens with what may be a time, as many lines do, but "
            "these cannot be read as the times of speech: to read them as words, give --input-format text"
        )


def check_options(format: str | None, encoding: str | None = None) -> str | None:
    """Refuse an unknown format or encoding. Return the format as `INPUT_FORMATS` spells it."""
    if encoding is not None:
        check_encoding(encoding)
    if format is None:
        return None
    if (known := str(format).lower()) not in INPUT_FORMATS:
        raise InputError(f"{format!r:.40} is not an input format: choose from {', '.join(INPUT_FORMATS)}")
    return known


def guess_format(head: str) -> str | None:
    """Name the format of subtitles or a table that begins so."""
    if not head[:1].isalpha() or ">" in head or "&gt;" in head or _MAY_BE_SUBTITLES.search(head, 0, 500):
        from storyseg.readers.subtitles import is_subtitles

        if is_subtitles(head):
            return "srt"
    top = head.split("\n", 6)[:6]
    if len(top) > 1 and any(map(_MAY_BE_ROW.match, top)):
        from storyseg.readers.nist import is_nist
        from storyseg.readers.tables import is_table

        return "csv" if is_table(head) else "ctm" if is_nist(head) else None
    return None


def whole_file_format(head: str) -> str | None:
    """Name the format that `head` opens, if its opening shows it."""
    if head and (not head[0].isalpha() or head[:9].lower() == "scenarist"):
        for format, (_, opening, _) in INPUT_FORMATS.items():
            if opening and re.match(opening, head, re.IGNORECASE):
                return format
    return None


def _read_as(format: str, content: str | bytes, name: str) -> Transcript:
    module, function = INPUT_FORMATS[format].reader.split(".")
    transcript: Transcript = getattr(import_module(f"storyseg.readers.{module}"), function)(content, name)
    return transcript
