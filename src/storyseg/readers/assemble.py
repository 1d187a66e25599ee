"""The steps that every format shares, from its passages to a transcript."""

from collections.abc import Iterable, Sequence

from storyseg.errors import InputError
from storyseg.readers.labels import judge_file, lift_names, lift_screen_names
from storyseg.readers.passage import Passage
from storyseg.readers.repeats import drop_repeats
from storyseg.readers.speech import spoken_cues
from storyseg.readers.timing import follows_speech, settle_times
from storyseg.transcript import Cue, Timecode, Transcript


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
