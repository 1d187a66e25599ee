"""Transcripts in HTML: SAMI captions, Podcasting 2.0's transcripts, and the text of any other page."""

import re
from html.parser import HTMLParser
from typing import NamedTuple

from storyseg.errors import InputError
from storyseg.readers.assemble import assemble
from storyseg.readers.copied import without_heading
from storyseg.readers.parallel import without_translations
from storyseg.readers.passage import Passage
from storyseg.readers.times import CLOCK, clock_seconds, seconds
from storyseg.readers.transcripts import parse_text
from storyseg.transcript import Transcript

_UNSEEN = ("head", "script", "style", "title", "nav", "footer", "template", "samiparam")
_BLOCKS = ("p", "div", "li", "tr", "section", "article", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6")
# What a reader sees where each tag opens, and where it closes.
_BEFORE = dict.fromkeys((*_BLOCKS, "cite"), "\n\n") | {"br": "\n", "td": " "}
_AFTER = dict.fromkeys(_BLOCKS, "\n\n") | {"time": "\n"}
_PARTS = ("sync", "p", "cite", "time")  # the tags that say whose words follow, and when
_SAMI_LANGUAGE = re.compile(r"\.([\w-]{1,40}) *\{[^{}]{0,300}?\blang *: *([\w-]+)", re.IGNORECASE)
_TIME = re.compile(rf"[\s\[(]*({CLOCK})[\s\])]*")


class _Part(NamedTuple):
    """A tag, and the text up to the next tag of `_PARTS`. The text after a <cite> or <time> has no tag."""

    tag: str
    attributes: dict[str, str | None]
    pieces: list[str]


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts = [_Part("", {}, [])]
        self.unseen: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("body", "sync"):
            self.unseen = None
        if tag in _UNSEEN:
            self.unseen = self.unseen or tag
        elif not self.unseen:
            self.parts[-1].pieces.append(_BEFORE.get(tag, ""))
            if tag in _PARTS:
                self.parts.append(_Part(tag, dict(attrs), []))

    def handle_endtag(self, tag: str) -> None:
        if tag == self.unseen:
            self.unseen = None
        elif not self.unseen:
            if tag in ("cite", "time"):
                self.parts.append(_Part("", {}, []))
            self.parts[-1].pieces.append(_AFTER.get(tag, ""))

    def handle_data(self, data: str) -> None:
        if not self.unseen:
            self.parts[-1].pieces.append(data.replace("\n", " "))


def parse_page(html: str, name: str) -> Transcript:
    parser = _Parser()
    try:
        parser.feed(html)
        if parser.rawdata.startswith("<"):  # closing would retry at every later `<`
            raise InputError(f"{name}: the HTML is cut off inside a tag")
        parser.close()
    except (AssertionError, ValueError) as error:  # how html.parser refuses a declaration or a number
        raise InputError(f"{name}: invalid HTML: {str(error)[:80]}") from error
    parts = [(part, "".join(part.pieces)) for part in parser.parts]
    if any(part.tag == "sync" for part, _ in parts):
        languages = {style.lower(): tag.lower() for style, tag in _SAMI_LANGUAGE.findall(html, 0, 20_000)}
        return assemble(_sami(parts, languages, name), name)
    if passages := _podcast_turns(parts, name):
        return assemble(passages, name)
    return parse_text("".join(text for _, text in parts), name)


def _sami(parts: list[tuple[_Part, str]], languages: dict[str, str], name: str) -> list[Passage]:
    """Each language has a class, the first being the default. A caption lasts until its language's next.

    Any other class may be a speaker's colour, so its caption lasts only until the next <SYNC>.
    """
    captions: list[tuple[str, Passage]] = []
    showing: dict[str, int] = {}  # the place in `captions` of each language's latest
    speakers: dict[str, str | None] = {}
    start, language = None, ""
    for (tag, attributes, _), text in parts:
        if tag == "sync":
            try:
                start = seconds(attributes.get("start") or "none", 0.001)
            except ValueError as error:
                raise InputError(f"{name}: damaged SAMI file: the Start of a <SYNC>: {error}") from error
        style = (attributes.get("class") or "").lower()
        language = languages.get(style, style) or language
        if start is None or not (tag == "p" or text.strip(" \t\n")):
            continue
        for shown, at in list(showing.items()):
            is_language = shown in languages.values() or shown.endswith("cc")  # such as an undeclared KRCC
            if (shown == language or not is_language) and (captions[at][1].start or 0.0) < start:
                captions[at] = shown, captions[at][1]._replace(end=start)
                del showing[shown]
        if (attributes.get("id") or "").lower() == "source":
            speakers[language] = " ".join(text.split()).removesuffix(":") or None
        elif text.strip() and language in showing:
            at = showing[language]
            captions[at] = language, captions[at][1]._replace(text=f"{captions[at][1].text}\n{text.strip()}")
        elif text.strip():
            showing[language] = len(captions)
            captions.append((language, Passage(text.strip(), start, None, speakers.get(language))))
    return without_translations(captions, next(iter(languages.values()), ""), name)


def _podcast_turns(parts: list[tuple[_Part, str]], name: str) -> list[Passage]:
    """Read a page on which a <cite> names the speaker and a <time> starts the words, if it is one."""
    parts = [(part, text) for part, text in parts if text.strip()]
    times = [_TIME.fullmatch(text) if part.tag == "time" else None for part, text in parts]
    names = {at - 1 for at, time in enumerate(times) if at and time and parts[at - 1][0].tag == "cite"}
    if not names:
        return []
    turns: list[tuple[float | None, str | None, list[str]]] = [(None, None, [])]
    for at, ((part, text), time) in enumerate(zip(parts, times, strict=True)):
        if at in names or (part.tag == "cite" and text.rstrip().endswith(":")):
            turns.append((None, " ".join(text.split()).removesuffix(":"), []))
        elif time:
            speaker = turns.pop()[1] if at - 1 in names else None
            turns.append((clock_seconds(time[1]), speaker, []))
        else:
            turns[-1][2].append(text)
    passages = [Passage("\n".join(texts), start, None, speaker) for start, speaker, texts in turns]
    opening = without_heading(passages[0].text, passages[1].start or 0.0, name, named=True)
    return [passages[0]._replace(text=opening), *passages[1:]] if opening else passages[1:]
