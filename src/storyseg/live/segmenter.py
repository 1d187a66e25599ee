"""Stories of a stream, each given once the look-ahead has passed its end."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from storyseg.decoding.limits import Length, Limits
from storyseg.errors import InputError, LimitError
from storyseg.live.tail import Tail
from storyseg.models.protocol import Model, Prediction
from storyseg.pipeline import make_stories
from storyseg.story import Kind, Story
from storyseg.text.cutting import ink
from storyseg.text.words import count_words
from storyseg.transcript import Cue, Opening, Sentence

CONTEXT = 120  # closed sentences that the model sees before the open ones
PATIENCE = 0.8  # the share of the look-ahead that follows a possible boundary before it is settled
GLIMPSE = 0.2  # the share that is enough where a boundary is unlikely, which spares most runs of the model
UNLIKELY = 0.05
LONGEST_STORY = 10_000  # words, so that memory stays bounded
_QUICKEST_WORD = 0.05  # seconds: keeps a look-ahead in time running when the stream's clock stands


class Segmenter:
    """Runs a model on a window that slides over cues, whenever an unsettled place falls due."""

    def __init__(self, model: Model, lookahead: Length, limits: Limits) -> None:
        if lookahead.amount <= 0:
            raise LimitError("the look-ahead must be above 0")
        self._model, self._lookahead, self._limits = model, lookahead, limits
        self._tail = Tail()
        self._closed: list[Sentence] = []  # the context, and all of the open story that is closed
        self._starts = [0]  # of the stories in `_closed`; the last is the open story's
        self._confidence: float | None = 1.0  # of the open story
        self._unsettled = 0.0  # how much of the stream's end no boundary has been decided for
        self._head_ink = 0  # the size of the first open sentence when its start was settled
        self._last: Cue | None = None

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
        return max((until or 0.0) - (since or 0.0), words * _QUICKEST_WORD)

    def _settle(self, wait: float | None, final: bool = False) -> list[Story]:
        """Decide on each sentence start that `wait` has followed, or else on all up to the last mark."""
        if not (tail := self._tail.sentences()):
            return []
        first, low = len(self._closed), max(len(self._closed) - CONTEXT, 0)
        prediction = self._model.predict([*self._closed[low:], *tail], Limits(detail=self._limits.detail))
        if prediction.probabilities is not None:
            chances = prediction.probabilities[first - low :].astype(float).round(4).tolist()
            chances[0] = (tail[0].probability if first else 1.0) or 0.0
            tail = [sentence._replace(probability=p) for sentence, p in zip(tail, chances, strict=True)]
        behind = self._behind(tail)
        if wait is None:
            wait = behind[max((at for at, s in enumerate(tail) if s.opens == Opening.STORY), default=0)]
        due, unsettled = self._due(tail, behind, wait)
        sentences, starts = [*self._closed, *tail], [low + start for start in prediction.starts]
        sure: Sequence[float | None] = prediction.confidences or [sentences[at].probability for at in starts]
        proposed = dict(zip(starts, sure, strict=True))
        stories = []
        for at in range(first + 1, first + due + 1):
            # A sentence end that is found late, in what was one settled sentence, may be past its time.
            self._head_ink -= ink(sentences[at - 1].text)
            timely = self._head_ink <= 0 or behind[at - first] < self._unsettled
            if self._cuts(sentences, at, timely and at in proposed, final):
                stories.append(self._story(sentences, at, prediction, low))
                self._starts.append(at)
                self._confidence = proposed.get(at, sentences[at].probability)
        if final:
            return [*stories, self._story(sentences, len(sentences), prediction, low)]
        self._unsettled, self._head_ink = min(unsettled, self._unsettled), ink(tail[due].text)
        self._tail.close(tail[:due], tail[due])
        drop = min(max(first + due - CONTEXT, 0), self._starts[-1])
        self._closed = sentences[drop : first + due]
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

    def _cuts(self, sentences: Sequence[Sentence], at: int, wanted: bool, final: bool) -> bool:
        low, high, start = self._limits.min_length, self._limits.max_length, self._starts[-1]
        for limit in filter(None, (high, Length(LONGEST_STORY, "words"))):
            if _size(sentences[start : at + 1], limit.unit) > limit.amount:
                return True
        parts = [sentences[start:at], *([sentences[at:]] if final else [])]
        return wanted and not (low and any(_size(p, low.unit) < low.amount for p in parts))

    def _story(self, sentences: Sequence[Sentence], stop: int, prediction: Prediction, low: int) -> Story:
        """Title the open story among its neighbours, so that the title says what sets it apart."""
        start = self._starts[-1]
        after = sentences[stop : stop + CONTEXT]
        before = [each for each in self._starts if each >= start - CONTEXT]
        starts = [each - before[0] for each in [*before, *([stop] if after else [])]]
        story = make_stories([*sentences[before[0] : stop], *after], Prediction(starts))[len(before) - 1]
        votes, kinds = Counter[Kind](), prediction.kinds or ["story"] * len(prediction.starts)
        for at in range(max(start, low), stop):
            votes[kinds[bisect_right(prediction.starts, at - low) - 1]] += len(sentences[at].text)
        sure = prediction.probabilities is not None or prediction.confidences
        return replace(story, confidence=self._confidence if sure else None, kind=votes.most_common(1)[0][0])


def _size(sentences: Sequence[Sentence], unit: str) -> float:
    if unit == "words":
        return sum(count_words(sentence.text) for sentence in sentences)
    clock = [*(sentence.start or 0.0 for sentence in sentences), sentences[-1].end or 0.0]
    return sum(max(after - before, 0) for before, after in pairwise(clock))  # a clock may start again
