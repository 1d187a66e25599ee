"""Agendas as clerks, newsrooms and podcasters save them, each beside the titles that look alike."""

import logging
import random

import docx
import pytest

from storyseg.errors import InputError
from storyseg.readers.agenda import read_agenda
from storyseg.readers.agenda.files import parse_items

ITEMS = ["Ferries", "Harbour fees", "New buoys"]
LONG = "To consider the harbour master's report on this winter's dredging"


def read(text, name="a.txt"):
    return parse_items(text, name)


@pytest.mark.parametrize(
    "labels",
    [
        ["1° ", "2° ", "3° "],
        ["1.- ", "2.- ", "3º.- "],
        ["24/101 ", "24/102 ", "24/103 "],
        ["FC17. ", "FC18. ", "FC19. "],
        ["A1 ", "A2 ", "B1 "],
        ["1 ", "2a ", "2b "],
        ["1. ", "2.A. ", "2.B. "],
        ["A. ", "B.1 ", "B.2 "],
        ["I. ", "  A. ", "II. "],
        ["1\n", "2\n", "3\n"],
        ["9:00\n", "9:15\n", "10:00\n"],
        ["9h30 ", "10h ", "10h45 "],
        ["00:00 ", "xx:xx ", "??:?? "],
        ["•\t", "o\t", "§\t"],
        ["🔹 "] * 3,
    ],
    ids=lambda labels: labels[1],
)
def test_more_labels_go(labels):
    assert read("\n".join(map("".join, zip(labels, ITEMS, strict=True)))) == ITEMS


@pytest.mark.parametrize(
    "form",
    [
        "{} (Pages 3 - 8)",
        "{} ........ 12",
        "{} https://example.org/a",
        "[{}](https://example.org/a_(b))",
        "{}: 10 min",
        "{}\tCllr Ames\t10 min",
        "Ames\t{}",
        "{}\n   Presenter: Cllr Ames",
        "{}\nTo consider the report.",
        f"{{}}\n   {LONG} of the\n   inner basin.",
    ],
)
def test_what_stands_beside_or_under_an_item_goes(form):
    assert read("\n".join(f"{n}. {form.format(item)}" for n, item in enumerate(ITEMS, 1))) == ITEMS


@pytest.mark.parametrize(
    "items",
    [
        ["Agenda 2030 and the town", "Fees", "Buoys"],
        ["Chair: opening remarks", "Treasurer: accounts", "Secretary: letters"],
        ["Old business:", "Ferries", "New business:", "Fees"],
        ["#MeToo five years on", "Fees"],
        ["1 dead in crash", "2 arrested after raid", "Weather"],
        ["11pm curfew", "9am start for schools", "Weather"],
        ["Intro", "4:44 album review", "3:10 to Yuma"],
        ["Dinner in 20 minutes", "Lunch in 10 minutes", "Film - 127 Hours"],
        ["Story, plot and character", "Music, sound and light", "Money, art and fame"],
        ["Topic | Ferries", "Interview | Ann Ames", "Review | Dune"],
        ["Host | Ann Ames", "Fees"],
        ["Q1 Results", "Q2 Results", "Q3 Plans"],
        ["A1 closure", "A2 roadworks", "M25 crash"],
        ["2023/24 Accounts", "2024/25 Budget", "2025/26 Plan"],
        ["4a Mill Lane", "7b High Street"],
        ["30° and rising", "2° of warming"],
        ["🎸 Music", "🎬 Film", "📚 Books"],
        ["Intro", LONG.lower(), "iPhone news", "listener mail"],
        ["The bridge has been closed by floods.", "Nurses have voted to strike.", "Weather"],
    ],
    ids=lambda items: items[0],
)
def test_titles_keep_their_words(items):
    assert read("\n".join(items)) == items


@pytest.mark.parametrize("label", ["", "- "])
@pytest.mark.parametrize("rest", ["of the\ninner basin", "at\nNorth Quay", "by Ames,\nBell and Cole"])
def test_a_line_that_stops_in_mid_phrase_goes_on(label, rest):
    items = ["Ferries", f"{LONG} {rest}", "Fees"]
    assert read("\n".join(label + item for item in items)) == [item.replace("\n", " ") for item in items]


@pytest.mark.parametrize(
    ("text", "items"),
    [
        (f"1. {LONG} near North\n   Quay\n2. Fees", [f"{LONG} near North Quay", "Fees"]),
        (f"1. {LONG}\n   Quay\n2. Fees\n   Buoys", [LONG, "Quay", "Fees", "Buoys"]),
        (f"1. Fees\n2. {LONG}\nClose", ["Fees", LONG, "Close"]),
        (f"1. {LONG}\nSponsor: Acme\n2. Fees", [LONG, "Sponsor: Acme", "Fees"]),
        ("1. Ferries\n2. Fees\nAny other business.", ["Ferries", "Fees", "Any other business."]),
        ("1. Ferries\n2. Fees\n\nA. Ames, Clerk\nPage 1 of 1", ["Ferries", "Fees"]),
        ("Call to order\nRoll call\n\n1. A1\n2. A2\n3. A3", ["Call to order", "Roll call", "A1", "A2", "A3"]),
        ('[\n "1. Ferries",\n "Fees"\n]', ["1. Ferries", "Fees"]),
    ],
)
def test_plain_lines_among_items(text, items):
    assert read(text) == items


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "6pm news;;\n;;\nPage;Story Slug;TRT\nA1;{};1:30\nA2;{};0:25\n;;\nB1;{};2:00"),
        ("a.csv", "Item,Description,Lead\n1,{},Ann\n2,{},Ann\n2a,{},Bo"),
        ("a.csv", "Name,Title,Topic\nAnn,Mayor,{}\nBo,Pilot,{}\nCy,Clerk,{}"),
        ("a.csv", "Time,Item\n9:00,1. {}\n9:10,2. {}\n9:20,3. {}"),
        ("a.csv", "1,{},Ann\n2,{},Bo\n3,{},Cy"),
        ("a.csv", 'Title\n"{}"\n{}\n{}'),
        ("a.txt", "A1\t{}\tPKG\t1:30\nA2\t{}\tVO\t0:25\nB1\t{}\tLIVE\t2:00"),
        ("a.txt", "PAGE  SLUG            TRT\nA1    {:16}1:30\n      {:16}0:25\nB1    {:16}2:00"),
        ("a.md", "| Time | Segment |\n|---|---|\n| 0:00 | **{}** |\n| 1:00 | {} |\n| 2:00 | {} |"),
        (
            "a.md",
            "| Topic | Host |\n|-|-|\n| {} | A |\n| {} | B |\n## Two\n| Host | Topic |\n|-|-|\n| C | {} |",
        ),
        ("a.md", "| Name | Title |\n|-|-|\n| Ann | Mayor |\n\n## Agenda\n{}\n{}\n{}"),
        ("a.md", "| 0:00 | {} | Ann |\n| 1:00 | {} | Bo |\n| 2:00 | {} | Cy |"),
    ],
)
def test_tables(name, text):
    assert read(text.format(*ITEMS), name) == ITEMS


def test_a_table_of_numbers_and_names_is_refused():
    with pytest.raises(InputError, match="no column of titles"):
        read("Item,Lead,Time\n1,Ann,9:00\n2,Bo,9:30")


@pytest.mark.parametrize("header", [[], [("No", "Subject", "Lead")]])
def test_a_table_in_word_gives_titles_and_names_what_it_leaves(tmp_path, caplog, header):
    document = docx.Document()
    document.add_paragraph("Harbour committee")
    rows = [*header, *((f"{n}.", f"{item} | 2025", "Ann") for n, item in enumerate(ITEMS, 1))]
    table = document.add_table(len(rows), 3)
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    table.rows[-2].cells[1].add_paragraph("To consider the report.")
    document.save(tmp_path / "a.docx")
    with caplog.at_level(logging.INFO, "storyseg"):
        assert read_agenda(tmp_path / "a.docx").items == tuple(f"{item} | 2025" for item in ITEMS)
    assert "notes, not for items: To consider the report." in caplog.text


def test_a_summons_in_word(tmp_path):
    document = docx.Document()
    for line in ("Harbour committee", "Meeting of Tuesday 3 May at 7.30pm"):
        document.add_paragraph(line)
    for item in ITEMS:
        document.add_paragraph(item, "List Number")
        document.add_paragraph("To consider the report.")
    document.save(tmp_path / "a.docx")
    assert list(read_agenda(tmp_path / "a.docx").items) == ITEMS


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_any_mixture_gives_titles_or_a_message(name):
    pieces = [
        "1.",
        "A1",
        "2a",
        "9:30",
        "-",
        "#",
        "|",
        ",",
        ";",
        '"',
        "\t",
        "  ",
        " ",
        "<br>",
        "**",
        "🔹",
        "[",
    ]
    pieces += ["Agenda", "Title", "Time", "Fees", "the", LONG, *"\n" * 6]
    draw = random.Random(0)
    answered = 0
    for _ in range(300):
        try:
            titles = read("".join(draw.choices(pieces, k=draw.randint(1, 20))), name)
        except InputError:
            continue
        answered += all(isinstance(title, str) for title in titles)
    assert answered > 200
