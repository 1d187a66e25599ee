"""Run another segmenter as its documentation suggests, and write a JSON result for each file.

    python benchmarks/peer.py PEER OUTPUT_DIR FILE...

This runs in the peers' own environment (see environment.py), and imports nothing of storyseg.
"""

import argparse
import json
import os
import re
from itertools import pairwise
from multiprocessing import Pool
from pathlib import Path

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def sentences_of(text):
    """Split at punctuation or, where there is next to none, every twelve words."""
    sentences = [part for part in re.split(r"(?<=[.?!])\s+|(?<=[。？！])|\n", text) if part.strip()]
    words = text.split()
    if len(words) > 200 * len(sentences):
        return [" ".join(words[at : at + 12]) for at in range(0, len(words), 12)]
    return sentences


def wordllama(options):
    import wordllama

    model = wordllama.WordLlama.load(cache_dir=Path(wordllama.__file__).parent, disable_download=True)
    return lambda text: {"": model.split(text)}


def nltk(options):
    from nltk.tokenize import TextTilingTokenizer

    # NLTK's own list is a separate download, so it is handed another.
    tiler = TextTilingTokenizer(stopwords=options.stop_words.read_text().split())
    return lambda text: {"": tiler.tokenize("\n\n".join(sentences_of(text)))}


def chonkie(options):
    from chonkie import SemanticChunker, SentenceTransformerEmbeddings

    chunker = SemanticChunker(SentenceTransformerEmbeddings(options.encoder))
    return lambda text: {"": [chunk.text for chunk in chunker.chunk(text)]}


def ruptures(options):
    from ruptures import KernelCPD
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(options.encoder, model_kwargs={"dtype": options.dtype})

    def split(text):
        sentences = sentences_of(text)
        vectors = encoder.encode(sentences, normalize_embeddings=True).astype(float)
        search = KernelCPD("linear", min_size=1).fit(vectors)
        stops = {name: search.predict(pen=float(name)) for name in options.penalties}
        return {name: [" ".join(sentences[a:b]) for a, b in pairwise([0, *at])] for name, at in stops.items()}

    return split


PEERS = {peer.__name__: peer for peer in (wordllama, nltk, chonkie, ruptures)}


def write(path):
    """A peer with several settings gets a folder for each."""
    for setting, texts in segment(path.read_text(encoding="utf-8")).items():
        folder = options.output / setting
        folder.mkdir(parents=True, exist_ok=True)
        stories = [{"title": "", "sentences": [{"text": text}]} for text in texts if text.strip()]
        (folder / f"{path.stem}.json").write_text(json.dumps({"format_version": 1, "stories": stories}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("output", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--stop-words", type=Path)
    parser.add_argument("--encoder", default=MINILM)
    parser.add_argument("--dtype", default="float32")
    parser.add_argument("--penalties", nargs="+", default=["2"])
    options = parser.parse_args()
    # torch spreads itself over the cores; the other two are given a process on each.
    forked = options.peer in ("wordllama", "nltk") and len(options.files) > 1
    if forked:
        os.environ.update(OPENBLAS_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
    segment = PEERS[options.peer](options)
    if forked:
        with Pool() as pool:
            pool.map(write, options.files)
    else:
        for file in options.files:
            write(file)
