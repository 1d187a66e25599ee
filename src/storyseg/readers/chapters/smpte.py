"""SMPTE timecode labels and the frames that they count."""

from fractions import Fraction
from typing import NamedTuple, Self


class Clock(NamedTuple):
    rate: int  # labels a second
    dropped: int  # labels skipped at the start of each minute but every tenth

    @classmethod
    def of(cls, fps: Fraction, drop_frame: bool) -> Self:
        rate = max(round(fps), 1)
        return cls(rate, rate // 15 if drop_frame and rate % 30 == 0 and rate != fps else 0)

    @property
    def frames_a_day(self) -> int:
        return self.frame_at(86400)

    def frame_at(self, seconds: float) -> int:
        """Return the frame whose label reads as `seconds`."""
        minutes = int(seconds // 60)
        return round(seconds * self.rate) - self.dropped * (minutes - minutes // 10)

    def frame_of(self, label: str) -> int:
        hours, minutes, seconds, frames = (int(label[at : at + 2]) for at in range(0, 12, 3))
        return self.frame_at(hours * 3600 + minutes * 60 + seconds) + frames

    def label(self, frame: int) -> str:
        frame %= self.frames_a_day
        tens, rest = divmod(frame, self.frame_at(600))
        frame += self.dropped * (9 * tens + max(rest - self.dropped, 0) // (60 * self.rate - self.dropped))
        seconds, frames = divmod(frame, self.rate)
        mark = ";" if self.dropped else ":"
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{mark}{frames:02}"
