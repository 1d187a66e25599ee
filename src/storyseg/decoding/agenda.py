"""The stories of an agenda: which items came up, and where each starts within the user's limits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from storyseg.decoding.alignment import ItemScores, posterior
from storyseg.decoding.limits import Constraints, Limits
from storyseg.errors import LimitError
from storyseg.story import AgendaItem, Result
from storyseg.vocabulary import edges

MAX_CELLS = 10_000_000  # items times sentences
CAME_UP = 0.5  # the probability from which an item gets a story
# A start is worth the probability within so many words of it. In a short item, being exact counts for more.
_REACHES = (0, 10, 50)
_SHORT_ITEM, _SHORT_WEIGHTS = 200, (0.1, 0.2, 0.7)
_LONG_ITEM, _LONG_WEIGHTS = 400, (0.03, 0.07, 0.9)
_MARK_SCORE = 3.0
_UNLIKELY = 20.0
_CERTAIN = 200.0  # a score that no evidence outweighs
_UNLISTED_COST = 0.1  # of a story that is no item's: too little to move an item from where it belongs
FEWEST_WORDS = 6  # of the talk before or after the items: a lone "Good morning" is none
_LONGEST_LEAD = 750  # words before an item such as "Intro", or after an "Outro", that are a part of it


@dataclass(frozen=True)
class Courtesy:
    """The greeting that opens a programme, or the sign-off that closes it."""

    sentences: int = 0  # 0 if none was found
    listed: bool = False  # the agenda's item at that end stands for it, as "Welcome" or "Adjournment" does


@dataclass(frozen=True)
class AgendaScores:
    """An agenda beside a programme.

    Attributes:
        titles: The items.
        scores: A row for the talk before the first item, one per item, and one for the talk after the last.
        greeting: What opens the programme.
        farewell: What closes it.
        pinned: For an item that a person has placed, by its index, the sentence on which it starts.
    """

    titles: tuple[str, ...]
    scores: ItemScores
    greeting: Courtesy = Courtesy()
    farewell: Courtesy = Courtesy()
    pinned: Mapping[int, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Placement:
    """Each list has an entry per story."""

    starts: list[int]
    items: list[int | None]  # an index into the agenda
    confidences: list[float]


def check_limits(titles: Sequence[str], limits: Limits) -> None:
    """Refuse an agenda beside an option that also decides how many stories there are."""
    if titles and (limits.stories or limits.detail != 1):
        option = "--stories" if limits.stories else "--detail"
        raise LimitError(f"an agenda sets the number of stories: leave out {option}, or give --agenda none")


def check_size(items: int, sentences: int) -> None:
    """Refuse an agenda that is too long for a programme."""
    if items > sentences:
        raise LimitError(
            f"the agenda has more items ({items}) than the programme has sentences ({sentences})"
        )
    if items * sentences > MAX_CELLS:
        raise LimitError(
            f"{sentences} sentences allow {MAX_CELLS // sentences} items of an agenda, not {items}"
        )


def pinned_items(titles: Sequence[str], kept: Mapping[range, str]) -> dict[int, int]:
    """Return the first sentence of each item whose title a corrected story bears, if they are in order."""
    pinned: dict[int, int] = {}
    for sentences, title in kept.items():
        if titles.count(title) == 1 and titles.index(title) > max(pinned, default=-1):
            pinned[titles.index(title)] = sentences.start
    return pinned


def relative_sizes(words: np.ndarray, items: int) -> np.ndarray:
    """Return the length of each sentence as a share of the mean length of an item."""
    return words * (items / words.sum())


def place_items(
    agenda: AgendaScores, probabilities: np.ndarray, constraints: Constraints
) -> Placement | None:
    """Give a story to each item that probably came up, where its start is most probably close to right.

    A story that is no item's starts only before the first item, after the last, or where a mark, a
    correction or the maximum length calls for one. `probabilities`, of a start on each sentence, place it.
    There is no placement if no item came up.
    """
    words = np.maximum(constraints.document.word_counts, 1)
    chances = posterior(_with_facts(agenda, constraints), relative_sizes(words, len(agenda.titles))).first
    _make_room_for_courtesies(chances, agenda, constraints)
    rows = np.flatnonzero(chances.sum(axis=1) > CAME_UP)
    is_item = (rows > 0) & (rows <= len(agenda.titles))
    if not is_item.any():
        return None
    gains = np.empty((len(rows), len(words)))
    mean = words.sum() / len(agenda.titles)
    weights = [
        np.interp(mean, (_SHORT_ITEM, _LONG_ITEM), both)
        for both in zip(_SHORT_WEIGHTS, _LONG_WEIGHTS, strict=True)
    ]
    for gain, own in zip(gains, chances[rows], strict=True):
        gain[:] = sum(
            weight * _within(own, words, reach) for reach, weight in zip(_REACHES, weights, strict=True)
        )
        gain += 0.001 * np.log(own.clip(1e-30))  # which steers a start that a limit moves far
    unlisted = _UNLISTED_COST * (0.5 * probabilities**0.25 - 1)
    unlisted[0] = -1
    # In order of precedence: a person's place for an item, a story for each item, marks, and the gains.
    mark = 4.0 * len(rows) + len(words)
    item = mark * (len(constraints.marked) + 1)
    gains[:, constraints.marked] += mark
    unlisted[constraints.marked] += mark
    gains[is_item] += item
    for at in np.flatnonzero(is_item):
        if rows[at] - 1 in agenda.pinned:
            gains[at, np.arange(len(words)) != agenda.pinned[rows[at] - 1]] = -np.inf
    starts, chosen = best_placement(gains, unlisted, constraints)
    items = [int(rows[at]) - 1 if at is not None and is_item[at] else None for at in chosen]
    if len(items) - items.count(None) < is_item.sum() and not constraints.kept:
        raise LimitError(
            f"{is_item.sum()} items of the agenda came up, and cannot each have a story of at least "
            f"{constraints.limits.min_length}"
        )
    confidences = _within(np.r_[0, chances[:, 1:].sum(axis=0)], words, 50).clip(0, 1).round(4)
    confidences[0] = confidences[constraints.marked] = 1
    return Placement(starts, items, confidences[starts].tolist())


def with_items(result: Result, titles: Sequence[str], placed: Placement | None) -> Result:
    """Give the placed stories their items' titles, and record which items were found."""
    stories, found = result.stories, set()
    if placed:
        found = set(placed.items)
        stories = tuple(
            replace(story, title=story.title if item is None else titles[item], confidence=confidence)
            for story, item, confidence in zip(stories, placed.items, placed.confidences, strict=True)
        )
    items = tuple(AgendaItem(title, index in found) for index, title in enumerate(titles))
    return replace(result, stories=stories, agenda=items)


def _with_facts(agenda: AgendaScores, constraints: Constraints) -> ItemScores:
    """Add to the scores what an item such as "Intro", the source's marks and a person's corrections say."""
    first, last = agenda.scores.first.astype(float), agenda.scores.last.astype(float)
    offsets = edges(constraints.document.word_counts)
    head, tail = (_LONGEST_LEAD if end.listed else FEWEST_WORDS for end in (agenda.greeting, agenda.farewell))
    last[0, offsets[1:] < head] -= _UNLIKELY
    first[-1, offsets[-1] - offsets[:-1] < tail] -= _UNLIKELY
    first[:, constraints.marked] += _MARK_SCORE
    for story in constraints.kept:
        first[:, story.start + 1 : story.stop] = -np.inf
    for item, sentence in agenda.pinned.items():
        first[item + 1] = -np.inf
        first[item + 1, sentence] = _CERTAIN
    return agenda.scores._replace(first=first, last=last)


def _make_room_for_courtesies(chances: np.ndarray, agenda: AgendaScores, constraints: Constraints) -> None:
    """Take a greeting and a sign-off out of the items next to them, if the limits let them be stories.

    Only the chance that they have no story yet is moved, so a longer stretch of unlisted talk stays whole.
    """
    size = chances.shape[1]
    stop, start = agenda.greeting.sentences, size - agenda.farewell.sentences
    if stop and constraints.latest[stop] >= 0:
        row = int(agenda.greeting.listed)
        others = chances[row + 1 :]
        chances[row, 0] += others[:, 0].sum()
        others[:, stop] += others[:, :stop].sum(axis=1)
        others[:, :stop] = 0
    if start < size and constraints.latest[size] >= start:
        row = -1 - agenda.farewell.listed
        chances[row, start] += max(1 - chances[row].sum(), 0)


def _within(values: np.ndarray, words: np.ndarray, reach: int) -> np.ndarray:
    """Add up the values of the sentences that start within `reach` words of each."""
    at, sums = edges(words)[:-1], np.r_[0, values.cumsum()]
    return sums[at.searchsorted(at + reach, side="right")] - sums[at.searchsorted(at - reach)]


def best_placement(
    gains: np.ndarray, unlisted: np.ndarray, constraints: Constraints
) -> tuple[list[int], list[int | None]]:
    """Return the first sentence and the row of each story, so that their gains have the largest sum allowed.

    Args:
        gains: For each row and sentence, the gain of a story of that row that starts there. Each row is
            used once at most, and in order.
        unlisted: For each sentence, the gain of a story of no row, of which there may be any number.
        constraints: The limits on the length of each story.
    """
    count, size = gains.shape
    earliest, latest = constraints.earliest.tolist(), constraints.latest.tolist()
    # The best sum with a story that ends before, or starts on, each sentence, when so many rows are past.
    ended, begun = np.full((size + 1, count + 1), -np.inf), np.empty((size, count + 1))
    ended[0] = 0
    window = _SlidingMaximum(begun)
    for at in range(size):
        begun[at] = ended[at] + unlisted[at]
        np.maximum(begun[at, 1:], ended[at, :-1] + gains[:, at], out=begun[at, 1:])
        if earliest[at + 1] <= latest[at + 1]:
            np.maximum.accumulate(window.over(earliest[at + 1], latest[at + 1] + 1), out=ended[at + 1])
    if ended[size, count] == -np.inf:
        raise constraints.impossible()
    starts: list[int] = []
    rows: list[int | None] = []
    stop, past = size, count
    while stop:
        past = int(ended[stop, : past + 1].argmax())
        low = earliest[stop]
        stop = low + int(begun[low : latest[stop] + 1, past].argmax())
        is_listed = bool(begun[stop, past] > ended[stop, past] + unlisted[stop])
        past -= is_listed
        starts.append(stop)
        rows.append(past if is_listed else None)
    return starts[::-1], rows[::-1]


class _SlidingMaximum:
    """The maximum of each column over a range of rows whose ends only rise: a queue made of two stacks."""

    def __init__(self, values: np.ndarray) -> None:
        self._values, self._middle, self._stop = values, 0, 0
        self._to_middle = values[:0]  # the maxima from each of the rows before the middle
        self._from_middle = np.full(values.shape[1], -np.inf)

    def over(self, start: int, stop: int) -> np.ndarray:
        if start >= self._middle:
            self._to_middle = np.maximum.accumulate(self._values[start:stop][::-1])
            self._middle = self._stop = stop
            self._from_middle.fill(-np.inf)
        for row in self._values[self._stop : stop]:
            np.maximum(self._from_middle, row, out=self._from_middle)
        self._stop = stop
        return np.maximum(self._to_middle[self._middle - 1 - start], self._from_middle)
