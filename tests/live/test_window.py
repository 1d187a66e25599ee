import pytest
from archive_samples import CueWordModel

from storyseg import Cue, LiveSegmenter
from storyseg.live import tail


@pytest.mark.parametrize("line", ["* * *", "…", "-" * 40])
def test_lines_without_words_are_not_split_again_and_again(monkeypatch, line):
    sizes, cut = [], tail.cut_into_sentences
    monkeypatch.setattr(
        tail, "cut_into_sentences", lambda cues, at: sizes.append(len(cues.text)) or cut(cues, at)
    )
    live, lines = LiveSegmenter(CueWordModel()), ["The bridge is shut.", *[line] * 6000, "Next the weather."]
    stories = [story for text in lines for story in live.push(Cue(text))] + live.flush()
    assert " ".join(story.text for story in stories) == " ".join(lines)
    assert max(sizes) < 15_000 < 3 * len(" ".join(lines))


def test_lengths_and_a_look_ahead_in_characters():
    live = LiveSegmenter(CueWordModel(), lookahead="100c", max_length="70c")
    given = [story for _ in range(30) for story in live.push(Cue("The bridge is shut."))]
    assert len(given) >= 8 and {len(story.text) for story in given} == {59}
