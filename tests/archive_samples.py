"""Invented programmes with known stories, and a model that knows where they start."""

import json
import random

import numpy as np

from storyseg.decoding.decode import GapScores, best_starts
from storyseg.decoding.limits import Constraints, Limits
from storyseg.document import Document
from storyseg.transcript import Opening

SUBJECTS = [
    "bridge river flood water bank harbour engineers pier",
    "nurses hospital strike union wages ward patients ballot",
    "factory battery jobs steel company council workers plant",
    "museum paintings police thieves gallery alarm witnesses van",
    "football final goal keeper match supporters penalty cup",
    "weather rain wind frost coast cloud forecast showers",
]


def invent(seed, stories=4, sentences=8):
    """Return stories as lists of ten-word sentences. Each story opens with the word Next."""
    draw = random.Random(seed)
    return [
        [
            " ".join(["The" if at else "Next", *draw.choices(SUBJECTS[(seed + n) % 6].split(), k=9)]) + "."
            for at in range(sentences)
        ]
        for n in range(stories)
    ]


def prose(seed, stories=4, sentences=8):
    return " ".join(sentence for story in invent(seed, stories, sentences) for sentence in story)


def srt(lines, seconds=4):
    def clock(at):
        return f"{at // 3600:02}:{at // 60 % 60:02}:{at % 60:02},000"

    return "".join(
        f"{n + 1}\n{clock(n * seconds)} --> {clock((n + 1) * seconds)}\n{line}\n\n"
        for n, line in enumerate(lines)
    )


def record(name, stories, timed=False):
    """Return a line of a corpus. A timed sentence lasts four seconds."""
    clock = iter(range(0, 10**6, 4))
    units = [
        [{"text": text} | ({"start": next(clock)} if timed else {}) for text in story] for story in stories
    ]
    return json.dumps({"id": name, "language": "en", "stories": [{"units": each} for each in units]}) + "\n"


def results_in(folder):
    """Map the name of each visible file to its bytes."""
    paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in paths.items() if "/." not in f"/{name}"}


def starts_found(model, sentences, recording=None, **limits):
    document = Document.of(sentences)
    return best_starts(model.score(document, recording), Constraints.of(Limits.parse(**limits), document))


class CueWordModel:
    """Starts a story at each sentence that opens with Next, or `late` sentences after it."""

    def __init__(self, late=0):
        self.name, self.late, self.longest = f"late-{late}", late, 0

    def score(self, sentences, recording=None):
        self.longest = max(self.longest, len(sentences))
        cued = [s.text.lower().startswith("next") or s.opens == Opening.STORY for s in sentences]
        starts = [
            0,
            *(at + self.late for at in np.flatnonzero(cued).tolist() if 0 < at < len(cued) - self.late),
        ]
        probabilities = np.full(len(sentences), 0.1)
        probabilities[starts] = 0.8
        return GapScores(probabilities - 0.5, probabilities)
