"""F1 of the punctuation model on dev text: `python benchmarks/punctuation.py DATA`."""

import sys
from pathlib import Path

import numpy as np

from storyseg.corpus.load import load_corpus
from storyseg.text.predicted_starts import choose_cuts
from storyseg.text.punctuation import FIRST_END, MARKS, PAUSE_EDGES, bundled_punctuator, encode
from storyseg.training.punctuation import tag
from storyseg.vocabulary import HAS_UNSPACED, Vocabulary

CORPORA = [
    "cnn",
    "voa_newscasts",
    "changelog_news",
    "syntax",
    "axrp",
    "ami",
    "icsi",
    "de_kiosk",
    "fi_news",
    "zh_news",
]
TIMED = ["ami", "icsi"]
WORDS = 60_000  # from the start of each corpus


def f1(wanted: np.ndarray, found: np.ndarray) -> str:
    return f"{2 * (wanted & found).sum() / (wanted.sum() + found.sum()):.2f}" if wanted.sum() >= 20 else "-"


def main(data: Path) -> None:
    model = bundled_punctuator()
    marks_header = " | ".join(f"`{mark}`" for mark in MARKS[1:])
    print(f"| dev text | {marks_header} | any end | ends kept | words per piece |")
    print("| --- " * (len(MARKS) + 3) + "|")
    for name in CORPORA:
        vocabulary = Vocabulary()
        text = tag(load_corpus(data / "programmes" / name / "dev.jsonl.gz"), vocabulary)
        words = [vocabulary.spellings[row] for row in text.words[:WORDS]]
        marks, pauses = text.marks[:WORDS], text.pauses[:WORDS]
        ends = marks >= FIRST_END
        sizes = np.array([0.5 if HAS_UNSPACED.match(word) else 1 for word in words])
        evidence = {name: np.zeros(len(words))}
        if name in TIMED:
            evidence[f"{name}, with pauses and turns"] = pauses
        for row, heard in evidence.items():
            found = model.predict(encode(words, model.vocabulary), heard)
            ending = found[:, FIRST_END:].sum(axis=1)
            best = np.where(ending > 0.5, FIRST_END + found[:, FIRST_END:].argmax(axis=1), found[:, 1] > 0.4)
            cuts = choose_cuts(np.roll(ending, 1), sizes, np.zeros(0, int))
            cells = [f1(marks == mark, best == mark) for mark in range(1, len(MARKS))]
            cells += [f1(ends, ending > 0.5), f"{ends[cuts - 1].sum() / ends.sum():.2f}"]
            print(f"| {row} | {' | '.join(cells)} | {len(words) / len(cuts):.1f} |")
        if name in TIMED:
            split = pauses > PAUSE_EDGES[0]
            cells = ["-"] * (len(MARKS) - 1) + [f1(ends, split), f"{ends[split].sum() / ends.sum():.2f}"]
            row = f"{name}, cut at turns and pauses over 0.2 s"
            print(f"| {row} | {' | '.join(cells)} | {1 / split.mean():.1f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
