"""A programme's text, and what is known about each of its sentences."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, overload

import numpy as np

from storyseg.language import Language, detect_language
from storyseg.transcript import Cue, Opening, Sentence, Transcript
from storyseg.vocabulary import (
    UNSPACED,
    WIDE_MARKS,
    LazyPattern,
    Vocabulary,
    Words,
    code_points,
    count_words,
    edges,
    is_spaced,
    lengths,
)

# The fields of a `Sentence` but its text. NaN stands for None, as does a span of -1.
# A speaker is an index into the document's `speakers`.
ROW = np.dtype(
    [
        ("start", float),
        ("end", float),
        ("speaker", np.int64),
        ("probability", float),
        ("pause", float),
        ("opens", np.int64),
        ("certainty", float),
        ("span", np.int64, 2),
    ]
)
_UNKNOWN = np.array([(np.nan, np.nan, 0, np.nan, np.nan, Opening.SENTENCE, 1.0, (-1, -1))], ROW)
BLOCK = 2000  # sentences that are worked on at once, where that bounds the memory for a long text
_OPENINGS = tuple(Opening)
_JOINS_WITHOUT_SPACE = LazyPattern(f"[{UNSPACED}{WIDE_MARKS}]{{2}}")


class Document(Sequence[Sentence]):
    """One text, cut into sentences: an immutable sequence of `Sentence` that is stored as arrays.

    Before its sentences are found, a transcript is a document too, cut at its cues. `cut` leads from one
    to the other, and leaves the text, and so every offset, as it is. A slice knows its place in the whole.

    Attributes:
        text: All the words, with single spaces.
        offsets: Where in `text` each sentence starts, and last its length.
        rows: A `ROW` per sentence.
        speakers: The names that the rows refer to. The first is None.
        whole: The document that this one is a slice of, or else itself.
        range: The sentences of `whole` that this one holds.
    """

    def __init__(
        self, text: str, offsets: np.ndarray, rows: np.ndarray, speakers: Sequence[str | None]
    ) -> None:
        self.text, self.offsets, self.rows, self.speakers = text, offsets, rows, speakers
        self.rows.flags.writeable = False
        self.range = range(len(rows))
        self._whole: Document | None = None

    @classmethod
    def of(cls, sentences: Iterable[Sentence]) -> "Document":
        """Return a document of these sentences."""
        if isinstance(sentences, Document):
            return sentences
        columns = list(zip(*sentences, strict=True)) or [()] * len(Sentence._fields)
        texts, *fields, spans = columns
        named = dict(zip(Sentence._fields[1:], fields, strict=False))
        if any(spans):
            named["span"] = tuple(span or (-1, -1) for span in spans)
        return cls.of_texts(texts, **named)

    @classmethod
    def of_texts(cls, texts: Sequence[str], **fields: Any) -> "Document":
        """Return a document of these sentences' texts, with any fields of `ROW` given as columns."""
        text, sizes = " ".join(texts), lengths(texts) + 1
        if not is_spaced(text):
            pieces = [_with_joint(piece, following) for piece, following in pairwise([*texts, ""])]
            text, sizes = "".join(pieces).removesuffix(" "), lengths(pieces)
        rows = _UNKNOWN.repeat(len(texts))
        speakers = _set_fields(rows, fields) or (None,)
        document = cls(text, np.minimum(edges(sizes), len(text)), rows, speakers)
        document.texts = list(texts)
        return document

    @classmethod
    def of_transcript(cls, transcript: Transcript) -> "Document":
        """Return a transcript cut at its cues, with the pause before each and the turns of its speakers."""
        if not transcript.cues:
            return cls.of(())
        texts, starts, ends, speakers, opens = zip(*transcript.cues, strict=True)
        turns = [Opening.SENTENCE, *(Opening.TURN * (one != other) for one, other in pairwise(speakers))]
        fields: dict[str, Any] = {"speaker": speakers, "opens": np.maximum(opens, turns)}
        if transcript.timed:
            start, end = np.array(starts, float), np.array(ends, float)
            fields |= {"start": start, "end": end}
            if transcript.speech_times:
                silent_since = np.r_[start[0], np.maximum.accumulate(end)[:-1]]
                fields["pause"] = np.maximum(start - silent_since, 0).round(3)
        return cls.of_texts(texts, **fields)

    @property
    def transcript(self) -> Transcript:
        """The document with a cue per sentence."""
        columns = map(self.column, ("start", "end", "speaker", "opens"))
        return Transcript(tuple(map(Cue, self.texts, *columns)), not np.isnan(self.rows["pause"]).all())

    @property
    def whole(self) -> "Document":
        return self if self._whole is None else self._whole

    @cached_property
    def texts(self) -> list[str]:
        """The text of each sentence."""
        text = self.text
        return [text[start:stop].rstrip(" ") for start, stop in pairwise(self.offsets.tolist())]

    @cached_property
    def timed(self) -> bool:
        return bool(len(self)) and not np.isnan(self.rows["start"] + self.rows["end"]).any()

    @cached_property
    def language(self) -> Language:
        return detect_language(self.texts, self.words)

    @cached_property
    def words(self) -> Words:
        """Each word's row in the shared `Vocabulary`. A slice takes them from the whole."""
        if self._whole is not None:
            all_words = self._whole.words
            starts = all_words.starts[self.range.start : self.range.stop + 1]
            return Words(all_words.vocabulary, all_words.ids[starts[0] : starts[-1]], starts - starts[0])
        vocabulary = Vocabulary.shared()
        blocks = (" ".join(self.texts[first : first + BLOCK]) for first in range(0, len(self), BLOCK))
        ids = np.concatenate([np.zeros(0, np.intp), *map(vocabulary.add_text, blocks)])
        return Words(vocabulary, ids, edges(self._spaces + 1))

    @cached_property
    def word_counts(self) -> np.ndarray:
        """The length of each sentence in words. A character of an unspaced script counts as one."""
        if self._whole is not None:
            return self._whole.word_counts[self.range.start : self.range.stop]
        return self._spaces + 1 if is_spaced(self.text) else np.array(list(map(count_words, self.texts)))

    @cached_property
    def nonspace_offsets(self) -> np.ndarray:
        """`offsets` counted without spaces, by which two spacings of the same words can be compared."""
        return edges(lengths(self.texts) - self._spaces)

    @cached_property
    def _spaces(self) -> np.ndarray:
        spaces, starts = np.flatnonzero(code_points(self.text) == ord(" ")), self.offsets[:-1]
        return spaces.searchsorted(starts + lengths(self.texts)) - spaces.searchsorted(starts)

    def column(self, field: str) -> list[Any]:
        """Return a field of every `Sentence`."""
        values = self.rows[field]
        if field == "speaker":
            return [self.speakers[number] for number in values.tolist()]
        if field == "opens":
            return [_OPENINGS[level] for level in values.tolist()]
        if field == "span":
            return [None if first < 0 else (first, stop) for first, stop in values.tolist()]
        if values.dtype == float and (unknown := np.isnan(values)).any():
            return [None] * len(values) if unknown.all() else np.where(unknown, None, values).tolist()  # type: ignore[call-overload]
        return values.tolist()

    def with_fields(self, **fields: Any) -> "Document":
        """Return a copy in which these fields of `ROW` have new values."""
        rows = self.rows.view(np.uint8).copy().view(ROW)  # as bytes, which is many times faster than by field
        speakers = _set_fields(rows, fields) or self.speakers
        changed = Document(self.text, self.offsets, rows, speakers)
        for name in ("texts", "language", "words", "word_counts", "_spaces"):  # found from the text alone
            if name in vars(self):
                setattr(changed, name, getattr(self, name))
        return changed

    def sentences_at(self, offsets: np.ndarray) -> np.ndarray:
        """Return the sentence that holds each offset."""
        return np.searchsorted(self.offsets[:-1], offsets, side="right") - 1

    def pauses_at(self, offsets: np.ndarray) -> np.ndarray:
        """Return the silence before each offset: 0 inside a sentence, and NaN where times do not tell."""
        holders = self.sentences_at(offsets)
        return self.rows["pause"][holders] * (offsets == self.offsets[holders])

    def times_at(self, offsets: np.ndarray, holders: np.ndarray | None = None) -> np.ndarray:
        """Return the time at each offset. A sentence's time is shared out evenly among its characters."""
        holders = self.sentences_at(offsets) if holders is None else holders
        start, end = self.rows["start"][holders], self.rows["end"][holders]
        share = np.minimum((offsets - self.offsets[holders]) / lengths(self.texts)[holders], 1)
        return np.round(start + share * (end - start), 3)

    def cut(self, offsets: Sequence[int] | np.ndarray) -> "Document":
        """Return the same text, cut afresh at rising offsets of which the first is 0."""
        starts = np.asarray(offsets, np.int64)
        holders = self.sentences_at(starts)
        rows = _UNKNOWN.repeat(len(starts))
        rows["speaker"] = self.rows["speaker"][holders]
        rows["pause"] = self.pauses_at(starts)
        rows["opens"] = self.rows["opens"][holders] * (starts == self.offsets[holders])
        pieces = Document(self.text, np.append(starts, len(self.text)), rows.view(), self.speakers)
        if self.timed:
            # Cues may overlap, so a place late in a long one is brought back to where the next piece starts.
            rows["start"] = np.minimum.accumulate(self.times_at(starts, holders)[::-1])[::-1]
            stops = starts + lengths(pieces.texts)
            rows["end"] = np.maximum(self.times_at(stops, self.sentences_at(stops - 1)), rows["start"])
        return pieces

    def stated_fields(self) -> Iterator[tuple[str, list[int] | None, list[Any]]]:
        """Yield each key of a sentence in the JSON result, who has it (None for all), and their values."""
        yield "text", None, self.texts
        for field in ("start", "end", "speaker", "probability"):
            yield field, None, self.column(field)
        rows = self.rows
        for field, known in (
            ("pause", ~np.isnan(rows["pause"])),
            ("opens", rows["opens"] > Opening.SENTENCE),
            ("certainty", rows["certainty"] != 1),
            ("span", rows["span"][:, 0] >= 0),
        ):
            if values := rows[field][known].tolist():
                values = [_OPENINGS[level].name.lower() for level in values] if field == "opens" else values
                yield field, None if len(values) == len(rows) else np.flatnonzero(known).tolist(), values

    def to_dicts(self) -> list[dict[str, Any]]:
        """Return the sentences as the JSON result has them. A key at its default may be left out."""
        sentences: list[dict[str, Any]] = [{} for _ in self.range]
        for field, holders, values in self.stated_fields():
            for index, value in zip(holders or range(len(self)), values, strict=True):
                sentences[index][field] = value
        return sentences

    @cached_property
    def _sentences(self) -> tuple[Sentence, ...]:
        return tuple(map(Sentence, self.texts, *map(self.column, Sentence._fields[1:])))

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Sentence]:
        return iter(self._sentences)

    @overload
    def __getitem__(self, index: int) -> Sentence: ...

    @overload
    def __getitem__(self, index: slice) -> "Document": ...

    def __getitem__(self, index: int | slice) -> "Sentence | Document":
        if not isinstance(index, slice):
            return self._sentences[index]
        first, stop, step = index.indices(len(self))
        if step != 1:
            return Document.of(self._sentences[index])
        stop = max(first, stop)
        offsets = self.offsets[first : stop + 1]
        text = self.text[offsets[0] : offsets[-1]].removesuffix(" ")
        part = Document(
            text, np.minimum(offsets - offsets[0], len(text)), self.rows[first:stop], self.speakers
        )
        part._whole, part.range = self.whole, self.range[first:stop]
        if "texts" in vars(self):
            part.texts = self.texts[first:stop]
        return part

    def __add__(self, other: Iterable[Sentence]) -> "Document":
        return concatenate([self, Document.of(other)])

    def __radd__(self, other: Iterable[Sentence]) -> "Document":
        return concatenate([Document.of(other), self])

    def __eq__(self, other: object) -> bool:
        return (
            self._sentences == tuple(other) if isinstance(other, Document | tuple | list) else NotImplemented
        )

    def __hash__(self) -> int:
        return hash(self._sentences)

    def __reduce__(self) -> tuple[Any, ...]:
        return Document, (self.text, self.offsets, self.rows, self.speakers)

    def __repr__(self) -> str:
        return f"<Document of {len(self)} sentences: {self.text[:40]!r}>"


def concatenate(documents: Sequence[Document]) -> Document:
    """Join documents. Consecutive slices of one are joined by taking a longer slice."""
    parts = [document for document in documents if document]
    if not parts:
        return Document.of(())
    whole = parts[0].whole
    if all(b.whole is whole and a.range.stop == b.range.start for a, b in pairwise(parts)):
        first, stop = parts[0].range.start, parts[-1].range.stop
        return whole if stop - first == len(whole) else whole[first:stop]
    fields = {name: np.concatenate([part.rows[name] for part in parts]) for name in ROW.names or ()}
    speakers = [name for part in parts for name in part.column("speaker")]
    return Document.of_texts(
        [text for part in parts for text in part.texts], **fields | {"speaker": speakers}
    )


def _with_joint(text: str, following: str) -> str:
    """Add the space that comes after a sentence, unless both sides are written without spaces."""
    return text if _JOINS_WITHOUT_SPACE.match(text[-1:] + following[:1]) else text + " "


def _set_fields(rows: np.ndarray, fields: dict[str, Any]) -> tuple[str | None, ...]:
    """Write columns into rows, and return the speakers if they were among them."""
    numbers: dict[str | None, int] = {}
    for name, values in fields.items():
        if name == "speaker":
            numbers = {speaker: at for at, speaker in enumerate(dict.fromkeys([None, *values]))}
            values = [numbers[speaker] for speaker in values]
        rows[name] = values
    return tuple(numbers)
