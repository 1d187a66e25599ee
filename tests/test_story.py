import json
import re
from html.parser import HTMLParser

import pytest
from archive_samples import prose

import storyseg
from storyseg import Result, Story


@pytest.fixture(scope="module")
def result():
    return storyseg.segment(text=prose(0), stories=4)


def test_stories_are_ranges_of_one_document(result):
    assert [index for story in result for index in story.sentences.range] == list(range(len(result.document)))
    assert all(story.sentences.whole is result.document for story in result)
    assert result[1:3] == (result[1], result[2])


def test_to_dict_is_the_json_result(result):
    written = json.loads(storyseg.convert(result, format="json"))
    assert result.to_dict() == written
    assert [story.to_dict() for story in result] == written["stories"]


def test_a_long_text_is_the_same_in_blocks(monkeypatch, result):
    monkeypatch.setattr("storyseg.document.BLOCK", 5)
    monkeypatch.setattr("storyseg.writers.json.BLOCK", 7)
    assert (
        json.loads(storyseg.convert(storyseg.segment(text=prose(0), stories=4), format="json"))
        == result.to_dict()
    )


def test_a_notebook_gets_a_table_in_which_text_stays_text():
    title = '<script>alert("&")</script>'
    page, cells, parser = Result((Story(title, 0, 65),))._repr_html_(), [], HTMLParser()
    parser.handle_data = cells.append
    parser.feed(page)
    assert cells == ["#", "Start", "Length", "Kind", "Title", "1", "0:00", "1:05", "story", title]
    assert set(re.findall(r"<(\w+)", page)) == {"table", "tr", "th", "td"}
