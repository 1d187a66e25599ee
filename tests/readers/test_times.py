import random
from fractions import Fraction

import pytest
from ttconv.time_code import SmpteTimeCode

from storyseg.errors import InputError
from storyseg.readers.times import Clock, guess_timecode, required_seconds, seconds


@pytest.mark.parametrize("fps", [Fraction(25), Fraction(30000, 1001), Fraction(60000, 1001)])
def test_labels_agree_with_ttconv(fps):
    clock, rng = Clock.of(fps, drop_frame=True), random.Random(0)
    for frame in [*range(1795, 1805), *range(17975, 17990), *rng.sample(range(2_000_000), 300)]:
        assert clock.label(frame) == str(SmpteTimeCode.from_frames(frame, fps))
        assert clock.frame_of(clock.label(frame)) == frame


def test_labels_wrap_at_midnight():
    assert Clock.of(Fraction(25), False).label(25 * 86401) == "00:00:01:00"


@pytest.mark.parametrize(
    "spelling",
    [
        "3725.5", "3725,5", "3725.5s", "1:02:05.5", "01:02:05,500", "62:05.5", "01:02:05:15", "1h2m5.5s",
        "PT1H2M5.5S", "1h 2min 5500ms", "3725s 15f", "1:02:05.5 AM", "1970-01-01T03:02:05.5+02:00",
    ],
)  # fmt: skip
def test_every_spelling_of_one_time(spelling):
    assert seconds(spelling) == 3725.5


@pytest.mark.parametrize(
    ("spelling", "time"),
    [
        ("1 minute, 5 seconds", 65),
        ("2 Stunden und 1 Sekunde", 7201),
        ("12:05 am", 300),
        ("12:05 p.m.", 43500),
    ],
)
def test_spoken_times_and_times_of_day(spelling, time):
    assert seconds(spelling) == time


def test_drop_frame_keeps_up_with_real_time():
    assert seconds("01;00;00;00", timecode=guess_timecode("01;00;00;00")) == round(107892 * 1.001 / 30, 3)
    assert guess_timecode("00:00:01:24 00:00:02:47").fps == 50
    assert guess_timecode("It was 10:30:15.") is None


@pytest.mark.parametrize("value", ["soon", "1:75", "-3", "", None, "inf", "nan", "1e99", "2023-02-30 10:00"])
def test_what_is_no_time_is_named(value):
    with pytest.raises(InputError, match=r"line 3: .* is not a time"):
        required_seconds(value, "line 3")
