"""A saved result that is segmented again loses nothing: neither what was heard nor what a person set."""

import json
import random
from dataclasses import replace
from itertools import chain
from pathlib import Path

import pytest
from archive_samples import CueWordModel, invent, prose, srt
from saved_stories import SAVED

import storyseg
from storyseg import Cue, Transcript
from storyseg.cli.main import run
from storyseg.errors import LimitError
from storyseg.outputs import Outputs
from storyseg.transcript import Opening

FILE = Path("saved.json")


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def meeting(seed):
    """Timed words without punctuation, with pauses, nameless turns and a captioner's mark."""
    draw, clock, cues = random.Random(seed), 0.0, []
    for word in " ".join(chain(*invent(seed, 6))).lower().replace(".", "").split():
        clock += draw.choice([0, 0, 0, 0.3, 1.7])
        opens = draw.choices(list(Opening), [200, 0, 8, 1])[0]
        cues.append(Cue(word, round(clock, 2), round(clock := clock + 0.3, 2), None, opens))
    return Transcript(tuple(cues), speech_times=True)


def save(result, change=lambda stories: None, **header):
    data = result.to_dict() | header
    change(data["stories"])
    FILE.write_text(json.dumps(data, indent=2))


def merge_first_two(stories):
    stories[0]["sentences"] += stories.pop(1)["sentences"]


@pytest.mark.parametrize("seed", range(4))
def test_the_json_keeps_everything_and_gives_the_same_stories_again(seed):
    first = storyseg.segment(meeting(seed))
    assert all(len({sentence[field] for sentence in first.document}) > 1 for field in (5, 6, 7))
    FILE.write_text(storyseg.convert(first, format="json"))
    assert storyseg.read_stories(FILE) == first
    assert storyseg.segment(FILE).stories == first.stories


def test_spans_survive_saving_and_a_new_division():
    text = prose(1).replace(". ", ".\r\n\r\n")
    save(storyseg.segment(text=text))
    for story in storyseg.segment(FILE, stories=9):
        assert text[slice(*story.span)].split() == story.text.split()


@pytest.mark.parametrize(
    ("change", "edited"),
    [
        (lambda stories: None, [[], [], [], []]),
        (lambda stories: stories[1].update(title="Mine"), [[], ["title"], [], []]),
        (
            lambda stories: stories[2].update(kind="teaser", summary="Mine."),
            [[], [], ["kind", "summary"], []],
        ),
        (lambda stories: stories[3].update(edited=["start"]), [[], [], [], ["start"]]),
        (lambda stories: stories[0].update(keywords=["mine"]), [["keywords"], [], [], []]),
        (lambda stories: stories[0]["sentences"][3].update(text="Mine."), [["text"], [], [], []]),
        (lambda stories: stories[0]["sentences"][3].update(speaker="Zed"), [["text"], [], [], []]),
        (lambda stories: stories.pop(1), [["end", "kind", "start", "title"]] * 3),
        (merge_first_two, [["end"], [], []]),
        (lambda s: s[1]["sentences"].insert(0, s[0]["sentences"].pop()), [["end"], ["start"], [], []]),
        (
            lambda s: s.append({"title": "Next", "sentences": [s[3]["sentences"].pop()]}),
            [[], [], [], ["end"], ["end", "kind", "start", "title"]],
        ),
    ],
)
def test_a_change_made_in_a_text_editor_is_known(change, edited):
    save(storyseg.segment(text=prose(0), stories=4), change)
    for _ in range(2):  # and still known once storyseg has written the file again
        result = storyseg.read_stories(FILE)
        assert [sorted(story.edited) for story in result] == edited
        assert result.edited == any(edited)
        FILE.write_text(storyseg.convert(result, format="json"))


@pytest.mark.parametrize("options", [{}, {"detail": 3}, {"stories": 7}, {"model": "dp"}, {"titles": "none"}])
def test_corrected_stories_stay_while_the_others_are_found_afresh(options):
    def correct(stories):
        merge_first_two(stories)
        stories[2].update(title="Mine", kind="teaser")

    save(storyseg.segment(text=prose(0, 6), stories=6), correct)
    saved, again = storyseg.read_stories(FILE), storyseg.segment(FILE, **options)
    kept = [story for story in again if story.edited]
    assert [story.text for story in kept] == [saved[0].text, saved[2].text]
    assert (kept[1].title, kept[1].kind, again.edited) == ("Mine", "teaser", True)
    assert len(again) == options.get("stories", len(again))


def test_a_change_made_in_python_or_a_link_added_by_a_script_stays():
    first = storyseg.segment(text=prose(0), stories=4)
    changed = replace(first, stories=(replace(first[0], title="Mine"), *first[1:]))
    save(changed, lambda stories: stories[3].update(url="https://example.org/", toc=False))
    again = storyseg.segment(FILE, detail=0.1)
    assert (again[0].title, again[-1].url, again[-1].toc) == ("Mine", "https://example.org/", False)


def test_a_link_is_not_taken_for_approval_of_every_story():
    save(storyseg.segment(text=prose(0), stories=4), lambda stories: stories[3].update(url="https://a.org/"))
    save(storyseg.segment(FILE))
    assert not storyseg.read_stories(FILE).edited


def test_times_follow_the_sentences_that_were_moved_unless_they_were_set_too():
    def correct(stories):
        merge_first_two(stories)
        stories[1]["sentences"].insert(0, stories[0]["sentences"].pop())
        stories[2]["start"] = 95.5

    save(storyseg.segment(text=srt(chain(*invent(0))), model=CueWordModel()), correct)  # 32 s per story
    for result in (storyseg.read_stories(FILE), storyseg.segment(FILE)):
        assert [(story.start, story.end) for story in result] == [(0, 60), (60, 96), (95.5, 128)]


def test_a_result_without_checksums_is_known_to_be_edited_by_its_record(caplog):
    Outputs().write(FILE, SAVED.read_text("utf-8").replace('"edited": true', '"edited": false'))
    assert not storyseg.segment(FILE).edited and "found afresh" in caplog.text
    FILE.write_text(FILE.read_text("utf-8").replace("Frost overnight", "Mine"), "utf-8")
    assert storyseg.segment(FILE)[-1].title == "Mine"
    assert json.loads(storyseg.convert(FILE, format="json"))["edited"]


def test_a_limit_that_would_undo_a_correction_is_refused_unless_edits_are_discarded():
    save(storyseg.segment(text=prose(0), stories=4), lambda stories: stories[1].update(title="Mine"))
    with pytest.raises(LimitError, match="--discard-edits"):
        storyseg.segment(FILE, stories=1)
    afresh = storyseg.segment(FILE, stories=1, discard_edits=True)
    assert (len(afresh), afresh.edited) == (1, False)


def test_a_corrected_result_that_does_not_say_which_fields_keeps_them_all(capsys):
    assert run(["segment", str(SAVED), "-o", "again.json"]) == 0
    assert "3 corrected stories stay" in capsys.readouterr().err
    old, new = storyseg.read_stories(SAVED), storyseg.read_stories("again.json")
    assert [(s.title, s.kind, s.start, s.end, s.text) for s in new] == [
        (s.title, s.kind, s.start, s.end, s.text) for s in old
    ]
    assert (new.media, new.timecode) == (old.media, old.timecode)
