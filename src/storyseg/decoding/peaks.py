"""From a probability for each sentence to the stories worth proposing."""

from dataclasses import dataclass

import numpy as np

_FAINTEST_PEAK = 0.01


@dataclass(frozen=True)
class PeakRule:
    reach: float = 0.1  # a peak gathers probability from this share of the expected story length
    min_reach: int = 25  # words
    max_reach: int = 100
    caution: float = 0.5  # the threshold, as a share of the best F1 that the probabilities promise
    sure: float = 0.5  # a text is one story unless a peak is this likely,
    least: float = 2.0  # or all the peaks hold this many boundaries between them
    mass_weight: float = 0.76  # the two weights of a confidence: a least-squares fit on the dev splits
    own_weight: float = 0.2

    def masses(self, probabilities: np.ndarray, words: np.ndarray) -> np.ndarray:
        """Return the probability that a story starts at or near each peak, and what is left elsewhere.

        Peaks are taken from the highest. Each draws on its neighbours until it is certain, so
        that two sure starts close together both stay.
        """
        at = np.cumsum(words) - words
        left = probabilities.astype(float)
        left[0] = 0
        reach = np.clip(self.reach * words.sum() / (left.sum() + 1), self.min_reach, self.max_reach)
        order = np.argsort(-left, kind="stable")[: np.count_nonzero(left > _FAINTEST_PEAK)]
        lows, highs = np.searchsorted(at, at[order] - reach), np.searchsorted(at, at[order] + reach, "right")
        masses = np.zeros(len(left))
        for peak, low, high in zip(order.tolist(), lows.tolist(), highs.tolist(), strict=True):
            if (own := left.item(peak)) > _FAINTEST_PEAK:
                left[peak], near = 0, left[low:high]
                around = float(near.sum())
                masses[peak] = min(own + around, 1)
                near *= max(1 - (1 - own) / (around + 1e-9), 0.0)
        return masses + left

    def gains(self, masses: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        """Return scores that are positive at the peaks to keep.

        The F1 that can be expected is highest when all above half of it is kept (Lipton et al. 2014),
        so a programme that leaves the model unsure gets a lower threshold.
        """
        found = np.cumsum(np.sort(masses)[::-1])
        promised = (2 * found / (np.arange(1, len(found) + 1) + found[-1])).max()
        threshold = self.caution * promised if found[0] >= self.sure or found[-1] >= self.least else 1
        # The sentence's own probability breaks ties, and steers a boundary that a limit moves.
        steering = np.where(masses > threshold, 0.1 * probabilities, 0.02 * np.log(probabilities.clip(1e-6)))
        return masses - threshold + steering

    def confidences(self, masses: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        """Return the chance that a boundary chosen at each sentence is within 50 words of a true one."""
        return self.mass_weight * masses + self.own_weight * probabilities
