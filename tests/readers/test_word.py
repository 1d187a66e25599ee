"""Word documents, laid out as each service lays them out."""

import io
import random
import zipfile
from html import escape

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from readers.transcript_samples import LINES, TEXT, clock, short

from storyseg.errors import InputError
from storyseg.readers import word
from storyseg.readers.transcripts import read_transcript


def saved(paragraphs=(), rows=(), xml=()):
    document = docx.Document()
    document.sections[0].footer.paragraphs[0].text = "Page 1 of 1"
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)  # a line break in it becomes a soft break
    if rows:
        table = document.add_table(0, len(rows[0]))
        for row in rows:
            for cell, text in zip(table.add_row().cells, row, strict=True):
                cell.text = text
    for paragraph in xml:
        document.element.body.sectPr.addprevious(parse_xml(f"<w:p {nsdecls('w')}>{paragraph}</w:p>"))
    document.save(file := io.BytesIO())
    return file.getvalue()


def unpadded(time):
    return f"0:{int(time) // 60}:{int(time) % 60}.{round(time % 1 * 1000)}"


def layouts(lines):
    otter = ["Harbour news", "Tue, Mar 04, 2025 9:15AM • 0:36", "SUMMARY KEYWORDS", "ferry, moth", "SPEAKERS"]
    teams = ["Harbour news-20250304_091502-Meeting Recording", "March 4, 2025, 9:15AM", "1m 36s"]
    return {
        "teams": {
            "paragraphs": [
                *teams,
                "\nIlse started transcription",
                *(f"\n{s.speaker}   {short(s.start)}\n{s.text}" for s in lines),
                "\nIlse stopped transcription",
            ]
        },
        "older teams": {
            "paragraphs": [f"{unpadded(s.start)} --> {unpadded(s.end)}\n{s.speaker}\n{s.text}" for s in lines]
        },
        "otter": {
            "paragraphs": [
                *otter,
                "Ilse, Odo",
                *(row for s in lines for row in ("", f"{s.speaker}  0{short(s.start)}", s.text)),
            ]
        },
        "rev": {"paragraphs": [row for s in lines for row in (f"{s.speaker} (0{short(s.start)}):", s.text)]},
        "rev's table": {"rows": [(f"{s.speaker}:", clock(s.start)[:8], s.text) for s in lines]},
        "table of bracketed times": {"rows": [(f"[{short(s.start)}]", s.speaker, s.text) for s in lines]},
        "table with a header": {
            "paragraphs": ["Harbour news"],
            "rows": [
                ("Start", "End", "Speaker", "Text"),
                *((clock(s.start), clock(s.end), s.speaker, s.text) for s in lines),
            ],
        },
        "table without a header": {
            "rows": [(clock(s.start), clock(s.end), s.speaker, s.text) for s in lines]
        },
    }


@pytest.mark.parametrize("silence", [0, 100])
@pytest.mark.parametrize("layout", layouts(LINES))
def test_words_times_and_speakers(layout, silence):
    lines = [s._replace(start=s.start + silence, end=s.end + silence) for s in LINES]
    cues = read_transcript(saved(**layouts(lines)[layout]), "news").cues
    assert [(cue.text, cue.start, cue.speaker) for cue in cues] == [
        (s.text, s.start, s.speaker) for s in lines
    ]


def test_prose_and_a_table_of_names_have_no_times():
    cues = read_transcript(saved([s.text for s in LINES]), "news").cues
    assert [cue[:2] for cue in cues] == [(s.text, None) for s in LINES]
    for mark in ("", ":"):
        cues = read_transcript(saved(rows=[(s.speaker + mark, s.text) for s in LINES]), "news").cues
        assert [(cue.text, cue.speaker) for cue in cues] == [(s.text, s.speaker) for s in LINES]


def test_a_table_among_prose_loses_no_word():
    cues = read_transcript(saved([TEXT], [("Time", "Text"), ("0:05", "Gulls")]), "news").cues
    assert " ".join(cue.text for cue in cues) == f"{TEXT} Time Text 0:05 Gulls"


def test_tracked_changes_are_accepted():
    def run(text, tag="t"):
        return f'<w:r><w:{tag} xml:space="preserve">{escape(text)}</w:{tag}></w:r>'

    first = (
        '<w:pPr><w:tabs><w:tab w:val="left" w:pos="9"/></w:tabs><w:rPr><w:del/></w:rPr></w:pPr>'
        f"<w:moveFrom>{run('today ')}</w:moveFrom>{run('The fer')}<w:del>{run('al cat', 'delText')}</w:del>"
    )
    second = (
        f"<w:ins>{run('ry is ')}</w:ins><w:hyperlink>{run('re')}</w:hyperlink><w:r><w:noBreakHyphen/></w:r>"
        f"{run('PAGE', 'instrText')}{run('routed ')}<w:moveTo>{run('today.')}</w:moveTo>"
    )
    assert [cue.text for cue in read_transcript(saved(xml=[first, second]), "a").cues] == [
        "The ferry is re-routed today."
    ]


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in parts.items():
            archive.writestr(path, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({"xl/workbook.xml": "<a/>"}), "not a Word document"),
        (zipped({"word/document.xml": "<a/>"}), "damaged Word document"),
        (zipped({"word/document.xml": " " * (2**20 + 1)}), "limit"),
        (saved([TEXT])[:-200], "damaged Word document"),
        (saved(), "is empty"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old or password-protected"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_transcript_is_refused(data, cause, monkeypatch):
    monkeypatch.setattr(word, "MAX_XML_BYTES", 2**20)
    with pytest.raises(InputError, match=f"^news: .*{cause}"):
        read_transcript(data, "news")


def test_a_damaged_byte_gives_the_same_words_or_one_line():
    data, rng, refused = saved([TEXT]), random.Random(0), 0
    for _ in range(30):
        at = rng.randrange(4, len(data))
        try:
            assert read_transcript(data[:at] + b"\xff" + data[at + 1 :], "a").cues[0].text == TEXT
        except InputError as error:
            refused += "\n" not in str(error)
    assert refused > 15
