"""Live segmentation: accuracy against the offline run, and memory over a week of captions.

Usage: python benchmarks/live.py DATA [--split dev] [--size 0.1] [--model NAME]
DATA holds programmes/cnn.
"""

import argparse
import tempfile
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

from processes import run_storyseg

from storyseg.corpus.load import load_corpus
from storyseg.decoding.decode import Scorer
from storyseg.evaluation.evaluate import Score, score_model, score_stories
from storyseg.evaluation.forms import as_file
from storyseg.live.stream import LiveSegmenter
from storyseg.models.registry import load_model
from storyseg.story import Result
from storyseg.writers.spelling import full_clock

LOOKAHEADS = ("50w", "150w", "400w")
CAPTION_WORDS, CAPTION_MS = 7, 2800  # 150 words a minute
DAY_MS = 86_400_000


def captions(programme: Result) -> Iterator[str]:
    """Cut a programme into lines of equal length, whose ends give no boundary away."""
    words = as_file(programme, "flat")[0].split()
    return (" ".join(words[at : at + CAPTION_WORDS]) for at in range(0, len(words), CAPTION_WORDS))


def score_live(model: Scorer, programmes: Sequence[Result], lookahead: str) -> Score:
    live = LiveSegmenter(model, lookahead=lookahead)
    return sum((score_stories(each, list(live.stories(captions(each)))) for each in programmes), Score())


def print_accuracy(model: Scorer, programmes: Sequence[Result]) -> None:
    print("| look-ahead | F1 within 50 words | against offline | F1 within 10 words |")
    print("| --- | --- | --- | --- |")
    offline = sum(score_model(model, programmes, "flat"), Score())
    print(f"| offline | {offline.matches.f1:.3f} | | {offline.within_10.f1:.3f} |")
    for lookahead in LOOKAHEADS:
        score = score_live(model, programmes, lookahead)
        f1 = score.matches.f1
        print(
            f"| {lookahead} | {f1:.3f} | {f1 - offline.matches.f1:+.3f} | {score.within_10.f1:.3f} |",
            flush=True,
        )


def print_memory(model: str, programmes: Sequence[Result], size: float) -> None:
    print("\n| captions | words | CPU seconds | times real time | peak MB |\n| --- | --- | --- | --- | --- |")
    lines = [line for programme in programmes for line in captions(programme)]
    with tempfile.TemporaryDirectory() as scratch:
        for days in (size / 2, 7 * size):
            path, count = Path(scratch, "captions.vtt"), round(days * DAY_MS / CAPTION_MS)
            with path.open("w", encoding="utf-8") as file:
                file.write("WEBVTT\n\n")
                for n, line in enumerate(islice(cycle(lines), count)):
                    file.write(
                        f"{full_clock(n * CAPTION_MS)} --> {full_clock((n + 1) * CAPTION_MS)}\n{line}\n\n"
                    )
            run = run_storyseg("live", path, "--model", model)
            speed = round(days * DAY_MS / 1000 / run.cpu_seconds, -2)
            print(
                f"| {24 * days:.3g} hours | {count * CAPTION_WORDS:,} | {run.cpu_seconds:.1f} "
                f"| {speed:,.0f} | {run.megabytes:.0f} |"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--size", type=float, default=1.0, help="a share of the week")
    parser.add_argument("--model", default="base")
    options = parser.parse_args()
    programmes = load_corpus(options.data / "programmes" / "cnn" / f"{options.split}.jsonl.gz")
    print_accuracy(load_model(options.model), programmes)
    print_memory(options.model, programmes, options.size)


if __name__ == "__main__":
    main()
