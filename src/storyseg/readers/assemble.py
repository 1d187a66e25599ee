"""The steps that every format shares, from its passages to a transcript."""

import logging
from collections.abc import Iterable, Sequence

from storyseg.errors import InputError
from storyseg.readers.labels import judge_file, lift_names, lift_screen_names
from storyseg.readers.passage import Passage, retime
from storyseg.readers.repeats import drop_repeats
from storyseg.readers.speech import spoken_cues
from storyseg.readers.times import label_seconds
from storyseg.readers.timing import follows_speech, settle_times
from storyseg.transcript import Cue, Timecode, Transcript

log = logging.getLogger(__name__)

LEAD_IN = 30  # seconds by which a programme's first caption may come before its start
LATEST_FIRST_CAPTION = 900  # seconds past the hour


def assemble(
    passages: Iterable[Passage],
    name: str,
    *,
    prose: bool = False,
    speech_times: bool | None = None,
    timecode: Timecode | None = None,
) -> Transcript:
    """Remove repeats and labels, and settle the times. The cues decide `speech_times` unless it is given."""
    fresh = lift_screen_names(lift_names(list(drop_repeats(passages, name))))
    cues = list(spoken_cues(fresh, judge_file(fresh, prose=prose), prose=prose)) if fresh else []
    return finish(cues, name, speech_times=speech_times, timecode=timecode)


def finish(
    cues: Sequence[Cue], name: str, *, speech_times: bool | None = None, timecode: Timecode | None = None
) -> Transcript:
    """Give every cue a start and an end, or none."""
    if not cues:
        raise InputError(f"{name}: has no spoken words, so the transcript is empty")
    if all(cue.start is None for cue in cues):
        return Transcript(tuple(cue if cue.end is None else cue._replace(end=None) for cue in cues))
    cues = settle_times(cues, name)
    return Transcript(tuple(cues), follows_speech(cues) if speech_times is None else speech_times, timecode)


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
