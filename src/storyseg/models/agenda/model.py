"""A small network that scores each item of an agenda beside each sentence."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from storyseg.decoding.agenda import AgendaScores
from storyseg.decoding.alignment import ItemScores
from storyseg.document import Document
from storyseg.models.agenda.courtesies import find_courtesies
from storyseg.models.agenda.features import ITEM_WIDTH, PAIR_WIDTH, Programme, place_features, role_likeness
from storyseg.weights.folder import BUNDLED, ModelFolder

ARRAYS = "network.safetensors"
INSIDE_WORDS = 100  # the score for being inside an item is given for this many words
# Users' agendas differ in two ways from the chapter lists that the network has learnt from.
_ROLE_BONUS = 4.0  # they list "Other business" in earnest, and no lack of its words says otherwise
_EDGE_BONUS = 3.0  # they leave out the greeting and farewell, which a chapter list often counts in a topic
# The boundary model's own word on where a start lies, beside what the network makes of it. Chosen on dev.
_BOUNDARY_WEIGHT, _USUAL_CHANCE = 0.25, 0.05


class AgendaModel:
    """It runs the layers of `storyseg.training.agenda.Network`, an item at a time to bound the memory."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._arrays = arrays

    def score(self, titles: Sequence[str], document: Document, probabilities: np.ndarray) -> AgendaScores:
        """Score an agenda, given the chance that a story starts on each sentence."""
        programme = Programme(document, probabilities)
        sentences = self._layer("sentences", programme.sentence_features())
        places = self._layer("places", place_features(len(titles), programme.offsets[-1]))
        unlisted = np.zeros(ITEM_WIDTH, np.float32), np.zeros((1, PAIR_WIDTH), np.float32)
        outputs = np.empty((len(places), len(document), 3), np.float32)
        for row, title in enumerate([None, *titles, None]):
            item, pairs = unlisted if title is None else programme.item_features(title)
            inputs = sentences + places[row] + self._layer("items", item) + self._layer("pairs", pairs)
            hidden = self._layer("hidden", np.maximum(inputs, 0))
            outputs[row] = self._layer("outputs", np.maximum(hidden, 0))
            outputs[row, :, 0] += _ROLE_BONUS * role_likeness(item) ** 2
        scores, at_sure_starts = item_scores(outputs, programme.words), _EDGE_BONUS * probabilities[1:] ** 2
        scores.first[:, 1:] += _BOUNDARY_WEIGHT * (np.log(programme.chances[1:]) - np.log(_USUAL_CHANCE))
        scores.last[0, :-1] += at_sure_starts
        scores.first[-1, 1:] += at_sure_starts
        return AgendaScores(tuple(titles), scores, *find_courtesies(titles, programme, scores))

    def _layer(self, name: str, inputs: np.ndarray) -> np.ndarray:
        return inputs @ self._arrays[f"{name}.weight"].T + self._arrays[f"{name}.bias"]


def item_scores(outputs: np.ndarray, words: np.ndarray) -> ItemScores:
    """Read the network's outputs, which are for starting on a sentence, ending before it and holding it."""
    rows, sentences, _ = outputs.shape
    first = outputs[:, :, 0] - np.log(
        sentences / (rows - 2)
    )  # so that more places to start are no more likely
    last = np.pad(outputs[:, 1:, 1], ((0, 0), (0, 1)))
    return ItemScores(first, last, outputs[:, :, 2] * (words / INSIDE_WORDS))


@cache
def bundled_agenda_model() -> AgendaModel:
    return AgendaModel(ModelFolder.open(BUNDLED / "agenda").arrays(ARRAYS))
