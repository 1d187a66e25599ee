"""Chapters as editors and other programs write them."""

import io
import json
import random
import sys
from contextlib import suppress
from fractions import Fraction

import pytest

from storyseg.errors import InputError, StorysegError
from storyseg.readers.stories import parse_stories, read_stories
from storyseg.transcript import Timecode
from storyseg.writers.formats import render

WANTED = [(0, "Ferry"), (75.4, "Moth, rare"), (3700, "Rain")]
PAL = Fraction(25)


def outline(text, fps=None):
    return [(story.start, story.title) for story in parse_stories(text, "x", fps)]


def labels(hour=0):
    return [f"{hour:02}:00:00:00", f"{hour:02}:01:15:10", f"{hour + 1:02}:01:40:00"]


def table(header, row, times, delimiter="\t"):
    rows = [row.format(time=time, title=title) for time, (_, title) in zip(times, WANTED, strict=True)]
    return "\n".join([header, *rows]).replace("|", delimiter) + "\n"


def audition(times, zero, time_format):
    header = "Name|Start|Duration|Time Format|Type|Description"
    return table(header, f"{{title}}|{{time}}|{zero}|{time_format}|Cue|", times)


def premiere(times, row="{title}|A note"):
    header = "Marker Name|Description|In|Out|Duration|Marker Type|"
    return table(header, row + "|{time}|{time}|00:00:00:00|Chapter|", times)


def event(number, start, end, *notes, reel="AX", track="V", transition="C"):
    return "\n".join(
        [f"{number:03}  {reel}  {track}  {transition}  17:00:00:00 17:00:09:00 {start} {end}", *notes]
    )


def edl(*events):
    return "TITLE: News\nFCM: NON-DROP FRAME\n\n" + "\n\n".join(events) + "\n"


def atom(start, title, more=""):
    display = f"<ChapterDisplay><ChapterString>{title}</ChapterString></ChapterDisplay>"
    return f"<ChapterAtom><ChapterTimeStart>{start}</ChapterTimeStart>{display}{more}</ChapterAtom>"


ATOMS = [
    atom("00:00:00.000000000", "Ferry"),
    atom("00:01:15.400000000", "Moth, rare"),
    atom("01:01:40", "Rain"),
]
SELF_TIMED = {
    "cue sheet": """REM DATE 2025
TITLE "News"
FILE "news.wav" WAVE
  TRACK 01 AUDIO
    TITLE Ferry
    INDEX 01 00:00:00
  TRACK 02 AUDIO
    TITLE "Moth, rare"
    PERFORMER "Odo"
    INDEX 00 01:13:00
    INDEX 01 01:15:30
  TRACK 03 AUDIO
    INDEX 01 61:40:00
    TITLE "Rain"
""",
    "ogm": "CHAPTER001=00:00:00.000\nCHAPTER001NAME=Ferry\nCHAPTER002NAME=Moth, rare\n"
    "CHAPTER002=00:01:15.400\n\nCHAPTER003=01:01:40.000\nCHAPTER003NAME=Rain\n",
    "matroska": '<?xml version="1.0"?>\n<!DOCTYPE Chapters SYSTEM "matroskachapters.dtd">\n<Chapters>'
    f"<EditionEntry>{atom('00:00:05', 'Short cut')}</EditionEntry><EditionEntry>"
    f"<EditionFlagDefault>1</EditionFlagDefault>{''.join(ATOMS)}"
    f"{atom('00:00:09', 'Off', '<ChapterFlagEnabled>0</ChapterFlagEnabled>')}</EditionEntry></Chapters>",
    "audition": audition(["0:00.000", "1:15.400", "1:01:40.000"], "0:00.000", "decimal"),
    "audition in samples": audition([0, 3619200, 177600000], 0, "48000 Hz"),
    "audition in timecode": audition(labels(), "00:00:00:00", "25 fps"),
}
NEEDS_A_RATE = {
    "premiere": premiere(labels()),
    "premiere from one hour": premiere(labels(1)),
    "premiere without names": premiere(labels(), "|{title}"),
    "resolve's list": table(
        "#|Reel|Source In|Record In|Record Out|Name|Notes",
        '1|A1|17:00:00:00|{time}|{time}|news.mov|"{title}"',
        labels(1),
        ",",
    ),
    "resolve's markers": edl(
        *(
            event(1, time, time, f"100 people |C:ResolveColorRed |M:{title} |D:1")
            for time, (_, title) in zip(labels(1), WANTED, strict=True)
        )
    ),
    "clips": edl(
        event(1, "09:58:30:00", "09:59:30:00", "* FROM CLIP NAME: Bars"),
        event(2, "10:00:00:00", "10:01:15:10", "* FROM CLIP NAME: Ferry"),
        event(3, "10:00:00:00", "10:01:12:00", "* FROM CLIP NAME: Ferry's sound", track="A"),
        event(4, "10:01:12:00", "10:40:00:00", "* FROM CLIP NAME: Moth's sound", track="A2"),
        event(5, "10:01:15:10", "10:01:15:10"),
        event(
            5,
            "10:01:15:10",
            "11:01:00:00",
            "* FROM CLIP NAME: Ferry",
            "* TO CLIP NAME: Moth, rare",
            transition="D 025",
        ),
        event(6, "11:01:00:00", "11:01:40:00", reel="BL"),
        event(
            7,
            "11:01:40:00",
            "11:02:00:00",
            "M2  AX  050.0  17:00:00:00",
            "* FROM CLIP NAME: Rain",
            track="AA",
        ),
    ),
}


@pytest.mark.parametrize("name", SELF_TIMED)
def test_a_file_with_its_own_times(name):
    assert outline(SELF_TIMED[name]) == outline(SELF_TIMED[name], Fraction(30)) == WANTED
    assert outline(f"```\n{SELF_TIMED[name]}\n```\n") == WANTED


@pytest.mark.parametrize("name", NEEDS_A_RATE)
def test_timecode_is_read_at_the_given_rate_and_never_at_a_guessed_one(name, tmp_path):
    (path := tmp_path / "markers").write_text(NEEDS_A_RATE[name], "utf-16", newline="\r\n")
    assert [(story.start, story.title) for story in read_stories(path, fps="25")] == WANTED
    with pytest.raises(InputError, match=r"frame rate.*--fps"):
        read_stories(path)


def test_a_marker_runs_to_the_next_and_a_range_to_its_end():
    for name in ("premiere", "resolve's markers"):
        assert [story.end for story in parse_stories(NEEDS_A_RATE[name], "x", PAL)] == [75.4, 3700, None]
    ranges = audition(["0:00.000", "1:15.400", "1:01:40.000"], "0:30.000", "decimal")
    assert [story.end for story in parse_stories(ranges, "x")] == [30, 105.4, 3730]


def test_a_marker_s_name_may_start_with_a_quotation_mark():
    assert outline(premiere(labels()).replace("Ferry", '"Skerne" sinks'), PAL)[0] == (0, '"Skerne" sinks')


def test_drop_frame_markers():
    text = premiere(["01;00;00;00", "01;01;00;02", "01;10;00;00"])
    found = parse_stories(text, "x", Fraction(30000, 1001))
    assert [story.start for story in found] == [0, 60.06, 599.999]  # 1,800 and 17,982 frames
    assert found.timecode == Timecode(3600, Fraction(30000, 1001), True)


def test_a_late_first_marker_counts_from_the_start_of_its_timeline():
    times = ["01:40:00:00", "01:50:00:00", "02:00:00:00"]
    assert outline(premiere(times), PAL)[0][0] == 6000  # Premiere's starts at zero
    assert outline(edl(event(1, times[0], times[1])), PAL)[0][0] == 2400


def test_nested_matroska_chapters_are_all_kept():
    inner = (
        atom("00:00:00", "Ferry")
        + atom("00:01:00", "Moth")
        + atom("00:01:30", "Slide", "<ChapterFlagHidden>1</ChapterFlagHidden>")
    )
    found = parse_stories(
        f"<Chapters><EditionEntry>{atom('00:00:00', 'News', inner)}{ATOMS[2]}</EditionEntry></Chapters>", "x"
    )
    assert render(found, "youtube") == "0:00 News: Ferry\n1:00 Moth\n1:01:40 Rain\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SELF_TIMED["cue sheet"].replace("01:15:30", "01:15:75"), "track 2"),
        (SELF_TIMED["cue sheet"].replace("  TRACK 03", 'FILE "b.wav" WAVE\n  TRACK 03'), "2 files"),
        (SELF_TIMED["ogm"].replace("CHAPTER002=00:01:15.400", ""), "chapter 2"),
        (SELF_TIMED["ogm"] * 2, "given twice"),
        (audition(["1:1.00", "9:1.00", "17:1.00"], "0:0.00", "Bars and Beats"), "line 2.*time format"),
        (premiere(labels()).replace("15:10", "15:29"), "line 3.*frame rate of 25"),
        (premiere(labels()).replace(":", ";"), "29.97 or 59.94, not 25"),
        (NEEDS_A_RATE["clips"].replace(" 11:02:00:00", ""), "lacks its timecodes"),
        ('{"chapters": [{"title": "Ferry"}]}', r"startTime.*chapters\[0\]"),
        ("Name,Start,Text\nOdo,0:01,Good evening.", "neither"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=f"^x: .*{message}"):
        outline(text, PAL)


@pytest.mark.parametrize("name", SELF_TIMED | NEEDS_A_RATE)
def test_a_damaged_file_gives_ordered_stories_or_our_own_error(name):
    text, rng, opened = (SELF_TIMED | NEEDS_A_RATE)[name], random.Random(name), 0
    for _ in range(150):
        at = rng.randrange(len(text))
        noise = rng.choice(["", "\n", "9" * 30, "-", ":", ";", '"', "\t", "٣", "0", "."])
        with suppress(StorysegError):
            result = parse_stories(
                text[:at] + noise + text[at + rng.choice([0, 1, 5, len(text)]) :], "x", PAL
            )
            starts = [story.start for story in result]
            assert starts == sorted(starts) and starts[0] >= 0
            opened += 1
    assert 0 < opened < 150


def test_standard_input_and_a_named_encoding(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("0:00 Паром\n1:00 Дождь".encode("koi8-r"))))
    assert [story.title for story in read_stories("-", encoding="koi8-r")] == ["Паром", "Дождь"]


PODCAST = {
    "version": "1.2.0",
    "author": "Ilse",
    "podcastName": "Harbour news",
    "chapters": [
        {
            "startTime": 0,
            "endTime": 50,
            "title": "Ferry",
            "img": "https://example.org/f.jpg",
            "url": "https://example.org/?a&b",
        },
        {"startTime": 20, "img": "https://example.org/map.jpg", "toc": False},
        {"startTime": 75.4, "title": "Moth", "location": {"name": "Dunlow", "geo": "geo:1,2"}},
    ],
}


def test_podcast_chapters_come_back_whole_even_through_a_result():
    result = parse_stories(json.dumps(PODCAST), "x")
    assert json.loads(render(result, "podcast")) == PODCAST
    assert json.loads(render(parse_stories(render(result, "json"), "x"), "podcast")) == PODCAST


@pytest.mark.parametrize(
    "format", ["youtube", "podlove", "vtt", "ffmetadata", "audacity", "edl", "csv", "markdown"]
)
def test_a_change_of_picture_is_no_chapter_where_that_cannot_be_said(format):
    text = render(parse_stories(json.dumps(PODCAST), "x"), format, fps=PAL)
    assert [title for _, title in outline(text)] == ["Ferry", "Moth"]


def test_podlove_keeps_links_and_pictures():
    first = parse_stories(render(parse_stories(json.dumps(PODCAST), "x"), "podlove"), "x")[0]
    assert (first.url, first.image) == ("https://example.org/?a&b", "https://example.org/f.jpg")


def test_the_words_of_an_unlisted_story_stay():
    stories = [
        {"title": word, "toc": word == "Two", "sentences": [{"text": f"{word} gulls."}]}
        for word in ("One", "Two", "Six")
    ]
    text = render(parse_stories(json.dumps({"stories": stories}), "x"), "markdown")
    assert text.endswith("## Two\n\nOne gulls. Two gulls. Six gulls.\n") and text.count("##") == 1


def test_premiere_s_frame_counts_are_not_seconds():
    text = premiere([0, 1885, 92500])
    assert outline(text, PAL) == WANTED
    with pytest.raises(InputError, match="--fps"):
        outline(text)


def test_premiere_s_header_may_be_in_any_language():
    rows = premiere(labels()).partition("\n")[2]
    assert outline("Markenname\tBeschreibung\tIn\tOut\tDauer\tMarkentyp\t\n" + rows, PAL) == WANTED


def test_locators_divide_a_clip():
    notes = [f"* LOC: {label} RED     {title}" for label, (_, title) in zip(labels(1), WANTED, strict=True)]
    assert outline(edl(event(1, "01:00:00:00", "03:00:00:00", *notes)), PAL) == WANTED
    clips = [event(1, "01:00:00:00", "01:01:00:00", notes[0]), event(2, "01:01:00:00", "01:02:00:00")]
    assert outline(edl(*clips), PAL) == [(0, ""), (60, "")]


@pytest.mark.parametrize(
    ("cuts", "starts"),
    [
        (["14:31:05:10", "14:33:05:10", "14:40:00:00"], [0, 120]),
        (["23:58:30:00", "00:00:30:00", "00:09:00:00"], [0, 120]),
        (["01:20:00:00", "01:22:00:00", "01:30:00:00"], [1200, 1320]),
    ],
)
def test_clips_at_a_time_of_day_count_from_the_first(cuts, starts):
    text = edl(event(1, *cuts[:2]), event(2, *cuts[1:]))
    assert [start for start, _ in outline(text, PAL)] == starts


@pytest.mark.parametrize("format", ["table", "csv", "markdown", "youtube", "podcast", "json", "html"])
def test_an_unlisted_entry_is_never_left_out_in_silence(format, caplog):
    chapters = [
        {"startTime": 0, "title": "Ferry", "toc": True},
        {"startTime": 30, "title": "A map", "toc": False},
    ]
    text = render(parse_stories(json.dumps({"chapters": chapters}), "x"), format)
    assert ("A map" in text) == (format in ("podcast", "json", "html"))
    assert caplog.text.count("toc: false") == ("A map" not in text)
    if format == "podcast":
        assert [chapter["toc"] for chapter in json.loads(text)["chapters"]] == [True, False]
