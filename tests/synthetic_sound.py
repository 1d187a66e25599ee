"""Recordings for tests: speech from espeak-ng with known times, in any container."""

import io
import subprocess
import wave
from functools import cache

import av
import numpy as np

RATE = 22050


@cache
def say(text):
    """Return the samples of a sentence, with no silence at either end."""
    command = ["espeak-ng", "-v", "en-us", "-s", "145", "--stdout", text]
    with wave.open(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout)) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2").astype(np.float32) / 32768
    loud = np.flatnonzero(np.abs(samples) > 0.01)
    return samples[loud[0] : loud[-1]]


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def tone(hertz, seconds, rate=RATE):
    return (0.3 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)).astype(np.float32)


def read_aloud(sentences, pauses):
    """Return samples with a pause before each sentence, and each sentence's start and end."""
    parts = [
        part for text, pause in zip(sentences, pauses, strict=True) for part in (silence(pause), say(text))
    ]
    edges = np.cumsum([len(part) for part in parts]) / RATE
    return np.concatenate([*parts, silence(0.5)]), edges.reshape(-1, 2)


def write_media(
    path, *tracks, codec="pcm_s16le", container=None, picture=0, delay=0, rate=RATE, default=None
):
    """Write tracks of one or two channels, `delay` seconds late, beside `picture` seconds of video."""
    with av.open(f"file:{path}", "w", container) as file:
        tracks = [np.atleast_2d(track) for track in tracks]
        layouts = ["mono" if len(track) == 1 else "stereo" for track in tracks]
        streams = [file.add_stream(codec, rate, layout=layout) for layout in layouts]
        if default is not None:
            streams[default].disposition = av.stream.Disposition.default
        if picture:
            video = file.add_stream("mpeg4", 1, width=16, height=16)
            for _ in range(picture):
                file.mux(video.encode(av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8))))
            file.mux(video.encode())
        for stream, track, layout in zip(streams, tracks, layouts, strict=True):
            for start in range(0, track.shape[1], 2048):
                frame = av.AudioFrame.from_ndarray(track[:, start : start + 2048].copy(), "fltp", layout)
                frame.sample_rate, frame.pts = RATE, start + delay * RATE
                file.mux(stream.encode(frame))
            file.mux(stream.encode())
    return path
