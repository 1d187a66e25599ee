"""Stories of a stream, each given once the look-ahead has passed its end."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from storyseg.decoding.limits import ROUNDING, Length, extent
from storyseg.document import Document
from storyseg.errors import InputError, LimitError
from storyseg.live.tail import Tail
from storyseg.segmenter import Segmenter
from storyseg.story import Kind, Result, Story, slices
from storyseg.titles.labels import OPENING, Place
from storyseg.transcript import Cue, Opening, Sentence
from storyseg.vocabulary import count_words

CONTEXT = 120  # closed sentences that the model sees before the open ones
PATIENCE = 0.8  # the share of the look-ahead that follows a possible boundary before it is settled
GLIMPSE = 0.2  # the share that is enough where a boundary is unlikely, which spares most runs of the model
UNLIKELY = 0.05
LONGEST_STORY = 10_000  # words, so that memory stays bounded
_QUICKEST_WORD = 0.05  # seconds: keeps a look-ahead in time running when the stream's clock stands

_Extents = dict[str, tuple[np.ndarray, np.ndarray]]


class SlidingWindow:
    """Runs a model on a window that slides over cues, whenever an unsettled place falls due."""

    def __init__(self, segmenter: Segmenter, lookahead: Length) -> None:
        if lookahead.amount <= 0:
            raise LimitError("the look-ahead must be above 0")
        self._lookahead, self._limits = lookahead, segmenter.limits
        # A window cuts through stories, so the limits on their length are applied here instead.
        self._segmenter = replace(segmenter, model=segmenter.scorer, min_length=None, max_length=None)
        self._tail = Tail()
        self._closed = Document.of(())  # the context, and all of the open story that is closed
        self._starts = [0]  # of the stories in `_closed`; the last is the open story's
        self._confidence: float | None = 1.0  # of the open story
        self._unsettled = 0.0  # how much of the stream's end no boundary has been decided for
        self._head_words = 0  # the size of the first open sentence when its start was settled
        self._last: Cue | None = None
        self._opening = ""  # the stream's first words, once `_closed` has dropped them

    def push(self, cue: Cue) -> list[Story]:
        last = self._last or self._check_units(cue)
        if (cue.start is None) != (last.start is None):
            raise InputError("either every cue of a stream has times, or none has")
        size = self._advance(cue.text, cue.start if self._last is None else last.end, cue.end)
        self._tail.add(cue)
        self._unsettled += size
        self._last = cue
        if cue.opens == Opening.STORY:  # the source has said so: there is nothing to wait for
            return self._settle(None)
        if self._unsettled >= self._lookahead.amount:
            return self._settle(PATIENCE * self._lookahead.amount)
        return []

    def finish(self) -> list[Story]:
        """Settle all that is left. Nothing may be pushed afterwards."""
        return self._settle(0, final=True)

    def _check_units(self, first: Cue) -> Cue:
        lengths = (self._lookahead, self._limits.min_length, self._limits.max_length)
        if first.start is None and any(length and length.unit == "seconds" for length in lengths):
            raise LimitError("a length in time needs a timed stream: give it in words, such as 150w")
        return first

    def _advance(self, text: str, since: float | None, until: float | None) -> float:
        """Measure a piece of the stream in the unit of the look-ahead."""
        words = count_words(text)
        if self._lookahead.unit == "words":
            return words
        if self._lookahead.unit == "characters":
            return len(text) + 1
        return max((until or 0.0) - (since or 0.0), words * _QUICKEST_WORD)

    def _settle(self, wait: float | None, final: bool = False) -> list[Story]:
        """Decide on each sentence start that `wait` has followed, or else on all up to the last mark."""
        if not (tail := self._tail.sentences()):
            return []
        first, low = len(self._closed), max(len(self._closed) - CONTEXT, 0)
        found = self._segmenter.divide(self._closed[low:] + tail)
        chances = found.document[first - low :].column("probability")
        if first and chances[0] is not None:
            chances[0] = tail[0].probability or 0.0
        tail = [sentence._replace(probability=p) for sentence, p in zip(tail, chances, strict=True)]
        behind = self._behind(tail)
        if wait is None:
            wait = behind[max((at for at, s in enumerate(tail) if s.opens == Opening.STORY), default=0)]
        due, unsettled = self._due(tail, behind, wait)
        document = self._closed + tail
        proposed = {low + start: story.confidence for start, story in zip(found.starts, found, strict=True)}
        extents, stories = self._extents(document), []
        for at in range(first + 1, first + due + 1):
            # A sentence end that is found late, in what was one settled sentence, may be past its time.
            self._head_words -= document.word_counts[at - 1]
            timely = self._head_words <= 0 or behind[at - first] < self._unsettled
            if self._cuts(extents, at, timely and at in proposed, final):
                stories.append(self._story(document, at, found, low, final))
                self._starts.append(at)
                self._confidence = proposed.get(at, chances[at - first])
        if final:
            return [*stories, self._story(document, len(document), found, low, final)]
        self._unsettled, self._head_words = min(unsettled, self._unsettled), count_words(tail[due].text)
        self._tail.close(due, tail[due])
        drop = min(max(first + due - CONTEXT, 0), self._starts[-1])
        if drop and not self._opening:
            self._opening = document.text[:OPENING]
        self._closed = document[drop : first + due]
        self._starts = [0, *(start - drop for start in self._starts if start > drop)]
        return stories

    def _behind(self, tail: Sequence[Sentence]) -> list[float]:
        """Return how much of the stream follows the start of each sentence."""
        behind, far, until = [], 0.0, tail[-1].end
        for sentence in reversed(tail):
            behind.append(far := far + self._advance(sentence.text, sentence.start, until))
            until = sentence.start
        return behind[::-1]

    def _due(self, tail: Sequence[Sentence], behind: Sequence[float], wait: float) -> tuple[int, float]:
        """Return the last sentence whose start can be settled, and how much is then left unsettled."""
        glimpse = min(GLIMPSE * self._lookahead.amount, wait)
        for at in range(1, len(tail)):
            chance = tail[at].probability
            growing = at == len(tail) - 1  # so it may yet take the story past its limit
            if behind[at] < (wait if growing or chance is None or chance > UNLIKELY else glimpse):
                return at - 1, max(behind[at], glimpse)
        return len(tail) - 1, glimpse

    def _extents(self, document: Document) -> _Extents:
        """Return where each sentence starts and ends, in each unit that a limit has."""
        limits = filter(None, (self._limits.min_length, self._limits.max_length))
        extents: _Extents = {
            unit: extent(document, unit) for unit in {"words", *(limit.unit for limit in limits)}
        }
        if "seconds" in extents:  # a clock may start again: count only its steps forward
            starts, ends = extents["seconds"]
            elapsed = np.r_[0, np.diff(starts).clip(0).cumsum()]
            extents["seconds"] = elapsed, elapsed + (ends - starts).clip(0)
        return extents

    def _cuts(self, extents: _Extents, at: int, wanted: bool, final: bool) -> bool:
        """Tell whether a story starts at a sentence: because it must, or as the model wants and may."""
        low, high, start = self._limits.min_length, self._limits.max_length, self._starts[-1]
        for limit in filter(None, (high, Length(LONGEST_STORY, "words"))):
            starts, ends = extents[limit.unit]
            if ends[at] - starts[start] > limit.amount + ROUNDING:
                return True
        if not (wanted and low):
            return wanted
        starts, ends = extents[low.unit]
        sizes = [ends[at - 1] - starts[start], *([ends[-1] - starts[at]] if final else [])]
        return min(sizes) >= low.amount - ROUNDING

    def _story(self, document: Document, stop: int, found: Result, low: int, final: bool) -> Story:
        """Title the open story among its neighbours, so that the title says what sets it apart."""
        start = self._starts[-1]
        bounds = [at for at in self._starts if at >= start - CONTEXT] + [stop] * (stop < len(document))
        nearby = Document.of(list(document[bounds[0] : stop + CONTEXT]))
        parts = slices(nearby, [at - bounds[0] for at in bounds])
        neighbours = tuple(
            Story.of(part, kind=_kind(found, range(at - low, at - low + len(part))))
            for at, part in zip(bounds, parts, strict=True)
        )
        opening = self._opening or (document.text[:OPENING] if bounds[0] else "")
        place = Place(opening, ends=final and stop + CONTEXT >= len(document))
        story = self._segmenter.title(Result(neighbours), place)[bounds.index(start)]
        return replace(story, confidence=None if found[0].confidence is None else self._confidence)


def _kind(found: Result, sentences: range) -> Kind:
    """Return the kind that the model gave most of the text of some sentences, which it may not have seen."""
    votes = Counter[Kind]()
    for story in found:
        own = story.sentences.range
        shared = range(max(sentences.start, own.start), min(sentences.stop, own.stop))
        votes[story.kind] += sum(len(found.document.texts[at]) for at in shared)
    return votes.most_common(1)[0][0] if votes.total() else "story"
