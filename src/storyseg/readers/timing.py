"""Giving every cue a start and an end, in order, and telling speech times from display times."""

import logging
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

from storyseg.readers.times import DAY
from storyseg.transcript import Cue

log = logging.getLogger(__name__)

SECONDS_A_BYTE = 0.065  # of UTF-8 text at an ordinary pace, which holds roughly across scripts
LONGEST_CAPTION = 90  # characters: two rows


def speaking_time(text: str) -> float:
    return 0.2 + SECONDS_A_BYTE * len(text.encode(errors="replace"))


def fill_times(cues: Sequence[Cue], start: float | None = None, end: float | None = None) -> list[Cue]:
    """Share the time between known starts by length, and end an open cue when the next begins."""
    filled: list[Cue] = []
    run: list[Cue] = []  # a cue with a start, or the first, and those without one that follow it
    for cue in cues:
        if run and cue.start is not None:
            filled += _share(run, start, cue.start)
            run = []
        run.append(cue)
    return filled + _share(run, start, end) if run else filled


def _share(run: list[Cue], earliest: float | None, limit: float | None) -> list[Cue]:
    first = run[0]
    if first.start is not None and first.end is not None and first.end >= first.start:
        return [first, *_share(run[1:], first.end, limit)] if len(run) > 1 else run
    needed = [speaking_time(cue.text) for cue in run]
    total = sum(needed)
    clock = first.start if first.start is not None else earliest
    if clock is None:
        clock = max((limit or 0.0) - total, 0.0)
    # A word does not last until the next one, nor a line through a long silence.
    one_word = len(run) == 1 and first.start is not None and " " not in first.text and total < 1.5
    longest = total if one_word or limit is None else 3 * total + 3
    if len(run) == 1 and limit is not None and first.start is not None and clock <= limit <= clock + longest:
        return [Cue(first.text, clock, limit, first.speaker, first.opens)]  # the commonest case, quickly
    pace = (longest if limit is None else min(max(limit - clock, 0.0), longest)) / total
    shared = []
    for cue, time in zip(run, needed, strict=True):
        start, clock = clock, clock + pace * time
        shared.append(Cue(cue.text, round(start, 3), round(clock, 3), cue.speaker, cue.opens))
    return shared


def settle_times(cues: Sequence[Cue], name: str) -> list[Cue]:
    """Return cues that all have times, and whose starts never go back."""
    ended = not any(cue.start is None or cue.end is None or cue.end < cue.start for cue in cues)
    if not ended:
        cues = fill_times(cues)
    starts = [cue.start or 0.0 for cue in cues]
    if starts != sorted(starts):
        cues = _in_order(cues, name, may_move=ended)
    # One voice cannot overlap itself: the earlier caption merely stayed on the screen.
    return [
        cue._replace(end=after.start) if _gap(cue, after) < 0 and cue.speaker == after.speaker else cue
        for cue, after in pairwise(cues)
    ] + list(cues[-1:])


def _gap(cue: Cue, after: Cue) -> float:
    return (after.start or 0.0) - (cue.end or 0.0)


def _in_order(cues: Sequence[Cue], name: str, *, may_move: bool) -> list[Cue]:
    """Move cues that fit cleanly where their times say. Otherwise trust the order, and mend the times."""
    cues = _run_on(cues, name, only_at_midnight=True)
    moved = sorted(cues, key=attrgetter("start"))
    fit = all(_gap(*pair) > -0.1 and pair[0].start != pair[1].start for pair in pairwise(moved))
    # Guessed ends prove little, least of all where the last cues would come first, as on a clock that wraps.
    if fit and (may_move or (cues[-1].start or 0.0) > (cues[0].start or 0.0)):
        return moved
    cues = _run_on(cues, name, only_at_midnight=False)
    kept = _longest_rise([cue.start or 0.0 for cue in cues])
    if len(kept) < len(cues):
        log.info("%s: %d cues have times out of order, and keep their place", name, len(cues) - len(kept))
    mended = fill_times(
        [cue if at in kept else cue._replace(start=None, end=None) for at, cue in enumerate(cues)]
    )
    for at in reversed(range(len(mended) - 1)):  # a guessed start follows an end, which may be too late
        if (limit := mended[at + 1].start or 0.0) < (mended[at].start or 0.0):
            mended[at] = mended[at]._replace(start=limit, end=limit)
    return mended


def _run_on(cues: Sequence[Cue], name: str, *, only_at_midnight: bool) -> list[Cue]:
    """Where the clock starts again, at midnight or in joined files, count on from the cue before."""
    starts = [cue.start or 0.0 for cue in cues]
    offset, moved = 0.0, list(cues[:1])
    for at in range(1, len(cues)):
        if starts[at] < starts[at - 1] / 4:
            if DAY - 3600 < starts[at - 1] < DAY and starts[at] < 3600:
                offset += DAY
            elif not only_at_midnight and 1 < at < len(cues) - 1 and _starts_again(starts, at):
                offset = moved[-1].end or 0.0
                log.warning(
                    "%s: the clock starts again after %.0f s; later times count on from there", name, offset
                )
        moved.append(cues[at]._replace(start=starts[at] + offset, end=(cues[at].end or 0.0) + offset))
    return moved


def _starts_again(starts: Sequence[float], at: int) -> bool:
    """Say whether a fall is more than one wrong time: the times around it agree."""
    return starts[at] <= min(starts[max(at - 3, 0) : at]) and max(starts[at : at + 3]) <= starts[at - 1]


def _longest_rise(values: Sequence[float]) -> set[int]:
    """Return the places of a longest subsequence that never falls."""
    lowest: list[float] = []
    lengths = []
    for value in values:
        length = bisect_right(lowest, value)
        lowest[length : length + 1] = [value]
        lengths.append(length)
    kept, wanted = set(), len(lowest) - 1
    for at in reversed(range(len(values))):
        if lengths[at] == wanted:
            kept.add(at)
            wanted -= 1
    return kept


def follows_speech(cues: Sequence[Cue]) -> bool:
    """Say whether the gaps between these cues are real pauses.

    They are where each word has a time, and where speakers' turns have times that no caption would:
    too long for a screen, or overlapping. They are not where nearly all gaps are the same.
    """
    if len(cues) < 2 or cues[0].start is None:
        return False
    gaps = Counter(round(_gap(*pair), 2) for pair in pairwise(cues))
    commonest = max(gaps.values()) / gaps.total()
    if sum(" " not in cue.text and len(cue.text.encode()) < 16 for cue in cues) > 0.8 * len(cues):
        return commonest < 1
    named = sum(cue.speaker is not None for cue in cues) > 0.5 * len(cues)
    return (
        named and commonest < 0.7 and (min(gaps) < 0 or any(len(cue.text) > LONGEST_CAPTION for cue in cues))
    )
