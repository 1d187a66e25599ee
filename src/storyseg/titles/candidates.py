"""The runs of tokens that could be a title, and the evidence for each.

A candidate is one of three things, and holds no filler, no mark and no pronoun that points outside it:

    a noun phrase     harbour bridge in Kelderwick
    a clause          flood water has closed the harbour bridge
    a question        how do you test a compiler?
"""

import numpy as np

from storyseg.titles import cjk
from storyseg.titles.tagger import Tokens, after, before
from storyseg.titles.tags import Tag, TagSet
from storyseg.titles.terms import STORY_FEATURES, Terms, best_in_each

SEARCHED = 250  # tokens at the start of a story
MOST_WORDS, MOST_LETTERS = 10, 70
SHORTLIST = 24
CANDIDATE_FEATURES = (
    *("length", "one word", "headline", "actor", "in lead"),
    *("overlap", "overlap to best", "share of salience", "squared salience", "dull words"),
    *(
        "content words",
        "names",
        "prepositions",
        "conjunctions",
        "vague words",
        "verbs",
        "repeats",
        "position",
    ),
    *("salience first", "salience last", "salience before", "salience after", "cue 1 before", "cue 2 before"),
    *("verb first", "verb last", "head first", "head last"),
    *("opens clause", "opens sentence", "question", "gerund"),
    *("after determiner", "after preposition", "after nominal"),
    *("ends sentence", "before stop", "before of", "before and", "before verb", *STORY_FEATURES),
)
_SCRIPTED = 0.045  # the share of pronouns below which a story reads like written news

_NEVER = TagSet("STOP PRONOUN SAY")
_ONLY_ASKED = TagSet("PERSON QUESTION DETERMINER")
_VERBAL = TagSet("VERB AUXILIARY MODAL")
_INSIDE_VERB = TagSet("VERB AUXILIARY MODAL TO")
_ACTS = TagSet("VERB AUXILIARY MODAL SAY")
_HEADS = TagSet("NOUN GERUND")
_MODIFIER = TagSet("ADJECTIVE NUMBER QUANTITY")
_NOMINAL = TagSet("NOUN ADJECTIVE NUMBER VAGUE")
_PREPOSITIONS = TagSet("PREPOSITION OF TO")
_DANGLES = TagSet("PREPOSITION AND AUXILIARY MODAL")  # after a preposition
_DETERMINERS = TagSet("ARTICLE DETERMINER")
_AFTER_STATEMENT = TagSet("STOP PREPOSITION DAY")


def _leads_phrase(tokens: Tokens) -> np.ndarray:
    """A noun, or a modifier before one: "[heavy] rain"."""
    return _HEADS(tokens.tags) | (
        _MODIFIER(tokens.tags) & (_NOMINAL(tokens.right) | (tokens.right == Tag.QUANTITY))
    )


def _starts_phrase(tokens: Tokens) -> np.ndarray:
    """Not inside a compound or a name ("harbour [bridge]"), nor "is [closing]", nor "in [spite] of"."""
    inside = (tokens.left == Tag.NOUN) | (tokens.names & before(tokens.names) & tokens.linked)
    progressive = (tokens.tags == Tag.GERUND) & _VERBAL(tokens.left)
    idiom = (tokens.left == Tag.PREPOSITION) & (tokens.right == Tag.OF)
    return _leads_phrase(tokens) & (tokens.tags > Tag.NUMBER) & ~(inside | progressive | idiom)


def _starts_clause(tokens: Tokens) -> np.ndarray:
    """After a mark or "says", and an article; or the name after a rank: "Governor [Lee] has resigned"."""
    tags, left, rank = tokens.tags, tokens.left, tokens.words["rank"]
    opens = ~tokens.linked | ((left == Tag.SAY) & (before(left) != Tag.VERB))
    opens |= before(opens) & (left == Tag.ARTICLE)
    place = np.arange(len(tokens))
    in_subject = np.maximum.accumulate(place * opens) > np.maximum.accumulate(place * ~_NOMINAL(tags))
    opens |= in_subject & tokens.names & before(rank) & ~rank
    return opens & (_leads_phrase(tokens) | (tags == Tag.QUESTION))


def _ends_phrase(tokens: Tokens) -> np.ndarray:
    """The last noun of a compound ("harbour [bridge]"), or a verb with no object: "voted to [strike]"."""
    tags, left, words = tokens.tags, tokens.left, tokens.words
    ends = (tags == Tag.NOUN) | ((tags == Tag.NUMBER) & (left == Tag.NOUN))
    ends |= (tags == Tag.VAGUE) & (before(left == Tag.OF) | (left == Tag.OF) | (left == Tag.NUMBER))
    ends &= ~_NOMINAL(tokens.right) & ~words["possessive"]
    governed = ((left == Tag.TO) & before(left == Tag.VERB)) | (left == Tag.AUXILIARY)
    intransitive = (words["head"] > 0.4) & (words["tag"] != Tag.GERUND)
    return ends | ((tags == Tag.VERB) & governed & intransitive)


def _particles(tokens: Tokens) -> np.ndarray:
    """A preposition that has no object and ends a clause: "switched [off] for repairs"."""
    no_object = (tokens.right == Tag.PREPOSITION) | ~after(tokens.linked)
    return (tokens.tags == Tag.PREPOSITION) & tokens.linked & no_object & tokens.is_any("up down off out")


def _cjk_edges(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """From one mark, or the conjunction after it, to the next mark."""
    left, pair = tokens.left, tokens.words["pair"]
    opens = ~tokens.linked | (left == Tag.STOP) | ((left == Tag.AND) & ~before(pair))
    opens = (opens | before(opens) & (left == Tag.AND)) & (tokens.tags != Tag.AND)
    return opens, (tokens.right == Tag.STOP) & ~pair


def _next_use(tokens: Tokens) -> np.ndarray:
    """Return where each content word's stem comes again, or else the last token."""
    uses = np.flatnonzero(tokens.tags >= Tag.NUMBER)
    uses = uses[np.argsort(tokens.words["stem"][uses], kind="stable")]
    repeated = np.flatnonzero(np.diff(tokens.words["stem"][uses]) == 0)
    again = np.full(len(tokens), len(tokens) - 1)
    again[uses[repeated]] = uses[repeated + 1]
    return again


class Candidates:
    """Each story's most promising candidates, in order of story.

    `first` and `last` index `tokens`, which are the stories' openings; `at` leads from there to all tokens.
    """

    def __init__(self, terms: Terms, salience: np.ndarray) -> None:
        tokens, self.at = terms.tokens.openings(SEARCHED + cjk.MOST_CHARACTERS + 2)
        self.tokens = tokens
        self.terms, self._salience = terms, salience
        self._weight = terms.by_token(salience)[self.at]
        self._scripted = (terms.story_features["pronoun share"] < _SCRIPTED) & (tokens.language != cjk.CJK)
        self._particles = _particles(tokens)
        if tokens.language == cjk.CJK:
            self._opens, self._ends = _cjk_edges(tokens)
            self._starts = self._opens
        else:
            self._starts, self._opens = _starts_phrase(tokens), _starts_clause(tokens)
            self._ends = _ends_phrase(tokens) | self._particles
        first, last, clause = self._well_formed(*self._runs())
        story, size = tokens.story[first], last - first + 1
        # The same words again count for the first place where they stand.
        wording = _sums(tokens.words["stem"], first, last) * len(tokens.firsts) + story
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
        ranked = (_sums(tokens.words["rank"], first, last) > 0) & tokens.names[last]
        named = _sums(tokens.names, first, last) > last - first
        return ranked | (self._scripted[self.story] & (named | _ACTS(tokens.right[last])))

    def _lead_sentences(self) -> np.ndarray:
        """Return where each scripted story's lead ends: its first sentence, or second after a short one."""
        tokens = self.tokens
        opening = tokens.sentence[tokens.firsts]
        short = tokens.sentence[np.minimum(tokens.firsts + 7, len(tokens) - 1)] > opening
        return np.where(self._scripted, opening + short, -1)

    def _runs(self) -> tuple[np.ndarray, np.ndarray]:
        """Pair each start with every end before the next barrier or repeated word."""
        tokens, tags = self.tokens, self.tokens.tags
        never = _NEVER(tags)
        if tokens.has_lexicon and tokens.language != cjk.CJK:
            never |= _PREPOSITIONS(tags) & _DANGLES(tokens.right) & ~self._particles
            never |= before(self._particles)
            never |= (tags == Tag.ARTICLE) & (tokens.left == Tag.NOUN) & (tokens.language == "english")
        first = np.flatnonzero((self._starts | self._opens) & ~never & (tokens.position < SEARCHED))
        stutters = (tokens.ids == before(tokens.ids)) & ~tokens.words["pair"]
        barriers = np.flatnonzero(~tokens.linked | never | (tags == Tag.QUESTION) | stutters)
        reach = barriers[np.searchsorted(barriers, first, side="right")]
        if tokens.language == cjk.CJK:
            reach = np.minimum(reach, first + cjk.MOST_CHARACTERS)
        else:
            repeats = np.minimum.accumulate(_next_use(tokens)[::-1])[::-1]
            reach = np.minimum(np.minimum(reach, repeats[first]), first + MOST_WORDS + 2)
        ends = np.flatnonzero(self._ends | (tokens.words["asks"] & (tags > Tag.NUMBER)))
        passed = np.searchsorted(ends, first)
        counts = np.searchsorted(ends, reach) - passed
        nth = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts - passed, counts)
        return np.repeat(first, counts), ends[nth]

    def _well_formed(self, first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the runs that are one of the three kinds, and which of them are clauses."""
        tokens = self.tokens
        tags, left = tokens.tags, tokens.left
        if tokens.language == cjk.CJK:
            kept = last > first + 1
            return first[kept], last[kept], np.zeros(kept.sum(), bool)
        said, verbal = tags != Tag.DAY, _VERBAL(tags)
        finite = verbal & ~_INSIDE_VERB(left) & ~((left == Tag.ADVERB) & before(_INSIDE_VERB(left)))
        words, links = _sums(said, first, last), _sums(_PREPOSITIONS(tags), first, last)
        opens, right = self._opens[first], tokens.right[last]
        complete = _AFTER_STATEMENT(right)
        clause = opens & (_sums(finite, first, last) == 1) & complete & ~self._particles[last + 1]
        subject = (opens | (links == 0)) & ((right != Tag.OF) | (links == 0))
        phrase = self._starts[first] & (_sums(verbal | ~said, first, last) == 0) & ~self._particles[last]
        phrase &= (complete | subject | (right == Tag.AND)) & (tags[last] != Tag.VAGUE)
        # In news, a preposition after a name goes with a verb: "sent Lee [to Paris]".
        loose = _sums((tags == Tag.PREPOSITION) & before(tokens.names), first, last) > 0
        phrase &= opens | ~loose | ~self._scripted[tokens.story[first]]
        if not tokens.has_lexicon:  # verbs pass for nouns, so a phrase must be seen to start
            phrase &= opens | _DETERMINERS(left[first])
        stated = self._ends[last] & (clause | phrase) & (_sums(_ONLY_ASKED(tags), first, last) == 0)
        question = (tags[first] == Tag.QUESTION) & tokens.words["asks"][last] & (words > 2)
        letters = _sums(tokens.words["letters"] * said, first, last) + words - 1
        kept = (stated | question) & (words <= MOST_WORDS) & (letters <= MOST_LETTERS) & (letters > 1)
        return first[kept], last[kept], (clause & stated)[kept]

    def features(self) -> dict[str, np.ndarray]:
        """Return CANDIDATE_FEATURES."""
        tokens, first, last, weight = self.tokens, self.first, self.last, self._weight
        tags, words, left, right = tokens.tags, tokens.words, tokens.left[first], tokens.right[last]
        content = tags >= Tag.NUMBER
        in_story = np.bincount(self.terms.story, self._salience, len(tokens.firsts))

        def count(flags: np.ndarray) -> np.ndarray:
            return np.minimum(_sums(flags, first, last), 6)

        return {
            "length": np.log(last - first + 1),
            "one word": first == last,
            "headline": self.headline,
            "actor": self.actor,
            "in lead": self.leading,
            "overlap": self._overlap,
            "overlap to best": self._overlap
            / (self._overlap[np.searchsorted(self.story, self.story)] + 1e-6),
            "share of salience": _sums(weight, first, last) / (in_story[self.story] + 0.1),
            "squared salience": _sums(weight * weight, first, last),
            "dull words": _sums(content & (weight < 0.04), first, last),
            "content words": count(content),
            "names": count(tokens.names),
            "prepositions": count(_PREPOSITIONS(tags)),
            "conjunctions": count(tags == Tag.AND),
            "vague words": count(tags == Tag.VAGUE),
            "verbs": count(_VERBAL(tags)),
            "repeats": np.log(self._repeats),
            "position": np.log(tokens.position[first] + 2),
            "salience first": weight[first],
            "salience last": weight[last],
            "salience before": weight[first - 1],
            "salience after": weight[last + 1],
            "cue 1 before": words["cue"][first - 1],
            "cue 2 before": self.terms.tokens.words["cue"][self.at[first] - 2],
            "verb first": words["verb"][first],
            "verb last": words["verb"][last],
            "head first": words["head"][first],
            "head last": words["head"][last],
            "opens clause": self._opens[first],
            "opens sentence": tokens.initial[first],
            "question": tags[first] == Tag.QUESTION,
            "gerund": tags[first] == Tag.GERUND,
            "after determiner": _DETERMINERS(left),
            "after preposition": _PREPOSITIONS(left),
            "after nominal": _NOMINAL(left),
            "ends sentence": after(tokens.ends)[last],
            "before stop": right == Tag.STOP,
            "before of": right == Tag.OF,
            "before and": right == Tag.AND,
            "before verb": _VERBAL(right),
        } | {name: values[self.story] for name, values in self.terms.story_features.items()}


def _sums(values: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """Add up the values of each run of tokens. No run starts at the first token, which is an END."""
    running = values.cumsum(dtype=np.float64 if values.dtype.kind == "f" else np.int64)
    return running[last] - running[first - 1]
