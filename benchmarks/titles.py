"""Titles against the publishers', on the publishers' boundaries.

    python benchmarks/titles.py DATA [SPLIT]                   the quick titler: ROUGE-1 F, baselines, speed
    python benchmarks/titles.py DATA [SPLIT] --titles NAME     any titler: the overlap of stemmed words
    python benchmarks/titles.py DATA [SPLIT] --results FOLDER  the same, for titles that are already made

FOLDER has a folder per corpus, with a JSON result per programme, in the corpus's order when sorted by name.
"""

import argparse
import math
import re
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from storyseg import Document, Result, Segmenter, Story, load_corpus, read_stories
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
OVERLAP_CORPORA = ["shows", "npr_news"]
SMALL_WORDS = {
    *("a", "an", "the", "that", "it", "and", "or", "s", "is", "are", "be", "do", "does"),
    *("as", "at", "by", "for", "from", "in", "of", "on", "to", "with"),
}
STEM_LETTERS = 6
NO_SUBJECT = ("intro", "outro", "welcome", "closing", "conclusion", "sponsor")
NO_SUBJECT += ("cold open", "top stories", "highlight")
SENTENCE_GAP = re.compile(r"(?<=\w\w\w[.?!]) ")  # three letters, so that "Dr." and "U.S." end nothing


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


def print_rouge(data: Path, split: str) -> None:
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


def title_stems(title: str) -> set[str]:
    words = set(re.findall(r"\w+", title.lower())) - SMALL_WORDS
    return {word.rstrip("s")[:STEM_LETTERS] for word in words}


def overlap(found: str, wanted: str) -> float:
    """Return the F of the stems that two titles share."""
    ours, theirs = title_stems(found), title_stems(wanted)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours else 0


def has_subject(story: Story) -> bool:
    title = story.title.lower()
    return story.kind == "story" and bool(title) and not any(word in title for word in NO_SUBJECT)


def untitled(reference: Result) -> Result:
    """Return the stories with their kinds and words alone. Each is split by itself, so no boundary moves."""
    texts = (SENTENCE_GAP.split(" ".join(" ".join(story.sentences.texts).split())) for story in reference)
    pairs = zip(texts, reference, strict=True)
    return Result(tuple(Story.of(Document.of_texts(text), "", kind=story.kind) for text, story in pairs))


def overlap_row(name: str, results: Sequence[Result], references: Sequence[Result]) -> str:
    """The last cell tells how often a titler fell back on the quick titler's extract, or agreed with it."""
    extracts = map(Segmenter().title, map(untitled, references))
    rows = [
        (story.title, wanted.title, extract.title)
        for programme in zip(results, references, extracts, strict=True)
        for story, wanted, extract in zip(*programme, strict=True)
        if has_subject(wanted)
    ]
    words = np.array([len(found.split()) for found, _, _ in rows])
    mean = np.mean([overlap(found, wanted) for found, wanted, _ in rows])
    same = np.mean([found == extract for found, _, extract in rows])
    cells = f"{mean:.3f} | {words.mean():.1f} | {np.mean(words == 1):.1%} | {same:.0%}"
    return f"| {name} | {len(rows)} | {cells} |"


def print_overlap(data: Path, split: str, titles: str | None, folder: Path | None) -> None:
    print("| corpus | titles | overlap | words | of one word | the same as `quick` |")
    print("| --- " * 6 + "|")
    for name in OVERLAP_CORPORA:
        references = load_corpus(data / "programmes" / name / f"{split}.jsonl.gz")
        if folder:
            results = list(map(read_stories, sorted((folder / name).glob("*.json"))))
            if list(map(len, results)) != list(map(len, references)):
                raise SystemExit(f"{folder / name}: does not hold the stories of the {split} split")
        else:
            results = list(map(Segmenter(titles=titles).title, map(untitled, references)))
        print(overlap_row(name, results, references), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("split", nargs="?", default="test")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--titles", metavar="NAME")
    source.add_argument("--results", metavar="FOLDER", type=Path)
    options = parser.parse_args()
    if options.titles or options.results:
        print_overlap(options.data, options.split, options.titles, options.results)
    else:
        print_rouge(options.data, options.split)
