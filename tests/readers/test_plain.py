"""Prose keeps every word; a dialogue gives up its labels."""

import random

import pytest

from storyseg.errors import InputError
from storyseg.readers.transcripts import parse_transcript, read_transcript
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
        "John (3:16) says so, and later (3:18) he says it to them all, and (3:21) once more.",
        "10,5 Prozent mehr.\n11,2 Prozent weniger.\n12,7 Prozent gleich.",
        "1990,The ferry sank.\n1991,It was raised.\n1995,It sank again.",
        "1980s were loud.\n1990s were not.\n2000s were odd.",
        "5 minutes\nis all it takes.\n10 minutes\nis too long.\nSo go now.",
        "John 3:16 says that it is so.\nRead on.\nJohn 3:18 says it again.",
        "1.1 Scope\n1.2 Terms\n2.1 Fares",
        "[1][2] The ferry sank.",
        "Detected language: that is a phrase.\noutput_file: so is this.",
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


@pytest.mark.parametrize(
    ("heading", "first"),
    [
        ("# Evening news", "[00:06]"),
        ("Evening News", "[00:06]"),
        ("Evening news", "[00:00]"),
        ("Evening news", "Ilse Varn  0:06\n"),
        ("Audio file\nferry.mp3\nTranscript", "[00:06]"),
        ("ferry talk\nMarch 4, 2025, 9:15AM\n48s", "[00:06]"),
        ("ferry talk\nMarch 4, 2025, 9:15AM\n1h 5m", "[00:06]"),
        ("Transkript\n4. März 2025, 09:15", "[00:06]"),
        ("Transcript\nA program wrote this, and it may be wrong in many places.", "[00:00]"),
        ("ferry talk\nSUMMARY KEYWORDS\nferry, divers\nSPEAKERS\nIlse Varn", "[00:06]"),
    ],
)
def test_a_heading_above_the_stamps_is_left_out(heading, first, caplog):
    stamped = f"{first} Divers came.\n[00:09] They left.\n[00:12] It rained."
    assert cues_of(f"{heading}\n\n{stamped}") == cues_of(stamped)
    assert heading[:10] in caplog.text


@pytest.mark.parametrize(
    "rest",
    [
        "[00:02] Divers came.\n[00:09] They left.\n[00:12] Bye.",
        "1\n00:00:02,000 --> 00:00:04,000\nDivers came.",
    ],
)
@pytest.mark.parametrize(
    "words",
    [
        "The ferry sank last night.",
        "Good evening everyone",
        "Hello",
        "GOOD EVENING",
        "大家好",
        "the 2024 election",
        "it is 10:30 now",
        "Good evening. This is the news, and there is a great deal of it tonight.",
    ],
)
def test_words_above_the_first_time_stay(words, rest):
    assert [cue.text for cue in cues_of(f"{words}\n\n{rest}")[:2]] == [words, "Divers came."]


@pytest.mark.parametrize(
    ("stamp", "words"),
    [
        ("0:{:02}\n", "It leaves at\n10:30"),
        ("[00:{:02}] ", "It leaves at\n10:30\nfrom the quay."),
        ("0:{:02}\n", "(20:58) was the score."),
        ("[00:{:02}] ", "Read this:\nRomans (8:28) says so."),
        ("Ilse  0:{:02}\n", "It is in\nJohn 3:16\nas you know."),
        ("(0:{:02}) ", "Read John (3:16) with me."),
        ("[00:00:{:02}] ", "He won (2:01:09) and cited [3:16] after."),
        ("0:{:02} ", "to 10:30 at night."),
        ("00:00:{:02} ", "10:30 is when it leaves."),
        ("00:00:{:02}:", "20 people came."),
        ("【00:{:02}】", "渡轮取消了。"),
        ("田中（00:{:02}）：", "渡轮取消了。"),
        ("00:00:{:02}", "渡轮取消了。"),
        ("ilse.v (00:{:02}): ", "It sank."),
        ("Ilse  0:{:02} \n", "It sank."),
        ("Transcript: [{0}.000 --> {0}.900]  ", "It sank."),
    ],
)
def test_stamps_are_read_and_times_that_are_said_stay(stamp, words):
    texts = ["渡轮很晚。" if "渡" in words else "The ferry is late."] * 4
    texts.insert(2, words)
    cues = cues_of("".join(f"{stamp.format(4 * at + 2)}{text}\n" for at, text in enumerate(texts)))
    assert [cue[:2] for cue in cues] == [
        (" ".join(text.split()), 4 * at + 2) for at, text in enumerate(texts)
    ]


def test_a_long_text_above_the_first_time_is_no_heading():
    talk = "the ferry is late again\n" * 100
    cues = parse_transcript(f"{talk}[00:00] Hello.", "news", format="stamped").cues
    assert " ".join(cue.text for cue in cues).split() == [*talk.split(), "Hello."]


def test_teams_leaves_out_the_seconds_on_a_whole_minute():
    cues = cues_of(
        "Ilse\n0 minutes 55 seconds0:55\nIlse 0 minutes 55 seconds\nIt sank.\n"
        "Ilse 1 minute\n5 minutes later it rose.\nIlse 1 minute 4 seconds\nSo it goes."
    )
    assert [cue[:2] for cue in cues] == [
        ("It sank.", 55),
        ("5 minutes later it rose.", 60),
        ("So it goes.", 64),
    ]


@pytest.mark.parametrize("number", ["3:{} ", "[3:{}] "])
def test_verses_are_no_times(number):
    verse = "And the waters rose upon the land, and they did not fall."
    with pytest.raises(InputError, match="--input-format text"):
        cues_of("\n".join(number.format(at) + verse for at in range(16, 22)))


def test_utf_16_may_hold_the_bytes_of_a_colour_code():
    text = "甄嬛浑身发冷。\n她不说话。"
    assert [cue.text for cue in read_transcript(text.encode("utf-16"), "news").cues] == text.split()


def test_a_french_colon_after_a_fixed_space_ends_a_label():
    cues = cues_of("Ilse\u00a0: Il pleut.\nOdo\u202f: Oui.\nIlse\u00a0: Encore.")
    assert [(cue.speaker, cue.text) for cue in cues] == [
        ("Ilse", "Il pleut."),
        ("Odo", "Oui."),
        ("Ilse", "Encore."),
    ]


@pytest.mark.parametrize(
    ("opening", "words"),
    [("```\n", ""), ("```text\n", ""), ("```Good evening.\n", "Good evening. "), ("```Hello\n", "Hello ")],
)
def test_only_the_fence_of_copied_text_is_left_out(opening, words):
    assert cues_of(f"{opening}It sank.\n```\n")[0].text == f"{words}It sank."


@pytest.mark.parametrize(
    "stamp", ["{}:00", "00.00.{}", "<00:00:{}>", "[{} - 59]", "{}.50", "3/1/2024 14:31:{}"]
)
def test_lines_that_open_with_times_are_never_prose(stamp):
    text = "Programme\n" + "".join(f"{stamp.format(at)} Doors open\n" for at in (10, 12, 14, 18))
    with pytest.raises(InputError, match=r"news: line 2: .* --input-format text"):
        cues_of(text)
    assert parse_transcript(text, "news", format="text").cues[0].text == " ".join(text.split())


def test_the_format_text_takes_nothing_out():
    text = "Ilse: Is it late? [Music]\nOdo: Very.\nIlse: >> Thanks."
    assert parse_transcript(text, "news", format="text").cues[0].text == " ".join(text.split())


def test_places_point_past_labels_and_sounds_that_hold_the_same_letters():
    text = "\ufeff```\r\nAl: Al [laughs] laughs (music).\r\nBo: Bo\r\nAl: A\r\n```"
    kept = "          ^^          ^^^^^^        ^      ^^      ^"
    wanted = [at for at, mark in enumerate(kept) if mark == "^"]
    assert parse_transcript(text, "news").places.tolist() == wanted
    assert read_transcript(text.encode(), "news").places.tolist() == [at - 1 for at in wanted]


@pytest.mark.parametrize("seed", range(8))
def test_each_place_holds_its_character(seed):
    rng = random.Random(seed)
    pieces = [
        "The ferry sank.", "well-\nknown", "née", "今天\n下雨。", "😀", "[Music]", "(laughs).",
        "[applause], ", "♪", ">>", "\nIlse: ", "\r\nOdo: ", "\n\n", "\r", "\t", "\u00a0",
        "\u2028", "\u200f", "\x7f", "\x07", "\ud800", "\x1c", "\x1b[31m",
        "\nwhisper_init: loading\n", "\ufeff", ".", "?", " ", " ", " ",
    ]  # fmt: skip
    for _ in range(150):
        opening = rng.choice(["Rain. ", "\ufeff Rain. ", "```text\r\nRain. ", "Ilse: Rain. "])
        text = opening + "".join(rng.choices(pieces, k=rng.randrange(40))) + rng.choice(["", "\n```\n", "\0"])
        transcript = parse_transcript(text, "news", format=rng.choice([None, None, "text"]))
        places = transcript.places.tolist()
        assert "".join(text[at] for at in places) == "".join(cue.text for cue in transcript.cues).replace(
            " ", ""
        )
        assert places == sorted(set(places))
