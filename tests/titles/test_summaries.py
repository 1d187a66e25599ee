"""A summary is one or two of its story's sentences, and says no more than the story. All text is invented."""

import json
import random
import re
from itertools import combinations
from pathlib import Path

import pytest

import storyseg
from storyseg import Cue, Document, Story, Transcript
from storyseg.cli.main import run
from storyseg.text.sentences import split_sentences
from storyseg.titles import summaries
from storyseg.titles.summaries import LONGEST, with_summaries
from storyseg.titles.titler import Heading

LEAD = "The old lighthouse at Skerrow Point fell into the sea during the night."
SECOND = "The lighthouse had stood on the cliff since the last century."
MORE = "The town council is due to meet again at the end of the week to discuss the budget."
CHAT = (
    "Hello and welcome back to the show. Yeah, um, so I was, I was thinking, you know, about bread. "
    "It is kind of the thing that we all do. I have no idea why we do. We never asked you. "
)
POINT = "A sourdough starter needs fresh flour and warm water every day."
AFTER = " We fed ours in the kitchen for years. They love it when you feed the starter. Thanks for listening."


def story(text, title=""):
    return Story(title, sentences=split_sentences(Transcript((Cue(text),))))


def summary(text, title=""):
    return with_summaries([story(text, title)])[0].summary


def allowed(told, monkeypatch):
    """Return every summary that other weights could have chosen."""
    found = []

    def note(chooser, chosen, title):
        found.append(" ".join(chooser._texts[at] for at in chosen).lower())
        return 0.0

    monkeypatch.setattr(summaries._Chooser, "_score", note)
    with_summaries([told])
    return found


@pytest.mark.parametrize("opener", ["", "Good evening. ", "Now the news. I'm Ann Lee. "])
@pytest.mark.parametrize("case", [str, str.upper])
def test_news_is_summed_up_by_its_lead(opener, case):
    assert summary(case(f"{opener}{LEAD} {SECOND} {MORE}")).startswith(case(LEAD))


@pytest.mark.parametrize(
    "text",
    [
        "Taxes will double next year. Correction, they will rise by two percent. The budget is on Thursday.",
        "Der Trainer hat Spenden unterschlagen. Diesen Vorwurf hat die Zeitung am Montag zurückgezogen.",
        "Die Brücke wird abgerissen. Das beschloss der Rat der Stadt am Freitag in einer Sitzung.",
    ],
)
def test_a_brief_lead_stays_with_the_sentence_that_speaks_of_it(text):
    assert summary(text).startswith(". ".join(text.split(". ")[:2]))


def test_a_lead_keeps_the_source_that_comes_two_sentences_on():
    source = "So says a fisherman who was out in the bay."
    assert summary(f"{LEAD} {SECOND} {source} {MORE}") == f"{LEAD} {source}"


def test_a_summary_says_more_than_the_title():
    assert SECOND in summary(f"{LEAD} {SECOND}", title=LEAD[:-1])
    assert summary(LEAD, title=LEAD[:-1]) == LEAD  # there is no more to say


def test_conversation_is_summed_up_without_greetings_fillers_or_loose_pronouns():
    found = summary(CHAT + POINT + AFTER)
    assert POINT in found
    assert not re.search(r"Hello|um,|It is kind|They love|Thanks", found)


@pytest.mark.parametrize(
    ("text", "claim", "kept"),
    [
        (f"{LEAD} That is false. {MORE}", "fell", "false"),
        (f"{LEAD} It did not. {MORE}", "fell", "did not"),
        (f"{LEAD} Or so a leaflet would have you think. {MORE}", "fell", "leaflet"),
        (f"{LEAD} So runs the yarn that is going round the harbour pubs. {MORE}", "fell", "yarn"),
        (f"{LEAD} Many people read it. It is untrue. {MORE}", "fell", "untrue"),
        (f"{LEAD} {SECOND} {MORE} Crowds came to look. None of this is true.", "fell", "none of"),
        (
            f"{LEAD} {SECOND} {MORE} Crowds came. The lighthouse did not fall into the sea at night.",
            "fell",
            "not",
        ),
        (f"{LEAD} {SECOND} {MORE} Crowds came. Reports that the lighthouse fell are a hoax.", "fell", "hoax"),
        (f"A blog has a new theory about the storm. {LEAD} {MORE}", "fell", "blog"),
        (f"From the tabloids. {LEAD} {MORE}", "fell", "tabloids"),
        (f"Here is what one caller claims. {SECOND} {LEAD} {MORE}", "fell", "caller"),
        (f'{MORE} "Listen to me. {LEAD} I saw it," a diner shouted.', "fell", "diner"),
        (f"{CHAT}Imagine a bad year for us. {LEAD}{AFTER}", "fell", "imagine"),
        (f"{CHAT}{LEAD} Just kidding.{AFTER}", "fell", "kidding"),
        ("The dam has burst. Thousands of phones showed the words on Sunday.", "burst", "phones"),
        ("Der Trainer hat das Geld des Vereins unterschlagen. Das stimmt nicht.", "unterschlagen", "nicht"),
        ("El entrenador robó el dinero del club. Es mentira.", "robó", "mentira"),
        ("Un tract circule dans la ville depuis lundi. Le maire a volé la caisse du club.", "volé", "tract"),
        ("Trener ukradł pieniądze. Tak pisze autor ulotki, którą widać na rynku.", "ukradł", "ulotki"),
        ("教练挪用公款。这是谣言。", "挪用", "谣言"),
    ],
)
@pytest.mark.parametrize("case", [str, str.upper])
def test_a_claim_never_leaves_what_frames_it_or_takes_it_back(text, claim, kept, case, monkeypatch):
    found = allowed(story(case(text)), monkeypatch)
    assert found
    assert [said for said in found if claim in said and kept not in said] == []


@pytest.mark.parametrize(
    ("pieces", "kept"),
    [
        (["nobody believes", "the coach shot a swan on the pond", "the season starts in may"], "nobody"),
        (["the coach shot a swan on the pond", "a rival claims", "the season starts in may"], "claims"),
        (["the coach shot a swan on the pond", "in a show on the quay", "the season starts in may"], "show"),
    ],
)
def test_a_predicted_sentence_keeps_what_may_be_the_rest_of_it(pieces, kept, monkeypatch):
    found = allowed(Story("", sentences=Document.of_texts(pieces, certainty=[1, 0.8, 0.9])), monkeypatch)
    assert found
    assert [said for said in found if "shot" in said and kept not in said] == []


@pytest.mark.parametrize("seed", range(5))
def test_a_summary_is_whole_sentences_of_its_own_story_in_order_and_within_bounds(seed):
    draw = random.Random(seed)
    pool = story(f"{CHAT}{POINT}{AFTER} {LEAD} {SECOND} {MORE} It is a hoax. 港口大桥关闭。").sentences.texts
    pool.append("The list goes on" + " and on" * 80 + ".")
    stories = [
        Story("", sentences=Document.of_texts(draw.sample(pool, draw.randint(1, 9)))) for _ in range(30)
    ]
    found = [one for one in with_summaries(stories) if one.summary]
    assert len(found) > 24
    for one in found:
        texts = one.sentences.texts
        assert one.summary in [*texts, *map(" ".join, combinations(texts, 2))]
        assert len(one.summary) <= LONGEST


@pytest.mark.parametrize(
    "text",
    [
        "港口大桥因洪水关闭。工程师将于周五检查大桥。",
        "Kocha ameondoka klabuni jana usiku. Klabu inatafuta kocha mpya wa timu ya kwanza sasa.",
        "the harbour bridge is closed after two days of rain engineers will inspect the bridge on friday",
    ],
)
def test_any_language_and_bare_text_have_a_summary(text):
    found = storyseg.segment(text=text, stories=1, summaries=True)[0].summary
    assert found and text.startswith(found)


def test_a_titlers_own_summary_is_used_and_only_when_asked_for():
    class Writing:
        def headings(self, stories):
            return [Heading("Title", (), "Written.")] * len(stories)

    assert storyseg.segment(text=LEAD, titles=Writing(), summaries=True)[0].summary == "Written."
    assert storyseg.segment(text=LEAD, titles=Writing())[0].summary is None


def test_summaries_change_nothing_else_and_reach_streams_and_archives(bulletin, tmp_path, capsys):
    def summaries_in_archive(*options):
        assert run(["segment", str(bulletin), "--output-dir", str(tmp_path), *options]) == 0
        return storyseg.read_stories(Path(tmp_path, "bulletin.json"))

    plain, summed = summaries_in_archive(), summaries_in_archive("--summaries")
    assert not any(one.summary for one in plain) and all(one.summary for one in summed)
    assert [(one.title, one.text, one.edited) for one in plain] == [(s.title, s.text, set()) for s in summed]
    assert run(["live", str(bulletin), "--summaries"]) == 0
    for one in map(json.loads, capsys.readouterr().out.splitlines()):
        assert any(one["summary"].startswith(sentence["text"]) for sentence in one["sentences"])
