"""A title and keywords for each story of a programme."""

import re
from collections import Counter
from collections.abc import Sequence

from storyseg.transcript import Sentence


def name_stories(stories: Sequence[Sequence[Sentence]]) -> list[tuple[str, tuple[str, ...]]]:
    """Return each story's title and keywords."""
    names = []
    for story in stories:
        text = " ".join(sentence.text for sentence in story)
        counts = Counter(re.findall(r"\w{6,}", text.lower()))
        title = " ".join(text[:80].split()[:8]).capitalize()
        names.append((title, tuple(word for word, _ in counts.most_common(5))))
    return names
