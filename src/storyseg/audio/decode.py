"""Any audio or video file as blocks of mono samples, on the clock that a player shows."""

import re
from collections.abc import Generator, Iterable, Iterator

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
        """Yield samples that keep to the timestamps, by which `split` cuts."""
        due = 0.0  # the time of the next sample
        resampler, shape = av.AudioResampler(), None
        for frame in self._frames(container, stream):
            gap = 0 if frame.time is None else frame.time - due
            if gap < -_OVERLAP or not frame.sample_rate:
                continue
            if gap < (_JITTER if shape else 1 / self.rate):
                gap = 0
            due += gap + frame.samples / frame.sample_rate
            now = frame.format.name, frame.layout.name, frame.sample_rate
            if gap > _LOSS and shape:
                self.damage = _DAMAGED
            if gap or now != shape:
                yield from _drain(resampler, None)
                layout = "stereo" if frame.layout.nb_channels == 2 else "mono"
                resampler, shape = av.AudioResampler("fltp", layout, self.rate, self.rate), now
                silence = round(gap * self.rate)
                for start in range(0, silence, self.rate):
                    yield np.zeros(min(self.rate, silence - start), np.float32)
            frame.pts = None
            try:
                yield from _drain(resampler, frame)
            except av.FFmpegError as error:  # such as more channels than can be mixed
                cause = f"its sound cannot be decoded: {error.strerror}"
                raise InputError(f"{self.recording.path}: {cause}") from error
        yield from _drain(resampler, None)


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


def _drain(resampler: av.AudioResampler, frame: av.AudioFrame | None) -> list[np.ndarray]:
    return [_mono(each.to_ndarray()) for each in resampler.resample(frame)]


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
