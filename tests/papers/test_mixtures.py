import numpy as np
import pytest
from scipy.special import digamma

from storyseg.papers.cohesion import exp_digamma, fold_in
from storyseg.papers.terms import Bags


def test_exp_digamma():
    x = np.geomspace(0.05, 1e4, 50)
    assert exp_digamma(x) == pytest.approx(np.exp(digamma(x)), rel=1e-3)


@pytest.mark.parametrize("kind", ["plsa", "lda"])
def test_folding_in_finds_the_mixture_that_made_a_text(kind):
    topics = np.array([[0.7, 0.0], [0.3, 0.1], [0.0, 0.9]], np.float32)
    text = Bags(np.array([1, 1, 1]), np.arange(3), 1000 * topics @ [0.25, 0.75], size=2)
    assert fold_in(kind, text, topics) == pytest.approx(np.array([[0, 0], [0.25, 0.75]]), abs=2e-3)
