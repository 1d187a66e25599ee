import random

import numpy as np
import pytest

from storyseg.text import predicted_starts, sentence_ends
from storyseg.text.sentences import split_sentences
from storyseg.transcript import Cue, Opening, Transcript
from storyseg.vocabulary import count_words, locate_words

# Each bar is where a sentence must end.
SPLITS = [
    "The river rose 2.5 metres.| Forty homes were cleared!| Will it drop?| Nobody knows...| We wait.",
    "Dr. Lee met Mr. J. K. Smith at St. Paul's.| They spoke.",
    "It lost its largest U.S. customer.| Sales fell in the U.S.| The firm said so.",
    "She said \"Go home.\"| (They did.)| Then it rained .| It stopped . ''| Good.",
    "It is No. 1 again.| I said no.| Fine.",
    "See example.com or v1.2.3 today.| I am 25.| My sister is 9.| Really?!| Yes.",
    "Am 3. Oktober kam z.B. Regen.| „Es war kalt.“| Das war der 2. Tag.| Gut.",
    "Vaalit ovat 2. huhtikuuta.| Sää on kylmä.",
    "Il a dit : « Bonjour ! »| Ça va ?| Oui.",
    "¿Qué pasa?| ¡Nada!| Bien.",
    "今天下雨。|他说：“走吧！”|你去吗?|我去。",
    "「行こう。」と彼は言った。|雨が降った。",
    "네.| 비가 옵니다.",
    "बारिश हुई।| पुल बंद है।",
    "هل هذا صحيح؟| نعم.",
    "بارش ہوئی۔| پل بند ہے۔",
    "... well.| Yes. ... !| No.",
]


def split(text):
    return [sentence.text for sentence in split_sentences(Transcript((Cue(text),)))]


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
@pytest.mark.parametrize("marked", SPLITS)
def test_marks_end_sentences_in_any_case(marked, case):
    assert split(case(marked).replace("|", "")) == [part.strip() for part in case(marked).split("|")]


def test_times_speakers_and_pauses():
    #  0        10  12      16   17    19
    #  |Aaaa. Bbbb|  |ccc. Ddd|   |Eee|
    #  <------- Ann ---------->   <Bob>
    cues = (Cue("Aaaa. Bbbb", 0, 10, "Ann"), Cue("ccc. Ddd", 12, 16, "Ann"), Cue("Eee", 17, 19, "Bob"))
    found = split_sentences(Transcript(cues, speech_times=True))
    assert [(s.text, s.start, s.end, s.speaker, s.pause, s.opens) for s in found] == [
        ("Aaaa.", 0, 5, "Ann", 0, Opening.SENTENCE),
        ("Bbbb ccc.", 6, 14, "Ann", 0, Opening.SENTENCE),
        ("Ddd", 14.5, 16, "Ann", 0, Opening.SENTENCE),
        ("Eee", 17, 19, "Bob", 1, Opening.TURN),
    ]
    assert {s.pause for s in split_sentences(Transcript(cues))} == {None}


def test_unspaced_cues_join_without_a_space():
    found = split_sentences(Transcript((Cue("今天下"), Cue("雨。明天"), Cue("晴。"))))
    assert [sentence.text for sentence in found] == ["今天下雨。", "明天晴。"]


def test_punctuated_text_never_loads_the_model(monkeypatch):
    monkeypatch.setattr(predicted_starts, "bundled_punctuator", None)
    long = "and then, as the river rose again, we walked on " * 12 + "home."
    assert split(f"It rained. {long} It stopped.") == ["It rained.", long, "It stopped."]


@pytest.mark.parametrize("seed", range(30))
def test_every_word_is_kept_once_wherever_cues_end(seed):
    rng = random.Random(seed)
    pool = ["we", "saw", "the", "river", "-", "♪", "é\u0301", "\u0301", "ฝนตก", "下雨x", "42"] * 12
    pool += ["it.", "Mr.", "?", '"', "so,", "。x"] * (seed % 4)
    words = rng.choices(pool, k=rng.randint(1, 400))
    whole = split(" ".join(words))
    assert "".join(whole).replace(" ", "") == "".join(words)
    assert all(text and text == text.strip() for text in whole)
    spaced = [word for word in words if word != "ฝนตก"] or ["we"]
    by_word = split_sentences(Transcript(tuple(map(Cue, spaced))))
    assert [sentence.text for sentence in by_word] == split(" ".join(spaced))


def test_no_cues_give_no_sentences():
    assert split_sentences(Transcript(())) == []


@pytest.mark.parametrize(("text", "count"), [("a b, c", 3), ("née à Nice", 3), ("下雨。 5G 好", 4)])
def test_words_are_counted_and_located(text, count):
    words, offsets = locate_words(text)
    assert count_words(text) == len(words) == count
    assert all(text.startswith(word, offset) for word, offset in zip(words, offsets, strict=True))


def test_starts_never_go_back_when_speakers_overlap():
    cues = (Cue("Aaaa. Bbb.", 0, 10, "Ann"), Cue("Yes.", 2, 3, "Bob"))
    assert [(s.start, s.end) for s in split_sentences(Transcript(cues))] == [(0, 5), (2, 10), (2, 3)]


def test_the_short_cut_for_plain_marks_agrees_with_the_rules(monkeypatch):
    pick = random.Random(0).choices
    parts = [
        "Mrs",
        "PROF",
        "approx",
        "ph.d",
        "etc",
        "no",
        "rain",
        "The",
        "é",
        "7",
        '"',
        ")",
        "?",
        "。",
        "...",
    ]
    texts = ["".join(pick([*parts, ". ", ". ", ". ", " "], k=12)) for _ in range(2000)]
    quick = list(map(sentence_ends.sentence_ends, texts))
    monkeypatch.setattr(sentence_ends, "_MAY_END_ABBREVIATION", np.ones((32, 32, 32), bool))
    assert list(map(sentence_ends.sentence_ends, texts)) == quick
