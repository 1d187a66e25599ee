import random
import re
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
import pytest

from storyseg.readers.transcripts import read_transcript
from storyseg.text import predicted_starts
from storyseg.text.predicted_starts import LONGEST_PIECE, SHORTEST_PIECE, THRESHOLD, choose_cuts
from storyseg.text.punctuation import MARKS, bundled_punctuator, encode
from storyseg.text.sentences import split_sentences
from storyseg.transcript import Cue, Opening, Transcript
from storyseg.vocabulary import count_words

BULLETIN = Path(__file__).parents[2] / "examples" / "bulletin.vtt"


@pytest.fixture(scope="module")
def written():
    return [sentence.text for sentence in split_sentences(read_transcript(BULLETIN.read_bytes(), "b.vtt"))]


@pytest.fixture(scope="module")
def spoken(written):
    return [re.sub(r"[.,]", "", text.lower()) for text in written]


def split(text):
    return split_sentences(Transcript((Cue(text),)))


def ends(texts):
    return set(accumulate(map(count_words, texts)))


def test_most_sentence_ends_are_found_and_no_mark_is_added(spoken):
    found = split(" ".join(spoken))
    texts = [sentence.text for sentence in found]
    assert " ".join(texts) == " ".join(spoken)
    assert len(ends(texts) & ends(spoken)) > 0.65 * len(spoken)
    assert len(texts) < 1.6 * len(spoken)
    assert found[0].certainty == 1
    assert all(0 < sentence.certainty < 1 for sentence in found[1:])


def test_case_does_not_matter(spoken):
    text = " ".join(spoken) + " die straße ist zu"
    assert [(s.text.upper(), s.certainty) for s in split(text)] == [
        (s.text, s.certainty) for s in split(text.upper())
    ]


def test_pauses_help(spoken):
    cues, clock = [], 0.0
    for sentence in spoken:
        for word in sentence.split():
            cues.append(Cue(word, clock, clock + 0.3))
            clock += 0.3
        clock += 0.6
    heard, unheard = (
        ends(sentence.text for sentence in split_sentences(Transcript(tuple(cues), speech_times)))
        for speech_times in (True, False)
    )
    assert len(heard ^ ends(spoken)) < 0.3 * len(unheard ^ ends(spoken))


def test_only_the_bare_stretch_of_a_punctuated_text_is_predicted(written, spoken):
    found = split(" ".join([*written[:5], *spoken[5:15], *written[15:]]))
    assert [s.text for s in found[:5]] == written[:5]
    assert [(s.text, s.certainty) for s in found[16 - len(written) :]] == [(text, 1) for text in written[16:]]
    assert sum(sentence.certainty < 1 for sentence in found) >= 7


def test_turns_stay_certain(spoken):
    cues = [Cue(" ".join(spoken[at : at + 4]), speaker=str(at)) for at in range(0, 20, 4)]
    turns = [s for s in split_sentences(Transcript(tuple(cues))) if s.opens == Opening.TURN]
    assert [(s.speaker, s.certainty) for s in turns] == [(cue.speaker, 1) for cue in cues[1:]]


@pytest.mark.parametrize(
    ("unit", "scale"), [("la ", 1), ("дождь идёт ", 1), ("a, b ", 1), ("今天下雨", 2), ("ฝนตกที่นี่", 2)]
)
def test_length_is_bounded_in_any_language(unit, scale):
    text = (unit * 300).strip()
    found = [sentence.text for sentence in split(text)]
    assert max(map(count_words, found)) <= scale * LONGEST_PIECE
    assert (" " if scale == 1 else "").join(found) == text
    assert all(piece[0].isalpha() for piece in found)


def test_blocks_change_nothing(spoken, monkeypatch):
    text = " ".join([*spoken, "今天下雨" * 40])
    whole = split(text)
    monkeypatch.setattr(predicted_starts, "_BLOCK", 37)
    assert split(text) == whole


def test_marks_of_a_long_text_match_those_of_its_parts():
    model = bundled_punctuator()
    words = encode(("what do you think about that well i think it is fine " * 700).split(), model.vocabulary)
    marks = model.predict(words, np.zeros(len(words))).argmax(axis=1).reshape(-1, 12)
    assert (MARKS[marks[1, 5]], MARKS[marks[1, 11]]) == ("?", ".")
    assert (marks[1:-1] == marks[1]).mean() > 0.99


@pytest.mark.parametrize("seed", range(20))
def test_cuts_keep_their_bounds_and_miss_no_likely_start(seed):
    rng = random.Random(seed)
    scores = np.array([rng.random() ** rng.choice([8, 60]) for _ in range(rng.randint(1, 300))])
    cuts = choose_cuts(scores, np.ones(len(scores)), np.zeros(0, int)).tolist()
    edges = [0, *cuts, len(scores)]
    assert all(min(SHORTEST_PIECE, len(scores)) <= b - a <= LONGEST_PIECE for a, b in pairwise(edges))
    for word in np.flatnonzero(scores >= THRESHOLD):
        assert min(abs(word - edge) for edge in edges) < SHORTEST_PIECE


def test_a_stray_mark_does_not_make_a_text_punctuated(spoken):
    assert len(split(" ".join(spoken[1:5]) + ". " + " ".join(spoken[5:9]))) >= 6
