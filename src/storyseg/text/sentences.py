"""From cues to sentences. The edge of a cue means nothing unless the cue says that it does."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from storyseg.document import Document
from storyseg.text.predicted_starts import predicted_starts
from storyseg.text.sentence_ends import sentence_ends
from storyseg.transcript import Opening, Transcript
from storyseg.vocabulary import SPOKEN


def split_sentences(transcript: Transcript) -> Document:
    """Return sentences that hold every word of the transcript once, in order.

    Args:
        transcript: Cues as a reader gives them: each has words, with single spaces.
    """
    sentences = cut_into_sentences(Document.of_transcript(transcript))
    if transcript.places is None or not sentences:
        return sentences
    offsets = sentences.nonspace_offsets
    spans = np.stack([transcript.places[offsets[:-1]], transcript.places[offsets[1:] - 1] + 1], axis=1)
    return sentences.with_fields(span=spans)


def cut_into_sentences(cues: Document, forced: Iterable[int] = ()) -> Document:
    """Cut a document of cues at its sentence starts, and at the `forced` offsets whatever is there."""
    if not cues:
        return cues
    text = cues.text
    marked = [0, *(end + (text[end] == " ") for end in sentence_ends(text) if end < len(text))]
    given = cues.offsets[:-1][cues.rows["opens"] > Opening.NOTHING]
    predicted = predicted_starts(cues, marked, given)
    starts = _with_words(text, sorted({*marked, *given.tolist(), *predicted}))
    starts = sorted({*starts, *forced})
    sentences = cues.cut(starts)
    return sentences.with_fields(
        opens=np.maximum(sentences.rows["opens"], Opening.SENTENCE),
        certainty=[predicted.get(start, 1.0) for start in starts] if predicted else 1.0,
    )


def _with_words(text: str, starts: list[int]) -> list[int]:
    """Drop the starts that would make a sentence of punctuation alone."""
    spoken = [
        start
        for start, end in pairwise([*starts, len(text)])
        if text[start].isalnum() or SPOKEN.search(text, start, end)
    ]
    return [0, *spoken[1:]]
