"""Scoring a model, or another system's stories, against a reference."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, field, fields
from functools import cached_property

import numpy as np

from storyseg.audio.matching import match_words
from storyseg.corpus.reference import recording_of
from storyseg.decoding.decode import Scorer
from storyseg.decoding.limits import Length
from storyseg.document import Document
from storyseg.errors import InputError, LimitError, LlmError, about
from storyseg.evaluation.forms import Form, is_unspaced, require_times, sentences_in_form
from storyseg.evaluation.metrics import Calibration, Matches, Ratio, count_matches, matched, pk, window_diff
from storyseg.segmenter import Segmenter
from storyseg.story import Result, Story
from storyseg.vocabulary import Column, edges, lengths

TOLERANCE = Length(50, "words")
MIN_SHARED = 0.5  # of the words, below which a text is another programme's

_MARKS = re.compile(r"[\W_]+")
_LETTERS = Column(lambda words: np.array([_MARKS.sub("", word.casefold()) for word in words], object))


@dataclass(frozen=True, slots=True)
class Score:
    """The counts of one programme or, added up with `sum(scores, Score())`, of many."""

    matches: Matches = field(default_factory=Matches)  # within the tolerance that was asked for
    within_50: Matches = field(default_factory=Matches)
    within_10: Matches = field(default_factory=Matches)
    calibration: Calibration = field(default_factory=Calibration)
    pk_sum: float = 0.0
    window_diff_sum: float = 0.0
    programmes: int = 0
    words: int = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(*(getattr(self, part.name) + getattr(other, part.name) for part in fields(self)))

    @property
    def ratios(self) -> dict[str, Ratio]:
        """Each measure by name. Boundaries are pooled; Pk and WindowDiff are means over programmes."""
        hits, reference, found = astuple(self.matches)
        return {
            "precision": (hits, found),
            "recall": (hits, reference),
            "f1": self.matches.f1_ratio,
            "f1_within_50": self.within_50.f1_ratio,
            "f1_within_10": self.within_10.f1_ratio,
            "pk": (self.pk_sum, self.programmes),
            "window_diff": (self.window_diff_sum, self.programmes),
        }


def score_model(
    model: Scorer | Segmenter,
    references: Iterable[Result],
    form: Form = "given",
    tolerance: Length = TOLERANCE,
) -> list[Score]:
    """Segment each programme, and score it. No titles are made, as no measure here looks at them."""
    segmenter = model if isinstance(model, Segmenter) else Segmenter(model, titles="none")
    scores = []
    for reference in references:
        recording = recording_of(reference) if form == "given" else None
        with about(reference.id, LimitError, LlmError):
            found = segmenter.divide(sentences_in_form(reference, form), recording)
        scores.append(score_stories(reference, found.stories, tolerance))
    return scores


def score_stories(reference: Result, stories: Sequence[Story], tolerance: Length = TOLERANCE) -> Score:
    """Score stories that hold the programme's words, or chapters that give only times."""
    positions = WordPositions(reference)
    if any(story.sentences for story in stories):
        places = positions.of_texts([story.text for story in stories])
    else:
        places = positions.of_times([story.start or 0.0 for story in stories]) if stories else []
    size = positions.length
    true = sorted(set(positions.story_starts) - {0, size})
    opening = {at: story for at, story in zip(places[1:], stories[1:], strict=True) if 0 < at < size}
    found = sorted(opening)
    wanted: Sequence[float] = true
    given: list[tuple[float, float | None]] = [(at, opening[at].confidence) for at in found]
    if tolerance.unit == "seconds":
        wanted = sorted(positions.times[true].tolist())
        times = [positions.times[at] if (start := opening[at].start) is None else start for at in found]
        given = sorted(zip(times, (opening[at].confidence for at in found), strict=True), key=lambda x: x[0])
    hits = matched(wanted, [at for at, _ in given], tolerance.amount)
    stated = [(value, hit) for (_, value), hit in zip(given, hits, strict=True) if value is not None]
    return Score(
        Matches(sum(hits), len(true), len(found)),
        count_matches(true, found, 50),
        count_matches(true, found, 10),
        Calibration.of([value for value, _ in stated], [hit for _, hit in stated]),
        pk(true, found, size),
        window_diff(true, found, size),
        programmes=1,
        words=size,
    )


class WordPositions:
    """Places in a reference, counted in words, or in characters if it is written without spaces.

    They are first found in letters and digits, which survive however a system spelt and split its words.
    """

    def __init__(self, reference: Result) -> None:
        self._reference, self._unspaced = reference, is_unspaced(reference.document)
        self._words, self._unit_offsets = self._bare_words(reference.document)
        self._word_offsets = edges(lengths(self._words))
        self.length = len(self._words)
        self.story_starts = self._positions(self._unit_offsets[reference.starts])

    def of_texts(self, texts: Sequence[str]) -> list[int]:
        """Return the position of the first word of each text, if together they are the programme."""
        words, offsets = self._bare_words(Document.of_texts([" ".join(text.split()) for text in texts]))
        if "".join(words) != "".join(self._words):
            pairs = match_words(words, self._words)
            if not words or len(pairs) < MIN_SHARED * max(len(words), self.length):
                raise InputError(f"{self._reference.id}: the stories do not hold the words of this programme")
            theirs, ours = np.array([*pairs, (len(words), self.length)]).T
            offsets = np.interp(offsets, edges(lengths(words))[theirs], self._word_offsets[ours]).round()
        return self._positions(offsets[:-1])

    def of_times(self, seconds: Sequence[float]) -> list[int]:
        """Return the position of the word that starts nearest to each time."""
        times = np.maximum.accumulate(self.times)
        return np.searchsorted((times[:-1] + times[1:]) / 2, seconds).tolist()

    @cached_property
    def times(self) -> np.ndarray:
        """The time at which each word starts, and then the end. A unit's time is shared among its letters."""
        require_times(self._reference, "scoring by times")
        holders = np.searchsorted(self._unit_offsets[:-1], self._word_offsets, side="right") - 1
        units, sizes = self._reference.document.rows[holders], np.diff(self._unit_offsets)[holders]
        shares = (self._word_offsets - self._unit_offsets[holders]) / np.maximum(sizes, 1)
        return units["start"] + shares * (units["end"] - units["start"])

    def _bare_words(self, document: Document) -> tuple[list[str], np.ndarray]:
        """Return the words without case or marks, and the letters before each sentence and in all."""
        spellings = document.words.get(_LETTERS).tolist()
        words = list("".join(spellings) if self._unspaced else filter(None, spellings))
        return words, edges(lengths(spellings))[document.words.starts]

    def _positions(self, offsets: np.ndarray) -> list[int]:
        return np.searchsorted(self._word_offsets[1:], offsets, side="right").tolist()
