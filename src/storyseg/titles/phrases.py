"""The runs of words that could be a title, and the evidence for each.

A candidate is one of three things, and holds no filler, no mark and no pronoun that points outside it:

    a noun phrase     harbour bridge in Kelderwick
    a clause          flood water has closed the harbour bridge
    a question        how do you test a compiler?
"""

import numpy as np

from storyseg.titles.roles import Role, Roles
from storyseg.titles.salience import Terms, best_in_each
from storyseg.titles.spelling import ASKS, CHARACTERS, OWNS, PAIR, RANK, hash_of
from storyseg.titles.tokens import Tokens, after, before

SEARCHED = 250  # words at the start of a story
MOST_WORDS, MOST_LETTERS, MOST_CHARACTERS = 10, 70, 32
SHORTLIST = 24
_SCRIPTED = 0.045  # the share of pronouns below which a story reads like written news

_NEVER = Roles("STOP PRONOUN SAY")
_ONLY_ASKED = Roles("PERSON QUESTION POSSESSIVE")
_VERBAL = Roles("VERB AUXILIARY MODAL")
_INSIDE_VERB = Roles("VERB AUXILIARY MODAL TO")
_ACTS = Roles("VERB AUXILIARY MODAL SAY")
_STARTS = Roles("NOUN GERUND")
_MODIFIER = Roles("ADJECTIVE NUMBER QUANTITY")
_NOMINAL = Roles("NOUN ADJECTIVE NUMBER VAGUE")
_LINKS = Roles("PREPOSITION OF TO")
_DANGLES = Roles("PREPOSITION AND AUXILIARY MODAL")  # after a preposition
_DETERMINES = Roles("ARTICLE POSSESSIVE")
_CAN_FOLLOW = Roles("STOP PREPOSITION ASIDE")  # a statement that is complete
_PARTICLES = np.array([hash_of(word) for word in ("up", "down", "off", "out")])


def _edges(tokens: Tokens) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the words that may start a noun phrase, start a clause, and end either."""
    roles, left, right = tokens.roles, tokens.left, tokens.right
    if tokens.language == CHARACTERS:
        opens = ~tokens.linked | (left == Role.STOP) | ((left == Role.AND) & ~before(tokens.has(PAIR)))
        opens = (opens | before(opens) & (left == Role.AND)) & (roles != Role.AND)
        return opens, opens, (right == Role.STOP) & ~tokens.has(PAIR)
    leads = _STARTS(roles) | (_MODIFIER(roles) & (_NOMINAL(right) | (right == Role.QUANTITY)))
    inside = (left == Role.NOUN) | (tokens.names & before(tokens.names) & tokens.linked)
    inside |= ((roles == Role.GERUND) & _VERBAL(left)) | ((left == Role.PREPOSITION) & (right == Role.OF))
    starts = leads & (roles > Role.NUMBER) & ~inside
    opens = ~tokens.linked | ((left == Role.SAY) & (before(left) != Role.VERB))
    opens |= before(opens) & (left == Role.ARTICLE)
    place = np.arange(len(roles))
    in_subject = np.maximum.accumulate(place * opens) > np.maximum.accumulate(place * ~_NOMINAL(roles))
    opens |= in_subject & tokens.names & before(tokens.has(RANK)) & ~tokens.has(RANK)
    opens &= leads | (roles == Role.QUESTION)
    ends = (roles == Role.NOUN) | ((roles == Role.NUMBER) & (left == Role.NOUN))
    ends |= (roles == Role.VAGUE) & (before(left == Role.OF) | (left == Role.OF) | (left == Role.NUMBER))
    ends &= ~_NOMINAL(right) & ~tokens.has(OWNS)
    # A verb that needs no object: "voted to strike", "is to be built".
    governed = ((left == Role.TO) & before(left == Role.VERB)) | (left == Role.AUXILIARY)
    at = np.flatnonzero((roles == Role.VERB) & governed)
    ends[at] = (tokens.learnt("head", at) > 0.4) & (tokens.spelt("role", at) != Role.GERUND)
    return starts, opens, ends


def _particles(tokens: Tokens) -> np.ndarray:
    """Return the prepositions that have no object and end a clause: "switched off for repairs"."""
    found = (tokens.roles == Role.PREPOSITION) & tokens.linked
    found &= (tokens.right == Role.PREPOSITION) | ~after(tokens.linked)
    at = np.flatnonzero(found)
    found[at] = (tokens.spelt("key", at)[:, None] == _PARTICLES).any(axis=1)
    return found


class Phrases:
    """Each story's most promising candidates, in order of story. `last` is a candidate's last word."""

    def __init__(self, terms: Terms, salience: np.ndarray) -> None:
        self.tokens = tokens = terms.tokens
        self.terms, self._salience = terms, salience
        self._weight = terms.by_word(salience)
        self._verbal = _VERBAL(tokens.roles)
        self._scripted = (terms.chat < _SCRIPTED) & (tokens.language != CHARACTERS)
        self._starts, self._opens, self._ends = _edges(tokens)
        self._particles = _particles(tokens)
        self._ends |= self._particles
        first, last, clause = self._well_formed(*self._runs())
        story, size = tokens.story[first], last - first + 1
        # The same words again count for the first place where they stand.
        wording = _sums(tokens.spelt("stem"), first, last) + (story << 40)
        _, kept, repeats = np.unique(wording, return_index=True, return_counts=True)
        leading = tokens.sentence[first] <= self._lead_sentences()[story]
        headline = (clause & leading & (size > 3))[kept]
        overlap = _sums(self._weight, first[kept], last[kept]) / (size[kept] + 4)
        best = best_in_each(story[kept], overlap + headline, SHORTLIST)
        self._overlap, self._repeats, self.headline = overlap[best], repeats[best], headline[best]
        chosen = kept[best]
        self.first, self.last, self.story, self.leading = (v[chosen] for v in (first, last, story, leading))
        self.actor = self._actors() & ~clause[chosen]

    def _actors(self) -> np.ndarray:
        """Return the candidates that tell who acts, and not what happened."""
        tokens, first, last = self.tokens, self.first, self.last
        ranked = (_sums(tokens.has(RANK), first, last) > 0) & tokens.names[last]
        named = _sums(tokens.names, first, last) > last - first
        return ranked | (self._scripted[self.story] & (named | _ACTS(tokens.right[last])))

    def _lead_sentences(self) -> np.ndarray:
        """Return where each scripted story's lead ends: its first sentence, or second after a short one."""
        tokens = self.tokens
        opening = tokens.sentence[tokens.firsts]
        short = tokens.sentence[np.minimum(tokens.firsts + 7, len(tokens.ids) - 1)] > opening
        return np.where(self._scripted, opening + short, -1)

    def _runs(self) -> tuple[np.ndarray, np.ndarray]:
        """Pair each start with every end before the next barrier or repeated word."""
        tokens = self.tokens
        never = _NEVER(tokens.roles)
        if len(tokens.lexicon) and tokens.language != CHARACTERS:
            never |= (_LINKS(tokens.roles) & _DANGLES(tokens.right) & ~self._particles) | before(
                self._particles
            )
            never |= (
                (tokens.roles == Role.ARTICLE) & (tokens.left == Role.NOUN) & (tokens.language == "english")
            )
        first = np.flatnonzero((self._starts | self._opens) & ~never)
        first = first[first - tokens.firsts[tokens.story[first]] < SEARCHED]
        restarts = (tokens.roles == Role.QUESTION) | ((tokens.ids == before(tokens.ids)) & ~tokens.has(PAIR))
        barriers = np.flatnonzero(~tokens.linked | never | restarts)
        reach = barriers[np.searchsorted(barriers, first, side="right")]
        if tokens.language == CHARACTERS:
            reach = np.minimum(reach, first + MOST_CHARACTERS)
        else:
            repeats = np.minimum.accumulate(self.terms.again[::-1])[::-1]
            reach = np.minimum(np.minimum(reach, repeats[first]), first + MOST_WORDS + 2)
        ends = np.flatnonzero(self._ends | (tokens.has(ASKS) & (tokens.roles > Role.NUMBER)))
        passed = np.searchsorted(ends, first)
        counts = np.searchsorted(ends, reach) - passed
        nth = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts - passed, counts)
        return np.repeat(first, counts), ends[nth]

    def _well_formed(self, first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the runs that are one of the three kinds, and which of them are clauses."""
        tokens = self.tokens
        roles, left = tokens.roles, tokens.left
        if tokens.language == CHARACTERS:
            kept = last > first + 1
            return first[kept], last[kept], np.zeros(kept.sum(), bool)
        said = roles != Role.ASIDE
        finite = self._verbal & ~_INSIDE_VERB(left) & ~((left == Role.ADVERB) & before(_INSIDE_VERB(left)))
        # One running sum counts six things, a byte each.
        counted = np.zeros((len(roles), 8), np.uint8)
        loose = (roles == Role.PREPOSITION) & before(tokens.names)  # in news, such a phrase goes with a verb
        for column, flags in enumerate(
            [said, self._verbal, finite, _LINKS(roles), _ONLY_ASKED(roles), loose]
        ):
            counted[:, column] = flags
        sums = _sums(counted.view(np.int64)[:, 0], first, last).view(np.uint8).reshape(-1, 8)
        words, verbs, clauses, links, asking, loose = sums.T[:6]
        opens, right = self._opens[first], tokens.right[last]
        complete = _CAN_FOLLOW(right)
        clause = opens & (clauses == 1) & complete & ~self._particles[last + 1]
        subject = (opens | (links == 0)) & ((right != Role.OF) | (links == 0))
        phrase = (
            self._starts[first]
            & (verbs == 0)
            & (complete | subject | (right == Role.AND))
            & (words == last - first + 1)
        )
        phrase &= ~self._particles[last]
        phrase &= (roles[last] != Role.VAGUE) & (opens | (loose == 0) | ~self._scripted[tokens.story[first]])
        if not len(tokens.lexicon):  # verbs pass for nouns, so a phrase must be seen to start
            phrase &= opens | _DETERMINES(left[first])
        stated = self._ends[last] & (clause | phrase) & (asking == 0)
        question = (roles[first] == Role.QUESTION) & tokens.has(ASKS, last) & (words > 2)
        letters = _sums(tokens.spelt("size") * said, first, last) + words - 1
        kept = (stated | question) & (words <= MOST_WORDS) & (letters <= MOST_LETTERS) & (letters > 1)
        return first[kept], last[kept], (clause & stated)[kept]

    def features(self) -> np.ndarray:
        """Return a row a feature."""
        tokens, first, last, weight = self.tokens, self.first, self.last, self._weight
        roles, left, right = tokens.roles, tokens.left[first], tokens.right[last]
        size = last - first + 1
        leader = self._overlap[np.searchsorted(self.story, self.story)]
        content = roles >= Role.NUMBER
        in_story = np.bincount(self.terms.story, self._salience, len(tokens.firsts))
        counted = [content, tokens.names, _LINKS(roles), roles == Role.AND, roles == Role.VAGUE, self._verbal]
        return np.array(
            [
                np.log(size),
                size == 1,
                self.headline,
                self.actor,
                self.leading,
                self._overlap,
                self._overlap / (leader + 1e-6),
                _sums(weight, first, last) / (in_story[self.story] + 0.1),
                _sums(weight * weight, first, last),
                _sums(content & (weight < 0.04), first, last),
                *(np.minimum(_sums(flags, first, last), 6) for flags in counted),
                np.log(self._repeats),
                np.log(first - tokens.firsts[self.story] + 2),
                *(weight[at] for at in (first, last, first - 1, last + 1)),
                *(tokens.learnt("cue", at) for at in (first - 1, first - 2)),
                *(tokens.learnt(column, at) for column in ("verb", "head") for at in (first, last)),
                self._opens[first],
                tokens.initial[first],
                roles[first] == Role.QUESTION,
                roles[first] == Role.GERUND,
                _DETERMINES(left),
                _LINKS(left),
                _NOMINAL(left),
                after(tokens.ends)[last],
                right == Role.STOP,
                right == Role.OF,
                right == Role.AND,
                _VERBAL(right),
                *self.terms.setting.take(self.story, axis=1),
            ],
            np.float32,
        )


def _sums(values: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """Add up the values of each run of words. No run starts at the first word, which is an END."""
    running = values.cumsum(dtype=np.float64 if values.dtype.kind == "f" else np.int64)
    return running[last] - running[first - 1]
