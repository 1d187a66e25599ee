import random
from itertools import pairwise

from storyseg.corpus.reference import align, heading, in_sentences, joined, make_reference
from storyseg.transcript import Cue, Transcript


def reference(*stories, **fields):
    return make_reference(
        (([Cue(text) for text in texts], heading(str(number))) for number, texts in enumerate(stories)),
        **fields,
    )


def test_a_start_moves_to_the_nearest_sentence_and_the_later_of_two_stays():
    # sentences  |Snow shut the pass. |Salt ran out today.     |Rain is due.
    # stories    |0                        |1    |2                        |3
    found = in_sentences(reference(["Snow shut the pass. Salt"], ["ran"], ["out today. Rain is"], ["due."]))
    assert [(story.title, story.text) for story in found] == [
        ("0", "Snow shut the pass."),
        ("2", "Salt ran out today. Rain is due."),
    ]


def test_where_the_units_are_cut_never_shows_in_the_sentences():
    rng = random.Random(0)
    words = (
        "Snow shut the pass. Is there salt? Dr. Lee says no. " * 3 + "and then it rained all day " * 20
    ).split()
    expected = in_sentences(reference([" ".join(words)])).document
    for _ in range(10):
        cuts = [0, *sorted(rng.sample(range(1, len(words)), 8)), len(words)]
        units = [[" ".join(words[first:stop])] for first, stop in pairwise(cuts)]
        assert in_sentences(reference(*units)).document == expected


def test_stories_from_anywhere_join_into_one_programme():
    first, second = reference(["A.", "B."], ["C."]), reference(["D."], ["E.", "F."])
    programme = joined([second[1], first[0], first[1]])
    assert (programme.document.texts, programme.starts) == (["E.", "F.", "A.", "B.", "C."], [0, 2, 4])
    assert [story.title for story in programme] == ["1", "0", "1"]
    assert all(story.sentences.whole is programme.document for story in programme)


def test_timed_words_return_to_their_stories(monkeypatch):
    def hear(recording, transcript, settings):
        words = " ".join(cue.text for cue in transcript.cues).split()
        return Transcript(tuple(Cue(word, at, at + 1) for at, word in enumerate(words)), True)

    monkeypatch.setattr("storyseg.audio.speech.hear", hear)
    aligned = align(reference(["Snow shut", "the pass."], ["Salt ran out."], media="p.wav"))
    assert [(story.title, len(story.sentences), story.start) for story in aligned] == [
        ("0", 4, 0),
        ("1", 3, 4),
    ]
