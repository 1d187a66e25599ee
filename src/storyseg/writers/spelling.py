"""How times and users' text are spelt in more than one format."""

import re

from storyseg.story import Story

# Control characters, overrides of the writing direction, and what XML cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def one_line(text: str) -> str:
    """Return text that can neither start a new line nor command a terminal."""
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def title_of(story: Story, number: int) -> str:
    """Return a title that is one line, and never empty."""
    return one_line(story.title) or f"Story {number}"


def full_clock(milliseconds: int) -> str:
    """Spell a time as 01:04:05.250."""
    seconds, rest = divmod(milliseconds, 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{rest:03}"
