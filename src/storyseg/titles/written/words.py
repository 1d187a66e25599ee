"""English sentences as lists of tagged words, in the form in which a title is compared with its story."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import Stemmer

from storyseg.titles.lexicon import bare
from storyseg.titles.tagger import Tokens
from storyseg.titles.tags import Tag
from storyseg.titles.written.cues import hedge_at


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


BE = word_set("is are was were be been being got isn't aren't wasn't weren't")
NOMINAL = (Tag.NOUN, Tag.ADJECTIVE, Tag.VAGUE, Tag.NUMBER, Tag.QUANTITY)
_SPELT = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_DIGITS = {word: str(number) for number, word in enumerate(_SPELT, 1)} | {"%": "percent"}
_DIGITS |= {word: str(10 * number) for number, word in enumerate(_TENS, 2)}
_CURRENCIES = {"$": "dollar", "£": "pound", "€": "euro", "¥": "yen", "₹": "rupee"}
# Headlines are in the present tense. A stemmer leads back to it from all other pasts.
_PASTS = word_set("""
    became:become began:begin begun:begin bought:buy broke:break broken:break brought:bring built:build
    came:come caught:catch chose:choose chosen:choose drew:draw fallen:fall fell:fall fled:flee flew:fly
    fought:fight found:find gave:give given:give gone:go grew:grow grown:grow held:hold kept:keep led:lead
    left:leave lost:lose made:make met:meet paid:pay ran:run risen:rise rose:rise said:say sank:sink
    sent:send shot:shoot sold:sell sought:seek spent:spend spoke:speak stole:steal stolen:steal
    struck:strike sued:sue sues:sue taken:take told:tell took:take upheld:uphold went:go
    withdrawn:withdraw withdrew:withdraw won:win written:write wrote:write""")
_IRREGULAR = dict(pair.split(":") for pair in _PASTS)
_NATIONALITY = re.compile(r"(\w{4,}?)(?:ian|an|ese|ish|i)s?")
_PARTS = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+|%")
_POSSESSIVE = re.compile(r"['’]s?$")


class Word(NamedTuple):
    text: str  # in lower case, without the marks around it
    spelling: str  # in its own case, or empty where its place or its sentence hides that
    stems: tuple[str, ...]  # of its parts: "cease-fire" has two, as has "3,000-strong"
    colon: bool  # one follows it
    tag: int
    hedge: int
    is_name: bool
    may_be_verb: bool  # by its tag or its place
    linked: bool  # no mark stands between it and the word before

    @property
    def is_content(self) -> bool:
        return self.tag >= Tag.VAGUE and bool(self.stems)

    @property
    def is_number(self) -> bool:
        return any(stem[0].isdigit() for stem in self.stems)

    @property
    def is_possessive(self) -> bool:
        return bool(_POSSESSIVE.search(self.text))


Words = Sequence[Word]


def sentences_of(tokens: Tokens) -> list[Words]:
    """Return the words of each sentence."""
    stemmer, at = Stemmer.Stemmer("english"), np.flatnonzero(~tokens.ends)
    spellings = [tokens.spellings[row] for row in tokens.ids[at].tolist()]
    known = {text: (bare(text), stems_of(text, stemmer)) for text in set(spellings)}
    tags, linked = tokens.tags[at], tokens.linked[at]
    verbs = (tokens.may_predicate(at) & linked & (tags > Tag.NUMBER)) | np.isin(
        tags, [Tag.VERB, Tag.PARTICIPLE]
    )
    cased = tokens.cased[at]
    unknown_nouns = ~tokens.words["known"][at] & (tags == Tag.NOUN)
    names = np.where(cased, tokens.names[at] & tokens.capital[at], tokens.names[at] | unknown_nouns)
    shows_case = cased & (names | ~tokens.initial[at])
    columns = tags, tokens.words["hedge"][at], names, verbs, linked
    words = []
    for text, shown, *fields in zip(spellings, shows_case, *(each.tolist() for each in columns), strict=True):
        spelling, stems = known[text]
        words.append(Word(spelling.lower(), spelling if shown else "", stems, text.endswith(":"), *fields))
    edges = [*np.searchsorted(at, tokens.sentence_firsts).tolist(), len(at)]
    return [_with_cues(words[first:stop]) for first, stop in pairwise(edges)]


def _with_cues(sentence: Words) -> Words:
    texts = [word.text for word in sentence]
    hedges = (hedge_at(texts, at) for at in range(len(texts)))
    return [
        word._replace(hedge=hedge) if hedge else word for word, hedge in zip(sentence, hedges, strict=True)
    ]


def folded(text: str) -> str:
    """Return a word in lower case and without accents, some of which the model cannot write."""
    return "".join(
        each for each in unicodedata.normalize("NFD", text.lower()) if not unicodedata.combining(each)
    )


def stems_of(spelling: str, stemmer: Stemmer.Stemmer) -> tuple[str, ...]:
    word = _POSSESSIVE.sub("", folded(bare(spelling)))
    if not any(map(str.isdigit, word)):
        word = word.replace(".", "").replace("'", "").replace("’", "")  # U.S., O'Neill
    parts = (_DIGITS.get(part) or _IRREGULAR.get(part, part) for part in _PARTS.findall(word))
    units = [name for sign, name in _CURRENCIES.items() if sign in word]
    return tuple(stemmer.stemWords([part.replace(",", "") for part in parts] + units))


def stems_in(words: Words, countries: bool = False) -> set[str]:
    """Return the stems of the content words, and if asked those of `countries_of`."""
    stems = {stem for word in words if word.is_content for stem in word.stems}
    return stems.union(*map(countries_of, words)) if countries else stems


def countries_of(word: Word) -> list[str]:
    """Return the stems that the country of a nationality may have: "Israeli" stands for "Israel"."""
    root = word.is_name and _NATIONALITY.fullmatch(word.text)
    return [root[1] + ending for ending in ("", "a", "ia", "i")] if root else []


def has(words: Words, word: Word) -> bool:
    """Tell whether a word, or a part of it, is among some words in any form."""
    return any(stem in each.stems for each in words for stem in word.stems)
