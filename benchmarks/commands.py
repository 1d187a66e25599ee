"""The commands that no other benchmark times, on a small and a large input, beside Python's own start.

python benchmarks/commands.py DATA
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import run_command, run_storyseg

import storyseg
from storyseg.evaluation.forms import as_file

EXAMPLE = Path(__file__).parent.parent / "examples" / "bulletin.vtt"


def main(programmes: Path, scratch: Path) -> None:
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
    floor = min(run_command(sys.executable, "-c", "import numpy, onnxruntime") for _ in range(3)).seconds
    print("| job | seconds | MB | times `import numpy, onnxruntime` |\n| --- | --- | --- | --- |")
    for name, arguments in jobs.items():
        run = run_storyseg(*arguments)
        print(f"| {name} | {run.seconds:.2f} | {run.megabytes:.0f} | {run.seconds / floor:.1f} |", flush=True)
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


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1], "programmes"), Path(folder))
