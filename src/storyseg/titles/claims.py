"""What a story does to each of its sentences: assert it, qualify it, deny it or take it back.

A title never leaves out part of a clause, and that rests on no list (see `candidates`). The lists here serve
what structure cannot show: a retraction in the next sentences, and a claim that is worded as a noun.
"""

from dataclasses import dataclass

import numpy as np

from storyseg.titles import cjk, replies
from storyseg.titles.tagger import Tokens, after, before
from storyseg.titles.tags import UNKNOWN, Hedge, Tag, TagSet, listed

_SHORT, _CURT = 8, 3  # words
_BARE_WORDS, _BARE_LETTERS = 12, 50  # of a sentence that may be a claim held up for comment
_NOMINAL = TagSet("NOUN ADJECTIVE")
_PRONOMINAL = TagSet("PRONOUN ARTICLE")  # the German "das" is both
VERBAL = TagSet("VERB AUXILIARY MODAL")


@dataclass(frozen=True)
class Claims:
    """An element per sentence, in the order of `Tokens.sentence`."""

    sure_start: np.ndarray  # a mark or a speaker's turn is before it, and no predicted one
    whole: np.ndarray  # and another is after it
    hedge: np.ndarray  # its strongest; a question counts as SOURCE, and a later denial as its own
    distance: np.ndarray  # likewise, but without negations and conditions
    stands: np.ndarray  # nothing after it may take it back
    answered_late: np.ndarray  # it leads, and only the sentence after the next may take it back
    leads: np.ndarray  # nothing before it in the story can frame it
    asks: np.ndarray  # it has a question mark
    signpost: np.ndarray  # it only greets, or announces a subject
    needs_next: np.ndarray  # it leads, and the next sentence may be about the claim and not the event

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
        sourced = strongest(attributing[_names_a_source(tokens, attributing)]) > Hedge.NONE
        asks = tokens.any_in_sentences(words["asks"])
        points_back, short = words.take(first)["points_back"], size <= _SHORT

        denies = hedge == Hedge.DENIAL  # "The story is a hoax."
        pronoun = tokens.tags[first] == Tag.PRONOUN
        negates = (hedge == Hedge.NEGATION) & (short | points_back | pronoun)  # "It did not."
        distances = points_back | (short & (asks | (distance > Hedge.NONE)))  # "Or so they think."
        distances |= size <= (_SHORT if tokens.language == UNKNOWN else _CURT)  # "Yeah, right."
        names_a_claim = _names_a_claim(tokens)
        distances |= names_a_claim
        denied = following(denies) | following(following(denies & (short | points_back)))
        # "Critics say so" holds whatever the reply, unless that is "That is false".
        retracted = following(denies & points_back) | (~sourced & (denied | following(negates | distances)))

        signpost = short & ~asks & (hedge == Hedge.NONE) & _announces(tokens)
        frames_before = (~signpost).cumsum() - ~signpost
        leads = frames_before == frames_before[np.searchsorted(story, story)]
        doubts = denies | names_a_claim | _alleges(tokens)
        answered, answered_late = _answered(tokens, leads & ~signpost, sourced, doubts)
        retracted |= answered
        answered_late &= ~retracted
        retracted |= answered_late | (before(answered_late) & ~sourced)
        needs_next = leads & has_next & ~signpost & ~sourced & (hedge != Hedge.CONDITION)
        for at in needs_next.nonzero()[0].tolist():
            needs_next[at] = size[at] <= _BARE_WORDS and _is_held_up(tokens, at)
        implied = np.maximum(asks * Hedge.SOURCE, (denied & ~signpost) * Hedge.DENIAL)
        hedge, distance = np.maximum(hedge, implied), np.maximum(distance, implied)
        whole, stands = sure_start & sure_end, ~retracted
        return cls(
            sure_start, whole, hedge, distance, stands, answered_late, leads, asks, signpost, needs_next
        )


def _names_a_source(tokens: Tokens, at: np.ndarray) -> np.ndarray:
    """Tell which hedges make their sentence someone's word: "critics [say]", "police [deny]".

    The others may be the deed that is in doubt: "a [suspect] fled", "it [faked] tests", "she [told] him".
    """
    denial = tokens.words["hedge"][at] == Hedge.DENIAL
    rebuttals = cjk.REBUTTALS if tokens.language == cjk.CJK else listed(tokens.language, "REBUTTAL")
    found = ~denial | tokens.is_any(rebuttals, at)
    if tokens.english:
        found &= ~_NOMINAL(tokens.tags[at]) & ~tokens.is_any("tell tells telling told", at)
    return found


def _alleges(tokens: Tokens) -> np.ndarray:
    """Return the sentences that may call an earlier one an allegation: "Das behauptet ein Spieler.".

    A word such as "believes" or 称 mostly brings a new claim, so it counts only if its sentence points back.
    """
    if tokens.english:
        forms = "allege alleges alleged alleging allegedly allegation allegations supposedly"
        return tokens.any_in_sentences(tokens.is_any(forms))
    first, alleging = tokens.sentence_firsts, tokens.words["hedge"] == Hedge.ALLEGATION
    after_pronoun = _PRONOMINAL(tokens.tags[first]) & alleging[first + 1] & (tokens.language != cjk.CJK)
    return after_pronoun | (tokens.words.take(first)["points_back"] & tokens.any_in_sentences(alleging))


def _answered(tokens: Tokens, leads: np.ndarray, sourced: np.ndarray, doubts: np.ndarray) -> np.ndarray:
    """Return the leads that the next sentence gives a source or disputes, and those that the one after does.

    A dispute does not count against a lead that names its source, or that only reports a charge.
    """
    found = np.zeros((2, len(leads)), bool)
    texts, story, english = tokens.text.texts, tokens.story[tokens.sentence_firsts], tokens.english
    for lead in np.flatnonzero(leads).tolist():
        for step, at in enumerate(range(lead + 1, min(lead + 3, len(leads)))):
            if story[at] != story[lead]:
                break
            disputed = not sourced[lead] and (doubts[at] or (english and replies.disputes(texts[at])))
            disputed = disputed and not (english and replies.reports_a_charge(texts[lead]))
            found[step, lead] = disputed or (english and replies.gives_source(texts[at]))
    return found


def _names_a_claim(tokens: Tokens) -> np.ndarray:
    """Return the sentences that call what came before a claim: "A jury threw out that accusation."."""
    nouns = tokens.is_any(listed(tokens.language, "CLAIM"))
    pointed_at = before(tokens.is_any(listed(tokens.language, "DEMONSTRATIVE")))
    return tokens.any_in_sentences(nouns & pointed_at)


def _announces(tokens: Tokens) -> np.ndarray:
    """Return the sentences like "Now the weather." and "I'm Ann Lee.", but not "Now a viral post."."""
    first, tags = tokens.sentence_firsts, tokens.tags
    opens = tokens.is_any(listed(tokens.language, "SIGNPOST"), first)
    opens &= ~(tokens.any_in_sentences(VERBAL(tags) | tokens.is_any("a an")) & tokens.english)
    empty = ~tokens.any_in_sentences((tags > Tag.NUMBER) & ~tokens.names) & (tokens.language != "de")
    empty &= (tags[first] != Tag.PREPOSITION) & (tags[first] < Tag.NUMBER)
    return (opens | empty) & ~tokens.any_in_sentences(tokens.words["quote"])


def _is_held_up(tokens: Tokens, sentence: int) -> bool:
    """A short clause, then a comment with none of its terms: "The dam burst. Thousands got this text."."""
    first, last = tokens.sentence_firsts, tokens.sentence_lasts
    lead, reply = (slice(first[at], last[at] + 1) for at in (sentence, sentence + 1))
    letters, stems, tags = tokens.words["letters"], tokens.words["stem"], tokens.tags
    size, terms = letters[lead].sum(), set(stems[lead][tags[lead] > Tag.NUMBER].tolist())
    if size > _BARE_LETTERS or not terms.isdisjoint(stems[reply].tolist()):
        return False
    if tokens.english and tokens.is_any("he she they his her their", reply)[0]:
        return False
    verbless = tokens.english and not VERBAL(tags[reply]).any()  # "In a film, anyway."
    return bool(verbless or letters[reply].sum() > size or tokens.words.take(reply)["points_back"].any())


def _sure_edges(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """Return which sentences surely start, and which surely end, where they were cut."""
    text, first = tokens.text, tokens.sentence_firsts
    certainty = text.whole.rows["certainty"][text.range.start : text.range.stop + 1]
    sure = np.ones(len(first) + 1, bool)
    sure[: len(certainty)] = certainty == 1
    if tokens.language != cjk.CJK:  # a small letter shows that the stop was an abbreviation's: "approx. ten"
        cased = tokens.cased[first]
        sure[1:-1] &= ~(tokens.words.take(first)["lower"] & (cased | before(cased)))[1:]
    return sure[:-1], sure[1:]
