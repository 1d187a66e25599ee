"""Greetings and sign-offs around an agenda's items, in invented meetings, newscasts and podcasts."""

import json
from pathlib import Path

import pytest

import storyseg

PROGRAMMES = json.loads(Path(__file__).with_name("agenda_programmes.json").read_text(encoding="utf-8"))
each_programme = pytest.mark.parametrize("programme", PROGRAMMES.values(), ids=PROGRAMMES)


def segment(programme, greeting, sign_off, agenda=None, **options):
    text = " ".join([*greeting, *programme["items"].values(), *sign_off])
    return storyseg.segment(text=text, agenda=agenda or list(programme["items"]), titles="none", **options)


def titles(result):
    return [story.title for story in result]


@each_programme
@pytest.mark.parametrize("count", [2, 6])
def test_a_short_greeting_and_sign_off_get_stories(programme, count):
    greeting = programme["greeting"][:count]
    sign_off = [*programme["sign_off"][: count - 1], programme["sign_off"][-1]]
    result = segment(programme, greeting, sign_off)
    assert titles(result) == ["", *programme["items"], ""]
    assert result[0].text == " ".join(greeting)
    extra_words = len(result[-1].text.split()) - len(" ".join(sign_off).split())
    assert abs(len(result[-1].sentences) - count) <= 1 or 0 < extra_words <= 3  # "Everyone content? Good."


@each_programme
def test_items_that_stand_for_them_take_them(programme):
    agenda = [programme["first"], *programme["items"], programme["last"]]
    result = segment(programme, programme["greeting"], programme["sign_off"], agenda)
    assert titles(result) == agenda


@each_programme
@pytest.mark.parametrize("ends", [([], []), (["Good morning."], ["Goodbye."])], ids=["none", "a word"])
def test_a_programme_without_them_has_no_scraps(programme, ends):
    assert titles(segment(programme, *ends)) == list(programme["items"])


def test_a_topic_that_sounds_like_the_close_does_not_take_the_sign_off():
    programme = PROGRAMMES["board"]
    agenda = [*programme["items"], "School closure"]
    assert titles(segment(programme, [], programme["sign_off"], agenda))[-1] == ""


def test_those_below_the_minimum_length_stay_with_their_items():
    programme = PROGRAMMES["pod"]
    result = segment(programme, programme["greeting"][:2], programme["sign_off"][-2:], min_length="30w")
    assert titles(result) == list(programme["items"])
