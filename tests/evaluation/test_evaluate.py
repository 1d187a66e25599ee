import json
import shutil
from pathlib import Path

import pytest
from archive_samples import CueWordModel, invent, record, srt

from storyseg.cli.main import run
from storyseg.corpus.load import load_corpus
from storyseg.corpus.reference import heading, make_reference
from storyseg.decoding.limits import Length
from storyseg.errors import InputError
from storyseg.evaluation.evaluate import Score, WordPositions, score_model, score_stories
from storyseg.evaluation.forms import as_file, sentences_in_form
from storyseg.evaluation.metrics import Matches
from storyseg.evaluation.report import evaluate
from storyseg.models.registry import model_path
from storyseg.readers.transcripts import parse_transcript
from storyseg.story import Story
from storyseg.text.sentences import split_sentences
from storyseg.transcript import Cue, Sentence


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "corpus.jsonl"
    path.write_text("".join(record(f"show/{n}", invent(n), timed=True) for n in range(8)))
    return path


def programme(*texts):
    return make_reference((([Cue(text)], heading()) for text in texts), id="p")


@pytest.mark.parametrize("form", ["given", "flat", "lines", "timed"])
def test_a_perfect_model(corpus, form):
    total = sum(score_model(CueWordModel(), load_corpus(corpus), form), Score())
    assert total.matches == total.within_10 == Matches(24, 24, 24)
    assert (total.pk_sum, total.window_diff_sum, total.programmes, total.words) == (0, 0, 8, 8 * 320)
    assert total.calibration.error == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("tolerance", "hits"), [("20w", 24), ("19w", 0), ("8s", 24), ("7.9s", 0)], ids=lambda value: str(value)
)
def test_two_sentences_late_is_twenty_words_and_eight_seconds(corpus, tolerance, hits):
    total = sum(score_model(CueWordModel(2), load_corpus(corpus), tolerance=Length.parse(tolerance)), Score())
    assert (total.matches.hits, total.within_50.hits, total.within_10.hits) == (hits, 24, 0)


def test_forms():
    sample = programme("It's ON, now.", "<b> & Co.")
    assert as_file(sample, "flat") == ("It's ON, now. <b> & Co.", ".txt")
    assert as_file(sample, "lines")[0] == "It's ON, now.\n<b> & Co."
    assert as_file(sample, "bare")[0] == "it's on now b co"
    assert as_file(programme("今天下雨了。", "明天是晴天。"), "flat")[0] == "今天下雨了。明天是晴天。"


def test_positions_count_words_or_characters_whatever_the_tokenisation():
    positions = WordPositions(programme("Don't stop -- the U.S. said.", "Then more."))
    assert (positions.story_starts, positions.length) == ([0, 5], 7)
    assert positions.of_texts(["do n't stop", "the u. s. said then more"]) == [0, 2]
    assert WordPositions(programme("今天下雨了。", "明天是晴天。")).story_starts == [0, 5]


def test_positions_survive_dropped_and_misheard_words():
    words = [f"w{n}" for n in range(300)]
    positions = WordPositions(programme(" ".join(words)))
    heard = [[w if n % 17 else "eh" for n, w in enumerate(part, 1)] for part in (words[30:100], words[100:])]
    assert positions.of_texts([" ".join(part) for part in heard])[1] == 100
    with pytest.raises(InputError, match="do not hold the words"):
        positions.of_texts(["something else " * 150])


def test_a_story_of_punctuation_alone_adds_no_boundary():
    stories = [Story("", sentences=(Sentence(text),)) for text in ("a b", "...", "c d", "!")]
    assert score_stories(programme("a b", "c d"), stories).matches == Matches(1, 1, 1)


def test_a_report_compares_each_system_with_the_first(corpus):
    report = evaluate(corpus, [CueWordModel(), CueWordModel(2)])
    assert [(row["f1"], row["f1_within_10"], row["form"]) for row in report["results"]] == [
        (1, 1, "flat"),
        (1, 0, "flat"),
    ]
    tests = {test["measure"]: test for test in report["comparisons"]}
    assert (tests["f1"]["difference"], tests["f1"]["p_value"]) == (0, 1)
    assert tests["f1_within_10"]["difference"] == -1
    assert tests["f1_within_10"]["p_value"] < 0.01


@pytest.mark.parametrize(("form", "format"), [("flat", "json"), ("timed", "vtt"), ("timed", "podcast")])
def test_predictions_from_files_score_as_the_model_does(corpus, tmp_path, capsys, form, format):
    inputs, found = str(tmp_path / "inputs"), str(tmp_path / "found")
    assert run(["evaluate", str(corpus), "--as", form, "--write-inputs", inputs]) == 0
    assert run(["segment", inputs, "--model", "texttiling", "--format", format, "--output-dir", found]) == 0
    command = ["evaluate", str(corpus), "--as", form, "--model", "texttiling", "--predictions", found]
    assert run([*command, "--format", "json"]) == 0
    ours, theirs = json.loads(capsys.readouterr().out)["results"]
    assert ours["f1"] > 0.5
    assert ours | {"system": found} == theirs
    assert run(command) == 0
    table = capsys.readouterr().out
    assert f"{ours['f1']:.3f}" in table
    assert all(
        name in table for name in ("F1 within 50 words", "F1 within 10 words", "WindowDiff", "p = 1.000")
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--predictions", "."], "expected show_0.json"),
        (["--predictions", "nowhere"], "No such file"),
        (["--tolerance", "near"], "not a length"),
        (["--model", "texttiling", "--tolerance", "5s", "plain.jsonl"], "not timed throughout"),
        (["--model", "texttiling", "--as", "round"], "not a form"),
        (["--format", "csv"], "not a format"),
        (["--tolerance", "200c"], "in words or in time"),
        (["--min-length", "9w", "--max-length", "5w"], "above the maximum"),
        (["-o", "corpus.jsonl", "--force"], "is an input"),
        (["-o", "plain.jsonl"], "no record of writing it"),
    ],
)
def test_refusals(corpus, tmp_path, monkeypatch, capsys, options, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "plain.jsonl").write_text(record("plain", invent(0)))
    assert run(["evaluate", "corpus.jsonl", *options]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_the_timed_form_is_what_its_file_reads_as():
    texts = ["[music]", "ANN: Snow shut <the>", "pass & more. >> Did it?", "(laughs) Yes.", "Rain is due."]
    cues = [Cue(text, 2 * n, 2 * n + 1.5, "B & C" if n > 2 else None) for n, text in enumerate(texts)]
    reference = make_reference([(cues[:3], heading()), (cues[3:], heading())])
    read = split_sentences(parse_transcript(*as_file(reference, "timed")))
    assert sentences_in_form(reference, "timed") == read
    assert "music" not in read.text


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("c").mkdir()
    Path("c/talk.srt").write_text(srt([sentence for story in invent(0, 3, 4) for sentence in story]))
    Path("c/talk.youtube.txt").write_text("0:00 Flood\n0:16 Strike\n0:32 Factory\n")


@pytest.mark.parametrize(
    ("options", "written"),
    [(["-o", "r.json"], "r.json"), (["-o", "c/r.txt"], "c/r.txt"), (["--write-inputs", "in"], "in/talk.vtt")],
)
def test_only_an_untouched_output_is_replaced_without_force(folder, capsys, options, written):
    command = ["evaluate", "c", *options]
    assert run([*command, "--as", "timed"]) == run(command) == 0
    ours = Path(written).read_text()
    Path(written).write_text("my notes")
    assert run(command) == 1
    assert "has been edited" in capsys.readouterr().err
    assert Path(written).read_text() == "my notes"
    assert run([*command, "--force"]) == 0
    assert Path(written).read_text() == ours


@pytest.mark.parametrize(
    "options",
    [
        ["c", "-o", "c/talk.youtube.txt"],
        ["c/talk.srt", "-o", "none/../c/talk.youtube.txt"],
        ["c", "--predictions", "theirs", "-o", "theirs/talk.youtube.txt"],
        ["c", "--model", "mine", "-o", "mine/model.json"],
        ["heard.jsonl", "-o", "a.wav"],
        ["v", "--write-inputs", "v"],
    ],
)
def test_an_input_is_never_replaced(folder, capsys, monkeypatch, options):
    monkeypatch.setattr("storyseg.evaluation.report.score_model", None)  # refused before the long work
    shutil.copytree("c", "theirs")
    shutil.copytree("c", "v")
    Path("v/talk.srt").rename("v/talk.vtt")
    if "mine" in options:
        shutil.copytree(model_path("base"), "mine")
    Path("a.wav").write_text("sound")
    Path("heard.jsonl").write_text(json.dumps({"text": "Rain.", "audio": "a.wav"}))
    assert run(["evaluate", *options, "--force"]) == 1
    assert "is an input" in capsys.readouterr().err
