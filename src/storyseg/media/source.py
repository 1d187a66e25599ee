"""The media file that a copy or a clip is made from."""

import logging
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import av
from av.container import InputContainer
from av.stream import Disposition

from storyseg.audio.timeline import SHORTFALL, Playback, is_picture, lacks_end, links, states_length
from storyseg.errors import InputError, OutputError
from storyseg.readers.chapters.container import open_media, second_zero
from storyseg.story import short_clock
from storyseg.writers.chapters import Chapter

log = logging.getLogger(__name__)

# A sync word, a layer and a bit rate.
_MP3_FRAME = re.compile(rb"\xff[\xe2-\xe7\xf2-\xf7\xfa-\xff][\x10-\xef]")
# For each of FFmpeg's readers, the writer that each suffix of its files stands for.
MUXERS = {
    "mp3": {".mp3": "mp3", ".mp2": "mp2"},
    "mov": {".mp4": "mp4", ".m4a": "mp4", ".m4b": "mp4", ".m4v": "mp4", ".mov": "mov"},
    "matroska": {".mkv": "matroska", ".mka": "matroska", ".webm": "webm"},
    "ogg": dict.fromkeys([".ogg", ".opus", ".oga", ".ogv", ".spx"], "ogg"),
    "flac": {".flac": "flac"},
    "wav": {".wav": "wav"},
    "aiff": {".aiff": "aiff", ".aif": "aiff"},
    "aac": {".aac": "adts"},
    "asf": dict.fromkeys([".asf", ".wma", ".wmv"], "asf"),
    "mpegts": {".ts": "mpegts"},
}


class Cover(NamedTuple):
    stream: Any
    data: bytes

    @property
    def mimetype(self) -> str:
        codec = self.stream.codec_context.name
        return f"image/{'jpeg' if codec == 'mjpeg' else codec}"


class Source:
    """An open file, and what a copy needs to know of it before the first packet."""

    def __init__(self, path: Path, container: InputContainer) -> None:
        self.path, self.container = path, container
        self.family = container.format.name.partition(",")[0]
        self.streams = _copied_streams(container, path)  # not the covers, nor the tracks of old chapters
        self.covers = _covers(container, path)

    def packets(self) -> Iterator[av.Packet]:
        """Yield the packets of `streams`, with timestamps that count from the start of playing."""
        playback = Playback(self.container, self.path)
        packets: Iterable[av.Packet] = playback
        # Each step costs time per packet, so only those are taken that this file needs.
        if len(self.streams) < len(self.container.streams) or self.family in ("mpeg", "mpegts", "flv"):
            wanted = {stream.index for stream in self.streams}  # a broadcast may add streams on the way
            packets = (packet for packet in packets if packet.stream_index in wanted)
        if self.family == "mp3":  # anything else is the tag of a joined file, or damage
            packets = (packet for packet in packets if _MP3_FRAME.match(packet))
        if self._links:  # an Ogg link's tags would start a link without chapters
            packets = (without_side_data(p) if p.has_sidedata("strings_metadata") else p for p in packets)
        yield from packets
        end = playback.end or 0
        if end < self.duration - SHORTFALL or lacks_end(self.container, self.path):
            log.warning("%s: is cut short or damaged: only %.0f s can be copied", self.path, end)

    def warn_if_cut_short(self) -> None:
        """Do for a copy of the bytes what `packets` does on its way. Only a pass shows a FLAC file's end."""
        if self.family == "flac" or lacks_end(self.container, self.path):
            deque(self.packets(), maxlen=0)

    @cached_property
    def duration(self) -> float:
        """Seconds of playing. They are counted where the stated length may be a guess or hold an offset."""
        stated = self.container.duration
        offset = self.family != "mp3" and second_zero(self.container)
        if stated and states_length(self.container, self.path) and not self._links and not offset:
            return stated / av.time_base
        with open_media(self.path) as container:
            playback = Playback(container, self.path)
            deque(playback, maxlen=0)
        return playback.end or 0

    @cached_property
    def changes_codec(self) -> bool:
        """Whether files with different settings were joined, so that no one header fits all packets."""
        if self.family == "mp3" and not states_length(self.container, self.path):
            with open_media(self.path) as container:
                sample = islice(container.demux(container.streams.audio), 0, None, 10)
                headers = Counter(bytes(packet)[:4] for packet in sample)
            # Their version, sample rate and whether they are mono. A few frames may be damaged.
            common = [header for header, count in headers.items() if count > 1 and _MP3_FRAME.match(header)]
            return len({(header[1] & 0x18, header[2] & 0x0C, header[3:] >= b"\xc0") for header in common}) > 1
        return len(self._links) > 1

    @cached_property
    def _links(self) -> set[tuple[Any, ...]]:
        """The distinct settings of the links, if this is a chained Ogg file."""
        settings = set()
        for link in links(self.container, self.path):
            if link is not self.container:
                codecs = [stream.codec_context for stream in link.streams.audio if stream.codec_context]
                settings.add(tuple((c.name, c.channels, c.name == "opus" or c.extradata) for c in codecs))
        return settings

    def check_fits(self, chapters: Sequence[Chapter]) -> None:
        if (start := chapters[-1].start / 1000) >= self.duration:
            raise InputError(
                f"{self.path}: ends at {short_clock(self.duration)}, before the last story starts at "
                f"{short_clock(start)}: the stories belong to another recording"
            )


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    """Open media to copy from, and turn any failure of FFmpeg's within the block into our own error."""
    try:
        with open_media(path) as container:
            yield Source(path, container)
    except (av.FFmpegError, ValueError) as error:  # PyAV refuses a codec with a plain ValueError
        raise OutputError(f"{path}: cannot be copied: {getattr(error, 'strerror', error)}") from error


def without_side_data(packet: av.Packet) -> av.Packet:
    bare: av.Packet = av.Packet(bytes(packet))
    for field in ("stream", "time_base", "pts", "dts", "duration", "is_keyframe"):
        setattr(bare, field, getattr(packet, field))
    return bare


def _covers(container: InputContainer, path: Path) -> list[Cover]:
    """FFmpeg gives the covers before any other packet, so they are read in a pass of their own."""
    wanted = {
        stream.index: stream
        for stream in container.streams
        if is_picture(stream)
        and stream.codec_context
        and not stream.disposition & Disposition.timed_thumbnails
    }
    if not wanted:
        return []
    with open_media(path) as again:
        first = [packet for _, packet in zip(wanted, again.demux(), strict=False)]
        return [
            Cover(wanted[packet.stream_index], bytes(packet))
            for packet in first
            if packet.stream_index in wanted
        ]


def _copied_streams(container: InputContainer, path: Path) -> list[Any]:
    """Return the streams that can be copied. A copy must not lose all of the sound, or all of the video."""
    streams = [stream for stream in container.streams if not is_picture(stream)]
    copied = [stream for stream in streams if stream.codec_context or stream.type == "attachment"]
    kinds = {stream.type for stream in streams} & {"audio", "video"}
    if not kinds:
        raise InputError(f"{path}: has neither audio nor video")
    if lost := kinds - {stream.type for stream in copied}:
        raise InputError(f"{path}: cannot be copied: the codec of its {min(lost)} is unknown")
    for stream in streams:
        # FFmpeg writes a timecode track anew, and the text of chapters is replaced.
        rewritten = stream.type == "data" and (
            "timecode" in stream.metadata or (stream.name == "bin_data" and container.chapters())
        )
        if stream not in copied and not rewritten:
            log.warning("%s: %s stream %d cannot be copied", path, stream.type, stream.index)
    return copied
