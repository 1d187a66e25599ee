"""Intro, Outro and Sponsor against the publishers' titles: `python benchmarks/labels.py DATA [SPLIT]`."""

import re
import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from storyseg.corpus.load import load_corpus
from storyseg.corpus.reference import in_sentences
from storyseg.story import Result, Story
from storyseg.titles.label_cues import cues_of
from storyseg.titles.labels import find_labels
from storyseg.titles.titler import QuickTitler

CORPORA = "shows syntax devtools_fm datatalks changelog_news npr_news cnn adverts de_kiosk zh_shows"
LABELS = ("intro", "outro", "sponsor")
INTRO = re.compile(r"(?i)intro|welcom|top stories|cold open|show starts|^start$|^episode \d|开场")
OUTRO = re.compile(r"(?i)outro|thanks for listening|conclusion|closing|wrap|credits|our show|^end$|结尾|结束")
SPONSOR = re.compile(r"(?i)^sponsors?\b|^ads?\b|werbung$")


def wanted(programme: Result) -> list[str]:
    """Return the label that each publisher's title stands for. A list of chapters often omits its ends."""
    labels, has_titles = [], any(story.title for story in programme)
    for at, story in enumerate(programme):
        from_end, omitted = len(programme) - 1 - at, has_titles and not story.title
        if story.kind == "commercial" or SPONSOR.search(story.title):
            labels.append("sponsor")
        elif (at < 2 and INTRO.search(story.title)) or (at == 0 and omitted):
            labels.append("intro")
        elif (from_end < 2 and OUTRO.search(story.title)) or (from_end == 0 and omitted):
            labels.append("outro")
        else:
            labels.append("subject" if story.title else "unknown")
    return labels


def count(programme: Result, labels: list[str], truth: list[str]) -> Counter:
    titles, counts = cues_of(programme.document.language.code).titles, Counter()
    for label, right in zip(labels, truth, strict=True):
        label = titles.intro if label == titles.welcome else label
        given = next((name for name in LABELS if label.startswith(getattr(titles, name))), None)
        counts[right, given] += 1
        if given == "sponsor":
            counts["named"] += titles.colon in label
    return counts


def cell(counts: Counter, label: str) -> str:
    """Precision and recall. A label on an untitled story in mid-programme cannot be judged."""
    right = counts[label, label]
    given = sum(counts[truth, label] for truth in (*LABELS, "subject"))
    there = sum(counts[label, found] for found in (*LABELS, None))
    return f"{right}/{given}, {right}/{there}" if given + there else "-"


def row(name: str, counts: Counter, as_stories: Counter) -> str:
    lost = sum(counts["subject", label] for label in LABELS)
    cells = [*(cell(counts, label) for label in LABELS), cell(as_stories, "sponsor")]
    return f"| {name} | {' | '.join(cells)} | {lost}/{lost + counts['subject', None]} |"


def main(data: Path, split: str = "test") -> None:
    print("| corpus | Intro | Outro | Sponsor | Sponsor, without kinds | subjects labelled |")
    print("| --- " * 6 + "|")
    total, total_as_stories, labelling, titling = Counter(), Counter(), 0.0, 0.0
    for name in CORPORA.split():
        counts, as_stories = Counter(), Counter()
        for reference in map(in_sentences, load_corpus(data / "programmes" / name / f"{split}.jsonl.gz")):
            truth = wanted(reference)
            programme = Result(tuple(Story.of(story.sentences, kind=story.kind) for story in reference))
            _ = programme.document.language  # which the boundary model has found by then
            began = time.process_time()
            labels = find_labels(programme)
            between = time.process_time()
            QuickTitler().headings(programme.stories)
            labelling, titling = labelling + between - began, titling + time.process_time() - between
            counts += count(programme, labels, truth)
            without_kinds = Result(tuple(replace(story, kind="story") for story in programme))
            as_stories += count(programme, find_labels(without_kinds), truth)
        print(row(name, counts, as_stories))
        total, total_as_stories = total + counts, total_as_stories + as_stories
    print(row("all", total, total_as_stories))
    sponsors = sum(total[truth, "sponsor"] for truth in (*LABELS, "subject", "unknown"))
    print(f"\n{total['named']} of {sponsors} adverts are named.")
    print(f"Labels take {labelling / titling:.0%} of the quick titler's CPU time.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
