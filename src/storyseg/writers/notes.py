"""Show notes: times, titles, summaries and speakers, as plain text that can be pasted anywhere."""

import re
from dataclasses import replace

from storyseg.readers.chapters.notes import SENTENCE_ENDS, SPEAKERS
from storyseg.readers.times import CLOCK
from storyseg.speakers import Speaker
from storyseg.story import Result, Story, short_clock
from storyseg.text.printable import one_line
from storyseg.titles.summaries import with_summaries
from storyseg.writers.chapters import chapters_of
from storyseg.writers.spelling import listed, title_of

_LEAD_IN = 60  # seconds of music or silence that count as part of the first story
_LIKE_HEADING = re.compile(rf"\d{{1,3}}[.)] |\W*{CLOCK}")
_SENTENCE_END = re.compile(r"[.!?।۔؟] |[。！？]")


def render_notes(result: Result) -> str:
    """Write a paragraph per story. One that has no summary gets one from its own sentences."""
    result = listed(result)
    result = replace(result, stories=tuple(with_summaries(result.stories)))
    if result.timed:
        entries = [
            (short_clock(start // 1000 if index or start >= 1000 * _LEAD_IN else 0), title, story)
            for index, (title, start, _, story) in enumerate(chapters_of(result))
        ]
    else:
        entries = [(f"{number}.", title_of(story, number), story) for number, story in enumerate(result, 1)]
    return "\n".join(_paragraph(*entry) for entry in entries)


def _paragraph(place: str, title: str, story: Story) -> str:
    speakers = ", ".join(f"{one_line(speaker.name)} ({_share(speaker)})" for speaker in story.speakers)
    lines = [f"{place} {title}", _summary(story, title), speakers and SPEAKERS + speakers]
    return "".join(f"{line}\n" for line in lines if line)


def _summary(story: Story, title: str) -> str:
    """Leave out an opening that is the title above it, and keep the rest from being taken for a chapter."""
    summary = one_line(story.summary or "")
    if "summary" not in story.edited:
        summary = _without_opening(summary, title)
    unfinished = re.search(CLOCK, summary) and not summary.endswith(SENTENCE_ENDS)
    return f"Summary: “{summary}”" if unfinished or _LIKE_HEADING.match(summary) else summary


def _without_opening(summary: str, title: str) -> str:
    title, padded = title.rstrip(".!?。！？"), f"{summary} "
    if summary[: len(title)].casefold() != title.casefold():
        return summary
    end = _SENTENCE_END.match(padded, len(title))
    return padded[end.end() :].strip() if end else summary if len(summary) > len(title) else ""


def _share(speaker: Speaker) -> str:
    """Spell a talking time in units: a player would turn 1:20 into a link to that moment."""
    if speaker.seconds is None:
        return f"{speaker.words} word{'s' * (speaker.words != 1)}"
    minutes, seconds = divmod(max(round(speaker.seconds), 1), 60)
    return " ".join(f"{amount} {unit}" for amount, unit in ((minutes, "min"), (seconds, "s")) if amount)
