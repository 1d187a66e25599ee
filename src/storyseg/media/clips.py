"""Clips cut from a recording in one pass."""

import logging
import math
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import av

from storyseg.errors import InputError
from storyseg.media.copy import open_copy
from storyseg.media.source import MUXERS, Source, open_source, without_side_data
from storyseg.outputs import Outputs
from storyseg.writers.chapters import Chapter

TAIL_SECONDS = 3.0  # how far a clip may run past its story's last word
_STALE_TAGS = dict.fromkeys(["TLEN", "iTunSMPB", "timecode"])  # true only of the whole recording


class _Held(NamedTuple):
    """A packet and its times as they were read: writing a packet changes them."""

    packet: Any
    pts: int
    dts: int | None
    duration: int


class _Clip:
    """A file that opens at its first packet, and closes when the last of its streams has passed."""

    def __init__(
        self,
        source: Source,
        outputs: Outputs,
        path: Path,
        muxer: str,
        chapter: Chapter,
        number: int,
        count: int,
    ) -> None:
        self.source, self.outputs, self.path, self.muxer = source, outputs, path, muxer
        self.tags = {**_STALE_TAGS, "title": chapter.title, "track": f"{number}/{count}"}
        self.start = chapter.start / 1000
        next_start = chapter.end / 1000 if number < count else math.inf
        self.end = min(next_start, (chapter.story.end or math.inf) + TAIL_SECONDS)
        self.waiting = {stream.index for stream in source.streams if stream.type in ("audio", "video")}
        self.files = ExitStack()
        self.output: Any = None
        self.resamplers: dict[tuple[str, str, int], av.AudioResampler] = {}

    def write(self, stream: Any, held: _Held) -> None:
        # A FLAC frame states its place in the file, so a clip's frames are made anew, without loss.
        encode = self.muxer == "flac"
        if self.output is None:
            scratch = self.files.enter_context(self.outputs.writing(self.path))
            copy = open_copy(self.source, scratch, self.muxer, self.tags, encode=encode)
            self.output, streams = self.files.enter_context(copy)
            self.targets = {
                timed.index: (
                    streams[timed.index],
                    timed.time_base,
                    round(self.start / float(timed.time_base)),
                )
                for timed in self.source.streams
                if timed.time_base
            }
            if encode:
                self.files.callback(lambda: self.output.mux(streams[stream.index].encode(None)))
        packet, pts, dts, duration = held
        target, base, shift = self.targets[stream.index]
        if encode:
            self._encode(packet, target)
            return
        if self.muxer == "mp3" and packet.has_sidedata("skip_samples"):
            packet = without_side_data(packet)  # FFmpeg would take that much from the clip's start too
        packet.stream, packet.time_base, packet.duration = target, base, duration
        packet.pts, packet.dts = pts - shift, None if dts is None else dts - shift
        self.output.mux_one(packet)

    def _encode(self, packet: Any, target: Any) -> None:
        codec = target.codec_context
        for frame in packet.decode():
            shape = frame.format.name, frame.layout.name, frame.sample_rate
            if shape not in self.resamplers:
                self.resamplers[shape] = av.AudioResampler(codec.format, codec.layout, codec.sample_rate)
            frame.pts = None
            for resampled in self.resamplers[shape].resample(frame):
                self.output.mux(target.encode(resampled))

    def leave(self, stream: Any) -> None:
        self.waiting.discard(stream.index)
        if not self.waiting:
            self.files.close()


class _Track:
    """One stream's way through the clips."""

    def __init__(self, stream: Any, clips: Sequence[_Clip]):
        self.stream, self.kind, self.tick = stream, stream.type, float(stream.time_base or 0)
        self.coming = deque(clips)
        self.current: list[_Clip] = []
        self.needed: list[_Held] = []  # to decode the latest packet: video since its key frame
        self.lead = 2 if stream.name and stream.name.startswith("mp3") else 0  # frames lean on earlier ones
        self.earliest = 0.0  # the most seconds by which a clip's picture starts early

    def take(self, packet: Any) -> None:
        if (pts := packet.dts if packet.pts is None else packet.pts) is None:
            return
        held = _Held(packet, pts, packet.dts, packet.duration or 0)
        shown, length = pts * self.tick, held.duration * self.tick
        middle = shown if self.kind == "subtitle" else shown + length / 2
        read = held.dts * self.tick if self.kind == "video" and held.dts is not None else middle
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
                self.earliest = max(self.earliest, clip.start - self.needed[0].pts * self.tick)
                for earlier in self.needed:
                    clip.write(self.stream, earlier)
                self.current.append(clip)


def write_clips(
    media: Path, chapters: Sequence[Chapter], name: Callable[[str], list[Path]], outputs: Outputs
) -> list[Path]:
    """Write one clip per chapter, at the paths that `name` gives for a suffix."""
    with open_source(media) as source, ExitStack() as unfinished:
        suffix, muxer = _container(source)
        clips = [
            _Clip(source, outputs, path, muxer, chapter, number, len(chapters))
            for number, (path, chapter) in enumerate(zip(name(suffix), chapters, strict=True), 1)
        ]
        source.check_fits(chapters)
        for clip in clips:
            unfinished.push(clip.files)
        tracks = {stream.index: _Track(stream, clips) for stream in source.streams}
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


def _container(source: Source) -> tuple[str, str]:
    """Keep the recording's own container where it is known, or else use Matroska, which holds anything."""
    if source.changes_codec:
        return ".flac", "flac"
    muxers = MUXERS.get(source.family) or {".mkv" if source.container.streams.video else ".mka": "matroska"}
    suffix = source.path.suffix.lower()
    return (suffix, muxers[suffix]) if suffix in muxers else next(iter(muxers.items()))
