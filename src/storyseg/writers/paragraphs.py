"""Sentences grouped for reading."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from storyseg.transcript import Sentence
from storyseg.writers.spelling import one_line

_PARAGRAPH_CHARACTERS = 600


def paragraphs(sentences: Sequence[Sentence]) -> Iterator[tuple[str, str]]:
    """Yield each paragraph's speaker, which is empty unless a turn starts there, and its text."""
    for speaker, turn in groupby(sentences, key=lambda sentence: sentence.speaker):
        name, texts, size = one_line(speaker or ""), [], 0
        for sentence in turn:
            texts.append(sentence.text)
            size += len(sentence.text)
            if size >= _PARAGRAPH_CHARACTERS:
                yield name, one_line(" ".join(texts))
                name, texts, size = "", [], 0
        if texts:
            yield name, one_line(" ".join(texts))
