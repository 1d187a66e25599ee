"""Time the writers, `embed` and `split` against a peer each.

Usage: python benchmarks/writers.py. It needs the `audio` extra, and the ffmpeg program as a peer.
"""

import io
import json
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from ttconv.srt import reader as srt_reader
from ttconv.srt import writer as srt_writer
from ttconv.vtt import writer as vtt_writer

from storyseg.media.embed import embed
from storyseg.media.split import split
from storyseg.readers.result import parse_result
from storyseg.story import Result, Story
from storyseg.transcript import Sentence
from storyseg.writers.formats import FORMATS, render
from storyseg.writers.transcript import render_srt, render_vtt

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
        lambda: json.dumps(result.to_dict(), indent=2),
    )
    yield (
        "read and check them",
        lambda: parse_result(text, ""),
        "json.loads, unchecked",
        lambda: json.loads(text),
    )


def text_rows() -> Iterator[Row]:
    """The JSON result is the peer of a format that no library writes, since it holds all that they hold."""
    sentences = invent(1000).document
    captions = srt_reader.to_model(io.StringIO(render_srt(sentences)))
    for name, ours, theirs in (("SRT", render_srt, srt_writer), ("WebVTT", render_vtt, vtt_writer)):
        yield (
            f"write 1,000 sentences as {name}",
            partial(ours, sentences),
            "ttconv",
            partial(theirs.from_model, captions),
        )
    result = invent(14_000)
    for name in [name for name in FORMATS if name != "json"]:
        task = f"write {len(result)} stories as {name}"
        yield task, partial(render, result, name, fps=25), "our JSON", partial(render, result, "json")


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


def cpu_time() -> float:
    """Count that of finished child processes too, since a peer may be one."""
    used = os.times()
    return time.process_time() + used.children_user + used.children_system


def best_time(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = cpu_time()
        work()
        times.append(cpu_time() - start)
    return min(times)


def main() -> None:
    print("| task | CPU seconds | peer | seconds | our time / the peer's |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for rows in (
            json_rows(),
            text_rows(),
            *(media_rows(Path(folder), suffix) for suffix in (".mp3", ".m4a", ".opus")),
        ):
            for task, ours, name, peer in rows:
                mine, theirs = best_time(ours), best_time(peer)
                print(f"| {task} | {mine:.3f} | {name} | {theirs:.3f} | {mine / theirs:.2g} |")


if __name__ == "__main__":
    main()
