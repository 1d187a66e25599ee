"""Cues that overlap or split what was said: roll-up, a recogniser's loops, highlights and word pieces.

Each filter takes one passage at a time, and holds one back only while the next may change it.
"""

import logging
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import groupby

from storyseg.readers.passage import Passage
from storyseg.readers.timing import speaking_time

log = logging.getLogger(__name__)

FLASH = 0.05  # seconds; nobody speaks in so short a cue
APART = 1.0  # seconds of silence, after which the same words have been said again
ROLLING_MEMORY = 8  # cues without a repeat, after which the captions are no longer taken to roll
SHARED_CUES = 4  # that two segments of a stream may both hold
MAX_ROWS = 15  # on a screen
LOOP_CUES, LOOP_WORDS = 3, 16  # a loop has at least this many equal cues, and words in all
QUICKEST_CHANT = 5  # words per second
LONGEST_CHANT = 60  # seconds of equal cues without a pause, if there are also this many:
CHANT_CUES = 20
LONGEST_WORD = 60  # characters that pieces may make

# What recognisers that learnt from videos hear in silence.
_SIGN_OFF = re.compile(
    r"for watching|subscribe|subtitle|untertitel|sous-titr|subtítulos|субтитр|字幕|ご視聴|amara\.org",
    re.IGNORECASE,
)
_UNDERLINE = re.compile(r"</?[uU]>")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3001-\u9fff]")  # Thai, Lao, kana and Han


class RepeatFilter:
    """Gives each word once, and whole."""

    def __init__(self, name: str) -> None:
        self._pieces = _WordPieces()
        self._filters: list[_Filter] = [self._pieces, _RollUp(), _Loops(name)]

    def push(self, passages: Iterable[Passage], *, final: bool = False) -> list[Passage]:
        """Return the passages that are settled. `final` says that no more will come."""
        for each in self._filters if self._pieces.tokens else self._filters[1:]:
            settled: list[Passage] = []
            for passage in passages:
                settled += each.push(passage)
            if final:
                settled += each.release()
            passages = settled
        return settled


class _Filter:
    def __init__(self) -> None:
        self.held: list[Passage] = []

    def push(self, passage: Passage) -> list[Passage]:
        raise NotImplementedError

    def release(self) -> list[Passage]:
        held, self.held = self.held, []
        return held


class _WordPieces(_Filter):
    """Where each cue is one token, as whisper.cpp can write, only a leading space begins a word."""

    tokens = True  # every cue so far has been one

    def push(self, passage: Passage) -> list[Passage]:
        if not self.tokens:
            return [passage]
        text = passage.text
        if passage.marks or len(text.split()) > 1:
            self.tokens = False
            return [*self.release(), passage]
        if text.startswith(" "):
            settled, self.held = self.held, [passage]
            return settled
        if self.held and self.held[0].speaker == passage.speaker and not _UNSPACED.match(text):
            word = self.held[0]
            if len(word.text) < LONGEST_WORD:
                is_spoken = any(map(str.isalnum, text))  # the time of punctuation is a pause
                self.held = [word._replace(text=word.text + text, end=passage.end if is_spoken else word.end)]
                return []
        return [*self.release(), passage]


class _RollUp(_Filter):
    """A speaker may say a line twice, so one overlap is a repeat only if another follows."""

    doubtful_words = 0  # at the start of the passage that is held
    rolling = 0  # cues for which the captions are still taken to roll

    def __init__(self) -> None:
        super().__init__()
        self.latest: deque[Passage] = deque(maxlen=SHARED_CUES)

    def push(self, passage: Passage) -> list[Passage]:
        if passage.end is not None and passage in self.latest:  # as where the segments of a stream are joined
            return []
        rolling = bool(self.rolling or self.held)
        shown, sure = _overlap(self.latest[-1], passage, rolling) if self.latest else (0, False)
        self.latest.append(passage)
        if not shown:
            self.rolling -= bool(self.rolling)
            return [*self.release(), passage] if self.held else [passage]
        if sure or rolling:
            self.rolling = ROLLING_MEMORY
            return [*(_blank(held, self.doubtful_words) for held in self.release()), _blank(passage, shown)]
        self.held, self.doubtful_words = [passage], shown
        return []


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
    is_flash = passage.end is not None and 0 < passage.end - passage.start <= FLASH
    if is_flash and counts[0] == len(words) and (rolling or len(words) > 1):
        return len(words), True
    whole_rows = "\n" in passage.text and passage.text.split("\n", 1)[0].split() in map(str.split, rows)
    if not whole_rows and _silence(before, passage) > APART:
        return 0, False
    count = next((count for count in counts if count < len(words)), 0)
    if rolling:
        return count or len(words), False
    # A line that grows does so at the pace of speech, and by new words: not as "No." and then "No. No."
    is_slow = passage.start - (before.start or 0.0) > 2 * speaking_time(before.text) + APART
    is_said_again = not whole_rows and (is_slow or words[count : 2 * count] == words[:count])
    return (0 if is_said_again else count), False


def _silence(before: Passage, passage: Passage) -> float:
    end = (before.start or 0.0) + speaking_time(before.text) if before.end is None else before.end
    return (passage.start or 0.0) - end


def _blank(passage: Passage, count: int) -> Passage:
    """Overwrite the first words with spaces, so that the marks keep their places."""
    found = re.match(rf"(?:\s*+\S++){{{count}}}", passage.text)
    stop = found.end() if found else 0
    return passage._replace(text=" " * stop + passage.text[stop:])


class _Loops(_Filter):
    """Gives once a cue that a recogniser repeats without a break, as it may over silence or music.

    People chant too, so the repeats stay unless nobody would have said them.
    """

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.before, self.said = Passage(""), ""
        self.looping = False

    def push(self, passage: Passage) -> list[Passage]:
        text = passage.text.strip()
        if not text:
            return [passage] if passage.marks or passage.speaker or passage.opens else []
        before, self.before = self.before, passage
        if text != self.said or text[0] in "[(♪" or not self._runs_on(before, passage):
            self.said, self.looping = text, False
            return [*self.release(), passage] if self.held else [passage]
        if not self.looping:
            self.held.append(passage)
            if self._is_loop(text):
                words, start = " ".join(text.split()), self.release()[0].start
                log.warning("%s: '%.50s' loops at %.0f s, and is read once", self.name, words, start)
                self.looping = True
        return []

    def _is_loop(self, text: str) -> bool:
        """Say whether the repeats that are held are too quick, too many, or a video's last words."""
        repeats, words = len(self.held), len(text.split())
        if repeats + 1 < max(LOOP_CUES, LOOP_WORDS / words):
            return False
        elapsed = (self.held[-1].end or float("inf")) - (self.held[0].start or 0.0)
        endless = repeats >= CHANT_CUES and elapsed > LONGEST_CHANT
        return endless or repeats * words > QUICKEST_CHANT * elapsed or bool(_SIGN_OFF.search(text))

    def _runs_on(self, before: Passage, passage: Passage) -> bool:
        if passage.speaker != before.speaker or passage.start is None or before.end is None:
            return False
        return self.looping or _silence(before, passage) <= APART


def part_highlights(passages: Iterable[Passage]) -> Iterator[Passage]:
    """Where a line is shown again for each word, cut each showing down to the word that it underlines.

    The text still has its tags.
    """
    for line, group in groupby(passages, lambda passage: _UNDERLINE.sub("", passage.text)):
        showings = list(group)
        underlined = [passage for passage in showings if passage.text != line]
        if len(showings) == 1 or not underlined:
            yield from showings
            continue
        done = 0
        for passage, after in zip(underlined, [*underlined[1:], None], strict=True):
            stop = _reach(passage)
            if stop <= done:  # the same line is said again
                done = 0
            if after is None or _reach(after) <= stop:
                stop = len(line)
            yield passage._replace(text=line[done:stop].strip())
            done = stop


def _reach(passage: Passage) -> int:
    """Return where the underlining ends in the line without its tags."""
    return sum(map(len, _UNDERLINE.split(passage.text)[:-1]))
