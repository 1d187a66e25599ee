from dataclasses import replace

import pytest
from saved_stories import AWKWARD_TITLES, SAVED, ffmpeg, ffprobe, needs_ffmpeg, timed, untimed

from storyseg.cli.main import run
from storyseg.errors import InputError, StorysegError
from storyseg.media.embed import embed
from storyseg.media.split import split
from storyseg.readers.stories import read_stories
from storyseg.story import Result, Story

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


@pytest.mark.parametrize("name", ["wide.mp4", "wide.mkv", "wide-hevc.mkv", "wide-vp8.mkv"])
def test_an_aspect_ratio_that_only_the_container_states_is_kept(name, media, tmp_path):
    def frames(path):
        return ffmpeg("-i", path, "-map", "0:v", "-f", "rawvideo", "-")

    copy = embed(media(name), STORIES, tmp_path / name)
    for path in (copy, *split(media(name), timed([0, 10], 24), tmp_path)):
        assert ffprobe(path)["streams"][0]["display_aspect_ratio"] == "2:1"
    assert frames(copy) == frames(media(name))


def test_an_mp3_keeps_every_byte_of_its_frames_and_audio(media, tmp_path):
    audio, lyrics = media("bare.mp3").read_bytes(), b"USLT\0\0\0\x08\0\0\0eng\0Lal"
    (original := tmp_path / "in.mp3").write_bytes(b"ID3\3\0\0\0\0\0\x20" + lyrics.ljust(32, b"\0") + audio)
    copy = embed(original, STORIES, tmp_path / "out.mp3").read_bytes()
    assert copy[10:].startswith(lyrics + b"CTOC")
    assert copy.endswith(audio)


def test_a_flac_file_keeps_repeated_tags_other_blocks_and_its_audio(media, tmp_path):
    tags = ["-metadata", "ARTIST=One", "-metadata", "ARTISX=Two"]
    data = ffmpeg("-i", media("a.wav"), "-map_metadata", "-1", *tags, "-f", "flac", "-")
    foreign = b"\2\0\0\x08riffbext"  # an application's block, after the stream's own
    (original := tmp_path / "in.flac").write_bytes(
        data[:42] + foreign + data[42:].replace(b"ARTISX", b"ARTIST")
    )
    copy = embed(original, STORIES, tmp_path / "out.flac").read_bytes()
    assert copy.startswith(data[:42] + foreign)
    assert b"ARTIST=One\x0a\0\0\0ARTIST=Two" in copy
    assert copy.endswith(data[data.index(b"\xff\xf8", 42) :])


@pytest.mark.parametrize("name", ["a.mp3", "a.flac", "a.opus", "v.mkv"])
def test_a_recording_that_is_cut_short_says_so(name, media, tmp_path, caplog):
    whole = media(name).read_bytes()
    for size in (len(whole), len(whole) * 3 // 4):
        (tmp_path / name).write_bytes(whole[:size])
        embed(tmp_path / name, timed([0, 10], 24), tmp_path / f"copy-{name}")
        assert ("is cut short" in caplog.text) == (size < len(whole))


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


@pytest.mark.parametrize(
    ("count", "title", "listed"), [(255, "é" * 127, 255), (256, "Short", None), (2, "é" * 128, None)]
)
def test_the_nero_list_is_whole_or_absent(count, title, listed, media, tmp_path, caplog):
    stories = timed([index * 0.07 for index in range(count)], 23, [title] * count)
    data = embed(media("a.m4a"), stories, tmp_path / "a.m4a").read_bytes()
    assert (data.partition(b"chpl")[2][8] if b"chpl" in data else None) == listed
    assert ("only QuickTime chapters" in caplog.text) == (listed is None)
    assert [chapter["tags"]["title"] for chapter in ffprobe(tmp_path / "a.m4a")["chapters"]] == [
        title
    ] * count


@pytest.mark.parametrize("name", ["a.mp3", "v3.mp3", "v.mkv", "a.opus", "a.flac"])
def test_links_stay_with_their_chapters(name, media, tmp_path):
    urls = [None, "https://example.org/?a=1&b=" + "x" * 200, "https://example.org/%C3%A9"]
    stories = [replace(story, url=url, image="p.png") for story, url in zip(STORIES[4::2], urls, strict=True)]
    stories[1] = replace(stories[1], title="Long " * 40 + "title")
    copy = embed(media(name), Result(tuple(stories)), tmp_path / name)
    assert [chapter["tags"]["title"] for chapter in ffprobe(copy)["chapters"]] == [s.title for s in stories]
    assert [story.url for story in read_stories(copy)] == urls
    assert read_stories(copy)[0].image == ("p.png" if name == "v.mkv" else None)
    again = embed(copy, STORIES, tmp_path / f"again-{name}", replace=True)
    assert b"example.org" not in again.read_bytes()


WITH_HIDDEN = Result(
    (
        Story("A", 0, None),
        Story("", 4, None, url="https://example.org/map", toc=False),
        Story("B", 8, None),
        Story("Aside", 12, 16, toc=False),
        Story("C", 16, None),
    )
)


@pytest.mark.parametrize("name", ["a.mp3", "v3.mp3", "v.mkv"])
def test_a_hidden_chapter_is_kept_and_not_listed(name, media, tmp_path):
    copy = embed(media(name), WITH_HIDDEN, tmp_path / name)
    assert [(s.title, s.start, round(s.end), s.url, s.toc) for s in read_stories(copy)] == [
        (s.title, s.start, end, s.url, s.toc) for s, end in zip(WITH_HIDDEN, [8, 8, 16, 16, 24], strict=True)
    ]
    assert contents(copy, ffprobe(copy)) == contents(media(name), ffprobe(media(name)))
    if name.endswith("mp3"):
        assert b"toc\0\3\3chp0\0chp2\0chp4\0CHAP" in copy.read_bytes()
    else:  # ChapterTimeStart in nanoseconds, and ChapterFlagHidden
        assert b"\x91\x84" + (4 * 10**9).to_bytes(4) + b"\x98\x85\0\0\0\0\1" in copy.read_bytes()


@pytest.mark.parametrize("name", ["a.m4a", "a.opus"])
def test_a_container_that_cannot_hide_a_chapter_says_so(name, media, tmp_path, caplog):
    copy = embed(media(name), WITH_HIDDEN, tmp_path / name)
    assert [chapter["tags"]["title"] for chapter in ffprobe(copy)["chapters"]] == ["A", "B", "C"]
    assert "the 2 with `toc: false` are left out" in caplog.text


def test_a_tag_in_an_old_encoding_is_kept(media, tmp_path):
    ffmpeg("-i", media("a.wav"), "-metadata", b"title=Zo\xeb", original := tmp_path / "a.mka")
    assert b"Zo\xeb" in embed(original, STORIES, tmp_path / "b.mka").read_bytes()


def test_only_an_untouched_copy_is_replaced_without_force(media, tmp_path):
    (copy := tmp_path / "copy.mp3").write_bytes(b"someone's")
    (typed := tmp_path / "typed.txt").write_text("0:00 Début\n0:12 End\n", "cp850")
    command = ["embed", str(media("a.mp3")), str(typed), "-o", str(copy), "--encoding", "cp850"]
    assert (run(command), copy.read_bytes()) == (1, b"someone's")
    assert (run([*command, "--force"]), run(command)) == (0, 0)
    assert read_stories(copy)[0].title == "Début"
    copy.write_bytes(copy.read_bytes() + b"TAG")
    assert run(command) == 1
    for field in ("source", "media"):
        with pytest.raises(StorysegError, match="is an input"):
            embed(media("a.mp3"), replace(STORIES, **{field: str(copy)}), copy, force=True)


def test_an_edl_is_read_at_the_given_rate(media, tmp_path):
    spans = ["00:00:00:00 00:00:08:12", "00:00:08:12 00:00:20:00"]
    events = [f"00{number}  AX  V  C  {span} {span}\n" for number, span in enumerate(spans, 1)]
    (edl := tmp_path / "cuts.edl").write_text("TITLE: Cuts\n" + "".join(events))
    assert run(["embed", str(media("a.mp3")), str(edl), "-o", str(tmp_path / "a.mp3"), "--fps", "24"]) == 0
    assert [story.start for story in read_stories(tmp_path / "a.mp3")] == [0, 8.5]
