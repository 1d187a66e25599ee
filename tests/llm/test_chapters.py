"""What becomes of a model's chapters: limits, windows and titles."""

import json
import random
from itertools import accumulate
from pathlib import Path

import numpy as np
import pytest
from fake_endpoint import SUBJECTS, completion, programme, right_answer

import storyseg
from storyseg.cli.main import run
from storyseg.llm.prompts import usual_chapters
from storyseg.llm.tokens import most_tokens
from storyseg.llm.windows import plan_windows, shares

LENGTHS = [4, 12, 5, 20]
STARTS, ASIDES = [0, 4, 16, 21], [10, 31]
TEXT = programme(LENGTHS)


def titles(result):
    return [story.title for story in result]


def rank(server, changes):
    """Have the model change these fields of the chapters and runners-up at these sentences."""

    def reply(request):
        answer = right_answer(request)
        for entry in answer.get("chapters", []) + answer.get("runners_up", []):
            entry |= changes.get(entry["start"] - 1, {})
        return completion(answer)

    server.usual = reply


def test_one_request_gives_starts_kinds_titles_and_summaries(server, segment):
    rank(server, {16: {"kind": "teaser"}})
    result = segment(TEXT, summaries=True)
    assert (result.starts, result.model, len(server.requests)) == (STARTS, "llm:m", 1)
    assert titles(result) == [f"All about {subject}" for subject in SUBJECTS[:4]]
    assert [story.kind for story in result] == ["story", "story", "teaser", "story"]
    assert {story.summary for story in result} == {"In short."}
    assert all(story.keywords for story in result)
    assert {story.confidence for story in result} | set(result.document.column("probability")) == {None}
    assert {story.summary for story in segment(TEXT)} == {None}


def test_another_titler_wins(server, segment):
    assert titles(segment(TEXT, titles="none")) == [""] * 4
    quick = segment(TEXT, titles="quick")
    assert quick.starts == STARTS and not any("All about" in title for title in titles(quick))


def test_more_and_fewer_stories_follow_the_ranks(server, segment):
    rank(server, {4: {"strength": 4}, 16: {"strength": 1}, 31: {"strength": 3}})
    by_rank = [0, 21, 4, 16, 31, 10]
    for count in range(1, 7):
        assert segment(TEXT, stories=count, titles="none").starts == sorted(by_rank[:count])
    assert segment(TEXT, detail=0.5, titles="none").starts == [0, 21]
    assert segment(TEXT, detail=1.5, titles="none").starts == sorted(by_rank)
    extra = set(segment(TEXT, stories=7, titles="none").starts) - set(by_rank)
    assert len(extra) == 1 and len(server.requests) == 1


def test_a_story_that_a_limit_changed_gets_a_fresh_title(server, segment):
    result = segment(TEXT, max_length="150w")
    assert result.starts == [*STARTS, 31]
    assert [title.split()[0] for title in titles(result)] == ["All", "All", "All", "Fresh:", "Fresh:"]
    assert list(server.requests[1].stories.values()) == [story.text for story in result[3:]]
    merged = segment(TEXT, min_length="100w")
    assert all(story.sentences.word_counts.sum() >= 100 for story in merged)
    assert len(merged) == 2 and titles(merged)[0].startswith("Fresh: Now we turn to bridges")


def test_marks_and_corrections_hold(server, segment, llm_options):
    marked = TEXT.replace(
        "People spoke about the taxes on day 5 ", "\n>>> People spoke about the taxes on day 5 "
    )
    assert segment(marked).starts == [*STARTS, 26]
    saved = segment(TEXT, stories=5).to_dict()
    cut = len(saved["stories"])
    changed = next(
        story for story in saved["stories"] if story["title"].startswith("Fresh: Here is an aside")
    )
    changed["title"] = "My own"
    Path("saved.json").write_text(json.dumps(saved))
    assert run(["segment", "saved.json", "--model", "llm", "-o", "again.json", *llm_options]) == 0
    again = storyseg.read_stories(Path("again.json"))
    assert len(again) == cut and titles(again).count("My own") == 1


def test_an_agenda_holds(segment):
    agenda = ["Bridges", "Nurses", "Floods", "Taxes"]
    result = segment(TEXT, agenda=agenda, summaries=True)
    assert (titles(result), result.starts) == (agenda, STARTS)
    assert {story.summary for story in result} == {"In short."}


def test_titles_keep_the_boundaries_of_any_model(server, segment, bulletin):
    text = bulletin.read_text("utf-8")
    plain, result = storyseg.segment(text=text), segment(text, "base", titles="llm", summaries=True)
    assert (result.starts, result.model) == (plain.starts, "base")
    assert [(s.kind, s.confidence) for s in result] == [(s.kind, s.confidence) for s in plain]
    assert all(title.startswith(("Fresh", "Intro", "Outro", "Sponsor")) for title in titles(result))
    assert {story.summary for story in result} == {"A fresh summary."}
    assert sum(len(request.stories) for request in server.requests) == len(result)


@pytest.mark.parametrize("seed", range(4))
def test_windows_leave_no_seam(server, segment, seed):
    """Each window has a spurious start on its first and last line, and puts the others up to a line late."""
    generator = random.Random(seed)
    lengths = [generator.randint(6, 40) for _ in range(16)]

    def reply(request):
        answer, late = right_answer(request), len(request.user) % 2
        last, edge = len(request.lines), {"strength": 5, "kind": "other", "title": "Intro", "summary": ""}
        for chapter in answer["chapters"]:
            chapter["start"] = min(chapter["start"] + late * (chapter["start"] > 1), last)
        answer["chapters"] += [edge | {"start": 1}] + [edge | {"start": last}] * ("goes on" in request.user)
        return completion(answer)

    server.usual = reply
    result = segment(programme(lengths), context=3000, titles="none", concurrency=3)
    assert len(server.requests) > 5 and len(result) == len(lengths)
    assert set(np.subtract(result.starts, [0, *accumulate(lengths[:-1])])) <= {0, 1}
    assert sum('"Intro"' in request.body["messages"][0]["content"] for request in server.requests) == 1


def test_two_views_of_one_boundary_count_once():
    """
    window A  0 ------------------- 60
    window B            40 ------------------ 100
    """
    windows, bounds = [range(60), range(40, 100)], np.arange(101) * 10
    for ours in range(45, 56):
        for theirs in range(45, 56):
            first, second = shares(windows, [[ours], [theirs]], bounds)
            assert (first.start, first.stop, second.stop) == (0, second.start, 100)
            assert (ours in first) + (theirs in second) == 1


def test_windows_cover_fit_and_overlap():
    generator = np.random.default_rng(0)
    for _ in range(200):
        room = int(generator.integers(800, 30_000))
        sizes = generator.integers(1, generator.integers(2, room // 8 + 1), generator.integers(1, 500))
        windows = plan_windows(sizes, room)
        assert (windows[0].start, windows[-1].stop) == (0, len(sizes))
        assert all(0 < sizes[window].sum() <= room for window in windows)
        owned = shares(windows, [[]] * len(windows), np.r_[0, sizes.cumsum()])
        assert [index for share in owned for index in share] == list(range(len(sizes)))
        assert all(set(share) <= set(window) for share, window in zip(owned, windows, strict=True))
        assert all(share.start > window.start for share, window in zip(owned[1:], windows[1:], strict=True))


def test_no_intro_in_mid_programme(server, segment):
    def reply(request):
        answer = right_answer(request)
        for chapter in answer.get("chapters", []):
            chapter["title"] = "Intro" if "harvests" in chapter["title"] else chapter["title"]
        return completion(answer)

    server.usual = reply
    result = segment(programme([15] * 10), context=3000)
    assert len(result) == 10 and result[6].title.startswith("Fresh: Now we turn to harvests")


@pytest.mark.parametrize(
    ("genre", "strength", "thinned"), [("talk", 2, True), ("talk", 5, False), ("news", 2, False)]
)
def test_windows_of_talk_keep_the_granularity_of_the_whole(server, segment, genre, strength, thinned):
    def reply(request):
        answer = right_answer(request) | {"genre": genre}
        return completion(answer | {"chapters": [c | {"strength": strength} for c in answer["chapters"]]})

    server.usual = reply
    result = segment(programme([5] * 40), context=3000, titles="none")
    usual = usual_chapters(result.document.word_counts.sum())
    assert usual <= len(result) <= 1.5 * usual if thinned else len(result) == 40


@pytest.mark.parametrize(
    "text",
    [
        programme([300]),
        "今天的新闻说，桥梁已经关闭，工程师将在星期五检查。" * 150,
        "วันนี้สะพานปิดซ่อมวิศวกรจะตรวจสอบในวันศุกร์" * 200,
        "The score was 1234567890, 2345678901 and 3456789012. " * 100,
        "x" * 30_000,
    ],
    ids=["english", "chinese", "thai", "numbers", "one word"],
)
def test_a_story_longer_than_the_context_is_asked_about_within_it(server, segment, text):
    (story,) = segment(text, context=2000, stories=1, titles="llm")
    assert story.title.startswith(("Fresh", "All about"))
    for request in server.requests:
        sent = "".join(message["content"] for message in request.body["messages"])
        assert most_tokens(sent) + request.body["max_tokens"] <= 2000
        assert request.body["max_tokens"] >= 400


def test_a_long_story_is_shown_from_end_to_end(server, segment):
    segment(programme([300]), "base", context=2000, stories=1, titles="llm")
    (shown,) = server.requests[0].stories.values()
    assert shown.startswith("Now we turn") and shown.endswith("day 299 of week 0.") and "[...]" in shown


def test_the_language_is_asked_for(server, segment):
    german = (
        "Die Brücke ist seit dem Morgen gesperrt, und es ist nicht klar, wann sie sich wieder öffnet. " * 3
    )
    segment(german)
    segment(german, "base", titles="llm")
    assert ['own language (probably "de")' in request.user for request in server.requests] == [True, True]


def test_one_sentence_more_or_less_makes_a_story_new(server, segment):
    """A mark takes the last of 20 sentences away, and a limit joins a chapter of one sentence to 20."""
    last = "People spoke about the taxes on day 19 "
    shortened = segment(TEXT.replace(last, f"\n>>> {last}"))
    assert shortened.starts == [*STARTS, 40] and shortened[3].title.startswith("Fresh")
    lengthened = segment(programme([20, 20, 1]), min_length="50w")
    assert [title.split()[0] for title in titles(lengthened)] == ["All", "Fresh:"]


def test_merged_chapters_have_the_kind_of_most_of_their_words(server, segment):
    rank(server, {0: {"kind": "teaser"}, 12: {"kind": "commercial"}})
    result = segment(programme([3, 9, 9, 3]), min_length="100w", titles="none")
    assert (result.starts, [story.kind for story in result]) == ([0, 12], ["story", "commercial"])


WELCOME = "Welcome to Garden Hour, I'm Ann Lee. Thanks for joining us today. "
ADVERT = "Now we turn to Fernly. This episode is brought to you by Fernly. Use the code GARDEN at fernly.com."


def test_a_labelled_story_gets_a_written_summary(server, segment):
    text = f"{WELCOME}{TEXT} {ADVERT}"
    result = segment(text, summaries=True)
    assert (result[0].title, result[-1].title) == ("Intro", "Sponsor: Fernly")
    assert {story.summary for story in result} == {"In short."} and len(server.requests) == 1

    llm = storyseg.LlmSettings(server.url, "m")
    storyseg.title(result, titles="llm", llm=llm)
    again = storyseg.title(result, titles="llm", summaries=True, llm=llm)
    assert {story.summary for story in again} == {"A fresh summary."} and again[0].title == "Intro"
    assert [len(request.stories) for request in server.requests[1:]] == [4, 2]


def test_a_missing_summary_is_asked_for_and_an_extract_is_announced(server, segment, caplog):
    rank(server, {4: {"summary": ""}})
    assert segment(TEXT, summaries=True)[1].summary == "A fresh summary." and not caplog.text
    server.usual = completion({"1": {"title": "Bridges", "summary": "..."}})
    (story,) = segment(programme([4]), "base", stories=1, titles="llm", summaries=True)
    assert story.summary in story.text and "1 of the summaries to be extracts" in caplog.text


def test_nothing_is_sent_where_every_title_is_typed(server, segment):
    saved = segment(TEXT).to_dict()
    for number, story in enumerate(saved["stories"]):
        story["title"] = f"Mine {number}"
    Path("saved.json").write_text(json.dumps(saved))
    result = storyseg.title(Path("saved.json"), titles="llm", llm=storyseg.LlmSettings(server.url, "m"))
    assert result[3].title == "Mine 3" and len(server.requests) == 1


def test_the_labels_that_a_model_gives_are_in_the_language_of_the_programme(server, segment):
    spanish = "El puente de la ciudad está cerrado desde la mañana, y no se sabe cuándo lo van a abrir. " * 4
    said = ["Intro", "Sponsor: Fernly", "Intro al puente", "Outro"]
    chapters = [
        {"start": start, "strength": 5, "kind": "story", "title": title, "summary": ""}
        for start, title in enumerate(said, 1)
    ]
    server.usual = completion({"genre": "talk", "chapters": chapters})
    assert titles(segment(spanish)) == [
        "Introducción",
        "Patrocinador: Fernly",
        "Intro al puente",
        "Despedida",
    ]


def test_a_few_stories_are_asked_about_in_the_language_of_all(server, segment):
    german = "Die Brücke ist seit dem Morgen gesperrt, und es ist nicht klar, wann sie sich wieder öffnet. "
    english = "We will rock you, and that is what they have been singing. "
    chapters = [
        {"start": start, "strength": 5, "kind": "story", "title": title, "summary": ""}
        for start, title in ((1, ""), (2, "Brücke"), (12, ""))
    ]
    server.script.append(completion({"genre": "talk", "chapters": chapters}))
    segment(english + german * 10 + english)
    assert len(server.requests[1].stories) == 2 and '(probably "de")' in server.requests[1].user


def test_the_items_of_an_agenda_are_sent_only_for_summaries(server, segment):
    agenda = ["Bridges", "Nurses", "Floods", "Taxes"]
    plain, result = (
        storyseg.segment(text=TEXT, agenda=agenda),
        segment(TEXT, "base", titles="llm", agenda=agenda),
    )
    assert titles(result) == agenda and not server.requests
    assert [story.keywords for story in result] == [story.keywords for story in plain]
    result = segment(TEXT, "base", titles="llm", agenda=agenda, summaries=True)
    assert {story.summary for story in result} == {"A fresh summary."} and len(server.requests) == 1
