"""A reference: a `Result` whose stories are known to be right.

Its document is cut at the corpus's own units, so `document.transcript` gives the cues back. A story starts
on a unit, so the edges of units would give the answer away: a model only meets sentences that were found
afresh, as `in_sentences` gives them. A title or kind that the corpus states is listed in `Story.edited`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from storyseg.document import Document, concatenate
from storyseg.story import Editable, Kind, Result, Story, slices
from storyseg.text.sentences import cut_into_sentences
from storyseg.transcript import Cue, Recording, Transcript
from storyseg.vocabulary import edges, lengths


def heading(title: str | None = None, kind: Kind | None = None) -> Story:
    """Return a story without words, with the labels that a corpus gives it."""
    labels: dict[Editable, str | None] = {"title": title, "kind": kind}
    return Story(title or "", kind=kind or "story", edited=frozenset(filter(labels.get, labels)))


def make_reference(
    stories: Iterable[tuple[Sequence[Cue], Story]], speech_times: bool = False, **fields: Any
) -> Result:
    """Return a reference of stories that are each given as cues and a heading.

    Args:
        stories: One without cues is left out.
        speech_times: Whether a gap between two cues is a real pause.
        **fields: Those of `Result`, such as `id`.
    """
    spoken = [(cues, story) for cues, story in stories if cues]
    units = Document.of_transcript(Transcript(tuple(cue for cues, _ in spoken for cue in cues), speech_times))
    starts = edges(lengths([cues for cues, _ in spoken]))[:-1]
    return Result(lay_over(units, starts.tolist(), [story for _, story in spoken]), **fields)


def lay_over(document: Document, starts: Sequence[int], stories: Iterable[Story]) -> tuple[Story, ...]:
    """Give each story the sentences from its start to the next. One that gets none is left out."""
    return tuple(
        Story.of(sentences, story.title, kind=story.kind, edited=story.edited)
        for sentences, story in zip(slices(document, starts), stories, strict=True)
        if sentences
    )


def joined(stories: Sequence[Story]) -> Result:
    """Return stories from anywhere, end to end, as one programme."""
    document = concatenate([story.sentences for story in stories])
    return Result(lay_over(document, Result(tuple(stories)).starts, stories))


def in_sentences(reference: Result) -> Result:
    """Split a reference into sentences, and move the start of each story to the nearest of them."""
    sentences = cut_into_sentences(reference.document)
    offsets = sentences.nonspace_offsets
    nearest = np.searchsorted((offsets[:-1] + offsets[1:]) / 2, _story_offsets(reference))
    return replace(reference, stories=lay_over(sentences, nearest.tolist(), reference))


def recording_of(reference: Result) -> Recording | None:
    return Recording(Path(reference.media)) if reference.media else None


def align(reference: Result) -> Result:
    """Time the words by the recording (Tsunoo et al. 2017, section 2.4), unless they follow it already."""
    recording, transcript = recording_of(reference), reference.document.transcript
    if recording is None or transcript.speech_times:
        return reference
    from storyseg.audio.settings import AsrSettings
    from storyseg.audio.speech import hear

    words = Document.of_transcript(replace(hear(recording, transcript, AsrSettings()), speech_times=True))
    starts = np.searchsorted(words.nonspace_offsets, _story_offsets(reference))
    return replace(reference, stories=lay_over(words, starts.tolist(), reference))


def _story_offsets(reference: Result) -> np.ndarray:
    return reference.document.nonspace_offsets[reference.starts]
