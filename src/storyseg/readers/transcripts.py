"""Any transcript, known by its content and never by its suffix."""

import re

from storyseg.errors import InputError
from storyseg.files import decode
from storyseg.readers.assemble import assemble
from storyseg.readers.plain import parse_plain
from storyseg.readers.subtitles import is_subtitles, parse_subtitles
from storyseg.transcript import Transcript

HEAD = 4000  # characters by which a format is known

# How each format that must be read whole begins.
_OPENINGS = {
    "JSON": r"""(?://.*\n\s*(?=[\[{]))?[\[\s]*+(?:\{\s*+(?:["'}]|\Z)|\]\s*\Z|\Z)"""
    r"""|\[\s*+(?:"[^"]*"|[0-9]+)\s*,\s*["0-9]""",
    "SCC": r"Scenarist_SCC|[0-9:;]{11}\s+(?:[0-9a-f]{4} ){2}",
    "TDT": r"<DOC(?:SET\b|>)",
    "HTML": r"(?:<\?xml[^>]*>\s*)?<(?:!doctype html|(?:html|head|body|sami|cite|time|p|div|h[1-6])[\s>])",
    "XML": r"<(?:\?xml|!|(?:\w+:)?(?:tt|transcript|timedtext)\b|[\w:]+\s+xmlns|\w{3,}>\s*<\w)",
    "SubStation": r"\[Script Info\]",
}
_MAY_BE_STAMPED = re.compile(r":[0-9]{2}|\[[0-9]+\.[0-9]|\n[0-9]+\.[0-9]+s?[ >-]+[0-9]+\.")
_STL = re.compile(rb"[0-9 ]{3}STL[0-9]{2}\.01")
_DOCUMENTS = {
    b"PK\x03\x04": "a Word document or zip archive",
    b"%PDF-": "a PDF document",
    b"{\\rtf": "an RTF document",
}


def read_transcript(data: bytes, name: str) -> Transcript:
    """Read the bytes of a file. `name` stands for it in messages."""
    if _STL.match(data):
        from storyseg.readers.stl import parse_stl

        return parse_stl(data, name)
    for signature, kind in _DOCUMENTS.items():
        if data.startswith(signature):
            raise InputError(f"{name}: is {kind}, not text: save the transcript as plain text")
    return parse_transcript(decode(data, name) if data else "", name)


def parse_transcript(text: str, name: str) -> Transcript:
    """Read text in any format. A file that is recognised but damaged is an error, never plain text."""
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x00\x1a")
    if text.startswith("```"):  # copied from a chat
        text = text.partition("\n")[2].rstrip().removesuffix("```")
    head = text.lstrip()[:HEAD]
    if not head:
        raise InputError(f"{name}: is empty")
    if "\x00" in text:
        raise InputError(f"{name}: is binary, not text")
    if kind := whole_file_format(head):
        return _parse_whole(kind, text, name)
    if is_subtitles(head):
        return assemble(parse_subtitles(text.split("\n"), name), name)
    if "\n" in head:
        from storyseg.readers import tables

        if tables.is_table(head):
            return tables.parse_table(text, name)
        if tables.is_nist(head):
            return tables.parse_nist(text, name)
    return _parse_text(text, name)


def whole_file_format(head: str) -> str | None:
    """Name the format that `head` begins, if it is one that must be read whole."""
    if not head[:1].isalpha() or head[:9].lower() == "scenarist":
        return next(
            (kind for kind, opening in _OPENINGS.items() if head and re.match(opening, head, re.I)), None
        )
    return None


def _parse_whole(kind: str, text: str, name: str) -> Transcript:
    """Import only the reader that is needed."""
    match kind:
        case "JSON":
            from storyseg.readers.json_shapes import parse_json_transcript

            return parse_json_transcript(text, name)
        case "SCC":
            from storyseg.readers.scc import parse_scc

            return parse_scc(text, name)
        case "TDT":
            from storyseg.readers.tdt import parse_tdt

            return parse_tdt(text, name)
        case "HTML":
            from storyseg.readers.pages import page_text

            return _parse_text(page_text(text, name), name)
        case "XML":
            from storyseg.readers.ttml import parse_xml_transcript

            return parse_xml_transcript(text, name)
    from storyseg.readers.tables import parse_substation

    return parse_substation(text, name)


def _parse_text(text: str, name: str) -> Transcript:
    if _MAY_BE_STAMPED.search(text.lstrip(), 0, HEAD):
        from storyseg.readers.stamped import parse_stamped

        if transcript := parse_stamped(text, name):
            return transcript
    return assemble([parse_plain(text)], name, prose=True)
