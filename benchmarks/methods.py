"""TextTiling against NLTK's, and how each method's time grows with its input.

    python benchmarks/methods.py data/programmes/cnn/test.jsonl.gz [MODEL_FOLDER...]

Needs `pip install nltk`. Times are CPU seconds, from sentences to boundaries.
"""

import sys
import time
from itertools import accumulate, cycle, islice

from nltk.tokenize import TextTilingTokenizer
from storyseg.models.protocol import Prediction

from storyseg.corpus.load import load_corpus
from storyseg.decoding.limits import Limits
from storyseg.evaluation.evaluate import Score, score_model
from storyseg.models.registry import UNTRAINED, load_model
from storyseg.papers.terms import STOP_WORDS
from storyseg.text.sentences import split_sentences

SIZES = (1_000, 10_000, 40_000)  # sentences


class Nltk:
    """NLTK cuts only between paragraphs, so each sentence is made one. It is given our stop words."""

    name = "NLTK"
    tokenizer = TextTilingTokenizer(stopwords=STOP_WORDS)

    def predict(self, sentences, limits, recording=None):
        tiles = self.tokenizer.tokenize("\n\n".join(sentence.text for sentence in sentences))
        return Prediction([0, *accumulate(len(tile.strip().split("\n\n")) for tile in tiles[:-1])])


class Timed:
    def __init__(self, model):
        self.model, self.name, self.seconds = model, model.name, 0.0

    def predict(self, *arguments):
        began = time.process_time()
        prediction = self.model.predict(*arguments)
        self.seconds += time.process_time() - began
        return prediction


def main(corpus, *folders):
    programmes = load_corpus(corpus)
    print("| TextTiling | F1 | F1@10 | seconds | times as fast as NLTK |\n| --- | --- | --- | --- | --- |")
    peer, ours = Timed(Nltk()), Timed(load_model("texttiling"))
    for model in (peer, ours):
        score = sum(score_model(model, programmes), Score())
        figures = f"{score.within_50.f1:.3f} | {score.within_10.f1:.3f} | {model.seconds:.2f}"
        print(f"| {model.name} | {figures} | {peer.seconds / model.seconds:.0f} |")

    sentences = [
        sentence for programme in programmes for sentence in split_sentences(programme.document.transcript)
    ]
    print(f"\n| seconds for | {' | '.join(f'{size:,} sentences' for size in SIZES)} |")
    print("| --- " * (len(SIZES) + 1) + "|")
    for name in (*UNTRAINED, *folders):
        cells = []
        for size in SIZES:
            model = Timed(load_model(name))
            model.predict(list(islice(cycle(sentences), size)), Limits())
            cells.append(f"{model.seconds:.2f}")
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
