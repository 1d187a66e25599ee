from pathlib import Path

from storyseg.corpus.aligned import align
from storyseg.corpus.programme import Programme, Segment
from storyseg.transcript import Cue, Recording, Transcript


def test_timed_words_return_to_their_stories(monkeypatch):
    def hear(recording, transcript, settings):
        words = " ".join(cue.text for cue in transcript.cues).split()
        return Transcript(tuple(Cue(word, at, at + 1) for at, word in enumerate(words)), True)

    monkeypatch.setattr("storyseg.audio.speech.hear", hear)
    segments = Segment((Cue("Snow shut"), Cue("the pass."))), Segment((Cue("Salt ran out."),), "Salt")
    aligned = align(Programme("p", segments, recording=Recording(Path("p.wav"))))
    assert [(s.title, len(s.cues), s.cues[0].start) for s in aligned.segments] == [
        (None, 4, 0),
        ("Salt", 3, 4),
    ]
