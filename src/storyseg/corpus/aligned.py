"""Word times for a programme that names its recording (Tsunoo et al. 2017, section 2.4)."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from storyseg.corpus.programme import Programme
from storyseg.transcript import Cue


def align(programme: Programme) -> Programme:
    """Time the words by the recording, unless there is none or the times already follow the speech."""
    if programme.recording is None or programme.speech_times:
        return programme
    from storyseg.audio.settings import AsrSettings
    from storyseg.audio.speech import hear

    cues = hear(programme.recording, programme.transcript, AsrSettings()).cues
    story_at = np.cumsum([0, *(_letters(segment.cues) for segment in programme.segments[:-1])])
    firsts = np.searchsorted(np.cumsum([0, *(_letters([cue]) for cue in cues)]), story_at).tolist()
    segments = [
        replace(segment, cues=cues[first:stop])
        for segment, (first, stop) in zip(programme.segments, pairwise([*firsts, len(cues)]), strict=True)
        if first < stop
    ]
    return replace(programme, segments=tuple(segments), speech_times=True)


def _letters(cues: Iterable[Cue]) -> int:
    return sum(len(cue.text.replace(" ", "")) for cue in cues)
