"""A CMX 3600 edit decision list, with a cut at each story."""

from fractions import Fraction
from pathlib import PurePath

from storyseg.errors import OutputError
from storyseg.readers.chapters.smpte import Clock
from storyseg.story import Result
from storyseg.transcript import Timecode
from storyseg.writers.chapters import closed_chapters_of
from storyseg.writers.spelling import one_line

MAX_EVENTS = 999


def render_edl(result: Result, fps: Fraction | None = None) -> str:
    """Use the source's timecode for both source and record. `fps` overrides the source's rate."""
    timecode = result.timecode or Timecode()
    if not (fps := fps or timecode.fps):
        raise OutputError(f"{result.source}: has no frame rate, which an EDL needs: give one, as in --fps 25")
    if len(result) > MAX_EVENTS:
        raise OutputError(f"{result.source}: has {len(result)} stories, and an EDL holds {MAX_EVENTS} events")
    clock = Clock.of(fps, timecode.drop_frame)
    origin = clock.frame_at(timecode.origin)
    lines = [
        f"TITLE: {one_line(PurePath(result.source).stem)[:70] or 'Stories'}",
        f"FCM: {'DROP FRAME' if clock.dropped else 'NON-DROP FRAME'}",
    ]
    stop = origin
    for number, (title, start, end, story) in enumerate(closed_chapters_of(result), 1):
        first = max(origin + round(start * fps / 1000), stop)
        stop = max(origin + round(end * fps / 1000), first + 1)
        if stop - origin >= clock.frames_a_day:
            raise OutputError(f"{result.source}: runs past the 24 hours that a timecode can count")
        span = f"{clock.label(first)} {clock.label(stop)}"
        lines += ["", f"{number:03}  AX       AA/V  C        {span} {span}", f"* FROM CLIP NAME: {title}"]
        if result.media:
            lines.append(f"* SOURCE FILE: {one_line(PurePath(result.media).name)}")
        lines.append(f"* KIND: {story.kind}")
        if number == 1:  # the format has no field for these, and some editors refuse a comment in the header
            lines += [f"* FRAME RATE: {fps}", f"* ORIGIN: {clock.label(origin)}"]
    return "\n".join(lines) + "\n"
