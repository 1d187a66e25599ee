"""The page at work in Chromium."""

import json
import os
import random
import shutil
import wave
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from storyseg import Document, title
from storyseg.cli.main import run
from storyseg.readers.result import parse_result
from storyseg.readers.stories import parse_stories, read_stories
from storyseg.story import Result, Story
from storyseg.transcript import Sentence
from storyseg.writers.formats import render
from storyseg.writers.review.page import render_page

# sentence     0    1    2    3    4    5    6    7    8      sentence n lasts from 10n to 10n + 8
# story        Flood ------------------ Strike -------- Cup
# probability  1    0    .3   0    0    .9   0    0    .8
TEXTS = [
    "The river rose.",
    "The bridge is shut.",
    "A café was robbed, police say.",
    "The thieves ran.",
    "Now to the hospital.",
    "Nurses will strike.",
    "They want more pay.",
    "Talks are on Monday.",
    "Rovers won the cup.",
]
PROBABILITIES = [1.0, 0.0, 0.3, 0.0, 0.0, 0.9, 0.0, 0.0, 0.8]
SENTENCES = tuple(Sentence(TEXTS[n], 10.0 * n, 10.0 * n + 8, None, PROBABILITIES[n]) for n in range(9))
NEWS = Result(
    (
        Story("Flood", 0.0, 48.0, SENTENCES[:5], ("river", "thieves"), 1.0),
        Story("Strike", 50.0, 78.0, SENTENCES[5:8], ("nurses",), 0.9),
        Story("Cup", 80.0, 88.0, SENTENCES[8:], ("rovers",), 0.8),
    ),
    "news.vtt",
    "base",
)


def approved(result):
    """A result that is saved with no change counts as set by a person throughout."""
    stories = tuple(replace(story, edited={"title", "kind", "start", "end"}) for story in result)
    return replace(result, stories=stories, edited=True)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, chromium_sandbox=not root, args=["--disable-gpu"]
        )


@pytest.fixture
def page(browser):
    """A tab that fails the test if a script throws, or if anything but a local file is asked for."""
    page = browser.new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda to: to.url.startswith(("file:///", "blob:")) or faults.append(to.url))
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def show(page, tmp_path):
    def show(result):
        path = tmp_path / "page.html"
        path.write_text(render_page(result, tmp_path), "utf-8")
        page.goto(path.as_uri())

    return show


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def download(page):
    with page.expect_download() as waiting:
        page.keyboard.press("Control+s")
    return Path(waiting.value.path()).read_text("utf-8")


def save(page):
    return parse_result(download(page), "saved")


def outline(result):
    return [(story.title, story.start, story.end) for story in result]


def titles(page):
    return page.locator(".title").evaluate_all("fields => fields.map(field => field.value)")


def write_silence(path):
    path.parent.mkdir(exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(b"\x80" * 8000 * 90)
    return path


def test_edits_by_mouse_are_saved_and_converted(page, tmp_path):
    source, saved, chapters = tmp_path / "news.json", tmp_path / "saved.json", tmp_path / "chapters.txt"
    source.write_text(json.dumps(NEWS.to_dict()))
    assert run(["convert", str(source), "--format", "html", "-o", str(tmp_path / "news.html")]) == 0
    page.goto((tmp_path / "news.html").as_uri())
    page.locator(".heading").nth(1).locator(".earlier").click()
    page.locator(".title").nth(1).fill("Nurses walk out")
    page.locator(".row", has_text="café").hover()
    page.locator(".offer button").click()
    page.keyboard.type("Robbery")
    page.locator(".kind").nth(1).select_option("teaser")
    page.locator(".heading").last.locator(".remove").click()
    with page.expect_download() as waiting:
        page.get_by_role("button", name="Save JSON").click()
    assert waiting.value.suggested_filename == "news.edited.json"
    waiting.value.save_as(saved)

    stories = (
        Story("Flood", 0.0, 18.0, SENTENCES[:2], ("river",), 1.0, edited={"end"}),
        Story("Robbery", 20.0, 38.0, SENTENCES[2:4], kind="teaser", edited={"title", "kind", "start", "end"}),
        Story("Nurses walk out", 40.0, 88.0, SENTENCES[4:], ("nurses",), edited={"title", "start", "end"}),
    )
    assert read_stories(saved) == replace(NEWS, stories=stories, edited=True)
    listed = [set(story["edited"]) for story in json.loads(saved.read_bytes())["stories"]]
    assert listed == [story.edited for story in stories]
    assert run(["convert", str(saved), "--format", "youtube", "-o", str(chapters)]) == 0
    assert chapters.read_text().splitlines() == ["0:00 Flood", "0:20 Robbery", "0:40 Nurses walk out"]


def test_edits_by_keyboard_survive_a_reload_and_can_be_undone(page, show):
    show(NEWS)
    press(page, "l b t F o x Enter n Shift+ArrowDown k n b t N o Escape")
    edited = [("Flood", 0, 18), ("Fox", 20, 58), ("Strike", 60, 88)]
    assert outline(save(page)) == edited
    press(page, "Control+z Control+z Control+z Control+z")
    assert titles(page) == ["Flood", "A café was robbed, police say", "Strike", "Cup"]
    press(page, "Control+z")
    assert save(page) == approved(NEWS)
    press(page, "Control+Shift+z Control+y Control+y Control+y Control+y")
    page.reload()
    assert outline(save(page)) == edited
    assert save(page)[2].kind == "teaser"

    show(replace(NEWS, stories=NEWS.stories[:2]))  # another result under the same name
    assert titles(page) == ["Flood", "Strike"]
    show(NEWS)
    page.get_by_role("button", name="Discard edits").click()
    page.reload()
    assert titles(page) == ["Flood", "Strike", "Cup"]


def test_random_edits_agree_with_a_plain_set_of_starts(page, show):
    show(NEWS)
    chance, starts, cursor = random.Random(5), {0, 5, 8}, 0
    for _ in range(80):
        key = chance.choice(["ArrowDown", "ArrowDown", "ArrowUp", "b", "Shift+ArrowUp", "Shift+ArrowDown"])
        page.keyboard.press(key)
        step = 1 if key.endswith("Down") else -1
        if key == "b":
            starts = starts ^ {cursor} | {0}
        elif key.startswith("Arrow"):
            cursor = min(max(cursor + step, 0), 8)
        else:
            cursor = max(start for start in starts if start <= cursor)
            if cursor and cursor + step not in starts | {9}:
                starts, cursor = starts - {cursor} | {cursor + step}, cursor + step
    result = save(page)
    assert result.sentences == SENTENCES
    assert [story.start for story in result] == [10 * start for start in sorted(starts)]
    assert all(story.end == story.sentences[-1].end for story in result)
    first_words = page.locator(".heading + .row .words").all_text_contents()
    assert first_words == [story.sentences[0].text for story in result]
    assert page.locator("#stories .name").all_text_contents() == [story.title for story in result]


def test_a_boundary_is_dragged_on_the_timeline(page, show):
    show(NEWS)
    box = page.locator("#timeline").bounding_box()
    for second, button in (50, page.mouse.down), (31, page.mouse.up):
        page.mouse.move(16 + (box["width"] - 32) * second / 88, box["y"] + 20, steps=2)
        button()
    assert outline(save(page))[:2] == [("Flood", 0, 28), ("Strike", 30, 78)]


def test_search_ignores_case_and_accents_and_finds_titles(page, show):
    show(NEWS)
    press(page, "/ C A F E")
    expect(page.locator(".row.current")).to_contain_text("café")
    page.locator("#search").fill("oo")
    expect(page.locator("#found")).to_have_text("1 of 1")
    page.locator("#search").fill("ver")
    press(page, "Enter")
    expect(page.locator("#found")).to_have_text("2 of 2")
    expect(page.locator(".row.current")).to_contain_text("Rovers")


def test_the_recording_plays_from_the_sentence_clicked_or_can_be_chosen(page, show, tmp_path):
    recording = write_silence(tmp_path / "my audio" / "news #1?.wav")
    show(replace(NEWS, media=str(recording)))
    expect(page.locator("#choose")).to_have_text(recording.name)
    page.get_by_text("They want more pay.").click()
    expect(page.locator("#media")).to_have_js_property("currentTime", 60)
    press(page, "Space")
    page.locator("#media").evaluate("media => media.currentTime = 69.9")
    expect(page.locator(".row.current")).to_contain_text("Talks")

    show(replace(NEWS, media="gone.wav"))
    expect(page.locator("#trouble")).to_contain_text("gone.wav")
    page.get_by_text("The thieves ran.").click()
    page.locator("#file").set_input_files(recording)
    expect(page.locator("#media")).to_have_js_property("currentTime", 30)


def test_the_users_text_stays_text_and_the_policy_forbids_requests(page, show):
    text = "</script></textarea><img src=x onerror=alert(1)><!-- $key &amp; \\"
    story = Story(text, 0.0, 9.0, (Sentence(text, 0.0, 9.0, text),), (text,))
    result = Result((story,), "<img src=x>", text)
    show(result)
    assert (titles(page), page.locator("h1").text_content()) == ([text], "<img src=x>")
    assert page.locator("img").count() == 0
    assert save(page) == approved(result)
    assert page.evaluate("fetch('data:,open').then(() => 'allowed', () => 'refused')") == "refused"


def test_untimed_text_in_any_script_on_a_phone(page, show):
    texts = ["أغلقت مياه الفيضان الجسر.", "Nobody was hurt.", "洪水冲毁了大桥" * 30 + "。", "x" * 300]
    sentences = tuple(Sentence(text, speaker="Desk") for text in texts)
    page.set_viewport_size({"width": 360, "height": 740})
    show(Result((Story("خبر", sentences=sentences),)))
    expect(page.locator(".words").first).to_have_css("direction", "rtl")
    expect(page.locator("#player")).to_be_hidden()
    expect(page.locator("#offered")).to_be_hidden()
    for part in "body", "main":
        assert page.locator(part).evaluate("part => part.scrollWidth") <= 360
    page.locator(".row").nth(2).click()
    page.locator(".row.current .split").first.click()
    stories = (Story("خبر", sentences=sentences[:2]), Story(texts[2][:48], sentences=sentences[2:]))
    assert tuple(replace(story, edited=frozenset()) for story in save(page)) == stories


def test_chapters_with_no_sentences_are_edited_by_the_second(page, show):
    show(Result((Story("One", 0.0, 60.25), Story("Two", 60.25, 120.5), Story("Three", 120.5))))
    press(page, "ArrowDown ArrowDown ArrowDown b")
    page.locator(".start").last.fill("10:00")
    press(page, "Enter")
    expected = [("One", 0, 3), ("Untitled", 3, 60.25), ("Two", 60.25, 600), ("Three", 600, None)]
    assert outline(save(page)) == expected


def test_a_time_out_of_order_spoils_no_other_story(page, show):
    sentences = (*SENTENCES[:2], SENTENCES[2]._replace(start=999.0), SENTENCES[3]._replace(start=None))
    show(replace(NEWS, stories=(replace(NEWS[0], sentences=sentences), *NEWS.stories[1:])))
    assert outline(save(page)) == outline(NEWS)


def test_the_far_end_of_ten_hours_is_found_and_edited(page, show):
    sentences = [Sentence(f"This is sentence {n} of a long day.", 5.0 * n, 5.0 * n + 4) for n in range(7200)]
    groups = [tuple(sentences[start : start + 20]) for start in range(0, 7200, 20)]
    show(Result(tuple(Story("News", group[0].start, group[-1].end, group) for group in groups)))
    page.locator("#search").fill("sentence 7111 ")
    expect(page.locator(".row.current")).to_be_in_viewport()
    press(page, "Escape b")
    assert list(accumulate(len(story.sentences) for story in save(page)))[354:357] == [7100, 7111, 7120]


def test_an_unlisted_entry_is_shown_as_such_and_saved_whole(page, show):
    chapters = [
        {"startTime": 0, "endTime": 60, "title": "Flood", "url": "https://example.org/flood"},
        {"startTime": 30.5, "img": "map.png", "toc": False},
        {"startTime": 60, "endTime": 80, "title": "Strike", "location": {"name": "Port", "geo": "geo:1,2"}},
        {"startTime": 70, "endTime": 75, "title": "A photo", "toc": False},
        {"startTime": 120, "title": "Cup"},
        {"startTime": 150, "img": "cup.png", "toc": False},
    ]
    given = {"version": "1.2.0", "author": "Newsroom", "chapters": chapters}
    show(parse_stories(json.dumps(given), "news.json"))
    for place in (".heading .facts", "#stories .name"):
        marked = ["not listed" in text for text in page.locator(place).all_text_contents()]
        assert marked == ["toc" in chapter for chapter in chapters]
    page.locator(".title").first.fill("River")
    chapters[0]["title"] = "River"
    assert json.loads(render(save(page), "podcast")) == given


SUMMED = replace(NEWS, stories=tuple(replace(story, summary=f"On {story.title}.").sealed() for story in NEWS))


def summaries(page):
    return page.locator(".summary").evaluate_all("fields => fields.map(field => field.value)")


def test_a_summary_goes_when_its_story_changes_unless_it_was_typed(page, show):
    show(SUMMED)
    press(page, "n n s M i n e Enter p Shift+ArrowDown")
    assert summaries(page) == ["", "", "Mine"]
    saved = save(page)
    assert [(story.summary, "summary" in story.edited) for story in saved] == [
        (None, False),
        (None, False),
        ("Mine", True),
    ]
    press(page, "Shift+ArrowUp")
    assert summaries(page) == ["On Flood.", "On Strike.", "Mine"]
    page.locator(".summary").first.fill("</textarea> <b>")
    page.locator(".heading").last.locator(".remove").click()
    page.locator(".heading").last.locator(".remove").click()
    page.reload()
    assert [story.summary for story in save(page)] == ["</textarea> <b> Mine"]

    show(saved)  # what was typed on an earlier visit stays with the first part of a split
    press(page, "n n Shift+ArrowUp ArrowDown b")
    assert summaries(page) == ["", "", "Mine", ""]


def test_a_summary_can_be_added_removed_and_searched(page, show):
    show(NEWS)
    expect(page.locator(".summary").first).to_be_hidden()
    press(page, "s N o Escape n s Z e b r a Enter p / z e b")
    expect(page.locator("#found")).to_have_text("1 of 1")
    assert [story.summary for story in save(page)] == [None, "Zebra", None]
    show(SUMMED)
    press(page, "s Delete Enter")
    removed, remade, _ = title(save(page), summaries=True)
    assert removed.summary is None and remade.summary.startswith(TEXTS[5])


def test_title_names_what_the_page_left_unnamed_and_keeps_what_was_typed(page, show):
    show(NEWS)
    press(page, "ArrowDown b Shift+ArrowDown n t P a y Enter n t Delete Enter")
    assert titles(page) == ["Flood", "A café was robbed, police say", "Pay", "Rovers won the cup"]
    data = json.loads(download(page))
    data["stories"][0]["keywords"] = ["bridge"]  # and then in a text editor
    named = title(parse_result(json.dumps(data), "saved"), titles="none")
    assert [(story.title, story.keywords) for story in named] == [
        ("", ("bridge",)),
        ("", ()),
        ("Pay", ()),
        ("", ()),
    ]


@pytest.mark.parametrize("has_times", [True, False])
def test_speakers_are_saved_as_the_corrected_stories_have_them(page, show, has_times):
    names, ends = "AABA CBBC", [25, 18, 28, 48, 48, 58, 79, 71.5, 88]
    spoken = [
        Sentence(one.text, *((one.start, end) if has_times else (None, None)), name.strip() or None)
        for one, name, end in zip(SENTENCES, names, ends, strict=True)
    ]
    show(Result((Story.of(Document.of(spoken[:5])), Story.of(Document.of(spoken[5:]))), "talk.vtt"))
    press(page, "ArrowDown ArrowDown b n Shift+ArrowDown")
    text = download(page)
    stories = parse_result(text, "saved").to_dict()["stories"]
    assert [len(story["sentences"]) for story in stories] == [2, 4, 3]
    assert [story["speakers"] for story in json.loads(text)["stories"]] == [s["speakers"] for s in stories]
    expect(page.locator(".facts").first).to_contain_text("A 0:25" if has_times else "A 7 words")
