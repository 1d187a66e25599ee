"""The part that a word plays in a phrase."""

from enum import IntEnum

import numpy as np


class Role(IntEnum):
    STOP = 0  # never in a title: fillers, greetings, words that point elsewhere, bare marks
    PRONOUN = 1  # a subject or object that a title could not explain
    PERSON = 2  # "you", "we" and "your", which may stand in a question
    ARTICLE = 3
    POSSESSIVE = 4  # and other words that open a noun phrase
    PREPOSITION = 5
    OF = 6
    TO = 7
    AND = 8
    AUXILIARY = 9
    MODAL = 10
    QUESTION = 11
    SAY = 12  # reports the clause after it
    ASIDE = 13  # such as a day of the week: a title reads on past it, and leaves it out
    ADVERB = 14
    VAGUE = 15  # a noun that names no subject
    QUANTITY = 16  # a number in words, or a like modifier
    NUMBER = 17
    # Open classes, which the lexicon assigns.
    ADJECTIVE = 18
    NOUN = 19
    GERUND = 20
    VERB = 21
    PARTICIPLE = 22  # a verb or an adjective, as its neighbours decide
    EITHER = 23  # a verb or a noun, as its neighbours decide


class Roles:
    """A set of roles that is asked about a whole array at once."""

    def __init__(self, names: str) -> None:
        self._mask = np.uint32(sum(1 << Role[name] for name in names.split()))

    def __call__(self, roles: np.ndarray) -> np.ndarray:
        return (self._mask >> roles) & 1 == 1
