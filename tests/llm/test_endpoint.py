"""Requests, and every way in which a server can fail them."""

import itertools
import signal
import socket
import subprocess
import sys
import threading
import time
import typing
from pathlib import Path

import pytest
from fake_endpoint import Reply, completion, failure, programme, right_answer

import storyseg
from storyseg.errors import EndpointError, LimitError, LlmError, MissingExtraError
from storyseg.llm.retries import Retries
from storyseg.llm.tokens import most_tokens

TEXT, LONG = programme([3, 3]), programme([40] * 8)


def test_requests_follow_the_reference(server, segment):
    """The openai package's types are generated from the API's specification."""
    import pydantic
    from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming as Parameters
    from openai.types.chat.completion_create_params import ResponseFormat

    def check_strict(schema):
        if schema["type"] == "object":
            assert (
                schema["required"] == list(schema["properties"]) and schema["additionalProperties"] is False
            )
        for part in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
            check_strict(part)

    segment(TEXT, stories=1)
    assert len(server.requests) == 2
    for path, headers, body in server.requests:
        assert (path, headers["content-type"]) == ("/v1/chat/completions", "application/json")
        assert {"messages", "model"} <= set(body) <= set(typing.get_type_hints(Parameters))
        assert [message["role"] for message in body["messages"]] == ["system", "user"]
        form = body["response_format"]
        assert pydantic.TypeAdapter(ResponseFormat).validate_python(form, strict=True) == form
        assert form["json_schema"]["strict"] is True
        check_strict(form["json_schema"]["schema"])


@pytest.mark.parametrize(
    ("refuses", "complaint"),
    [
        (lambda body: "max_tokens" in body, "'max_tokens' is not supported. Use 'max_completion_tokens'."),
        (
            lambda body: body.get("max_tokens", body.get("max_completion_tokens", 0)) > 4096,
            "max_tokens is too large: 8192. This model supports at most 4096 completion tokens.",
        ),
        (lambda body: "temperature" in body, "Unsupported value: 'temperature' does not support 0."),
        (
            lambda body: body["response_format"].get("json_schema", {}).get("strict"),
            "Invalid schema: maxLength",
        ),
        (lambda body: body["response_format"]["type"] == "json_schema", "response_format is unavailable"),
        (lambda body: "response_format" in body, "Unknown field response_format"),
        (lambda body: len(body["messages"]) > 1, "System role not supported"),
    ],
)
def test_a_refused_parameter_is_dropped_once(server, refuses, complaint):
    usual = server.usual
    server.usual = lambda request: failure(400, complaint) if refuses(request.body) else usual(request)
    segmenter = storyseg.Segmenter("llm", llm=storyseg.LlmSettings(server.url, "m"))
    assert segmenter.segment(text=TEXT).starts == [0, 3]
    before = len(server.requests)
    assert segmenter.segment(text=programme([2, 3])).starts == [0, 2]
    assert len(server.requests) == before + 1 > 2


CUT_OFF = completion('{"genre": "ne', "length")


@pytest.mark.parametrize(
    ("reply", "kind", "message", "tries"),
    [
        (failure(429), EndpointError, "rate limit", 5),
        (failure(429, wait="3600"), EndpointError, "rate limit", 1),
        (failure(429, code="insufficient_quota"), EndpointError, "quota", 1),
        (failure(503, "Loading\n\x1b[31mmodel"), LlmError, r"HTTP 503 \(Loading \[31mmodel\)", 4),
        (failure(400, "Odd."), LlmError, "HTTP 400", 1),
        (failure(400, code="content_filter"), LlmError, "refused to answer", 1),
        (failure(429, "Too many tokens processed this minute."), EndpointError, "rate limit", 5),
        (failure(200, "Slow down.", code=429), EndpointError, r"HTTP 429: over a rate limit.*Slow down", 5),
        (Reply({"choices": [{"error": {"code": 502, "message": "Down."}}]}), LlmError, r"502 \(Down", 4),
        (failure(503, "Capacity is restricted."), LlmError, "HTTP 503", 4),
        (failure(403, "Your input was flagged."), LlmError, "refused to answer", 1),
        (failure(400, "Incorrect API key provided: sk-1***9."), EndpointError, "STORYSEG_LLM_KEY$", 1),
        (failure(400, "m is not a valid model ID"), EndpointError, "check --llm-model", 1),
        (failure(401), EndpointError, "needs a key in STORYSEG_LLM_KEY", 1),
        (failure(404, "No such model."), EndpointError, "--llm-model.*No such model", 1),
        (lambda request: None, EndpointError, "cannot be reached", 4),
        (completion(None, refusal="No."), LlmError, r"refused to answer \(No.\)", 1),
        (completion("", "content_filter"), LlmError, "refused to answer", 1),
        (CUT_OFF, LlmError, "cut off", 3),
        (Reply(b"<html>Welcome</html>"), LlmError, "not a chat completion", 3),
        (Reply({"error": {"message": "Upstream failed"}}), LlmError, "Upstream failed", 3),
        (Reply(b"{", headers=(("Content-Length", "99"),)), LlmError, "broke off", 3),
        (Reply(itertools.repeat(b" " * 100_000)), LlmError, "far too long", 3),
    ],
)
def test_a_fault_is_retried_where_that_helps_and_then_is_an_error(
    server, segment, reply, kind, message, tries
):
    server.script.extend([reply] * tries)
    with pytest.raises(kind, match=message):
        segment(TEXT)
    assert len(server.requests) == tries
    if tries > 1:
        server.script.extend([reply] * (tries - 1))
    assert segment(TEXT).starts == [0, 3]


def test_a_server_says_how_long_to_wait():
    assert Retries().after_status(429, {"retry-after": "7"}, "") == 7
    assert Retries().after_status(429, {"retry-after": "Wed, 21 Oct 2026 07:28:00 GMT"}, "") is not None


def test_a_cut_off_answer_gets_all_the_room_there_is(server, segment):
    server.script.append(CUT_OFF)
    with storyseg.llm_usage() as usage:
        segment(TEXT)
    assert ["max_tokens" in request.body for request in server.requests] == [True, False]
    assert (usage.requests, usage.input_tokens, usage.output_tokens) == (2, 200, 20)


def test_a_silent_or_dripping_server_times_out(server, segment):
    def drip():
        while not server.closing.wait(0.05):
            yield b" "

    for reply in (server.hang, Reply(drip())):
        server.usual = reply
        with pytest.raises(LlmError, match=r"timed out after 0\.5 s"):
            segment(TEXT, timeout=0.5)


def test_a_closed_port_is_an_error(segment):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(EndpointError, match="cannot be reached"):
            segment(TEXT, url=f"http://127.0.0.1:{unused.getsockname()[1]}/v1")


@pytest.mark.parametrize(
    "too_long",
    [
        lambda answer: failure(400, "the request exceeds the available context size", n_ctx=4096),
        lambda answer: failure(400, "This model's maximum context length is 4096 tokens. Lower max_tokens."),
        lambda answer: failure(400, "max_tokens=8192 cannot be greater than max_model_len=4096."),
        lambda answer: failure(429, "Request too large for m on tokens per min."),
        lambda answer: Reply(b"", 413),
        lambda answer: completion(answer, tokens=(4096, 10)),
        lambda answer: completion(answer, tokens=(2050, 10)),
    ],
    ids=["llama.cpp", "vLLM", "vLLM, by the answer", "an allowance", "a proxy", "Ollama", "Ollama, by half"],
)
def test_a_smaller_context_than_stated_is_found(server, segment, caplog, too_long):
    def reply(request):
        size = most_tokens("".join(message["content"] for message in request.body["messages"]))
        wrong = right_answer(request._replace(body={"messages": [{"content": "[1] It starts at 1"}]}))
        return too_long(wrong) if size > 4096 else completion(right_answer(request))

    server.usual = reply
    assert segment(LONG).starts == list(range(0, 320, 40))
    assert "going on as with --llm-context 4" in caplog.text


@pytest.mark.parametrize("cuts", [False, True])
def test_a_count_that_is_a_power_of_two_is_a_cut_only_if_it_cannot_grow(server, segment, caplog, cuts):
    def reply(request):
        added = len(request.user.split()) - len(server.requests[0].user.split())
        return completion(right_answer(request), tokens=(2048 + (0 if cuts else added), 10))

    server.script.extend([reply] * 2)
    assert segment(programme([40] * 3)).starts == [0, 40, 80]
    assert ("going on as with" in caplog.text) == cuts


def test_a_short_request_of_1024_tokens_does_not_stop_the_run(server, segment):
    server.script.extend(
        lambda request, count=count: completion(right_answer(request), tokens=(count, 10))
        for count in (1024, 1088)
    )
    assert segment(programme([15, 15])).starts == [0, 15] and len(server.requests) == 2


def test_a_context_that_was_found_costs_no_rerun_anything(server):
    """Each run meets the texts in another order, so it learns of the context at another point."""

    def reply(request):
        size = most_tokens("".join(message["content"] for message in request.body["messages"]))
        return completion(right_answer(request), tokens=(min(size, 4096), 10))

    def run(texts):
        llm = storyseg.LlmSettings(server.url, "m")
        return storyseg.segment_texts(texts, model="llm", llm=llm, jobs=1)

    server.usual = reply
    early, late = programme([43] * 3), programme([44] * 3)
    first = run([early, LONG, late])
    paid = len(server.requests)
    again = run([late, LONG, early])[::-1]
    assert [result.stories for result in again] == [result.stories for result in first]
    assert len(server.requests) == paid
    with storyseg.llm_usage() as usage:
        run([programme([41] * 8), early])
    assert usage.cached == 1


def test_a_context_that_is_too_small_is_an_error(server, segment):
    server.usual = failure(400, "exceeds the available context size", n_ctx=512)
    with pytest.raises(EndpointError, match="too small"):
        segment(TEXT)


def test_windows_are_sent_together_and_a_fault_loses_no_answer(server, segment):
    together, usual = threading.Barrier(3, timeout=30), server.usual

    def reply(request):
        together.wait()
        return failure(400) if "starts at 1" in request.user else usual(request)

    server.script.extend([reply] * 3)
    with pytest.raises(LlmError):
        segment(LONG, context=3000, concurrency=3, titles="none")
    assert segment(LONG, context=3000, concurrency=3, titles="none").starts == list(range(0, 320, 40))
    assert len(server.requests) == len({request.user for request in server.requests}) + 1


def test_ctrl_c_does_not_wait_for_requests(server, llm_options):
    Path("long.txt").write_text(LONG)
    server.usual = lambda request: server.closing.wait()
    command = [sys.executable, "-m", "storyseg", "segment", "long.txt", "--model", "llm", *llm_options]
    with subprocess.Popen(
        [*command, "--llm-context=3000", "--llm-concurrency=2"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            while len(server.requests) < 2 and process.poll() is None:
                time.sleep(0.05)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130 and not process.stderr.read().strip()
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"url": None}, "--llm-url"),
        ({"url": "localhost:8080"}, "must be like"),
        ({"url": "http://localhost:port"}, "must be like"),
        ({"url": "file:///v1"}, "must be like"),
        ({"model": " "}, "--llm-model"),
        ({"context": 100}, "2000 tokens or more"),
        ({"timeout": float("nan")}, "time-out"),
        ({"concurrency": 0}, "at once"),
    ],
)
def test_wrong_settings_are_refused_before_any_work(server, settings, message):
    with pytest.raises(LimitError, match=message):
        storyseg.Segmenter(
            titles="llm", llm=storyseg.LlmSettings(**{"url": server.url, "model": "m"} | settings)
        )


def test_a_missing_extra_is_named(segment, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(MissingExtraError, match=r"\.\[llm\]"):
        segment(TEXT)
