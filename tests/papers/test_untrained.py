import numpy as np
import pytest
from archive_samples import starts_found
from planted_topics import planted

from storyseg.errors import LimitError
from storyseg.models.registry import UNTRAINED, load_model
from storyseg.transcript import Opening, Sentence


@pytest.fixture(params=UNTRAINED)
def starts_of(request):
    model = load_model(request.param)
    return lambda sentences, **limits: starts_found(model, sentences, **limits)


def test_finds_planted_stories(starts_of):
    sentences, starts = planted(0, count=4)
    assert starts_of(sentences) == starts


def test_finds_them_in_a_script_without_spaces(starts_of):
    sentences, starts = planted(0, count=4)
    characters = {ord(letter): 0x4E00 + ord(letter) for letter in "bdfgaioulmnk"} | {ord(" "): "，"}
    assert starts_of([Sentence(s.text[4:].translate(characters)) for s in sentences]) == starts


def test_honours_limits(starts_of):
    sentences, starts = planted(1, count=4)
    assert set(starts_of(sentences, stories=3)) < set(starts) < set(starts_of(sentences, stories=7))
    assert len(starts_of(sentences, stories=7)) == 7
    assert np.diff([*starts_of(sentences, min_length="90w"), len(sentences)]).min() >= 10
    assert np.diff([*starts_of(sentences, max_length="30w"), len(sentences)]).max() <= 3
    assert len(starts_of(sentences, detail=0.5)) == 2 and len(starts_of(sentences, detail=2)) in (7, 8, 9)
    with pytest.raises(LimitError):
        starts_of(sentences, stories=2, max_length="30w")


def test_keeps_a_start_that_the_captioner_marked(starts_of):
    sentences, starts = planted(0, count=4)
    sentences[2] = sentences[2]._replace(opens=Opening.STORY)
    assert {2, *starts[2:]} <= set(starts_of(sentences))


@pytest.mark.parametrize(
    "texts", [["Hello."], ["So it is."] * 30, ["Flood warning."] * 30, ["The.", "Flood."]]
)
def test_text_with_nothing_to_tell_apart_is_one_story(starts_of, texts):
    assert starts_of([Sentence(text) for text in texts]) == [0]
