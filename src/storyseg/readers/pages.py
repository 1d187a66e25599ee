"""HTML transcripts, as Podcasting 2.0 and SAMI write them, turned into stamped or plain text."""

from html.parser import HTMLParser

from storyseg.errors import InputError
from storyseg.readers.transcripts import parse_text
from storyseg.transcript import Transcript

_UNSEEN = ("head", "script", "style", "title", "nav", "template")
_BLOCKS = ("p", "div", "li", "tr", "section", "article", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6")


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.unseen: str | None = None
        self.in_time = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        start = dict(attrs).get("start") or ""
        if tag == "body" or (tag in _UNSEEN and not self.unseen):
            self.unseen = None if tag == "body" else tag
        elif tag == "sync" and start.isdecimal() and len(start) < 9:
            minutes, milliseconds = divmod(int(start), 60000)
            self.pieces.append(f"\n[{minutes}:{milliseconds / 1000:06.3f}] ")
        elif tag in _BLOCKS or tag in ("br", "cite", "td"):
            self.pieces.append({"br": "\n", "td": " "}.get(tag, "\n\n"))
        self.in_time = tag == "time"

    def handle_endtag(self, tag: str) -> None:
        self.in_time = False
        if tag == self.unseen:
            self.unseen = None
        elif tag in _BLOCKS:
            self.pieces.append("\n\n")

    def handle_data(self, data: str) -> None:
        if not self.unseen:
            self.pieces.append(
                f"[{data.strip()}]" if self.in_time and ":" in data else data.replace("\n", " ")
            )


def parse_page(html: str, name: str) -> Transcript:
    return parse_text(page_text(html, name), name)


def page_text(html: str, name: str) -> str:
    parser = _Text()
    try:
        parser.feed(html)
        if parser.rawdata.startswith("<"):  # closing would retry at every later `<`
            raise InputError(f"{name}: the HTML is cut off inside a tag")
        parser.close()
    except (AssertionError, ValueError) as error:  # how html.parser refuses a declaration or a number
        raise InputError(f"{name}: invalid HTML: {str(error)[:80]}") from error
    return "".join(parser.pieces)
