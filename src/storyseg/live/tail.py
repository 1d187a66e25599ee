"""The newest words of a stream, whose sentences may still change as more arrive."""

from itertools import pairwise

import numpy as np

from storyseg.document import Document
from storyseg.readers.timing import follows_speech
from storyseg.text.sentences import cut_into_sentences
from storyseg.transcript import Cue, Opening, Sentence, Transcript

LEAD_WORDS = 40  # of closed sentences that the splitter still sees before the open ones
LONGEST_OPEN = 2000  # characters: marks alone start no sentence, yet must not stay open for ever


class Tail:
    """Cues go in at the end, and sentences are closed at the front."""

    def __init__(self) -> None:
        self._lead: list[Cue] = []
        self._open: list[Cue] = []
        self._head: Sentence | None = None  # the first open sentence, as it was last seen
        self._cues = self._sentences = Document.of(())  # the lead and the open cues, as last split
        self._first = 0  # the first open one of those sentences

    def add(self, cue: Cue) -> None:
        self._open.append(cue)

    def sentences(self) -> list[Sentence]:
        """Split the open words afresh. The first sentence starts where it started before."""
        if not self._open:
            return []
        first, *rest = self._open
        cues = (*self._lead, first._replace(opens=max(first.opens, Opening.SENTENCE)), *rest)
        self._cues = Document.of_transcript(Transcript(cues, follows_speech(cues)))
        start = int(self._cues.offsets[len(self._lead)])
        self._sentences = cut_into_sentences(self._cues, [start])
        spans = pairwise(self._sentences.offsets.tolist())
        overdue = [at for first, stop in spans for at in range(first + LONGEST_OPEN, stop, LONGEST_OPEN)]
        if overdue:
            cuts = self._cues.offsets[self._cues.sentences_at(np.array(overdue))]
            self._sentences = cut_into_sentences(self._cues, [start, *cuts.tolist()])
        self._first = int(self._sentences.offsets.searchsorted(start))
        sentences = list(self._sentences)[self._first :]
        if self._head:
            sentences[0] = self._head._replace(text=sentences[0].text, end=sentences[0].end)
        return sentences

    def close(self, count: int, head: Sentence) -> None:
        """Take away the first `count` of the sentences that were last given. `head` is the one after them."""
        stop = self._first + count
        words_after = self._sentences.word_counts[:stop][::-1].cumsum()
        keep = max(stop - 1 - int(words_after.searchsorted(LEAD_WORDS)), 0)
        bounds = self._sentences.offsets[[keep, stop]]
        pieces = self._cues.cut(np.union1d(self._cues.offsets[:-1], bounds))
        lead, opening = pieces.offsets.searchsorted(bounds).tolist()
        cues = list(pieces.transcript.cues)
        self._lead, self._open, self._head = cues[lead:opening], cues[opening:], head
