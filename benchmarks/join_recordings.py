"""Join read news stories into programmes with audio, to train and test the acoustic fusions on.

    python benchmarks/join_recordings.py DATA/recordings OUT

Writes OUT/{human,recognised}/{train,dev,test}.jsonl, which name the files in OUT/audio. `human` is the
script, aligned to the audio; `recognised` is the recogniser's words without punctuation or case.

A story is the first 60 to 75 seconds of a recording, from its first word to a sentence end. So that a
join is no easier to hear than it must be, stories are equally loud, and the gap at a join is as long as a
randomly drawn pause between sentences and is filled with the room's own sound. The reader still changes.
"""

import argparse
import json
import random
import re
import wave
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from storyseg.audio.decode import Sound
from storyseg.audio.matching import match_words
from storyseg.audio.settings import AsrSettings
from storyseg.audio.speech import hear
from storyseg.audio.voice import RATE
from storyseg.text.sentence_ends import sentence_ends
from storyseg.transcript import Cue, Recording, Transcript

HEARD, SHORTEST, LONGEST = 80, 60, 75  # seconds
ROUNDS = {"train": 3, "dev": 3, "test": 4}  # how often each story of a split is used
STORIES = 5  # in a programme, about
OUTER_MARKS = re.compile(r"^\W+|\W+$")


class Clip(NamedTuple):
    title: str
    samples: np.ndarray
    words: dict[str, list[Cue]]  # by version, timed from the clip's start
    pauses: list[float]  # between its sentences
    room: np.ndarray  # the middle of its longest pause


def opening(path: Path, seconds: int) -> np.ndarray:
    return next(Sound(Recording(path), RATE).blocks(seconds * RATE, path.name))


def write_wav(path: Path, samples: np.ndarray) -> Recording:
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
    return Recording(path)


def make_clip(story: dict, folder: Path, out: Path) -> Clip:
    samples = opening(folder / story["audio"], HEARD)
    recording = write_wav(out / "clips" / f"{story['id']}.wav", samples)
    heard = hear(recording, None, AsrSettings()).cues
    script = story["text"].split()
    text = " ".join(script)
    lasts = [text.count(" ", 0, end) for end in sentence_ends(text)]
    pairs = match_words(script, [cue.text for cue in heard])
    ends = {ours: heard[theirs].end for ours, theirs in pairs}
    usable = [last for last in lasts if ends.get(last, HEARD) <= LONGEST]
    last = next((last for last in usable if ends[last] >= SHORTEST), usable[-1])
    human = hear(recording, Transcript((Cue(" ".join(script[: last + 1])),)), AsrSettings()).cues

    start, end = human[0].start, human[-1].end
    inside = [cue for cue in heard if start <= (cue.start + cue.end) / 2 <= end]
    bare = [cue._replace(text=text) for cue in inside if (text := OUTER_MARKS.sub("", cue.text.lower()))]
    words = {
        version: [Cue(cue.text, max(cue.start - start, 0), min(cue.end, end) - start) for cue in cues]
        for version, cues in (("human", human), ("recognised", bare))
    }
    gaps = [(human[index].end, human[index + 1].start) for index in lasts if index < last]
    low, high = max(((a.end, b.start) for a, b in pairwise(human)), key=lambda gap: gap[1] - gap[0])
    samples = samples * 0.05 / samples[round(start * RATE) : round(end * RATE)].std()
    return Clip(
        story["title"],
        samples[round(start * RATE) : round(end * RATE)],
        words,
        [after - before for before, after in gaps],
        samples[round((3 * low + high) / 4 * RATE) : round(high * RATE)],
    )


def join(clips: list[Clip], gaps: list[float]) -> tuple[np.ndarray, dict[str, list[dict]]]:
    """Return a programme's samples, and its stories in each version."""
    parts, stories = [], {version: [] for version in clips[0].words}
    for clip, gap in zip(clips, gaps, strict=True):
        at = sum(map(len, parts)) / RATE
        for version, cues in clip.words.items():
            units = [
                {"text": c.text, "start": round(at + c.start, 3), "end": round(at + c.end, 3)} for c in cues
            ]
            stories[version].append({"title": clip.title, "units": units})
        parts += [clip.samples, np.resize(np.r_[clip.room, clip.room[::-1]], round(gap * RATE))]
    return np.concatenate(parts), stories


def write_split(split: str, clips: list[Clip], out: Path, chance: random.Random) -> int:
    pauses = [pause for clip in clips for pause in clip.pauses]
    lines: dict[str, list[str]] = {version: [] for version in clips[0].words}
    count = max(round(len(clips) / STORIES), 1)
    for turn in range(ROUNDS[split]):
        order = chance.sample(clips, len(clips))
        for index in range(count):
            name, chosen = f"{split}-{turn * count + index:02}", order[index::count]
            samples, stories = join(chosen, chance.choices(pauses, k=len(chosen)))
            write_wav(out / "audio" / f"{name}.wav", samples)
            programme = {"id": name, "language": "en", "group": "joined", "audio": f"../audio/{name}.wav"}
            for version, versions_lines in lines.items():
                versions_lines.append(json.dumps(programme | {"stories": stories[version]}) + "\n")
    for version, versions_lines in lines.items():
        (out / version).mkdir(exist_ok=True)
        (out / version / f"{split}.jsonl").write_text("".join(versions_lines))
    return ROUNDS[split] * count


def read_index(folder: Path, split: str) -> list[dict]:
    stories = map(json.loads, (folder / "index.jsonl").read_bytes().splitlines())
    return [story for story in stories if story["split"] == split]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("recordings", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    print("| split | stories | minutes of distinct audio | programmes |\n| --- | --- | --- | --- |")
    for split in ROUNDS:
        clips = [make_clip(s, options.recordings, options.out) for s in read_index(options.recordings, split)]
        minutes = sum(len(clip.samples) for clip in clips) / RATE / 60
        print(
            f"| {split} | {len(clips)} | {minutes:.0f} | {write_split(split, clips, options.out, chance)} |"
        )


if __name__ == "__main__":
    main()
