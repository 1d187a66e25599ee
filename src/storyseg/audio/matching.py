"""Which words of a transcript are which recognised words, in about linear time."""

import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

Pair = tuple[int, int]

_RUN = 3  # an anchor is this many equal words
_CANDIDATES = 4  # places tried on each side of the expected one, for a run that occurs often
_NEAR, _SUPPORT = 25, 3  # an anchor counts if it is one of this many, each within so many words of the last
_LONGEST_FILL = 200


def match_words(written: Sequence[str], heard: Sequence[str]) -> list[Pair]:
    """Return index pairs of equal words, rising on both sides. Case, accents and marks do not count."""
    left_places, left = _keys(written)
    right_places, right = _keys(heard)
    anchors = _supported(_longest_chain(_candidates(left, right)))
    if not anchors and max(len(left), len(right)) > _NEAR:
        return []
    pairs: list[Pair] = []
    for (i, j), (k, m) in pairwise([(-1, -1), *anchors, (len(left), len(right))]):
        # Between anchors, and just outside the first and last, a quadratic method is affordable.
        low, high = (i + 1, j + 1), (k, m)
        if anchors and i < 0:
            low = max(k - _NEAR, 0), max(m - _NEAR, 0)
        elif anchors and k == len(left):
            high = min(k, i + _NEAR), min(m, j + _NEAR)
        pairs += _fill(left, right, low, high)
        pairs.append((k, m))
    return [(left_places[i], right_places[j]) for i, j in pairs[:-1]]


def _keys(words: Sequence[str]) -> tuple[list[int], list[str]]:
    keys = ["".join(filter(str.isalnum, unicodedata.normalize("NFKD", word.casefold()))) for word in words]
    return [index for index, key in enumerate(keys) if key], [key for key in keys if key]


def _runs(keys: list[str]) -> list[tuple[str, ...]]:
    return list(zip(*(keys[skip:] for skip in range(_RUN)), strict=False))


def _candidates(left: list[str], right: list[str]) -> Iterator[Pair]:
    """Yield places with equal runs, rising on the left and falling on the right within one left place."""
    places = defaultdict(list)
    for j, run in enumerate(_runs(right)):
        places[run].append(j)
    runs = _runs(left)
    totals, seen = Counter(runs), Counter[tuple[str, ...]]()
    for i, run in enumerate(runs):
        if found := places.get(run):
            expected = seen[run] * len(found) // totals[run]
            seen[run] += 1
            for j in reversed(found[max(expected - _CANDIDATES, 0) : expected + _CANDIDATES + 1]):
                yield i, j


def _longest_chain(candidates: Iterator[Pair]) -> list[Pair]:
    """The longest increasing subsequence, by patience sorting."""
    links: list[tuple[Pair, int]] = []
    tops: list[int] = []  # the lowest right place that ends a chain of each length
    top_links: list[int] = []
    for pair in candidates:
        size = bisect_left(tops, pair[1])
        if tops[size : size + 1] != [pair[1]]:
            links.append((pair, top_links[size - 1] if size else -1))
            tops[size : size + 1], top_links[size : size + 1] = [pair[1]], [len(links) - 1]
    chain, link = [], top_links[-1] if top_links else -1
    while link >= 0:
        pair, link = links[link]
        chain.append(pair)
    return chain[::-1]


def _supported(chain: list[Pair]) -> list[Pair]:
    """Drop lone anchors: any two long texts share phrases such as "one of the"."""
    groups: list[list[Pair]] = []
    for i, j in chain:
        if not groups or max(i - groups[-1][-1][0], j - groups[-1][-1][1]) > _NEAR:
            groups.append([])
        groups[-1].append((i, j))
    return [pair for group in groups if len(group) >= _SUPPORT for pair in group]


def _fill(left: list[str], right: list[str], low: Pair, high: Pair) -> list[Pair]:
    ours, theirs = left[low[0] : high[0]], right[low[1] : high[1]]
    if not ours or not theirs:
        return []
    if max(len(ours), len(theirs)) > _LONGEST_FILL:  # only the rest of the last anchor is certain
        return [
            (low[0] + n, low[1] + n) for n in range(_RUN - 1) if ours[n : n + 1] == theirs[n : n + 1] != []
        ]
    blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    return [(low[0] + i + n, low[1] + j + n) for i, j, size in blocks for n in range(size)]
