"""Time the JSON result, `embed` and `split` against a peer each.

Usage: python benchmarks/writers.py. It needs the `audio` extra, and the ffmpeg program as a peer.
"""

import json
import random
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from storyseg.media.embed import embed
from storyseg.media.split import split
from storyseg.readers.result import parse_result
from storyseg.story import Result, Story
from storyseg.transcript import Sentence
from storyseg.writers.formats import render
from storyseg.writers.json import result_to_dict

SENTENCES_A_STORY, SECONDS_A_SENTENCE = 20, 6
Row = tuple[str, Callable[[], object], str, Callable[[], object]]


def invent(count: int) -> Result:
    rng = random.Random(0)
    words = ["".join(rng.choices("etaoinshrdlu", k=rng.randint(2, 8))) for _ in range(5000)]
    sentences = []
    for index in range(count):
        start = round(index * SECONDS_A_SENTENCE + rng.random(), 3)
        text = " ".join(rng.choices(words, k=15))
        sentences.append(Sentence(text, start, round(start + 5, 3), "Anchor", round(rng.random(), 4)))
    groups = [tuple(sentences[at : at + SENTENCES_A_STORY]) for at in range(0, count, SENTENCES_A_STORY)]
    return Result(tuple(Story(group[0].text[:40], group[0].start, group[-1].end, group) for group in groups))


def ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", "-y", *map(str, arguments)], check=True)


def json_rows() -> Iterator[Row]:
    result = invent(130_000)
    text = render(result, "json")
    yield (
        "write 130,000 sentences as JSON",
        lambda: render(result, "json"),
        "json.dumps(indent=2)",
        lambda: json.dumps(result_to_dict(result), indent=2),
    )
    yield (
        "read and check them",
        lambda: parse_result(text, ""),
        "json.loads, unchecked",
        lambda: json.loads(text),
    )


def media_rows(folder: Path, suffix: str) -> Iterator[Row]:
    result = invent(3600 // SECONDS_A_SENTENCE)
    minute, hour, copy = (folder / f"{name}{suffix}" for name in ("minute", "hour", "copy"))
    (chapters := folder / "chapters.txt").write_text(render(result, "ffmetadata"))
    ffmpeg("-f", "lavfi", "-i", "anoisesrc=d=60:r=48000", "-b:a", "64k", minute)
    ffmpeg("-stream_loop", 59, "-i", minute, "-c", "copy", hour)
    yield (
        f"embed in an hour of {suffix}",
        lambda: embed(hour, result, copy),
        "ffmpeg -c copy",
        lambda: ffmpeg("-i", hour, "-i", chapters, "-map_chapters", 1, "-c", "copy", copy),
    )
    cuts = ",".join(str(story.start) for story in result.stories[1:])
    yield (
        f"split it into {len(result)} clips",
        lambda: split(hour, result, folder / "clips"),
        "ffmpeg -f segment",
        lambda: ffmpeg(
            "-i", hour, "-c", "copy", "-f", "segment", "-segment_times", cuts, folder / f"%d{suffix}"
        ),
    )


def best_time(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    print("| task | seconds | peer | seconds | our time / the peer's |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for rows in (
            json_rows(),
            *(media_rows(Path(folder), suffix) for suffix in (".mp3", ".m4a", ".opus")),
        ):
            for task, ours, name, peer in rows:
                mine, theirs = best_time(ours), best_time(peer)
                print(f"| {task} | {mine:.2f} | {name} | {theirs:.2f} | {mine / theirs:.2f} |")


if __name__ == "__main__":
    main()
