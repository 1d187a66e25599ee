import random
from fractions import Fraction

import pytest
from ttconv.time_code import SmpteTimeCode

from storyseg.readers.times import Clock


@pytest.mark.parametrize("fps", [Fraction(25), Fraction(30000, 1001), Fraction(60000, 1001)])
def test_labels_agree_with_ttconv(fps):
    clock, rng = Clock.of(fps, drop_frame=True), random.Random(0)
    for frame in [*range(1795, 1805), *range(17975, 17990), *rng.sample(range(2_000_000), 300)]:
        assert clock.label(frame) == str(SmpteTimeCode.from_frames(frame, fps))
        assert clock.frame_of(clock.label(frame)) == frame


def test_labels_wrap_at_midnight():
    assert Clock.of(Fraction(25), False).label(25 * 86401) == "00:00:01:00"
