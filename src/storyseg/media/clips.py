"""Clips cut from a recording in one pass."""

import io
import logging
import math
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import av

from storyseg.audio.decode import Resampler
from storyseg.audio.timeline import video_timecode
from storyseg.errors import InputError, OutputError
from storyseg.media.copy import open_copy
from storyseg.media.source import MUXERS, Source, open_source, without_side_data
from storyseg.outputs import Origin, Outputs
from storyseg.readers.times import Clock
from storyseg.writers.chapters import Chapter

TAIL_SECONDS = 3.0  # how far a clip may run past its story's last word
_STALE_TAGS = dict.fromkeys(["TLEN", "iTunSMPB", "timecode"])  # true only of the whole recording
# For what a recording's own container cannot be written with: Matroska holds most, and QuickTime holds DV.
_OTHER_MUXERS = {".mkv": "matroska", ".mov": "mov", ".avi": "avi", ".vob": "dvd"}

_Held = tuple[Any, int, int | None, int]  # a packet with its pts, dts and duration, which writing it changes


class _Job(NamedTuple):
    """What all clips of a recording share."""

    source: Source
    muxer: str
    writing: Callable[[Path], AbstractContextManager[Path]]


class _Clip:
    """A file that opens at its first packet, and closes when the last of its streams has passed."""

    def __init__(self, job: _Job, path: Path, chapter: Chapter, number: int, count: int) -> None:
        self.job, self.path = job, path
        self.tags = {**_STALE_TAGS, "title": chapter.title, "track": f"{number}/{count}"}
        self.start = chapter.start / 1000
        next_start = chapter.end / 1000 if number < count else math.inf
        self.end = min(next_start, (chapter.story.end or math.inf) + TAIL_SECONDS)
        self.waiting = {stream.index for stream in job.source.streams if stream.type in ("audio", "video")}
        self.files = ExitStack()
        self.output: Any = None
        self.resampler: Resampler | None = None

    def write(self, stream: Any, held: _Held) -> None:
        if self.output is None:
            self._open()
        packet, pts, dts, duration = held
        target, base, shift = self.targets[stream.index]
        if self.job.muxer == "flac":
            self._encode(packet, target)
            return
        if self.job.muxer == "mp3" and packet.has_sidedata("skip_samples"):
            packet = without_side_data(packet)  # FFmpeg would take that much from the clip's start too
        packet.stream, packet.time_base, packet.duration = target, base, duration
        packet.pts, packet.dts = pts - shift, None if dts is None else dts - shift
        self.output.mux_one(packet)

    def _open(self) -> None:
        source, muxer, writing = self.job
        encode = muxer == "flac"  # a FLAC frame states its place in the file, so it is made anew
        scratch = self.files.enter_context(writing(self.path))
        copy = open_copy(source, scratch, muxer, self.tags, encode=encode)
        self.output, streams = self.files.enter_context(copy)
        self.targets = {
            timed.index: (streams[timed.index], timed.time_base, round(self.start / float(timed.time_base)))
            for timed in source.streams
            if timed.time_base
        }

    def _encode(self, packet: Any, target: Any) -> None:
        if self.resampler is None:
            first, length = (
                float((ticks or 0) * packet.time_base) for ticks in (packet.pts, packet.duration)
            )
            start = first if first - self.start < length else self.start  # which then lies in a gap
            codec = target.codec_context
            self.resampler = Resampler(codec.format.name, codec.layout.name, codec.sample_rate, start)
            # What the resampler and the encoder still hold is written when the clip closes.
            self.files.callback(self._write_frames, target, chain(self.resampler.take(None), [None]))
        try:
            frames = packet.decode()
        except av.FFmpegError:  # it becomes silence, as in `segment`
            return
        for frame in frames:
            self._write_frames(target, self.resampler.take(frame))

    def _write_frames(self, target: Any, frames: Iterable[av.AudioFrame | None]) -> None:
        for frame in frames:
            if frame is not None:
                frame.pts = None  # the encoder counts the samples
            self.output.mux(target.encode(frame))

    def leave(self, stream: Any) -> None:
        self.waiting.discard(stream.index)
        if not self.waiting:
            self.files.close()


class _Track:
    """One stream's way through the clips."""

    def __init__(self, stream: Any, clips: Sequence[_Clip], changes_codec: bool) -> None:
        self.stream, self.kind, self.tick = stream, stream.type, float(stream.time_base or 0)
        self.changes_codec = changes_codec
        self.coming = deque(clips)
        self.current: list[_Clip] = []
        self.needed: list[_Held] = []  # to decode the latest packet: video since its key frame
        self.lead = 2 if stream.name and stream.name.startswith("mp3") else 0  # frames lean on earlier ones
        self.earliest = 0.0  # the most seconds by which a clip's picture starts early

    def take(self, packet: Any) -> None:
        pts, dts, duration = packet.pts, packet.dts, packet.duration or 0
        if pts is None and (pts := dts) is None:
            return
        if self.changes_codec:  # each link of an Ogg file counts its own samples
            self.tick = float(packet.time_base)
        held = packet, pts, dts, duration
        shown, length = pts * self.tick, duration * self.tick
        middle = shown if self.kind == "subtitle" else shown + length / 2
        read = dts * self.tick if self.kind == "video" and dts is not None else middle
        for clip in list(self.current):
            if read < clip.end and clip.waiting:
                clip.write(self.stream, held)
            else:
                self.current.remove(clip)
                clip.leave(self.stream)
        if not self.coming:
            return
        if self.kind != "video":
            del self.needed[: -self.lead or None]
        elif packet.is_keyframe and shown < self.coming[0].start + length:
            self.needed.clear()
        self.needed.append(held)
        while self.coming and middle >= self.coming[0].start:
            clip = self.coming.popleft()
            if self.kind != "subtitle" or (middle < clip.end and clip.waiting):
                _, first_pts, *_ = self.needed[0]
                if self.kind == "video":
                    self.earliest = max(self.earliest, clip.start - first_pts * self.tick)
                for earlier in self.needed:
                    clip.write(self.stream, earlier)
                self.current.append(clip)


def write_clips(
    media: Path,
    chapters: Sequence[Chapter],
    name: Callable[[str], list[Path]],
    outputs: Outputs,
    origin: Origin,
) -> list[Path]:
    """Write one clip per chapter, at the paths that `name` gives for a suffix."""
    with open_source(media) as source, ExitStack() as unfinished:
        suffix, muxer = _container(source)
        job = _Job(source, muxer, partial(outputs.writing, origin=origin))
        clips = [
            _Clip(job, path, chapter, number, len(chapters))
            for number, (path, chapter) in enumerate(zip(name(suffix), chapters, strict=True), 1)
        ]
        source.check_fits(chapters)
        if muxer in ("mp4", "mov"):
            _continue_timecode(media, clips)
        for clip in clips:
            unfinished.push(clip.files)
        tracks = {stream.index: _Track(stream, clips, source.changes_codec) for stream in source.streams}
        for packet in source.packets():
            tracks[packet.stream_index].take(packet)
    if all(clip.output is None for clip in clips):
        raise InputError(f"{media}: is damaged: no part of it can be copied")
    log = logging.getLogger(__name__)
    if muxer not in ("mp4", "mov"):  # those two hide what precedes the cut
        early = max(track.earliest for track in tracks.values())
        if early > 0.5:
            log.warning("%s: the picture of a clip starts at a key frame, up to %.1f s early", media, early)
    for clip in clips:
        if clip.output is None:
            log.warning("%s: has nothing left for %s", media, clip.path)
    return [clip.path for clip in clips if clip.output is not None]


def _continue_timecode(media: Path, clips: Sequence[_Clip]) -> None:
    """Give each clip the timecode that its first frame has in the recording, and so in the EDL."""
    timecode = video_timecode(media)
    if timecode and timecode.fps and timecode.origin:
        clock = Clock.of(timecode.fps, timecode.drop_frame)
        for clip in clips:
            frame = clock.frame_at(timecode.origin) + round(clip.start * timecode.fps)
            clip.tags["timecode"] = clock.label(frame)


def _container(source: Source) -> tuple[str, str]:
    """Return the suffix and writer of the first container that takes the recording's codecs."""
    own = MUXERS.get(source.family, {})
    others = _OTHER_MUXERS if source.container.streams.video else {".mka": "matroska"}
    choices = sorted(own.items(), key=lambda choice: choice[0] != source.path.suffix.lower())
    for suffix, muxer in () if source.changes_codec else [*choices, *others.items()]:
        with suppress(ValueError), av.open(io.BytesIO(), "w", muxer) as trial:  # PyAV's refusal of a codec
            for stream in source.streams:
                trial.add_stream_from_template(stream, opaque=True)
            return suffix, muxer
    if [stream.type for stream in source.streams] == ["audio"]:
        return ".flac", "flac"
    codecs = ", ".join(stream.name for stream in source.streams if stream.name)
    raise OutputError(f"{source.path}: cannot be copied: no container that can be written takes {codecs}")
