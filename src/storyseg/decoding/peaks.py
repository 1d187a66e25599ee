"""From a probability for each sentence to the stories worth proposing."""

from dataclasses import dataclass

import numpy as np

_FAINTEST_PEAK = 0.01
_LONG = 3000  # words, from which a programme's length says something about its number of stories
_UNSURE, _SURE = 0.6, 0.8  # the promised F1 at which doubt is full, and at which it is gone
_ARTICLE = (300, 700, 1200, 2000)  # words: a text of the middle two lengths is most often one article
_MOST_LOWERED = 0.5  # of the threshold


@dataclass(frozen=True)
class PeakRule:
    reach: float = 0.1  # a peak gathers probability from this share of the expected story length
    min_reach: int = 25  # words
    max_reach: int = 100
    caution: float = 0.5  # the threshold, as a share of the best F1 that the probabilities promise
    sure: float = 0.5  # a text is one story unless a peak is this likely,
    least: float = 2.0  # or all the peaks hold this many boundaries between them
    article: float = 0.0  # the share by which those two are raised for a text of an article's length
    mass_weight: float = 0.76  # the weights of a confidence: a least-squares fit on the dev splits
    own_weight: float = 0.2
    doubt_weight: float = 0.0  # taken from `mass_weight` in a programme that leaves the model unsure
    mass_power: float = 1.0
    advert: float = 0.0  # see `advert_threshold`; 0 gives adverts no edges but the network's own
    steadiness: float = 0.0  # how far an unsure count of stories is moved towards the usual one, from 0 to 1
    spacing: float = 7.0  # the usual count is the square root of the words, divided by this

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

    def gains(self, masses: np.ndarray, probabilities: np.ndarray, length: int = 0) -> np.ndarray:
        """Return scores that are positive at the peaks to keep.

        The F1 that can be expected is highest when all above half of it is kept (Lipton et al. 2014),
        so a programme that leaves the model unsure gets a lower threshold. `length` is in words.
        """
        ranked = np.sort(masses)[::-1]
        promised = _promised_f1(ranked)
        raised = 1 + self.article * np.interp(length, _ARTICLE, [0, 1, 1, 0])
        is_several = ranked[0] >= raised * self.sure or ranked.sum() >= raised * self.least
        threshold = self.caution * promised if is_several else 1
        if self.steadiness and length >= _LONG and ranked[0] > threshold:
            threshold = self._steadied(threshold, ranked, self.steadiness * _doubt(promised), length)
        # The sentence's own probability breaks ties, and steers a boundary that a limit moves.
        steering = np.where(masses > threshold, 0.1 * probabilities, 0.02 * np.log(probabilities.clip(1e-6)))
        return masses - threshold + steering

    def _steadied(self, threshold: float, ranked: np.ndarray, pull: float, length: int) -> float:
        """Move the threshold so that the count of stories is nearer to what publishers give such a length.

        A `sure` peak is never given up for that, nor a faint one taken.
        """
        own, usual = np.count_nonzero(ranked > threshold) + 1, length**0.5 / self.spacing
        cuts = max(round(own ** (1 - pull) * usual**pull) - 1, 1)
        if cuts == own - 1 or cuts >= len(ranked):
            return threshold
        between = ranked[cuts - 1 : cuts + 1].mean()
        return float(np.clip(between, _MOST_LOWERED * threshold, max(self.sure, threshold)))

    def advert_threshold(self, masses: np.ndarray) -> float:
        """Return the probability from which a sentence is an advert's: `advert` in talk, and a half in news.

        The talk that models learn from leaves most of its adverts unmarked, so they are slow to call one.
        """
        return float(np.interp(_doubt(_promised_f1(np.sort(masses)[::-1])), [0, 1], [0.5, self.advert]))

    def confidences(self, masses: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        """Return the chance that a boundary chosen at each sentence is within 50 words of a true one."""
        weight = self.mass_weight - self.doubt_weight * _doubt(_promised_f1(np.sort(masses)[::-1]))
        return (weight * masses**self.mass_power + self.own_weight * probabilities).clip(0, 1)


def _promised_f1(ranked: np.ndarray) -> float:
    """Return the best F1 that can be expected of keeping the first few masses, which are in falling order."""
    found = np.cumsum(ranked)
    return float((2 * found / (np.arange(1, len(found) + 1) + found[-1])).max())


def _doubt(promised: float) -> float:
    """From 0 for a programme whose boundaries are plain, as in news, to 1 for most conversation."""
    return float(np.interp(promised, [_UNSURE, _SURE], [1, 0]))
