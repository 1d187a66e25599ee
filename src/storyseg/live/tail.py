"""The newest words of a stream, whose sentences may still change as more arrive."""

from collections.abc import Sequence

from storyseg.readers.timing import follows_speech
from storyseg.text.cutting import cut_cues, ink
from storyseg.text.sentences import split_sentences
from storyseg.text.words import count_words
from storyseg.transcript import Cue, Opening, Sentence, Transcript

LEAD_WORDS = 40  # of closed sentences that the splitter still sees before the open ones


class Tail:
    """Cues go in at the end, and sentences are closed at the front."""

    def __init__(self) -> None:
        self._cues: list[Cue] = []
        self._lead: list[Cue] = []
        self._closed: list[Sentence] = []  # the sentences that the lead holds
        self._head: Sentence | None = None  # the first open sentence, as it was last seen

    def add(self, cue: Cue) -> None:
        self._cues.append(cue)

    def sentences(self) -> list[Sentence]:
        """Split the open words afresh. The first sentence starts where it started before."""
        if not self._cues:
            return []
        first, *rest = self._cues
        cues = (*self._lead, first._replace(opens=max(first.opens, Opening.SENTENCE)), *rest)
        sentences = split_sentences(Transcript(cues, follows_speech(cues)))
        skip, start = sum(ink(cue.text) for cue in self._lead), 0
        while skip > 0:
            skip, start = skip - ink(sentences[start].text), start + 1
        sentences = sentences[start:]
        if self._head:
            sentences[0] = self._head._replace(text=sentences[0].text, end=sentences[0].end)
        return sentences

    def close(self, closed: Sequence[Sentence], head: Sentence) -> None:
        """Take the first sentences away. `head` is the one after them."""
        done, self._cues = cut_cues(self._cues, [sum(ink(sentence.text) for sentence in closed)])
        self._closed, self._head = [*self._closed, *closed], head
        words, keep = 0, len(self._closed)
        while keep and words < LEAD_WORDS:
            keep -= 1
            words += count_words(self._closed[keep].text)
        dropped = sum(ink(sentence.text) for sentence in self._closed[:keep])
        _, self._lead = cut_cues([*self._lead, *done], [dropped])
        del self._closed[:keep]
