"""An editor's timeline, and the CMX 3600 edit decision list of its clips or markers."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from storyseg.errors import InputError
from storyseg.readers.chapters import kind_of
from storyseg.readers.times import TIMECODE, TIMELINE_HOURS, Clock, parse_fps, split_timecode
from storyseg.story import Result, Story
from storyseg.transcript import Timecode

PRE_ROLL = 300  # seconds before the hour in which bars and a clock may come before a programme
LATEST_FIRST_EVENT = 900  # seconds past an hour that is not known to be the start of the timeline

_LABEL = r"\d\d[:;]\d\d[:;]\d\d[:;.,]\d\d"
_EVENT = re.compile(
    r"^\d{1,6}[ \t]++(?P<reel>.{0,200}?\S)[ \t]++(?P<track>\S++)[ \t]++(?:C|D|W\d{3}|K[BO]?)[ \t].*",
    re.MULTILINE,
)
_RECORD_TIMES = re.compile(rf"(?:{_LABEL}[ \t]++){{2}}({_LABEL})[ \t]++({_LABEL})")
_NUMBERED = re.compile(r"^\d{3,6}[ \t](?!.*\|[CM]:)", re.MULTILINE)
_MARKER = re.compile(r"\|M:(.*?)(?:\|D:(\d{1,8})\s*)?$", re.MULTILINE)  # DaVinci Resolve's
# Avid's marker, whose name follows a colour.
_LOCATOR = re.compile(rf"^\* ?LOC:[ \t]*({TIMECODE})[ \t]+[A-Z]+\b(.*)", re.MULTILINE)

Late = Literal["hour", "zero", "first"]


def required_rate(fps: Fraction | None) -> Fraction:
    if fps is None:
        raise InputError("is in timecode and does not state its frame rate: give one, as in --fps 25")
    return fps


class Timeline(NamedTuple):
    """Turns timecode into seconds of the programme."""

    clock: Clock
    fps: Fraction
    origin: float  # what the clock reads at second 0, in seconds

    @classmethod
    def of(cls, starts: Sequence[str], fps: Fraction | None, drop_frame: bool, late: Late) -> "Timeline":
        """Count from the hour in which the first of `starts` lies, or from the next if it is a pre-roll.

        `late` says what second 0 is where the first lies far into its hour: that hour still, 00:00:00, or
        the first itself, unless timelines usually start at that hour.
        """
        fps, marked = required_rate(fps), any(";" in label for label in starts)
        clock = Clock.of(fps, drop_frame or marked)
        if marked and not clock.dropped:
            raise InputError(
                f"has drop-frame timecode, so its frame rate is 29.97 or 59.94, not {float(fps):g}"
            )
        readings = [split_timecode(label) for label in starts]
        first, frames = readings[0] if max(readings)[0] - min(readings)[0] > 12 * 3600 else min(readings)
        hour, past = divmod(first, 3600)
        if 3600 - past <= PRE_ROLL and (3600 * (hour + 1), 0) in readings:
            return cls(clock, fps, 3600 * (hour + 1))
        if past >= LATEST_FIRST_EVENT and late == "zero":
            return cls(clock, fps, 0)
        if past >= LATEST_FIRST_EVENT and late == "first" and hour not in (0, *TIMELINE_HOURS):
            return cls(clock, fps, first + frames / clock.rate)
        return cls(clock, fps, 3600 * hour)

    @property
    def timecode(self) -> Timecode:
        return Timecode(float(self.origin), self.fps, bool(self.clock.dropped))

    def seconds(self, label: str, frames: int = 0) -> float:
        """Return the time of the frame that comes `frames` after `label`. It is negative in the pre-roll."""
        if not re.fullmatch(TIMECODE, label) or split_timecode(label)[1] >= self.clock.rate:
            raise InputError(f"{label!r:.40} is not a timecode at a frame rate of {float(self.fps):g}")
        early = PRE_ROLL * self.clock.rate
        count = self.clock.frame_of(label) + frames - self.clock.frame_at(self.origin)
        return round(float(((count + early) % self.clock.frames_a_day - early) / self.fps), 3)


class _Event(NamedTuple):
    reel: str
    video: bool
    start: str  # in record timecode
    end: str
    notes: str  # the lines up to the next event


def parse_edl(text: str, name: str, fps: Fraction | None) -> Result | None:
    """Return a story per clip or marker, timed by its record timecode. `fps` serves if no rate is stated."""
    if not (events := _events(text)):
        return None
    stated = _comment(text, "FRAME RATE").lower().removesuffix("fps")
    drop_frame = bool(re.search(r"^FCM:\s*DROP", text, re.MULTILINE))
    rate = parse_fps(stated, InputError) if stated else fps
    starts = [event.start for event in events]
    timeline = Timeline.of(starts, rate, drop_frame, "hour" if "|M:" in text else "first")
    if origin := _comment(text, "ORIGIN"):
        if not re.fullmatch(TIMECODE, origin):
            raise InputError(f"the origin of this EDL, {origin!r:.40}, is not a timecode")
        whole, frames = split_timecode(origin)
        timeline = timeline._replace(origin=whole + frames / timeline.clock.rate)
    # Black is a gap, and an event of no length is the clip that a dissolve leaves.
    events = [
        event
        for event in events
        if "|M:" in event.notes
        or (event.reel.upper() not in ("BL", "BLK", "BLACK") and event.start != event.end)
    ]
    stories = _without_sound_edits([(event.video, _story(event, timeline)) for event in events])
    locators = [Story(title.strip(), timeline.seconds(label)) for label, title in _LOCATOR.findall(text)]
    return Result(
        tuple(locators if len(locators) > len(stories) else stories), name, timecode=timeline.timecode
    )


def _events(text: str) -> list[_Event]:
    lines = [line for line in _EVENT.finditer(text) if "|M:" not in line[0]]
    times = [_RECORD_TIMES.search(line[0]) for line in lines]
    if not any(times):
        return []
    if not all(times) or len(_NUMBERED.findall(text)) > len(lines):
        raise InputError("an event of this EDL lacks its timecodes")
    stops = [*(line.start() for line in lines[1:]), len(text)]
    events = []
    for line, record, stop in zip(lines, filter(None, times), stops, strict=True):
        start, end = (re.sub("[.,]", ":", label) for label in record.groups())  # these mark a second field
        video = "V" in line["track"] or line["track"] == "B"
        events.append(_Event(line["reel"], video, start, end, text[line.end() : stop]))
    return events


def _story(event: _Event, timeline: Timeline) -> Story:
    start = timeline.seconds(event.start)
    if marker := _MARKER.search(event.notes):
        frames = int(marker[2] or 1)
        return Story(marker[1].strip(), start, timeline.seconds(event.start, frames) if frames > 1 else None)
    title = _comment(event.notes, "TO CLIP NAME") or _comment(event.notes, "FROM CLIP NAME")
    return Story(title, start, timeline.seconds(event.end), kind=kind_of(_comment(event.notes, "KIND")))


def _without_sound_edits(clips: Sequence[tuple[bool, Story]]) -> list[Story]:
    """Each track has its own events. The picture decides, and sound only where there is none."""
    stories: list[Story] = []
    pictures = iter(sorted((story.start or 0.0, story.end or 0.0) for video, story in clips if video))
    picture = next(pictures, None)
    for video, story in sorted(clips, key=lambda clip: (clip[1].start or 0.0, not clip[0])):
        while picture and picture[1] <= (story.start or 0.0):
            picture = next(pictures, None)
        under_picture = not video and picture and picture[0] < (story.end or 0.0)
        if not (under_picture or (stories and stories[-1].start == story.start)):
            stories.append(story)
    return stories


def _comment(text: str, key: str) -> str:
    match = re.search(r"^\*\s?" + r"\s".join(key.split()) + ":(.*)", text, re.MULTILINE)
    return match[1].strip() if match else ""
