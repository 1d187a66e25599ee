"""The stream reader for callers who push lines. It pulls its lines, so it runs in a thread, by turns."""

import weakref
from collections.abc import Iterator
from queue import SimpleQueue
from threading import Thread

from storyseg.readers.stream import stream_cues
from storyseg.transcript import Cue


class PushedLines:
    def __init__(self, name: str) -> None:
        self._inbox: SimpleQueue[list[str] | None] = SimpleQueue()
        self._outbox: SimpleQueue[list[Cue] | Exception] = SimpleQueue()
        Thread(target=_read, args=(self._inbox, self._outbox, name), daemon=True).start()
        weakref.finalize(self, self._inbox.put, None)

    def feed(self, lines: list[str] | None) -> list[Cue]:
        """Return the cues that these lines complete. None ends the stream."""
        self._inbox.put(lines)
        if isinstance(answer := self._outbox.get(), Exception):
            self._outbox.put(answer)  # the reader has ended, so this answers every later call
            raise answer
        return answer


def _read(
    inbox: SimpleQueue[list[str] | None], outbox: SimpleQueue[list[Cue] | Exception], name: str
) -> None:
    cues: list[Cue] = []

    def lines() -> Iterator[str]:
        while (batch := inbox.get()) is not None:
            yield from batch
            outbox.put(cues.copy())
            cues.clear()

    try:
        for cue in stream_cues(lines(), name):
            cues.append(cue)
        outbox.put(cues)
    except Exception as error:
        outbox.put(error)
