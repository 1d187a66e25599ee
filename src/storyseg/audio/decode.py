"""Any audio or video file as blocks of mono samples, on the clock that a player shows."""

import re
from collections.abc import Generator, Iterable, Iterator
from itertools import chain

import numpy as np

from storyseg.errors import InputError, needs_extra
from storyseg.progress import progress
from storyseg.readers.chapters.container import open_media, second_zero
from storyseg.readers.times import CLOCK, clock_seconds
from storyseg.transcript import Recording

with needs_extra("audio", "reading a recording"):
    import av
    from av.container import InputContainer
    from av.stream import Disposition

    from storyseg.audio.timeline import SHORTFALL, Playback, lacks_end, states_length

_JITTER = 0.1  # seconds by which timestamps may run ahead of the samples before that counts as a gap
_OVERLAP = 0.5  # seconds by which the samples may run ahead of their timestamps
_LOSS = 0.5  # seconds of a gap that are worth a warning
_DAMAGED = "is damaged: the parts that cannot be decoded are left out"


class Sound:
    """One pass over a track. What cannot be decoded becomes silence, so later times stay true."""

    def __init__(self, recording: Recording, rate: int) -> None:
        self.recording, self.rate = recording, rate
        self.seconds = 0.0  # given out so far
        self.damage: str | None = None  # set by the end of the pass

    def blocks(self, size: int, task: str) -> Generator[np.ndarray, None, None]:
        """Yield float32 blocks of `size` samples, the last one shorter, under a progress bar."""
        path = self.recording.path
        with open_media(path) as container:
            stream = _track(container, self.recording)
            length = _announced_length(container, stream)
            with progress(task, length) as advance:
                for block in _regroup(self._samples(container, stream), size):
                    self.seconds += len(block) / self.rate
                    yield block
                    advance(len(block) / self.rate)
            if not self.seconds:
                raise InputError(f"{path}: none of its sound can be decoded")
            own = stream.duration or "DURATION" in stream.metadata or len(container.streams) == 1
            stated = own and states_length(container, path) and container.format.name not in ("mp3", "ogg")
            if (stated and self.seconds < (length or 0) - SHORTFALL) or lacks_end(container, path):
                self.damage = f"is cut short or damaged: only {self.seconds:.0f} s can be decoded"

    def _frames(self, container: InputContainer, stream: av.AudioStream) -> Iterator[av.AudioFrame]:
        try:
            for packet in Playback(container, self.recording.path):
                try:
                    if packet.stream_index == stream.index:
                        yield from packet.decode()
                except av.FFmpegError:
                    if not bytes(packet).startswith((b"ID3", b"TAG")):  # as where MP3 files were joined
                        self.damage = _DAMAGED
            yield from stream.decode(None)
        except (av.FFmpegError, InputError):  # the second is from a link of a chain
            self.damage = _DAMAGED

    def _samples(self, container: InputContainer, stream: av.AudioStream) -> Iterator[np.ndarray]:
        resampler = Resampler("fltp", None, self.rate)
        try:
            for frame in chain(self._frames(container, stream), [None]):
                yield from (_mono(each.to_ndarray()) for each in resampler.take(frame))
        except av.FFmpegError as error:  # such as more channels than can be mixed
            raise InputError(
                f"{self.recording.path}: its sound cannot be decoded: {error.strerror}"
            ) from error
        if resampler.has_loss:
            self.damage = _DAMAGED


class Resampler:
    """Gives frames of any shape one format and rate, and keeps them to their timestamps with silence.

    Args:
        format: The sample format to give.
        layout: The channels to give. None keeps stereo, and makes all else mono.
        rate: The samples per second to give.
        start: The time of the first sample.
    """

    def __init__(self, format: str, layout: str | None, rate: int, start: float = 0.0) -> None:
        self.format, self.layout, self.rate = format, layout, rate
        self.due = start  # the time of the next sample
        self.has_loss = False
        self._dropped = 0.0  # seconds for which the timestamps left no room
        self._inner = av.AudioResampler()
        self._shape: tuple[str, str, int] | None = None

    def take(self, frame: av.AudioFrame | None) -> Iterator[av.AudioFrame]:
        """Yield what is ready after a frame, or all the rest after None."""
        if frame is None:
            yield from self._inner.resample(None)
            return
        gap = 0 if frame.time is None else frame.time - self.due
        if not frame.sample_rate:
            return
        if gap < -_OVERLAP:
            self._dropped += frame.samples / frame.sample_rate if self._shape else 0
            self.has_loss |= self._dropped > _LOSS
            return
        if gap < (_JITTER if self._shape else 1 / self.rate):
            gap = 0
        self.due += gap + frame.samples / frame.sample_rate
        self.has_loss |= bool(gap > _LOSS and self._shape)
        shape = frame.format.name, frame.layout.name, frame.sample_rate
        if gap or shape != self._shape:
            yield from self._inner.resample(None)
            layout = self.layout or ("stereo" if frame.layout.nb_channels == 2 else "mono")
            self._inner, self._shape = av.AudioResampler(self.format, layout, self.rate, self.rate), shape
            for left in range(round(gap * self.rate), 0, -self.rate):
                silence = av.AudioFrame(self.format, layout, min(left, self.rate))
                silence.sample_rate = self.rate
                for plane in silence.planes:
                    plane.update(bytes(plane.buffer_size))
                yield silence
        frame.pts = None
        yield from self._inner.resample(frame)


def _track(container: InputContainer, recording: Recording) -> av.AudioStream:
    """Return the track that was asked for, or else the first that is flagged as the default."""
    path, number, tracks = recording.path, recording.track, container.streams.audio
    if not tracks:
        raise InputError(f"{path}: has no sound track")
    if number is None:
        track = max(tracks, key=lambda t: (bool(t.codec_context), bool(t.disposition & Disposition.default)))
    elif 0 <= number < len(tracks):
        track = tracks[number]
    else:
        have = ", ".join(f"{n} {each.language or ''}".strip() for n, each in enumerate(tracks))
        raise InputError(f"{path}: has no audio track {number}; its tracks are: {have}")
    if track.codec_context is None:
        raise InputError(f"{path}: its sound cannot be decoded: the codec is unknown")
    return track


def _mono(channels: np.ndarray) -> np.ndarray:
    """Average the channels, unless a miswired pair would cancel."""
    channels = np.nan_to_num(channels, copy=False, posinf=0, neginf=0)
    mixed = channels.mean(axis=0)
    return channels[0] if mixed.std() < 0.1 * channels[0].std() else mixed


def _announced_length(container: InputContainer, stream: av.AudioStream) -> float | None:
    zero = second_zero(container)
    if stream.duration and stream.time_base:
        tick = float(stream.time_base)
        return stream.duration * tick + max((stream.start_time or 0) * tick - zero, 0)
    tag = stream.metadata.get("DURATION", "")  # Matroska's, which like its length may count from timestamp 0
    end = clock_seconds(tag) if re.fullmatch(CLOCK, tag) else (container.duration or 0) / av.time_base
    return end - zero if end > zero else None


def _regroup(pieces: Iterable[np.ndarray], size: int) -> Iterator[np.ndarray]:
    held: list[np.ndarray] = []
    count = 0
    for piece in pieces:
        held.append(piece)
        count += len(piece)
        while count >= size:
            joined = np.concatenate(held)
            yield joined[:size]
            held, count = [joined[size:]], count - size
    if count:
        yield np.concatenate(held)
