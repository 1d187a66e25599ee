"""Captions that show a line again for each of its words, with that word underlined, as Whisper's can."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from storyseg.readers.passage import Passage

_UNDERLINE = re.compile(r"</?[uU]>")


def part_highlights(passages: Iterable[Passage]) -> Iterator[Passage]:
    """Cut each showing of such a line down to the word that it underlines. The text still has its tags."""
    for line, group in groupby(passages, lambda passage: _UNDERLINE.sub("", passage.text)):
        showings = list(group)
        underlined = [passage for passage in showings if passage.text != line]
        if len(showings) == 1 or not underlined:
            yield from showings
            continue
        done = 0
        for passage, after in zip(underlined, [*underlined[1:], None], strict=True):
            stop = _reach(passage)
            if stop <= done:  # the same line is said again
                done = 0
            if after is None or _reach(after) <= stop:
                stop = len(line)
            yield passage._replace(text=line[done:stop])
            done = stop


def _reach(passage: Passage) -> int:
    """Return where the underlining ends in the line without its tags."""
    return sum(map(len, _UNDERLINE.split(passage.text)[:-1]))
