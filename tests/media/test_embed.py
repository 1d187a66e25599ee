import pytest
from saved_stories import AWKWARD_TITLES, SAVED, ffmpeg, ffprobe, needs_ffmpeg, timed, untimed

from storyseg.cli.main import run
from storyseg.errors import InputError, StorysegError
from storyseg.media.embed import embed
from storyseg.readers.stories import read_stories

pytestmark = needs_ffmpeg

STARTS = [2.3 * index for index in range(len(AWKWARD_TITLES))]
STORIES = timed(STARTS, 23, AWKWARD_TITLES)


def contents(path, probed):
    """Return the tags, the streams and a digest of each: audio as decoded, the others as stored."""
    streams = [stream for stream in probed["streams"] if stream["codec_type"] != "data"]
    tags = {
        (part.get("codec_name"), key.lower(), value)
        for part in [*streams, probed["format"]]
        for key, value in part.get("tags", {}).items()
        if key.lower() not in ("encoder", "duration", "compatible_brands")
    }
    maps = ["-map", "0:a", "-map", "0:v?", "-map", "0:s?", "-c:v", "copy", "-c:s", "copy"]
    digests = ffmpeg("-i", path, *maps, "-f", "streamhash", "-")
    return tags, sorted((s.get("codec_name", ""), *s["disposition"].values()) for s in streams), digests


@pytest.mark.parametrize(
    "name",
    [
        "a.mp3",
        "v3.mp3",
        "bare.mp3",
        "a.m4a",
        "a.m4b",
        "keys.m4a",
        "v.mp4",
        "v.mkv",
        "a.opus",
        "a.ogg",
        "a.flac",
    ],
)
def test_chapters_come_back_from_ffprobe_and_all_else_is_unchanged(name, media, tmp_path):
    original = media(name)
    first = embed(original, timed(range(12), 12), tmp_path / f"first-{name}")
    with pytest.raises(InputError, match="--replace"):
        embed(first, STORIES, tmp_path / name)
    copy = embed(first, STORIES, tmp_path / name, replace=True)
    probed = ffprobe(copy)
    assert tuple(chapter["tags"]["title"] for chapter in probed["chapters"]) == AWKWARD_TITLES
    assert [float(chapter["start_time"]) for chapter in probed["chapters"]] == pytest.approx(
        STARTS, abs=0.001
    )
    assert contents(copy, probed) == contents(original, ffprobe(original))
    assert sum(stream["codec_type"] == "data" for stream in probed["streams"]) <= 1
    assert [(s.title, s.start) for s in read_stories(copy)] == [(s.title, round(s.start, 3)) for s in STORIES]


@pytest.mark.parametrize("name", ["a.mp3", "a.m4a", "a.opus", "v.mkv"])
def test_more_chapters_than_one_table_holds(name, media, tmp_path):
    starts = [index * 0.07 for index in range(300)]
    chapters = ffprobe(embed(media(name), timed(starts, 23), tmp_path / name))["chapters"]
    assert [chapter["tags"]["title"] for chapter in chapters] == [f"Title {n}" for n in range(1, 301)]


def test_an_aspect_ratio_in_the_container_is_kept_or_warned_of(media, tmp_path, caplog):
    embed(media("v.mp4"), STORIES, tmp_path / "square.mp4")
    copy = embed(media("wide.mp4"), STORIES, tmp_path / "wide.mp4")
    assert ffprobe(copy)["streams"][0]["display_aspect_ratio"] == "2:1"
    assert not caplog.text
    embed(media("wide.mkv"), STORIES, tmp_path / "wide.mkv")
    assert "aspect ratio" in caplog.text


def test_an_mp3_keeps_every_byte_of_its_frames_and_audio(media, tmp_path):
    audio, lyrics = media("bare.mp3").read_bytes(), b"USLT\0\0\0\x08\0\0\0eng\0Lal"
    (original := tmp_path / "in.mp3").write_bytes(b"ID3\3\0\0\0\0\0\x20" + lyrics.ljust(32, b"\0") + audio)
    copy = embed(original, STORIES, tmp_path / "out.mp3").read_bytes()
    assert copy[10:].startswith(lyrics + b"CTOC")
    assert copy.endswith(audio)


def test_an_id3_tag_too_old_for_chapters_is_rewritten(media, tmp_path):
    audio = media("bare.mp3").read_bytes()
    (original := tmp_path / "in.mp3").write_bytes(b"ID3\2\0\0\0\0\0\x0aTT2\0\0\4\0Old" + audio)
    probed = ffprobe(copy := embed(original, STORIES, tmp_path / "out.mp3"))
    assert (probed["format"]["tags"]["title"], len(probed["chapters"])) == ("Old", len(STORIES))
    assert copy.read_bytes().endswith(audio)


@pytest.mark.parametrize(
    ("name", "stories", "output", "message"),
    [
        ("a.mp3", STORIES, "out.m4a", "end its name in .mp3"),
        ("a.wav", STORIES, "out.wav", "chapters go into"),
        ("a.mp3", untimed(), "out.mp3", "--audio"),
        ("a.m4a", SAVED, "out.m4a", "another recording"),
    ],
)
def test_a_refusal_leaves_no_file(name, stories, output, message, media, tmp_path):
    with pytest.raises(StorysegError, match=message):
        embed(media(name), stories, tmp_path / output)
    assert not list(tmp_path.iterdir())


def test_the_command(media, tmp_path, capsys):
    (typed := tmp_path / "description.txt").write_text("0:00 Start\n0:12 End\n")
    (broken := tmp_path / "broken.m4a").write_bytes(media("a.m4a").read_bytes()[:2000])
    copy = tmp_path / "a: 100%.m4b"
    assert run(["embed", str(media("a.m4a")), str(typed), "-o", str(copy)]) == 0
    assert [(story.title, story.end) for story in read_stories(copy)] == [("Start", 12), ("End", 24)]
    assert run(["embed", str(copy), str(typed), "-o", str(copy), "--replace"]) == 1
    assert run(["embed", str(broken), str(typed), "-o", str(copy)]) == 1
    assert run(["convert", str(media("a.m4a"))]) == 1
    _, overwrite, unreadable, unchaptered = capsys.readouterr().err.splitlines()
    assert "is an input" in overwrite
    assert "cannot be decoded as audio" in unreadable
    assert "has no chapters" in unchaptered
