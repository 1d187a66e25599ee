"""What a word is, and the table with one row per distinct spelling.

Whatever depends on a word's letters alone, such as its word pieces, stem or part of speech, is a `Column` of
the table. It is worked out once per spelling, in bulk, however many documents and steps ask for it.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count, islice
from threading import RLock
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

import numpy as np

MAX_SPELLINGS, MAX_CHARACTERS = 200_000, 4_000_000  # after which new documents get a new table
_SLOT_BITS, _KEY_BYTES = 17, 15
_FIRST_BYTES = np.array([2 ** (8 * size) - 1 for size in range(9)], np.uint64).view(np.int64)  # masks
_MIX = 0x2545F4914F6CDD1D


class LazyPattern:
    """A regular expression that is compiled at its first use: each class of Han characters takes 1 ms."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    def __getattr__(self, name: str) -> Any:
        method = getattr(re.compile(self.pattern), name)
        setattr(self, name, method)
        return method


# Scripts written without spaces: Thai, Lao, Myanmar, Khmer, kana and Han.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
WIDE_MARKS = "\u3001-\u303f\uff01-\uff0f\uff1a-\uff20"
HAS_UNSPACED = LazyPattern(f"[{UNSPACED}]")
SPOKEN = re.compile(r"[^\W_]")
WORD = LazyPattern(rf"[{UNSPACED}][{WIDE_MARKS}”’]*|[^\s{UNSPACED}]+")


def is_spaced(text: str) -> bool:
    """Tell whether spaces alone part the words of a text."""
    if text.isascii():
        return True
    if len(text) > 1000:  # the search is slow, so it is spared the ASCII characters
        codes = np.frombuffer(text.encode(errors="replace"), np.uint8)
        text = codes[codes > 127].tobytes().decode()
    return not HAS_UNSPACED.search(text)


def count_words(text: str) -> int:
    """Count the words of single-spaced text. A character of an unspaced script counts as one."""
    return text.count(" ") + 1 if is_spaced(text) else WORD.subn("", text)[1]


def locate_words(text: str) -> tuple[list[str], np.ndarray]:
    """Return the words that `count_words` counts, and the offset of each."""
    if is_spaced(text):
        words = text.split(" ")
        steps = lengths(words) + 1
        return words, steps.cumsum() - steps
    matches = list(WORD.finditer(text))
    return [match[0] for match in matches], np.array([match.start() for match in matches])


def code_points(text: str) -> np.ndarray:
    if text.isascii():
        return np.frombuffer(text.encode(), np.uint8)
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def lengths(items: Sequence[Any]) -> np.ndarray:
    return np.fromiter(map(len, items), np.int64, len(items))


def edges(sizes: np.ndarray) -> np.ndarray:
    """Return where each of some consecutive runs starts, and last where they all end."""
    bounds = np.zeros(len(sizes) + 1, np.int64)
    np.add.accumulate(sizes, dtype=np.int64, out=bounds[1:])
    return bounds


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return `range(start, start + size)` for each pair, end to end."""
    bounds = edges(sizes)
    return np.repeat(starts - bounds[:-1], sizes) + np.arange(bounds[-1])


@dataclass(frozen=True, eq=False)
class Column:
    """One value per spelling. `fill` takes new spellings, and returns an array with a row for each.

    It runs under the vocabulary's lock, so it need not be safe in threads.
    """

    fill: Callable[[list[str]], np.ndarray]


@dataclass(frozen=True, eq=False)
class ListColumn:
    """Any number of values per spelling. `fill` returns all of them end to end, and how many each has."""

    fill: Callable[[list[str]], tuple[np.ndarray, np.ndarray]]


class _Cells:
    """The storage of a column. Its arrays only grow, so one that was handed out stays right."""

    def __init__(self) -> None:
        self.filled = np.zeros(0, bool)
        self.table = np.zeros(0)  # for a ListColumn, where each row's values start and how many they are
        self.values, self.used = np.zeros(0), 0


class Vocabulary:
    """Numbers the distinct spellings, and holds their columns. It is safe in threads."""

    _shared: ClassVar["Vocabulary | None"] = None
    _lock = RLock()  # one for all tables, since they share the functions that fill their columns

    def __init__(self) -> None:
        self.spellings: list[str] = []
        self._rows: dict[str, int] = defaultdict(count().__next__)
        self._characters = 0
        # Per slot: the two halves of a spelling's key, and its row.
        self._recent = np.zeros((2**_SLOT_BITS, 3), np.int64)
        self._cells: WeakKeyDictionary[Column | ListColumn, _Cells] = WeakKeyDictionary()

    @classmethod
    def shared(cls) -> "Vocabulary":
        """Return the table that new documents use. A full one is left to those that already use it."""
        table = cls._shared
        if table is None or len(table.spellings) > MAX_SPELLINGS or table._characters > MAX_CHARACTERS:
            table = cls._shared = cls()
        return table

    def add(self, words: Sequence[str]) -> np.ndarray:
        """Return the row of each word, making one for each new spelling."""
        with self._lock:
            ids = np.fromiter(map(self._rows.__getitem__, words), np.intp, len(words))
            new = list(islice(reversed(self._rows), len(self._rows) - len(self.spellings)))
            self.spellings += reversed(new)
            self._characters += sum(map(len, new))
        return ids

    def add_text(self, text: str) -> np.ndarray:
        """Return `add(text.split(" "))` in a third of the time, as most words never become strings.

        A short word's bytes and length make a key of two integers, which is looked up in a hash table of
        recent words. Only the rest go through `add`.
        """
        data = text.encode(errors="surrogatepass") + b" " + bytes(_KEY_BYTES)
        codes = np.frombuffer(data, np.uint8)
        stops = np.flatnonzero(codes == ord(" "))
        starts = np.append(0, stops[:-1] + 1)
        sizes = stops - starts
        eight_bytes = np.ndarray(len(data) - 7, "<i8", data, strides=(1,))
        low = eight_bytes[starts] & _FIRST_BYTES.take(sizes, mode="clip")
        high = eight_bytes[starts + 8] & _FIRST_BYTES[:8].take(sizes - 8, mode="clip") | (sizes + 1) << 56
        slots = ((low + high * _MIX) * _MIX).view(np.uint64) >> (64 - _SLOT_BITS)
        with self._lock:
            known_low, known_high, ids = self._recent.take(slots.view(np.int64), axis=0).T
            missed = np.flatnonzero((known_low != low) | (known_high != high) | (sizes > _KEY_BYTES))
            letters = codes.take(ranges(starts[missed], sizes[missed] + 1))  # each word with its space
            ids[missed] = self.add(letters.tobytes().decode(errors="surrogatepass").split(" ")[:-1])
            short = missed[sizes[missed] <= _KEY_BYTES]
            self._recent[slots[short]] = np.array([low[short], high[short], ids[short]]).T
        return ids.astype(np.intp)

    def table(self, column: Column, ids: np.ndarray) -> np.ndarray:
        """Return a column by row. Only the rows in `ids` are sure to be filled."""
        with self._lock:
            cells, rows = self._missing(column, ids)
            if len(rows) or not len(cells.table):
                self._store(cells, rows, column.fill([self.spellings[row] for row in rows.tolist()]))
            return cells.table

    def lists(self, column: ListColumn, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the values of the words `ids`, end to end, and how many each word has."""
        with self._lock:
            cells, rows = self._missing(column, ids)
            if len(rows) or not len(cells.table):
                values, sizes = column.fill([self.spellings[row] for row in rows.tolist()])
                cells.values = _with_room(cells.values, cells.used + len(values), values)
                cells.values[cells.used : cells.used + len(values)] = values
                self._store(cells, rows, np.stack([cells.used + edges(sizes)[:-1], sizes], axis=1))
                cells.used += len(values)
            table, values = cells.table, cells.values
        starts, sizes = table.take(ids, axis=0).T
        return values.take(ranges(starts, sizes)), sizes

    def _missing(self, column: Column | ListColumn, ids: np.ndarray) -> tuple[_Cells, np.ndarray]:
        cells = self._cells.get(column) or self._cells.setdefault(column, _Cells())
        cells.filled = _with_room(cells.filled, len(self.spellings), cells.filled)
        return cells, np.fromiter(set(ids[~cells.filled.take(ids)].tolist()), np.intp)

    def _store(self, cells: _Cells, rows: np.ndarray, values: np.ndarray) -> None:
        cells.table = _with_room(cells.table, len(self.spellings), values)
        cells.table[rows] = values
        cells.filled[rows] = True


def _with_room(array: np.ndarray, size: int, like: np.ndarray) -> np.ndarray:
    """Return `array`, or a longer copy, with at least `size` rows such as those of `like`."""
    if len(array) >= max(size, 1):
        return array
    longer = np.zeros((2 * size + 1, *like.shape[1:]), like.dtype)
    if len(array):
        longer[: len(array)] = array
    return longer


@dataclass(frozen=True)
class Words:
    """The words of some sentences, as parted by spaces: sentence `i` has `ids[starts[i] : starts[i + 1]]`.

    A run of Chinese or Japanese characters is one spelling, which a `ListColumn` can take apart.
    """

    vocabulary: Vocabulary
    ids: np.ndarray
    starts: np.ndarray

    def get(self, column: Column) -> np.ndarray:
        """Return a column's value for each word."""
        return self.vocabulary.table(column, self.ids).take(self.ids, axis=0)

    def expand(self, column: ListColumn) -> tuple[np.ndarray, np.ndarray]:
        """Return the values of all the words, end to end, and where each sentence's start."""
        values, sizes = self.vocabulary.lists(column, self.ids)
        return values, edges(sizes)[self.starts]


def letters_of(text: str) -> str:
    """Return only the letters and digits, in lower case, by which two wordings can be compared."""
    return "".join(filter(str.isalnum, text.casefold()))
