"""From passages to cues: what is not a word is taken out, and what it said is kept on the cue."""

import re
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

from storyseg.readers.labels import Judge, ends_sentence, find_labels
from storyseg.readers.passage import NOBODY, Mark, Passage
from storyseg.readers.sounds import find_sounds
from storyseg.readers.timing import fill_times
from storyseg.transcript import Cue, Opening

_MAY_HOLD_MARKS = re.compile(r"[>\[(<*♪♫♬:：\n](?:(?<!\n)|[ \t]*[-–—])")
_CHEVRONS = re.compile(r">(?<![^\s.?!\])]>)>+|\[SPEAKER_TURN\]")
_DASH = re.compile(r"^[ \t]*([-–—])(?= ?[^\W\d_]| [\[(\"“¿¡\d])", re.MULTILINE)
_UNSEEN = re.compile("[\x00-\x08\x0e-\x1b\x7f\u200e\u200f\u202a-\u202e\ufeff\ud800-\udfff]")
# Rows of a script without spaces become separate cues, which are later joined without one.
_WIDE_BREAK = re.compile(r"\n(?<=[^\x00-\u0dff]\n)(?=[^\x00-\u0dff])")
_TWO_WORDS = re.compile("[\u3001-\u30ff\u3400-\u9fff\uff01-\uff0f\uff1a-\uff20]{2}")  # in Han or kana
_NOTHING = Opening.NOTHING

Span = tuple[int, int]


def spoken_cues(passages: Iterable[Passage], judge: Judge, *, prose: bool = False) -> Iterator[Cue]:
    """Yield the spoken words. A speaker goes on until another is named or a change is marked."""
    speaker: str | None = None
    opens, last = _NOTHING, ""
    for passage in passages:
        text, marks = passage.text, passage.marks
        if _MAY_HOLD_MARKS.search("\n" + text):
            text, found = _take_marks(passage, judge, prose, ends_sentence(last, len(last)))
            marks = [*found, *marks]
        if "\n" in text and not text.isascii():
            marks = [*marks, *(Mark(row.end()) for row in _WIDE_BREAK.finditer(text))]
        speaker, opens = passage.speaker or speaker, max(opens, passage.opens)
        if not marks:
            if words := _tidy(text):
                yield Cue(words, passage.start, passage.end, speaker, opens)
                opens, last = _NOTHING, words
            continue
        cues = []
        for mark, words in _cut(text, marks):
            speaker = speaker if mark.speaker is None else mark.speaker or None
            opens = max(opens, mark.opens)
            if words:
                cues.append(Cue(words, mark.start, mark.end, speaker, opens))
                opens, last = _NOTHING, words
        if passage.end is not None:
            cues = fill_times(cues, passage.start, passage.end)
        elif cues and cues[0].start is None:  # the other times depend on when the next passage starts
            cues[0] = cues[0]._replace(start=passage.start)
        yield from cues


def _tidy(text: str) -> str:
    if text.isprintable() and "  " not in text:
        return text.strip()
    words = " ".join(text.split())
    return words if words.isprintable() else " ".join(_UNSEEN.sub("", words).split())


def _take_marks(passage: Passage, judge: Judge, prose: bool, fresh: bool) -> tuple[str, list[Mark]]:
    """Blank every label, note and change of speaker. `fresh` says that the text before has ended."""
    text = passage.text
    indent = len(text) - len(text.lstrip())
    spans: list[Span] = list(find_sounds(text, prose=prose))
    marks: list[Mark] = []

    def opens_sentence(offset: int) -> bool:
        return fresh if offset <= indent else ends_sentence(text, offset)

    for found in _CHEVRONS.finditer(text):
        spans.append(found.span())
        opens = Opening.STORY if found[0].startswith(">>>") else Opening.TURN
        marks.append(Mark(found.end(), speaker=None if passage.speaker else NOBODY, opens=opens))
    if not prose and not passage.speaker:
        dashes = list(_DASH.finditer(text))
        for found in dashes:
            if len(dashes) > 1 or opens_sentence(found.start(1)):
                spans.append(found.span(1))
                marks.append(Mark(found.end(), speaker=NOBODY, opens=Opening.TURN))
    for readings in () if passage.speaker else find_labels(text):
        for label in readings:
            if judge(text, label, label is readings[-1] and opens_sentence(label.begin)):
                spans.append((label.begin, label.stop))
                marks.append(Mark(label.stop, speaker=label.name))
                break
    return _blank(text, spans), marks


def _blank(text: str, spans: list[Span]) -> str:
    """Overwrite the spans and keep every offset. Punctuation after one stays with the word before."""
    pieces, done = [], 0
    for begin, stop in sorted(spans):
        if stop > done:
            kept = text[done:begin]
            if text[stop : stop + 1] in (".", ",", "?", "!") and not text[stop + 1 : stop + 2].strip():
                kept, stop = kept.rstrip(), stop + 1
                kept += text[stop - 1] if kept[-1:].isalnum() else ""
            pieces.append(kept.ljust(stop - done))
            done = stop
    return "".join(pieces) + text[done:]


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
