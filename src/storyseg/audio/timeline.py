"""The one clock of `segment`, `embed` and `split`: seconds of playing, from a file's first sound or picture.

A file's own timestamps may start anywhere. They may also jump, where a broadcast was spliced or files were
joined. A gap that a player waits through stays a gap, and a jump is closed, as in FFmpeg's own program.
"""

import mmap
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, pairwise
from operator import attrgetter
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.format import Flags
from av.stream import Disposition

from storyseg.readers.chapters.container import open_media, read_id3_tag, second_zero
from storyseg.readers.times import DAY, TIMECODE, split_timecode
from storyseg.transcript import Timecode

SHORTFALL = 2.0  # seconds by which a whole file may end before its header says
_LONGEST_GAP = 10.0  # seconds; FFmpeg's dts_delta_threshold
_BIT_RATE_SPREAD = 4  # how many times thinner than average the bytes of a damaged stretch may be
_STEP_BACK = 0.5  # seconds by which timestamps may be out of order, outside a broadcast stream
_LONGEST_WAIT = 1000  # packets, for the other streams to jump too
_FIRST_OGG_PAGE = re.compile(rb"(?s)OggS\0\x02\0{8}.{4}\0{4}")  # of a stream
_OGG_HEADERS = 200  # bytes; first pages that lie closer belong to streams that play together
_LONGEST_OGG_PAGE = 65307
_MP3_SIZE = re.compile(rb"(?s)(?:(?:Xing|Info)\0\0\0[\3\7\13\17].{4}|VBRI.{6})(.{4})")  # in the first frame
_MP3_TRAILER = 1000  # bytes of tags that may follow the frames
_AAC_RATES = dict(
    enumerate([96000, 88200, 64000, 48000, 44100, 32000, 24000, 22050, 16000, 12000, 11025, 8000])
)
_USUAL_RATES = [Fraction(rate) for rate in (24, 25, 30, 48, 50, 60)]
_USUAL_RATES += [Fraction(1000 * rate, 1001) for rate in (24, 30, 60)]


def _is_broadcast(container: InputContainer) -> bool:
    """Say whether a format allows jumps, as a transport stream does."""
    return Flags.ts_discont in Flags(container.format.flags) and container.format.name != "ogg"


def states_length(container: InputContainer, path: Path) -> bool:
    """Say whether a file's length comes from a header, and is no guess from the bit rate or timestamps."""
    if container.format.name == "mp3":
        surplus = _mp3_surplus(path)
        return surplus is not None and 0 <= surplus < _MP3_TRAILER
    return container.format.name not in ("aac", "ac3", "eac3", "amr") and not _is_broadcast(container)


def _mp3_surplus(path: Path) -> int | None:
    """Return how many more bytes an MP3 has than its first frame states, if that states a number."""
    with path.open("rb") as file:
        read_id3_tag(file)
        size = path.stat().st_size - file.tell()
        stated = _MP3_SIZE.search(file.read(64))
    return size - int.from_bytes(stated[1]) if stated else None


def lacks_end(container: InputContainer, path: Path) -> bool:
    """Say whether an MP3, WAV or Ogg file is cut off. FFmpeg may take the length from what is there."""
    size = path.stat().st_size
    if container.format.name == "mp3":  # some programs count the tag too
        return (_mp3_surplus(path) or 0) < -max(size // 100, _MP3_TRAILER)
    with path.open("rb") as file:
        head = file.read(8)
        if head.startswith(b"RIFF"):
            return size + 8 < int.from_bytes(head[4:], "little") < 2**31 - 2**16  # larger means unknown
        if head.startswith(b"OggS"):
            file.seek(max(size - _LONGEST_OGG_PAGE, 0))
            flags = file.read().rpartition(b"OggS\0")[2][:1]
            return not (flags and flags[0] & 4)  # the mark of the last page
    return False


def is_picture(stream: Any) -> bool:
    """Say whether a stream holds a cover or the images of chapters, and is not played."""
    return bool(stream.disposition & Disposition.attached_pic)


class Playback:
    """One pass over the packets of all streams of an open file, with timestamps on the clock."""

    def __init__(self, container: InputContainer, path: Path) -> None:
        self.container, self.path = container, path
        self.end: float | None = None  # seconds, of the links that have passed

    def __iter__(self) -> Iterator[av.Packet]:
        return chain.from_iterable(self._by_link())

    def _by_link(self) -> Iterator[Iterator[av.Packet]]:
        for link in links(self.container, self.path):
            timeline, packets = _Timeline(link, self.end), filter(attrgetter("size"), link.demux())
            yield timeline.move(_timed_by_header(packets) if link.format.name == "aac" else packets)
            self.end = timeline.reached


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


@dataclass(slots=True)
class _Stream:
    """How far a stream of sound or picture has come. Whole numbers count its ticks."""

    tick: float  # seconds
    second: int  # ticks
    shift: int = 0  # from its timestamps to the clock
    last: int = 0  # when its latest packet is decoded, on the clock
    duration: int = 0  # of that packet
    stuck: int | None = None  # a timestamp that packets repeat, although each follows the one before
    resumes: float | None = None  # its first timestamp beyond a jump, in seconds, until that is closed

    @property
    def end(self) -> float:
        return (self.last + max(self.duration, 1)) * self.tick


class _Timeline:
    """Moves packets onto the clock.

    Streams reach a jump at different places in the file. Packets from beyond it are held until every
    stream has jumped, and then all move by the same amount, which keeps sound and picture in step.

    Args:
        container: A file, or a link of a chain.
        follows: The end of the link before it.
    """

    def __init__(self, container: InputContainer, follows: float | None) -> None:
        self.follows = follows
        self.played = {
            s.index for s in container.streams if s.type in ("audio", "video") and not is_picture(s)
        }
        self.broadcast = _is_broadcast(container)
        stated = (container.duration or 0) / av.time_base or DAY
        self.stated_end = 0 if self.broadcast else (follows or 0) + min(stated, DAY)
        self.offset = -second_zero(container)  # seconds, since the latest jump
        self.position = 0  # bytes read
        self.streams: dict[int, _Stream] = {}
        self.held: list[av.Packet] = []

    @property
    def reached(self) -> float:
        return max((stream.end for stream in self.streams.values()), default=self.follows or 0)

    def move(self, packets: Iterable[av.Packet]) -> Iterator[av.Packet]:
        with suppress(IndexError):  # PyAV's, after the last packet, if a broadcast added a stream on the way
            for packet in packets:
                stream, dts = self.streams.get(packet.stream_index), packet.dts
                if stream is None or dts is None or self.held or packet.is_discard:
                    yield from self._judge([packet])
                elif stream.last < dts + stream.shift < stream.last + stream.second:  # nearly every packet
                    yield self._advance(stream, packet, dts)
                else:
                    yield from self._judge([packet])
        while self.held:
            yield from self._judge(self._close_jump())

    def _judge(self, packets: Iterable[av.Packet]) -> Iterator[av.Packet]:
        """Move or hold packets that may not simply follow the last one of their stream."""
        queue = deque(packets)
        while queue:
            packet = queue.popleft()
            index, tick = packet.stream_index, float(packet.time_base or 1)
            stream = self.streams.get(index)
            if self.follows is not None and not self.streams:
                self.offset = self.follows - (packet.dts or 0) * tick
            is_audio = packet.stream is not None and packet.stream.type == "audio"
            beyond_jump = stream.resumes is not None if stream else bool(self.held)
            if beyond_jump:
                self.held.append(packet)
            elif index not in self.played or packet.dts is None or packet.is_discard:
                yield _shifted(packet, stream.shift if stream else round(self.offset / tick))
            elif stream is None:
                self.streams[index] = _Stream(tick, round(1 / tick), round(self.offset / tick))
                yield self._advance(self.streams[index], packet, packet.dts)
            elif is_audio and packet.dts in (stream.last - stream.shift, stream.stuck):
                stream.stuck = packet.dts
                packet.pts = packet.dts = stream.last - stream.shift + max(stream.duration, 1)
                yield self._advance(stream, packet, packet.dts)
            elif (shift := self._shift_for(stream, packet.dts, packet.pos or 0)) is None:
                stream.resumes = packet.dts * tick
                self.held.append(packet)
            else:
                stream.shift = shift
                packet.dts = max(packet.dts, stream.last - shift + 1)  # as every muxer demands
                packet.pts = None if packet.pts is None else max(packet.pts, packet.dts)
                yield self._advance(stream, packet, packet.dts)
            all_jumped = all(each.resumes is not None for each in self.streams.values())
            if self.held and (all_jumped or len(self.held) > _LONGEST_WAIT):
                queue.extendleft(reversed(self._close_jump()))

    def _shift_for(self, stream: _Stream, dts: int, position: int) -> int | None:
        """Return what to add to a packet's timestamps, or None if they have jumped."""
        earliest = (stream.last - 1) * stream.tick - (0 if self.broadcast else _STEP_BACK)
        # Bytes that the demuxer had to skip are a damaged stretch, which took time too.
        skipped = max(position - self.position, 0) * max(self.reached, 0) / max(self.position, 1)
        latest = max(self.reached + _LONGEST_GAP + _BIT_RATE_SPREAD * skipped, self.stated_end)
        for shift in (stream.shift, round(self.offset / stream.tick)):  # a stream that paused missed a jump
            if earliest <= (dts + shift) * stream.tick <= latest:
                return shift
        return None

    def _close_jump(self) -> list[av.Packet]:
        """Let the streams that have jumped go on as early as they can, and return the held packets."""
        jumped = [stream for stream in self.streams.values() if stream.resumes is not None]
        self.offset = max(stream.end - (stream.resumes or 0) for stream in jumped)
        for stream in jumped:
            stream.shift, stream.resumes = round(self.offset / stream.tick), None
        held, self.held = self.held, []
        return held

    def _advance(self, stream: _Stream, packet: av.Packet, dts: int) -> av.Packet:
        if stream.shift:
            _shifted(packet, stream.shift)
        stream.last, stream.duration = dts + stream.shift, packet.duration or 0
        self.position = packet.pos or self.position
        return packet


def _shifted(packet: av.Packet, shift: int) -> av.Packet:
    if packet.pts is not None:
        packet.pts += shift
    if packet.dts is not None:
        packet.dts += shift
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
