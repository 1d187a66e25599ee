"""Any transcript, known by its content and never by its suffix."""

from storyseg.errors import InputError
from storyseg.files import decode
from storyseg.readers.assemble import assemble
from storyseg.readers.plain import parse_plain
from storyseg.readers.subtitles import is_subtitles, parse_subtitles
from storyseg.transcript import Transcript

HEAD = 4000  # characters by which a format is known


def read_transcript(data: bytes, name: str) -> Transcript:
    """Read the bytes of a file. `name` stands for it in messages."""
    return parse_transcript(decode(data, name) if data else "", name)


def parse_transcript(text: str, name: str) -> Transcript:
    """Read text in any format. A file that is recognised but damaged is an error, never plain text."""
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    head = text.lstrip()[:HEAD]
    if not head:
        raise InputError(f"{name}: is empty")
    if is_subtitles(head):
        return assemble(parse_subtitles(text.split("\n"), name), name)
    return assemble([parse_plain(text)], name, prose=True)
