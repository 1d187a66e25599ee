"""Figures 2 to 4 of Yu et al. (2016)."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from storyseg.papers.bands import dot_band, unit_rows
from storyseg.papers.cohesion import load_representation
from storyseg.papers.common import TOPIC_WORDS
from storyseg.papers.hmm import DnnHmm, UnigramHmm
from storyseg.story import Result
from storyseg.weights.folder import ModelFolder

SENTENCES = 100  # of the programme that is drawn
CLUSTERS, WORDS_PER_CLUSTER = 10, 4
_IMAGE: dict[str, Any] = {"cmap": "Greys", "aspect": "auto", "interpolation": "nearest", "vmin": 0}


def stories_shown(programme: Result) -> int:
    return sum(start < SENTENCES for start in programme.starts)


def draw_posteriors(dnn: ModelFolder, unigrams: ModelFolder, programme: Result) -> Figure:
    """Figure 2. A test story has no label, so it takes the cluster under whose words it is likeliest."""
    network, document, starts = DnnHmm(dnn), programme.document, programme.starts
    terms = network.terms(document[:SENTENCES])
    parts = [np.exp(rows) for _, rows in network.log_posteriors(terms)]
    posteriors = np.concatenate([np.zeros((0, len(network.log_priors))), *parts])
    topics = np.add.reduceat(UnigramHmm(unigrams).emissions(document), starts).argmax(axis=1)
    truth = np.eye(posteriors.shape[1])[topics[np.searchsorted(starts, terms.sentences, "right") - 1]]
    shown = np.sort(np.argsort(-(posteriors + truth).sum(axis=0))[:30])
    figure = Figure((7, 4.2), layout="constrained")
    panels = {"(a) DNN posteriors": posteriors, "(b) The stories' clusters": truth}
    for axes, (title, values) in zip(figure.subplots(2, sharex=True), panels.items(), strict=True):
        axes.imshow(values[:, shown].T, vmax=1, **_IMAGE)
        axes.set(title=title, ylabel="Most used topics", yticks=[])
    axes.set_xlabel("Term")
    return figure


def draw_cluster_words(unigrams: ModelFolder) -> Figure:
    """Figure 3."""
    model, tops = UnigramHmm(unigrams), unigrams.json(TOPIC_WORDS)[:CLUSTERS]
    words = list(dict.fromkeys(word for top in tops for word in top[:WORDS_PER_CLUSTER]))
    figure = Figure((7, 3), layout="constrained")
    axes = figure.subplots()
    axes.imshow(np.exp(model.table[model.index.find(words), : len(tops)].T), **_IMAGE)
    axes.set_xticks(range(len(words)), words, rotation=90, fontsize=8)
    axes.set(title="Probability of the top terms in the first clusters", ylabel="Cluster")
    return figure


def draw_dot_plots(models: Mapping[str, ModelFolder], programme: Result) -> Figure:
    """Figure 4: the cosine of each pair of sentences, under each model's representation."""
    document = programme.document[:SENTENCES]
    size, figure = len(document), Figure((9, 3.3), layout="constrained")
    rows, columns = np.indices((size, size))
    for axes, (title, folder) in zip(figure.subplots(1, len(models)), models.items(), strict=True):
        band = dot_band(unit_rows(load_representation(folder)(document)), size)
        axes.imshow(band[np.maximum(rows, columns), np.abs(rows - columns)], vmax=1, **_IMAGE)
        axes.vlines([at - 0.5 for at in programme.starts if 0 < at < size], -0.5, size - 0.5, "red", lw=0.6)
        axes.set(title=title, xlabel="Sentence")
    return figure
