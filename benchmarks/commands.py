"""The commands that no other benchmark times, on a small and a large input, beside Python's own start.

python benchmarks/commands.py DATA [--episode]
"""

import argparse
import json
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import run_command, run_storyseg

import storyseg
from storyseg.evaluation.forms import as_file

EXAMPLE = Path(__file__).parent.parent / "examples" / "bulletin.vtt"
HOUR = 3600


def print_rows(jobs: Mapping[str, Sequence[object]], floor: float) -> None:
    for name, arguments in jobs.items():
        run = run_storyseg(*arguments)
        print(f"| {name} | {run.seconds:.2f} | {run.megabytes:.0f} | {run.seconds / floor:.1f} |", flush=True)


def time_episode(programmes: Path, scratch: Path, floor: float) -> None:
    """Time titles, summaries and an agenda on the podcast that is nearest to an hour long."""
    episodes = storyseg.load_corpus(programmes / "syntax/dev.jsonl.gz")
    reference = min(episodes, key=lambda episode: abs((episode[-1].end or 0) - HOUR))
    episode, result, agenda = scratch / "episode.vtt", scratch / "episode.json", scratch / "topics.json"
    episode.write_text(as_file(reference, "timed")[0], encoding="utf-8")
    agenda.write_text(json.dumps([story.title for story in reference if story.title]), encoding="utf-8")
    run_storyseg("segment", episode, "-o", result)
    run_storyseg("segment", EXAMPLE, "--titles", "written")  # the download and conversion are not timed
    size = f"{reference.document.word_counts.sum():,} words, {len(storyseg.read_stories(result))} stories"
    jobs = {
        f"`segment`, an hour's episode ({size})": ["segment", episode],
        "`segment --titles written`, that episode": ["segment", episode, "--titles", "written"],
        "`segment --summaries`, that episode": ["segment", episode, "--summaries"],
        "`segment --agenda`, that episode": ["segment", episode, "--agenda", agenda],
        "`title`, that episode": ["title", result],
    }
    print_rows(jobs, floor)


def time_others(programmes: Path, scratch: Path, floor: float) -> None:
    interviews = storyseg.load_corpus(programmes / "axrp/test.jsonl.gz")
    long, result, small = scratch / "long.txt", scratch / "long.json", scratch / "small.json"
    long.write_text(" ".join(as_file(programme, "flat")[0] for programme in interviews), encoding="utf-8")
    words = f"{len(long.read_text(encoding='utf-8').split()):,} words"
    news, choi = programmes / "voa_newscasts/dev.jsonl.gz", programmes / "choi/test.jsonl.gz"
    jobs = {
        "`--help`": ["--help"],
        "`segment`, the example": ["segment", EXAMPLE, "-o", small],
        f"`segment`, {words}": ["segment", long, "-o", result],
        f"`convert` to a review page, {words}": ["convert", result, "--format", "html"],
        f"`convert` to CSV, {words}": ["convert", result, "--format", "csv"],
        "`convert` to YouTube, the example": ["convert", small, "--format", "youtube"],
        f"`segment` again from JSON, {words}": ["segment", result, "--format", "json"],
        "`live`, the example": ["live", EXAMPLE],
        f"`live`, {words}": ["live", long],
        "`evaluate`, 20 newscasts": ["evaluate", news],
        "`evaluate`, 300 texts": ["evaluate", choi],
        "`train --from base`, 20 newscasts": ["train", news, "--from", "base", "-o", scratch / "adapted"],
    }
    print_rows(jobs, floor)
    for name, path, repeats in (("the example", EXAMPLE, 50), (words, long, 1)):
        storyseg.segment(path)
        began = time.perf_counter()
        for _ in range(repeats):
            storyseg.segment(path)
        seconds = (time.perf_counter() - began) / repeats
        print(f"| a warm `storyseg.segment`, {name} | {seconds:.3f} | | {seconds / floor:.2f} |")
    texts = [as_file(programme, "flat")[0] for programme in interviews]
    began = time.perf_counter()
    storyseg.segment_texts(texts)
    seconds = time.perf_counter() - began
    print(
        f"| a warm `segment_texts`, {len(texts)} texts of {words} | {seconds:.3f} | | {seconds / floor:.2f} |"
    )


def main(programmes: Path, scratch: Path, episode_only: bool) -> None:
    floor = min(run_command(sys.executable, "-c", "import numpy, onnxruntime") for _ in range(3)).seconds
    print("| job | seconds | MB | times `import numpy, onnxruntime` |\n| --- | --- | --- | --- |")
    if not episode_only:
        time_others(programmes, scratch, floor)
    time_episode(programmes, scratch, floor)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--episode", action="store_true", help="only the rows of an hour's episode")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        main(options.data / "programmes", Path(folder), options.episode)
