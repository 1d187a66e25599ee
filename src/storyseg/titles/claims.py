"""What a story does to each of its sentences: assert it, qualify it, deny it or take it back.

A title never leaves out part of a clause, and that rests on no list (see `candidates`). The lists here serve
what structure cannot show: a retraction in the next sentence, and a claim that is worded as a noun.
"""

from dataclasses import dataclass

import numpy as np

from storyseg.titles import cjk
from storyseg.titles.tagger import Tokens, after, before
from storyseg.titles.tags import UNKNOWN, Hedge, Tag, TagSet

_SHORT, _CURT = 8, 3  # words
_NOMINAL = TagSet("NOUN ADJECTIVE")
_OPENER = 5  # words of a sentence such as "And now the weather."


@dataclass(frozen=True)
class Claims:
    """An element per sentence, in the order of `Tokens.sentence`."""

    sure_start: np.ndarray  # a mark or a speaker's turn is before it, and no predicted one
    whole: np.ndarray  # and another is after it
    hedge: np.ndarray  # its strongest; a question counts as SOURCE, and a later denial as its own
    distance: np.ndarray  # likewise, but without negations and conditions
    stands: np.ndarray  # nothing after it may take it back
    leads: np.ndarray  # nothing before it in the story can frame it

    @classmethod
    def of(cls, tokens: Tokens) -> "Claims":
        first, last = tokens.sentence_firsts, tokens.sentence_lasts
        words, story = tokens.words, tokens.story[first]
        size = (last - first + 1) / (2 if tokens.language == cjk.CJK else 1)
        has_next = after(story) == story
        has_next[-1] = False
        sure_start, sure_end = _sure_edges(tokens)

        def following(flags: np.ndarray) -> np.ndarray:
            return after(flags) & has_next

        def strongest(hedging: np.ndarray) -> np.ndarray:
            """Where an edge is only predicted, a hedge on its other side may belong here."""
            own = np.zeros(len(first), np.uint8)
            np.maximum.at(own, tokens.sentence[hedging], words["hedge"][hedging])
            return np.maximum(own, np.maximum(before(own) * ~sure_start, after(own) * ~sure_end))

        hedging = words["hedge"].nonzero()[0]
        level = words["hedge"][hedging]
        attributing = hedging[(level != Hedge.CONDITION) & (level != Hedge.NEGATION)]
        hedge, distance = strongest(hedging), strongest(attributing)
        # It names a source: "critics [say]" and "they [suspect]" do, but "a [suspect] fled" does not.
        sourced = strongest(attributing[~(_NOMINAL(tokens.tags[attributing]) & tokens.english)]) > Hedge.NONE
        asks = tokens.any_in_sentences(words["asks"])
        points_back, short = words["points_back"][first], size <= _SHORT

        denies = hedge == Hedge.DENIAL  # "The story is a hoax."
        pronoun = tokens.tags[first] == Tag.PRONOUN
        negates = (hedge == Hedge.NEGATION) & (short | points_back | pronoun)  # "It did not."
        distances = points_back | (short & (asks | (distance > Hedge.NONE)))  # "Or so they think."
        distances |= size <= (_SHORT if tokens.language == UNKNOWN else _CURT)  # "Yeah, right."
        denied = following(denies) | following(following(denies & (short | points_back)))
        # "Critics say so" holds whatever the reply, unless that is "That is false".
        retracted = np.where(
            sourced, following(denies & points_back), denied | following(negates | distances)
        )

        frames = (size > _OPENER) | asks | (hedge > Hedge.NONE) | (tokens.language == UNKNOWN)
        frames |= tokens.any_in_sentences(words["quote"])
        frames_before = frames.cumsum() - frames
        implied = np.maximum(asks * Hedge.SOURCE, denied * Hedge.DENIAL)
        return cls(
            sure_start=sure_start,
            whole=sure_start & sure_end,
            hedge=np.maximum(hedge, implied),
            distance=np.maximum(distance, implied),
            stands=~retracted,
            leads=frames_before == frames_before[np.searchsorted(story, story)],
        )


def _sure_edges(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """Return which sentences surely start, and which surely end, where they were cut."""
    text, first = tokens.text, tokens.sentence_firsts
    certainty = text.whole.rows["certainty"][text.range.start : text.range.stop + 1]
    sure = np.ones(len(first) + 1, bool)
    sure[: len(certainty)] = certainty == 1
    if tokens.language != cjk.CJK:  # a small letter shows that the stop was an abbreviation's: "approx. ten"
        cased = tokens.cased[first]
        sure[1:-1] &= ~(tokens.words["lower"][first] & (cased | before(cased)))[1:]
    return sure[:-1], sure[1:]
