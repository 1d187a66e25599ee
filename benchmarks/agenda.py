"""Boundaries with the publishers' titles as agendas, whole and spoilt, and the cost of a very long one.

python benchmarks/agenda.py DATA [SPLIT] [--model NAME] [--corpora NAME...]
"""

import argparse
import random
import time
import tracemalloc
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from storyseg import Document, Result, Segmenter, load_corpus, load_model
from storyseg.decoding.decode import Scorer, Scores
from storyseg.evaluation.evaluate import Score, score_stories
from storyseg.evaluation.forms import sentences_in_form
from storyseg.transcript import Recording

AGENDAS = ("none", "true", "2 of another show added", "2 of the same show added", "2 removed", "ends removed")
LONG_WORDS, LONG_ITEMS = 100_000, 200  # ten hours


class Scored:
    """Stands for a model on the one document that it has already scored."""

    def __init__(self, model: Scorer, document: Document) -> None:
        self.name, self._scores = model.name, model.score(document)

    def score(self, document: Document, recording: Recording | None = None) -> Scores:
        return self._scores


def titles_of(reference: Result) -> list[str]:
    return [story.title or "Other" for story in reference]


def spoil(
    kind: str, reference: Result, others: Sequence[Result], draw: random.Random
) -> list[tuple[str, bool]]:
    """Return an agenda: each item, and whether it is truly in the programme."""
    titles = titles_of(reference)
    items = [(title, True) for title in titles]
    if kind.endswith("added"):
        sources = [other for other in others if (other.group == reference.group) == ("same" in kind)]
        pool = sorted({title for other in sources for title in titles_of(other)} - {*titles, "Other"})
        for title in draw.sample(pool, min(2, len(pool))):
            items.insert(draw.randint(0, len(items)), (title, False))
    elif kind == "2 removed" and len(items) > 4:
        for _ in range(2):
            del items[draw.randrange(1, len(items) - 1)]
    elif kind == "ends removed" and len(items) > 2:
        items = items[1:-1]
    return [] if kind == "none" else items


def print_accuracy(name: str, references: Sequence[Result], others: Sequence[Result], model: Scorer) -> None:
    scores, counts = dict.fromkeys(AGENDAS, Score()), Counter[tuple[str, bool, bool]]()
    draw = random.Random(0)
    for reference in references:
        document = sentences_in_form(reference, "flat")
        segmenter = Segmenter(Scored(model, document), titles="none")
        for kind in AGENDAS:
            items = spoil(kind, reference, others, draw)
            result = segmenter.divide(document, agenda=[title for title, _ in items])
            scores[kind] += score_stories(reference, result.stories)
            counts.update(
                (kind, true, item.found) for (_, true), item in zip(items, result.agenda, strict=True)
            )
    for kind, score in scores.items():
        ratios = [score.ratios["f1"], score.ratios["f1_within_10"]]
        for true in (True, False):
            ratios.append((counts[kind, true, true], counts[kind, true, True] + counts[kind, true, False]))
        cells = [f"{part / whole:.3f}".removeprefix("0") if whole else "" for part, whole in ratios]
        print(f"| `{name}` | {kind} | {' | '.join(cells)} |", flush=True)


def print_cost(references: Sequence[Result], model: Scorer) -> None:
    """Join programmes into a very long one, and time the agenda's work beside the model's."""
    texts: list[str] = []
    titles: list[str] = []
    for reference in references:
        if sum(text.count(" ") + 1 for text in texts) < LONG_WORDS:
            texts += sentences_in_form(reference, "flat").texts
        titles += titles_of(reference)
    document, agenda = Document.of_texts(texts), titles[:LONG_ITEMS]
    began = time.process_time()
    segmenter = Segmenter(Scored(model, document), titles="none")
    scored = time.process_time()
    segmenter.divide(document, agenda=agenda)
    seconds = time.process_time() - scored
    tracemalloc.start()
    segmenter.divide(document, agenda=agenda)
    _, peak = tracemalloc.get_traced_memory()
    print(
        f"\n{len(agenda)} items and {document.word_counts.sum():,} words: {seconds:.1f} CPU-seconds, "
        f"{seconds / (scored - began):.0f} times the model's, and {peak / 1e6:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("split", nargs="?", default="dev")
    parser.add_argument("--model", default="base")
    parser.add_argument("--corpora", nargs="+", default=["shows", "meetings", "npr_news", "zh_shows"])
    arguments = parser.parse_args()
    model = load_model(arguments.model)
    corpora = {
        name: load_corpus(arguments.data / "programmes" / name / f"{arguments.split}.jsonl.gz")
        for name in arguments.corpora
    }
    print("| corpus | agenda | F1 | within 10 words | present items kept | absent items left out |")
    print("| --- " * 6 + "|")
    everything = [reference for references in corpora.values() for reference in references]
    for name, references in corpora.items():
        others = [other for other in everything if other.language == references[0].language]
        print_accuracy(name, references, others, model)
    print_cost(everything, model)


if __name__ == "__main__":
    main()
