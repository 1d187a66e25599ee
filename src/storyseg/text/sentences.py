"""From cues to sentences. The edge of a cue means nothing unless the cue says that it does."""

from collections.abc import Iterable
from itertools import pairwise, repeat

import numpy as np

from storyseg.text.joined import JoinedText
from storyseg.text.predicted_starts import predicted_starts
from storyseg.text.sentence_ends import sentence_ends
from storyseg.text.words import SPOKEN
from storyseg.transcript import Opening, Sentence, Transcript


def split_sentences(transcript: Transcript) -> list[Sentence]:
    """Return sentences that hold every word of the transcript once, in order."""
    cues = transcript.cues
    if not cues:
        return []
    joined = JoinedText(transcript)
    text, openings = joined.text, joined.openings
    marked = [0, *(end + (text[end] == " ") for end in sentence_ends(text) if end < len(text))]
    predicted = predicted_starts(joined, marked)
    starts = _with_words(text, sorted({*marked, *openings, *predicted}))
    texts = [text[start:end].rstrip(" ") for start, end in pairwise([*starts, len(text)])]
    offsets = np.array(starts)
    times: Iterable[Iterable[float | None]] = (repeat(None), repeat(None))
    if transcript.timed:
        times = [side.tolist() for side in joined.times(offsets, list(map(len, texts)))]
    begins, ends = times
    speakers = [cues[index].speaker for index in joined.cues_at(offsets).tolist()]
    pauses = joined.pauses(offsets).tolist() if transcript.timed and transcript.speech_times else repeat(None)
    opens = map(openings.get, starts, repeat(Opening.SENTENCE))
    certainties = map(predicted.get, starts, repeat(1.0))
    return list(map(Sentence, texts, begins, ends, speakers, repeat(None), pauses, opens, certainties))


def _with_words(text: str, starts: list[int]) -> list[int]:
    """Drop the starts that would make a sentence of punctuation alone."""
    spoken = [
        start
        for start, end in pairwise([*starts, len(text)])
        if text[start].isalnum() or SPOKEN.search(text, start, end)
    ]
    return [0, *spoken[1:]]
