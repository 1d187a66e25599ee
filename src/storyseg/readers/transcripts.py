"""Any transcript, known by its content and never by its suffix. A reader is imported only when needed."""

import re
from importlib import import_module
from typing import NamedTuple

from storyseg.errors import InputError
from storyseg.files import check_encoding, decode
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
_XML = r"<(?:\?xml|!|(?:\w+:)?(?:tt|transcript|timedtext)\b|[\w:]+\s+xmlns|\w{3,}>\s*<\w)"

# The first whose signature or opening fits is taken. `guess_format` knows the others by their lines.
INPUT_FORMATS = {
    "text": InputFormat("plain.parse_prose"),
    "stamped": InputFormat("stamped.parse_stamped"),
    "lrc": InputFormat("stamped.parse_stamped"),
    "srt": InputFormat("subtitles.parse_subtitles"),
    "vtt": InputFormat("subtitles.parse_subtitles"),
    "sbv": InputFormat("subtitles.parse_subtitles"),
    "ass": InputFormat("tables.parse_substation", r"\[Script Info\]"),
    "csv": InputFormat("tables.parse_table"),
    "tsv": InputFormat("tables.parse_table"),
    "ctm": InputFormat("tables.parse_nist"),
    "stm": InputFormat("tables.parse_nist"),
    # Documents, which are read whole.
    "json": InputFormat("json_shapes.parse_json_transcript", _JSON),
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
_MAY_BE_STAMPED = re.compile(r":[0-9]{2}|\[[0-9]+\.[0-9]|\n[0-9]+\.[0-9]+s?[ >-]+[0-9]+\.")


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
                return _read_as(known, data, name)
            if format:
                raise InputError(f"{name}: is not in the format {format}")
    for signature, kind in _UNREADABLE.items():
        if data.startswith(signature) and not format:
            raise InputError(f"{name}: is {kind}, not text: save the transcript as plain text")
    text = decode(data, name, encoding, keep_line_ends=True) if data else ""
    return parse_transcript(text, name, format=format)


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
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x00\x1a")
    if text.startswith("```"):  # copied from a chat
        text = text.partition("\n")[2].rstrip().removesuffix("```")
    head = text.lstrip()[:HEAD]
    if not head:
        raise InputError(f"{name}: is empty")
    if "\x00" in text:
        raise InputError(f"{name}: is binary, not text")
    format = format or guess_format(head)
    return _read_as(format, text, name) if format else parse_text(text, name)


def parse_text(text: str, name: str) -> Transcript:
    """Read the text that a page or a document shows: with the times written in it, or else as prose."""
    if _MAY_BE_STAMPED.search(text.lstrip(), 0, HEAD):
        from storyseg.readers.stamped import find_stamped

        if transcript := find_stamped(text, name):
            return transcript
    return _read_as("text", text, name)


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
    """Name the format of a text that begins so. Prose and text with times written in it have no sure sign."""
    from storyseg.readers.subtitles import is_subtitles

    if format := whole_file_format(head):
        return format
    if is_subtitles(head):
        return "srt"
    if "\n" in head:
        from storyseg.readers import tables

        if tables.is_table(head):
            return "csv"
        if tables.is_nist(head):
            return "ctm"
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
