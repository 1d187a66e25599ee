"""Any audio or video file as blocks of mono samples, on the clock that a player shows."""

import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from storyseg.errors import InputError, needs_extra
from storyseg.progress import progress
from storyseg.readers.times import CLOCK, clock_seconds
from storyseg.transcript import Recording

with needs_extra("audio", "reading a recording"):
    import av
    from av.container import InputContainer

_JITTER = 0.1  # seconds by which time stamps may stray before they count as a hole
_LOSS = 0.5  # seconds of a hole that are worth a warning
_SHORTFALL = 2.0  # seconds by which sound may end before the header says
_GUESSED_LENGTH = frozenset({"aac", "ac3", "eac3", "amr"})  # formats with no length in a header
_OGG_PAGE_LIMIT = 65307
_DAMAGED = "is damaged: the parts that cannot be decoded are left out"


def _open(path: Path) -> InputContainer:
    # The prefix and the list keep a name with a colon, or a playlist, from being taken for an address.
    return av.open(f"file:{path}", container_options={"protocol_whitelist": "file"}, metadata_errors="ignore")


def has_sound(path: Path) -> bool:
    try:
        with _open(path) as container:
            return bool(container.streams.audio)
    except av.FFmpegError:
        return False


class Sound:
    """One pass over a track. What cannot be decoded becomes silence, so later times stay true."""

    def __init__(self, recording: Recording, rate: int) -> None:
        self.recording, self.rate = recording, rate
        self.seconds = 0.0  # given out so far
        self.damage: str | None = None  # set by the end of the pass

    def blocks(self, size: int, task: str) -> Generator[np.ndarray, None, None]:
        """Yield float32 blocks of `size` samples, the last one shorter, under a progress bar."""
        with self._track() as (container, stream):
            length = _announced_length(container, stream)
            with progress(task, length) as advance:
                for block in _regroup(self._samples(container, stream, length), size):
                    self.seconds += len(block) / self.rate
                    yield block
                    advance(len(block) / self.rate)
            if not self.seconds:
                raise InputError(f"{self.recording.path}: none of its sound can be decoded")
            short = self.seconds < (length or 0) - _SHORTFALL and _length_is_stated(container, stream)
            if short or _cut_off(self.recording.path):
                self.damage = f"is cut short or damaged: only {self.seconds:.0f} s can be decoded"

    @contextmanager
    def _track(self) -> Iterator[tuple[InputContainer, av.AudioStream]]:
        path, track = self.recording.path, self.recording.track
        try:
            container = _open(path)
        except av.FFmpegError as error:
            raise InputError(f"{path}: cannot be decoded as audio or video: {error.strerror}") from error
        with container:
            tracks = container.streams.audio
            if not tracks:
                raise InputError(f"{path}: has no sound track")
            if track is None:
                flagged = (
                    n for n, each in enumerate(tracks) if each.disposition & av.stream.Disposition.default
                )
                track = next(flagged, 0)
            if not 0 <= track < len(tracks):
                have = ", ".join(f"{n} {each.language or ''}".strip() for n, each in enumerate(tracks))
                raise InputError(f"{path}: has no audio track {track}; its tracks are: {have}")
            yield container, tracks[track]

    def _frames(self, container: InputContainer, stream: av.AudioStream) -> Iterator[av.AudioFrame]:
        try:
            for packet in container.demux(stream):
                try:
                    yield from packet.decode()
                except av.FFmpegError:
                    if not bytes(packet).startswith((b"ID3", b"TAG")):  # as where MP3 files were joined
                        self.damage = _DAMAGED
        except av.FFmpegError:
            self.damage = _DAMAGED

    def _samples(
        self, container: InputContainer, stream: av.AudioStream, length: float | None
    ) -> Iterator[np.ndarray]:
        due = origin = (container.start_time or 0) / av.time_base
        resampler, shape = av.AudioResampler(), None
        for frame in self._frames(container, stream):
            time = due if frame.time is None else frame.time
            # A jump to beyond the end is a new clock, as in joined broadcast streams, and no hole.
            hole = time - due if time - due > _JITTER and time - origin <= (length or 0) else 0
            due = time + frame.samples / frame.sample_rate
            now = frame.format.name, frame.layout.name, frame.sample_rate
            if hole > _LOSS and shape:
                self.damage = _DAMAGED
            if hole or now != shape:
                yield from _drain(resampler, None)
                layout = "stereo" if frame.layout.nb_channels == 2 else "mono"
                resampler, shape = av.AudioResampler("fltp", layout, self.rate, self.rate), now
                silence = round(hole * self.rate)
                for start in range(0, silence, self.rate):
                    yield np.zeros(min(self.rate, silence - start), np.float32)
            frame.pts = None
            yield from _drain(resampler, frame)
        yield from _drain(resampler, None)


def _drain(resampler: av.AudioResampler, frame: av.AudioFrame | None) -> list[np.ndarray]:
    return [_mono(each.to_ndarray()) for each in resampler.resample(frame)]


def _mono(channels: np.ndarray) -> np.ndarray:
    """Average the channels, unless a miswired pair would cancel."""
    channels = np.nan_to_num(channels, copy=False, posinf=0, neginf=0)
    mixed = channels.mean(axis=0)
    return channels[0] if mixed.std() < 0.1 * channels[0].std() else mixed


def _announced_length(container: InputContainer, stream: av.AudioStream) -> float | None:
    if stream.duration and stream.time_base:
        delay = (stream.start_time or 0) * stream.time_base - (container.start_time or 0) / av.time_base
        return float(stream.duration * stream.time_base + max(delay, 0))
    if re.fullmatch(CLOCK, tag := stream.metadata.get("DURATION", "")):  # Matroska's
        return clock_seconds(tag)
    return container.duration / av.time_base if container.duration else None


def _length_is_stated(container: InputContainer, stream: av.AudioStream) -> bool:
    """Say whether the announced length is the track's own, and no guess from the bit rate."""
    if container.format.name == "mp3":  # a guess would just fill the file
        return (stream.bit_rate or 0) > 1.02 * container.bit_rate
    own = stream.duration or "DURATION" in stream.metadata or len(container.streams) == 1
    return bool(own) and container.format.name not in _GUESSED_LENGTH


def _cut_off(path: Path) -> bool:
    """Say whether a WAV or Ogg file lacks its end. The decoder takes their length from what is there."""
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(8)
        if head.startswith(b"RIFF"):
            return size + 8 < int.from_bytes(head[4:], "little") < 2**31 - 2**16  # larger means unknown
        if head.startswith(b"OggS"):
            file.seek(max(size - _OGG_PAGE_LIMIT, 0))
            flags = file.read().rpartition(b"OggS\0")[2][:1]
            return not (flags and flags[0] & 4)  # the mark of the last page
    return False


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
