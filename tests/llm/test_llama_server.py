"""A real server and model. The model is too small to be right, so these look only at what must hold."""

import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from fake_endpoint import programme
from llama_server import PROGRAM, serving

import storyseg
from storyseg.errors import EndpointError
from storyseg.llm.endpoint import Endpoint, Request
from storyseg.llm.faults import TooLong
from storyseg.llm.prompts import chapter_instructions
from storyseg.llm.tokens import least_tokens, most_tokens

pytestmark = pytest.mark.skipif(not PROGRAM, reason="llama-server is not on PATH, or named by LLAMA_SERVER")
CONTEXT, KEY = 2048, "a-key-for-this-test"
TEXT = "The harbour bridge is shut after a crack was found. Nurses have voted to strike over their pay."


@pytest.fixture(scope="module")
def url():
    with serving(CONTEXT, KEY) as url:
        yield url


@pytest.fixture
def llm(url, monkeypatch):
    monkeypatch.setenv("STORYSEG_LLM_KEY", KEY)
    return storyseg.LlmSettings(url, "SmolLM2-135M-Instruct", context=CONTEXT)


def test_it_gives_titled_stories_once(llm):
    with storyseg.llm_usage() as first:
        result = storyseg.segment(text=TEXT, model="llm", stories=2, summaries=True, llm=llm)
    assert " ".join(story.text for story in result) == TEXT
    assert len(result) == 2 and all(story.title and story.summary for story in result)
    assert first.input_tokens > 500 and first.output_tokens > 20
    with storyseg.llm_usage() as second:
        assert storyseg.segment(text=TEXT, model="llm", stories=2, summaries=True, llm=llm) == result
    assert second.cached and not second.requests


def test_it_refuses_a_wrong_key(llm, monkeypatch):
    monkeypatch.setenv("STORYSEG_LLM_KEY", "another-key")
    with pytest.raises(EndpointError, match="the key was refused"):
        storyseg.segment(text=TEXT, model="llm", llm=llm)


def test_its_context_is_read_from_a_refusal(llm):
    with pytest.raises(TooLong) as caught:
        Endpoint(llm).complete(Request("Answer.", programme([300]), "any", {"type": "object"}), 9000, 10, 0)
    assert caught.value.limit == CONTEXT


@pytest.mark.parametrize(
    ("text", "english"),
    [
        (chapter_instructions(True, True), True),
        (programme([20]), True),
        (TEXT.upper(), True),
        ("Shares closed at 38,712.21, up 0.27% on 2024-06-12.", True),
        ("Sairaanhoitajat päättivät tiistaina aloittaa lakon palkkojensa vuoksi.", False),
        ("今天的新闻说，桥梁已经关闭，工程师将在星期五检查。", False),
        ("วันนี้สะพานปิดซ่อม วิศวกรจะตรวจสอบในวันศุกร์", False),
    ],
    ids=["prompt", "english", "capitals", "numbers", "finnish", "chinese", "thai"],
)
def test_its_token_counts_lie_within_the_bounds(url, text, english):
    connection = HTTPConnection(urlsplit(url).netloc, timeout=60)
    connection.request("POST", "/tokenize", json.dumps({"content": text}), {"Authorization": f"Bearer {KEY}"})
    count = len(json.load(connection.getresponse())["tokens"])
    connection.close()
    assert least_tokens(text) <= count <= most_tokens(text, english)
