"""Captions in XML: TTML with its profiles (DFXP, EBU-TT, IMSC, Apple's), and YouTube's timed text."""

import re
from collections.abc import Iterator
from fractions import Fraction
from xml.etree.ElementTree import Element

from storyseg.errors import InputError
from storyseg.readers.assemble import assemble, assemble_broadcast
from storyseg.readers.documents import parse_xml
from storyseg.readers.markup import caption
from storyseg.readers.passage import Passage, join_pieces
from storyseg.readers.times import clock_seconds, label_seconds, seconds
from storyseg.transcript import Timecode, Transcript

_FRAMES = re.compile(r"([0-9]{1,4}:[0-9]{2}:[0-9]{2})[:;]([0-9]{1,3})(?:\.[0-9]+)?")
_OFFSET = re.compile(r"([0-9.]+)(h|ms|m|s|f|t)")
_CONTENT = ("body", "div", "p", "span")

Times = tuple[float | None, float | None]


def parse_xml_transcript(text: str, name: str) -> Transcript:
    root = parse_xml(text, name)
    try:
        if root.tag == "tt":
            document = _Document(root)
            passages = list(document.paragraphs(root, (None, None), None))
            return assemble_broadcast(passages, name, document.timecode, labelled=document.labelled)
        if root.tag in ("transcript", "timedtext"):
            return assemble(_youtube(root), name)
    except (ValueError, ArithmeticError) as error:
        raise InputError(f"{name}: damaged XML transcript: {error}") from error
    raise InputError(f"{name}: is XML of an unknown kind (<{root.tag[:40]}>), not a transcript")


def _youtube(root: Element) -> Iterator[Passage]:
    for line in root.iter():
        if line.tag in ("text", "p"):
            unit = 1.0 if "start" in line.attrib else 0.001
            start = seconds(line.get("start", line.get("t")), unit) or 0.0
            duration = seconds(line.get("dur", line.get("d")), unit)
            end = None if duration is None else round(start + duration, 3)
            if any("t" in word.attrib or "ac" in word.attrib for word in line):
                times = [round(start + (seconds(word.get("t"), unit) or 0), 3) for word in line]
                words = [(word.text or "") + (word.tail or "") for word in line]
                yield join_pieces([Passage(line.text or ""), *map(Passage, words, times)], start, end)
            else:
                yield caption("".join(line.itertext()), start, end)


class _Document:
    def __init__(self, root: Element) -> None:
        rate = float(root.get("frameRate", 30))
        above, below = map(int, root.get("frameRateMultiplier", "1 1").replace(":", " ").split())
        if not 1 <= rate * above / below <= 1000:
            raise ValueError(f"{rate * above / below} is not a frame rate")
        fps = (Fraction(rate) * above / below).limit_denominator(1001)
        self.labelled = root.get("timeBase") == "smpte"
        ticks = float(root.get("tickRate", fps if "frameRate" in root.attrib else 1))
        self.units = {"h": 3600, "m": 60, "s": 1, "ms": 0.001, "f": 1 / float(fps), "t": 1 / ticks}
        start = _FRAMES.fullmatch((root.findtext(".//documentStartOfProgramme") or "").strip())
        self.timecode = Timecode(
            clock_seconds(start[1]) if start else 0.0,
            fps if "frameRate" in root.attrib or self.labelled else None,
            root.get("dropMode", "nonDrop") != "nonDrop",
        )
        self.agents = {
            agent.get("id"): " ".join((agent.findtext("name") or "").split()) for agent in root.iter("agent")
        }

    def time(self, value: str | None) -> float | None:
        if found := _OFFSET.fullmatch(value := (value or "").strip()):
            return seconds(found[1], self.units[found[2]])
        if not (found := _FRAMES.fullmatch(value)):
            return seconds(value)
        if self.labelled:
            return label_seconds(clock_seconds(found[1]), int(found[2]), self.timecode)
        return clock_seconds(found[1]) + int(found[2]) * self.units["f"]

    def children(self, parent: Element, times: Times) -> Iterator[tuple[Element, Times]]:
        """Yield each child with the times that it gives itself, counted from the document's start."""
        own = [(self.time(child.get("begin")), self.time(child.get("end"))) for child in parent]
        base = 0.0 if self.labelled or _are_absolute(own, times) else times[0] or 0.0
        in_turn = parent.get("timeContainer") == "seq"
        for child, (begin, end) in zip(parent, own, strict=True):
            duration = self.time(child.get("dur"))
            if begin is not None or end is not None or (duration is not None and child.tag != "body"):
                start = base + begin if begin is not None else max(base, times[0] or 0.0)
                end = base + end if end is not None else None if duration is None else start + duration
                base = end if in_turn and end is not None else base
                yield child, (round(start, 3), end and round(end, 3))
            else:
                yield child, (None, None)

    def speaker(self, element: Element) -> str | None:
        agent = element.get("agent")
        return self.agents.get(agent) or agent or None

    def paragraphs(self, parent: Element, times: Times, speaker: str | None) -> Iterator[Passage]:
        for child, own in self.children(parent, times):
            span, voice = times if own[0] is None else own, self.speaker(child) or speaker
            if child.tag == "p":
                pieces = list(self.pieces(child, span))
                marked = any(piece.start is not None or piece.speaker for piece in pieces)
                passage = join_pieces(pieces, *span)
                yield passage._replace(
                    speaker=voice or passage.speaker, marks=passage.marks if marked else ()
                )
            elif child.tag in _CONTENT:
                yield from self.paragraphs(child, span, voice)

    def pieces(self, element: Element, times: Times) -> Iterator[Passage]:
        yield Passage((element.text or "").replace("\n", " "))
        for child, own in self.children(element, times):
            if child.tag == "br":
                yield Passage("\n")
            elif child.tag in _CONTENT and child.get("ruby") not in ("text", "textContainer", "delimiter"):
                space = " " if "unit" in child.attrib else ""  # Apple writes none between its words
                yield Passage(
                    space, own[0], None if child.find("span") is not None else own[1], self.speaker(child)
                )
                yield from self.pieces(child, times if own[0] is None else own)
            yield Passage((child.tail or "").replace("\n", " "))


def _are_absolute(children: list[Times], parent: Times) -> bool:
    """TTML counts from the parent's start. Some producers do not, and then the children overrun it."""
    start, end = parent
    given = [time for times in children for time in times if time is not None]
    if not start or not given or min(given) < start - 0.002:
        return False
    return min(given) == start if end is None else start + max(given) > end + 0.002
