import random
from contextlib import suppress
from fractions import Fraction

import pytest
from saved_stories import AWKWARD_TITLES, SAVED, awkward

from storyseg.errors import InputError, StorysegError
from storyseg.readers.stories import parse_stories, read_stories
from storyseg.writers.formats import FORMATS, render

# How closely each format keeps a start, in seconds.
PRECISION = dict.fromkeys(FORMATS.keys() - {"table"}, 0.0005) | {
    "youtube": 1,
    "markdown": 1,
    "notes": 1,
    "edl": 0.02,
}
READABLE = sorted(PRECISION)


def outline(text):
    return [(story.start, story.title) for story in parse_stories(text, "x") if story.toc]


@pytest.mark.parametrize("format", READABLE)
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_what_is_written_is_read_back_by_content(format, encoding, newline, tmp_path):
    path = tmp_path / "chapters.bin"
    path.write_text(render(awkward(), format, fps=Fraction(25)).replace("\r", ""), encoding, newline=newline)
    found = read_stories(path)
    assert tuple(story.title for story in found) == AWKWARD_TITLES
    assert [s.start for s in found] == pytest.approx([s.start for s in awkward()], abs=PRECISION[format])


@pytest.mark.parametrize("format", ["json", "html", "csv", "vtt", "ffmetadata", "edl", "markdown"])
def test_kinds_and_the_last_end_come_back(format):
    found = parse_stories(render(read_stories(SAVED), format), "x")
    assert [story.kind for story in found] == ["story", "teaser", "story"]
    assert found[-1].end == pytest.approx(90, abs=0.02)


def test_an_edl_keeps_its_timecode():
    saved = read_stories(SAVED)
    assert parse_stories(render(saved, "edl"), "x").timecode == saved.timecode


@pytest.mark.parametrize(
    "line",
    [
        "{time} {title}",
        "{time}{title}",
        "{time} - {title}",
        "{time}: {title}",
        "{time}\t{title}",
        "  ({time}) {title}",
        "[{time}] – {title}",
        "• {time} | {title}",
        "⌨️ ({time}) {title}",
        "2. {time} {title}",
        "- **{time}** {title}",
        "* [{time}](https://example.org/watch?t=1) {title}",
        "{title} {time}",
        "{title} - {time}",
        "{title}: {time}",
        "3) {title} ({time})",
    ],
)
def test_chapters_as_people_type_them(line):
    chapters = [("00:00", "Intro"), ("4:05", "Top 10 at 9:30 tonight"), ("1:02:03", "Q&A")]
    listing = "\n".join(line.format(time=time, title=title) for time, title in chapters)
    text = f"Every Friday at 19:30\n20:00 is when doors open\n\nChapters:\n{listing}\n\nhttps://example.org:8080\n"
    assert outline(text) == [(0, "Intro"), (245, "Top 10 at 9:30 tonight"), (3723, "Q&A")]


@pytest.mark.parametrize(
    "text",
    [
        "0:00-1:00 One\n1:15 - 2:00 Two",
        "0:00 One\nTwo 1:15",
        "00:00:00.000 One\n00:01:15.000 Two",
        "0,000000\t0,000000\tOne\n\\\t100\t200\n75,000000\t75,000000\tTwo",
        "My show;;\n;;\nTitle;Start;Notes\nTwo;75,0;\n;;\nOne;0:00;x",
        ";FFMETADATA1\ntitle=Show\n[CHAPTER]\nSTART=0\ntitle=One\n#c\n[CHAPTER]\nSTART=75000000000\nTITLE=Two",
        '{"chapters": [{"startTime": 0, "title": "One"}, {"startTime": 9, "toc": false},'
        '{"startTime": 75, "title": "Two"}]}',
        '<psc:chapters><psc:chapter start="0" title="One"/>'
        '<psc:chapter start="1:15" title="Two"/></psc:chapters>',
        "WEBVTT\n\nNOTE by hand\n\n00:00.000 --> 01:15.000\nOne\n\n\n"
        "01:15.000 --> 02:00.000 align:start\nTwo",
    ],
)
def test_other_programs_chapters(text):
    assert outline(text) == [(0, "One"), (75, "Two")]


@pytest.mark.parametrize("joint", [" / ", " | ", ", ", "; ", " - ", " • "])
@pytest.mark.parametrize("form", ["{} {}", "({}) {}", "{} - {}"])
def test_chapters_typed_on_one_line(joint, form):
    first, second, third = (
        form.format(*pair) for pair in (("0:00", "One"), ("1:15", "Two"), ("2:00", "Six"))
    )
    for text in (
        f"{first}{joint}{second}\n{third}",
        f"{first}\n{second}{joint}{third}",
        f"{first} {second} {third}",
    ):
        assert outline(text) == [(0, "One"), (75, "Two"), (120, "Six")]


@pytest.mark.parametrize(
    "title",
    ["The 7:15 Ferry", "Sermon / 1:16 Luke", "Song (7:30)", "Psalm 7:15 read aloud", 'Mark "7:15" Today'],
)
def test_a_time_that_is_part_of_a_title_stays_there(title):
    assert outline(f"0:00 One\n5:00 {title}\n9:00 Six")[1:] == [(300, title), (540, "Six")]


def test_a_chapter_with_no_end_runs_to_the_next():
    assert [story.end for story in parse_stories("0:00 A\n0:30 B", "x")] == [30, None]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("0:00 A\nPart two 1:00 B\n2:00 C", "line 2: has a time, but"),
        ("Doors open at 19:30", "neither"),
        ("Just some words.", "neither"),
        ("1\n00:00:01,000 --> 00:00:02,000\nA caption", "neither"),
        ("0:00\nA pasted transcript\n0:04\ngoes on", "neither"),
        (render(awkward(), "table"), "neither"),
        ("0:00 A\n5:00 B\n3:00 C", "line 3: its time is before that of line 2"),
        ("0:00 A\n1:00 B 2:00 C\n3:00 D", "line 2: seems to hold two"),
        ("A 0:00\nB 1:00 / C 2:00\nD 3:00", "line 2: seems to hold two"),
        ("0:00 A\n1:75 B", "line 2"),
        ("0:00 A\n1:00\n2:00 C", "line 2: has a time and no title"),
        ("WEBVTT\n\n00:00.000 --> 00:10.000\nA\n\n00:10.0", "cue 2"),
        ("WEBVTT\n", "has no chapters"),
        ("0\t1\tA\nB", "line 2"),
        ("source,start,title\na,0,A\nb,0,B", "catalogue of 2 programmes"),
        ('start,title\n"1,234",A', "thousands or decimals"),
        ("start,title\n0,A, and B", "more cells"),
        ("start,title\n,A", "no start time"),
        (";FFMETADATA1\n[CHAPTER]\ntitle=A", "chapter 1"),
        ("001  AX V C  01:00:00:00 01:00:05:00 01:00:00:00 01:00:05:00", "frame rate"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=f"^x: .*{message}"):
        parse_stories(text, "x")


@pytest.mark.parametrize("format", sorted(set(READABLE) - {"html"}))
def test_a_damaged_file_gives_stories_or_our_own_error(format):
    text, rng, opened = render(read_stories(SAVED), format), random.Random(format), 0
    for _ in range(200):
        at = rng.randrange(len(text))
        noise = rng.choice(["", "\n", "9" * 30, "-", ":", '"', "\\", "\0", "null", "[]", "٣", "0", "/"])
        damaged = text[:at] + noise + text[at + rng.choice([0, 1, 5, len(text)]) :]
        with suppress(StorysegError):
            result = parse_stories(damaged, "x")
            opened += 1
            for other in sorted(FORMATS.keys() - {"html"}):
                render(result, other, fps=Fraction(25))
    assert 0 < opened < 200


def test_captions_are_not_taken_for_chapters():
    cues = [f"00:{2 * at:02}.000 --> 00:{2 * at + 2:02}.000\nLine {at}\n" for at in range(20)]
    with pytest.raises(InputError, match="captions, not chapters"):
        outline("WEBVTT\n\n" + "\n".join(cues))
    assert len(outline("WEBVTT\n\n" + "\n".join(f"story-{at}\n{cue}" for at, cue in enumerate(cues)))) == 20


@pytest.mark.parametrize("form", ["{0}:00 {2}\n", "WEBVTT\n\n{0:02}:00.000 --> {1:02}:00.000\n{2}\n\n"])
def test_a_transcript_in_long_turns_is_not_taken_for_chapters(form):
    def listing(words):
        return "".join(form.format(minute, minute + 1, words) for minute in range(3))

    with pytest.raises(InputError, match="a transcript, not chapters"):
        outline(listing("The ferry is late again. " * 30))
    assert len(outline(listing("The ferry is late again. " * 4))) == 3


def test_an_edl_with_no_break_spaces_keeps_its_titles():
    edl = render(read_stories(SAVED), "edl")
    assert outline(edl.replace("* FROM CLIP NAME: ", "*\xa0FROM\xa0CLIP\xa0NAME:\xa0")) == outline(edl)
