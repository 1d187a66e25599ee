"""The runs of tokens that may be a title: none says more than its story does.

    a statement       Police deny that the bridge has collapsed
    a question        How do you test a compiler?
    a noun phrase     Harbour bridge in Kelderwick

A statement is a whole sentence, so whatever denies, attributes or limits it stays, in any language. A phrase
has to be shown to have no verb. In the examples below, brackets mark the tokens that a rule picks.
"""

import re

import numpy as np

from storyseg.document import Document
from storyseg.titles import cjk
from storyseg.titles.claims import VERBAL, Claims
from storyseg.titles.lexicon import VerbForm
from storyseg.titles.tagger import Tokens, after, before, sums
from storyseg.titles.tags import Hedge, Tag, TagSet, listed
from storyseg.titles.terms import PRONOUNS

LONGEST = 120  # characters of a title
_MOST_WORDS, _MOST_LINKS = 10, 2  # in a noun phrase
_LONGEST_QUESTION, _LONGEST_NAME, _LONGEST_RANK = 14, 3, 5  # words
_REACH_FORWARD, _REACH_BACK = 8, 3  # tokens, of a negation or condition

DETERMINERS = TagSet("ARTICLE DETERMINER")
PREPOSITIONS = TagSet("PREPOSITION OF TO")
_NOMINAL = TagSet("NOUN ADJECTIVE NUMBER VAGUE")
_MODIFIERS = TagSet("ADJECTIVE PARTICIPLE GERUND ADVERB")
_SPECIFIERS = TagSet("ARTICLE DETERMINER QUANTITY NUMBER")
_INTERRUPTS = TagSet("STOP AND")
_PARTITIVE = TagSet("VAGUE QUANTITY DETERMINER")  # lots of, two of, some of
_BEFORE_BARE_VERB = TagSet("TO AND MODAL")
_BEFORE_PREDICATE = TagSet("AUXILIARY MODAL TO ADVERB DAY")
_OPENS_QUESTION = TagSet("QUESTION AUXILIARY MODAL")
_REPORTS = TagSet("SAY DAY")  # says, also said
_RAMBLES = TagSet("STOP PRONOUN SAY")
_LINKING = {
    "en": "in on at for with about between against to into over versus vs",
    "de": "in im für mit bei beim zwischen gegen über versus",
}
_AFTERTHOUGHT = """after who where following amid despite including killing injuring wounding leaving causing
    prompting sparking triggering forcing raising drawing bringing sending ending marking becoming"""
# In an afterthought, these show that the event was not what it seemed.
_RECASTS = """mistake mistaken mistakenly error mix-up blunder glitch misunderstanding wrongly falsely prank
    joke stunt drill simulation scenario dream turned proved"""
_SELECTING = "first second third last next same little less least"
_FINAL_MARK = re.compile("[^.…][.?!。？！؟۔।։።။។][?!？！]*[\"'”“’»«」』)]* ?$")
_QUOTATION_MARK = re.compile('["“”„«»「」『』]')


def whole_sentences(tokens: Tokens, claims: Claims, news: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return the first and last token of each statement and question, and which are questions.

    A statement must lead its story: later on, it may be part of what someone else is reported to say.
    `news` tells which stories are scripted or brief; in the others, a statement must not ramble.
    """
    first, last = tokens.sentence_firsts, tokens.sentence_lasts
    sentence = tokens.sentence[first]
    asks = tokens.words.take(last)["asks"] & (claims.hedge[sentence] < Hedge.DENIAL)
    kept = np.flatnonzero((asks | (claims.leads & claims.stands)[sentence]) & claims.whole[sentence])
    first, sentence, question = first[kept], sentence[kept], asks[kept]
    paired = claims.needs_next[sentence] & ~question
    last, final = last[kept + paired], sentence + paired
    if tokens.language == cjk.CJK:
        size, fluent = last - first + 1, np.ones(len(first), bool)
        question &= (size > 4) & (size <= 2 * _LONGEST_QUESTION)
    else:
        for _ in range(3):
            connective = _is_connective(tokens, claims, first) & (first < last)
            if not connective.any():
                break
            first = first + connective
        if question.any():
            asking = _after_preamble(tokens, first, last)
            question = question & _is_plain_question(tokens, asking, last)
            first = np.where(question, asking, first)
        if tokens.english:  # a statement is offered with and without its subject's rank
            named = _after_rank(tokens, first)
            twice = np.append(np.arange(len(first)), np.flatnonzero(named > first))
            first = np.append(first, named[named > first])
            kept, last, sentence, final = kept[twice], last[twice], sentence[twice], final[twice]
            question = question[twice]
        lengths = tokens.words["letters"] + np.int32(1)
        long = (sums(lengths, first, last) > LONGEST) & ~asks[kept] & news[tokens.story[first]]
        if tokens.english and long.any():
            last[long] = _before_afterthought(tokens, first[long], last[long])
        size, fluent = sums(lengths, first, last) - 1, ~_has_false_start(tokens, first, last)
    statement = claims.leads[sentence] & claims.stands[sentence] & claims.stands[final] & claims.whole[final]
    statement &= ~(claims.signpost[sentence] & tokens.english) & (last >= first + 2 * tokens.english)
    statement &= news[tokens.story[first]] | (sums(_RAMBLES(tokens.tags), first, last) == 0)
    kept = (question | statement) & fluent & (size <= LONGEST + 1)
    kept &= sums(tokens.tags > Tag.NUMBER, first, last) > 0
    if tokens.english and asks.any():
        kept &= ~_is_pleasantry(tokens, first, last)
    kept[kept] = [_is_finished(tokens.text, *ends) for ends in zip(sentence[kept], final[kept], strict=True)]
    return first[kept], last[kept], question[kept]


def _is_connective(tokens: Tokens, claims: Claims, at: np.ndarray) -> np.ndarray:
    """All that a sentence may lose at its start: "[And] prices rose", "[Well,] prices rose", "[So] why?"."""
    if not tokens.english:
        return tokens.is_any(listed(tokens.language, "SIGNPOST"), at) & claims.signpost[tokens.sentence[at]]
    word = tokens.words.take(at)
    always = tokens.is_any("and but meanwhile um uh", at) & (word["comma"] | ~word["mark_after"])
    set_off = tokens.is_any("so now well okay ok also separately elsewhere finally like yeah", at)
    return (always | (set_off & (word["comma"] | (tokens.right[at] == Tag.QUESTION)))) & ~word["mark_before"]


def _after_rank(tokens: Tokens, first: np.ndarray) -> np.ndarray:
    """A sentence may lose the rank that opens it, before a full name: "[Finance Minister] Ann Lee resigns".

    A surname alone could be taken for someone else's, unless it is a president's.
    """
    words = tokens.words
    starts = np.flatnonzero(before(words["rank"]) & ~words["rank"] & tokens.linked & tokens.names)
    name = np.append(starts, 1)[starts.searchsorted(first)]  # the first in each sentence
    if not ((name > first) & (name <= first + _LONGEST_RANK)).any():
        return first
    full = tokens.names[name + 1] & tokens.linked[name + 1]
    predicate = np.minimum(name + 1 + full, len(tokens) - 1)
    drops = (name > first) & (name <= first + _LONGEST_RANK)
    drops &= full | tokens.is_any("president president-elect", name - 1)
    drops &= (words["capital"][name] > 0.85) | (tokens.proper[name] & ~words["known"][name])  # [General] Lee
    drops &= (VERBAL(tokens.tags[predicate]) | _REPORTS(tokens.tags[predicate])) & tokens.linked[predicate]
    in_rank = words["rank"] | (tokens.proper & tokens.names) | (words["capital"] > 0.6)
    in_rank |= tokens.is_any("former vice prime")
    in_rank &= ~words["mark_before"] & ~words["mark_after"] & ~words["possessive"]
    return np.where(drops & (sums(~in_rank, first, name - 1) == 0), name, first)


def _before_afterthought(tokens: Tokens, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """A clause stays true without what a comma sets off: "Rovers are through[, after beating City]".

    That part has no hedge, nor a mark that could set off a source, unless around a name: ", City, by a goal".
    """
    words, tags = tokens.words, tokens.tags
    starts = np.flatnonzero(before(words["comma"]) & ~tokens.ends)
    starts = starts[tokens.is_any(_AFTERTHOUGHT, starts) & ~tokens.is_any("aside out", starts + 1)]
    if not len(starts):
        return last
    cut = np.append(starts, len(tokens) - 1)[np.searchsorted(starts, first)]  # the first in each sentence
    if not (cut < last).any():
        return last
    segment = _latest(~tokens.linked)  # the start of each token's run between marks
    in_name = _latest(~(tokens.names & tokens.proper)) < segment
    resumes = before(in_name) & tokens.is_any("by at on to for with")
    is_cut = np.zeros(len(tokens), bool)
    is_cut[cut] = True
    marked = ~in_name & ~(resumes | is_cut)[segment]
    adds = (cut < last) & (sums((words["hedge"] > Hedge.NONE) | tokens.is_any(_RECASTS), cut, last) == 0)
    adds &= sums(marked | words["quote"], cut, last) == 0
    adds &= (sums(VERBAL(tags), segment[cut - 1], cut - 1) > 0) & (cut > first + 4)
    return np.where(adds, cut - 1, last)


def _after_preamble(tokens: Tokens, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """A question may lose a preamble with no hedge: "For those who are new, [what] is Rust?"."""
    words = tokens.words
    at = np.flatnonzero(before(words["comma"]) & _OPENS_QUESTION(tokens.tags) & tokens.english)
    inverted = (tokens.tags[at] == Tag.QUESTION) & (VERBAL(tokens.right[at]) | tokens.is_any("what's", at))
    starts = np.append(0, at[inverted | words["quote"][at]])
    start = np.maximum(first, starts[np.searchsorted(starts, last, side="right") - 1])
    return np.where(sums(words["hedge"] > Hedge.SOURCE, first, start - 1) > 0, first, start)


def _is_plain_question(tokens: Tokens, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """It is short, and has no filler or loose pronoun, unlike "Why, um, did it fail?"."""
    size = last - first + 1
    plain = sums(_RAMBLES(tokens.tags) & ~tokens.is_any("i"), first, last) == 0
    return plain & _OPENS_QUESTION(tokens.tags[first]) & (size > 2) & (size <= _LONGEST_QUESTION)


def _is_pleasantry(tokens: Tokens, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """It asks after someone, and names no subject: "How are you doing today, Ann?"."""
    asks_after = tokens.is_any("how how're", first)
    if not asks_after.any():
        return asks_after
    subject = (tokens.tags > Tag.NUMBER) & ~tokens.names & ~tokens.is_any("doing feeling keeping")
    return asks_after & (sums(tokens.is_any("you"), first, last) > 0) & (sums(subject, first, last) == 0)


def _is_finished(text: Document, first: int, last: int) -> bool:
    """It has a final mark, unless it is all the text, and closes each quotation that it opens."""
    words = text.text[text.offsets[first] : text.offsets[last + 1]]
    finished = bool(_FINAL_MARK.search(words)) or len(text.whole) == 1
    return finished and len(_QUOTATION_MARK.findall(words)) % 2 == 0


def noun_phrases(tokens: Tokens, claims: Claims, news: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return the first and last token of each noun phrase, and which may be joined to another.

    A phrase is a chunk, or a few that are linked. Nouns can word a claim too, so a hedge limits them.
    """
    if tokens.language == cjk.CJK:  # no run of characters can be shown to lack a verb
        return np.zeros(0, int), np.zeros(0, int), np.zeros(0, bool)
    chunks = _Chunks(tokens)
    tags, words, sentence = tokens.tags, tokens.words, tokens.sentence[chunks.first]
    hedge, gerund = _hedges_near(tokens, claims, chunks.first, chunks.last), tags[chunks.first] == Tag.GERUND
    in_talk = ~news[tokens.story[chunks.first]]
    hedge[(hedge == Hedge.CONDITION) & in_talk] = Hedge.SOURCE  # talk is full of "would"
    usable = chunks.verbless() & (chunks.is_name | (hedge < Hedge.NEGATION))  # no bomb attack in [Oslo]
    linkable = usable & (hedge <= Hedge.SOURCE)  # claims to have seen a [bomb] in the [school]
    asserted = usable & (hedge == Hedge.NONE) & claims.stands[sentence]
    opens = usable & chunks.has_its_modifiers()
    opens &= claims.sure_start[sentence] | ~tokens.initial[chunks.first]
    opens &= ~gerund | (asserted & ~VERBAL(chunks.after))  # about [testing compilers]
    opens &= ~(gerund & words["comma"][chunks.first - 1])  # fired, [drawing] protests

    # How each chunk is linked to the one before it.
    adjacent = (chunks.governor <= before(chunks.last) + 1) & linkable
    adjacent &= ~gerund | (asserted & in_talk)  # advice on [finding work]
    adjacent[:1] = False
    linked = adjacent & asserted & chunks.follow(words["possessive"]) & tokens.english  # the mayor's [budget]
    adjacent &= tokens.linked[chunks.governor]
    coordinated = chunks.after == Tag.AND
    preposition = chunks.follow_any(_LINKING.get(tokens.language, "") if tokens.has_lexicon else "")
    linked |= adjacent & (coordinated | (chunks.after == Tag.OF) | preposition)
    after_name = tokens.names[chunks.governor - 1]
    linked &= ~(chunks.follow_any("for") & after_name)  # trial of Ann Lee [for] murder
    # After an object, these belong to the verb: "send troops [to] Oslo", "clear the mayor [of] fraud".
    after_person = (after_name | words["rank"][chunks.governor - 1]) & ~tokens.names[chunks.governor + 1]
    is_object = chunks.after == Tag.VERB
    with_verb = chunks.follow_any("to into") | ((chunks.after == Tag.OF) & after_person)
    plural, has_base_verb = words["plural"][chunks.last] | coordinated, chunks.has_base_verb()
    head = words["stem"][chunks.last]

    start = np.flatnonzero(opens)
    starts, ends = [start], [start]
    start = end = start[linkable[start]]
    for _ in range(_MOST_LINKS):
        added = (end + 1) % max(len(opens), 1)
        goes_on = linked[added] & ~(is_object[start] & with_verb[added])
        goes_on &= (head[added] != head[start]) & (head[added] != head[end])  # server and this [server]
        # A verb can agree with an earlier chunk: "owners of the mill [poison] rivers".
        goes_on &= ~(has_base_verb[added] & (plural[start] | plural[end] | coordinated[added]))
        start, end = start[goes_on], added[goes_on]
        starts.append(start)
        ends.append(end)
    start, end = np.concatenate(starts), np.concatenate(ends)
    first, last = chunks.first[start], chunks.last[end]
    kept = chunks.has_its_head()[end] & (last - first < _MOST_WORDS)
    kept &= (last > first) | (words["letters"][first] > 1)
    kept &= ((start == end) | (tokens.right[last] != Tag.OF)) & ~_has_false_start(tokens, first, last)
    plain = in_talk | chunks.is_name | ((claims.hedge <= Hedge.SOURCE) & claims.stands)[sentence]
    plain &= ~_BEFORE_PREDICATE(tokens.left[chunks.first])  # a list must not join "dam" and "has [burst]"
    name_first, name_last, chunk = chunks.inner_names()
    first, last = np.append(first[kept], name_first), np.append(last[kept], name_last)
    return first, last, np.append((linkable & plain)[start[kept]], hedge[chunk] <= Hedge.SOURCE)


class _Chunks:
    """The longest runs of nouns and their modifiers: "the [old harbour bridge] in [Kelderwick]".

    Each array here has an element per chunk. Its `governor` is the token before its article and numbers,
    and `after` is that token's tag.
    """

    def __init__(self, tokens: Tokens) -> None:
        self.tokens, tags = tokens, tokens.tags
        # Likely to be the verb: "Python 3.13 [removes] the lock".
        self._after_numbered = (tokens.left == Tag.NUMBER) & before(before(tokens.names))
        self._after_numbered &= tokens.words["plural"]
        nominal = _NOMINAL(tags) | ((tags == Tag.GERUND) & ~_NOMINAL(tokens.left) & _NOMINAL(tokens.right))
        nominal &= (tags != Tag.NUMBER) | (tokens.left == Tag.NOUN)  # "Formula [1]", not "[90] homes"
        if tokens.english:
            carries_on = ~before(tokens.words["possessive"]) & ~self._after_numbered
        else:  # verbs pass for nouns, so a chunk is one word, a name, or in German "die [alte Brücke]"
            carries_on = tokens.proper & (before(tokens.capital | tokens.proper) | (tokens.language == "de"))
        self._inside = carries_on & nominal & before(nominal) & tokens.linked
        self.first = np.flatnonzero(nominal & ~self._inside)
        self.last = np.flatnonzero(nominal & ~after(self._inside))
        self.governor = _latest(~(_SPECIFIERS(tags) & ~nominal & after(tokens.linked)))[self.first - 1]
        self._governed = tokens.linked[self.governor + 1]
        self.after = tags[self.governor] * self._governed  # STOP across a mark
        sure_name = tokens.names & (tokens.proper | (tokens.words["capital"] > 0.85))
        sure_name &= tokens.language != "de"  # whose nouns all have capitals
        self._sure_name, self.is_name = sure_name, ~self._has(~sure_name & (tags != Tag.NUMBER))

    def follow(self, flags: np.ndarray) -> np.ndarray:
        """Return the chunks whose governor is flagged, with no mark between."""
        return flags[self.governor] & self._governed

    def follow_any(self, listed: str) -> np.ndarray:
        """Return the chunks whose governor is one of a few words, with no mark between."""
        return self.tokens.is_any(listed, self.governor) & self._governed

    def _has(self, flags: np.ndarray) -> np.ndarray:
        return sums(flags, self.first, self.last) > 0

    def inner_names(self) -> tuple[np.ndarray, ...]:
        """Return the first and last token and the chunk of each English name that is no phrase as it stands.

        It follows a rank, or comes before a noun: "Mayor [Ann Lee]", "the [Lee] campaign", "[Lee's] rival".
        """
        tokens, words = self.tokens, self.tokens.words
        named = tokens.names & ~words["rank"] & tokens.english
        continues = named & before(named) & self._inside
        first, last = np.flatnonzero(named & ~continues), np.flatnonzero(named & ~after(continues))
        word, following = words.take(last), words.take(last + 1)
        ranked = words["rank"][first - 1] & self._inside[first]
        modifies = self._inside[last + 1] & (tokens.tags[last + 1] != Tag.NUMBER)
        kept = (ranked | modifies | word["possessive"]) & ~(following["rank"] & modifies)
        kept &= ~(modifies & tokens.proper[last + 1])  # Black History [Month]
        kept &= (tokens.tags[last] == Tag.NOUN) & (word["letters"] > 1) & (last - first < _LONGEST_NAME)
        kept &= sums(~self._sure_name, first, last) == 0
        return first[kept], last[kept], np.searchsorted(self.last, first[kept])

    def verbless(self) -> np.ndarray:
        """No word may be a verb, as in "vaccine [causes] autism", nor the last an adjective."""
        tokens, first, last = self.tokens, self.first, self.last
        left, has_noun = tokens.left[first], tokens.tags[last] != Tag.ADJECTIVE
        if not tokens.english:  # a capital or an article must show that the first word is no verb
            return has_noun & (tokens.proper[first] | DETERMINERS(left) | (left == Tag.OF))
        suspect = self._inside.copy()
        suspect[self._inside] = tokens.may_predicate(np.flatnonzero(self._inside))
        suspect[last] &= ~self._ends_in_plural()
        # A verb whose subject is elsewhere: "to [face] charges", "either [backs] Peru or".
        word = tokens.words.take(first)
        form = word["verb form"]
        subjectless = _BEFORE_BARE_VERB(left) & (form != VerbForm.NONE)
        in_s = (form == VerbForm.FINITE) & word["plural"]
        subjectless |= in_s & (last > first) & ~DETERMINERS(left)
        subjectless &= ~word["known"] | (word["verb"] > 0.1)
        return has_noun & ~self._has(suspect) & ~(subjectless & ~tokens.names[first])

    def _ends_in_plural(self) -> np.ndarray:
        """A last word in -s is a noun if it mostly is, and its place leaves no room for a verb."""
        tokens, first, last = self.tokens, self.first, self.last
        word = tokens.words.take(last)
        following = tokens.words.take(last + 1)
        subject = VERBAL(tokens.right[last]) & (following["usual tag"] != Tag.NOUN_OR_VERB)
        subject &= ~following["plural"]  # a verb in -s, such as "is", does not agree with a plural
        governs = self.follow_any(f"of from by {_LINKING['en']}") | (self.after == Tag.AUXILIARY)
        bare_object = (self.after == Tag.VERB) & (self.governor == first - 1) & ~tokens.names[last - 1]
        sure = subject & (word["verb"] < 0.35)  # tax [cuts] are
        sure |= (governs | bare_object) & (word["verb"] < 0.15)  # about language [models]
        return sure & word["known"] & word["plural"]

    def has_base_verb(self) -> np.ndarray:
        """A word would be a verb if the noun before it were a plural: "mill [poison]"."""
        tokens = self.tokens
        base = (tokens.words["verb form"] == VerbForm.BASE) & ~tokens.names & (tokens.left == Tag.NOUN)
        return self._has(base & self._inside)

    def has_its_modifiers(self) -> np.ndarray:
        """Nothing to the left changes what the chunk names."""
        tokens, first, governor = self.tokens, self.first, self.governor
        tags, words, english = tokens.tags, tokens.words, tokens.english
        participle = (words["usual tag"] == Tag.PARTICIPLE) | (words["tag"] == Tag.PARTICIPLE)
        finite = PRONOUNS(tokens.left) | before(tokens.is_any("has have had"))  # they [suspected] men
        modifies = (_MODIFIERS(tags) | participle) & ~(finite & (tags == Tag.VERB))  # [suspected] killer
        modifies |= ((tags == Tag.PREPOSITION) & DETERMINERS(tokens.left)) | tokens.is_any("near")
        modifies |= _INTERRUPTS(tags) & before(modifies) & ~tokens.ends  # alleged [and] unproven fraud
        loses = modifies[governor] | ((self.after == Tag.NOUN) & (~tokens.proper[first] | english))
        loses &= ~words["possessive"][governor] & ~DETERMINERS(tags[governor + 1])
        loses |= sums(tokens.is_any(_SELECTING), governor + 1, first) > 0  # the [next] president
        in_mid_clause = ~tokens.ends[governor] & ~words["mark_after"][governor]
        loses |= in_mid_clause & (sums(words["mark_before"], governor + 1, first) > 0)  # a ["]peaceful" march
        loses |= (self.after == Tag.AND) & tokens.names[governor - 1] & tokens.names[first]  # [Bow] and Co
        in_name = tokens.proper[governor - 1] | words["rank"][governor - 1]  # [Institute] of Health
        in_name &= (governor == first - 1) & english
        owned = (self.after == Tag.OF) & ~_PARTITIVE(tokens.left[governor])  # [talk] of war
        loses |= owned & (~self.is_name | in_name)
        return ~loses & ~self._after_numbered[first] & (tags[first] != Tag.VAGUE)

    def has_its_head(self) -> np.ndarray:
        """No noun follows, as in "bomb [hoax]", "Israel and [Egypt]" or "Institute of [Health]"."""
        tokens, last = self.tokens, self.last
        right, following = tokens.right[last], tokens.words.take(last + 1)
        goes_on = _NOMINAL(right) & (right != Tag.NUMBER)
        often_noun = (following["usual tag"] == Tag.NOUN_OR_VERB) & (following["verb"] < 0.6)
        goes_on |= (right == Tag.VERB) & often_noun
        goes_on &= tokens.english | ~tokens.proper[last]
        in_name = (right == Tag.AND) | ((right == Tag.OF) & tokens.proper[last] & tokens.english)
        goes_on |= in_name & tokens.names[last] & after(tokens.names)[last + 1]
        goes_on |= (tokens.tags[last] == Tag.NUMBER) & (right == Tag.QUANTITY)  # navy's $8 [billion]
        goes_on &= ~self._after_numbered[last + 1]
        return ~goes_on & (tokens.tags[last] != Tag.VAGUE) & ~tokens.words["possessive"][last]


def _hedges_near(tokens: Tokens, claims: Claims, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """Return the strongest hedge on each run. A negation or condition reaches only so far in its sentence."""
    sentence = tokens.sentence[first]
    window = np.maximum(first - _REACH_FORWARD, 1), np.minimum(last + _REACH_BACK, len(tokens) - 1)
    hedge = claims.distance[sentence]
    for level in (Hedge.CONDITION, Hedge.NEGATION):
        near = (sums(tokens.words["hedge"] == level, *window) > 0) & (claims.hedge[sentence] >= level)
        hedge = np.maximum(hedge, near * level)
    return hedge


def _has_false_start(tokens: Tokens, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """A word or a pair of words comes again at once: "the the editor", "what is the what is the editor"."""
    stems, again = tokens.words["stem"], np.zeros(len(tokens), bool)
    again[1:] = stems[1:] == stems[:-1]
    for distance in (2, 3):
        same = stems[distance:] == stems[:-distance]
        again[distance + 1 :] |= same[1:] & same[:-1] & tokens.linked[distance + 1 :]
    return sums(again, first + 1, last) > 0


def _latest(flags: np.ndarray) -> np.ndarray:
    """Return the last flagged token at or before each."""
    return np.maximum.accumulate(np.arange(len(flags)) * flags)
