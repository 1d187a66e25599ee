"""Single files of the TDT corpora: stories in SGML, and streams of tokens."""

import re
from typing import NamedTuple

from storyseg.errors import InputError
from storyseg.readers.assemble import assemble
from storyseg.readers.passage import Passage, join_pieces, unescape
from storyseg.readers.times import DAY, clock_seconds, seconds
from storyseg.transcript import Cue, Opening, Transcript

_TAG = re.compile(r"<(/?[A-Za-z_]++)[^<>]*+>")
_WALL_CLOCK = re.compile(r"[0-9]{1,2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]+)?")
_BROADCAST_START = re.compile(r"[0-9]{8}\.([0-9]{2})([0-9]{2})\.")
_ATTRIBUTE = re.compile(r'\b(\w{1,20})="?([^\s">]*)')
_TOKEN = re.compile(r"<W\s([^<>]*)>(.*)", re.IGNORECASE)


class Document(NamedTuple):
    number: str
    kind: str  # the DOCTYPE, such as NEWS STORY
    passage: Passage


def parse_documents(text: str, name: str) -> list[Document]:
    """Read each <DOC>. Times count from the start of the broadcast, which a DOCNO names."""
    documents: list[Document] = []
    origin: float | None = None
    fields: dict[str, str] | None = None
    turns: list[Passage] = []
    in_text = in_note = False
    parts = _TAG.split(text)
    for tag, content in zip(map(str.upper, parts[1::2]), parts[2::2], strict=True):
        if tag in (("TEXT", "/DOC") if fields is None else ("DOC",)):
            raise InputError(
                f"{name}: damaged TDT file: <{tag}> is out of place in unit {len(documents) + 1}"
            )
        if tag == "DOC":
            fields, turns, in_text, in_note = {}, [], False, False
        elif tag == "/DOC" and fields is not None:
            clocks = [_WALL_CLOCK.search(fields.get(key, "")) for key in ("DATE_TIME", "END_TIME")]
            start, end = (clock_seconds(clock[0]) if clock else None for clock in clocks)
            if origin is None and start is not None:
                named = _BROADCAST_START.search(fields.get("DOCNO", ""))
                origin = 3600 * int(named[1]) + 60 * int(named[2]) if named else start
                origin = origin if (start - origin) % DAY < DAY / 2 else start
            start, end = (
                None if time is None else round((time - (origin or 0)) % DAY, 3) for time in (start, end)
            )
            passage = join_pieces(turns, start, end)._replace(opens=Opening.STORY)
            documents.append(Document(fields.get("DOCNO", ""), fields.get("DOCTYPE", ""), passage))
            fields = None
        elif fields is not None:
            in_text = tag == "TEXT" or (in_text and tag != "/TEXT")
            in_note = tag == "ANNOTATION" or (in_note and tag != "/ANNOTATION")
            fields[tag] = content.strip()
            if in_text and not in_note:
                opens = Opening.TURN if tag == "TURN" else Opening.NOTHING
                turns.append(Passage(f" {unescape(content)}", opens=opens))
    if fields is not None:
        raise InputError(f"{name}: the TDT file is cut off in unit {len(documents) + 1}")
    return documents


def parse_tokens(text: str, name: str) -> dict[int, Cue]:
    """Read each <W>, by its recid. A recogniser's words have times and a speaker cluster."""
    tokens = {}
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or ((tag := _TAG.match(line)) and tag[1].upper() != "W"):
            continue
        try:
            if not (token := _TOKEN.fullmatch(line)):
                raise ValueError("it is not a token")
            given = {key.lower(): value for key, value in _ATTRIBUTE.findall(token[1]) if value != "NA"}
            start, duration = seconds(given.get("bsec")), seconds(given.get("dur"))
            end = None if start is None or duration is None else round(start + duration, 3)
            if word := " ".join(unescape(token[2]).split()):
                tokens[int(given.get("recid", -number))] = Cue(word, start, end, given.get("clust"))
        except ValueError as error:
            raise InputError(f"{name}: damaged TDT file: line {number}: {error}") from error
    return tokens


def parse_tdt(text: str, name: str) -> Transcript:
    if re.search("<DOC>", text, re.IGNORECASE):
        return assemble(
            [document.passage for document in parse_documents(text, name)], name, speech_times=False
        )
    words = [Passage(f" {cue.text}", *cue[1:]) for cue in parse_tokens(text, name).values()]
    return assemble([join_pieces(words)], name)
