import json
from fractions import Fraction

import pytest
from saved_stories import SAVED, untimed

from storyseg.errors import InputError
from storyseg.readers.result import parse_result
from storyseg.story import Story
from storyseg.transcript import Sentence, Timecode
from storyseg.writers.formats import render

EVERYTHING = frozenset({"title", "kind", "start", "end"})


def test_a_version_1_result_opens():
    result = parse_result(SAVED.read_text("utf-8"), "saved")
    assert (result.source, result.model, result.edited, result.media) == (
        "evening.scc",
        "base",
        True,
        "evening.mp4",
    )
    assert result.timecode == Timecode(36000, Fraction(30000, 1001), True)
    assert [story.title for story in result] == ["Ferry back in service", "Still to come", "Frost overnight"]
    sentence = Sentence("Still to come, the weather.", 25.75, 40.0, None, 0.31)
    assert result[1] == Story(
        "Still to come", 25.75, 40.0, (sentence,), (), None, "teaser", edited=EVERYTHING
    )
    assert (result[0].keywords, result[0].sentences[1].speaker) == (("ferry", "island"), "Zoë")


def test_a_result_is_written_a_sentence_a_line():
    text = SAVED.read_text("utf-8")
    written = render(parse_result(text, "saved"), "json")
    assert len(written.splitlines()) == len(text.splitlines())
    for old, new in zip(text.splitlines(), written.splitlines(), strict=True):
        assert old == new if '"text"' in old else set(old.split(", ")) <= set(new.split(", "))


@pytest.mark.parametrize("words", ['}, {"text": ', '[{"text": "', "\\", "}, {", "a\nb\x1b"])
def test_text_that_looks_like_the_layout_survives(words):
    data = {"stories": [{"title": words, "keywords": [words], "sentences": [{"text": words}] * 2}]}
    result = parse_result(json.dumps(data), "x")
    assert json.loads(render(result, "json")) == result.to_dict()
    assert result[0].text == f"{words} {words}"


def test_untimed_stories_come_back():
    assert parse_result(render(untimed(), "json"), "x") == untimed()


def test_a_story_typed_without_times_takes_those_of_its_sentences():
    story = {"title": "New", "extra": 1, "sentences": [{"text": "Hi.", "start": 3, "end": 5}]}
    (found,) = parse_result(json.dumps({"stories": [story]}), "x")
    assert (found.start, found.end, found.kind, found.keywords) == (3, 5, "story", ())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"stories": [', "invalid JSON"),
        ('{"segments": []}', "no 'stories'"),
        ('{"format_version": 2, "stories": []}', "format_version 2"),
        ('{"stories": []}', "has no stories"),
        ('{"stories": [{"start": 0}, {"start": "1:00"}]}', "story 2: start: Expected `float"),
        ('{"stories": [{"start": NaN}]}', "story 1: start: "),
        ('{"stories": [{"start": 0, "kind": "advert"}]}', "'advert': choose one of story"),
        ('{"stories": [{"sentences": [{"text": "a"}, {}]}]}', "story 1: sentence 2: .*missing.*`text`"),
        ('{"stories": [{"start": 0}, {"sentences": [{"text": "a"}]}]}', "story 2 has no start"),
        ('{"stories": [{"start": 0}], "timecode": {"fps": "1/0"}}', "'fps'"),
    ],
)
def test_a_fault_is_named_with_its_place(text, message):
    with pytest.raises(InputError, match=message):
        parse_result(text, "x")
