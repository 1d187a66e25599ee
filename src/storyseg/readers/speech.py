"""From passages to cues: what is not a word is taken out, and what it said is kept on the cue."""

import re
from collections.abc import Iterator, Sequence
from operator import itemgetter

from storyseg.readers.labels import Judge, find_labels, no_speakers
from storyseg.readers.passage import NOBODY, Mark, Passage, Span, ends_sentence
from storyseg.readers.sounds import find_sounds
from storyseg.readers.timing import fill_times
from storyseg.transcript import Cue, Opening

# Control characters, marks of direction and halves of a surrogate pair.
UNSEEN = "[\x00-\x08\x0e-\x1b\x7f\u200e\u200f\u202a-\u202e\ufeff\ud800-\udfff]"

_MAY_HOLD_MARKS = re.compile(r"[>\[(<*♪♫♬:：\n](?:(?<!\n)|[ \t]*[-–—])")
_CHEVRONS = re.compile(r">(?<![^\s.?!\])]>)>+")
_TURN_TOKEN = re.compile(r"\[SPEAKER_TURN\]")
_DASH = re.compile(r"^[ \t]*([-–—])(?= ?[^\W\d_]| [\[(\"“¿¡\d])", re.MULTILINE)
# Rows of a script without spaces become separate cues, which are later joined without one.
_WIDE_BREAK = re.compile(r"\n(?<=[^\x00-\u0dff]\n)(?=[^\x00-\u0dff])")
_TWO_WORDS = re.compile("[\u3001-\u30ff\u3400-\u9fff\uff01-\uff0f\uff1a-\uff20]{2}")  # in Han or kana
_NOTHING = Opening.NOTHING


class Speech:
    """Finds the spoken words of each passage. A speaker goes on until another is named or a turn is marked.

    `judge` says which labels name speakers. Without one, the text is taken as it stands.
    """

    def __init__(self, judge: Judge | None, *, prose: bool = False) -> None:
        self._judge, self._prose = judge, prose
        self._speaker: str | None = None
        self._opens = _NOTHING  # what the next words will open
        self._last = ""  # the latest words
        self.removed: Sequence[Span] = ()  # the labels, notes and marks in the latest passage

    def push(self, passage: Passage) -> list[Cue]:
        text, start, end, speaker, opens, marks = passage
        self.removed = ()
        if self._judge and (self._prose or _MAY_HOLD_MARKS.search("\n" + text)):
            spans, found = self._find_marks(passage, self._judge)
            text, self.removed = _blank(text, spans)
            marks = [*found, *marks]
        if "\n" in text and not text.isascii():
            marks = [*marks, *(Mark(row.end()) for row in _WIDE_BREAK.finditer(text))]
        self._speaker = speaker or self._speaker
        if opens > self._opens:
            self._opens = opens
        if not marks:
            words = _tidy(text)
            return [self._cue(words, start, end)] if words else []
        cues = []
        for mark, words in _cut(text, marks):
            if mark.speaker is not None:
                self._speaker = mark.speaker or None
            if mark.opens > self._opens:
                self._opens = mark.opens
            if words:
                cues.append(self._cue(words, mark.start, mark.end))
        if end is not None:
            return fill_times(cues, start, end)
        if cues and cues[0].start is None:  # the other times depend on when the next passage starts
            cues[0] = cues[0]._replace(start=start)
        return cues

    def _cue(self, words: str, start: float | None, end: float | None) -> Cue:
        cue = Cue(words, start, end, self._speaker, self._opens)
        self._opens, self._last = _NOTHING, words
        return cue

    def _find_marks(self, passage: Passage, judge: Judge) -> tuple[list[Span], list[Mark]]:
        """Return where the labels, notes and changes of speaker are, and what they say."""
        text, fresh = passage.text, ends_sentence(self._last, len(self._last))
        indent = len(text) - len(text.lstrip())
        spans = list(find_sounds(text, prose=self._prose, fresh=fresh))
        marks: list[Mark] = []

        def opens_sentence(offset: int) -> bool:
            return fresh if offset <= indent else ends_sentence(text, offset)

        for sign, pattern in ((">", _CHEVRONS), ("[", _TURN_TOKEN)):
            for found in pattern.finditer(text) if sign in text else ():
                spans.append(found.span())
                opens = Opening.STORY if found[0].startswith(">>>") else Opening.TURN
                marks.append(Mark(found.end(), speaker=None if passage.speaker else NOBODY, opens=opens))
        if passage.speaker:
            return spans, marks
        dashes = [] if self._prose else list(_DASH.finditer(text))
        for found in dashes:
            if len(dashes) > 1 or opens_sentence(found.start(1)):
                spans.append(found.span(1))
                marks.append(Mark(found.end(), speaker=NOBODY, opens=Opening.TURN))
        for readings in () if judge is no_speakers else find_labels(text):
            for label in readings:
                if judge(text, label, label is readings[-1] and opens_sentence(label.begin)):
                    spans.append((label.begin, label.stop))
                    marks.append(Mark(label.stop, speaker=label.name))
                    break
        return spans, marks


def _tidy(text: str) -> str:
    text = text.replace("\n", " ").strip()
    if text.isprintable() and "  " not in text:
        return text
    words = " ".join(text.split())
    return words if words.isprintable() else " ".join(re.sub(UNSEEN, "", words).split())


def _blank(text: str, spans: list[Span]) -> tuple[str, list[Span]]:
    """Overwrite the spans and keep every offset. Return the text, and the spans that are really gone.

    Punctuation after a span moves up to the word before it, or goes too where there is none.
    """
    pieces, removed, done = [], [], 0
    for begin, stop in sorted(spans):
        if stop > done:
            kept, gone = text[done:begin], stop
            if text[stop : stop + 1] in (".", ",", "?", "!") and not text[stop + 1 : stop + 2].strip():
                kept, stop = kept.rstrip(), stop + 1
                if kept[-1:].isalnum():
                    kept += text[stop - 1]
                else:
                    gone = stop
            pieces.append(kept.ljust(stop - done))
            removed.append((max(begin, done), gone))
            done = stop
    return "".join(pieces) + text[done:], removed


def _cut(text: str, marks: Sequence[Mark]) -> Iterator[tuple[Mark, str]]:
    """Yield each mark with its words. A mark inside a word only lengthens the time of that word."""
    current, begin = Mark(0), 0
    for mark in sorted(marks, key=itemgetter(0)):
        offset = mark.offset
        pair = text[offset - 1 : offset + 1]
        if len(pair) == 2 and not (pair[0].isspace() or pair[1].isspace() or _TWO_WORDS.match(pair)):
            start = mark.start if current.start is None else current.start
            current = current._replace(start=start, end=mark.end or current.end)
            continue
        words = _tidy(text[begin:offset])
        yield current, words
        if not words and mark.start is None:  # the time of a label is the time of the words after it
            mark = mark._replace(start=current.start)
        current, begin = mark, offset
    yield current, _tidy(text[begin:])
