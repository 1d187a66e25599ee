"""A CMX 3600 edit decision list that states its frame rate, as storyseg's do."""

import re
from fractions import Fraction

from storyseg.errors import InputError
from storyseg.readers.chapters.values import kind_of
from storyseg.readers.times import Clock
from storyseg.story import Story
from storyseg.transcript import Timecode

_LABEL = r"\d\d:\d\d:\d\d[:;.]\d\d"
_EVENT = re.compile(rf"^\d{{3,6}}[ \t].{{1,60}}?({_LABEL})[ \t]+({_LABEL})[ \t]+{_LABEL}", re.MULTILINE)
_NUMBERED = re.compile(r"^\d{3,6}[ \t]", re.MULTILINE)


def parse_edl(text: str) -> tuple[list[Story], Timecode] | None:
    """Return a story an event, timed by its source timecode, and the timecode of second 0."""
    _, *parts = _EVENT.split(text)
    if not parts:
        return None
    if len(_NUMBERED.findall(text)) * 3 != len(parts):
        raise InputError("an event of this EDL lacks its timecodes")
    rate = _comment(text, "FRAME RATE")
    if not re.fullmatch(r"[1-9]\d{0,5}(/[1-9]\d{0,3}|\.\d{1,3})?", rate):
        raise InputError("this EDL does not state its frame rate: add a line such as '* FRAME RATE: 25'")
    fps = Fraction(rate)
    clock = Clock.of(fps, bool(re.search(r"^FCM: *DROP", text, re.MULTILINE)))
    zero = _comment(text, "ORIGIN") or f"{parts[0][:2]}:00:00:00"
    if not re.fullmatch(_LABEL, zero):
        raise InputError(f"the origin of this EDL, {zero!r:.40}, is not a timecode")

    def since_origin(label: str) -> float:
        return round(float((clock.frame_of(label) - clock.frame_of(zero)) % clock.frames_a_day / fps), 3)

    stories = [
        Story(
            _comment(comments, "FROM CLIP NAME"),
            since_origin(first),
            since_origin(stop),
            kind=kind_of(_comment(comments, "KIND")),
        )
        for first, stop, comments in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    ]
    origin = clock._replace(dropped=0).frame_of(zero) / clock.rate
    return stories, Timecode(origin, fps, bool(clock.dropped))


def _comment(text: str, key: str) -> str:
    match = re.search(r"^\*\s?" + r"\s".join(key.split()) + ":(.*)", text, re.MULTILINE)
    return match[1].strip() if match else ""
