"""Summaries against two baselines: `python benchmarks/summaries.py DATA [SPLIT]`.

No corpus has reference summaries. The proxy is the share of the content words of the publisher's title that
a summary holds. Longer text holds more, so its length stands beside it.
"""

import re
import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from titles import tokens

from storyseg import Segmenter, Story, load_corpus
from storyseg.corpus.reference import in_sentences
from storyseg.papers.terms import STOP_WORDS
from storyseg.titles.summaries import with_summaries

CORPORA = ["npr_news", "shows", "meetings", "de_kiosk", "fi_news", "zh_news"]
GENERIC = re.compile(r"intro|outro|sponsor|top stories", re.IGNORECASE)
# In English: it opens with a pronoun, or has a hesitation or greeting.
UNTIDY = re.compile(
    r"^\W*((and|but|so|well),? )*(he|she|it|they|this|that)\b|\b(um|uh|yeah|you know|i mean|hello|welcome)\b",
    re.IGNORECASE,
)


def stems(text: str) -> set[str]:
    return {word.rstrip("s")[:6] for word in tokens(text) if word not in STOP_WORDS}


def most_central(story: Story) -> str:
    """Return the two sentences whose words are, for their length, the commonest in the story."""
    texts = story.sentences.texts
    bags = list(map(stems, texts))
    counts = Counter(word for bag in bags for word in bag)
    scores = [sum(counts[word] - 1 for word in bag) / (len(bag) + 5) for bag in bags]
    return " ".join(texts[at] for at in sorted(np.argsort(scores)[-2:]))


def cell(summaries: list[str], titles: list[str]) -> str:
    pairs = [(text, stems(title)) for text, title in zip(summaries, titles, strict=True)]
    recall = np.mean([len(stems(text) & wanted) / len(wanted) for text, wanted in pairs])
    untidy = np.mean([bool(UNTIDY.search(text)) for text in summaries])
    return f"{recall:.2f}, {np.mean(list(map(len, summaries))):.0f}, {untidy:.0%}"


def main(data: Path, split: str = "test") -> None:
    print("Each cell: title words held, characters, untidy")
    print("| corpus | stories | first two sentences | two most central | storyseg | none | µs per word |")
    print("| --- " * 7 + "|")
    for name in CORPORA:
        stories, titles, seconds, words = [], [], 0.0, 0
        for programme in map(in_sentences, load_corpus(data / "programmes" / name / f"{split}.jsonl.gz")):
            untitled = tuple(replace(story, title="", edited=frozenset()) for story in programme)
            titled = Segmenter().title(replace(programme, stories=untitled))
            began = time.process_time()
            summarised = with_summaries(titled.stories)
            seconds += time.process_time() - began
            words += programme.document.word_counts.sum()
            for story, reference in zip(summarised, programme, strict=True):
                if (
                    reference.kind == "story"
                    and stems(reference.title)
                    and not GENERIC.search(reference.title)
                ):
                    stories.append(story)
                    titles.append(reference.title)
        openings = [story.sentences[:2].text for story in stories]
        ours = [story.summary or "" for story in stories]
        cells = " | ".join(
            cell(found, titles) for found in (openings, list(map(most_central, stories)), ours)
        )
        print(f"| {name} | {len(stories)} | {cells} | {ours.count('')} | {seconds * 1e6 / words:.1f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
