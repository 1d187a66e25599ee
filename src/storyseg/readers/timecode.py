"""Broadcast timecode, which often starts a programme on the hour and not at zero."""

import logging
from collections.abc import Sequence

from storyseg.readers.assemble import assemble
from storyseg.readers.chapters.smpte import Clock
from storyseg.readers.passage import Passage, retime
from storyseg.transcript import Timecode, Transcript

log = logging.getLogger(__name__)

LEAD_IN = 30  # seconds by which a programme's first caption may come before its start
LATEST_FIRST_CAPTION = 900  # seconds past the hour


def label_seconds(label: float, frames: float, timecode: Timecode) -> float:
    """Return the real time at which the clock reads `label` seconds and some frames."""
    if timecode.fps is None:
        return label
    return (Clock.of(timecode.fps, timecode.drop_frame).frame_at(label) + frames) / float(timecode.fps)


def assemble_broadcast(
    passages: Sequence[Passage], name: str, timecode: Timecode, *, labelled: bool = True
) -> Transcript:
    """Count from the origin that the file declares, or else from the hour on which it starts.

    `labelled` says that the times were written as timecode, whose hour may not be 3,600 seconds.
    """
    clock = timecode if labelled else Timecode()
    starts = [passage.start for passage in passages if passage.start is not None and passage.text.strip()]
    if len(starts) > 1 and starts[0] < LEAD_IN and starts[1] > 3600 - LEAD_IN:
        del starts[0]  # "subtitle zero" identifies the file
    origin = timecode.origin
    if starts and not (origin and starts[len(starts) // 2] > label_seconds(origin, 0, clock)):
        hour = label_seconds(3600, 0, clock)
        hours, past = divmod(starts[0] + LEAD_IN, hour)
        origin = 3600 * hours if past < LATEST_FIRST_CAPTION else 0.0
    if zero := label_seconds(origin, 0, clock):
        first = next((at for at, passage in enumerate(passages) if (passage.start or 0) > zero - LEAD_IN), 0)
        for passage in passages[:first]:
            log.warning(
                "%s: left out '%.40s', shown before the programme", name, " ".join(passage.text.split())
            )
        # Past midnight the clock is small again.
        day = label_seconds(86400, 0, clock)
        passages = [
            retime(passage, lambda time: max(time - zero + (day if time < zero - day / 2 else 0), 0.0))
            for passage in passages[first:]
        ]
    kept = Timecode(origin, timecode.fps, timecode.drop_frame)
    return assemble(passages, name, timecode=kept if kept != Timecode() else None)
