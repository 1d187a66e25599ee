"""storyseg beside its peers, as whole processes that are free to use every core.

    python benchmarks/speed.py DATA [SYSTEM...]

DATA holds `programmes/`. The peers are installed into `.venv-peers` on first use.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from environment import NAMES, ONE_LINE, peer_command
from peer import sentences_of
from processes import Run, run_command

import storyseg
from storyseg.evaluation.forms import as_file

OURS = {
    "base": ["--model", "base"],
    "untitled": ["--model", "base", "--titles", "none"],
    "large": ["--model", "large"],
}
LABELS = NAMES | {"untitled": "base, `--titles none`"}
QUICK = ("base", "untitled", "wordllama", ONE_LINE)  # the others would take minutes over two million words
BATCH = (
    "cnn",
    "voa_newscasts",
    "changelog_news",
    "optech",
    "syntax",
    "axrp",
    "talks",
    "devtools_fm",
    "datatalks",
)


def write_inputs(data: Path, folder: Path) -> dict[str, list[Path]]:
    """Write an hour of news, sixteen of them, and two million words, with one sentence per line."""

    def texts(name: str, split: str) -> list[str]:
        return [
            as_file(p, "flat")[0] for p in storyseg.load_corpus(data / f"programmes/{name}/{split}.jsonl.gz")
        ]

    news, batch, words = texts("cnn", "test"), [], 0
    for text in (text for split in ("test", "dev") for name in BATCH for text in texts(name, split)):
        if words < 2_000_000:
            batch.append(text)
            words += len(text.split())
    inputs = {}
    for group in ([min(news, key=lambda text: abs(len(text.split()) - 8000))], news, batch):
        name = (
            f"{sum(len(text.split()) for text in group):,} words in {len(group)} file{'s' * (len(group) > 1)}"
        )
        inputs[name] = [folder / f"{len(group)}-{number}.txt" for number in range(len(group))]
        for path, text in zip(inputs[name], group, strict=True):
            path.write_text("\n".join(sentences_of(text)), encoding="utf-8")
            path.with_suffix(".text").write_text(text, encoding="utf-8")
    return inputs


def measure(system: str, files: list[Path]) -> Run:
    with TemporaryDirectory() as scratch:
        if system == ONE_LINE:
            files = [file.with_suffix(".text") for file in files]
        if system not in OURS:
            return run_command(*peer_command(system, Path(scratch), files))
        output = ["--output-dir", scratch] if len(files) > 1 else ["-o", Path(scratch, "result.json")]
        return run_command(
            Path(sys.executable).with_name("storyseg"), "segment", *files, *OURS[system], *output
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("systems", nargs="*", default=[*OURS, *NAMES])
    options = parser.parse_args()
    print("| input | system | seconds | MB | throughput against WordLlama |\n| --- | --- | --- | --- | --- |")
    with TemporaryDirectory() as scratch:
        inputs = write_inputs(options.data, Path(scratch)).items()
        for (name, files), repeats in zip(inputs, (11, 5, 5), strict=True):
            systems = [system for system in options.systems if system in QUICK or len(files) < 100]
            runs: dict[str, list[Run]] = {system: [] for system in systems}
            for turn in range(repeats):  # in turns, so that a busy moment falls on all alike
                for system in systems:
                    if system in QUICK or turn < (2 if len(files) == 1 or system in OURS else 1):
                        runs[system].append(measure(system, files))
            medians = {system: sorted(each)[(len(each) - 1) // 2] for system, each in runs.items()}
            for system, run in medians.items():
                ratio = medians.get("wordllama", medians[systems[0]]).seconds / run.seconds
                cells = (
                    name,
                    LABELS.get(system, system),
                    f"{run.seconds:.2f}",
                    f"{run.megabytes:.0f}",
                    f"{ratio:.2f}",
                )
                print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
