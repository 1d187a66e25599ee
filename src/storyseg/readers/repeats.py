"""The one place where repeats are removed: rows that roll up the screen, and a recogniser's loops."""

import logging
import re
from collections.abc import Iterable, Iterator

from storyseg.readers.passage import Passage

log = logging.getLogger(__name__)

FLASH = 0.05  # seconds; nobody speaks in so short a cue
TOUCHING = 0.15  # seconds between cues that replace one another on the screen
TELLING_WORDS = 4  # whole rows of this many words are not said twice by chance
ROLLING_MEMORY = 8  # cues without a repeat, after which the captions are no longer taken to roll
MAX_ROWS = 15  # on a screen
LOOP_CUES, LOOP_WORDS = 3, 16  # a loop has at least this many equal cues, and words in all


def drop_repeats(passages: Iterable[Passage], name: str) -> Iterator[Passage]:
    """Yield each passage without what it repeats. One is held back only while it may be a repeat."""
    return _drop_loops(_drop_rolled(passages), name)


def _drop_rolled(passages: Iterable[Passage]) -> Iterator[Passage]:
    """A speaker may say a short line twice, so one small overlap is a repeat only if another follows."""
    before: Passage | None = None
    doubtful: tuple[Passage, int] | None = None
    rolling = 0
    for passage in passages:
        shown, sure = _overlap(before, passage, bool(rolling or doubtful)) if before else (0, False)
        before = passage
        if doubtful:
            yield _blank(*doubtful) if shown else doubtful[0]
        if shown and (sure or rolling or doubtful):
            rolling, doubtful = ROLLING_MEMORY, None
            yield _blank(passage, shown)
        elif shown:
            doubtful = passage, shown
        else:
            rolling, doubtful = max(rolling - 1, 0), None
            yield passage
    if doubtful:
        yield doubtful[0]


def _overlap(before: Passage, passage: Passage, rolling: bool) -> tuple[int, bool]:
    """Count the first words of `passage` that are the last rows of `before`, and say if that is sure."""
    first = passage.text.split(None, 1)
    if not first or first[0] not in before.text or passage.speaker != before.speaker or passage.start is None:
        return 0, False
    words, rows = passage.text.split(), before.text.rsplit("\n", MAX_ROWS)
    tails = (" ".join(rows[row:]).split() for row in range(len(rows)))
    counts = [len(tail) for tail in tails if tail and tail == words[: len(tail)]]
    if not counts:
        return 0, False
    if counts[0] == len(words) and passage.end is not None:
        twice = passage[:3] == before[:3]  # as where the segments of a stream are joined
        if twice or (0 < passage.end - passage.start <= FLASH and (rolling or len(words) > 1)):
            return len(words), True
    if partial := [count for count in counts if count < len(words)]:
        touching = before.end is not None and passage.start - before.end <= TOUCHING
        whole_rows = "\n" in passage.text and passage.text.split("\n", 1)[0].split() in map(str.split, rows)
        return partial[0], touching and whole_rows and partial[0] >= TELLING_WORDS
    return (len(words) if rolling else 0), False


def _blank(passage: Passage, count: int) -> Passage:
    """Overwrite the first words with spaces, so that the marks keep their places."""
    found = re.match(rf"(?:\s*+\S++){{{count}}}", passage.text)
    stop = found.end() if found else 0
    return passage._replace(text=" " * stop + passage.text[stop:])


def _drop_loops(passages: Iterable[Passage], name: str) -> Iterator[Passage]:
    """Give once a cue that a recogniser repeats over silence or music."""
    said: tuple[str, str | None] | None = None
    held: list[Passage] = []
    looping = False
    for passage in passages:
        if not (text := passage.text.strip()):
            if passage.marks or passage.speaker or passage.opens:
                yield passage
        elif (text, passage.speaker) != said or passage.start is None or text[0] in "[(♪":
            yield from held
            said, held, looping = (text, passage.speaker), [], False
            yield passage
        elif not looping:
            held.append(passage)
            if len(held) + 1 >= max(LOOP_CUES, LOOP_WORDS / len(text.split())):
                log.warning(
                    "%s: '%.50s' loops at %.0f s, and is read once",
                    name,
                    " ".join(text.split()),
                    held[0].start,
                )
                held, looping = [], True
    yield from held
