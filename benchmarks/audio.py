"""The audio path: stories in real recordings, pitch accuracy, and speed beside faster-whisper and librosa.

    python benchmarks/audio.py DATA [--only stories|pitch|speed]

DATA holds the folders recordings, bulletins and pitch. The speed part needs librosa. The stories part
uses the transcript cache, so it is quick when only the segmenting model has changed.
"""

import argparse
import json
import os
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from join_recordings import opening, read_index, write_wav

import storyseg
from storyseg.audio import features
from storyseg.audio.decode import Sound
from storyseg.audio.settings import DEFAULT_MODEL, AsrSettings
from storyseg.audio.whisper import model_folder
from storyseg.evaluation.metrics import count_matches
from storyseg.threads import allowed_threads
from storyseg.transcript import Recording

TOLERANCE = 5  # seconds


def four_minutes(data: Path, first: int, scratch: Path) -> Path:
    """Join the first minute of four test recordings as they are, so most joins cut a sentence short."""
    chosen = read_index(data / "recordings", "test")[first : first + 4]
    samples = np.concatenate([opening(data / "recordings" / story["audio"], 60) for story in chosen])
    return write_wav(scratch / f"test recordings {first + 1} to {first + 4}.wav", samples).path


def stories(data: Path, scratch: Path, model: str) -> None:
    cases = [(four_minutes(data, first, scratch), [60, 120, 180]) for first in (0, 3, 6)]
    for path in sorted(data.glob("bulletins/*.json")):
        labels = json.loads(path.read_bytes())
        cases.append((path.with_name(labels["audio"]), labels["story_start_seconds"][1:]))
    print(f"| recording | true starts | found starts | within {TOLERANCE} s | extra |\n|{' --- |' * 5}")
    for path, reference in cases:
        found = [round(story.start) for story in storyseg.segment(path, model=model)][1:]
        true = [round(start) for start in reference]
        hits = round(count_matches(true, found, TOLERANCE).recall * len(true))
        spelt = [", ".join(map(str, starts)) or "none" for starts in (true, found)]
        print(f"| {path.stem} | {' | '.join(spelt)} | {hits} of {len(true)} | {len(found) - hits} |")


def pitch(data: Path, scratch: Path, model: str) -> None:
    pairs = []
    for path in sorted(data.glob("pitch/*.wav")):
        reference = np.loadtxt(path.with_suffix(".f0ref"))
        ours = features.acoustic_features(Recording(path))[:, features.PITCH]
        frames = np.rint(np.arange(len(reference)) * 0.015 * features.FRAMES_PER_SECOND).astype(int)
        pairs.append(np.column_stack([reference, ours.take(frames, mode="clip")]))
    reference, ours = np.concatenate(pairs).T
    both = (reference > 0) & (ours > 0)
    gross = np.mean(np.abs(ours[both] / reference[both] - 1) > 0.2)
    print("| voiced in the reference | voiced on both sides | gross pitch error |\n| --- | --- | --- |")
    print(f"| {np.sum(reference > 0)} frames | {both.sum()} frames | {gross:.1%} |")


def race(task: str, seconds: float, ours: Callable, peer_name: str, peer: Callable) -> None:
    def timed(work: Callable) -> np.ndarray:
        before = np.array([time.perf_counter(), time.process_time()])
        work()
        return [time.perf_counter(), time.process_time()] - before

    (wall, cpu), (peer_wall, peer_cpu) = timed(ours), timed(peer)
    print(
        f"| {task} | {seconds / wall:.0f} | {peer_name} | {seconds / peer_wall:.1f} "
        f"| {peer_wall / wall:.1f} | {seconds / cpu:.0f} | {peer_cpu / cpu:.1f} |"
    )


def speed(data: Path, scratch: Path, model: str) -> None:
    import librosa
    from faster_whisper import WhisperModel

    weights, path = str(model_folder(DEFAULT_MODEL)), four_minutes(data, 0, scratch)
    print(
        "| task | x real time | peer | its x real time | ratio | seconds per CPU second | ratio in CPU time |"
    )
    print(f"|{' --- |' * 7}")
    with patch.dict(os.environ, STORYSEG_CACHE=str(scratch / "empty cache")):
        race(
            "recording to stories",
            240,
            lambda: storyseg.segment(path, model=model, asr=AsrSettings(weights)),
            "faster-whisper's defaults",
            lambda: list(WhisperModel(weights, cpu_threads=allowed_threads()).transcribe(str(path))[0]),
        )

    def pyin(samples: np.ndarray) -> None:
        librosa.pyin(samples, fmin=50, fmax=500, sr=features.RATE, frame_length=441, hop_length=features.HOP)

    minute = write_wav(scratch / "minute.wav", opening(path, 60))
    samples = next(Sound(minute, features.RATE).blocks(60 * features.RATE, "Decoding"))
    pyin(samples[: features.RATE])  # compiles it
    race("acoustic features", 60, lambda: features.acoustic_features(minute), "pyin", lambda: pyin(samples))


def main() -> None:
    parts = {part.__name__: part for part in (speed, stories, pitch)}  # speed first: it loads the models
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--model", default="base")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        for name in [options.only] if options.only else parts:
            parts[name](options.data, Path(scratch), options.model)
            print()


if __name__ == "__main__":
    main()
