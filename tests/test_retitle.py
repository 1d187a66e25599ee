"""`storyseg title` moves no boundary, and loses nothing that a person typed."""

import json
import random
import shutil
from dataclasses import replace
from itertools import chain
from pathlib import Path

import pytest
from archive_samples import CueWordModel, invent, srt
from saved_stories import SAVED

import storyseg
from storyseg import Result, Sentence, Story
from storyseg.cli.main import run
from storyseg.outputs import Origin, Outputs
from storyseg.story import AgendaItem
from storyseg.titles.titler import TITLERS, Heading

FILE = Path("saved.json")


class Counting:
    """Names each story by its number of sentences."""

    made = 0

    def __init__(self, *settings):
        Counting.made += 1

    def headings(self, stories):
        sizes = [len(story.sentences) for story in stories]
        return [Heading(f"New {size}", ("new",), f"Written {size}.") for size in sizes]


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def first():
    """Four stories of eight sentences."""
    return storyseg.segment(text=srt(chain(*invent(0))), model=CueWordModel(), summaries=True)


def save(result, change=lambda stories: None, path=FILE, **header):
    data = result.to_dict() | header
    change(data["stories"])
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(data))
    return data


def again(stories=FILE, **options):
    """Name the stories again, and return them as the saved file gives them back."""
    Path("again.json").write_text(
        storyseg.convert(storyseg.title(stories, titles=Counting(), **options), format="json")
    )
    return storyseg.read_stories("again.json")


def titles(result):
    return [story.title for story in result]


def move_a_sentence(stories):
    stories[1]["sentences"].insert(0, stories[0]["sentences"].pop())


def as_first_release(stories):
    for story in stories:
        for key in story.keys() - {"title", "keywords", "start", "end", "confidence", "kind", "sentences"}:
            del story[key]


def test_nothing_changes_but_titles_and_keywords(first):
    def annotate(stories):
        stories[2].update(url="https://example.org/", toc=False, rights={"cleared": True})

    before = save(first, annotate, media="show.mp3", desk="night")
    after = again().to_dict()
    assert [story["title"] for story in after["stories"]] == ["New 8"] * 4
    for story in chain(before["stories"], after["stories"]):
        del story["title"], story["keywords"], story["checksum"]
    assert after == before


@pytest.mark.parametrize("seed", range(12))
def test_whatever_was_typed_in_an_editor_stays_through_any_number_of_runs(first, seed):
    draw = random.Random(seed)
    values = {"title": "Mine", "summary": "My words.", "keywords": ["bridge"], "kind": "teaser"}
    typed = [{name: values[name] for name in values if draw.random() < 0.4} for _ in first]

    def correct(stories):
        move_a_sentence(stories)
        for story, fields in zip(stories, typed, strict=True):
            story.update(fields)

    save(first, correct)
    for path in (FILE, "again.json"):
        stories = again(path, summaries=True).to_dict()["stories"]
        for story, fields, size in zip(stories, typed, (7, 9, 8, 8), strict=True):
            made = {
                "title": f"New {size}",
                "summary": f"Written {size}.",
                "keywords": ["new"],
                "kind": "story",
            }
            assert {name: story[name] for name in made} == made | fields
        assert [story["start"] for story in stories] == [0, 28, 64, 96]


def test_a_summary_does_not_outlive_its_boundaries(first):
    save(first, move_a_sentence)
    expected = [None, None, first[2].summary, first[3].summary]
    assert all(story.summary for story in first)
    assert [story.summary for story in storyseg.read_stories(FILE)] == expected
    assert [story.summary for story in again()] == expected


@pytest.mark.parametrize("typed", [None, "Mine."])
def test_a_summary_does_not_outlive_a_corrected_sentence_unless_it_was_typed(tmp_path, typed):
    texts = ["The mayor has been questioned.", "Ann Lee took the money.", "The council meets on Friday."]
    story = Story("Mayor", sentences=tuple(map(Sentence, texts)))
    saved = storyseg.title(storyseg.Result((story,)), summaries=True, discard_edits=True).to_dict()
    assert "Ann Lee" in saved["stories"][0]["summary"]
    saved["stories"][0]["sentences"][1]["text"] = "Someone took the money."
    saved["stories"][0].update({"summary": typed} if typed else {})
    (tmp_path / "struck.json").write_text(json.dumps(saved))
    assert storyseg.read_stories(tmp_path / "struck.json")[0].summary == typed


def test_an_extract_outlives_a_speakers_new_name(tmp_path):
    story = Story("Mayor", sentences=(Sentence("The mayor has been questioned.", speaker="SPEAKER_00"),))
    saved = storyseg.title(storyseg.Result((story,)), summaries=True).to_dict()
    (tmp_path / "named.json").write_text(json.dumps(saved).replace("SPEAKER_00", "Anna"))
    assert storyseg.read_stories(tmp_path / "named.json")[0].summary == "The mayor has been questioned."


def test_an_emptied_title_is_filled_and_a_removed_summary_is_not(first):
    save(first, lambda stories: stories[0].update(title=" ", summary=None))
    story = again(summaries=True)[0]
    assert (story.title, story.summary) == ("New 8", None)


def test_edits_can_be_discarded_but_never_a_boundary_or_kind(first):
    save(first, lambda s: (move_a_sentence(s), s[1].update(title="Mine", kind="other", summary="Mine.")))
    story = again(discard_edits=True)[1]
    assert (story.title, story.kind, story.summary) == ("New 9", "other", "Mine.")
    assert story.edited == {"start", "kind", "summary"}


def test_titles_that_were_set_in_python_stay(first):
    by_hand = Story("By hand", 200.0, 204.0, (Sentence("More words here.", 200.0, 204.0),))
    result = replace(first, stories=(replace(first[0], title="Mine"), *first[1:], by_hand))
    assert titles(again(result)) == titles(again("again.json")) == ["Mine", *["New 8"] * 3, "By hand"]


def test_an_agendas_titles_stay(first):
    save(replace(first, agenda=(AgendaItem(first[1].title, True),)))
    assert titles(again()) == ["New 8", first[1].title, "New 8", "New 8"]


def test_chapter_titles_stay_when_words_are_added_to_them():
    Path("chapters.txt").write_text("0:00 Ferry\n0:30 Rain\n")
    words = {"text": "Some words.", "start": 31, "end": 33}
    save(storyseg.read_stories("chapters.txt"), lambda stories: stories[1]["sentences"].append(words))
    assert titles(again()) == ["Ferry", "Rain"]


def test_a_result_that_records_no_edits_keeps_its_titles_and_says_so(first, caplog):
    save(first, lambda stories: (as_first_release(stories), stories[3].update(title="")), language=None)
    assert run(["convert", str(FILE), "-o", "converted.json"]) == 0
    for path in (FILE, "again.json", "converted.json"):
        assert titles(again(path)) == [*titles(first)[:3], "New 8"]
    assert "3 of 4 stay: --discard-edits" in caplog.text
    assert titles(again(discard_edits=True)) == ["New 8"] * 4


def test_checksums_that_the_second_release_added_to_such_a_result_prove_nothing(first):
    save(first, language=None)
    assert titles(again()) == titles(first)
    again(discard_edits=True)
    assert not any(story.title for story in storyseg.title("again.json", titles="none"))


def test_an_archives_record_vouches_for_a_result_of_the_first_release(first):
    text = json.dumps(save(first, as_first_release, Path("draft.json"), language=None))
    Outputs().write(FILE, text, Origin("show.srt", "content", "recipe"))
    assert titles(again()) == ["New 8"] * 4
    FILE.write_text(text.replace(f'"title": "{first[0].title}"', '"title": "Mine"'))
    assert titles(again()) == ["Mine", *titles(first)[1:]]


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_a_story_that_an_earlier_review_page_added_is_named_unless_it_was_given_a_title(first, release):
    def split(stories):
        for at, title in ((1, None), (0, "The")):
            rest, stories[at]["sentences"] = stories[at]["sentences"][5:], stories[at]["sentences"][:5]
            opening = " ".join(rest[0]["text"].split()[:7])[:48].rstrip()
            stories[at].update(edited=["end"], end=rest[0]["start"])
            added = {"title": title or opening, "keywords": [], "confidence": None, "sentences": rest}
            stories.insert(at + 1, added | {"edited": ["start", "end"]})
        if release == "0.1.0":
            as_first_release(stories)

    save(first, split, edited=True, language=None if release == "0.1.0" else "en")
    old = titles(first) if release == "0.1.0" else ["New 5", "New 5", "New 8", "New 8"]
    assert titles(again()) == [old[0], "The", old[1], "New 3", old[2], old[3]]


def test_a_folder_is_mirrored_with_one_titler_and_past_a_bad_file(first, monkeypatch, capsys):
    monkeypatch.setitem(TITLERS, "quick", Counting)
    monkeypatch.setattr(Counting, "made", 0)
    for name in ("a.json", "deep/z.edited.json"):
        save(first, path=Path("all", name))
    Path("all/bad.json").write_text("{")
    for _ in range(2):  # the second run finds the first one's output inside its input
        assert run(["title", "all", "--output-dir", "all/new"]) == 1
        (line,) = capsys.readouterr().err.splitlines()
        assert "bad.json" in line
    assert Counting.made == 2
    written = sorted(Path("all/new").rglob("*.json"))
    assert written == [Path("all/new/a.json"), Path("all/new/deep/z.edited.json")]
    assert titles(storyseg.read_stories(written[1])) == ["New 8"] * 4
    assert run(["title", "all/a.json", "all/bad.json", "all/deep", "--format", "csv"]) == 1
    assert capsys.readouterr().out.count("New 8") == 8


def test_a_folder_shows_progress_on_a_terminal(first, monkeypatch, capsys):
    for name in ("a.json", "b.json"):
        save(first, path=Path("all", name))
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    assert run(["title", "all", "--output-dir", "new"]) == 0
    assert "Results" in capsys.readouterr().err


def test_the_output_is_json_unless_a_suffix_or_format_says_otherwise(first, capsys):
    save(first)
    assert run(["title", str(FILE)]) == 0
    assert json.loads(capsys.readouterr().out)["count"] == 4
    assert run(["title", str(FILE), "-o", "new.youtube.txt"]) == 0
    assert Path("new.youtube.txt").read_text().startswith("0:00 ")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.json -o a.json --force", "is an input"),
        ("a.json --output-dir . --force", "is an input"),
        ("a.json -o chapters.txt --format json", "no record of writing it"),
        ("chapters.txt", "chapters without their words"),
        ("a.json --titles fancy", "not a way to make titles"),
        ("a.json a.json", "holds one programme"),
        ("a.json -o b.json --output-dir out", "not both"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(arguments, message, capsys):
    shutil.copy(SAVED, "a.json")
    Path("chapters.txt").write_text("0:00 Ferry\n0:30 Rain\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert run(["title", *arguments.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("text", ["", " ", "a\nb\t c", "  Two  spaces.  ", "...", "\ud800", "字"])
def test_a_sentence_that_was_emptied_or_oddly_spaced_is_no_fault(text):
    stories = [[text], ["The ferry is back in service today.", text], [text, text, "The end."]]
    result = Result(tuple(Story("", sentences=tuple(map(Sentence, texts))) for texts in stories))
    named = storyseg.title(result, summaries=True)
    assert "ferry" in named[1].title.lower() and "ferry" in named[1].summary
    assert [story.sentences.texts for story in named] == stories
