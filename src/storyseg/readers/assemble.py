"""The steps that every format shares, from its passages to a transcript."""

import logging
from collections.abc import Iterable, Sequence
from numbers import Real

from storyseg.errors import InputError
from storyseg.readers.labels import judge_captions, lift_names, lift_screen_names
from storyseg.readers.passage import Passage, retime
from storyseg.readers.repeats import RepeatFilter
from storyseg.readers.speech import Speech
from storyseg.readers.times import DAY, MAX_SECONDS, TIMELINE_HOURS, label_seconds
from storyseg.readers.timing import follows_speech, settle_times
from storyseg.transcript import Cue, Timecode, Transcript

log = logging.getLogger(__name__)

HOUR = 3600
LEAD_IN = 30  # seconds by which a programme's first caption may come before its start
LATEST_FIRST_CAPTION = 900  # seconds past any hour of timecode
LATEST_FIRST_SUBTITLE = 60  # seconds past a timeline's hour, where the times might also be offsets
EARLIEST_TIME_OF_DAY = 6 * HOUR  # no recording is silent for so long


def assemble(
    passages: Iterable[Passage],
    name: str,
    *,
    speech_times: bool | None = None,
    timecode: Timecode | None = None,
) -> Transcript:
    """Remove repeats and labels, and settle the times. The cues decide `speech_times` unless it is given."""
    fresh = lift_screen_names(lift_names(RepeatFilter(name).push(passages, final=True)))
    speech = Speech(judge_captions(fresh))
    cues = [cue for passage in fresh for cue in speech.push(passage)]
    return finish(cues, name, speech_times=speech_times, timecode=timecode)


def check_times(cues: Iterable[Cue], name: str) -> None:
    """Refuse a start or an end that is not a finite number of seconds."""
    for cue in cues:
        for time in (cue.start, cue.end):
            is_number = type(time) is float or (isinstance(time, Real) and not isinstance(time, bool))
            if time is not None and not (is_number and -MAX_SECONDS < time < MAX_SECONDS):
                raise InputError(f"{name}: the cue {cue.text!r:.40} has {time!r:.40} for a time in seconds")


def finish(
    cues: Sequence[Cue], name: str, *, speech_times: bool | None = None, timecode: Timecode | None = None
) -> Transcript:
    """Give every cue a start and an end, or none."""
    if not cues:
        raise InputError(f"{name}: has no spoken words, so the transcript is empty")
    check_times(cues, name)
    if all(cue.start is None for cue in cues):
        return Transcript(tuple(cue if cue.end is None else cue._replace(end=None) for cue in cues))
    cues = settle_times(cues, name)
    return Transcript(tuple(cues), follows_speech(cues) if speech_times is None else speech_times, timecode)


def assemble_timeline(
    passages: Iterable[Passage], name: str, guessed: Timecode | None = None, *, time_of_day: bool = False
) -> Transcript:
    """Assemble a file that declares no clock. `guessed` is the likely rate of its timecode, if it has any."""
    known = guessed if guessed and guessed.drop_frame else Timecode()
    return assemble_broadcast(list(passages), name, known, labelled=bool(guessed), time_of_day=time_of_day)


def assemble_broadcast(
    passages: Sequence[Passage],
    name: str,
    timecode: Timecode,
    *,
    labelled: bool = True,
    time_of_day: bool = False,
) -> Transcript:
    """Count the times from the start of the programme, which is kept as the timecode's origin.

    Args:
        passages: With the times that the file gives.
        name: What messages call the file.
        timecode: The rate and the origin, as far as the file declares them.
        labelled: The times were written as timecode, whose hour may not be 3,600 seconds.
        time_of_day: The times are known to be those of a clock on the wall.
    """
    clock = timecode if labelled else Timecode()
    starts = [passage.start for passage in passages if passage.start is not None and passage.text.strip()]
    origin = timecode.origin
    if (labelled or origin) and len(starts) > 1 and starts[0] < LEAD_IN and starts[1] > HOUR - LEAD_IN:
        del starts[0]  # "subtitle zero" identifies the file
    if starts and not (origin and starts[len(starts) // 2] > label_seconds(origin, 0, clock)):
        first = starts[0] * HOUR / label_seconds(HOUR, 0, clock)
        origin = float(int(first)) if time_of_day else _origin(first, labelled or bool(timecode.fps))
    if zero := label_seconds(origin, 0, clock):
        twelve_hours = not labelled and max(starts, default=0) < 13 * HOUR and min(starts, default=0) >= HOUR
        turn = label_seconds(DAY / 2 if twelve_hours else DAY, 0, clock)
        passages = _count_from(zero, passages, turn, zero - (turn / 2 if labelled else HOUR), name)
    kept = Timecode(origin % DAY, timecode.fps, timecode.drop_frame)
    return assemble(passages, name, timecode=kept if kept != Timecode() else None)


def _origin(first: float, labelled: bool) -> float:
    """Return the reading of the clock at the start of a programme whose first words come at `first`."""
    hours, past = divmod(first + LEAD_IN * labelled, HOUR)
    if labelled and (hours in (0, *TIMELINE_HOURS) or past < LATEST_FIRST_CAPTION):
        return hours * HOUR
    if hours in TIMELINE_HOURS and past < LATEST_FIRST_SUBTITLE:
        return hours * HOUR
    return float(int(first)) if labelled or first >= EARLIEST_TIME_OF_DAY else 0.0


def _count_from(
    zero: float, passages: Sequence[Passage], turn: float, earliest: float, name: str
) -> list[Passage]:
    """Subtract `zero` from the times. Below `earliest`, the clock has started again after `turn` seconds."""

    def elapsed(time: float) -> float:
        return max(time - zero + (turn if time < earliest else 0), 0.0)

    first = next((at for at, passage in enumerate(passages) if (passage.start or 0) > zero - LEAD_IN), 0)
    kept = []
    for at, passage in enumerate(passages):
        if at >= first or passage.start is None:
            kept.append(retime(passage, elapsed))
        elif words := " ".join(passage.text.split()):
            log.warning("%s: left out '%.40s', shown before the programme", name, words)
    return kept
