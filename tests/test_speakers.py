import random
from collections import Counter

import pytest

from storyseg import Sentence, Story


def test_talking_time_counts_an_overlap_once_and_no_silence():
    # second  0    4    8    12   16   20
    # Anna    |---------|
    # Anna         |---------|         |--|
    # Ben                 |------|
    sentences = (
        Sentence("One two.", 0, 8, "Anna"),
        Sentence("Three.", 4, 12, "Anna"),
        Sentence("Four five six seven eight.", 10, 15, "Ben"),
        Sentence("Nobody's.", 15, 20),
        Sentence("九十。", 20, 22.5, "Anna"),
    )
    assert Story("", sentences=sentences).speakers == (("Anna", 14.5, 5), ("Ben", 5, 5))


def test_without_times_the_words_decide_and_without_names_there_are_no_speakers():
    story = Story("", sentences=(Sentence("Hi.", speaker="Anna"), Sentence("Hello there.", speaker="Ben")))
    assert story.to_dict()["speakers"] == [
        {"name": "Ben", "seconds": None, "words": 2},
        {"name": "Anna", "seconds": None, "words": 1},
    ]
    assert "speakers" not in Story("", sentences=(Sentence("Hi."),)).to_dict()


@pytest.mark.parametrize("seed", range(10))
def test_talking_time_is_the_number_of_seconds_in_which_a_speaker_is_heard(seed):
    draw = random.Random(seed)
    starts = [draw.randrange(60) for _ in range(20)]
    sentences = [Sentence("Words.", at, at + draw.randint(1, 9), draw.choice("ABC")) for at in starts]
    heard = {(one.speaker, second) for one in sentences for second in range(one.start, one.end)}
    found = Story("", sentences=sentences).speakers
    assert {speaker.name: speaker.seconds for speaker in found} == Counter(name for name, _ in heard)
