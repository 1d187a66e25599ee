"""The kind that each training sentence is taught. Most corpora mark few kinds, so some are inferred."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from storyseg.decoding.adverts import COMMERCIAL
from storyseg.story import KINDS, Editable, Kind, Result
from storyseg.training.boundary.recipe import Recipe
from storyseg.vocabulary import lengths

UNLABELLED, DOUBTFUL = -1, -2  # most likely a story; and as likely an advert
_KIND: frozenset[Editable] = frozenset({"kind"})
_MOST_WORDS = {"commercial": 800, "teaser": 250, "other": 120}  # of a segment that is only its title's kind
_SURE, _NEAR = 4, 20  # sentences of an advert from its opener, and those that may be in it


def with_titled_kinds(programme: Result, patterns: Mapping[Kind, str]) -> Result:
    """Read kinds from titles such as "Ad break". A long segment holds more than its title says."""
    stories = []
    for story in programme:
        words = story.sentences.word_counts.sum()
        for kind, pattern in patterns.items():
            if re.search(pattern, story.title, re.IGNORECASE):
                fits = words <= _MOST_WORDS.get(kind, words)
                edited = story.edited | _KIND if fits else story.edited - _KIND
                story = replace(story, kind=kind if fits else "story", edited=edited)
        stories.append(story)
    return replace(programme, stories=tuple(stories))


def sentence_kinds(programme: Result, recipe: Recipe) -> np.ndarray:
    """Return an index of KINDS per sentence, or UNLABELLED or DOUBTFUL.

    Most adverts are unmarked. Taken for stories, they would teach that "brought to you by" opens none.
    """
    labels = [KINDS.index(story.kind) if "kind" in story.edited else UNLABELLED for story in programme]
    kinds = np.repeat(labels, lengths([story.sentences for story in programme]))
    inferred, document = np.full(len(kinds), UNLABELLED), programme.document

    def sentences_with(pattern: str) -> list[int]:
        matches = re.finditer(pattern, document.text.lower()) if pattern else ()
        return document.sentences_at(np.array([match.start() for match in matches], int)).tolist()

    openers = sentences_with(recipe.advert_opener)
    for at in sentences_with(recipe.advert_sign):
        inferred[max(at - _NEAR // 2, 0) : at + _NEAR // 2] = DOUBTFUL
    for at in openers:
        inferred[at : at + _NEAR] = DOUBTFUL
    for at in openers:
        inferred[at : at + _SURE] = COMMERCIAL
    return np.where(kinds == UNLABELLED, inferred, kinds)
