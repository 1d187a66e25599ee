"""What a sentence needs beside it to mean, out of its story, what it means there."""

from dataclasses import dataclass

import numpy as np

from storyseg.titles import cjk
from storyseg.titles.claims import VERBAL, Claims
from storyseg.titles.tagger import Tokens, after, before
from storyseg.titles.tags import Hedge, Tag
from storyseg.vocabulary import LazyPattern

NONE = -1  # in place of a sentence's index
_FRAME_REACH = 3  # sentences after a frame that it may still cover
_QUOTATION_REACH = 8  # sentences; a quotation that stays open longer has only lost its closing mark
_DENIAL_REACH = 40  # sentences within which a denial in the claim's own words is looked for
_FULL_CLAUSE = 8  # words
_CLEAR_EDGE = 0.7  # the certainty of a predicted sentence start

# Words that present what follows as someone's account, as fiction or as a supposition.
_FRAMES = {
    "en": LazyPattern(
        r"(?i)\b(theor(y|ies)|blog\w*|tabloids?|leaflets?|pamphlets?|posts?|posted|tweet\w*|viral|headlines?"
        r"|messages?|letters?|e-?mails?|quot(e|es|ed)|wr(ote|ites)|reads|versions?|testi(fied|mony)|lawsuits?"
        r"|contend\w*|maintains?|reckons?|asserts?|gossip|chatter\w*|whisper\w*|legends?|tales?|story goes"
        r"|novels?|films?|movies?|plot|dream\w*|jok(e|es|ed|ing)|prank\w*|scenarios?|drills?|simulat\w+"
        r"|hypothetical\w*|imagine|suppose|pretend|picture this|misconceptions?|(was|were|[’']re) like"
        r"|(people|many|some|they) (think|thought|assume))\b"
    ),
    "de": LazyPattern(
        r"(?i)\b(theorie|blog\w*|flugblatt|schlagzeile|brief|zitat|schreibt|schrieb|version|munkel\w+|legende"
        r"|roman|film|traum|witz|szenario|übung|angenommen|stellt? (dir|euch)|viele (denken|glauben))\b"
    ),
}
_QUOTATION_MARK = LazyPattern('["“”„«»「」『』]')


@dataclass(frozen=True)
class Context:
    """An element per sentence. An index is that of another sentence of the same story, or `NONE`.

    Attributes:
        frame: The earlier sentence that may make this one somebody's claim, or fiction.
        retraction: The later sentence that may take this one back.
        denied: Whether that sentence denies, negates or attributes. Otherwise it only comments.
        quoted: Whether the sentence starts inside a quotation.
        open_quote: Whether it ends inside one.
        loose_start: Whether it may be the rest of the sentence before, for want of punctuation.
        loose_end: Whether the next may be the rest of it.
    """

    frame: np.ndarray
    retraction: np.ndarray
    denied: np.ndarray
    quoted: np.ndarray
    open_quote: np.ndarray
    loose_start: np.ndarray
    loose_end: np.ndarray

    @classmethod
    def of(cls, tokens: Tokens, claims: Claims) -> "Context":
        story, index = tokens.story[tokens.sentence_firsts], np.arange(len(tokens.sentence_firsts))
        has_next = (after(story) == story) & (index < index[-1])
        has_previous = (before(story) == story) & (index > 0)
        hedge = tokens.words["hedge"]
        verbal = VERBAL(tokens.tags) | (tokens.tags == Tag.SAY) | (not tokens.english)
        attributes = tokens.any_in_sentences((hedge == Hedge.SOURCE) | (hedge == Hedge.ALLEGATION))
        sourced = tokens.any_in_sentences((hedge == Hedge.SOURCE) | ((hedge == Hedge.ALLEGATION) & verbal))
        denies = tokens.any_in_sentences(hedge == Hedge.DENIAL)
        negates = tokens.any_in_sentences(hedge == Hedge.NEGATION)
        hedged = tokens.any_in_sentences(hedge > Hedge.NONE)
        presents = _presents(tokens, claims)

        # A predicted start may have parted a clause from its "not" or "if".
        unsure = ~claims.sure_start & has_previous
        frame = _latest_before(attributes | denies | presents, story)
        frame[sourced & ~presents[frame] & claims.sure_start] = NONE
        frame = np.where(unsure & before(hedged), index - 1, frame)

        retracted = (~claims.stands | claims.needs_next | after(unsure & (hedged | presents))) & has_next
        two_on = ~claims.stands & ~after(denies) & after(after(denies) & has_next) & has_next
        two_on |= claims.answered_late
        retraction = np.where(retracted, index + 1 + two_on, NONE)
        denied = retracted & (two_on | after(denies | negates | attributes | presents))
        open_quote = _ends_in_quotation(tokens.text.texts, story)
        harmless = _goes_along(tokens, hedged) | (open_quote & ~before(open_quote) & ~hedged)
        retraction[~denied & ~claims.needs_next & after(harmless)] = NONE
        for claim, denial in _later_denials(tokens, denies, negates, sourced):
            if not denied[claim]:
                retraction[claim], denied[claim] = denial, True

        continues = tokens.tags[tokens.sentence_firsts] == Tag.PREPOSITION
        loose = unsure & ((tokens.text.rows["certainty"] < _CLEAR_EDGE) | continues)
        quoted = before(open_quote) & has_previous
        return cls(frame, retraction, denied, quoted, open_quote, loose, after(loose) & has_next)


def _goes_along(tokens: Tokens, hedged: np.ndarray) -> np.ndarray:
    """Return sentences that only agree ("Right."), greet, add to the last or draw a conclusion from it."""
    first, last = tokens.sentence_firsts, tokens.sentence_lasts
    agrees = (first == last) & tokens.is_any(
        "yeah yes yep right okay exactly absolutely mm-hmm ja genau", first
    )
    inverted = VERBAL(tokens.right[first]) | (tokens.right[first] == Tag.SAY)  # "So runs the tale."
    concludes = tokens.is_any("so", first) & tokens.english & ~inverted & (last - first >= _FULL_CLAUSE)
    greets = tokens.is_any("good hello welcome thanks thank", first) & (last - first <= 2)
    adds = tokens.is_any("此外", first)  # "moreover", which starts like "this"
    return (agrees | greets | concludes | adds) & ~hedged & ~tokens.any_in_sentences(tokens.words["asks"])


def _presents(tokens: Tokens, claims: Claims) -> np.ndarray:
    """Return the sentences that may hold up what follows: "A blog has a theory.", "From the tabloids."."""
    texts = tokens.text.texts
    found = np.array([text.endswith((":", "：")) for text in texts])
    opening = claims.leads & ~claims.signpost
    if tokens.language not in _FRAMES:  # with no list to tell by, any lead may
        return found | opening
    found |= np.array([bool(_FRAMES[tokens.language].search(text)) for text in texts])
    return found | (opening & tokens.english & ~tokens.any_in_sentences(VERBAL(tokens.tags)))


def _latest_before(flags: np.ndarray, story: np.ndarray) -> np.ndarray:
    """Return the nearest flagged sentence within reach before each, in its story."""
    index = np.arange(len(flags))
    latest = np.append(NONE, np.maximum.accumulate(np.where(flags, index, NONE))[:-1])
    return np.where((index - latest <= _FRAME_REACH) & (story[latest] == story), latest, NONE)


def _later_denials(
    tokens: Tokens, denies: np.ndarray, negates: np.ndarray, sourced: np.ndarray
) -> list[tuple[int, int]]:
    """Pair claims with denials at any distance: "The dam burst. ... In fact the dam did not burst.".

    A denial counts if it repeats some of the claim's words, and a negation if it repeats most. A denial with
    next to no words of its own, such as "None of this is true", counts against all before it.
    """
    first, last, stems = tokens.sentence_firsts, tokens.sentence_lasts, tokens.words["stem"]
    content, story = (tokens.tags >= Tag.NUMBER) & (tokens.words["hedge"] == Hedge.NONE), tokens.story[first]
    terms = [
        set(stems[start:stop][content[start:stop]].tolist())
        for start, stop in zip(first.tolist(), (last + 1).tolist(), strict=True)
    ]
    few = 4 if tokens.language == cjk.CJK else 2
    truth = tokens.any_in_sentences(tokens.is_any("true happened wahr stimmt cierto verdad vrai vero waar"))
    story_starts, plain = np.searchsorted(story, story).tolist(), (~(denies | negates | sourced)).tolist()
    pairs = []
    for denial in np.flatnonzero(denies | negates).tolist():
        outright = bool(denies[denial] or truth[denial])
        sweeping = outright and len(terms[denial]) <= few + 1
        for claim in range(max(story_starts[denial], denial - _DENIAL_REACH), denial):
            shared = len(terms[claim] & terms[denial])
            mostly = shared >= min(0.5 * len(terms[claim]), 0.6 * len(terms[denial]))
            repeated = shared >= few and (outright or mostly)
            near = denial - claim <= 2 * _FRAME_REACH
            if plain[claim] and (repeated or (near and (sweeping or (outright and shared)))):
                pairs.append((claim, denial))
    return pairs


def _ends_in_quotation(texts: list[str], story: np.ndarray) -> np.ndarray:
    inside, opened = np.zeros(len(texts), bool), NONE
    for at, text in enumerate(texts):
        if opened != NONE and (story[opened] != story[at] or at - opened > _QUOTATION_REACH):
            opened = NONE
        if len(_QUOTATION_MARK.findall(text)) % 2:
            opened = at if opened == NONE else NONE
        inside[at] = opened != NONE
    return inside
