import numpy as np
import pytest

from storyseg.audio.features import PITCH, VOICING
from storyseg.document import Document
from storyseg.papers.fusion import WIDTHS, Sequences, acoustic_rows, share_frames
from storyseg.transcript import Sentence

# seconds  0        2    2.5       4   4.2      6
#          |100 Hz  |    |150 Hz   |   |150 Hz  |
#          [ first  ]    [        second        ]
SENTENCES = Document.of([Sentence("first", 0.0, 2.0), Sentence("second", 2.5, 6.0)])


@pytest.fixture
def frames():
    rows = np.zeros((600, 42), np.float32)
    rows[:, 0] = np.arange(600)
    for start, stop, pitch in [(0, 200, 100), (250, 400, 150), (420, 600, 150)]:
        rows[start:stop, [VOICING, PITCH]] = 0.9, pitch
    return rows


def test_a_pause_belongs_to_the_sentence_after_it(frames):
    assert [rows[[0, -1], 0].tolist() for rows in share_frames("sentence", SENTENCES, frames)] == [
        [0, 199],
        [200, 599],
    ]


def test_a_gap_is_a_second_on_either_side_of_the_last_sentence_end(frames):
    assert share_frames("gap", SENTENCES, frames)[1][:, 0].tolist() == list(range(100, 300))


def test_statistics(frames):
    (row,) = share_frames("statistics", SENTENCES, frames)[1]
    assert len(row) == WIDTHS["statistics"]
    assert row[:12] == pytest.approx([0.5, 0, 0.5, 0.5] * 2 + [150, 0, 150, 150])
    assert row[12:24] == pytest.approx([0.35, 0.0225, 0.2, 0.5, 1.65, 0.0225, 1.5, 1.8, 150, 0, 150, 150])
    assert row[24] == 50
    assert row[25::40] == pytest.approx([399.5, np.arange(400).var(), 1, 0], rel=1e-4)


@pytest.mark.parametrize("fusion", ["statistics", "sentence"])
def test_missing_sound_gives_zeros(frames, fusion):
    assert not Sequences.of_arrays(acoustic_rows(fusion, SENTENCES, None)).firsts().any()
    assert not Sequences.of_arrays(share_frames(fusion, SENTENCES, frames[:200])).firsts()[1].any()


@pytest.mark.parametrize(("pooling", "pool"), [("mean", np.mean), ("last", lambda steps: steps[-1])])
def test_both_poolings(pooling, pool):
    random = np.random.default_rng(0)
    arrays = [random.random(length) for length in random.integers(0, 40, 30)]
    pooled = np.zeros(30)
    for rows, steps, weights in Sequences.of_arrays(arrays).padded(pooling):
        pooled[rows] += (steps * weights).sum(axis=0)
    assert pooled == pytest.approx([pool(array) if len(array) else 0 for array in arrays], abs=1e-6)
