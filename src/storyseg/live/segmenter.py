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
STRIDE = 1 / 3  # of the look-ahead: the model runs this often, and settles this much each time
SAME_PLACE = 30  # words within which a boundary of this run is one of an earlier run, moved
LONGEST_STORY = 10_000  # words, so that memory stays bounded
_QUICKEST_WORD = 0.05  # seconds: keeps a look-ahead in time running when the stream's clock stands


class Segmenter:
    """Runs a model on a window that slides over cues.

    A place is settled when between two thirds of the look-ahead and all of it have followed.
    """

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
            return self._settle(self._lookahead.amount - STRIDE * self._lookahead.amount)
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
            wait = min(
                far for far, s in zip(behind, tail, strict=True) if s.opens == Opening.STORY or s is tail[0]
            )
        due = max(sum(far >= wait for far in behind) - 1, 0)
        sentences = [*self._closed, *tail]
        proposed = self._proposed(prediction, low, sentences)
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
        self._unsettled, self._head_ink = min(wait, self._unsettled), ink(tail[due].text)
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

    def _proposed(
        self, prediction: Prediction, low: int, sentences: Sequence[Sentence]
    ) -> dict[int, float | None]:
        """Map each start that the model now wants to its confidence, allowing for what is settled.

        With more words in view a boundary may move by a sentence. Taking it again would give it twice.
        """
        starts = [low + start for start in prediction.starts]
        confidences = prediction.confidences or [sentences[start].probability for start in starts]
        proposed: dict[int, float | None] = dict(zip(starts, confidences, strict=True))
        taken = self._starts[-1]
        later = next((start for start in starts if start > max(taken, len(self._closed))), None)
        moved = later and taken and taken not in proposed and sentences[later].opens != Opening.STORY
        if later and moved and _size(sentences[taken:later], "words") <= SAME_PLACE:
            del proposed[later]
        return proposed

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
    return sum(
        max(later - earlier, 0) for earlier, later in pairwise(clock)
    )  # a stream's clock may start again
