"""A part-of-speech tagger for stories. It works on arrays with an element per token."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from itertools import groupby, pairwise

import numpy as np

from storyseg.document import Document, concatenate
from storyseg.titles import cjk
from storyseg.titles.lexicon import Lexicon, hashes_of
from storyseg.titles.tags import LANGUAGES, UNKNOWN, Tag, TagSet
from storyseg.vocabulary import Column, Vocabulary, Words, edges, lengths

END = "\n"  # the token that stands before the first sentence and after each
_BATCH = 60  # stories that are compared with each other

_NEEDS_OBJECT = TagSet("ARTICLE DETERMINER PREPOSITION OF TO QUANTITY ADJECTIVE AND")
_BEFORE_VERB = TagSet("PRONOUN PERSON MODAL ADVERB DAY")
_OBJECT = TagSet("ARTICLE DETERMINER PRONOUN PERSON")
_BEFORE_NOUN = TagSet("ARTICLE DETERMINER ADJECTIVE OF")
_BEFORE_MODIFIER = TagSet("ARTICLE DETERMINER ADJECTIVE OF PREPOSITION QUANTITY STOP")
_MODIFIED = TagSet("NOUN NOUN_OR_VERB ADJECTIVE")
_ENDS_SUBJECT = TagSet("NOUN VAGUE NOUN_OR_VERB NUMBER")
_AFTER_NOUN = TagSet("STOP AUXILIARY MODAL OF AND")


def before(values: np.ndarray) -> np.ndarray:
    """Return each token's value for the token before it. Both ends of the array are an END."""
    return np.concatenate([values[:1], values[:-1]])


def after(values: np.ndarray) -> np.ndarray:
    return np.concatenate([values[1:], values[-1:]])


class Tokens:
    """The tagged tokens of some stories in one language.

    Attributes:
        firsts: Each story's first token.
        sizes: Each story's number of tokens.
        ids: Each token's index in `spellings`. This array and those below have an element per token.
        words: Its `lexicon.WORD`.
        story: Its story.
        position: Its place in that story.
        sentence: Its sentence, counted from 1.
        ends: Whether it is an END.
        initial: Whether it opens a sentence.
        linked: Whether it follows the token before it with no mark between.
        cased: Whether capitals mean something in its sentence.
        names: Whether it is part of a name.
        tags: Its `Tag`.
        left: The tag before it, which is STOP across a mark.
        right: The tag after it, likewise.
    """

    def __init__(self, words: Words, sentence_counts: np.ndarray, lexicon: Lexicon, column: Column) -> None:
        self.language, self.has_lexicon = lexicon.language, len(lexicon) > 0
        vocabulary, sentence_sizes = words.vocabulary, np.diff(words.starts) + 1
        self.spellings = vocabulary.spellings
        self.ids = np.insert(words.ids, words.starts, vocabulary.add([END])[0])
        self.words = vocabulary.table(column, self.ids).take(self.ids)
        sentence_firsts = edges(sentence_sizes) + 1
        story_edges = sentence_firsts[edges(sentence_counts)]
        self.firsts, self.sizes = story_edges[:-1], np.diff(story_edges)
        self.story = np.repeat(np.arange(-1, len(self.sizes)).clip(0), np.append(1, self.sizes))
        self.position = np.arange(len(self)) - self.firsts[self.story]
        self.sentence = np.repeat(np.arange(len(sentence_firsts)), np.append(1, sentence_sizes))
        self.ends = np.zeros(len(self), bool)
        self.ends[sentence_firsts - 1] = True
        self.initial = before(self.ends)
        self.linked = ~(
            self.ends | self.initial | self.words["mark_before"] | before(self.words["mark_after"])
        )
        self.cased = self._cased_sentences()[self.sentence]
        self.names, self.tags = _tag(self)
        self.left, self.right = self.neighbours(self.tags)

    def __len__(self) -> int:
        return len(self.ids)

    def openings(self, size: int) -> tuple["Tokens", np.ndarray]:
        """Return each story's first `size` tokens and last END, and their indices here."""
        kept = self.position < size
        kept[self.firsts + self.sizes - 1] = True
        at, part = np.flatnonzero(kept), copy(self)
        if len(at) < len(self):
            for name, values in vars(self).items():
                if isinstance(values, np.ndarray) and len(values) == len(self):
                    setattr(part, name, values.take(at))
            part.firsts = np.searchsorted(at, self.firsts)
            part.sizes = np.diff(part.firsts, append=len(at))
        return part, at

    def texts(self, first: int, last: int) -> list[str]:
        return [self.spellings[row] for row in self.ids[first : last + 1].tolist()]

    def neighbours(self, tags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return before(tags) * self.linked, after(tags * self.linked)

    def is_any(self, listed: str) -> np.ndarray:
        """Return the tokens that are one of a few lower-case words."""
        keys = self.words["key"].copy()
        return np.logical_or.reduce([keys == key for key in hashes_of(listed.split())])

    def in_sentences(self, flags: np.ndarray) -> np.ndarray:
        """Count the flagged tokens of each sentence."""
        return np.bincount(self.sentence[flags], minlength=self.sentence[-1] + 1)

    def _cased_sentences(self) -> np.ndarray:
        words = self.words
        upper = self.in_sentences(words["upper"])
        size = (
            np.diff(np.flatnonzero(self.ends), prepend=-1) - 1 - self.in_sentences(words["tag"] == Tag.NUMBER)
        )
        return (upper + self.in_sentences(words["capitalised"] | words["mixed"]) > 0) & (upper <= 0.55 * size)


class Tagger:
    """Tags stories with the lexicon of their language, or else by its function words alone."""

    def __init__(self, lexicons: Iterable[Lexicon] = ()) -> None:
        self._lexicons = {language: Lexicon(language) for language in (*LANGUAGES.values(), cjk.CJK, UNKNOWN)}
        self._lexicons |= {lexicon.language: lexicon for lexicon in lexicons}
        self._columns = {language: Column(lexicon.describe) for language, lexicon in self._lexicons.items()}

    def tag(self, stories: Sequence[Document], language: str) -> Tokens:
        text = concatenate(stories)
        if language == cjk.CJK:
            vocabulary, sentences = Vocabulary.shared(), list(map(cjk.pairs, text.texts))
            ids = vocabulary.add([pair for sentence in sentences for pair in sentence])
            words = Words(vocabulary, ids, edges(lengths(sentences)))
        else:
            words = text.words
        return Tokens(words, lengths(stories), self._lexicons[language], self._columns[language])


def batches(stories: Sequence[Document]) -> Iterator[tuple[str, list[Document]]]:
    """Yield runs of stories that are tagged and compared together, each with its language."""
    for in_cjk, alike in groupby(stories, cjk.is_cjk):
        run = list(alike)
        language = cjk.CJK if in_cjk else LANGUAGES.get(concatenate(run).language.code, UNKNOWN)
        parts = -(-len(run) // _BATCH)
        for first, stop in pairwise(len(run) * part // parts for part in range(parts + 1)):
            yield language, run[first:stop]


def _tag(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """Return which tokens are names, and each token's tag among its neighbours."""
    words = tokens.words
    tags = words["usual tag"].astype(np.int8).view(np.uint8)
    np.copyto(tags, words["tag"], where=~words["known"] | (words["tag"] < Tag.ADVERB))
    names = _names(tokens, tags)
    attributive = (tags == Tag.ADJECTIVE) & after(tokens.linked & _MODIFIED(tags))  # "NATO troops"
    tags[names & ~attributive] = Tag.NOUN
    if tokens.language != cjk.CJK:
        _tag_days(tokens, tags)
    if tokens.language == "english":  # "will [bridge] the gap"
        tags[(before(tags) == Tag.MODAL) & (tags == Tag.NOUN) & tokens.linked & ~names] = Tag.NOUN_OR_VERB
    _tag_verbs(tokens, tags)
    return names, tags


def _names(tokens: Tokens, tags: np.ndarray) -> np.ndarray:
    """A name has a capital that the start of a sentence does not explain, or mostly has one."""
    words = tokens.words
    capital = (words["capitalised"] | words["upper"] | words["mixed"]) & tokens.cased
    capital &= ~tokens.initial | (after(capital & tokens.linked) & (words["capital"] > 0.2))
    acronym = capital & words["upper"] & (tags != Tag.STOP) & (words["letters"] > 1)  # US, IT
    return acronym | ((capital | (words["capital"] > 0.6)) & (tags > Tag.NUMBER))


def _tag_days(tokens: Tokens, tags: np.ndarray) -> None:
    """A title can do without "on Monday", but not the day of "until Monday" or "Monday night"."""
    at = np.flatnonzero(tags == Tag.DAY)
    tags[at[tokens.words["key"][at - 1] == hashes_of(["on"])] - 1] = Tag.DAY
    tags[at[_NEEDS_OBJECT(tags[at - 1]) | (tags[at + 1] == Tag.VAGUE)]] = Tag.STOP


def _tag_verbs(tokens: Tokens, tags: np.ndarray) -> None:
    """Decide by its neighbours whether each word that may be a verb is one."""
    at = np.flatnonzero(tags > Tag.NOUN)
    left, right = (side[at] for side in tokens.neighbours(tags))
    tag, verb = tags[at], tokens.words["verb"][at]
    acts = _BEFORE_VERB(left)  # they [plan]
    acts |= _OBJECT(right) & ~_BEFORE_NOUN(left)  # [plan] the route
    acts |= (left == Tag.TO) & (verb > 0.35)  # to [plan]
    acts |= _ENDS_SUBJECT(left) & (verb > 0.55) & ~_AFTER_NOUN(right)  # storm [causes] floods
    modifies = _BEFORE_MODIFIER(left) & _MODIFIED(right)  # the [flooded] town
    nominal = _BEFORE_NOUN(left) | (
        _ENDS_SUBJECT(left) & _AFTER_NOUN(right)
    )  # the [hearing], court [hearing]
    rules: list[tuple[np.ndarray, np.ndarray | Tag]] = [
        (tag == Tag.NOUN_OR_VERB, np.where(acts, Tag.VERB, Tag.NOUN)),
        (tag == Tag.PARTICIPLE, np.where(modifies, Tag.ADJECTIVE, Tag.VERB)),
        (tag == Tag.VERB, np.where(left == Tag.ARTICLE, Tag.NOUN, Tag.VERB)),  # a [kill]
        (left == Tag.AUXILIARY, Tag.VERB),  # is [closing]
        (nominal & ~_OBJECT(right), Tag.NOUN),
    ]
    tags[at] = np.select([holds for holds, _ in rules], [result for _, result in rules], Tag.GERUND)
