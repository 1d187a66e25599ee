"""What is known about a word out of context: from its letters, and from counts made in training."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import repeat
from zlib import crc32

import numpy as np
from Stemmer import Stemmer

from storyseg.titles import cjk
from storyseg.titles.tags import LANGUAGES, RANKS, UNKNOWN, Hedge, Tag, function_words, listed
from storyseg.vocabulary import is_spaced, lengths


class VerbForm:
    """The form of a verb that an English word could be, however it is mostly used."""

    NONE = 0  # migrations
    BASE = 1  # link
    FINITE = 2  # links, linked, stole


# The columns of a lexicon, with their values for a word that it lacks.
COUNTED = {
    "rarity": 11,  # log of one over the share of stories that have it
    "seen": 0,  # titled stories that have it
    "titled": 0,  # those of them whose title has it
    "capital": 0.5,  # the share of its uses inside a sentence that have a capital
    "all capitals": 0,  # the share that are all capitals
    "verb": 0.1,  # how far its neighbours are those of a verb, not of a noun
    "head": 0.5,  # how often it ends a phrase
    "cue": 0.05,  # how often one of the next two words is in the title
    "usual tag": -1,
    "verb form": VerbForm.BASE,
}
_UNCOUNTED = np.array(list(COUNTED.values()), np.float32)
WORD = np.dtype(
    [
        ("key", np.uint32),  # the hash by which the lexicon knows it
        ("stem", np.uint32),  # a hash too
        ("tag", np.uint8),  # by the lists of function words, or else by its ending
        ("prior tag", np.uint8),  # by the lexicon too
        ("letters", np.uint8),
        ("known", bool),  # the lexicon has it
        ("capitalised", bool),  # Poland
        ("upper", bool),  # NATO
        ("lower", bool),
        ("has_capital", bool),  # either of the first two, or GitHub
        ("mark_before", bool),
        ("mark_after", bool),  # but not a full stop, which inside a sentence ends nothing
        ("asks", bool),  # a question mark follows
        ("comma", bool),  # a comma follows, and nothing else
        ("quote", bool),  # it has a quotation mark
        ("possessive", bool),
        ("definite", bool),  # it starts with the Arabic article
        ("plural", bool),  # it may be an English plural
        ("hedge", np.uint8),  # a `Hedge`
        ("points_back", bool),  # at the start of a sentence, to the one before
        ("rank", bool),  # senator, Dr
        ("pair", bool),  # of Chinese or Japanese characters
        ("katakana", bool),
        ("lift in talk", np.float32),  # of the log odds that a title has its stem
        ("lift in scripts", np.float32),
        *((name, np.float32) for name in COUNTED),
    ],
    align=True,
)
_LONGEST_WORD = 40
_MARKS = "\"'“”‘’„«»‹›()[]{}<>.,;:!?¿¡…–—*_`|/\\~=^-،؛؟।。，、；：！？「」『』（）【】《》〈〉 \n"
_ANY_WORD = "any word"  # no spelling has a space inside it
_QUESTION_MARKS = frozenset("?？؟")
_QUOTES = frozenset("\"'“”‘’„«»‹›「」『』")
_COLLECTIVES = frozenset(["police", "people", "children", "men", "women", "staff", "media", "data", "crew"])
_NOT_A_WORD = re.compile(r"[<>\"|\\=\[\]{}*—…\x00-\x1f]|//|--|\.\.")
_ENGLISH_ENDINGS = {"ly": Tag.ADVERB, "ed": Tag.PARTICIPLE, "ing": Tag.GERUND}
_SYLLABLES = "\u1100"  # scripts from here on write a whole noun in two or three signs


@dataclass(frozen=True, eq=False)
class Lexicon:
    """One language's words; most languages have none.

    `table` has a row of COUNTED per sorted hash, and `lifts` one for talk and scripts per sorted stem.
    """

    language: str
    hashes: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint32))
    table: np.ndarray = field(default_factory=lambda: np.zeros((0, len(COUNTED)), np.float16))
    stems: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint32))
    lifts: np.ndarray = field(default_factory=lambda: np.zeros((0, 2), np.float16))

    def __len__(self) -> int:
        return len(self.hashes)

    def describe(self, spellings: Sequence[str]) -> np.ndarray:
        """Return a WORD per spelling, which may have punctuation around it."""
        words = _spell(spellings, self.language)
        counted = _UNCOUNTED[None].repeat(len(words), axis=0)
        if len(self):
            rows, known = _look_up(words["key"], self.hashes)
            words["known"], counted[known] = known, self.table.take(rows[known], axis=0)
        if len(self.stems):
            rows, found = _look_up(words["stem"], self.stems)
            words["lift in talk"], words["lift in scripts"] = self.lifts.take(rows, axis=0).T * found
        for name, values in zip(COUNTED, counted.T, strict=True):
            words[name] = values
        learnt = words["known"] & (words["tag"] >= Tag.ADVERB)
        words["prior tag"] = np.where(learnt, words["usual tag"], words["tag"])
        return words


def _look_up(wanted: np.ndarray, hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the nearest of some sorted hashes to each that is wanted, and whether it is the same."""
    nearest = np.minimum(hashes.searchsorted(wanted), len(hashes) - 1)
    return nearest, hashes[nearest] == wanted


def bare(word: str) -> str:
    """Return a word without the marks around it. An abbreviation such as U.S. keeps its last stop."""
    core = word.strip(_MARKS)
    return core + "." if core[-2:-1] == "." and core[-1].isalpha() else core


def key_of(core: str) -> str:
    """Return what the lexicon knows a bare word by."""
    return core.lower().replace("’", "'")


def hashes_of(texts: Sequence[str]) -> np.ndarray:
    return _hashes([text.encode("utf-8", "replace") for text in texts])


def _hashes(encoded: Sequence[bytes]) -> np.ndarray:
    return np.fromiter(map(crc32, encoded), np.uint32, len(encoded))


def _each(test: Callable[[str], bool], texts: Sequence[str]) -> np.ndarray:
    return np.frombuffer(bytearray(map(test, texts)), bool)


def _spell(spellings: Sequence[str], language: str) -> np.ndarray:
    """Fill in the fields of WORD that letters alone decide."""
    words = np.zeros(len(spellings), WORD)
    cores = _read_marks(words, spellings)
    _read_case(words, cores)
    words["letters"] = np.minimum(lengths(cores), 255)

    tag_of, keys = function_words(language), key_of(" ".join(cores)).split(" ")
    tags = list(map(tag_of.get, keys))
    for at in [at for at, key in enumerate(keys) if key[-2:] == "'s" and key not in tag_of]:
        keys[at], words["possessive"][at] = keys[at].removesuffix("'s"), True
        tags[at] = Tag.STOP if keys[at] in tag_of else None  # "everyone's"
    guesses = [_guess_tag(key, language) if tag is None else tag for key, tag in zip(keys, tags, strict=True)]
    words["tag"] = np.frombuffer(bytes(guesses), np.uint8)
    words["rank"] = _each(RANKS.__contains__, keys)
    words["plural"] = bytearray([key[-1:] == "s" or key in _COLLECTIVES for key in keys])
    if language == "ar":
        words["definite"] = [key.startswith(("ال", "وال", "بال", "لل")) for key in keys]
    encoded = " ".join(keys).encode("utf-8", "replace").split(b" ")
    words["key"], stems = _hashes(encoded), _stem_hashes(encoded, language)
    words["stem"] = np.where(words["tag"] > Tag.NUMBER, stems, words["key"])

    if language == cjk.CJK:
        cjk.amend(words, spellings, cores)
    else:
        hedges, pointers = _hedges(language)
        words["hedge"] = np.frombuffer(bytes(map(hedges.get, stems.tolist(), repeat(0))), np.uint8)
        words["points_back"] = _each(pointers.__contains__, keys)
    return words


def _stem_hashes(keys: list[bytes], language: str) -> np.ndarray:
    """Each call makes its own stemmer, since none is safe in threads."""
    return _hashes(Stemmer(language, 0).stemWords(keys) if language in LANGUAGES else keys)


@cache
def _hedges(language: str) -> tuple[dict[int, int], set[str]]:
    """Return each hedge by the hash of its stem, and the words that point back. UNKNOWN has all of them."""
    hedges, pointers = dict[int, int](), set[str]()
    for code in [language] if language in LANGUAGES else LANGUAGES:
        for name in ("SOURCE", "ALLEGATION", "CONDITION", "NEGATION", "DENIAL"):
            stems = _stem_hashes(listed(code, name).encode().split(), language)
            hedges |= dict.fromkeys(stems.tolist(), getattr(Hedge, name))
        pointers.update(listed(code, "POINTER").split())
    return hedges, pointers


def _read_case(words: np.ndarray, cores: Sequence[str]) -> None:
    words["lower"], words["upper"] = _each(str.islower, cores), _each(str.isupper, cores)
    others = np.flatnonzero(~words["lower"] & ~words["upper"]).tolist()
    words["has_capital"][others] = [cores[at] != cores[at].lower() for at in others]
    words["capitalised"][others] = [cores[at][1:].islower() for at in others]
    words["capitalised"] &= words["has_capital"]
    words["has_capital"] |= words["upper"]


def _read_marks(words: np.ndarray, spellings: Sequence[str]) -> list[str]:
    """Note the marks around each word, and return the words without them."""
    cores = [word if word.isalnum() else bare(word) for word in spellings]
    shapes = map(str.replace, spellings, cores, repeat(_ANY_WORD), repeat(1))  # many words have the same few
    marks = np.frombuffer(b"".join(map(_marks_of, shapes)), bool).reshape(-1, 6).T
    words["mark_before"], words["mark_after"], words["comma"], words["asks"], words["quote"] = marks[:5]
    for at in np.flatnonzero(marks[5]).tolist():
        if cores[at].endswith(("s", "S")):  # the [farmers'] union
            words["possessive"][at], words["mark_after"][at], words["quote"][at] = True, False, False
    return cores


@lru_cache(1024)
def _marks_of(shape: str) -> bytes:
    """Return five fields of WORD, and whether the only mark is an apostrophe at the end."""
    before, _, after = shape.partition(_ANY_WORD)
    asks, quote = not _QUESTION_MARKS.isdisjoint(after), not _QUOTES.isdisjoint(before + after)
    apostrophe = after in ("'", "’") and not before
    return bytes([bool(before), after not in ("", "."), after == ",", asks, quote, apostrophe])


def _guess_tag(key: str, language: str) -> int:
    """Guess the part of speech of a word that is on no list."""
    if len(key) > _LONGEST_WORD or not (key.isascii() or language == cjk.CJK or is_spaced(key)):
        return Tag.STOP  # it may be a whole clause
    if not key.isalpha():
        if _NOT_A_WORD.search(key) or not any(map(str.isalnum, key)):
            return Tag.STOP
        if not any(map(str.isalpha, key)):
            return Tag.NUMBER
    elif language == "en":
        return _ENGLISH_ENDINGS.get(key[-2:]) or _ENGLISH_ENDINGS.get(key[-3:], Tag.NOUN)
    return Tag.PREPOSITION if language == UNKNOWN and len(key) < 4 and key < _SYLLABLES else Tag.NOUN
