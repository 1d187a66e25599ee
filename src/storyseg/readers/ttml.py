"""Captions in XML: TTML with its profiles (DFXP, EBU-TT, IMSC, Apple's), and YouTube's timed text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple
from xml.etree.ElementTree import Element

from storyseg.errors import InputError, NotTranscriptError
from storyseg.readers.assemble import assemble, assemble_broadcast
from storyseg.readers.documents import parse_xml
from storyseg.readers.parallel import without_translations
from storyseg.readers.passage import Passage, caption, join_pieces
from storyseg.readers.times import TIMECODE, label_seconds, seconds, split_timecode
from storyseg.transcript import Timecode, Transcript

_TIMECODE = re.compile(TIMECODE)
_CONTENT = ("body", "div", "p", "span")
_RUBY_NOTES = ("text", "textContainer", "delimiter")
_UNSAID_ROLES = ("sound", "x-translation", "x-roman")

# Media time is an offset. But no recording is silent for ten hours, and broadcasters that convert their
# subtitles from EBU STL may leave the 10:00:00 of its timecode in them.
_BROADCAST_HOUR = 36000.0

Times = tuple[float | None, float | None]


class _Paragraph(NamedTuple):
    element: Element
    times: Times
    speaker: str | None
    language: str


def parse_xml_transcript(text: str, name: str) -> Transcript:
    root = parse_xml(text, name)
    try:
        if root.tag == "tt":
            return _Document(root).read(name)
        if root.tag in ("transcript", "timedtext"):
            return assemble(_youtube(root), name)
    except (ValueError, ArithmeticError) as error:
        raise InputError(f"{name}: damaged XML transcript: {error}") from error
    raise NotTranscriptError(f"{name}: is XML of an unknown kind (<{root.tag[:40]}>), not a transcript")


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
        self.root = root
        self.fps = (Fraction(rate) * above / below).limit_denominator(1001)
        self.ticks = float(root.get("tickRate", self.fps if "frameRate" in root.attrib else 1))
        self.labelled = root.get("timeBase") == "smpte"  # times are labels of frames, not lengths
        self.has_timecode = False
        start = (root.findtext(".//documentStartOfProgramme") or "").strip()
        self.timecode = Timecode(
            float(split_timecode(start)[0]) if _TIMECODE.fullmatch(start) else 0.0,
            self.fps if "frameRate" in root.attrib or self.labelled else None,
            root.get("dropMode", "nonDrop") != "nonDrop",
        )
        self.agents = {
            agent.get("id"): " ".join((agent.findtext("name") or "").split()) for agent in root.iter("agent")
        }

    def read(self, name: str) -> Transcript:
        """Media time counts from the start of the media, and timecode from that of its timeline."""
        own = self.root.get("lang", "").lower()
        paragraphs = self.paragraphs(_Paragraph(self.root, (None, None), None, own))
        tagged = [(one.language, self.passage(one.element, one.times, one.speaker)) for one in paragraphs]
        passages = without_translations(tagged, own, name)
        base = self.root.get("timeBase", "smpte" if self.has_timecode else "media")
        if base != "media" or self.timecode.origin:
            return assemble_broadcast(
                passages, name, self.timecode, labelled=self.labelled, time_of_day=base == "clock"
            )
        fps = self.timecode.fps
        first = next((passage.start for passage in passages if passage.text.strip()), None) or 0.0
        if 0 <= first - _BROADCAST_HOUR < 60:
            return assemble_broadcast(passages, name, Timecode(_BROADCAST_HOUR, fps), labelled=False)
        return assemble(passages, name, timecode=Timecode(fps=fps) if fps else None)

    def time(self, value: str | None) -> float | None:
        if value is None or not (value := value.strip()):
            return None
        # A negative timecode is how iTunes Timed Text undoes a timeline's hour.
        if value[0] == "-" and _TIMECODE.fullmatch(value[1:]):
            return -(self.time(value[1:]) or 0.0)
        if value[-1] in "tf":
            return seconds(value[:-1], 1 / (self.ticks if value[-1] == "t" else float(self.fps)))
        if len(value) < 10 or not _TIMECODE.fullmatch(value):
            return seconds(value)
        self.has_timecode = True
        whole, frames = split_timecode(value)
        return (
            label_seconds(whole, frames, self.timecode) if self.labelled else whole + frames / float(self.fps)
        )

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
                yield child, (round(start * 1000) / 1000, end and round(end * 1000) / 1000)
            else:
                yield child, (None, None)

    def speaker(self, element: Element) -> str | None:
        agent = element.get("agent")
        return self.agents.get(agent) or agent or None

    def paragraphs(self, parent: _Paragraph) -> Iterator[_Paragraph]:
        """Yield each <p> under an element, with what it inherits."""
        for child, own in self.children(parent.element, parent.times):
            if child.tag in _CONTENT and child.get("role") not in _UNSAID_ROLES:
                times, speaker = (
                    parent.times if own[0] is None else own,
                    self.speaker(child) or parent.speaker,
                )
                found = _Paragraph(child, times, speaker, child.get("lang", parent.language).lower())
                yield from _by_language(found) if child.tag == "p" else self.paragraphs(found)

    def passage(self, element: Element, times: Times, speaker: str | None) -> Passage:
        if not len(element):
            return Passage((element.text or "").replace("\n", " "), *times, speaker)
        pieces = list(self.pieces(element, times))
        marked = any(piece.start is not None or piece.speaker for piece in pieces)
        passage = join_pieces(pieces, *times)
        return passage._replace(speaker=speaker or passage.speaker, marks=passage.marks if marked else ())

    def pieces(self, element: Element, times: Times) -> Iterator[Passage]:
        """Yield the text in an element, with a new piece at each span."""
        if element.text:
            yield Passage(element.text.replace("\n", " "))
        for child, own in self.children(element, times):
            tail = (child.tail or "").replace("\n", " ")
            note = child.get("ruby") in _RUBY_NOTES or child.get("role") in _UNSAID_ROLES
            space = " " if "unit" in child.attrib else ""  # Apple writes none between its words
            if child.tag == "br":
                yield Passage("\n")
            elif child.tag == "span" and not (note or len(child) or tail.strip()):  # most are one word
                yield Passage(space + (child.text or "").replace("\n", " ") + tail, *own, self.speaker(child))
                continue
            elif child.tag in _CONTENT and not note:
                end = None if child.find("span") is not None else own[1]
                yield Passage(space, own[0], end, self.speaker(child))
                yield from self.pieces(child, times if own[0] is None else own)
            if tail:
                yield Passage(tail)


def _by_language(paragraph: _Paragraph) -> list[_Paragraph]:
    """Part a paragraph whose rows are in different languages. A phrase within a row stays where it is."""
    if not any("lang" in child.attrib for child in paragraph.element):
        return [paragraph]
    rows = [Element("span")]
    rows[0].text = paragraph.element.text
    for child in paragraph.element:
        if child.tag == "br":
            rows.append(Element("span"))
            rows[-1].text = child.tail
        else:
            rows[-1].append(child)
    parts: dict[str, Element] = defaultdict(lambda: Element("p"))
    for row in rows:
        languages = {span.get("lang", paragraph.language).lower() for span in row}
        loose = "".join(filter(None, [row.text, *(span.tail for span in row)])).strip()
        language = languages.pop() if len(languages) == 1 and not loose else paragraph.language
        parts[language].extend([row, Element("br")])
    return [paragraph._replace(element=element, language=language) for language, element in parts.items()]


def _are_absolute(children: list[Times], parent: Times) -> bool:
    """TTML counts from the parent's start. Some producers do not, and then the children overrun it."""
    start, end = parent
    given = [time for times in children for time in times if time is not None]
    if not start or not given or min(given) < start - 0.002:
        return False
    return min(given) == start if end is None else start + max(given) > end + 0.002
