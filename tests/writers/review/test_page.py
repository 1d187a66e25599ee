"""What the page's text holds, with no browser."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from storyseg.story import Result, Story
from storyseg.transcript import Sentence
from storyseg.writers.review.page import render_page

RESULT = Result((Story("</script><!--$script", 1.0, 2.0, (Sentence("A <b> & 橋.", 1.0, 2.0),)),), "news.vtt")


def embedded(page):
    return json.loads(re.search('<script type="application/json" id="result">(.*?)</script>', page)[1])


def key(result):
    return re.search('data-key="(.+?)"', render_page(result))[1]


def test_the_result_comes_back_out_of_the_page():
    assert embedded(render_page(RESULT)) == RESULT.to_dict()


@pytest.mark.parametrize(
    ("folder", "way"), [(".", "audio/a.mp3"), ("audio", "a.mp3"), ("pages/may", "../../audio/a.mp3")]
)
def test_the_recording_is_linked_from_the_page_and_no_other_folder_is_named(tmp_path, folder, way):
    home = tmp_path / "private"
    (home / "audio").mkdir(parents=True)
    (home / "audio/a.mp3").touch()
    result = replace(RESULT, source=str(home / "news.vtt"), media=str(home / "audio/a.mp3"))
    page = render_page(result, home / folder)
    assert (embedded(page)["source"], embedded(page)["media"]) == ("news.vtt", way)
    assert "private" not in page


@pytest.mark.parametrize("media", ["/gone/a.mp3", "C:\\gone\\a.mp3", "https://host.invalid/gone/a.mp3"])
def test_a_recording_that_is_not_a_local_file_is_looked_for_beside_the_page(media):
    assert embedded(render_page(replace(RESULT, media=media), Path("out")))["media"] == "a.mp3"


def test_edits_are_keyed_by_content():
    assert key(RESULT) == key(replace(RESULT, source="moved/news.vtt", media="a.mp3"))
    assert key(RESULT) != key(replace(RESULT, stories=(replace(RESULT[0], title="Another"),)))


def test_a_file_name_that_is_not_text_can_be_written():
    assert b"caf?.vtt" in render_page(replace(RESULT, source="caf\udce9.vtt")).encode()
