"""The media file that a copy or a clip is made from."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import av
from av.container import InputContainer
from av.stream import Disposition

from storyseg.errors import InputError, OutputError
from storyseg.readers.chapters.container import open_media
from storyseg.writers.chapters import Chapter
from storyseg.writers.spelling import short_clock

# For each of FFmpeg's readers, the writer that each suffix of its files stands for.
MUXERS = {
    "mp3": {".mp3": "mp3"},
    "mov": {".mp4": "mp4", ".m4a": "mp4", ".m4b": "mp4", ".m4v": "mp4", ".mov": "mov"},
    "matroska": {".mkv": "matroska", ".mka": "matroska", ".webm": "webm"},
    "ogg": {".opus": "ogg", ".ogg": "ogg", ".oga": "ogg"},
    "flac": {".flac": "flac"},
    "wav": {".wav": "wav"},
    "aiff": {".aiff": "aiff", ".aif": "aiff"},
    "aac": {".aac": "adts"},
    "mpegts": {".ts": "mpegts"},
}


class Cover(NamedTuple):
    stream: Any
    data: bytes

    @property
    def mimetype(self) -> str:
        codec = self.stream.codec_context.name
        return f"image/{'jpeg' if codec == 'mjpeg' else codec}"


class Source(NamedTuple):
    """What a copy needs to know before the first packet."""

    path: Path
    container: InputContainer
    streams: list[Any]  # all but the covers and the tracks of old chapters
    covers: list[Cover]
    origin: float  # the timestamp of second 0
    duration: float

    @property
    def family(self) -> str:
        return self.container.format.name.partition(",")[0]

    def packets(self) -> Iterator[av.Packet]:
        timed = [stream for stream in self.streams if stream.type != "attachment"]
        return (packet for packet in self.container.demux(timed) if packet.size)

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
        with open_media(path) as probe:
            if not probe.streams.audio and not probe.streams.video:
                raise InputError(f"{path}: has neither audio nor video")
            origin = (probe.start_time or 0) / av.time_base
            pictures = _pictures(probe)
            duration = _duration(probe, origin)
        with open_media(path) as container:
            covers = [Cover(container.streams[index], data) for index, data in pictures.items()]
            yield Source(path, container, _streams(container, path), covers, origin, duration)
    except (av.FFmpegError, ValueError) as error:  # PyAV refuses a codec with a plain ValueError
        raise OutputError(f"{path}: cannot be copied: {getattr(error, 'strerror', error)}") from error


def _pictures(container: InputContainer) -> dict[int, bytes]:
    """Return each cover by its stream's index. FFmpeg gives them before any other packet."""
    wanted = {stream.index for stream in container.streams if _is_cover(stream)}
    packets = zip(wanted, container.demux(), strict=False)
    return {packet.stream_index: bytes(packet) for _, packet in packets if packet.stream_index in wanted}


def _is_cover(stream: Any) -> bool:
    both = Disposition.attached_pic | Disposition.timed_thumbnails
    return bool(stream.disposition & both == Disposition.attached_pic)


def _duration(container: InputContainer, origin: float) -> float:
    """Count through a file that has no index, since its stated length may be a guess from the bit rate."""
    if container.duration and container.format.name not in ("mp3", "aac"):
        return container.duration / av.time_base
    ends = {p.stream_index: p for p in container.demux() if p.pts is not None}.values()
    return max((float(((p.pts or 0) + (p.duration or 0)) * p.time_base) for p in ends), default=0) - origin


def _streams(container: InputContainer, path: Path) -> list[Any]:
    streams = []
    for stream in container.streams:
        if stream.type == "data":
            # FFmpeg writes a timecode track anew, and the text of chapters is replaced.
            if "timecode" not in stream.metadata and not (stream.name == "bin_data" and container.chapters()):
                logging.getLogger(__name__).warning("%s: data stream %d cannot be copied", path, stream.index)
        elif not stream.disposition & Disposition.attached_pic:
            streams.append(stream)
    return streams
