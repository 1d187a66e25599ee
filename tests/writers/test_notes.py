"""Show notes, and summaries and speakers in the other formats."""

import csv
import io
from dataclasses import replace

import pytest
from saved_stories import AWKWARD_TITLES, awkward, timed, untimed

import storyseg
from storyseg import Result, Sentence, Story
from storyseg.cli.main import run
from storyseg.readers.stories import parse_stories
from storyseg.writers.formats import render

FERRY = (
    Sentence("The island ferry is back in service.", 2, 70, "Anna"),
    Sentence("Repairs to the ferry took six weeks.", 70, 82.4, "Ben"),
)
FROST = (Sentence("A hard frost is expected across the county tonight.", 3700, 3705),)
SHOW = Result(
    (
        Story("The island ferry is back in service", 2, 82.4, FERRY),
        Story("Weather", 3700, 3705, FROST, summary="=Cold *and* <b>clear</b>.\n# Wrap up."),
    ),
    "show.vtt",
)


def test_notes_have_times_titles_summaries_and_speakers():
    assert render(SHOW, "notes").splitlines() == [
        "0:00 The island ferry is back in service",
        "Repairs to the ferry took six weeks.",
        "Speakers: Anna (1 min 8 s), Ben (12 s)",
        "",
        "1:01:40 Weather",
        "=Cold *and* <b>clear</b>. # Wrap up.",
    ]


def test_untimed_notes_are_numbered_and_count_words():
    spoken = Story("", sentences=(Sentence("Yes.", speaker="Anna"),), edited=frozenset({"summary"}))
    text = render(replace(untimed(), stories=(*untimed(), spoken)), "notes")
    assert text == "1. One\nOne here.\n\n2. Two\nTwo here.\n\n3. Story 3\nSpeakers: Anna (1 word)\n"


def test_a_chapter_file_gives_notes_without_summaries():
    assert render(parse_stories("0:00 Ferry\n0:30 Rain", "x"), "notes") == "0:00 Ferry\n\n0:30 Rain\n"


@pytest.mark.parametrize(
    "summary",
    ["0:10 is when it began.", "It began at 0:10", "At 0:10 it began.", "- (0:10) Begins", "1. 0:10 Go"],
)
def test_notes_read_back_as_their_chapters_whatever_a_summary_says(summary):
    result = timed([0, 20, 40], 60)
    text = render(replace(result, stories=tuple(replace(one, summary=summary) for one in result)), "notes")
    assert summary in text
    assert [(one.start, one.title) for one in parse_stories(text, "x")] == [
        (s.start, s.title) for s in result
    ]


def test_notes_read_back_whatever_a_speaker_is_called():
    spoken = [Sentence("The ferry is back.", start, start + 20, "Desk 10:30") for start in (0, 30, 60)]
    result = Result(tuple(Story("Ferry", one.start, one.end, (one,)) for one in spoken))
    assert [one.start for one in parse_stories(render(result, "notes"), "x")] == [0, 30, 60]


def test_a_summary_cannot_pass_for_a_numbered_story():
    result = replace(untimed(), stories=tuple(replace(one, summary="2. Rain.") for one in untimed()))
    assert render(result, "notes").splitlines()[:2] == ["1. One", "Summary: “2. Rain.”"]


def test_titles_stay_as_they_were_typed():
    assert all(f" {title}\n" in render(awkward(), "notes") for title in AWKWARD_TITLES)


def test_notes_are_the_same_from_a_transcript_as_from_a_result_without_summaries(bulletin, tmp_path, capsys):
    assert run(["segment", str(bulletin), "--format", "notes"]) == 0
    notes = capsys.readouterr().out
    assert "The River Anser burst its banks" in notes and "Firefighters" not in notes
    assert storyseg.convert(storyseg.segment(bulletin), format="notes") == notes


def test_csv_adds_two_columns_after_the_others():
    text = render(SHOW, "csv")
    header, ferry, weather = csv.reader(io.StringIO(text))
    assert header[-3:] == ["words", "summary", "speakers"]
    assert ferry[-2:] == ["", "Anna (68.0 s, 7 w); Ben (12.4 s, 7 w)"]
    assert weather[-2:] == ["'=Cold *and* <b>clear</b>. # Wrap up.", ""]
    assert parse_stories(text, "x")[1].summary == "=Cold *and* <b>clear</b>. # Wrap up."


def test_a_summary_in_markdown_is_text_and_no_part_of_the_transcript():
    text = render(SHOW, "markdown")
    assert "\n\n> **Summary:** =Cold \\*and\\* \\<b\\>clear\\</b\\>. \\# Wrap up.\n\n" in text
    words = storyseg.segment(text=text).document.text
    assert "frost" in words and "Cold" not in words


def test_the_table_shows_a_summary_under_its_story():
    assert render(SHOW, "table").splitlines()[3] == "   =Cold *and* <b>clear</b>. # Wrap up."
