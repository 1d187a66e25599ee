"""Whether a text is English throughout."""

from collections.abc import Sequence

from storyseg.text.words import count_words
from storyseg.transcript import Sentence

# Frequent in English, spoken or written, and rare in other languages.
_ENGLISH = frozenset(
    """the and that of to it you this with have has had are were they what but not from we he she his
    their there would which been be at by said yeah okay it's that's i'm don't think know""".split()  # noqa: SIM905
)
_SAMPLES, _SAMPLE_SENTENCES = 12, 10


def is_english(sentences: Sequence[Sentence]) -> bool:
    """Sample passages from end to end. A quotation in another language does not change the answer."""
    english = total = 0
    for start in range(0, len(sentences), max(len(sentences) // _SAMPLES, _SAMPLE_SENTENCES)):
        text = " ".join(sentence.text for sentence in sentences[start : start + _SAMPLE_SENTENCES])
        size = count_words(text)
        latin = len(text.encode(errors="replace")) < 1.2 * len(text)
        english += size * (latin and sum(map(_ENGLISH.__contains__, text.lower().split())) >= 0.06 * size)
        total += size
    return english >= 0.8 * total
