"""`segment`, `embed` and `split` agree on the time in files whose timestamps start late or jump.

seconds of playing   0         8         16        24
tone                 |-400 Hz--|-600 Hz--|-800 Hz--|
"""

import re
from fractions import Fraction

import numpy as np
import pytest
from saved_stories import ffmpeg, ffprobe, needs_ffmpeg, timed

from storyseg.audio.decode import Sound
from storyseg.audio.timeline import video_timecode
from storyseg.errors import InputError
from storyseg.media.embed import embed
from storyseg.media.split import split
from storyseg.readers.stories import read_stories
from storyseg.transcript import Recording, Timecode

pytestmark = needs_ffmpeg

TONES = (400, 600, 800)
STORIES = timed([0, 8, 16], 24)
PICTURE = "-f lavfi -i testsrc=s=32x32:r=25:d={} -pix_fmt yuv420p -c:v libx264 -preset veryfast -g 25"
FILM = f"-i tones.wav {PICTURE.format(24)} -ar 44100"
TS = f"{PICTURE.format(8)} -ar 48000 -c:a aac"
# Three files of one tone each, joined byte for byte.
JOINED = {
    "joined.ts": [TS] * 3,
    "jump.ts": [TS, f"{TS} -output_ts_offset 7200", f"{TS} -output_ts_offset 100"],
    "renumbered.ts": [TS, f"{TS} -mpegts_start_pid 500", TS],
    "wrapping.ts": [f"{TS} -output_ts_offset {95430 + 8 * part}" for part in range(3)],
    "radio.ts": ["-ar 48000", "-ar 48000 -output_ts_offset 3000", "-ar 44100"],
    "joined.mpg": [f"{PICTURE.format(8)} -ar 48000 -c:v mpeg2video"] * 3,
    "chained.opus": ["", "-b:a 20k", ""],
    "mixed.opus": ["", "-ac 2", ""],
    "chained.ogg": ["-ar 44100"] * 3,
    "resumed.opus": ["", "-output_ts_offset 2000", ""],
    "mixed.ogg": ["-ar 44100 -q:a 0", "-ar 44100 -q:a 8", "-ar 32000 -ac 2"],
    "mixed-rates.ogg": ["-ar 48000", "-ar 32000", "-ar 16000"],
    "joined.mp3": ["-ar 44100", "-ar 44100 -q:a 4", "-ar 44100"],
    "mixed.mp3": ["-ar 44100", "-ar 48000", "-ar 32000"],
    "joined.aac": ["-ar 44100", "-ar 48000", "-ar 32000"],
}
WHOLE = {
    "late.mkv": f"{FILM} -c:a aac -output_ts_offset 100",
    "late.mka": "-i tones.wav -c:a libopus -output_ts_offset 100",
    "late.mp4": f"{FILM} -output_ts_offset 100",
    "late.opus": "-i tones.wav -output_ts_offset 100",
    "late.flv": f"{FILM} -c:a aac -output_ts_offset 100",
    "live.webm": "-i tones.wav -live 1",
    "delayed.mp3": "-i tones.wav",  # at 8 kHz, the encoder's delay is 138 ms
    "trimmed.mp4": "-ss 2.5 -i long.mp4 -c copy",  # an edit list hides what precedes the cut
    "long.mp4": f"-i tones.wav {PICTURE.format(26.5)} -ar 44100 -af adelay=2500",
    "sound-later.mp4": f"-itsoffset 1 -ss 1 {FILM}",
    "sound-later.ts": f"-itsoffset 1 -ss 1 {FILM}",
    "stuck.rm": "-i tones.wav -c:a real_144",  # many packets have the same timestamp
    "dropout.ts": f"{FILM} -af aselect=not(between(t\\,2\\,7))",
}
NAMES = [*JOINED, *(name for name in WHOLE if name != "long.mp4")]
CHAPTERED = [name for name in NAMES if re.fullmatch(r"(?!mixed).*\.(mk.|webm|mp[34]|opus|ogg)", name)]


@pytest.fixture(scope="module")
def made(media):
    folder = media("a.wav").parent

    def make(name):
        if name in JOINED and not (folder / name).exists():
            for tone, options in zip(TONES, JOINED[name], strict=True):
                sound = f"-f lavfi -i aevalsrc=0.4*sin(2*PI*{tone}*t):d=8:s=8000"
                ffmpeg(*f"{sound} {options} part-{name}".split(), cwd=folder)
                with (folder / name).open("ab") as file:
                    file.write((folder / f"part-{name}").read_bytes())
        elif not (folder / name).exists():
            ffmpeg(*WHOLE[name].split(), name, cwd=folder)
        return folder / name

    make("long.mp4")
    return make


def tones(samples):
    """Return the tone of each twentieth of a second, which is 0 in silence."""
    rows = samples[: len(samples) // 400 * 400].reshape(-1, 400)
    return np.abs(np.fft.rfft(rows)).argmax(axis=1) * 20 * (rows.std(axis=1) > 0.05)


def heard(path):
    """Return the time at which the second and third tone start, the end, and any damage."""
    sound = Sound(Recording(path), 8000)
    found = tones(np.concatenate(list(sound.blocks(8000, ""))))
    return [*(np.argmax(found == tone) / 20 for tone in TONES[1:]), sound.seconds], sound.damage


@pytest.mark.parametrize("name", NAMES)
def test_sound_is_heard_when_it_plays(name, made):
    times, damage = heard(made(name))
    assert times == pytest.approx([8, 16, 24], abs=0.35 if name in JOINED else 0.06)  # each part is padded
    assert bool(damage) == (name == "dropout.ts")


@pytest.mark.parametrize("name", NAMES)
def test_clips_are_cut_where_the_sound_was_heard(name, made, tmp_path):
    *starts, end = heard(made(name))[0]
    clips = split(made(name), timed([0, *starts], end), tmp_path)
    for clip, tone in zip(clips, TONES, strict=True):
        found = tones(np.frombuffer(ffmpeg("-i", clip, "-ar", "8000", "-ac", "1", "-f", "f32le", "-"), "<f4"))
        expected = (
            {"dropout.ts": 3, "sound-later.mp4": 7, "sound-later.ts": 7}.get(name, 8) if tone == 400 else 8
        )
        assert np.sum(found == tone) / 20 == pytest.approx(expected, abs=0.3)
        assert np.isin(found, list(set(TONES) - {tone})).sum() / 20 <= 0.1


@pytest.mark.parametrize("name", CHAPTERED)
def test_chapters_lie_where_the_sound_changes(name, made, tmp_path):
    copy = embed(made(name), STORIES, tmp_path / name)
    probed = ffprobe(copy)
    zero = 0 if name.endswith("mp3") else float(probed["format"]["start_time"])
    assert [float(c["start_time"]) - zero for c in probed["chapters"]] == pytest.approx([0, 8, 16], abs=0.03)
    assert heard(copy)[0] == pytest.approx(heard(made(name))[0], abs=0.06)
    assert [story.start for story in read_stories(copy)] == pytest.approx([0, 8, 16], abs=0.03)
    if not name.endswith(("opus", "ogg")):  # whose comments state no end
        assert float(probed["chapters"][-1]["end_time"]) == pytest.approx(24, abs=0.35)


@pytest.mark.parametrize("name", ["joined.ts", "jump.ts"])
def test_sound_and_picture_stay_in_step_across_a_jump(name, made, tmp_path):
    (clip,) = split(made(name), timed([0], 25), tmp_path)
    sound, picture = (
        [
            line.split(b",")
            for line in ffmpeg("-copyts", "-i", clip, *kind, "-f", "framecrc", "-").splitlines()
        ]
        for kind in (["-vn", "-c", "copy"], ["-an", "-c", "copy"])
    )
    sound, picture = ([int(row[2]) for row in rows if row[0] == b"0"] for rows in (sound, picture))
    leads = [picture[part * 200] - sound[part * len(sound) // 3] for part in range(3)]
    assert (len(picture), leads) == (600, pytest.approx([leads[0]] * 3, abs=2))


def test_chapters_of_a_late_file_count_from_its_start(made, tmp_path):
    (marks := tmp_path / "marks.txt").write_text(
        ";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/1\nSTART=0\nEND=8\n[CHAPTER]\nTIMEBASE=1/1\nSTART=8\nEND=24\n"
    )
    for first in (0, 100):  # as a program writes them that ignores the timestamps, and one that heeds them
        marks.write_text(marks.read_text().replace("T=0", f"T={first}").replace("=8", f"={first + 8}"))
        marks.write_text(marks.read_text().replace("=24", f"={first + 24}"))
        copy = tmp_path / f"{first}.mkv"
        ffmpeg("-copyts", "-i", made("late.mkv"), "-i", marks, "-map_chapters", "1", "-c", "copy", copy)
        assert [story.start for story in read_stories(copy)] == pytest.approx([0, 8], abs=0.03)


@pytest.mark.parametrize("name", ["joined.ts", "jump.ts", "late.mkv", "chained.opus"])
def test_stories_past_the_end_are_still_of_another_recording(name, made, tmp_path):
    with pytest.raises(InputError, match=r"ends at 0:24.*another recording"):
        split(made(name), timed([0, 30], 40), tmp_path)


@pytest.mark.parametrize("name", ["mixed.ogg", "mixed.opus"])
def test_a_mixed_chain_is_not_made_into_one_broken_file(name, made, tmp_path):
    with pytest.raises(InputError, match="joins files with different settings"):
        embed(made(name), STORIES, tmp_path / name)


def test_a_long_damaged_stretch_of_a_broadcast_keeps_its_time(made, tmp_path):
    ffmpeg("-i", made("late.mkv"), "-c", "copy", path := tmp_path / "a.ts")
    data = bytearray(path.read_bytes())
    start, stop = (len(data) * part // 24 // 188 * 188 for part in (2, 15))
    data[start:stop] = bytes(stop - start)
    path.write_bytes(data)
    times, damage = heard(path)
    assert (times[1:], "damaged" in damage) == (pytest.approx([16, 24], abs=0.1), True)


def test_sound_for_which_the_timestamps_leave_no_room_is_not_dropped_in_silence(made, tmp_path):
    squeeze = ["-c", "copy", "-bsf:a", "setts=ts=TS/2"]
    ffmpeg("-i", made("late.mka"), *squeeze, path := tmp_path / "a.mka")
    assert "damaged" in heard(path)[1]


NTSC = Fraction(30000, 1001)


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("a.mov", "-r 25 -timecode 10:00:00:05", Timecode(36000.2, Fraction(25))),
        ("a.mp4", "-r 30000/1001 -timecode 00:59:58;15", Timecode(3598.5, NTSC, True)),
        ("a.mkv", "-r 30000/1001 -timecode 01:00:00:00", Timecode(3600, NTSC)),
        ("a.mxf", "-r 25 -timecode 09:59:30:00", Timecode(35970, Fraction(25))),
        ("a.ts", "-r 24000/1001", Timecode(0, Fraction(24000, 1001))),
        ("interlaced.ts", "-r 25 -c:v libx264 -pix_fmt yuv420p -flags +ildct", Timecode(0, Fraction(25))),
        ("uneven.mp4", "-vf select=mod(n+1\\,20) -fps_mode vfr", Timecode(0, Fraction(30))),
        ("slow.mp4", "-r 15", Timecode(0, Fraction(15))),
    ],
)
def test_a_video_states_its_timecode_and_rate(name, options, expected, tmp_path):
    ffmpeg("-f", "lavfi", "-i", "testsrc=s=64x64:r=30:d=2", *options.split(), tmp_path / name)
    assert video_timecode(tmp_path / name) == expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("-r 25 -timecode 10:00:00:05", ["10:00:00:05", "10:00:08:05"]),
        ("-r 24000/1001 -timecode 01:00:00:00", ["01:00:00:00", "01:00:08:00"]),  # 191.8 frames
        ("-r 30000/1001 -timecode 00:00:55;00", ["00:00:55;00", "00:01:03;02"]),  # 239.8, and two dropped
        ("-r 25", [None, None]),
    ],
)
def test_a_copy_keeps_the_timecode_and_a_clip_goes_on_with_it(options, expected, tmp_path):
    ffmpeg(*f"{PICTURE.format(10)} {options}".split(), tmp_path / "a.mov")
    clips = split(tmp_path / "a.mov", timed([0, 8], 10), tmp_path)
    assert [ffprobe(clip)["streams"][0]["tags"].get("timecode") for clip in clips] == expected
    copy = embed(tmp_path / "a.mov", timed([0, 8], 10), tmp_path / "copy.mov")
    assert ffprobe(copy)["streams"][0]["tags"].get("timecode") == expected[0]


def test_a_cover_is_no_video(media):
    assert video_timecode(media("a.mp3")) is None
