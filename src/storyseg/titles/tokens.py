"""Stories as arrays with an element a word."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, groupby

import numpy as np

from storyseg.titles.function_words import guess_language
from storyseg.titles.lexicon import Lexicon, Lexicons
from storyseg.titles.roles import Role, Roles
from storyseg.titles.spelling import (
    CAPITAL,
    CHARACTERS,
    CLOSES,
    KANA_HAN,
    MIXED,
    OPENS,
    UPPER,
    hash_of,
    spell,
)
from storyseg.transcript import Sentence
from storyseg.vocabulary import LazyPattern

Stories = Sequence[Sequence[Sentence]]
_BATCH = 60  # stories that are compared with each other
END = "\n"  # the word that follows each sentence
_KANA_HAN = LazyPattern(f"[{KANA_HAN}]")
_OTHER = rf"[^\W{KANA_HAN}]"
# A character with the next, or alone; a run of other letters with its spaces; or a mark.
_CHARACTER_WORD = LazyPattern(
    rf"(?=([{KANA_HAN}]{{2}}|[{KANA_HAN}](?: (?=[{KANA_HAN}]))?| ?{_OTHER}+(?:[-.]{_OTHER}+)*%? ?|\n|\S ?))"
    rf"(?:[{KANA_HAN}](?=[{KANA_HAN}])|\1)"
)
_ON = hash_of("on")
_NEEDS_OBJECT = Roles("ARTICLE POSSESSIVE PREPOSITION OF TO QUANTITY ADJECTIVE AND")
_MAKES_VERB = Roles("PRONOUN PERSON MODAL ADVERB ASIDE")
_OBJECT = Roles("ARTICLE POSSESSIVE PRONOUN PERSON")
_MAKES_NOUN = Roles("ARTICLE POSSESSIVE ADJECTIVE OF")
_BEFORE_MODIFIER = Roles("ARTICLE POSSESSIVE ADJECTIVE OF PREPOSITION QUANTITY STOP")
_MODIFIED = Roles("NOUN EITHER ADJECTIVE")
_ENDS_SUBJECT = Roles("NOUN VAGUE EITHER NUMBER")
_FOLLOWS_NOUN = Roles("STOP AUXILIARY MODAL OF AND")


def batches(stories: Stories) -> Iterator[tuple[str, Stories]]:
    """Yield runs of stories, each with its language."""
    for by_character, run in groupby(stories, _by_character):
        alike = list(run)
        parts = -(-len(alike) // _BATCH)
        for part in range(parts):
            batch = alike[len(alike) * part // parts : len(alike) * (part + 1) // parts]
            longest = sorted(batch, key=len)[-3:]
            sample = " ".join(sentence.text[:200] for story in longest for sentence in story[:4])
            yield CHARACTERS if by_character else guess_language(sample.lower().split()), batch


def _by_character(story: Sequence[Sentence]) -> bool:
    sample = story[0].text[:60] + story[len(story) // 2].text[:60]
    return not sample.isascii() and _KANA_HAN.subn("", sample)[1] > 0.2 * len(sample)


class Tokens:
    """The words of some stories in one language. END stands before the first and after each sentence."""

    def __init__(self, stories: Stories, language: str, lexicons: Lexicons) -> None:
        self.language = language
        self.lexicon = lexicons.get(language) or Lexicon()
        self.words = [END]
        edges = [1]
        for story in stories:
            texts = [sentence.text for sentence in story]
            if language == CHARACTERS:
                self.words += _CHARACTER_WORD.findall(END.join(texts))
            else:
                self.words += f" {END} ".join(texts).split(" ")
            self.words.append(END)
            edges.append(len(self.words))
        self.firsts = np.array(edges[:-1])  # each story's first word
        self.sizes = np.diff(edges)
        self.story = np.r_[0, np.repeat(np.arange(len(stories)), self.sizes)]

        places: dict[str, int] = defaultdict(count().__next__)
        self.ids = np.fromiter(map(places.__getitem__, self.words), np.intp, len(self.words))
        self.spellings = spell(places, language)  # by id, as are the entries
        self.entries = self.lexicon.look_up(self.spellings["key"])
        self.flags = self.spelt("flags")
        self.ends = self.ids == 0
        self.initial = before(self.ends)
        # Whether a word follows the one before it with no mark between.
        self.linked = ~(self.ends | self.initial | self.has(OPENS) | before(self.has(CLOSES)))
        self.sentence = np.r_[0, self.ends[:-1].cumsum()]
        self.cased = self._cased_sentences()[self.sentence]
        self.names, self.roles = self._classify()
        self.left, self.right = self._neighbours(self.roles)

    def spelt(self, field: str, at: np.ndarray | slice = slice(None)) -> np.ndarray:
        return self.spellings[field].take(self.ids[at])

    def learnt(self, column: str, at: np.ndarray | slice = slice(None)) -> np.ndarray:
        return self.entries[column][self.ids[at]]

    def has(self, flags: int, at: np.ndarray | slice = slice(None)) -> np.ndarray:
        return self.flags[at] & flags != 0

    def _neighbours(self, roles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the role on each side of each word, which is STOP across a mark."""
        return before(roles) * self.linked, after(roles * self.linked)

    def in_sentences(self, flags: np.ndarray) -> np.ndarray:
        """Count the flagged words of each sentence. Sentences are numbered from 1."""
        return np.bincount(self.sentence[flags], minlength=self.sentence[-1] + 1)

    def _cased_sentences(self) -> np.ndarray:
        """Return which sentences have capitals that mean something."""
        upper = self.in_sentences(self.has(UPPER))
        words = np.diff(np.flatnonzero(self.ends), prepend=-1) - 1
        words -= self.in_sentences((self.spellings["role"] == Role.NUMBER)[self.ids])
        return (upper + self.in_sentences(self.has(CAPITAL | MIXED)) > 0) & (upper <= 0.55 * words)

    def _classify(self) -> tuple[np.ndarray, np.ndarray]:
        """Return which words are names, and each word's role among its neighbours."""
        spelt, learnt = self.spellings["role"], self.entries["role"]
        roles = np.where((learnt >= 0) & (spelt >= Role.ADVERB), learnt, spelt).astype(np.uint8)[self.ids]
        upper = self.has(UPPER)
        capital = self.has(CAPITAL | UPPER | MIXED) & self.cased
        capital &= ~self.initial | (after(capital & self.linked) & (self.entries["capital"] > 0.2)[self.ids])
        names = (capital | (self.entries["capital"] > 0.6)[self.ids]) & (roles > Role.NUMBER)
        names |= capital & upper & (roles != Role.STOP) & (self.spellings["size"] > 1)[self.ids]  # US, IT
        attributive = (roles == Role.ADJECTIVE) & after(self.linked & _MODIFIED(roles))  # "NATO troops"
        roles[names & ~attributive] = Role.NOUN
        if self.language != CHARACTERS:
            # "On Monday" can be left out, but not the day of "until Monday" or "Monday night".
            at = np.flatnonzero(roles == Role.ASIDE)
            roles[at[self.spelt("key", at - 1) == _ON] - 1] = Role.ASIDE
            roles[at[_NEEDS_OBJECT(roles[at - 1]) | (roles[at + 1] == Role.VAGUE)]] = Role.STOP

        if self.language == "english":
            roles[(before(roles) == Role.MODAL) & (roles == Role.NOUN) & self.linked & ~names] = Role.EITHER
        at = np.flatnonzero(roles > Role.NOUN)
        left, right = (side[at] for side in self._neighbours(roles))
        role, verb = roles[at], self.learnt("verb", at)
        acts = _MAKES_VERB(left) | (_OBJECT(right) & ~_MAKES_NOUN(left)) | ((left == Role.TO) & (verb > 0.35))
        acts |= _ENDS_SUBJECT(left) & (verb > 0.55) & ~_FOLLOWS_NOUN(right)
        modifies = _BEFORE_MODIFIER(left) & _MODIFIED(right)
        roles[at] = np.select(
            [
                role == Role.EITHER,
                role == Role.PARTICIPLE,
                role == Role.VERB,
                left == Role.AUXILIARY,
                _MAKES_NOUN(left) | (_ENDS_SUBJECT(left) & _FOLLOWS_NOUN(right)),
            ],
            [
                np.where(acts, Role.VERB, Role.NOUN),
                np.where(modifies, Role.ADJECTIVE, Role.VERB),
                np.where(left == Role.ARTICLE, Role.NOUN, Role.VERB),
                Role.VERB,
                np.where(_OBJECT(right), Role.GERUND, Role.NOUN),
            ],
            Role.GERUND,
        )
        return names, roles


def before(values: np.ndarray) -> np.ndarray:
    """Return each word's value for the word before it. Both ends of the array are an END."""
    return np.concatenate([values[:1], values[:-1]])


def after(values: np.ndarray) -> np.ndarray:
    return np.concatenate([values[1:], values[-1:]])
