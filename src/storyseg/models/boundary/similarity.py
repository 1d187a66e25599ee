"""How alike the sentences around each gap are.

Everything is derived from a band of the similarity matrix: `band[d, i]` is the cosine of sentence
`i` with sentence `i + d`, and zero past the end.
"""

import numpy as np

WINDOWS = np.array([1, 2, 3, 5, 10, 20, 40])
REACH = 2 * int(WINDOWS[-1])
NEIGHBOURS = 16
CHAIN_SPANS = (4, 15, REACH - 1)
# The windows on the left of a gap, on its right, one sentence later, and on both sides; and where they end.
_LENGTHS = np.array([WINDOWS, WINDOWS, WINDOWS, 2 * WINDOWS])
_SHIFTS = np.array([0 * WINDOWS, WINDOWS, WINDOWS + 1, WINDOWS])
_TRIANGLE = np.tri(REACH, dtype=np.float32)
_BLOCK = 48
_MAX_REPEATS = 20


def unit(vectors: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    return np.divide(vectors, np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + 1e-6, out=out)


def vector_band(vectors: np.ndarray) -> np.ndarray:
    count, width = vectors.shape
    blocks = -(-count // _BLOCK)
    padded = np.zeros((blocks * _BLOCK + REACH, width), np.float32)
    unit(vectors, out=padded[:count])
    row, item = padded.strides
    ahead = _view(padded, (blocks, _BLOCK + REACH, width), (_BLOCK * row, row, item))
    cosines = ahead[:, :_BLOCK] @ ahead.transpose(0, 2, 1)
    block, row, item = cosines.strides
    return _view(cosines, (REACH, blocks, _BLOCK), (item, block, row + item)).reshape(REACH, -1)[:, :count]


def _view(array: np.ndarray, shape: tuple[int, ...], strides: tuple[int, ...]) -> np.ndarray:
    """As `as_strided`, but quicker, and checked against the array's bounds."""
    return np.ndarray(shape, array.dtype, array, strides=strides)


def term_band(terms: np.ndarray, rarity: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the band of weighted word overlap, and where chains of repeated terms start and end.

    `terms` holds a padded row of term ids for each sentence. A term weighs more if it is rare in
    the language and rare in this programme.
    """
    count = len(terms)
    places = np.flatnonzero(terms.astype(bool))  # several times faster than a search among integers
    keys = np.sort(terms.take(places).astype(np.int64) * (count + REACH) + places // terms.shape[1])
    keys = keys[_steps(keys, -1) > 0]
    term, sentence = np.divmod(keys, count + REACH)  # keys of different terms lie over REACH apart
    run = np.cumsum(_steps(term, -1) > 0) - 1
    weights = rarity[term] * np.log((count + 20) / (np.bincount(run) + 1))[run]
    weights /= np.sqrt(np.bincount(sentence, weights**2, count))[sentence] + 1e-6
    # Pair each use of a term with itself and with its next uses within reach.
    repeats = np.searchsorted(keys, keys + REACH) - np.arange(len(keys))
    pairs = np.flatnonzero(np.arange(_MAX_REPEATS)[:, None] < repeats)
    lag = pairs // len(keys)  # several times faster than `divmod`
    earlier = pairs - lag * len(keys)
    later = earlier + lag
    cells = (keys[later] - keys[earlier]) * count + sentence[earlier]
    band = np.bincount(cells, weights[earlier] * weights[later], REACH * count)
    since = _steps(keys, -REACH)
    until, squares = np.append(since, REACH)[1:], weights**2
    spans = np.array(CHAIN_SPANS)[:, None]
    goes_back, goes_on = since <= spans, until <= spans
    kinds = np.stack([goes_back, goes_on, (since > 40) & goes_on, (until > 40) & goes_back], axis=1)
    chains = [np.bincount(sentence, chosen, count) for span in kinds * squares for chosen in span]
    return band.reshape(REACH, count).astype(np.float32), np.array(chains, np.float32)


def _steps(values: np.ndarray, before: int) -> np.ndarray:
    """Return `np.diff(values, prepend=before)`, whose checks take longer than its work."""
    return values - np.concatenate([[before], values])[:-1]


def _skewed(rows: np.ndarray) -> np.ndarray:
    """Return a view with row `d` moved to the right by `d`. Each row must end with that many zeros."""
    height, width = rows.shape
    return rows.ravel()[:-height].reshape(height, width - 1)


def _running(rows: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """Cumulative sums down the rows; as a product this is several times faster than `cumsum`."""
    return np.matmul(_TRIANGLE[: len(rows), : len(rows)], rows, out=out)


def neighbours(band: np.ndarray) -> np.ndarray:
    """Return each sentence's cosines with those before and after it, its own left at zero."""
    count = band.shape[1]
    near = np.zeros((NEIGHBOURS + 1, count + NEIGHBOURS + 1), np.float32)
    near[1:, :count] = band[1 : NEIGHBOURS + 1]
    return np.concatenate([_skewed(near)[:0:-1, :count], near[:, :count]])


def window_cosines(band: np.ndarray) -> np.ndarray:
    """For the gap before each sentence and each of WINDOWS, compare summed windows.

    The four groups of rows: left with right, the sentence with its left, the sentence before with
    the right, and the sentence with what follows it.
    """
    count = band.shape[1]
    width = 1 + count + REACH // 2
    padded, sums = np.zeros((2, REACH, width + REACH + 1), np.float32)  # with room to be skewed
    padded[:, 1 : count + 1] = band  # sentence i is now column i + 1
    _running(padded[:, :width], out=sums[:, :width])
    sums -= padded[0]
    ahead = sums[WINDOWS]
    behind = _running(_skewed(padded[: REACH // 2 + 1]))[WINDOWS, 1 : count + 1] - band[0]
    sums *= 2
    sums += padded[0]
    # squares[k, e] is the squared length of the sum of the k + 1 sentences that end at column e.
    squares = _running(_skewed(sums))
    row, item = squares.strides
    sides = _view(squares, (REACH, REACH, count), (row, item, item))[_LENGTHS - 1, _SHIFTS]
    across = (sides[3] - sides[0] - sides[1]) / 2
    left, right, later = np.sqrt(np.maximum(sides[:3], 0.25))
    return np.concatenate(
        [across / (left * right), behind / left, ahead[:, :count] / right, ahead[:, 1 : count + 1] / later]
    )
