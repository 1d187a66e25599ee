"""The language model behind each command."""

import json
import shutil
from pathlib import Path

import pytest
from fake_endpoint import completion, failure, programme

import storyseg
from storyseg.cli.main import run

FILES = 6


@pytest.fixture
def archive(llm_options):
    Path("in").mkdir()
    for number in range(FILES):
        Path(f"in/{number}.txt").write_text(programme([3, 3 + number]))
    return ["segment", "in", "--output-dir", "out", "--jobs", "1", "--model", "llm", *llm_options]


def test_an_archive_pays_for_nothing_twice(server, archive, capsys):
    server.script.extend([server.usual, server.usual, failure(401)])
    assert run(archive) == 1
    assert (
        len(server.requests) == 3
        and "200 input and 20 output tokens in 2 requests" in capsys.readouterr().err
    )
    assert run(archive) == 0
    assert len(server.requests) == FILES + 1 and "4 written, 2 unchanged" in capsys.readouterr().err
    results = [path.read_bytes() for path in sorted(Path("out").glob("*.json"))]
    shutil.rmtree("out")
    assert run(archive) == 0
    assert "0 requests; 6 answers from the cache" in capsys.readouterr().err
    assert [path.read_bytes() for path in sorted(Path("out").glob("*.json"))] == results


def test_the_endpoint_model_and_context_decide_a_result(server, archive, capsys):
    run(archive)
    for option, value, outcome in (
        ("--llm-timeout", "50", "6 unchanged"),
        ("--llm-model", "other", "6 written"),
        ("--llm-context", "4000", "6 written"),
        ("--llm-url", server.url + "/other", "6 written"),
    ):
        capsys.readouterr()
        archive += [option, value]
        assert run(archive) == 0
        assert outcome in capsys.readouterr().err
    assert len(server.requests) == 3 * FILES  # a short text makes the same request in either context


def test_a_refused_input_stops_no_other_but_a_failing_server_does(server, archive, capsys):
    server.usual = failure(400)
    assert run(archive) == 1
    assert len(server.requests) == 3 and "stopping" in capsys.readouterr().err
    server.usual = completion(None, refusal="No.")
    assert run(archive) == 1
    assert f"0 written, {FILES} failed" in capsys.readouterr().err and not list(Path("out").glob("*.json"))


def test_inputs_that_always_fail_do_not_keep_a_rerun_from_new_ones(server, archive, capsys):
    usual = server.usual
    server.usual = lambda request: usual(request) if len(request.lines) % 2 else failure(400)
    assert run(archive) == 1 and "3 written, 3 failed" in capsys.readouterr().err
    Path("in/9.txt").write_text(programme([4, 3]))
    assert run(archive) == 1 and "1 written, 3 unchanged, 3 failed" in capsys.readouterr().err


def test_title_names_saved_stories(server, archive, llm_options):
    assert run([*archive, "--titles", "none"]) == 0
    command = ["title", "out", "--titles", "llm", "--output-dir", "titled", *llm_options]
    server.script.append(failure(401))
    assert run(command) == 1 and len(server.requests) == FILES + 1
    assert run(command) == 0
    result = storyseg.read_stories(Path("titled/0.json"))
    assert [story.title[:29] for story in result] == [
        "Fresh: Now we turn to bridges",
        "Fresh: Now we turn to nurses ",
    ]


def test_title_names_the_result_that_failed(server, archive, llm_options, capsys):
    run([*archive, "--titles", "none"])
    server.script.append(failure(400))
    assert run(["title", "out", "--titles", "llm", "--output-dir", "titled", *llm_options]) == 1
    assert f"{Path('out/0.json')}: {server.url}: HTTP 400" in capsys.readouterr().err


def test_threads_share_a_model_and_a_count(server):
    model = storyseg.load_model("llm", llm=storyseg.LlmSettings(server.url, "m", concurrency=4))
    with storyseg.llm_usage() as usage:
        results = storyseg.segment_texts([programme([n, 3]) for n in range(2, 10)], model=model, jobs=4)
    assert [(result.starts[1], result[1].title) for result in results] == [
        (n, "All about nurses") for n in range(2, 10)
    ]
    assert usage.requests == len(server.requests) == 8


def test_evaluate_scores_it(llm_options, capsys):
    first, second = programme([8, 9]).split(" Now ")
    stories = [{"units": [{"text": text}]} for text in (first, f"Now {second}")]
    Path("corpus.jsonl").write_text(json.dumps({"id": "one", "stories": stories}))
    assert run(["evaluate", "corpus.jsonl", "--model", "llm", "-o", "report.json", *llm_options]) == 0
    (row,) = json.loads(Path("report.json").read_text())["results"]
    assert (row["system"], row["f1"]) == ("llm:m", 1) and "in 1 request" in capsys.readouterr().err


@pytest.mark.parametrize("option", ["--model", "--titles"])
def test_live_refuses_it(bulletin, capsys, option):
    assert run(["live", str(bulletin), option, "llm"]) == 1
    assert "a stream cannot use a language model" in capsys.readouterr().err
