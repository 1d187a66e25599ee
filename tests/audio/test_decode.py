import os
import random
import sys
import tracemalloc

import av
import numpy as np
import pytest
from synthetic_sound import RATE, silence, tone, write_media

from storyseg.audio.decode import Sound
from storyseg.errors import InputError
from storyseg.readers.chapters.container import is_recording
from storyseg.transcript import Recording

FORMATS = [
    ("wav", "pcm_s16le", RATE),
    ("mp3", "libmp3lame", RATE),
    ("flac", "flac", RATE),
    ("opus", "libopus", 48000),
    ("mka", "aac", 44100),
]


def decode(path, track=None):
    sound = Sound(Recording(path, track), 8000)
    return np.concatenate(list(sound.blocks(3000, ""))), sound.damage


def pitch(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * 8000 / len(samples)


def onset(samples):
    return np.flatnonzero(np.abs(samples) > 0.1)[0] / 8000


@pytest.mark.parametrize(("suffix", "codec", "rate"), FORMATS)
def test_a_whole_file_keeps_its_times_and_a_cut_one_says_so(tmp_path, suffix, codec, rate):
    path = write_media(tmp_path / f"a.{suffix}", np.r_[silence(1), tone(440, 9)], codec=codec, rate=rate)
    samples, damage = decode(path)
    assert damage is None
    assert (len(samples) / 8000, onset(samples)) == pytest.approx((10, 1), abs=0.06)
    assert pitch(samples) == pytest.approx(440, abs=1)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    samples, damage = decode(path)
    assert 3 < len(samples) / 8000 < 7
    assert "cut short" in damage


def test_a_corrupt_stretch_does_not_move_what_follows(tmp_path):
    sound = np.r_[tone(440, 8), tone(880, 2)]
    path = write_media(tmp_path / "a.opus", sound, codec="libopus", rate=48000)
    data = bytearray(path.read_bytes())
    data[len(data) // 3 : len(data) // 2] = random.Random(0).randbytes(len(data) // 2 - len(data) // 3)
    path.write_bytes(data)
    samples, damage = decode(path)
    assert "damaged" in damage
    assert (pitch(samples[60000:64000]), pitch(samples[64000:68000])) == (440, 880)


def test_joined_files_of_two_rates_are_no_damage(tmp_path):
    first = write_media(tmp_path / "a.mp3", tone(440, 2), codec="libmp3lame")
    second = write_media(tmp_path / "b.mp3", tone(880, 2), codec="libmp3lame", rate=44100)
    first.write_bytes(first.read_bytes() + second.read_bytes())
    samples, damage = decode(first)
    assert (pitch(samples[:8000]), pitch(samples[-8000:]), damage) == (440, 880, None)


def test_sound_that_starts_late_and_ends_early_keeps_the_pictures_clock(tmp_path):
    samples, damage = decode(write_media(tmp_path / "a.mkv", tone(440, 2), picture=12, delay=3))
    assert onset(samples) == pytest.approx(3, abs=0.02)
    assert damage is None


def test_channels_out_of_phase_do_not_cancel(tmp_path):
    samples, _ = decode(write_media(tmp_path / "a.wav", np.array([tone(440, 1), -tone(440, 1)])))
    assert samples.max() == pytest.approx(0.3, abs=0.02)


def test_a_track_is_chosen_by_number(tmp_path):
    path = write_media(tmp_path / "a.mkv", tone(440, 1), tone(880, 1))
    assert [pitch(decode(path, track)[0]) for track in (0, 1)] == pytest.approx([440, 880], abs=1)
    for track in (2, -1):
        with pytest.raises(InputError, match="its tracks are: 0, 1"):
            decode(path, track)


def test_files_without_sound_name_the_cause(tmp_path):
    with pytest.raises(InputError, match="no sound track"):
        decode(write_media(tmp_path / "a.mp4", picture=2))
    (tmp_path / "a.mp3").write_text("<html>Not found</html>")
    with pytest.raises(InputError, match="cannot be decoded"):
        decode(tmp_path / "a.mp3")


def test_a_pass_holds_far_less_than_the_recording(tmp_path):
    path = write_media(tmp_path / "a.wav", tone(440, 200))
    tracemalloc.start()
    total = sum(block.nbytes for block in Sound(Recording(path), 16000).blocks(16000, ""))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert total == 200 * 16000 * 4
    assert peak < total / 10


def test_sound_is_known_under_any_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_media(tmp_path / "news:today.txt", tone(440, 1), codec="libmp3lame", container="mp3")
    assert is_recording((tmp_path / "news:today.txt").relative_to(tmp_path))


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"Hello.\n",
        *("Hello there. ".encode(code) * 400 for code in ("utf-16", "utf-16-le", "utf-32")),
        b"\x89PNG\r\n\x1a\n" + bytes(100),
        b"PK\x03\x04" + random.Random(0).randbytes(5000),
    ],
    ids=lambda data: data[:6].hex(),
)
def test_text_and_other_binaries_are_no_recordings(tmp_path, data):
    (tmp_path / "a.txt").write_bytes(data)
    assert not is_recording(tmp_path / "a.txt")


def test_sniffing_leaves_a_pipe_alone(tmp_path):
    os.mkfifo(tmp_path / "a.mp3")  # opening it would block
    assert not is_recording(tmp_path / "a.mp3")


def test_sniffing_works_without_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    for name in ("a.MP3", "a.bin"):
        (tmp_path / name).write_bytes(bytes(100))
    assert is_recording(tmp_path / "a.MP3")
    assert not is_recording(tmp_path / "a.bin")


def test_the_track_flagged_default_is_heard(tmp_path):
    both = write_media(tmp_path / "a.mkv", tone(440, 1), tone(880, 1), default=1)
    assert [pitch(decode(both, track)[0]) for track in (None, 0)] == pytest.approx([880, 440], abs=1)


def test_an_unknown_codec_is_named_or_passed_over(tmp_path):
    path = write_media(tmp_path / "a.mkv", tone(440, 1), tone(880, 1), default=0)
    path.write_bytes(path.read_bytes().replace(b"A_PCM/INT/LIT", b"A_NOT/INVENTD", 1))
    assert pitch(decode(path)[0]) == pytest.approx(880, abs=1)
    with pytest.raises(InputError, match="the codec is unknown"):
        decode(path, 0)


def test_many_short_gaps_add_up(tmp_path):
    path = write_media(tmp_path / "a.mka", np.r_[silence(9), tone(440, 1)], codec="aac")
    with av.open(path) as whole, av.open(tmp_path / "b.mka", "w") as lossy:
        stream = lossy.add_stream_from_template(whole.streams[0])
        for number, packet in enumerate(whole.demux()):
            if packet.size and number % 5 != 4:
                packet.stream = stream
                lossy.mux(packet)
    assert onset(decode(tmp_path / "b.mka")[0]) == pytest.approx(9, abs=0.15)
