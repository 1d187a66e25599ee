"""How alike the sentences around each gap are.

Everything is derived from a band of the similarity matrix: `band[d, i]` is the cosine of sentence
`i` with sentence `i + d`, and zero past the end.
"""

import numpy as np
from numpy.lib.stride_tricks import as_strided

WINDOWS = np.array([1, 2, 3, 5, 10, 20, 40])
REACH = 2 * int(WINDOWS[-1])
NEIGHBOURS = 16
CHAIN_SPANS = (4, 15, REACH - 1)
_TRIANGLE = np.tri(REACH, dtype=np.float32)
_BLOCK = 48
_MAX_REPEATS = 20


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + 1e-6)


def vector_band(vectors: np.ndarray) -> np.ndarray:
    count, width = vectors.shape
    blocks = -(-count // _BLOCK)
    padded = np.zeros((blocks * _BLOCK + REACH, width), np.float32)
    padded[:count] = unit(vectors)
    row, item = padded.strides
    ahead = as_strided(padded, (blocks, _BLOCK + REACH, width), (_BLOCK * row, row, item))
    cosines = ahead[:, :_BLOCK] @ ahead.transpose(0, 2, 1)
    block, row, item = cosines.strides
    return as_strided(cosines, (REACH, blocks, _BLOCK), (item, block, row + item)).reshape(REACH, -1)[
        :, :count
    ]


def term_band(terms: np.ndarray, rarity: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the band of weighted word overlap, and where chains of repeated terms start and end.

    `terms` holds a padded row of term ids for each sentence. A term weighs more if it is rare in
    the language and rare in this programme.
    """
    count = len(terms)
    rows, columns = np.nonzero(terms)
    keys = np.sort(terms[rows, columns].astype(np.int64) * (count + REACH) + rows)
    keys = keys[np.diff(keys, prepend=-1) > 0]
    term, sentence = np.divmod(keys, count + REACH)  # keys of different terms lie over REACH apart
    run = np.cumsum(np.diff(term, prepend=-1) > 0) - 1
    weights = rarity[term] * np.log((count + 20) / (np.bincount(run)[run] + 1))
    weights /= np.sqrt(np.bincount(sentence, weights**2, count))[sentence] + 1e-6
    earlier, cells, products = np.arange(len(keys)), [], []
    ended = np.append(keys, np.iinfo(np.int64).max)
    for lag in range(_MAX_REPEATS):
        distance = ended[earlier + lag] - keys[earlier]
        near = distance < REACH
        earlier = earlier[near]
        cells.append(distance[near] * count + sentence[earlier])
        products.append(weights[earlier] * weights[earlier + lag])
        if not len(earlier):
            break
    band = np.bincount(np.concatenate(cells), np.concatenate(products), REACH * count)
    since, until = np.diff(keys, prepend=-REACH), np.diff(ended)
    chains = [
        np.bincount(sentence, weights**2 * chosen, count)
        for span in CHAIN_SPANS
        for chosen in (
            since <= span,
            until <= span,
            (since > 40) & (until <= span),
            (until > 40) & (since <= span),
        )
    ]
    return band.reshape(REACH, count).astype(np.float32), np.array(chains, np.float32)


def _skewed(rows: np.ndarray) -> np.ndarray:
    """Move row `d` to the right by `d`, on a canvas that is REACH wider."""
    canvas = np.zeros((len(rows), rows.shape[1] + REACH), np.float32)
    row, item = canvas.strides
    as_strided(canvas, rows.shape, (row + item, item))[:] = rows
    return canvas


def _running(rows: np.ndarray) -> np.ndarray:
    """Cumulative sums down the rows; as a product this is several times faster than `cumsum`."""
    return _TRIANGLE[: len(rows), : len(rows)] @ rows


def neighbours(band: np.ndarray) -> np.ndarray:
    """Return each sentence's cosines with those before and after it, its own left at zero."""
    near = band[: NEIGHBOURS + 1]
    return np.vstack([_skewed(near)[:0:-1, : band.shape[1]], 0 * near[:1], near[1:]])


def window_cosines(band: np.ndarray) -> np.ndarray:
    """For the gap before each sentence and each of WINDOWS, compare summed windows.

    The four groups of rows: left with right, the sentence with its left, the sentence before with
    the right, and the sentence with what follows it.
    """
    count = band.shape[1]
    band, given = np.zeros((REACH, 1 + count + REACH // 2), np.float32), band
    band[:, 1 : count + 1] = given  # sentence i is now column i + 1
    ahead = _running(band) - band[0]
    behind = _running(_skewed(band[: REACH // 2 + 1]))[:, : band.shape[1]] - band[0]
    # squares[k, e] is the squared length of the sum of the k + 1 sentences that end at column e.
    squares = _running(_skewed(2 * ahead + band[0]))

    def ending(lengths: np.ndarray, shifts: np.ndarray) -> np.ndarray:
        return np.array([squares[k - 1, s : s + count] for k, s in zip(lengths, shifts, strict=True)])

    left, right = ending(WINDOWS, 0 * WINDOWS), ending(WINDOWS, WINDOWS)
    across = (ending(2 * WINDOWS, WINDOWS) - left - right) / 2
    left, right, later = (np.sqrt(np.maximum(x, 0.25)) for x in (left, right, ending(WINDOWS, WINDOWS + 1)))
    return np.vstack(
        [
            across / (left * right),
            behind[WINDOWS, 1 : count + 1] / left,
            ahead[WINDOWS, :count] / right,
            ahead[WINDOWS, 1 : count + 1] / later,
        ]
    )
