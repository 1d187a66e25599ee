"""The one grammar of times: every way in which a file spells one, read as seconds.

| pattern       | examples                                  |
| ------------- | ----------------------------------------- |
| `CLOCK`       | `1:05`, `01:01:05,250`                    |
| `TIMECODE`    | `01:00:05:12`, drop-frame `01;00;05;12`   |
| `UNITS`       | `1m30s`, `250ms`, `PT1M30S`, `48f`        |
| `SPOKEN`      | `1 minute, 5 seconds`                     |
| `TIME_OF_DAY` | `2:31:05 PM`                              |
| `DATE_TIME`   | `2024-03-01T14:31:05Z`                    |

The patterns have no groups, so readers build theirs from them, and give what matched to `seconds`.
"""

import re
from contextlib import suppress
from datetime import UTC, datetime
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, Self

from storyseg.errors import InputError, OutputError, StorysegError
from storyseg.transcript import Timecode

DAY = 86400.0
MAX_SECONDS = 1e10  # above any clock, even one that counts from 1970
NTSC = Fraction(30000, 1001)
TIMELINE_HOURS = (1, 10)  # at which editors and broadcasters start a programme

_SPOKEN_UNITS = {
    **dict.fromkeys(("hour", "stunde", "heure", "hora"), 3600),
    **dict.fromkeys(("minute", "minuto"), 60),
    **dict.fromkeys(("second", "sekunde", "seconde", "segundo"), 1),
}
_UNIT_SECONDS = {"h": 3600, "m": 60, "min": 60, "s": 1, "sec": 1, "ms": 0.001, **_SPOKEN_UNITS}
_SPOKEN_UNIT = f"(?:{'|'.join(sorted(_SPOKEN_UNITS, key=len, reverse=True))})"
_SPOKEN_COUNT = rf"(?:1 {_SPOKEN_UNIT}|0 {_SPOKEN_UNIT}[sn]?|(?!1 )[0-9]{{1,4}} {_SPOKEN_UNIT}[sn])"
_UNIT_COUNT = r"[0-9]{1,10}(?:\.[0-9]{1,9})? ?(?:h|min|ms|m|sec|s|f)"

CLOCK = r"[0-9]{1,5}(?::[0-9]{1,2}){1,2}(?:[.,][0-9]{1,9})?"  # [hours:]minutes:seconds[.fraction]
TIMECODE = r"[0-9]{1,4}[:;][0-9]{2}[:;][0-9]{2}[:;][0-9]{1,3}(?:\.[0-9]{1,3})?"  # the fraction is subframes
UNITS = rf"(?i:(?:PT)?{_UNIT_COUNT}(?:[ :]?{_UNIT_COUNT}){{0,3}})"
SPOKEN = rf"(?i:{_SPOKEN_COUNT}(?:(?:,| and| und| et| y| e)? {_SPOKEN_COUNT}){{0,2}})"
TIME_OF_DAY = (
    r"(?:0?[1-9]|1[0-2])(?::[0-5][0-9]){1,2}(?:\.[0-9]{1,6})?[ \u00a0\u202f]?(?!Am )(?i:[ap]\.?m\b\.?)"
)
DATE_TIME = (
    r"[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?(?:Z|[+-][0-9:]{4,5})?"
)

_CLOCK = re.compile(CLOCK)
_DECIMAL = re.compile(r"[0-9]{1,9}(?:\.[0-9]{1,20})?s?")
_NUMBER = re.compile(r"([+-]?(?:[0-9]+(?:[.,][0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)( ?s)?")
_COUNT_AND_UNIT = rf"(?i)([0-9.]+) ?({_SPOKEN_UNIT}|[a-z]+)"


class Clock(NamedTuple):
    """SMPTE timecode labels and the frames that they count."""

    rate: int  # labels per second
    dropped: int  # labels skipped at the start of each minute but every tenth

    @classmethod
    def of(cls, fps: Fraction, drop_frame: bool) -> Self:
        rate = max(round(fps), 1)
        return cls(rate, rate // 15 if drop_frame and rate % 30 == 0 and rate != fps else 0)

    @property
    def frames_a_day(self) -> int:
        return self.frame_at(DAY)

    def frame_at(self, seconds: float) -> int:
        """Return the frame whose label reads as `seconds`."""
        minutes = int(seconds // 60)
        return round(seconds * self.rate) - self.dropped * (minutes - minutes // 10)

    def frame_of(self, label: str) -> int:
        whole, frames = split_timecode(label)
        return self.frame_at(whole) + frames

    def label(self, frame: int) -> str:
        frame %= self.frames_a_day
        tens, rest = divmod(frame, self.frame_at(600))
        frame += self.dropped * (9 * tens + max(rest - self.dropped, 0) // (60 * self.rate - self.dropped))
        seconds, frames = divmod(frame, self.rate)
        mark = ";" if self.dropped else ":"
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{mark}{frames:02}"


def parse_fps(text: str | float | Fraction, error: type[StorysegError] = OutputError) -> Fraction:
    """Read `25`, `30000/1001`, or `29.97`, which stands for it. Anything else raises `error`."""
    top, _, bottom = str(text).partition("/")
    try:
        rate = float(top) / float(bottom or 1)
    except (ValueError, ZeroDivisionError):
        rate = 0
    if 1 <= rate <= 100:  # a timecode has two digits for the frame
        for exact in (Fraction(round(rate)), Fraction(round(rate) * 1000, 1001)):
            if abs(exact - rate) < 0.005:
                return exact
    raise error(f"'{text}' is not a frame rate of a timecode, such as 24, 25, 29.97 or 30000/1001")


def split_timecode(label: str) -> tuple[int, int]:
    """Return the whole seconds that text matching `TIMECODE` reads as, and its frames."""
    hours, minutes, whole, frames = map(int, label.partition(".")[0].replace(";", ":").split(":"))
    return 3600 * hours + 60 * minutes + whole, frames


def label_seconds(label: float, frames: float, timecode: Timecode) -> float:
    """Return the real time at which the clock reads `label` seconds and some frames.

    Without a rate, frames count at the highest rate that is likely, so that no time is late.
    """
    if timecode.fps is None:
        return label + frames / (30 if frames < 30 else 60 if frames < 60 else 1000)
    return (Clock.of(timecode.fps, timecode.drop_frame).frame_at(label) + frames) / float(timecode.fps)


def guess_timecode(text: str) -> Timecode | None:
    """Return the likeliest rate of the timecode in a text, if it has any. Only drop-frame's `;` is sure."""
    labels = re.findall(r"[:;][0-9]{2}[:;][0-9]{2}([:;])([0-9]{2})(?![0-9])", text)
    if not labels:
        return None
    highest = max(int(frames) for _, frames in labels)
    if any(mark == ";" for mark, _ in labels):
        return Timecode(0.0, NTSC if highest < 30 else 2 * NTSC, True)
    return Timecode(0.0, Fraction(next(rate for rate in (25, 30, 50, 60, 100) if highest < rate)))


def clock_seconds(clock: str) -> float:
    """Read text that is known to match `CLOCK`, more quickly than `seconds` does."""
    larger, _, last = clock.rpartition(":")
    return round(_minute_seconds(larger) * 1000 + float(last.replace(",", ".")) * 1000) / 1000


@lru_cache(16)  # one cue after another has the same
def _minute_seconds(hours_and_minutes: str) -> int:
    hours, _, minutes = hours_and_minutes.rpartition(":")
    return 3600 * int(hours or 0) + 60 * int(minutes)


def seconds(value: Any, unit: float = 1.0, timecode: Timecode | None = None) -> float | None:
    """Read a time in any spelling, or raise ValueError. None, an empty text and NaN are no time.

    Args:
        value: A number, or a text in one of this module's patterns. A time of day counts from midnight,
            and a date from 1970.
        unit: The seconds for which a bare number counts, such as 0.001, or 1 / 25 for frames.
        timecode: The frame rate, for timecode and for a count of frames. Its origin is not subtracted.
    """
    if type(value) is str:  # the commonest spellings take a short cut
        if ":" in value and _CLOCK.fullmatch(value):
            return clock_seconds(value)
        if _DECIMAL.fullmatch(value):
            return round(float(value[:-1]) * 1000 if value[-1] == "s" else float(value) * unit * 1000) / 1000
    if type(value) in (float, int) and 0 <= value < MAX_SECONDS and unit <= 1:
        return round(value * unit * 1000) / 1000
    if isinstance(value, str):
        if not value.strip():
            return None
        time = _spelt_seconds(value.strip(), unit, timecode or Timecode())
    elif value is None or value != value:  # aligners write NaN for a word that they could not place
        return None
    else:
        time = value * unit if isinstance(value, int | float) and abs(value) < 1e8 * MAX_SECONDS else None
    if time is None or not -60 < time < MAX_SECONDS:
        raise ValueError(f"{value!r:.40} is not a time")
    return round(time, 3) if time > 0 else 0.0


def _spelt_seconds(text: str, unit: float, timecode: Timecode) -> float | None:
    if _CLOCK.fullmatch(text):
        return clock_seconds(text)
    if number := _NUMBER.fullmatch(text):
        return float(number[1].replace(",", ".")) * (1.0 if number[2] else unit)
    if re.fullmatch(TIMECODE, text):
        return label_seconds(*split_timecode(text), timecode)
    if re.fullmatch(TIME_OF_DAY, text):
        clock = text.lower().rstrip("apm. \u00a0\u202f")
        since_twelve = clock_seconds(clock if clock.count(":") == 2 else f"{clock}:00") % (DAY / 2)
        return since_twelve + (DAY / 2 if "p" in text.lower() else 0)
    if re.fullmatch(DATE_TIME, text):
        moment = datetime.fromisoformat(text)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    if re.fullmatch(f"{UNITS}|{SPOKEN}", text):
        sizes = _UNIT_SECONDS | {"f": 1 / float(timecode.fps or 30)}
        return sum(float(count) * sizes[name.lower()] for count, name in re.findall(_COUNT_AND_UNIT, text))
    return None


def required_seconds(value: Any, place: str) -> float:
    """Read a time that a person may have typed. One that is missing, negative or like `1:75` is refused."""
    text = str(value).strip()
    if text[:1] not in "+-" and not re.match(r"[0-9]+(?::[0-9]+)?:[6-9][0-9]", text):
        with suppress(ValueError):
            return seconds(text) or 0.0
    raise InputError(f"{place}: {value!r:.40} is not a time, such as 75.5 or 1:15.5")
