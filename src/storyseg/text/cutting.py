"""Cutting cues where a sentence starts, which may be inside a cue."""

from collections.abc import Iterable, Sequence

from storyseg.transcript import Cue, Opening


def ink(text: str) -> int:
    """Measure single-spaced text in a way that no split into cues or sentences changes."""
    return len(text) - text.count(" ")


def cut_cues(cues: Sequence[Cue], sizes: Iterable[int]) -> list[list[Cue]]:
    """Return a group of cues with each amount of ink, and then the rest."""
    waiting, groups = list(reversed(cues)), []
    for size in sizes:
        groups.append(group := list[Cue]())
        while size > 0 and waiting:
            cue = waiting.pop()
            if ink(cue.text) > size:
                cue, rest = _cut(cue, size)
                waiting.append(rest)
            group.append(cue)
            size -= ink(cue.text)
    return [*groups, waiting[::-1]]


def _cut(cue: Cue, size: int) -> tuple[Cue, Cue]:
    """Share the cue's time by length, as the times of sentences do."""
    at = size
    while short := size - ink(cue.text[:at]):
        at += short
    at += cue.text[at] == " "
    time = None
    if cue.start is not None and cue.end is not None:
        time = cue.start + (cue.end - cue.start) * at / len(cue.text)
    head = cue._replace(text=cue.text[:at].rstrip(" "), end=time)
    return head, cue._replace(text=cue.text[at:], start=time, opens=Opening.NOTHING)
