import json
import logging

import docx
import pytest

import storyseg
from storyseg import Result, Story
from storyseg.errors import InputError
from storyseg.readers.agenda import MAX_ITEMS, agenda_beside, read_agenda
from storyseg.writers.formats import FORMATS, render

ITEMS = ["Welcome", "2024 budget", "5G rollout", "3 ways to save", "1.5 million homes", "Q&A"]


@pytest.fixture
def read(tmp_path):
    def read(content, encoding="utf-8"):
        (tmp_path / "a.txt").write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return list(read_agenda(tmp_path / "a.txt").items)

    return read


LABELS = [
    *(
        [mark] * 6
        for mark in ("", "- ", "* ", "• ", "•\t", "  + ", "– ", "- [ ] ", "[x] ", "☐ ", "## ", "1. ")
    ),
    *(
        [form.format(n) for n in range(1, 7)]
        for form in (
            "{}. ",
            "{}) ",
            "({}) ",
            "{} ",
            "{}\t",
            "{}: ",
            "{} - ",
            "0{}. ",
            "3.{} ",
            "{}.0 ",
            "{}、",
        )
    ),
    *(
        [form.format(n) for n in range(1, 7)]
        for form in ("Item {}: ", "TOP {} ", "#{} ", "- {}. ", "### {}. ")
    ),
    *([form.format(letter) for letter in "abcdef"] for form in ("{}. ", "{}) ", "({}) ", "4{}. ")),
    [f"{letter}. " for letter in "ABCDEF"],
    [f"{number}. " for number in ("I", "II", "III", "IV", "V", "VI")],
    [f"{number}、" for number in "一二三四五六"],
    ["1. ", "2. ", "   2.1 ", "   2.2 ", "   2.2.1 ", "3. "],
    ["1 ", "1.1 ", "1.2 ", "2 ", "2.1 ", "3 "],
    ["I. ", "  A. ", "  B. ", "II. ", "  A. ", "III. "],
    ["0:00 ", "4:10 ", "12:00 ", "30:05 ", "59:59 ", "1:02:03 "],
    ["11:30 ", "12:00 ", "12:30 ", "1:00 ", "1:30 ", "2:00 "],
    ["9.30 ", "9.45 ", "10.00 ", "10.15 ", "10.30 ", "11.00 "],
    ["9am ", "9:30 AM - ", "10:00–10:30 ", "[10:30] ", "11-12pm: ", "12.15 p.m.\t"],
    [f"{n}. 1{n}:00 " for n in range(1, 7)],
    [f"1{n}:00 {n}. " for n in range(1, 7)],
]


@pytest.mark.parametrize("labels", LABELS, ids=lambda labels: "".join(labels[:2]))
@pytest.mark.parametrize("joint", ["\n", "\r\n\r\n"])
def test_bullets_numbers_and_times_go_and_the_titles_keep_their_own_numbers(read, labels, joint):
    assert read(joint.join(label + item for label, item in zip(labels, ITEMS, strict=True))) == ITEMS


@pytest.mark.parametrize(
    "form", ["{} (10 min)", "{} - 5 minutes", "{} [15']", "{}\t10:30", "**{}**", "<b>{}</b>", "[{}](a.md)"]
)
def test_planned_lengths_and_markdown_go(read, form):
    assert read("\n".join(map(form.format, ITEMS))) == ITEMS


@pytest.mark.parametrize(
    "heading",
    [
        "Agenda",
        "AGENDA:",
        "# Agenda",
        "**Agenda**",
        "Agenda\n======",
        "Meeting agenda",
        "Agenda for 3 May",
        "Tagesordnung",
        "议程",
        "# Harbour committee",
        "What we will cover:",
        "Parish council: agenda\nDate: 3 May\nVenue: the hall",
        "# Harbour committee\n## Present\n- Ann\n- Bo\n## Agenda",
    ],
)
@pytest.mark.parametrize("bullet", ["", "- "])
def test_a_heading_is_no_item(read, heading, bullet):
    assert read(heading + "\n" + "".join(f"{bullet}{item}\n" for item in ITEMS)) == ITEMS


def test_lines_that_stand_apart_above_a_numbered_list_are_its_heading_and_are_named(read, caplog):
    with caplog.at_level(logging.INFO, "storyseg"):
        assert read("Harbour committee\nTown hall\n\n1. Ferries\n2. Fees\n3. Buoys") == [
            "Ferries",
            "Fees",
            "Buoys",
        ]
    assert "Harbour committee / Town hall" in caplog.text


@pytest.mark.parametrize(
    "items",
    [
        ["Approval of the agenda", "Minutes", "Fees"],
        ["Agenda review", "Minutes"],
        ["Intro", "Agenda", "Demo"],
        ["2024 budget", "2025 budget", "2026 budget"],
        ["2 new hires", "3 ways to save", "4 day week"],
        ["1.5 million homes", "1.6 million cars"],
        ["1.25 million homes", "2.50 dollars a fare"],
        ["Intro", "1 Million Users", "Funding", "2 Factor Logins", "Outro"],
        ["J. Smith on ferries", "K. Jones on fees"],
        ["A. Lincoln at war", "V. Woolf at home"],
        ["Top 10 tips", "Top 3 faults"],
        ["5am club", "Sleep", "Diet"],
        ["John 3:16", "Romans 8:28", "Mark 1:15"],
        ["Begrüßung", "3. Oktober", "Haushalt"],
        [
            "C# and F#",
            "__init__ files",
            "#MeToo",
            "-5 degrees",
            "e.g. this",
            "<br> tags",
            "9/11",
            "16:9 video",
        ],
        ["Title, deeds and fees", "Costs, risks", "Other"],
        ["Other", "Fees", "Other"],
        ["开场", "2024年预算", "结尾"],
    ],
    ids=lambda items: items[0],
)
def test_titles_that_look_like_labels_stay(read, items):
    assert read("\n".join(items)) == items


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("Intro\n1. Ferries\n2. Fees\nOutro", ["Intro", "Ferries", "Fees", "Outro"]),
        ("1. Welcome\n1.1 million homes\n2. Fees", ["Welcome", "1.1 million homes", "Fees"]),
        ("1. Report on the\n   new ferry\n2. Fees", ["Report on the new ferry", "Fees"]),
        ("# May\n## Ferries\nAnn will report.\n## Fees\nSee the paper.", ["Ferries", "Fees"]),
        ("## Old\nFerries\nFees\n## New\nBuoys", ["Old", "Ferries", "Fees", "New", "Buoys"]),
        ("0:00 Intro\n5:00 Ferries\nOther business", ["Intro", "Ferries", "Other business"]),
        ("A talk on boats.\n\n0:00 Intro\n5:00 Ferries\n\nFollow us!", ["Intro", "Ferries"]),
        ('Item,Topic,Lead\n1,"Ferries, fares",Ann\n2,Fees,Bo', ["Ferries, fares", "Fees"]),
        ("May\nStart;Title\n12:30;Ferries\n1:00;Fees", ["Ferries", "Fees"]),
        ("| Time | Topic |\n| --- | --- |\n| 9:00 | **Ferries** |\n| 9:30 | Fees |", ["Ferries", "Fees"]),
    ],
)
def test_layouts(read, text, items):
    assert read(text) == items


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(read, encoding):
    items = ["Begrüßung und Eröffnung", "Gebühren für Fähren", "Anträge und Wünsche"]
    assert read("\r\n".join(items), encoding) == items


@pytest.mark.parametrize("format", sorted(set(FORMATS) - {"table"}))
def test_every_chapter_file_is_an_agenda(read, format):
    stories = tuple(
        Story.of(storyseg.Document.of([storyseg.Sentence("We talk.", 60.0 * at, 60.0 * at + 60)]), title)
        for at, title in enumerate(ITEMS)
    )
    assert read(render(Result(stories, "talk.vtt"), format, fps=25 if format == "edl" else None)) == ITEMS


@pytest.mark.parametrize("format", ["json", "csv", "markdown", "notes"])
def test_so_are_stories_without_times(read, format):
    stories = tuple(Story.of(storyseg.Document.of_texts(["We talk."]), title) for title in ITEMS)
    assert read(render(Result(stories, "talk.txt"), format)) == ITEMS


def test_a_word_document(tmp_path):
    listed, table = docx.Document(), docx.Document()
    listed.add_heading("Harbour committee", 0)
    for item in ITEMS:
        listed.add_paragraph(item, "List Number")
    rows = [("Time", "Topic"), *(("9:00", item) for item in ITEMS)]
    for row, texts in zip(table.add_table(len(rows), 2).rows, rows, strict=True):
        row.cells[0].text, row.cells[1].text = texts
    for document in (listed, table):
        document.save(tmp_path / "a.docx")
        assert list(read_agenda(tmp_path / "a.docx").items) == ITEMS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty agenda"),
        (" \n\n", "empty agenda"),
        ("# Agenda\n\n-\n1.\n---\n", "empty agenda"),
        (json.dumps({"chapters": [{"startTime": 0}]}), "empty agenda"),
        ("Fees\n" * (MAX_ITEMS + 1), "limit of 1000 items"),
        ("Fees\n" * 20_000, "limit of 1000 items"),
        ("We talk. " * 500, "one title per line"),
        ("1\n00:00:01,000 --> 00:00:02,000\nHello.\n", "holds captions"),
        ("Start,Lead\n9:00,Ann\n9:30,Bo", "no column of titles"),
        (b"%PDF-1.7\nFees", "save the agenda as text"),
        (bytes(range(256)), "binary"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_refusals_name_the_file_and_the_cause(read, content, cause):
    with pytest.raises(InputError, match=rf"a\.txt: .*{cause}"):
        read(content)


def test_a_list_of_strings_is_taken_as_it_is():
    assert read_agenda(["Agenda", "1. Fees", " ", "A\nB"]).items == ("Agenda", "1. Fees", "A B")
    for wrong in ([], [1, 2], 3, {"a", "b"}, b"Fees"):
        with pytest.raises(InputError, match="agenda"):
            read_agenda(wrong)


@pytest.mark.parametrize(
    ("programme", "agenda", "goes"),
    [
        ("may.vtt", "may.agenda.txt", True),
        ("may.en.vtt", "may.agenda.txt", True),
        ("may.mp4.srt", "may.agenda.txt", True),
        ("may.mp3", "may.mp3.agenda.txt", True),
        ("may.vtt", "may.Agenda.docx", True),
        ("may.part2.vtt", "may.agenda.txt", False),
        ("may.12.vtt", "may.agenda.txt", False),
        *((f"may.{tag}.vtt", "may.agenda.txt", False) for tag in ("am", "pm", "old", "mon", "ep2", "pt-2")),
        *((f"may.{tag}.SRT", "may.agenda.txt", True) for tag in ("EN", "pt-BR", "eng.sdh", "MP4.de")),
        ("may.vtt", "may.agenda.csv", True),
        ("may.vtt", "may.agenda.txt.txt", True),
    ],
)
def test_which_agenda_goes_with_a_programme(tmp_path, programme, agenda, goes):
    (tmp_path / agenda).touch()
    assert bool(agenda_beside(tmp_path / programme)) == goes
