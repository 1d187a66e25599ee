"""The acoustic evidence for each sentence, in the three forms of Tsunoo et al. (2017), section 2.3."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from storyseg.audio.features import BANDS, FRAMES_PER_SECOND, PITCH, VOICED, VOICING, acoustic_features
from storyseg.errors import ModelError
from storyseg.models.memory import recall
from storyseg.models.sequences import Sequences
from storyseg.transcript import Recording, Sentence
from storyseg.weights.folder import ModelFolder

SOUND_ARRAYS = "sound.safetensors"
WIDTHS = {"statistics": 2 * 12 + 1 + 4 * BANDS, "sentence": BANDS + 2, "gap": BANDS + 2}  # of each fusion
GAP_FRAMES = 100  # the paper's G
LONGEST_CHUNK = 30 * FRAMES_PER_SECOND  # what comes before that is music or silence


def evidence(fusion: str, sentences: Sequence[Sentence], recording: Recording | None) -> list[np.ndarray]:
    """Return the rows that each sentence gives the network: none where there is no sound."""
    if recording is None or sentences[0].start is None:
        return [np.zeros((0, WIDTHS[fusion]), np.float32)] * len(sentences)
    return evidence_from(fusion, sentences, recall(acoustic_features, recording))


def evidence_from(fusion: str, sentences: Sequence[Sentence], frames: np.ndarray) -> list[np.ndarray]:
    """Cut the frames where each sentence ends, so that a pause belongs to the next one (section 2.4)."""
    times = np.array([(sentences[0].start or 0.0) - 1, *(sentence.end for sentence in sentences)], float)
    edges = np.clip(np.maximum.accumulate(times * FRAMES_PER_SECOND).round(), 0, len(frames)).astype(int)
    if fusion == "gap":
        return [frames[max(edge - GAP_FRAMES, 0) : edge + GAP_FRAMES] for edge in edges[:-1]]
    chunks = [frames[start:stop][-LONGEST_CHUNK:] for start, stop in pairwise(edges)]
    if fusion == "sentence":
        return chunks
    return [statistics(chunk, before) for before, chunk in pairwise([frames[:0], *chunks])]


def statistics(chunk: np.ndarray, before: np.ndarray) -> np.ndarray:
    """Return section 2.3.2's row for a sentence's frames, or no row if it has none.

    The row holds the prosody of the first second and of the whole, the jump from the pitch of the
    last voiced half second before it, and the mean and variance of the filterbanks and their deltas.
    """
    if len(chunk) < 2:
        return np.zeros((0, WIDTHS["statistics"]))
    opening, closing = _pitch(chunk)[: FRAMES_PER_SECOND // 2], _pitch(before)[-FRAMES_PER_SECOND // 2 :]
    jump = opening.mean() - closing.mean() if len(opening) and len(closing) else 0
    banks, deltas = chunk[:, :BANDS], np.gradient(chunk[:, :BANDS], axis=0)
    spectrum = np.r_[banks.mean(axis=0), banks.var(axis=0), deltas.mean(axis=0), deltas.var(axis=0)]
    return np.r_[_prosody(chunk[:FRAMES_PER_SECOND]), _prosody(chunk), jump, spectrum][None]


def _pitch(frames: np.ndarray) -> np.ndarray:
    return frames[frames[:, VOICING] >= VOICED, PITCH]


def _prosody(frames: np.ndarray) -> np.ndarray:
    """Return the mean, variance, minimum and maximum of the pauses, the voiced stretches and the pitch."""
    voiced = frames[:, VOICING] >= VOICED
    starts = np.flatnonzero(np.r_[True, voiced[1:] != voiced[:-1]])
    seconds = np.diff(starts, append=len(voiced)) / FRAMES_PER_SECOND
    samples = seconds[~voiced[starts]], seconds[voiced[starts]], _pitch(frames)
    return np.ravel([(x.mean(), x.var(), x.min(), x.max()) if len(x) else (0, 0, 0, 0) for x in samples])


@dataclass(frozen=True)
class Listener:
    """Gives a trained network its acoustic input, scaled as in training."""

    fusion: str
    mean: np.ndarray
    deviation: np.ndarray
    needs_sound: bool  # it never met a programme without

    @classmethod
    def of(cls, folder: ModelFolder) -> "Listener | None":
        if (fusion := folder.settings["fusion"]) == "none":
            return None
        arrays = folder.arrays(SOUND_ARRAYS)
        return cls(fusion, arrays["mean"], arrays["deviation"], folder.settings["needs_sound"])

    def listen(self, sentences: Sequence[Sentence], recording: Recording | None) -> Sequences:
        if self.needs_sound and (recording is None or sentences[0].start is None):
            raise ModelError("this model was never trained on text alone: give it a recording, or --audio")
        return self.scale(evidence(self.fusion, sentences, recording))

    def scale(self, rows: list[np.ndarray]) -> Sequences:
        sound = Sequences.of_arrays(rows)
        np.divide(np.subtract(sound.values, self.mean, out=sound.values), self.deviation, out=sound.values)
        return sound
