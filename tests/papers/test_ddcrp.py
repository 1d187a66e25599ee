import math
from itertools import product

import numpy as np
import pytest
from archive_samples import starts_found
from planted_topics import planted

from storyseg.document import Document
from storyseg.papers import bayesian
from storyseg.papers.bayesian import DdCrp
from storyseg.papers.terms import extract_terms


def test_the_sampler_reaches_the_posterior_that_enumeration_gives():
    terms = extract_terms(Document.of_texts(["cat dog", "cat cat", "elk emu", "dog elk", "emu"]))
    model = DdCrp(prior=0.4, self_link=0.6, decay=2.0, reach=2, sweeps=3000)
    opened, total = np.zeros(5), 0
    for links in product(*(range(max(i - 2, 0), i + 1) for i in range(5))):
        weight, tables = 1.0, []
        for i, link in enumerate(links):
            weight *= 0.6 if link == i else math.exp(-(i - link - 1) / 2)
            tables.append(i if link == i else tables[link])
        for table in set(tables):  # each word in turn, given the earlier ones at its table
            words = terms.ids[np.array(tables)[terms.sentences] == table].tolist()
            weight *= math.prod((words[:n].count(w) + 0.4) / (n + 1.6) for n, w in enumerate(words))
        opened += weight * (np.array(links) == np.arange(5))
        total += weight
    assert model.sample(terms)[0] == pytest.approx(opened / total, abs=0.015)


def test_a_long_input_is_sampled_in_windows_whose_edges_are_not_boundaries(monkeypatch):
    monkeypatch.setattr(bayesian, "_WINDOW", 40)
    monkeypatch.setattr(bayesian, "_MARGIN", 10)
    sentences, starts = planted(0, count=15)
    assert starts_found(DdCrp(), sentences) == starts
