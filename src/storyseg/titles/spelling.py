"""What can be told about a word from its letters alone. This is the only work done word by word."""

import re
import struct
from collections.abc import Callable, Iterable
from functools import cache
from zlib import crc32

import numpy as np
from Stemmer import Stemmer

from storyseg.titles.function_words import LANGUAGES, RANKS, UNKNOWN, function_words
from storyseg.titles.roles import Role
from storyseg.vocabulary import LazyPattern

CHARACTERS = "characters"  # the "language" of Chinese and Japanese, which are read in pairs of characters
KANA_HAN = "\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff"
CAPITAL, UPPER, MIXED, OPENS, CLOSES, ASKS, OWNS, RANK, PAIR, KATAKANA = (1 << bit for bit in range(10))
SPELLING = np.dtype([("key", "<u4"), ("stem", "<u4"), ("flags", "<u2"), ("role", "u1"), ("size", "u1")])
LONGEST_WORD = 40

_REMEMBERED = 2**17  # words
_pack = struct.Struct("<IIHBB").pack
_MARKS = "\"'“”‘’„«»‹›()[]{}<>.,;:!?¿¡…–—*_`|/\\~=^-،؛؟।。，、；：！？「」『』（）【】《》〈〉 \n"
_NOT_A_WORD = re.compile(r"[<>\"|\\=\[\]{}*—…\x00-\x1f]|//|--|\.\.")
_PAIR = LazyPattern(f"[{KANA_HAN}]{{2}}")
_GRAMMAR_CHARACTER = LazyPattern("[的了是在和与及对将把被也都就这那我你他她们吗呢啊嗯吧\u3041-\u309f]")
_CONJUNCTIONS = tuple("并但而还又")
_CHARACTER_MARKS = (
    dict.fromkeys("“”《》「」『』", Role.ASIDE) | dict.fromkeys("·・", Role.OF) | {"、": Role.AND}
)
_ENGLISH_ENDINGS = {"ly": Role.ADVERB, "ed": Role.PARTICIPLE, "ing": Role.GERUND}
_SYLLABLES = "\u1100"  # scripts from here on write a whole noun in two or three signs


def bare(word: str) -> str:
    """Return a word without the marks around it. An abbreviation such as U.S. keeps its last stop."""
    core = word.strip(_MARKS)
    return core + "." if core[-2:-1] == "." and core[-1].isalpha() else core


def key_of(core: str) -> str:
    """Return what the lexicon knows a bare word by."""
    return core.lower().replace("’", "'")


def hash_of(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def spell(words: Iterable[str], language: str) -> np.ndarray:
    """Return a SPELLING record for each word."""
    return np.frombuffer(b"".join(map(_speller(language).__getitem__, words)), SPELLING)


class _Remembered(dict[str, bytes]):
    """A bounded cache, whose hits cost half of `lru_cache`'s since it keeps no order."""

    def __init__(self, make: Callable[[str], bytes]) -> None:
        self._make = make

    def __missing__(self, word: str) -> bytes:
        if len(self) >= _REMEMBERED:
            self.clear()
        record = self[word] = self._make(word)
        return record


@cache
def _speller(language: str) -> _Remembered:
    listed = function_words(language)
    stem = Stemmer(language, 0).stemWord if language in LANGUAGES else str

    def record(word: str) -> bytes:
        core, flags = word, 0
        if not word.isalnum():
            core = bare(word)
            flags = _mark_flags(word, core)
        key = key_of(core)
        if not core.islower() and key != core:
            flags |= UPPER if core.isupper() else CAPITAL if core[1:].islower() else MIXED
        if key in RANKS:
            flags |= RANK
        role = listed.get(key)
        if language == CHARACTERS:
            role, flags = _by_character(word, core, flags)
        elif role is None:
            if key.endswith("'s"):
                key, flags = key[:-2], flags | OWNS
            role = Role.STOP if key in listed else _open_role(key, language)
        own = hash_of(key)
        return _pack(own, hash_of(stem(key)) if role > Role.NUMBER else own, flags, role, min(len(core), 255))

    return _Remembered(record)


def _mark_flags(word: str, core: str) -> int:
    """Tell what the marks around a word mean. A full stop inside a sentence closes nothing."""
    before, _, after = word.partition(core) if core else ("", "", word)
    if after in ("'", "’") and core.endswith(("s", "S")) and not before:
        return OWNS
    asks = ASKS if "?" in after or "？" in after else 0
    return asks | (OPENS if before else 0) | (CLOSES if after not in ("", ".") else 0)


def _open_role(key: str, language: str) -> Role:
    """Guess the role of a word that is on no list."""
    if len(key) > LONGEST_WORD:
        return Role.STOP
    if not key.isalpha():
        if _NOT_A_WORD.search(key) or not any(map(str.isalnum, key)):
            return Role.STOP
        if not any(map(str.isalpha, key)):
            return Role.NUMBER
    elif language == "english":
        return _ENGLISH_ENDINGS.get(key[-2:]) or _ENGLISH_ENDINGS.get(key[-3:], Role.NOUN)
    return Role.PREPOSITION if language == UNKNOWN and len(key) < 4 and key < _SYLLABLES else Role.NOUN


def _by_character(word: str, core: str, flags: int) -> tuple[Role, int]:
    """Return the role and flags of one or two characters, a mark, or a word in another script."""
    if word in _CHARACTER_MARKS:
        return _CHARACTER_MARKS[word], 0
    if core[:1] < KANA_HAN[0] and core:
        flags &= ~(OPENS | CLOSES)  # the spaces around it are no pause
    elif _PAIR.fullmatch(core):
        katakana = sum("\u30a1" <= sign <= "\u30ff" for sign in core)
        if katakana == 1:  # the script changes between words
            return Role.PREPOSITION, flags | PAIR
        flags |= PAIR | KATAKANA if katakana else PAIR
    if core.startswith(_CONJUNCTIONS):
        return Role.AND, flags
    return Role.PREPOSITION if _GRAMMAR_CHARACTER.search(core) else _open_role(core, CHARACTERS), flags
