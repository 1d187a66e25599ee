import random
from dataclasses import replace

import numpy as np
import pytest
from saved_stories import AWKWARD_TITLES, SAVED, ffmpeg, ffprobe, needs_ffmpeg, timed, untimed

from storyseg.cli.main import run
from storyseg.errors import StorysegError
from storyseg.media.split import split
from storyseg.story import Result, Story
from storyseg.transcript import Sentence

PICTURE = "-f lavfi -i testsrc=s=32x32:r=10:d=24"
CAPTIONS = """WEBVTT

00:02.240 --> 00:07.520
<v Anchor>The island ferry is back in service.

00:08.000 --> 00:24.400
<v Zoë>Repairs took six weeks.

00:25.750 --> 00:40.000
Still to come, the weather.

01:01.500 --> 01:30.000
<v Anchor>Expect frost overnight.
"""


@pytest.fixture
def captions(tmp_path):
    (path := tmp_path / "evening.vtt").write_text(CAPTIONS, "utf-8")
    return path


def samples(path):
    return np.frombuffer(ffmpeg("-i", path, "-map", "0:a", "-ar", "8000", "-f", "s16le", "-"), "<i2")


@needs_ffmpeg
@pytest.mark.parametrize("name", ["a.mp3", "a.m4a", "a.opus", "a.flac", "a.wav", "a.au", "v.mp4", "v.mkv"])
def test_each_clip_holds_its_own_story(name, media, tmp_path):
    clips = split(media(name), timed([0, 8, 16], 24), tmp_path)
    assert sorted(tmp_path.glob("[!.]*")) == clips
    for clip, tone in zip(clips, [400, 600, 800], strict=True):
        sound = samples(clip)
        power = np.abs(np.fft.rfft(sound)) ** 2
        assert len(sound) / 8000 == pytest.approx(8, abs=0.2)  # a packet is long at so low a rate
        assert power[abs(np.fft.rfftfreq(len(sound), 1 / 8000) - tone) < 50].sum() > 0.97 * power.sum()
    probed = ffprobe(clips[1])
    tags = {**probed["streams"][0].get("tags", {}), **probed["format"].get("tags", {})}
    assert (tags["title"], len(probed["streams"])) == ("Title 2", len(ffprobe(media(name))["streams"]))


@needs_ffmpeg
@pytest.mark.parametrize("name", ["a.wav", "a.flac", "long-frames.flac"])
def test_lossless_clips_join_up_to_the_recording(name, media, tmp_path):
    clips = split(media(name), timed([0, 5.123, 17.5], 24), tmp_path)
    assert np.array_equal(np.concatenate([samples(clip) for clip in clips]), samples(media(name)))


@needs_ffmpeg
def test_an_mp4_clip_starts_on_its_own_frame_between_key_frames(media, tmp_path):
    def frames(path):
        lines = ffmpeg("-i", path, "-map", "0:v", "-f", "framemd5", "-").splitlines()
        return [line.split()[-1] for line in lines if not line.startswith(b"#")]

    clip = split(media("v.mp4"), timed([0, 8, 16], 24), tmp_path)[1]
    assert frames(clip)[:80] == frames(media("v.mp4"))[80:160]


@needs_ffmpeg
def test_a_long_gap_between_stories_is_in_no_clip(media, tmp_path):
    clips = split(media("a.wav"), Result((Story("A", 1, 3), Story("B", 20, None))), tmp_path)
    assert [len(samples(clip)) / 8000 for clip in clips] == pytest.approx([5, 4], abs=0.1)


def test_the_command_writes_a_transcript_a_story(captions, tmp_path, capsys):
    assert run(["split", str(captions), str(SAVED), "--output-dir", str(tmp_path / "out")]) == 0
    paths = sorted(tmp_path.glob("out/[!.]*"))
    assert capsys.readouterr().out.splitlines() == list(map(str, paths))
    assert [(path.name, path.read_text("utf-8")) for path in paths] == [
        (
            "evening-01-ferry-back-in-service.txt",
            "Anchor: The island ferry is back in service.\n\nZoë: Repairs took six weeks.\n",
        ),
        ("evening-02-teaser-still-to-come.txt", "Still to come, the weather.\n"),
        ("evening-03-frost-overnight.txt", "Anchor: Expect frost overnight.\n"),
    ]


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("vtt", "WEBVTT\n\n00:00:00.500 --> 00:00:29.000\n<v Anchor>Expect frost overnight.\n"),
        ("srt", "1\n00:00:00,500 --> 00:00:29,000\nAnchor: Expect frost overnight.\n"),
    ],
)
def test_captions_are_cut_by_typed_chapters_and_count_from_each(format, expected, captions, tmp_path):
    (typed := tmp_path / "typed.txt").write_text("0:00 News\n1:01 Weather\n")
    assert split(captions, typed, tmp_path, format=format)[1].read_text() == expected


def test_file_names_are_safe_and_distinct(tmp_path):
    titles = [*AWKWARD_TITLES, "", "CON", "same", "SAME", "हिन्दी"]
    (source := tmp_path / "in.txt").write_text("Word. " * len(titles))
    result = Result(tuple(Story(title, sentences=(Sentence("Word."),)) for title in titles))
    paths = split(source, result, tmp_path / "out")
    assert sorted(tmp_path.glob("out/[!.]*")) == paths
    assert all(len(path.name.encode()) < 100 and not set(path.stem) & set('./\\:*?"<>|= ') for path in paths)
    assert [paths[index].name for index in (6, 10, 14)] == [
        "in-07-up-and-out.txt",
        "in-11.txt",
        "in-15-हिन्दी.txt",
    ]


@pytest.mark.parametrize(
    ("stories", "format", "message"),
    [
        (replace(untimed(), stories=untimed()[:1]), None, "does not have the words"),
        (timed([0, 9], 20), None, "cannot be cut by time"),
        (untimed(), "vtt", "--audio"),
        (untimed(), "pdf", "not a format"),
    ],
)
def test_stories_that_do_not_fit_are_refused(stories, format, message, tmp_path):
    (source := tmp_path / "notes.txt").write_text("One here. Two here.")
    with pytest.raises(StorysegError, match=message):
        split(source, stories, tmp_path / "out", format=format)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("kind", ["transcript", pytest.param("recording", marks=needs_ffmpeg)])
def test_one_changed_piece_stops_all_writing_unless_forced(kind, captions, tmp_path, request):
    source = captions if kind == "transcript" else request.getfixturevalue("media")("a.mp3")
    (typed := tmp_path / "typed.txt").write_text("0:00 News\n0:08 Weather\n")
    first, last = split(source, typed, tmp_path / "out")
    assert split(source, typed, tmp_path / "out") == [first, last]
    first.unlink()
    last.write_text("Corrected by hand.")
    command = ["split", str(source), str(typed), "--output-dir", str(tmp_path / "out")]
    assert (run(command), first.exists(), last.read_text()) == (1, False, "Corrected by hand.")
    assert (run([*command, "--force"]), first.exists(), b"by hand" in last.read_bytes()) == (0, True, False)


def test_a_transcript_is_read_in_the_given_encoding_and_format(tmp_path):
    (source := tmp_path / "in.txt").write_text("Zoë: Hello.", "cp850")
    result = Result((Story("A", sentences=(Sentence("Zoë: Hello."),)),))
    (path,) = split(source, result, tmp_path, input_format="text", encoding="cp850")
    assert path.read_text("utf-8") == "Zoë: Hello.\n"


@needs_ffmpeg
def test_an_unknown_codec_is_named_or_left_out_beside_a_known_one(media, tmp_path, caplog):
    ffmpeg(
        "-i",
        media("a.wav"),
        "-map",
        "0",
        "-map",
        "0",
        "-c:a",
        "mp2",
        "-ar",
        "32k",
        path := tmp_path / "a.mka",
    )
    path.write_bytes(path.read_bytes().replace(b"A_MPEG/L2", b"A_NOVELTY", 1))
    assert len(samples(split(path, timed([0, 8], 24), tmp_path)[1])) / 8000 == pytest.approx(16, abs=0.1)
    assert "audio stream 0 cannot be copied" in caplog.text
    path.write_bytes(path.read_bytes().replace(b"A_MPEG/L2", b"A_NOVELTY"))
    with pytest.raises(StorysegError, match="the codec of its audio is unknown"):
        split(path, timed([0, 8], 24), tmp_path)


@needs_ffmpeg
@pytest.mark.parametrize("name", ["a.m4a", "v.mkv"])
def test_damaged_headers_give_clips_or_a_message(name, media, tmp_path):
    chance, outcomes = random.Random(0), set()
    whole = media(name).read_bytes()
    index = max(whole.find(b"moov"), 0)
    for _ in range(60):
        data = bytearray(whole)
        for _ in range(12):
            data[index + chance.randrange(600)] = chance.randrange(256)
        (tmp_path / name).write_bytes(data)
        try:
            outcomes.add(bool(split(tmp_path / name, timed([0, 8], 24), tmp_path / "out")))
        except StorysegError:
            outcomes.add("message")
    assert outcomes == {True, "message"}


@needs_ffmpeg
@pytest.mark.parametrize("long", ["x" * 300, "x/" * 3000 + "x"], ids=["name", "depth"])
def test_a_very_long_path_gives_a_message(long, media, captions, tmp_path, capsys):
    path, sound, stories = str(tmp_path / f"{long}.mp3"), str(media("a.mp3")), str(SAVED)
    (typed := tmp_path / "typed.txt").write_text("0:00 News\n0:08 Weather\n")
    for command in (
        ["split", path, stories, "--output-dir", str(tmp_path)],
        ["split", sound, path, "--output-dir", str(tmp_path)],
        ["split", sound, str(typed), "--output-dir", path],
        ["embed", path, stories, "-o", str(tmp_path / "a.mp3")],
        ["embed", sound, str(typed), "-o", path],
        ["segment", str(captions), "--audio", path],
    ):
        assert run(command) == 1
        assert "too long" in capsys.readouterr().err


@needs_ffmpeg
@pytest.mark.parametrize("name", ["v.mkv", "a.flac", "a.mp3", "a.opus", "a.wav"])
def test_a_recording_that_is_cut_short_says_so(name, media, tmp_path, caplog):
    split(media(name), timed([0, 10], 24), tmp_path / "whole")
    assert "is cut short" not in caplog.text
    whole = media(name).read_bytes()
    (path := tmp_path / name).write_bytes(whole[: len(whole) * 3 // 4])
    assert len(split(path, timed([0, 10], 24), tmp_path)) == 2
    assert "is cut short" in caplog.text


@needs_ffmpeg
def test_a_damaged_stretch_of_a_flac_file_keeps_its_time(media, tmp_path):
    data = bytearray(media("a.flac").read_bytes())
    start, stop = len(data) // 2, len(data) * 6 // 10
    data[start:stop] = random.Random(0).randbytes(stop - start)
    (path := tmp_path / "a.flac").write_bytes(data)
    (clip,) = split(path, timed([0], 24), tmp_path)
    assert len(samples(clip)) == 24 * 8000
    assert np.array_equal(samples(clip)[-8000:], samples(media("a.flac"))[-8000:])


@needs_ffmpeg
@pytest.mark.parametrize(
    ("name", "options", "suffix"),
    [
        ("a.mp2", "-ar 32000", ".mp2"),
        ("layer-2.mp3", "-ar 32000 -f mp2", ".mp2"),
        ("a.wma", "-ar 44100", ".wma"),
        ("a.wmv", f"{PICTURE} -ar 44100 -c:v wmv2", ".wmv"),
        ("a.ogv", f"{PICTURE} -c:v libtheora", ".ogv"),
        ("vorbis.audio", "-f ogg -c:a libvorbis", ".ogg"),
        ("a.avi", f"{PICTURE} -c:v huffyuv -c:a pcm_mulaw", ".avi"),
        ("mu-law.au", "-c:a pcm_mulaw", ".flac"),
    ],
)
def test_clips_go_into_a_container_that_takes_their_codecs(name, options, suffix, media, tmp_path):
    ffmpeg("-i", media("a.wav"), *options.split(), tmp_path / name)
    clip = split(tmp_path / name, timed([0, 8, 16], 24), tmp_path)[1]
    sound = samples(clip)
    assert clip.suffix == suffix
    assert len(sound) / 8000 == pytest.approx(8, abs=0.2)
    assert np.abs(np.fft.rfft(sound[8000:16000])).argmax() == 600


@pytest.mark.parametrize("kind", ["transcript", pytest.param("recording", marks=needs_ffmpeg)])
def test_untouched_pieces_of_an_earlier_run_are_removed(kind, captions, tmp_path, request, caplog):
    source = captions if kind == "transcript" else request.getfixturevalue("media")("a.mp3")
    _, edited, stale = split(source, timed([0, 8, 16], 24, ["A", "B", "C"]), folder := tmp_path / "out")
    edited.write_text("Corrected by hand.")
    other = tmp_path / f"{source.stem}-01{source.suffix}"
    other.write_bytes(source.read_bytes())
    others = split(other, timed([0, 8], 24), folder)
    paths = split(source, timed([0, 8], 24, ["A", "D"]), folder, force=True)
    assert set(folder.glob("[!.]*")) == {*paths, edited, *others}
    assert f"{stale}: is from an earlier run, and has been removed" in caplog.text
    assert f"{edited}: is from an earlier run, and stays" in caplog.text


def test_pieces_of_another_programme_of_the_same_name_stay(captions, tmp_path):
    earlier = split(captions, timed([0, 8], 24, ["A", "B"]), tmp_path / "out")
    captions.write_text(CAPTIONS.replace("ferry", "bus"), "utf-8")
    later = split(captions, timed([0, 8], 24, ["C", "D"]), tmp_path / "out")
    assert set(tmp_path.glob("out/[!.]*")) == {*earlier, *later}
