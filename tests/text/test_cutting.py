from storyseg.text.cutting import cut_cues
from storyseg.transcript import Cue, Opening


def test_a_cue_is_cut_with_its_time_shared_by_length():
    cues = [Cue("ab c. defg", 0, 10, "A", Opening.TURN), Cue("今天。明天", 10, 15)]
    assert cut_cues(cues, [0, 4, 7]) == [
        [],
        [Cue("ab c.", 0, 6, "A", Opening.TURN)],
        [Cue("defg", 6, 10, "A"), Cue("今天。", 10, 13)],
        [Cue("明天", 13, 15)],
    ]
