"""Invented programmes whose stories each draw on one of a few sets of words."""

import json
import wave
from itertools import product

import numpy as np

from storyseg.transcript import Sentence

TOPICS = 4
WORDS = np.array(["".join(letters) + "k" for letters in product("bdfg", "aiou", "lmn")]).reshape(TOPICS, -1)


def planted_stories(seed, count=6, sentences=(5, 8)):
    """Return each story's sentences. Any `TOPICS` stories in a row have different topics."""
    random = np.random.default_rng(seed)
    order = random.permutation(TOPICS)
    return [
        [
            f"The {' '.join(random.choice(WORDS[order[story % TOPICS]], 8))}."
            for _ in range(random.integers(*sentences))
        ]
        for story in range(count)
    ]


def planted(seed, count=6):
    """Return a programme's sentences and the first of each story."""
    stories = planted_stories(seed, count)
    starts = np.cumsum([0, *map(len, stories[:-1])]).tolist()
    return [Sentence(text) for story in stories for text in story], starts


def write_corpus(path, seeds, sound=False):
    """With sound, a word lasts 50 ms, each story is hummed at its own pitch, and a pause precedes it."""
    lines = []
    for seed in seeds:
        stories, samples = [], []
        for number, sentences in enumerate(planted_stories(seed)):
            if not sound:
                stories.append({"units": [{"text": text} for text in sentences]})
                continue
            samples.append(np.zeros(4000))
            words, at = " ".join(sentences).split(), sum(map(len, samples)) / 8000
            samples.append(np.sin(np.arange(400 * len(words)) * (0.1 + 0.02 * number)))
            times = at + 0.05 * np.arange(len(words) + 1)
            units = [{"text": w, "start": times[i], "end": times[i + 1]} for i, w in enumerate(words)]
            stories.append({"units": units})
        lines.append({"id": f"p{seed}", "stories": stories})
        if sound:
            lines[-1]["audio"] = f"p{seed}.wav"
            with wave.open(str(path.with_name(f"p{seed}.wav")), "wb") as file:
                file.setparams((1, 2, 8000, 0, "NONE", ""))
                file.writeframes((np.concatenate(samples) * 9000).astype("<i2").tobytes())
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path
