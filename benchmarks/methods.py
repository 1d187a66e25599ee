"""TextTiling against NLTK's, and how each method's time grows with its input.

    python benchmarks/methods.py data/programmes/cnn/test.jsonl.gz [MODEL_FOLDER...]

Needs `pip install nltk`. Times are CPU seconds, from sentences to stories without titles.
"""

import sys
import time
from itertools import accumulate, cycle, islice

import numpy as np
from nltk.tokenize import TextTilingTokenizer

from storyseg import Document, Segmenter, load_corpus
from storyseg.corpus.reference import in_sentences
from storyseg.decoding.decode import GapScores
from storyseg.evaluation.evaluate import Score, score_stories
from storyseg.models.registry import UNTRAINED, load_model
from storyseg.papers.terms import STOP_WORDS

SIZES = (1_000, 10_000, 40_000)  # sentences


class Nltk:
    """NLTK cuts only between paragraphs, so each sentence is made one. It is given our stop words."""

    name = "NLTK"
    tokenizer = TextTilingTokenizer(stopwords=STOP_WORDS)

    def score(self, document, recording=None):
        tiles = self.tokenizer.tokenize("\n\n".join(document.texts))
        gains = np.full(len(document), -1.0)
        gains[list(accumulate(len(tile.strip().split("\n\n")) for tile in tiles[:-1]))] = 1
        return GapScores(gains)


def timed(model, programmes):
    """Return the stories of each programme, given as its sentences' texts, and the time that all took."""
    segmenter, began = Segmenter(model, titles="none"), time.process_time()
    results = [segmenter.divide(Document.of_texts(texts)) for texts in programmes]
    return results, time.process_time() - began


def main(corpus, *folders):
    references = load_corpus(corpus)
    programmes = [in_sentences(reference).document.texts for reference in references]
    print("| TextTiling | F1 | F1@10 | seconds | times as fast as NLTK |\n| --- | --- | --- | --- | --- |")
    runs = {model.name: timed(model, programmes) for model in (Nltk(), load_model("texttiling"))}
    for name, (results, seconds) in runs.items():
        score = sum(map(score_stories, references, results), Score())
        figures = f"{score.within_50.f1:.3f} | {score.within_10.f1:.3f} | {seconds:.2f}"
        print(f"| {name} | {figures} | {runs['NLTK'][1] / seconds:.0f} |")

    sentences = [text for texts in programmes for text in texts]
    print(f"\n| seconds for | {' | '.join(f'{size:,} sentences' for size in SIZES)} |")
    print("| --- " * (len(SIZES) + 1) + "|")
    for name in (*UNTRAINED, *folders):
        times = [timed(load_model(name), [list(islice(cycle(sentences), size))])[1] for size in SIZES]
        print(f"| {name} | {' | '.join(f'{seconds:.2f}' for seconds in times)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
