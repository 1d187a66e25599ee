"""An agenda from end to end, with the bundled models."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from archive_samples import results_in

import storyseg
from storyseg import Cue, Transcript
from storyseg.archive.plan import plan
from storyseg.cli.main import run
from storyseg.decoding.decode import GapScores, decode, start_probabilities
from storyseg.decoding.limits import Constraints, Limits
from storyseg.errors import LimitError
from storyseg.models.agenda.model import bundled_agenda_model
from storyseg.transcript import Opening

ITEMS = [
    "Bridge closed",
    "Nurses' strike",
    "Battery factory",
    "Museum theft",
    "Puffins",
    "Football",
    "Weather",
]
OPENINGS = ["Flood water", "Nurses at", "A battery factory", "Police are", "Puffins have", "In football"]
ABSENT = "Bitcoin mining tax"


def titles(result):
    return [story.title for story in result]


def listed(result):
    return [story.title for story in result if result.on_agenda(story)]


def assert_placed(result):
    assert listed(result) == ITEMS
    for title, opening in list(zip(ITEMS, OPENINGS, strict=False))[1:]:
        assert opening.lower() in result[titles(result).index(title)].text.lower()[:120]


@pytest.fixture
def folder(bulletin, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    for name in "ab":
        shutil.copy(bulletin, f"in/{name}.vtt")
    Path("in/a.agenda.txt").write_text("\n".join([*ITEMS[:3], ABSENT, *ITEMS[3:]]))


@pytest.mark.parametrize("model", ["base", "multilingual", "dp", "bayesseg"])
def test_each_item_becomes_its_story_with_any_model(bulletin, model):
    assert_placed(storyseg.segment(bulletin, agenda=ITEMS, model=model, titles="none"))


def test_the_weakest_method_finds_every_item(bulletin):
    assert listed(storyseg.segment(bulletin, agenda=ITEMS, model="texttiling", titles="none")) == ITEMS


def test_a_model_without_probabilities_still_decides_where_words_cannot():
    class Model:
        name = "plain"

        def score(self, document, recording=None):
            return GapScores(np.where(np.isin(np.arange(len(document)), [14, 37]), 1.0, -1.0))

    text = "We went on about it for quite a while after that. " * 60
    result = storyseg.segment(text=text, agenda=["Intro", "Other", "Outro"], model=Model())
    assert (titles(result), result.starts) == (["Intro", "Other", "Outro"], [0, 14, 37])


@pytest.mark.parametrize("form", [str.upper, lambda text: text.lower().replace(".", "").replace(",", "")])
def test_capitals_and_bare_text(bulletin, form):
    text = storyseg.segment(bulletin, titles="none").document.text
    assert_placed(storyseg.segment(text=form(text), agenda=ITEMS))


@pytest.mark.parametrize(
    ("text", "agenda"),
    [
        ("Hello there.", ["Hello"]),
        ("We met today. We left early.", ["Met", "Left"]),
        ("Hello there.", ["???"]),
    ],
)
def test_the_smallest_programmes(text, agenda):
    assert titles(storyseg.segment(text=text, agenda=agenda)) == agenda


def test_chinese():
    stories = {
        "洪水": "暴雨导致河水上涨。洪水淹没了村庄。救援人员转移了群众。大桥因为洪水关闭。",
        "足球比赛": "足球决赛十分精彩。主队攻入两球。守门员扑出点球。球迷庆祝比赛的胜利。",
        "股市": "今天股市大幅上涨。银行股票领涨大盘。投资者对经济前景感到乐观。股市成交量创下新高。",
    }
    result = storyseg.segment(text="".join(stories.values()), agenda=list(stories))
    assert {story.title: story.text.replace(" ", "") for story in result} == stories


def test_a_greeting_and_a_farewell_that_the_agenda_lacks_get_stories(bulletin):
    assert titles(storyseg.segment(bulletin, agenda=ITEMS)) == ["Intro", *ITEMS, "Outro"]


def test_talk_before_and_after_the_agenda_gets_stories_with_ordinary_titles(bulletin):
    result = storyseg.segment(bulletin, agenda=ITEMS[1:5])
    assert titles(result)[1:-1] == ITEMS[1:5]
    assert result[0].title and result[-1].title and listed(result) == ITEMS[1:5]
    assert "Flood water" in result[0].text and result[-1].text.startswith("In football")


@pytest.mark.parametrize("last", ["Outro", "Any other business", "Q&A", "Other"])
def test_items_with_no_words_to_match_are_placed(bulletin, last):
    agenda = ["Intro", *ITEMS[:3], "Other", *ITEMS[4:6], last]
    result = storyseg.segment(bulletin, agenda=agenda)
    assert listed(result) == agenda
    assert result[4].text.startswith("Police are")


def test_an_item_that_never_came_up_is_left_out_and_reported(folder, capsys):
    assert run(["segment", "in/a.vtt", "-o", "a.json"]) == 0
    assert f'not found: "{ABSENT}"' in capsys.readouterr().err
    assert json.loads(Path("a.json").read_text())["agenda"][3] == {"title": ABSENT, "found": False}
    result = storyseg.segment(Path("in/a.vtt"))
    assert_placed(result)
    assert [item.title for item in result.agenda if not item.found] == [ABSENT]
    assert storyseg.read_stories("a.json").agenda == result.agenda


@pytest.mark.parametrize(("low", "high"), [(100, 999), (0, 60), (35, 75)])
def test_limits_on_length_hold(bulletin, low, high):
    result = storyseg.segment(bulletin, agenda=ITEMS[:6], min_length=f"{low}w", max_length=f"{high}w")
    assert listed(result) == ITEMS[:6]
    assert all(low <= story.sentences.word_counts.sum() <= high and story.title for story in result)


def test_a_maximum_length_moves_no_item(bulletin):
    free, cut = (storyseg.segment(bulletin, agenda=ITEMS, max_length=high) for high in (None, "70w"))
    assert len(cut) > len(free)
    assert {(s.title, s.start) for s in free if s.title in ITEMS} <= {(s.title, s.start) for s in cut}


def test_a_mark_starts_a_story_and_moves_no_item_far(bulletin):
    plain = storyseg.segment(bulletin, agenda=ITEMS)
    mark = plain.starts[titles(plain).index("Battery factory")] + 3
    cues = [
        Cue(text, opens=Opening.STORY if at == mark else Opening.SENTENCE)
        for at, text in enumerate(plain.document.texts)
    ]
    result = storyseg.segment(Transcript(tuple(cues)), agenda=ITEMS)
    assert_placed(result)
    assert mark in result.starts


def test_what_cannot_be_met_is_refused_with_the_cause(bulletin):
    class Unreached:
        name = "unreached"

        def score(self, document, recording=None):
            raise AssertionError

    with pytest.raises(LimitError, match=r"more items \(3\) than the programme has sentences \(2\)"):
        storyseg.segment(text="We met today. We left early.", agenda=["A", "B", "C"], model=Unreached())
    with pytest.raises(LimitError, match="7 items of the agenda came up, and cannot each have a story of at"):
        storyseg.segment(bulletin, agenda=ITEMS, min_length="200w")
    for option in ({"stories": 3}, {"detail": 2}):
        with pytest.raises(LimitError, match=f"leave out --{next(iter(option))}"):
            storyseg.Segmenter(agenda=ITEMS, **option)


def test_a_result_keeps_its_agenda_until_told_otherwise(folder):
    assert run(["segment", "in/a.vtt", "-o", "a.json"]) == 0
    saved = Path("a.json")
    assert not storyseg.read_stories(saved).edited
    assert listed(storyseg.title(saved)) == ITEMS
    assert_placed(storyseg.segment(saved, model="dp"))
    assert listed(storyseg.segment(saved, agenda=ITEMS[:2])) == ITEMS[:2]
    afresh = storyseg.segment(saved, agenda="none", stories=3)
    assert len(afresh) == 3 and not afresh.agenda and not set(titles(afresh)) & set(ITEMS)


def test_corrected_stories_stay_with_their_items(folder):
    data = storyseg.segment(Path("in/a.vtt")).to_dict()
    stories = {story["title"]: story for story in data["stories"]}
    stories["Puffins"]["title"] = "Seabirds"
    stories["Battery factory"]["sentences"] += stories["Museum theft"]["sentences"][:3]
    del stories["Museum theft"]["sentences"][:3]
    stories["Football"]["kind"] = "other"
    Path("a.json").write_text(json.dumps(data))
    corrected, result = storyseg.read_stories("a.json"), storyseg.segment(Path("a.json"))
    assert (titles(result), result.starts) == (titles(corrected), corrected.starts)
    assert [item.title for item in result.agenda if not item.found] == [ABSENT]
    assert_placed(storyseg.segment(Path("a.json"), discard_edits=True))


def test_an_agenda_of_which_nothing_came_up_gives_the_ordinary_stories(bulletin):
    plain = storyseg.segment(bulletin, titles="none")
    scores = storyseg.load_model().score(plain.document)
    agenda = bundled_agenda_model().score(
        [ABSENT], plain.document, start_probabilities(scores, plain.document)
    )
    first = agenda.scores.first - np.c_[[0, 100, 0]]
    agenda = replace(agenda, scores=agenda.scores._replace(first=first))
    result = decode(scores, Constraints.of(Limits(), plain.document), agenda)
    assert result.starts == plain.starts and not result.agenda[0].found


@pytest.mark.parametrize("options", [[], ["--agenda", "in/a.agenda.txt"]])
def test_the_agenda_is_never_overwritten(folder, capsys, options):
    before = Path("in/a.agenda.txt").read_bytes()
    for output in (["-f", "youtube", "-o"], ["--save-transcript"]):
        assert run(["segment", "in/a.vtt", *options, "--force", *output, "in/a.agenda.txt"]) == 1
        assert "is an input" in capsys.readouterr().err
    assert Path("in/a.agenda.txt").read_bytes() == before


def test_an_agenda_is_never_a_transcript(folder, capsys):
    assert run(["segment", "in/a.agenda.txt"]) == 1
    assert "is named as an agenda" in capsys.readouterr().err
    assert run(["segment", "in/a.agenda.txt", "in/a.vtt", "in/b.vtt", "-f", "csv"]) == 0
    table = capsys.readouterr().out
    assert table.count("Museum theft") == 1 and "agenda.txt" not in table
    Path("in/list.txt").write_text("\n".join(ITEMS))
    storyseg.segment_archive("in", "out", agenda="in/list.txt", jobs=1)
    assert sorted(results_in(Path("out"))) == ["a.json", "b.json"]
    assert_placed(storyseg.read_stories("out/b.json"))


def test_a_rerun_redoes_a_programme_whose_agenda_changed_came_or_went(folder):
    def rerun():
        summary = storyseg.segment_archive("in", "out", jobs=1)
        return summary.written, [len(storyseg.read_stories(f"out/{name}.json").agenda) for name in "ab"]

    assert rerun() == (2, [8, 0])
    assert rerun() == (0, [8, 0])
    Path("in/a.agenda.txt").write_text("\n".join(ITEMS))
    assert rerun() == (1, [7, 0])
    Path("in/b.agenda.txt").write_text("\n".join(ITEMS[:5]))
    assert rerun() == (1, [7, 5])
    Path("in/a.agenda.txt").unlink()
    assert rerun() == (1, [0, 5])
    Path("in/b.agenda.txt").write_text("")
    (failure,) = storyseg.segment_archive("in", "out", jobs=1).failures
    assert "b.agenda.txt: is an empty agenda" in failure


def test_workers_use_agendas_and_report_missing_items(folder, capsys):
    assert run(["segment", "in", "--output-dir", "out", "--jobs", "2"]) == 0
    assert capsys.readouterr().err.count(ABSENT) == 1
    assert_placed(storyseg.read_stories("out/a.json"))


def test_an_archive_names_the_agendas_that_it_does_not_use(folder, caplog):
    for name in ("a.agenda.md", "bb.agenda.txt"):
        Path("in", name).write_text("\n".join(ITEMS))
    storyseg.segment_archive("in", "out", jobs=1)
    unused = [Path(message.split(": ")[0]).name for message in caplog.messages if "not used" in message]
    assert unused == ["a.agenda.md", "bb.agenda.txt"]


@pytest.mark.parametrize("name", ["agenda.txt", "Rundown.md", "Running order.txt"])
def test_a_bare_agenda_goes_with_the_only_programme_of_its_folder(folder, capsys, name):
    Path("in/may").mkdir()
    Path("in/b.vtt").rename("in/may/b.en.vtt")
    Path("in/may", name).write_text("\n".join(ITEMS))
    command = ["segment", "in", "--output-dir", "out", "--jobs", "1"]
    assert run(command) == 0
    assert f"{name}: taken for the agenda of" in capsys.readouterr().err
    assert [path.name for path in Path("out/may").glob("*.json")] == ["b.en.json"]
    assert_placed(storyseg.read_stories("out/may/b.en.json"))
    assert run([*command, "--agenda", "none"]) == 0
    assert "taken for" not in capsys.readouterr().err
    assert not storyseg.read_stories("out/may/b.en.json").agenda


def test_a_bare_agenda_among_several_programmes_is_named_and_not_used(folder, caplog):
    Path("in/Agenda.txt").write_text("\n".join(ITEMS))
    storyseg.segment_archive("in", "out", jobs=1)
    assert "Agenda.txt: not used, as its folder has 2 programmes" in caplog.text
    assert sorted(results_in(Path("out"))) == ["a.json", "b.json"]
    assert not storyseg.read_stories("out/b.json").agenda


def test_a_bare_agenda_among_named_files_is_used_and_never_overwritten(folder, capsys):
    Path("in/agenda.txt").write_text("\n".join(ITEMS))
    command = ["segment", "in/agenda.txt", "in/b.vtt", "-f", "csv"]
    assert run(command) == 0
    assert capsys.readouterr().out.count("Museum theft") == 1
    assert run([*command, "--force", "-o", "in/agenda.txt"]) == 1
    assert Path("in/agenda.txt").read_text() == "\n".join(ITEMS)


def test_what_may_be_a_transcript_is_read_as_one(tmp_path, caplog):
    for name in ("rundown.txt", "rundown.mp3", "May agenda.txt", "hidden agendas.txt"):
        (tmp_path / name).touch()
    tasks = plan([tmp_path], tmp_path / "out", ".json").tasks
    assert sorted(Path(task.source).stem for task in tasks) == ["May agenda", "hidden agendas", "rundown"]
    (message,) = caplog.messages
    assert "May agenda.txt: read as speech" in message
