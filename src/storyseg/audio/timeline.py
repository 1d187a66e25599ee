"""The one clock of `segment`, `embed` and `split`: seconds of playing, from a file's first sound or picture.

A file's own timestamps may start anywhere. They may also jump, where a broadcast was spliced or files were
joined. A gap that a player waits through stays a gap, and a jump is closed, as in FFmpeg's own program.
"""

import mmap
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.format import Flags
from av.stream import Disposition

from storyseg.readers.chapters.container import open_media, second_zero
from storyseg.readers.times import DAY, TIMECODE, split_timecode
from storyseg.transcript import Timecode

_LONGEST_GAP = 10.0  # seconds; FFmpeg's dts_delta_threshold
_BIT_RATE_SPREAD = 4  # how many times thinner than average the bytes of a damaged stretch may be
_STEP_BACK = 0.5  # seconds by which timestamps may be out of order, outside a broadcast stream
_LONGEST_WAIT = 1000  # packets, for the other streams to jump too
_FIRST_OGG_PAGE = re.compile(rb"(?s)OggS\0\x02\0{8}.{4}\0{4}")  # of a stream
_OGG_HEADERS = 200  # bytes; first pages that lie closer belong to streams that play together
_AAC_RATES = dict(
    enumerate([96000, 88200, 64000, 48000, 44100, 32000, 24000, 22050, 16000, 12000, 11025, 8000])
)
_USUAL_RATES = [Fraction(rate) for rate in (24, 25, 30, 48, 50, 60)]
_USUAL_RATES += [Fraction(1000 * rate, 1001) for rate in (24, 30, 60)]


def may_jump(container: InputContainer) -> bool:
    """Say whether a format allows jumps, so that the length that FFmpeg gives for it may be wrong."""
    return bool(container.format.flags & Flags.ts_discont.value)


def is_picture(stream: Any) -> bool:
    """Say whether a stream holds a cover or the images of chapters, and is not played."""
    return bool(stream.disposition & Disposition.attached_pic)


def timed_packets(container: InputContainer, path: Path) -> Iterator[av.Packet]:
    """Yield the packets of all streams of an open file, with timestamps on the clock."""
    end = None
    for link in links(container, path):
        packets = _demux(link)
        timeline = _Timeline(link, end)
        for packet in _timed_by_header(packets) if link.format.name == "aac" else packets:
            yield from timeline.push(packet)
        while timeline.held:
            timeline.close_jump()
            yield from timeline.drain()
        end = max(timeline.ends.values(), default=end)


def links(container: InputContainer, path: Path) -> Iterator[InputContainer]:
    """Yield each of the files that were joined into a chained Ogg file, or else the container itself.

    Read as one, a chain decodes only while every link has the channels and code books of the first.
    """
    starts = [0]
    if container.format.name == "ogg" and len(container.streams.audio) == 1:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            firsts = [page.start() for page in _FIRST_OGG_PAGE.finditer(data)]
            starts += [start for before, start in pairwise(firsts) if start - before > _OGG_HEADERS]
    if len(starts) == 1:
        yield container
        return
    for part in pairwise([*starts, path.stat().st_size]):
        with open_media(path, part) as link:
            yield link


def _demux(container: InputContainer) -> Iterator[av.Packet]:
    with suppress(IndexError):  # PyAV's, after the last packet, if a broadcast added a stream on the way
        yield from (packet for packet in container.demux() if packet.size)


def _timed_by_header(packets: Iterable[av.Packet]) -> Iterator[av.Packet]:
    """Time bare AAC, which has no timestamps. FFmpeg takes the first sample rate for that of all packets."""
    now = 0
    for packet in packets:
        header = bytes(packet)[:7].ljust(7, b"\0")
        rate, blocks = _AAC_RATES.get(header[2] >> 2 & 15), (header[6] & 3) + 1
        if rate and header[0] == 0xFF:
            packet.duration = round(1024 * blocks / rate / float(packet.time_base))
        packet.pts = packet.dts = now
        now += packet.duration or 0
        yield packet


class _Timeline:
    """Moves packets onto the clock.

    Streams reach a jump at different places in the file. Packets from beyond it are held until every
    stream has jumped, and then all move by the same amount, which keeps sound and picture in step.
    """

    def __init__(self, container: InputContainer, follows: float | None) -> None:
        """`follows` is the end of the link before this one, in a chain."""
        self.follows = follows
        self.played = {
            s.index for s in container.streams if s.type in ("audio", "video") and not is_picture(s)
        }
        self.broadcast = may_jump(container) and container.format.name != "ogg"
        stated = (
            container.duration / av.time_base if container.duration else 0 if may_jump(container) else DAY
        )
        self.stated_end = 0 if self.broadcast else min(stated, DAY)
        self.offset = -second_zero(container)  # since the latest jump
        self.position = 0  # bytes read
        self.queue: deque[av.Packet] = deque()
        self.held: list[av.Packet] = []
        # By stream:
        self.offsets: dict[int, float] = {}
        self.last_dts: dict[int, int] = {}  # on the clock, in the stream's time base
        self.ends: dict[int, float] = {}  # of the latest packet, on the clock
        self.resumes: dict[int, float] = {}  # the file's own first timestamp beyond the jump

    def push(self, packet: av.Packet) -> Iterator[av.Packet]:
        if self.follows is not None:
            self.offset = self.follows - (packet.dts or 0) * float(packet.time_base)
            self.stated_end += self.follows
            self.follows = None
        self.queue.append(packet)
        return self.drain()

    def drain(self) -> Iterator[av.Packet]:
        while self.queue:
            packet = self.queue.popleft()
            index = packet.stream_index
            if index in self.resumes or (self.held and index not in self.played):
                self.held.append(packet)
            elif (offset := self._offset_for(packet)) is not None:
                yield self._move(packet, offset)
            else:
                self.resumes[index] = (packet.dts or 0) * float(packet.time_base)
                self.held.append(packet)
            if self.held and (len(self.resumes) == len(self.ends) or len(self.held) > _LONGEST_WAIT):
                self.close_jump()

    def close_jump(self) -> None:
        """Let the streams that have jumped go on as early as they can without an overlap."""
        self.offset = max(self.ends[index] - resume for index, resume in self.resumes.items())
        self.offsets |= dict.fromkeys(self.resumes, self.offset)
        self.queue.extendleft(reversed(self.held))
        self.held, self.resumes = [], {}

    def _offset_for(self, packet: av.Packet) -> float | None:
        """Return the seconds to add to a packet's timestamps, or None if they have jumped."""
        index, tick = packet.stream_index, float(packet.time_base or 0)
        own = self.offsets.get(index, self.offset)
        if packet.dts is None or packet.is_discard or index not in self.ends:
            return own
        earliest = self.last_dts[index] * tick - (tick if self.broadcast else _STEP_BACK)
        reached = max(self.ends.values())
        # Bytes that the demuxer had to skip are a damaged stretch, which took time too.
        skipped = max((packet.pos or 0) - self.position, 0) * max(reached, 0) / max(self.position, 1)
        latest = max(reached + _LONGEST_GAP + _BIT_RATE_SPREAD * skipped, self.stated_end)
        for offset in (own, self.offset):  # a stream that paused has missed the latest jump
            if earliest <= packet.dts * tick + offset <= latest:
                return offset
        return None

    def _move(self, packet: av.Packet, offset: float) -> av.Packet:
        index, tick = packet.stream_index, float(packet.time_base or 1)
        shift = round(offset / tick)
        pts, dts = (None if time is None else time + shift for time in (packet.pts, packet.dts))
        if index in self.played and dts is not None and not packet.is_discard:
            if dts <= self.last_dts.get(index, dts - 1):  # no muxer takes that
                dts = self.last_dts[index] + 1
                pts = max(pts or dts, dts)
            self.offsets[index], self.last_dts[index] = offset, dts
            self.ends[index] = (dts + max(packet.duration or 0, 1)) * tick
            self.position = max(self.position, packet.pos or 0)
        packet.pts, packet.dts = pts, dts
        return packet


def video_timecode(path: Path) -> Timecode | None:
    """Return the frame rate of a video and the timecode of its first frame, which is 0 if it has none."""
    with open_media(path) as container:
        video = next((stream for stream in container.streams.video if not is_picture(stream)), None)
        fps = video and _frame_rate(video)
        if not (video and fps):
            return None
        for part in (video, container, *container.streams):
            for key, label in part.metadata.items():  # type: ignore[attr-defined]
                if key.lower() == "timecode" and re.fullmatch(TIMECODE, label):
                    whole, frames = split_timecode(label)
                    return Timecode(whole + frames / round(fps), fps, ";" in label)
    return Timecode(0.0, fps)


def _frame_rate(video: Any) -> Fraction | None:
    """Return the rate that an editor would work at. A phone's video only comes near to one."""
    stated = [Fraction(r.numerator, r.denominator) for r in (video.average_rate, video.guessed_rate) if r]
    stated = [rate for rate in stated if 1 <= rate <= 100]  # a timecode has two digits for the frame
    if not stated:
        return None
    # The average is the truer for interlaced video, and the guess where frames come unevenly.
    nominal = [rate for rate in stated if rate in _USUAL_RATES]
    nearest = min(_USUAL_RATES, key=lambda rate: abs(rate - stated[0]))
    if nominal:
        return nominal[0]
    return nearest if abs(nearest - stated[0]) < nearest / 50 else Fraction(round(stated[-1]))
