"""Text goes only where the user asked, and secrets go only there."""

import logging
import pickle
import traceback
from base64 import b64encode
from pathlib import Path

import pytest
from fake_endpoint import FakeEndpoint, Reply, completion, failure, programme, right_answer

import storyseg
from storyseg.cli.main import run
from storyseg.errors import EndpointError

TEXT, SECRET = programme([3, 3]), "s3cr3t-0123456789"
BASIC = b64encode(f"me:{SECRET}".encode()).decode()


def test_an_endpoint_alone_sends_nothing(server, llm_options, bulletin, monkeypatch, capsys):
    monkeypatch.setenv("STORYSEG_LLM_URL", server.url)
    monkeypatch.setenv("STORYSEG_LLM_MODEL", "from-the-environment")
    assert run(["segment", str(bulletin), "--summaries", *llm_options]) == 0
    assert not server.requests and "nothing is sent" in capsys.readouterr().err
    storyseg.segment(bulletin, summaries=True)
    assert not server.requests
    storyseg.segment(text=TEXT, model="llm")
    assert [request.body["model"] for request in server.requests] == ["from-the-environment"]


def test_no_variable_of_another_service_is_used(server, segment, monkeypatch):
    with FakeEndpoint() as other:
        for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"OPENAI_{name}", SECRET)
        monkeypatch.setenv(
            "OPENAI_CUSTOM_HEADERS", f"X-Mine: {SECRET}\nAuthorization: {SECRET}\nAccept: {SECRET}"
        )
        for name in ("OPENAI_BASE_URL", "http_proxy", "https_proxy", "all_proxy"):
            monkeypatch.setenv(name, other.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        with pytest.raises(storyseg.StorysegError, match="--llm-url"):
            storyseg.segment(text=TEXT, model="llm")
        segment(TEXT)
        with pytest.raises(EndpointError, match="SSL"):  # from the server itself, which has no certificate
            segment(TEXT, url=server.url.replace("http", "https"))
    (request,) = server.requests
    assert SECRET not in repr(request) and "authorization" not in request.headers and not other.requests


@pytest.mark.parametrize("status", [301, 307, 308])
def test_a_redirect_is_not_followed(server, segment, status):
    with FakeEndpoint() as other:
        server.usual = Reply(b"", status, (("Location", other.url + "/chat/completions"),))
        with pytest.raises(EndpointError, match="redirects are not followed"):
            segment(TEXT)
    assert len(server.requests) == 1 and not other.requests


@pytest.fixture(params=["key", "password", "query"])
def secret_url(request, server, monkeypatch):
    """Return a URL for a server that wants a secret, which reaches it in one of three ways."""
    if request.param == "key":
        monkeypatch.setenv("STORYSEG_LLM_KEY", SECRET + "\n")
    proofs = {"key": f"Bearer {SECRET}", "password": f"Basic {BASIC}", "query": f"completions?v=1&k={SECRET}"}
    usual = server.usual
    server.usual = lambda sent: usual(sent) if proofs[request.param] in repr(sent) else failure(401)
    urls = {"password": server.url.replace("//", f"//me:{SECRET}@"), "query": f"{server.url}?v=1&k={SECRET}"}
    return urls.get(request.param, server.url)


def echo(request):
    return f"{request.headers.get('authorization')} {request.path} {SECRET}"


def test_a_secret_that_is_echoed_is_kept_nowhere(server, secret_url, tmp_path, capsys, caplog):
    def in_titles(request):
        answer = right_answer(request)
        chapters = [c | {"title": echo(request), "summary": echo(request)} for c in answer["chapters"]]
        return completion(answer | {"chapters": chapters})

    caplog.set_level(logging.DEBUG)
    Path("a.txt").write_text(TEXT)
    server.script.append(in_titles)
    options = ["--model", "llm", "--llm-url", secret_url, "--llm-model", "m", "--summaries"]
    assert run(["segment", "a.txt", "--output-dir", "out", *options]) == 0
    assert "***" in Path("out/a.json").read_text()
    segmenter = storyseg.Segmenter("llm", llm=storyseg.LlmSettings(secret_url, "other"))
    seen = []
    for reply in (
        lambda request: failure(401, f"Wrong key {SECRET[:12]}..."),
        lambda request: failure(400, "x" * 150 + echo(request)),
        lambda request: completion(None, refusal=echo(request)),
        lambda request: completion({"genre": echo(request), "chapters": []}),
        lambda request: Reply(echo(request).encode()),
    ):
        server.usual = reply
        with pytest.raises(storyseg.StorysegError) as caught:
            segmenter.segment(text=TEXT)
        seen += traceback.format_exception(caught.value)
    seen += [*capsys.readouterr(), caplog.text, repr(segmenter), repr(pickle.dumps(segmenter))]
    seen += [path.read_text() for path in tmp_path.rglob("*") if path.is_file()]
    assert not [text for text in seen if SECRET[:8] in text or BASIC[:8] in text]
    assert Path("cache/answers").stat().st_mode & 0o077 == 0


def test_workers_of_this_machine_get_the_secret(server, secret_url):
    for number in (1, 2):
        Path(f"{number}.txt").write_text(programme([3, number]))
    llm = storyseg.LlmSettings(secret_url, "m")
    with storyseg.llm_usage() as usage:
        summary = storyseg.segment_archive(
            ["1.txt", "2.txt"], "out", model="llm", titles="none", llm=llm, jobs=2
        )
    assert (summary.written, usage.requests, usage.input_tokens, usage.output_tokens) == (2, 2, 200, 20)


def test_another_machine_adds_only_its_own_secret_for_the_same_address(server, monkeypatch):
    url = f"{server.url}?k={SECRET}"
    sent = pickle.dumps(storyseg.Segmenter("llm", llm=storyseg.LlmSettings(url, "m")))
    monkeypatch.setenv("STORYSEG_LLM_URL", f"{server.url}/elsewhere?k={SECRET}")
    assert pickle.loads(sent).llm.url == server.url
    monkeypatch.setenv("STORYSEG_LLM_URL", url)
    assert pickle.loads(sent).llm.url == url


def test_a_secret_is_not_quoted_from_a_wrong_setting(server, segment, monkeypatch):
    for url in (
        f"http://me:{SECRET}/x@localhost/v1",
        f"http://me:12/{SECRET}@localhost",
        f"localhost?k={SECRET}",
    ):
        with pytest.raises(storyseg.StorysegError, match="must be like") as caught:
            segment(TEXT, url=url)
        assert SECRET not in f"{caught.value} {storyseg.LlmSettings(url)!r}"
    monkeypatch.setenv("STORYSEG_LLM_KEY", f"{SECRET}\nHost: other")
    with pytest.raises(EndpointError, match=r"^STORYSEG_LLM_KEY holds a character that no key has$"):
        segment(TEXT)


@pytest.mark.parametrize("key", ["bridges", "All"])
def test_a_key_that_is_an_ordinary_word_spoils_no_title(segment, monkeypatch, key):
    monkeypatch.setenv("STORYSEG_LLM_KEY", key)
    assert segment(TEXT)[0].title == "All about bridges"
