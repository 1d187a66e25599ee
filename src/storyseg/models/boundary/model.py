"""A trained boundary model: sentences in, the chance of a start and of each kind out."""

import logging
from dataclasses import replace
from functools import cache

import numpy as np

from storyseg.decoding.adverts import with_adverts
from storyseg.decoding.decode import GapScores
from storyseg.decoding.peaks import PeakRule
from storyseg.document import Document
from storyseg.models.boundary.encoder import Encoder, open_tokenizer
from storyseg.models.boundary.inputs import network_inputs
from storyseg.models.boundary.lexicon import Lexicon
from storyseg.transcript import Opening, Recording
from storyseg.weights.folder import BUNDLED, ModelFolder, opening

log = logging.getLogger(__name__)
LEXICON, TOKENIZER = "lexicon.safetensors", "tokenizer.json"
MULTILINGUAL = BUNDLED / "multilingual"
BLOCK, MARGIN = 1536, 96  # sentences: a long text is read a block at a time, with context either side


def open_lexicon(folder: ModelFolder) -> Lexicon:
    encoder = Encoder(name) if (name := folder.settings["encoder"]) else None
    tokenizer = encoder.tokenizer if encoder else open_tokenizer(folder.path / TOKENIZER)
    return Lexicon(tokenizer, folder.arrays(LEXICON), encoder)


class BoundaryModel:
    def __init__(self, folder: ModelFolder) -> None:
        self.name = folder.path.name
        self.english_only = bool(folder.settings["english_only"])
        self.rule = PeakRule(**folder.settings["peaks"])
        self._folder, self._lexicon, self._network = folder, open_lexicon(folder), folder.network()

    def score(self, document: Document, recording: Recording | None = None) -> GapScores:
        if self.english_only and not document.language.english_throughout:
            return replace(_multilingual().score(document), model=MULTILINGUAL.name)
        probabilities, kinds = self.outputs(document)
        masses = self.rule.masses(probabilities, document.word_counts)
        if self.rule.advert:
            threshold = self.rule.advert_threshold(masses)
            masses, kinds = with_adverts(masses, kinds, document.word_counts, threshold)
        confidences = self.rule.confidences(masses, probabilities).round(4)
        confidences[0] = confidences[document.rows["opens"] == Opening.STORY] = 1
        gains = self.rule.gains(masses, probabilities, int(document.word_counts.sum()))
        return GapScores(gains, probabilities, confidences, kinds)

    def outputs(self, document: Document) -> tuple[np.ndarray, np.ndarray]:
        """Return each sentence's probability of starting a story, and of being of each kind."""
        starts, kinds = [], []
        size = -(-len(document) // -(-len(document) // BLOCK))
        for first in range(0, len(document), size):
            low = max(first - MARGIN, 0)
            with opening(self._folder.path):  # files that do not belong together fail only here
                reading = self._lexicon.read(document[low : first + size + MARGIN])
                inputs = network_inputs(reading, self._lexicon.arrays["rarity"])
                feed = {name: np.ascontiguousarray(array)[None] for name, array in inputs.items()}
                start, kind = self._network.run(["starts", "kinds"], feed)
            starts.append(start[0, first - low :][:size])
            kinds.append(kind[0, first - low :][:size])
        return np.concatenate(starts).clip(0, 1), np.concatenate(kinds)


@cache
def _multilingual() -> BoundaryModel:
    log.info("text that is not English goes to the multilingual model")
    with opening(MULTILINGUAL):
        return BoundaryModel(ModelFolder.open(MULTILINGUAL))
