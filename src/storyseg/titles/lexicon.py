"""What is known about a word out of context: from its letters, and from counts made in training."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from zlib import crc32

import numpy as np
from Stemmer import Stemmer

from storyseg.titles import cjk
from storyseg.titles.tags import LANGUAGES, RANKS, UNKNOWN, Tag, function_words
from storyseg.vocabulary import lengths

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
}
WORD = np.dtype(
    [
        ("key", np.uint32),  # the hash by which the lexicon knows it
        ("stem", np.uint32),  # a hash too
        ("tag", np.uint8),  # by the lists of function words, or else by its ending
        ("letters", np.uint8),
        ("known", bool),  # the lexicon has it
        ("capitalised", bool),  # Poland
        ("upper", bool),  # NATO
        ("mixed", bool),  # GitHub
        ("mark_before", bool),
        ("mark_after", bool),  # but not a full stop, which inside a sentence ends nothing
        ("asks", bool),  # a question mark follows
        ("possessive", bool),
        ("rank", bool),  # senator, Dr
        ("pair", bool),  # of Chinese or Japanese characters
        ("katakana", bool),
        *((name, np.float32) for name in COUNTED),
    ],
    align=True,
)
_LONGEST_WORD = 40
_MARKS = "\"'“”‘’„«»‹›()[]{}<>.,;:!?¿¡…–—*_`|/\\~=^-،؛؟।。，、；：！？「」『』（）【】《》〈〉 \n"
_NOT_A_WORD = re.compile(r"[<>\"|\\=\[\]{}*—…\x00-\x1f]|//|--|\.\.")
_ENGLISH_ENDINGS = {"ly": Tag.ADVERB, "ed": Tag.PARTICIPLE, "ing": Tag.GERUND}
_SYLLABLES = "\u1100"  # scripts from here on write a whole noun in two or three signs


@dataclass(frozen=True, eq=False)
class Lexicon:
    """One language's words. `table` has a row of COUNTED per sorted hash; most languages have none."""

    language: str
    hashes: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint32))
    table: np.ndarray = field(default_factory=lambda: np.zeros((0, len(COUNTED)), np.float16))

    def __len__(self) -> int:
        return len(self.hashes)

    def describe(self, spellings: Sequence[str]) -> np.ndarray:
        """Return a WORD per spelling, which may have punctuation around it."""
        words = _spell(spellings, self.language)
        counted = np.tile(np.array(list(COUNTED.values()), np.float32), (len(words), 1))
        if len(self):
            nearest = np.searchsorted(self.hashes, words["key"]).clip(max=len(self) - 1)
            words["known"] = known = self.hashes[nearest] == words["key"]
            counted[known] = self.table.take(nearest[known], axis=0)
        for name, values in zip(COUNTED, counted.T, strict=True):
            words[name] = values
        return words


def bare(word: str) -> str:
    """Return a word without the marks around it. An abbreviation such as U.S. keeps its last stop."""
    core = word.strip(_MARKS)
    return core + "." if core[-2:-1] == "." and core[-1].isalpha() else core


def key_of(core: str) -> str:
    """Return what the lexicon knows a bare word by."""
    return core.lower().replace("’", "'")


def hashes_of(texts: Iterable[str]) -> np.ndarray:
    return np.array([crc32(text.encode(errors="replace")) for text in texts], np.uint32)


def _spell(spellings: Sequence[str], language: str) -> np.ndarray:
    """Fill in the fields of WORD that letters alone decide."""
    words = np.zeros(len(spellings), WORD)
    cores = [word if word.isalnum() else bare(word) for word in spellings]
    keys = list(map(key_of, cores))
    listed = function_words(language)
    words["letters"] = lengths(cores).clip(max=255)
    words["rank"] = [key in RANKS for key in keys]

    cased = np.array(
        [not core.islower() and key != core for core, key in zip(cores, keys, strict=True)], bool
    )
    words["upper"] = upper = cased & np.array([core.isupper() for core in cores], bool)
    words["capitalised"] = cased & ~upper & np.array([core[1:].islower() for core in cores], bool)
    words["mixed"] = cased & ~upper & ~words["capitalised"]

    marked = [at for at, core in enumerate(cores) if core != spellings[at]]
    marks = np.array([_read_marks(spellings[at], cores[at]) for at in marked], bool).reshape(-1, 4)
    for name, values in zip(("mark_before", "mark_after", "asks", "possessive"), marks.T, strict=True):
        words[name][marked] = values

    owners = [at for at, key in enumerate(keys) if key.endswith("'s") and key not in listed]
    tags = [listed.get(key) for key in keys]
    for at in owners:
        keys[at] = keys[at].removesuffix("'s")
        tags[at] = Tag.STOP if keys[at] in listed else None  # "everyone's"
    words["possessive"][owners] = True
    words["tag"] = [
        _guess_tag(key, language) if tag is None else tag for key, tag in zip(keys, tags, strict=True)
    ]
    if language == cjk.CJK:
        cjk.amend(words, spellings, cores)

    words["key"] = words["stem"] = hashes_of(keys)
    if language in LANGUAGES.values():
        stems = Stemmer(language, 0).stemWords([key.encode(errors="replace") for key in keys])
        words["stem"] = np.where(words["tag"] > Tag.NUMBER, list(map(crc32, stems)), words["key"])
    return words


def _read_marks(word: str, core: str) -> tuple[bool, bool, bool, bool]:
    """Tell whether a word has a mark before it, one after it, a question mark, and a plural's apostrophe."""
    before, _, after = word.partition(core) if core else ("", "", word)
    if after in ("'", "’") and core.endswith(("s", "S")) and not before:
        return False, False, False, True
    return bool(before), after not in ("", "."), "?" in after or "？" in after, False


def _guess_tag(key: str, language: str) -> Tag:
    """Guess the part of speech of a word that is on no list."""
    if len(key) > _LONGEST_WORD:
        return Tag.STOP
    if not key.isalpha():
        if _NOT_A_WORD.search(key) or not any(map(str.isalnum, key)):
            return Tag.STOP
        if not any(map(str.isalpha, key)):
            return Tag.NUMBER
    elif language == "english":
        return _ENGLISH_ENDINGS.get(key[-2:]) or _ENGLISH_ENDINGS.get(key[-3:], Tag.NOUN)
    return Tag.PREPOSITION if language == UNKNOWN and len(key) < 4 and key < _SYLLABLES else Tag.NOUN
