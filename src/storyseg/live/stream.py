"""The Python interface to live segmentation."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from storyseg.decoding.decode import Scorer
from storyseg.decoding.limits import Length
from storyseg.errors import InputError, LimitError, StorysegError
from storyseg.live.window import SlidingWindow
from storyseg.llm.settings import LLM
from storyseg.models.registry import is_llm
from storyseg.readers.assemble import check_times
from storyseg.readers.stream import StreamReader
from storyseg.segmenter import Segmenter
from storyseg.story import Story
from storyseg.titles.titler import Titler
from storyseg.transcript import Cue

log = logging.getLogger(__name__)

NAME = "the stream"


class LiveSegmenter:
    """Takes captions, and gives each story within `lookahead` of its end, never to take it back.

    Args:
        model: A bundled model's name, a model's folder, or a model that is loaded.
        lookahead: The most that may follow a story before it is given, such as `150w` or `60s`.
        min_length: The shortest story, such as `30s` or `80w`.
        max_length: The longest story.
        detail: Above 1 gives more stories, and below 1 fewer.
        titles: How stories are titled: `quick`, `written` or `none`.
        summaries: Give each story a summary of one or two sentences.
        input_format: `srt`, `vtt`, `sbv`, `stamped`, `lrc` or `text`. By default the first lines decide.
    """

    _reader: StreamReader
    _settled: list[Story]  # not yet given: an error later in the same push loses none

    def __init__(
        self,
        model: str | Path | Scorer = "base",
        *,
        lookahead: str | Length = "150w",
        min_length: str | Length | None = None,
        max_length: str | Length | None = None,
        detail: float = 1.0,
        titles: str | Titler = "auto",
        summaries: bool = False,
        input_format: str | None = None,
    ) -> None:
        if is_llm(model) or titles == LLM:
            raise LimitError(
                "a stream cannot use a language model, which would be sent each sentence many times: "
                "use it on the finished transcript, with `segment`"
            )
        self._lookahead = Length.parse(f"{lookahead}w" if str(lookahead).isdecimal() else lookahead)
        self._format = input_format
        self._segmenter = Segmenter(
            model,
            min_length=min_length,
            max_length=max_length,
            detail=detail,
            titles=titles,
            summaries=summaries,
        )
        self._begin()

    def push(self, captions: str | Cue) -> list[Story]:
        """Return the stories that these captions settle. After an error, `flush` gives those still open.

        Args:
            captions: One or more whole lines of SRT, WebVTT or text, or one `Cue`.
        """
        if isinstance(captions, str):
            for line in captions.splitlines() or [""]:
                self._take(self._reader.push(line))
        elif isinstance(captions, Cue) and isinstance(captions.text, str):
            check_times([captions], NAME)
            if (captions.start is None) != (captions.end is None):
                raise InputError("a cue has both a start and an end, or neither")
            if text := " ".join(captions.text.split()):
                self._take([captions._replace(text=text)])
        else:
            raise InputError(f"push takes text, or a Cue with text, not {captions!r:.40}")
        settled, self._settled = self._settled, []
        return settled

    def flush(self) -> list[Story]:
        """End the stream, and return its last stories. The next push begins a new stream."""
        window, settled = self._window, self._settled
        try:
            self._take(self._reader.finish())
        except StorysegError as error:
            if not (stories := settled + window.finish()):
                raise
            log.warning("%s", error)
            return stories
        finally:
            self._begin()
        return settled + window.finish()

    def stories(self, lines: Iterable[str], name: str = NAME) -> Iterator[Story]:
        """Yield the stories of a whole stream as they are settled. An error comes after the open stories.

        Args:
            lines: The lines of the stream, such as an open file.
            name: What messages call the stream.
        """
        self._take(self._reader.finish())
        self._reader = StreamReader(name, self._format)
        try:
            for line in lines:
                yield from self.push(line)
        except Exception:
            with suppress(StorysegError):  # the first fault is the one to report
                yield from self.flush()
            raise
        yield from self.flush()

    def _begin(self) -> None:
        self._window = SlidingWindow(self._segmenter, self._lookahead)
        self._reader = StreamReader(NAME, self._format)
        self._settled = []

    def _take(self, cues: Iterable[Cue]) -> None:
        for cue in cues:
            self._settled += self._window.push(cue)
