"""A trained boundary model: sentences in, stories and their kinds out."""

import logging
from collections.abc import Sequence
from functools import cache

import numpy as np

from storyseg.decoding.choose import choose_starts
from storyseg.decoding.constraints import Constraints
from storyseg.decoding.limits import Limits
from storyseg.decoding.peaks import PeakRule
from storyseg.models.boundary.encoder import Encoder, open_tokenizer
from storyseg.models.boundary.inputs import network_inputs
from storyseg.models.boundary.language import is_english
from storyseg.models.boundary.lexicon import Lexicon
from storyseg.models.protocol import Prediction
from storyseg.story import KINDS, Kind
from storyseg.transcript import Recording, Sentence
from storyseg.weights.folder import BUNDLED, ModelFolder, opening

log = logging.getLogger(__name__)
LEXICON, TOKENIZER = "lexicon.safetensors", "tokenizer.json"
MULTILINGUAL = BUNDLED / "multilingual"
BLOCK, MARGIN = 1536, 96  # sentences: a long text is read a block at a time, with context either side
_SHORTEST_VOTE, _EVEN_VOTE = 15, 600  # words: a segment of _EVEN_VOTE is a story on a simple majority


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

    def predict(
        self, sentences: Sequence[Sentence], limits: Limits, recording: Recording | None = None
    ) -> Prediction:
        if self.english_only and not is_english(sentences):
            return _multilingual().predict(sentences, limits)
        constraints = Constraints.of(limits, sentences)
        return decide(*self.outputs(sentences), constraints, self.rule)

    def outputs(self, sentences: Sequence[Sentence]) -> tuple[np.ndarray, np.ndarray]:
        """Return each sentence's probability of starting a story, and of being of each kind."""
        starts, kinds = [], []
        size = -(-len(sentences) // -(-len(sentences) // BLOCK))
        for first in range(0, len(sentences), size):
            low = max(first - MARGIN, 0)
            with opening(self._folder.path):  # files that do not belong together fail only here
                reading = self._lexicon.read(sentences[low : first + size + MARGIN])
                inputs = network_inputs(reading, self._lexicon.arrays["rarity"])
                feed = {name: np.ascontiguousarray(array)[None] for name, array in inputs.items()}
                start, kind = self._network.run(["starts", "kinds"], feed)
            starts.append(start[0, first - low :][:size])
            kinds.append(kind[0, first - low :][:size])
        return np.concatenate(starts).clip(0, 1), np.concatenate(kinds)


def decide(
    probabilities: np.ndarray, kinds: np.ndarray, constraints: Constraints, rule: PeakRule
) -> Prediction:
    """Choose the stories that the network's outputs and the limits call for."""
    masses = rule.masses(probabilities, constraints.words)
    starts = choose_starts(rule.gains(masses, probabilities), constraints)
    confidences = rule.confidences(masses, probabilities).round(4)
    confidences[0] = confidences[constraints.marked] = 1
    return Prediction(
        starts, probabilities, confidences[starts].tolist(), story_kinds(kinds, constraints.words, starts)
    )


def story_kinds(kinds: np.ndarray, words: np.ndarray, starts: Sequence[int]) -> list[Kind]:
    """Let each story's words vote. The network leans to `story`, most of all in a short segment."""
    votes = np.add.reduceat(kinds * words[:, None], starts)
    sizes, others = votes.sum(axis=1), votes[:, 1:]
    is_story = votes[:, 0] * np.maximum(sizes, _SHORTEST_VOTE) > _EVEN_VOTE * others.sum(axis=1)
    return [KINDS[index] for index in np.where(is_story, 0, 1 + others.argmax(axis=1))]


@cache
def _multilingual() -> BoundaryModel:
    log.info("text that is not English goes to the multilingual model")
    with opening(MULTILINGUAL):
        return BoundaryModel(ModelFolder.open(MULTILINGUAL))
