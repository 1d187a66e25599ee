"""Prose keeps every word; a dialogue gives up its labels."""

import pytest

from storyseg.readers.transcripts import parse_transcript
from storyseg.transcript import Opening


def cues_of(text):
    return parse_transcript(text, "news").cues


@pytest.mark.parametrize(
    "text",
    [
        "Skerne: the ferry sank.\nDunlow: a moth was seen.\nTarn: it rained.",
        "Update: it sank.\nNote: nobody was hurt.\nUpdate: it was raised.\nNote: it leaks.",
        "Ilse Varn: A Life is out today. It is long.",
        "10:30 was\nthe hour\nwhen it sank.\nBy\n11:15 it was gone, and at\n11:40 the divers came.",
        "The match ended\n3:15\nand the crowd went home.",
        "He [the skipper] said (loudly) that music (and dance) *is* <b>art</b> &amp; more.",
        "[Editor's note] The ferry sank.",
        "The ferry sails daily.\n10:00 -> 11:00\nis the busy hour.",
        "Ilse: Is it late? Odo: Very. Ilse: Thanks. Odo: Bye.",
        "{braces} open this text.",
        "<3 the ferry, they wrote.",
        "1\nThe first chapter begins.\n\n2\nThe second follows.",
        "- a list\n- of things",
        "Prices rose by 2.5 3.5 and\nthen fell again 1.5 2.0 percent\nover the year as a whole.",
        "Time, text and tide wait for nobody,\nas they say.",
        "It was, like-\n" + "So long a line that no program has wrapped it, " * 4,
    ],
)
def test_prose_keeps_every_word(text):
    cues = cues_of(text)
    assert " ".join(cue.text for cue in cues).split() == text.split()
    assert all(cue.start is None and cue.speaker is None for cue in cues)


@pytest.mark.parametrize("joint", ["\n", "\n\n"])
def test_a_dialogue_names_its_speakers(joint):
    turns = ["Ilse: Is it late?", "Dr. Pell: I have one answer: yes.", "Ilse: Thanks.", "Speaker 3: Bye."]
    assert [(cue.speaker, cue.text) for cue in cues_of(joint.join(turns))] == [
        ("Ilse", "Is it late?"),
        ("Dr. Pell", "I have one answer: yes."),
        ("Ilse", "Thanks."),
        ("Speaker 3", "Bye."),
    ]


def test_paragraphs_open_sentences_but_double_spacing_does_not():
    paragraph = "the ferry to the island is cancelled " * 5
    assert [cue.opens for cue in cues_of(f"{paragraph}\n \n{paragraph}")] == [
        Opening.NOTHING,
        Opening.SENTENCE,
    ]
    assert len(cues_of("The ferry to\n\nthe island is\n\ncancelled for a\n\nsecond week.")) == 1


def test_a_captioners_marks_and_sounds_are_not_words():
    cues = cues_of(">>> IT SANK. [APPLAUSE] >> REPORTER: YES (LAUGHS).")
    assert [(cue.text, cue.speaker, cue.opens) for cue in cues] == [
        ("IT SANK.", None, Opening.STORY),
        ("YES.", "REPORTER", Opening.TURN),
    ]


def test_wrapped_chinese_gains_no_spaces():
    assert [cue.text for cue in cues_of("今天下\n雨。")] == ["今天下", "雨。"]


def test_a_spoken_time_at_the_start_of_a_wrapped_line_is_kept():
    cues = cues_of("[00:01] It sank at\n10:30 last night.\n[00:05] Divers came.\n[00:08] They left.")
    assert [cue[:2] for cue in cues] == [
        ("It sank at 10:30 last night.", 1),
        ("Divers came.", 5),
        ("They left.", 8),
    ]


def test_text_before_the_first_stamp_is_a_title_or_speech(caplog):
    stamped = "[00:06] Divers came.\n[00:09] They left.\n[00:12] It rained."
    assert cues_of(f"Evening news\n\n{stamped}") == cues_of(stamped)
    assert "Evening news" in caplog.text
    assert cues_of(f"The ferry sank last night.\n{stamped}")[0].text == "The ferry sank last night."
