"""Telling what a person changed in a story since storyseg wrote it."""

import re
from collections.abc import Set
from dataclasses import replace

from storyseg.story import EDITABLE, HEADING, Story

_PLACEHOLDER_WORDS, _PLACEHOLDER_CHARACTERS = 7, 48


def with_changes(story: Story, checksum: str, automatic: Set[str] = frozenset()) -> Story:
    """Add to `edited` the fields that differ from the checksum, but for those that the review page set.

    Where sentences were moved, times that were left follow them. A summary that nobody wrote then goes,
    as it does if it may repeat words that were corrected or struck out.
    """
    changed = changed_parts(story, checksum) - automatic
    moved = changed & {"first", "last"}
    for sentence, time in (("first", "start"), ("last", "end")):
        if sentence in moved:
            if time not in changed and story.sentences.timed:
                story = replace(story, **{time: getattr(Story.of(story.sentences), time)})
            changed = (changed | {time}) - {"text"}  # which changes with the sentences
    edited = story.edited | {name for name in EDITABLE if name in changed}
    outdated = moved or ("text" in changed and not _is_extract(story))
    stale = outdated and "summary" not in edited | story.unsure
    return replace(story, edited=edited, summary=None if stale else story.summary)


def _is_extract(story: Story) -> bool:
    """Tell whether a summary is nothing but sentences that its story has."""
    rest = story.summary or ""
    for text in sorted(story.sentences.texts, key=len, reverse=True):
        rest = rest.replace(" ".join(text.split()), "")
    return not rest.strip()


def changed_parts(story: Story, checksum: str) -> set[str]:
    """Return the keys of `Story.checksums` whose sums are not those in `checksum`."""
    sums = enumerate(story.checksums().items())
    return {name for at, (name, part) in sums if not checksum.startswith(part, at * len(part))}


def untracked(story: Story, automatic: Set[str] = frozenset()) -> Story:
    """Note that a story comes with no record of edits, so that all that is said of it may be a person's."""
    return replace(story, unsure=frozenset(name for name in HEADING - automatic if getattr(story, name)))


def opening_words(story: Story) -> str:
    """Return the placeholder that the review page gives a new story for a title."""
    words = story.sentences.texts[0].split(" ")[:_PLACEHOLDER_WORDS] if story.sentences else []
    return re.sub(r"[\s.,;:，。、]+$", "", " ".join(words)[:_PLACEHOLDER_CHARACTERS]) or "Untitled"
