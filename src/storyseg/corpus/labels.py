"""A programme's sentences, found afresh, with the reference stories laid over them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from storyseg.corpus.programme import Programme, Segment
from storyseg.text.sentences import split_sentences
from storyseg.transcript import Sentence


@dataclass(frozen=True)
class Labelled:
    sentences: Sequence[Sentence]
    starts: Sequence[int]  # each story's first sentence
    segments: Sequence[Segment]  # the reference story of each start

    @property
    def stories(self) -> list[Sequence[Sentence]]:
        return [self.sentences[start:stop] for start, stop in pairwise([*self.starts, len(self.sentences)])]


def label(programme: Programme) -> Labelled:
    """Move each reference start to the nearest sentence start; of two that meet, the later stays."""
    sentences = split_sentences(programme.transcript)
    sentence_at = sentences.nonspace_offsets
    sizes = [sum(len(cue.text.replace(" ", "")) for cue in segment.cues) for segment in programme.segments]
    middles = (sentence_at[:-1] + sentence_at[1:]) / 2
    nearest = np.searchsorted(middles, np.cumsum([0, *sizes[:-1]])).tolist()
    stories = dict(zip(nearest, programme.segments, strict=True))
    stories.pop(len(sentences), None)
    return Labelled(sentences, list(stories), list(stories.values()))
