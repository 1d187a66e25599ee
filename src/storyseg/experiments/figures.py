"""Figures 2 to 4 of Yu et al. (2016)."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from storyseg.models.bands import dot_band, unit_rows
from storyseg.models.dnn_hmm import TopicDnn
from storyseg.models.representations import load_representation
from storyseg.models.unigram_hmm import Unigrams
from storyseg.outputs import write_atomic
from storyseg.story import Result
from storyseg.training.topics.hmm import TOPIC_WORDS
from storyseg.weights.folder import ModelFolder

SENTENCES = 100  # of the programme that is drawn
CLUSTERS, WORDS_A_CLUSTER = 10, 4
_IMAGE: dict[str, Any] = {"cmap": "Greys", "aspect": "auto", "interpolation": "nearest", "vmin": 0}


def stories_shown(programme: Result) -> int:
    return sum(start < SENTENCES for start in programme.starts)


def draw_posteriors(dnn: ModelFolder, unigrams: ModelFolder, programme: Result, path: Path) -> None:
    """A test story has no label, so it is given the cluster under whose words it is likeliest."""
    network, sentences = TopicDnn(dnn), programme.document
    terms = network.encode(sentences[:SENTENCES])
    parts = [np.exp(rows) for _, rows in network.log_posteriors(terms)]
    posteriors = np.concatenate([np.zeros((0, len(network.log_priors))), *parts])
    topics = np.add.reduceat(Unigrams(unigrams)(sentences), programme.starts).argmax(axis=1)
    truth = np.eye(posteriors.shape[1])[topics[np.searchsorted(programme.starts, terms.owners, "right") - 1]]
    shown = np.sort(np.argsort(-(posteriors + truth).sum(axis=0))[:30])
    figure = Figure((7, 4.2), layout="constrained")
    panels = {"(a) DNN posteriors": posteriors, "(b) The stories' clusters": truth}
    for axes, (title, values) in zip(figure.subplots(2, sharex=True), panels.items(), strict=True):
        axes.imshow(values[:, shown].T, vmax=1, **_IMAGE)
        axes.set(title=title, ylabel="Most used topics", yticks=[])
    axes.set_xlabel("Term")
    _save(figure, path)


def draw_cluster_words(unigrams: ModelFolder, path: Path) -> None:
    model, tops = Unigrams(unigrams), unigrams.json(TOPIC_WORDS)[:CLUSTERS]
    words = list(dict.fromkeys(word for top in tops for word in top[:WORDS_A_CLUSTER]))
    figure = Figure((7, 3), layout="constrained")
    axes = figure.subplots()
    axes.imshow(np.exp(model.table[model.vocabulary.find(words), : len(tops)].T), **_IMAGE)
    axes.set_xticks(range(len(words)), words, rotation=90, fontsize=8)
    axes.set(title="Probability of the top terms in the first clusters", ylabel="Cluster")
    _save(figure, path)


def draw_dot_plots(models: Mapping[str, ModelFolder], programme: Result, path: Path) -> None:
    sentences = programme.document[:SENTENCES]
    size, figure = len(sentences), Figure((9, 3.3), layout="constrained")
    rows, columns = np.indices((size, size))
    for axes, (title, folder) in zip(figure.subplots(1, len(models)), models.items(), strict=True):
        band = dot_band(unit_rows(load_representation(folder)(sentences)), size)
        axes.imshow(band[np.maximum(rows, columns), np.abs(rows - columns)], vmax=1, **_IMAGE)
        axes.vlines([at - 0.5 for at in programme.starts if 0 < at < size], -0.5, size - 0.5, "red", lw=0.6)
        axes.set(title=title, xlabel="Sentence")
    _save(figure, path)


def _save(figure: Figure, path: Path) -> None:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=90)
    write_atomic(path, buffer.getvalue())
