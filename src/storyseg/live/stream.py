"""The Python interface to live segmentation."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from storyseg.decoding.decode import Scorer
from storyseg.decoding.limits import Length
from storyseg.errors import InputError
from storyseg.live.pushed import PushedLines
from storyseg.live.window import SlidingWindow
from storyseg.readers.stream import stream_cues
from storyseg.segmenter import Segmenter
from storyseg.story import Story
from storyseg.transcript import Cue


class LiveSegmenter:
    """Takes captions, and gives each story within `lookahead` of its end, never to take it back."""

    _reader: PushedLines | None

    def __init__(
        self,
        model: str | Path | Scorer = "base",
        *,
        lookahead: str | Length = "150w",
        min_length: str | Length | None = None,
        max_length: str | Length | None = None,
        detail: float = 1.0,
    ) -> None:
        self._lookahead = Length.parse(f"{lookahead}w" if str(lookahead).isdecimal() else lookahead)
        self._segmenter = Segmenter(model, min_length=min_length, max_length=max_length, detail=detail)
        self._begin()

    def push(self, captions: str | Cue) -> list[Story]:
        """Take whole lines of SRT, WebVTT or text, or one `Cue`. Return the stories that they settle."""
        if isinstance(captions, str):
            self._reader = self._reader or PushedLines("the stream")
            return self._take(self._reader.feed(captions.splitlines() or [""]))
        if (captions.start is None) != (captions.end is None):
            raise InputError("a cue has both a start and an end, or neither")
        text = " ".join(captions.text.split())
        return self._take([captions._replace(text=text)] if text else [])

    def flush(self) -> list[Story]:
        """End the stream, and return its last stories. The next push begins a new stream."""
        try:
            return self._take(self._reader.feed(None) if self._reader else []) + self._window.finish()
        finally:
            self._begin()

    def stories(self, lines: Iterable[str], name: str = "the stream") -> Iterator[Story]:
        """Yield the stories of a whole stream of lines, such as an open file, as they are settled."""
        for cue in stream_cues(lines, name):
            yield from self._window.push(cue)
        yield from self.flush()

    def _begin(self) -> None:
        self._window = SlidingWindow(self._segmenter, self._lookahead)
        self._reader = None

    def _take(self, cues: Iterable[Cue]) -> list[Story]:
        return [story for cue in cues for story in self._window.push(cue)]
