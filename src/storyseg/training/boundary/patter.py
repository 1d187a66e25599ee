"""What presenters say around stories, made from a config's templates and added to written text."""

import re
from collections.abc import Sequence

import numpy as np

from storyseg.corpus.reference import heading, make_reference
from storyseg.story import Result, Story
from storyseg.transcript import Cue

_FILLERS_A_TEMPLATE = 40
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+ [A-Z][a-z]+")
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "2", "3", "4", "5")
_LONGEST_TITLE = 40  # characters: a longer one is a headline, and no name for the subject


def make_fillers(templates: Sequence[str], text: str, random: np.random.Generator) -> list[Result]:
    """Return greetings or sign-offs, each `{}` filled with a name that `text` mentions."""
    names = _NAME.findall(text) or ["the newsroom"]
    lines = [
        re.sub("{}", lambda _: names[random.integers(len(names))], template)
        for template in templates
        for _ in range(_FILLERS_A_TEMPLATE)
    ]
    return [make_reference([([Cue(line)], heading(kind="other"))]) for line in lines]


def with_lead_ins(
    programme: Result, templates: Sequence[str], chance: float, random: np.random.Generator
) -> Result:
    """Start some stories as a speaker would. `{title}` and `{number}` are filled in."""

    def announced(story: Story) -> tuple[Sequence[Cue], Story]:
        cues = story.sentences.transcript.cues
        title = " ".join(story.title.split())
        usable = [line for line in templates if "{title}" not in line or 0 < len(title) <= _LONGEST_TITLE]
        if not usable or random.random() >= chance:
            return cues, story
        line = usable[random.integers(len(usable))].replace("{number}", random.choice(_NUMBERS))
        return (Cue(line.replace("{title}", title)), *cues), story

    return make_reference(map(announced, programme))
