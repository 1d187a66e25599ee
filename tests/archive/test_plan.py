from pathlib import Path

import pytest

from storyseg.archive.plan import plan


@pytest.fixture
def planned(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(files, inputs=None, output="out"):
        for name in files.split():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text("words")
        tasks = plan([Path(name) for name in (inputs or files).split()], Path(output), ".json").tasks
        return {task.output: " ".join(filter(None, task[:2])) for task in tasks}

    return make


def test_a_tree_is_mirrored_without_what_is_not_an_input(planned):
    files = "in/a.srt in/x/y/b.TXT in/cover.jpg in/.hidden.srt in/.git/c.txt in/a.info.json in/out/old.txt"
    assert planned(files, "in", "in/out") == {
        "in/out/a.json": "in/a.srt",
        "in/out/x/y/b.json": "in/x/y/b.TXT",
    }


def test_a_recording_goes_with_the_transcript_of_its_stem(planned):
    assert planned("in/a.mp3 in/a.srt in/b.mp4 in/b.en-GB.vtt in/c.wav in/c.2.srt in/d/a.txt", "in") == {
        "out/a.json": "in/a.srt in/a.mp3",
        "out/b.en-GB.json": "in/b.en-GB.vtt in/b.mp4",
        "out/c.2.json": "in/c.2.srt",
        "out/c.json": "in/c.wav",
        "out/d/a.json": "in/d/a.txt",
    }


def test_two_inputs_never_share_an_output(planned):
    files = "mon/news.srt tue/news.srt mon/NEWS.vtt x/mon/news.srt mon/news.srt.txt"
    outputs = planned(files)
    assert sorted(outputs.values()) == sorted(files.split())
    assert len({name.lower() for name in outputs}) == 5
    assert all(name.lower().startswith("out/news.") for name in outputs)
    assert planned(" ".join(reversed(files.split()))) == outputs


def test_an_output_is_never_an_input(planned):
    assert planned("in/a.json in/b.srt", "in", "in") == {
        "in/a.json.json": "in/a.json",
        "in/b.json": "in/b.srt",
    }


def test_several_folders_keep_their_names_and_are_walked_once(planned):
    outputs = planned("y/mon/a.srt y/tue/a.srt y/tue/late/b.srt", "y/mon y/tue/late y/tue y/mon")
    assert sorted(outputs) == ["out/mon/a.json", "out/tue/a.json", "out/tue/late/b.json"]


def test_a_loop_of_links_ends_and_a_file_named_twice_is_one_task(planned):
    planned("in/a.srt")
    Path("in/loop").symlink_to(".")
    assert list(planned("in/a.srt", "in in/a.srt in/loop/a.srt")) == ["out/a.json"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("tape1.json", '{"title": "Tape 1", "description": "The evening news.", "duration": 1800}'),
        ("tape1.mp3.json", '{"format": {"bit_rate": "128000"}}'),
        ("tape1.xml", '<?xml version="1.0"?><record><title>Tape 1</title></record>'),
    ],
)
def test_metadata_does_not_stand_in_for_its_recording(planned, name, content):
    planned("in/tape1.mp3")
    Path("in", name).write_text(content)
    assert planned("in/tape1.mp3", "in") == {"out/tape1.json": "in/tape1.mp3"}


def test_a_file_that_only_begins_like_a_read_me_is_an_input(planned):
    assert list(
        planned("in/ReadMe.txt in/LICENSE.txt in/licence-fee-debate.txt in/readme-ep-12.txt", "in")
    ) == [
        "out/licence-fee-debate.json",
        "out/readme-ep-12.json",
    ]
