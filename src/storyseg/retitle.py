"""Naming the stories of a saved result again, around what a person typed."""

import logging
from dataclasses import replace

from storyseg.errors import InputError, LlmError, about
from storyseg.llm.settings import LlmSettings
from storyseg.readers.edits import opening_words, untracked, with_changes
from storyseg.readers.stories import Stories, read_stories
from storyseg.segmenter import Segmenter
from storyseg.story import HEADING, Editable, Result, Story
from storyseg.titles.titler import Titler

log = logging.getLogger(__name__)


def title(
    stories: Stories,
    *,
    titles: str | Titler = "quick",
    summaries: bool = False,
    discard_edits: bool = False,
    llm: LlmSettings | None = None,
    encoding: str | None = None,
) -> Result:
    """Name saved stories again. No boundary moves, and whatever a person typed stays.

    Args:
        stories: A result, or the path of a JSON result. The file is not changed.
        titles: The titler, as for `Segmenter`.
        summaries: Also give each story a new summary. Otherwise those that still hold stay.
        discard_edits: Also replace the titles, keywords and summaries that a person typed.
        llm: The endpoint of the language model, for `titles="llm"`.
        encoding: The encoding of the file. By default it is detected.
    """
    segmenter = Segmenter(titles=titles, summaries=summaries, discard_edits=discard_edits, llm=llm)
    name = (stories.source or "the result") if isinstance(stories, Result) else str(stories)
    return retitle(segmenter, read_stories(stories, encoding=encoding), name)


def retitle(segmenter: Segmenter, result: Result, name: str) -> Result:
    """Do the work of `title` with a titler that is already open. `name` stands for the result in messages."""
    if not any(story.text.strip() for story in result):
        raise InputError(
            f"{name}: holds chapters without their words, so there is nothing to make titles from: "
            "give a JSON result that `segment` wrote"
        )
    saved = [with_changes(story, story.checksum) if story.checksum else untracked(story) for story in result]
    guarded = [replace(story, edited=_kept_fields(story, segmenter)) for story in saved]
    _report(guarded, name)
    with about(name, LlmError):
        titled = segmenter.title(replace(result, stories=tuple(guarded)))
    stories = tuple(map(_with_own_record, titled, saved))
    return replace(result, stories=stories, edited=any(story.edited for story in stories))


def _kept_fields(story: Story, segmenter: Segmenter) -> frozenset[Editable]:
    """Return the fields to leave alone: those that a person set, or may have."""
    if not story.text.strip():
        return story.edited | HEADING
    kept = story.edited | story.unsure
    if segmenter.discard_edits:
        return kept - (HEADING if segmenter.summaries else {"title", "keywords"})
    return kept - {"title"} if not story.title.strip() or _has_placeholder(story) else kept


def _has_placeholder(story: Story) -> bool:
    """Tell whether the first release's review page made this story, and nobody named it."""
    added = "title" in story.unsure and story.confidence is None and not story.keywords
    return added and "start" in story.edited and story.title == opening_words(story)


def _with_own_record(titled: Story, saved: Story) -> Story:
    """Record as edited only what was known to be. A field that was kept out of doubt stays in doubt."""
    unsure = titled.edited & saved.unsure
    return replace(titled, edited=titled.edited & saved.edited, unsure=unsure).sealed()


def _report(stories: list[Story], name: str) -> None:
    kept = [story for story in stories if "title" in story.edited and story.sentences]
    if any("title" in story.unsure for story in kept):
        log.warning(
            "%s: does not record which titles were typed, so %d of %d stay: --discard-edits replaces them",
            *(name, len(kept), len(stories)),
        )
    elif kept:
        log.info("%s: %d of %d titles stay, as a person set or approved them", name, len(kept), len(stories))
