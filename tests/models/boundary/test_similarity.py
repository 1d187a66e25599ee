import numpy as np
import pytest

from storyseg.models.boundary import similarity


def cosine(left, right):
    return left @ right / (np.linalg.norm(left) * np.linalg.norm(right) + 1e-12)


@pytest.mark.parametrize("count", [1, 2, 17, 48, 131])
def test_windows_and_neighbours_equal_brute_force(count):
    vectors = similarity.unit(np.random.default_rng(count).normal(0.3, 1, (count, 24)).astype(np.float32))
    band = similarity.vector_band(vectors)

    def total(low, high):
        return vectors[max(low, 0) : max(high, 0)].sum(axis=0)

    spans = [
        lambda i, w: ((i - w, i), (i, i + w)),
        lambda i, w: ((i - w, i), (i, i + 1)),
        lambda i, w: ((i - 1, i), (i, i + w)),
        lambda i, w: ((i, i + 1), (i + 1, i + 1 + w)),
    ]
    windows = [
        [cosine(*(total(*side) for side in span(i, w))) for i in range(count)]
        for span in spans
        for w in similarity.WINDOWS
    ]
    near = [[d != 0 and vectors[i] @ total(i + d, i + d + 1) for i in range(count)] for d in range(-16, 17)]
    np.testing.assert_allclose(similarity.window_cosines(band), windows, atol=1e-3)
    np.testing.assert_allclose(similarity.neighbours(band), near, atol=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_word_overlap_equals_dense_weighted_vectors(seed):
    random, count = np.random.default_rng(seed), 120
    terms = random.integers(0, 200, (count, 8)) * (random.random((count, 8)) < 0.7)
    rarity = random.uniform(1, 5, 200)
    present = np.zeros((count, 200))
    np.put_along_axis(present, terms, 1, axis=1)
    present[:, 0] = 0
    dense = present * rarity * np.log((count + 20) / (present.sum(axis=0) + 1))
    band, _ = similarity.term_band(terms, rarity)
    np.testing.assert_allclose(band, similarity.vector_band(dense), atol=1e-4)


def test_chains_show_where_a_term_first_and_last_recurs():
    #  sentence  0  1  2  3
    #  term      7  7  9  9
    _, chains = similarity.term_band(np.array([[7], [7], [9], [9]]), np.ones(10))
    seen_before, seen_after, opens, closes = chains[:4].round(3).tolist()
    assert seen_before == closes == [0, 1, 0, 1]
    assert seen_after == opens == [1, 0, 1, 0]
