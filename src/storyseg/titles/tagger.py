"""A part-of-speech tagger for stories. It works on arrays with an element per token."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cache
from itertools import groupby, pairwise

import numpy as np

from storyseg.document import Document, concatenate
from storyseg.titles import cjk
from storyseg.titles.lexicon import WORD, Lexicon, VerbForm, hashes_of
from storyseg.titles.tags import LANGUAGES, UNKNOWN, Tag, TagSet
from storyseg.vocabulary import Column, edges, lengths, ranges

END = "\n"  # the token that stands before the first sentence and after each
_BATCH = 60  # stories that are compared with each other
_PER_TOKEN = (
    *("ids", "story", "sentence", "ends", "initial", "linked"),
    *("capital", "cased", "names", "proper", "tags", "left", "right"),
)

_NOMINAL_OBJECT = TagSet("VAGUE QUANTITY NUMBER ADJECTIVE NOUN")
_BEFORE_VERB = TagSet("PRONOUN PERSON MODAL ADVERB DAY")
_OBJECT = TagSet("ARTICLE DETERMINER PRONOUN PERSON")
_BEFORE_NOUN = TagSet("ARTICLE DETERMINER ADJECTIVE OF")
_BEFORE_MODIFIER = TagSet("ARTICLE DETERMINER ADJECTIVE OF PREPOSITION QUANTITY STOP")
_MODIFIED = TagSet("NOUN NOUN_OR_VERB ADJECTIVE")
_ENDS_SUBJECT = TagSet("NOUN VAGUE NOUN_OR_VERB NUMBER")
_AFTER_NOUN = TagSet("STOP AUXILIARY MODAL OF AND")


def before(values: np.ndarray) -> np.ndarray:
    """Return each token's value for the token before it. Both ends of the array are an END."""
    return np.concatenate((values[:1], values[:-1]))


def after(values: np.ndarray) -> np.ndarray:
    return np.concatenate([values[1:], values[-1:]])


def sums(values: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """Add up the values of each run of tokens. No run starts at the first token, which is an END."""
    running = values.astype(np.int32 if values.dtype.kind == "b" else float)
    np.add.accumulate(running, dtype=running.dtype, out=running)  # `cumsum` casts as it goes, which is slow
    return running[last] - running[first - 1]


class Fields(dict[str, np.ndarray]):
    """The fields of some rows of a table. Each is gathered at its first use, since few are needed for all."""

    def __init__(self, table: np.ndarray, rows: np.ndarray) -> None:
        self._table, self._rows = table, rows

    def __missing__(self, name: str) -> np.ndarray:
        self[name] = values = self._table[name][self._rows]
        return values

    def row(self, at: int) -> np.void:
        return self._table[self._rows[at]]

    def take(self, at: np.ndarray | slice) -> "Fields":
        return Fields(self._table, self._rows[at])


class Tokens:
    """The tagged tokens of some stories in one language.

    Attributes:
        text: The stories' sentences.
        english: Whether they are read with an English lexicon, which knows verbs from nouns.
        firsts: Each story's first token.
        sizes: Each story's number of tokens.
        sentence_firsts: Each sentence's first token.
        sentence_lasts: Its last, before the END.
        ids: Each token's index in `spellings`. This array and those below have an element per token.
        words: The fields of its `lexicon.WORD`.
        story: Its story.
        sentence: Its sentence in `text`.
        ends: Whether it is an END.
        initial: Whether it opens a sentence.
        linked: Whether it follows the token before it with no mark between.
        capital: Whether it has a capital.
        cased: Whether capitals mean something in its sentence.
        names: Whether it is part of a name.
        proper: Whether a capital (in Arabic and Hindi, grammar) shows that it is no verb.
        tags: Its `Tag`.
        left: The tag before it, which is STOP across a mark.
        right: The tag after it, likewise.
    """

    def __init__(self, stories: Sequence[Document], lexicon: Lexicon, column: Column) -> None:
        self.text = concatenate(stories)
        self.language, self.has_lexicon = lexicon.language, len(lexicon) > 0
        self.english = self.language == "en" and self.has_lexicon
        words = cjk.pairs(self.text) if self.language == cjk.CJK else self.text.words
        self.spellings = words.vocabulary.spellings
        sentence_edges = words.starts + np.arange(1, len(words.starts) + 1)
        self.ends = np.zeros(sentence_edges[-1], bool)
        self.ends[sentence_edges - 1] = True
        self.ids = np.full(len(self.ends), words.vocabulary.add([END])[0])
        self.ids[~self.ends] = words.ids
        self.words = Fields(words.vocabulary.table(column, self.ids).view(WORD), self.ids)

        story_edges = sentence_edges[edges(lengths(stories))]
        self.firsts, self.sizes = story_edges[:-1], story_edges[1:] - story_edges[:-1]
        self.sentence_firsts, self.sentence_lasts = sentence_edges[:-1], sentence_edges[1:] - 2
        self.story, self.sentence = _numbered(story_edges), _numbered(sentence_edges)
        self.initial = before(self.ends)
        marked = self.words["mark_before"] | before(self.words["mark_after"])
        self.linked = ~(self.ends | self.initial | marked)
        self.capital = self.words["has_capital"]
        lettered = (self.words["tag"] != Tag.NUMBER) & ~self.ends
        excess = self.words["upper"] - np.float32(0.55) * lettered  # of words in capitals
        shouting = np.add.reduceat(excess, self.sentence_firsts) > 0
        self.cased = (self.any_in_sentences(self.capital) & ~shouting)[self.sentence]
        self.names, self.tags = _tag(self)
        self.left, self.right = self.neighbours(self.tags)
        self.proper = _proper(self)

    def __len__(self) -> int:
        return len(self.ids)

    def position(self, at: np.ndarray) -> np.ndarray:
        """Return the place of some tokens in their stories."""
        return at - self.firsts[self.story[at]]

    def openings(self, size: int) -> tuple["Tokens", np.ndarray]:
        """Return the sentences that start in each story's first `size` tokens, and their indices here."""
        kept = self.position(self.sentence_firsts) < size
        if kept.all():
            return self, np.arange(len(self))
        sizes = (self.sentence_lasts - self.sentence_firsts + 2)[kept]
        at, part = np.concatenate([[0], ranges(self.sentence_firsts[kept], sizes)]), copy(self)
        for name in _PER_TOKEN:
            setattr(part, name, getattr(self, name).take(at))
        part.words = self.words.take(at)
        part.firsts, sentence_edges = np.searchsorted(at, self.firsts), edges(sizes) + 1
        part.sentence_firsts, part.sentence_lasts = sentence_edges[:-1], sentence_edges[1:] - 2
        return part, at

    def may_predicate(self, at: np.ndarray) -> np.ndarray:
        """Tell which of these English words could say something of the word before, whatever their tag."""
        word, previous, right = self.words.take(at), self.words.take(at - 1), self.right[at]
        usual, form = word["usual tag"], word["verb form"]
        after_name = self.proper[at - 1] | (previous["capital"] > 0.85)
        base = form == VerbForm.BASE
        found = (form == VerbForm.FINITE) | (base & previous["plural"])  # study [links], farmers [poison]
        found |= (usual > Tag.NOUN) & ~(base & (usual == Tag.NOUN_OR_VERB))  # navy [using], not pay [offer]
        found |= (word["tag"] == Tag.GERUND) & (right == Tag.NOUN)  # navy [building] missiles
        found |= base & (word["verb"] > 0.2) & _NOMINAL_OBJECT(right)  # saw the firm [dump] waste
        found |= (usual == Tag.ADJECTIVE) & (self.left[at] == Tag.NOUN) & ~after_name  # king [dead]
        inflected = word["plural"] | (word["tag"] > Tag.NOUN)
        found |= ~word["known"] & (inflected | ~after_name)  # bishop [embezzles]
        name = self.proper[at] | (word["capital"] > np.where(right == Tag.NUMBER, 0.6, 0.9))
        after_subject = (self.left[at] != Tag.ADJECTIVE) | (previous["head"] > 0.25) | self.names[at - 1]
        return found & after_subject & ~(name & (usual <= Tag.NOUN)) & (word["tag"] != Tag.NUMBER)

    def texts(self, first: int, last: int) -> list[str]:
        return [self.spellings[row] for row in self.ids[first : last + 1].tolist()]

    def neighbours(self, tags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return before(tags) * self.linked, after(tags * self.linked)

    def is_any(self, listed: str, at: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Tell which tokens, of all or of those `at`, are one of a few lower-case words."""
        return np.logical_or.reduce(self.words["key"][at] == _keys_of(listed))

    def any_in_sentences(self, flags: np.ndarray) -> np.ndarray:
        found = np.zeros(len(self.sentence_firsts), bool)
        found[self.sentence[flags.nonzero()]] = True
        return found


@cache
def _keys_of(listed: str) -> np.ndarray:
    return hashes_of(listed.split())[:, None]


def _numbered(bounds: np.ndarray) -> np.ndarray:
    """Return the run that each token is in. The first END goes with the first run."""
    sizes = bounds[1:] - bounds[:-1]
    sizes[0] += 1
    return np.arange(len(sizes)).repeat(sizes)


class Tagger:
    """Tags stories with the lexicon of their language, or else by its function words alone."""

    def __init__(self, lexicons: Iterable[Lexicon] = ()) -> None:
        self._lexicons = {language: Lexicon(language) for language in (*LANGUAGES, cjk.CJK, UNKNOWN)}
        self._lexicons |= {lexicon.language: lexicon for lexicon in lexicons}
        self._columns = {language: _column(lexicon) for language, lexicon in self._lexicons.items()}

    def tag(self, stories: Sequence[Document], language: str) -> Tokens:
        return Tokens(stories, self._lexicons[language], self._columns[language])


def _column(lexicon: Lexicon) -> Column:
    """Each WORD is stored as bytes, which are copied many times faster than fields."""
    return Column(lambda spellings: lexicon.describe(spellings).view((np.void, WORD.itemsize)))


def batches(stories: Sequence[Document]) -> Iterator[tuple[str, list[Document]]]:
    """Yield runs of stories that are tagged and compared together, each with its language."""
    for in_cjk, alike in groupby(stories, cjk.is_cjk):
        run = list(alike)
        code = None if in_cjk else concatenate(run).language.code
        language = cjk.CJK if in_cjk else code if code in LANGUAGES else UNKNOWN
        parts = -(-len(run) // _BATCH)
        for first, stop in pairwise(len(run) * part // parts for part in range(parts + 1)):
            yield language, run[first:stop]


def _tag(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """Return which tokens are names, and each token's tag among its neighbours."""
    tags = tokens.words["prior tag"].copy()
    names = _names(tokens, tags)
    attributive = (tags == Tag.ADJECTIVE) & after(tokens.linked & _MODIFIED(tags))  # "NATO troops"
    tags[names & ~attributive] = Tag.NOUN
    if tokens.language == "en":  # "will [bridge] the gap"
        tags[(before(tags) == Tag.MODAL) & (tags == Tag.NOUN) & tokens.linked & ~names] = Tag.NOUN_OR_VERB
    _tag_verbs(tokens, tags)
    return names, tags


def _names(tokens: Tokens, tags: np.ndarray) -> np.ndarray:
    """A name has a capital that the start of a sentence does not explain, or mostly has one."""
    words = tokens.words
    capital = tokens.capital & tokens.cased
    capital &= ~tokens.initial | (after(capital & tokens.linked) & (words["capital"] > 0.2))
    acronym = capital & words["upper"] & (tags != Tag.STOP) & (words["letters"] > 1)  # US, IT
    return acronym | ((capital | (words["capital"] > 0.6)) & (tags > Tag.NUMBER))


def _proper(tokens: Tokens) -> np.ndarray:
    if tokens.language == "ar":
        return tokens.words["definite"] | (tokens.left == Tag.PREPOSITION)
    if tokens.language == "hi":  # the two words before a postposition
        governed = (tokens.right == Tag.PREPOSITION) | (tokens.right == Tag.OF)
        return governed | after(governed & tokens.linked & (tokens.tags == Tag.NOUN))
    # A headline such as "Mayor Quits Council" has capitals on verbs, and so may a quotation.
    ordinary = tokens.any_in_sentences(~tokens.capital & (tokens.tags > Tag.NUMBER))
    proper = tokens.capital & tokens.cased & ordinary[tokens.sentence] & ~tokens.initial
    quotes = tokens.words["quote"].nonzero()[0]
    proper[ranges(quotes, tokens.sentence_lasts[tokens.sentence[quotes]] - quotes + 1)] = False
    return proper


def _tag_verbs(tokens: Tokens, tags: np.ndarray) -> None:
    """Decide by its neighbours whether each word that may be a verb is one."""
    at = np.flatnonzero(tags > Tag.NOUN)
    left, right = (side[at] for side in tokens.neighbours(tags))
    tag, verb = tags[at], tokens.words.take(at)["verb"]
    acts = _BEFORE_VERB(left)  # they [plan]
    acts |= _OBJECT(right) & ~_BEFORE_NOUN(left)  # [plan] the route
    acts |= (left == Tag.TO) & (verb > 0.35)  # to [plan]
    acts |= _ENDS_SUBJECT(left) & (verb > 0.55) & ~_AFTER_NOUN(right)  # storm [causes] floods
    modifies = _BEFORE_MODIFIER(left) & _MODIFIED(right)  # the [flooded] town
    nominal = _BEFORE_NOUN(left) | (_ENDS_SUBJECT(left) & _AFTER_NOUN(right))  # the, or court, [hearing]
    gerund = (tag == Tag.GERUND) & (left != Tag.AUXILIARY)  # but not: is [closing]
    tags[at] = Tag.VERB
    tags[at[(tag == Tag.NOUN_OR_VERB) & ~acts]] = Tag.NOUN
    tags[at[(tag == Tag.PARTICIPLE) & modifies]] = Tag.ADJECTIVE
    tags[at[(tag == Tag.VERB) & (left == Tag.ARTICLE)]] = Tag.NOUN  # a [kill]
    tags[at[gerund]] = Tag.GERUND
    tags[at[gerund & nominal & ~_OBJECT(right)]] = Tag.NOUN
