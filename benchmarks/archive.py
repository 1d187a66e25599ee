"""Archives and long transcripts: scaling over cores, files and words, and the cost of a task on Dask.

Usage: python benchmarks/archive.py DATA [--size 0.1] [--model NAME] [--only PART]
DATA holds programmes/cnn and programmes/optech, whose text is repeated to the size needed.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from processes import Run, run_storyseg

from storyseg.archive.run import segment_archive
from storyseg.corpus.load import load_corpus
from storyseg.evaluation.forms import as_file, bare_text

BULLETIN_WORDS, HOUR_WORDS = 750, 8000
ARCHIVE_HOURS, CLUSTER_CORES = 100_000, 256
Row = tuple[str, str, str, str]


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch = options, scratch
        corpora = [options.data / "programmes" / name / "train.jsonl.gz" for name in ("cnn", "optech")]
        texts = [as_file(programme, "flat")[0] for corpus in corpora for programme in load_corpus(corpus)]
        self.words = " ".join(texts).split()

    def sized(self, count: int) -> int:
        return max(round(count * self.options.size), 2)

    def folder(self, files: int, words: int) -> Path:
        root, stream = self.scratch / f"in-{files}-{words}", cycle(self.words)
        for number in range(files):
            path = root / f"{number // 500}" / f"{number}.txt"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(" ".join(islice(stream, words)), encoding="utf-8")
        return root

    def segment(self, source: Path, output: str, *options: object) -> Run:
        arguments = ["--model", self.options.model, "--output-dir", self.scratch / output, *options]
        return run_storyseg("segment", source, *arguments)

    def files(self) -> Iterator[Row]:
        few, many = self.sized(1000), self.sized(10_000)
        small = self.segment(self.folder(few, BULLETIN_WORDS), "few", "--jobs", 2)
        yield row(f"{few:,} transcripts of {BULLETIN_WORDS} words, 2 cores", small)
        folder = self.folder(many, BULLETIN_WORDS)
        two = self.segment(folder, "two", "--jobs", 2)
        yield row(
            f"{many:,} of them, 2 cores", two, f"{two.megabytes / small.megabytes:.2f} times the memory"
        )
        one = self.segment(folder, "one", "--jobs", 1)
        yield row("the same, 1 core", one, f"2 cores are {one.seconds / two.seconds:.2f} times as fast")
        yield row("the same again, all unchanged", self.segment(folder, "two", "--jobs", 2))
        hours = self.sized(250)
        run = self.segment(self.folder(hours, HOUR_WORDS), "hours", "--jobs", 2)
        speed = f"{round(hours * HOUR_WORDS / run.seconds, -4):,.0f} words per second"
        yield row(f"{hours} transcripts of {HOUR_WORDS:,} words, 2 cores", run, speed)

    def long(self) -> Iterator[Row]:
        for kind, change in (("punctuated", str), ("no punctuation or line break", bare_text)):
            shorter = None
            for words in (self.sized(200_000), self.sized(2_000_000)):
                path, label = self.scratch / "long.txt", f"one transcript of {words:,} words, {kind}"
                path.write_text(change(" ".join(islice(cycle(self.words), words))), encoding="utf-8")
                try:
                    run = self.segment(path, "long")
                except RuntimeError as refusal:
                    yield label, "", "", str(refusal).rpartition("long.txt: ")[2]
                    continue
                yield row(label, run, f"{run.seconds / shorter.seconds:.1f} times as long" if shorter else "")
                shorter = run

    def dask(self) -> Iterator[Row]:
        """Tasks that find their result unchanged do next to nothing, so their time is Dask's cost."""
        from distributed import LocalCluster

        count = self.sized(1000)
        folder, output, model = self.folder(count, 50), self.scratch / "dask", self.options.model
        local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}
        with LocalCluster(n_workers=0, silence_logs=50, **local) as cluster:
            command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
            command += ["--host=127.0.0.1", "--dashboard-address=127.0.0.1:0", "--nthreads=1", "--no-nanny"]
            workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
            try:
                cluster.wait_for_workers(2, timeout=120)
                segment_archive(folder, output, model=model, scheduler=cluster.scheduler_address)
                began = time.perf_counter()
                summary = segment_archive(folder, output, model=model, scheduler=cluster.scheduler_address)
                seconds = time.perf_counter() - began
            finally:
                for worker in workers:
                    worker.kill()
                    worker.wait()
        cost, speed = seconds / summary.unchanged, self.options.asr_speed
        yield (
            f"{count:,} empty tasks on Dask, 2 workers",
            f"{seconds:.1f}",
            "",
            f"{cost * 1000:.1f} ms per task",
        )
        yield (
            f"**estimate:** {ARCHIVE_HOURS:,} recordings of an hour, each core at {speed:g} times real time",
            "",
            "",
            f"{ARCHIVE_HOURS / speed / CLUSTER_CORES:.0f} hours on {CLUSTER_CORES} cores; "
            f"scheduling takes {ARCHIVE_HOURS * cost / 60:.0f} minutes in all",
        )


def row(label: str, run: Run, remark: str = "") -> Row:
    return label, f"{run.seconds:.1f}", f"{run.megabytes:.0f}", remark


def main() -> None:
    parts = ["files", "long", "dask"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--size", type=float, default=1.0, help="a share of the full size")
    parser.add_argument("--model", default="base")
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--asr-speed", type=float, default=10, help="of one core, from benchmarks/audio.py")
    options = parser.parse_args()
    print("| run | seconds | peak MB | |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        for part in [options.only] if options.only else parts:
            for cells in getattr(bench, part)():
                print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
