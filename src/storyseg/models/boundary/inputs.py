"""The network's inputs for one programme. Training and inference both come through here."""

import numpy as np

from storyseg.models.boundary import evidence, similarity
from storyseg.models.boundary.lexicon import Reading

VIEWS = 3
CONTEXT_WIDTH = VIEWS * 4 * len(similarity.WINDOWS) + 4 * len(similarity.CHAIN_SPANS) + 4
EVIDENCE_WIDTH = evidence.WIDTH
_CENTRING_PRIOR = 10  # sentences: the mean of a short text is its subject, which must stay


def network_inputs(reading: Reading, rarity: np.ndarray) -> dict[str, np.ndarray]:
    """Return arrays whose first axis is the sentence."""
    content = reading.vectors.astype(np.float32, copy=False)
    meaning, count = content[:, 0], len(content)
    overlap, chains = similarity.term_band(reading.terms, rarity)
    centred = meaning - meaning.sum(axis=0) / (count + _CENTRING_PRIOR)
    bands = [similarity.vector_band(meaning), similarity.vector_band(centred), overlap]
    windows = [similarity.window_cosines(band) for band in bands]
    near = [similarity.neighbours(band) for band in bands]
    for rows in (windows, near):  # overlaps are small and few: spread them out
        rows[-1] = np.sqrt(np.clip(rows[-1], 0, 1))
    from_start = np.exp(-np.arange(count, dtype=np.float32) / np.array([[1], [12]], np.float32))
    return {
        "content": content.reshape(count, -1),
        "cues": reading.cues,
        "evidence": reading.evidence,
        "context": np.vstack([*windows, chains, from_start, from_start[:, ::-1]]).T,
        "band": np.array(near).transpose(2, 1, 0),
    }
