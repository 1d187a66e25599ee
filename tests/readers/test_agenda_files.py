"""Invented agendas in the styles and encodings of councils, invitations, newsrooms and podcasts."""

import json
import logging
from pathlib import Path

import docx
import pytest

from storyseg.errors import InputError
from storyseg.readers.agenda import read_agenda
from storyseg.readers.agenda.files import parse_items

FOLDER = Path(__file__).with_name("agendas")
TITLES = json.loads((FOLDER / "titles.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", TITLES)
def test_a_saved_agenda_gives_its_titles(name):
    assert list(read_agenda(FOLDER / name).items) == TITLES[name]


@pytest.mark.parametrize(
    ("name", "line"),
    [("teams.txt", "Hi all,"), ("pod_nested.md", "Thank the new patrons!"), ("parish.txt", "Jane Brown")],
)
def test_what_is_left_out_is_named(caplog, name, line):
    with caplog.at_level(logging.INFO, "storyseg"):
        read_agenda(FOLDER / name)
    assert line in caplog.text


@pytest.mark.parametrize(
    "items",
    [
        ["Hello, Dolly", "Thanks", "Best of the year"],
        ["From: Russia with love", "Fees"],
        ["Passcodes and you", "Microsoft Teams outage", "Zoom meeting fatigue"],
        ["Fees", "Buoys", "Next meeting: 3 May"],
        ["[Sponsor]: Acme", "Fees"],
        ["Consent items", "Minutes", "Action items", "Fees"],
        ["AT&T and R&D", "2 * 3 * 4", "a == b == c"],
        ['The 12" single', "Fees", "Buoys"],
        ["Story 2 of the trilogy", "Fees"],
    ],
    ids=lambda items: items[0],
)
def test_titles_that_look_like_their_surroundings_stay(items):
    assert parse_items("\n".join(items), "a.txt") == items


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("- News\n  - Ferries\n  - Why fees?\n  - Buoys\n- Mail", "News|Ferries|Why fees?|Buoys|Mail"),
        ("1. Money\n   a. Pay it.\n   b. Save it.\n2. Fees", "Money|Pay it.|Save it.|Fees"),
        ("- news\n  - ferries\n  - buoys\n- mail", "news|ferries|buoys|mail"),
        (
            "Agenda\nConsent items\n1. Minutes\nAction items\n2. Fees",
            "Consent items|Minutes|Action items|Fees",
        ),
        ("Item No.,Item,Lead\n1,Fees,Ann\n2,Buoys,Bo", "Fees|Buoys"),
        ("Topic,Lead\nOther,Ann\nOther,Bo", "Other|Other"),
    ],
)
def test_sub_items_sections_and_repeats_stay(text, items):
    assert parse_items(text, "a.txt") == items.split("|")


def test_an_outline_in_word_loses_its_talking_points(tmp_path):
    document = docx.Document()
    for item in ("Ferries", "Fees"):
        document.add_paragraph(item, "List Bullet")
        document.add_paragraph("ask Ann about this", "List Bullet 2")
    document.save(tmp_path / "a.docx")
    assert read_agenda(tmp_path / "a.docx").items == ("Ferries", "Fees")


def test_a_calendar_file_is_refused():
    with pytest.raises(InputError, match="is a calendar file"):
        parse_items("BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Fees\nEND:VEVENT\nEND:VCALENDAR", "a.ics")
