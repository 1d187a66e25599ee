"""Titles that list two or three noun phrases: which go together, and how they are joined."""

from collections.abc import Callable, Sequence

import numpy as np

from storyseg.titles.tagger import Tokens
from storyseg.titles.tags import Tag

MOST_PARTS, NO_PART = 3, -1
TITLE_WORDS = 5  # of a publisher's title, for the overlap that is expected with it
_MOST_WORDS = 9
# How salient the words of an added part are, against the overlap of the list so far; chosen on dev.
_NAME, _PHRASE, _LONE_NOUN = 1.2, 1.4, 2.3


def choose_parts(
    story: np.ndarray,
    size: np.ndarray,
    salience: np.ndarray,
    terms: np.ndarray,
    name: np.ndarray,
    most: np.ndarray,
) -> np.ndarray:
    """Return a row per candidate: itself, then those that add most to its expected overlap, or NO_PART.

    Args:
        story: Each candidate's story, in rising order.
        size: Its number of words.
        salience: Their sum.
        terms: A bit for each of its terms. The parts of a list share none.
        name: Whether it is a name.
        most: The most parts of its list, which is 1 if it may not be in any.
    """
    parts = np.full((len(story), MOST_PARTS), NO_PART)
    parts[:, 0] = np.arange(len(story))
    listable = np.flatnonzero(most > 1)
    if not len(listable):
        return parts
    story, size, salience, terms = story[listable], size[listable], salience[listable], terms[listable]
    most, cost = (
        most[listable],
        size * np.where(name[listable], _NAME, np.where(size == 1, _LONE_NOUN, _PHRASE)),
    )
    start, stop = story.searchsorted(story), story.searchsorted(story, side="right")
    offered = np.minimum(start[:, None] + np.arange((stop - start).max()), stop[:, None] - 1)
    their_size, their_salience, their_terms = size[offered], salience[offered], terms[offered]
    their_cost, rows = cost[offered], np.arange(len(story))
    list_size, list_salience, list_terms = size, salience, terms
    for part in range(1, MOST_PARTS):
        gain = their_salience - their_cost * (list_salience / (list_size + TITLE_WORDS))[:, None]
        gain *= (their_terms & list_terms[:, None] == 0) & (their_size <= _MOST_WORDS - list_size[:, None])
        best = gain.argmax(axis=1)
        added, grows = offered[rows, best], gain[rows, best] > 0
        grows &= part < most
        parts[listable[grows], part] = listable[added[grows]]
        if not (grows & (part + 1 < most)).any():
            break
        list_size, list_salience = list_size + grows * size[added], list_salience + grows * salience[added]
        list_terms = list_terms | grows * terms[added]
    return parts


def over_parts(values: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """Add up the candidates' values over the parts of each list."""
    return (values[parts] * (parts != NO_PART)).sum(axis=1)


def joined(tokens: Tokens, spans: Sequence[tuple[int, int]], phrase: Callable[[int, int], str]) -> str:
    """Join two English phrases with "&", unless part of one could be read with the other.

    "Fake passports & visas" would say too much, and so would the comma in "Ann Lee, arsonist & thief".
    """
    if len(spans) == 2 and tokens.english:
        one, other = sorted(spans, key=lambda span: (not tokens.names[span[1]], span[0] == span[1]))
        for opening, closing in (one, other), (other, one):
            tags = tokens.tags[opening[0] : opening[1] + 1].tolist()
            simple = min(tags) >= Tag.VAGUE and (tags[0] == Tag.NOUN or tokens.names[opening[0]])
            if simple and Tag.AND not in tokens.tags[closing[0] : closing[1]].tolist():
                return f"{phrase(*opening)} & {phrase(*closing)}"
    return "; ".join(phrase(*span) for span in spans)
