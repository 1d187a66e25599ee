"""ROUGE-1 F of titles against the publishers', and speed: `python benchmarks/titles.py DATA [SPLIT]`."""

import math
import re
import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np

from storyseg.corpus.load import load_corpus
from storyseg.corpus.reference import in_sentences
from storyseg.papers.terms import STOP_WORDS
from storyseg.titles.naming import name_stories
from storyseg.vocabulary import UNSPACED, count_words

POOLED = ["syntax", "optech", "datatalks", "axrp"]
OTHERS = [
    "npr_news",
    "shows",
    "devtools_fm",
    "talks",
    "meetings",
    "de_kiosk",
    "fi_news",
    "zh_news",
    "zh_shows",
]
TOKEN = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")


def tokens(text: str) -> list[str]:
    return TOKEN.findall(text.lower())


def rouge(found: str, wanted: str) -> float:
    ours, theirs = Counter(tokens(found)), Counter(tokens(wanted))
    return 2 * (ours & theirs).total() / max(ours.total() + theirs.total(), 1)


def top_tf_idf(texts: list[str]) -> list[str]:
    """Return each text's five best words, stop words apart, with idf taken over all the texts."""
    counts = [Counter(word for word in tokens(text) if word not in STOP_WORDS) for text in texts]
    idf = {word: math.log(len(texts) / n) for word, n in Counter(w for bag in counts for w in bag).items()}
    return [" ".join(sorted(bag, key=lambda word: -bag[word] * idf[word])[:5]) for bag in counts]


def row(name: str, scores: np.ndarray, speed: str) -> str:
    opening, tf_idf, ours = scores.mean(axis=0)
    cells = f"{opening:.3f} | {tf_idf:.3f} | {ours:.3f} | {ours / max(opening, tf_idf):.2f}"
    return f"| {name} | {len(scores)} | {cells} | {speed} |"


def main(data: Path, split: str = "test") -> None:
    print("| corpus | titles | first 8 words | top 5 tf-idf | storyseg | ratio | µs a word (tf-idf) |")
    print("| --- " * 7 + "|")
    pooled = []
    for name in POOLED + OTHERS:
        programmes = list(map(in_sentences, load_corpus(data / "programmes" / name / f"{split}.jsonl.gz")))
        wanted = [story.title for programme in programmes for story in programme]
        stories = [[story.sentences for story in programme] for programme in programmes]
        texts = [" ".join(sentence.text for sentence in story) for group in stories for story in group]
        began = time.process_time()
        ours = [title for group in stories for title, _ in name_stories(group)]
        between = time.process_time()
        tf_idf = top_tf_idf(texts)
        cost = np.diff([began, between, time.process_time()]) * 1e6 / sum(map(count_words, texts))
        openings = [" ".join(tokens(text)[: 16 if name.startswith("zh") else 8]) for text in texts]
        rows = zip(wanted, openings, tf_idf, ours, strict=True)
        scores = np.array([[rouge(text, title) for text in found] for title, *found in rows if title])
        print(row(name, scores, f"{cost[0]:.2f} ({cost[1]:.2f})"))
        pooled.append(scores)
        if name == POOLED[-1]:
            print(row("these four", np.concatenate(pooled), ""))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
