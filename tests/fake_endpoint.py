"""An OpenAI-compatible server on loopback, which knows the stories of `programme` and fails on request."""

import json
import re
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

SUBJECTS = ["bridges", "nurses", "floods", "taxes", "trains", "schools", "harvests", "ferries"]
_OPENING, _ASIDE = re.compile(r"Now we turn to (\w+)"), "Here is an aside"


def programme(lengths):
    """Return a text of stories with these numbers of sentences. A long one has an aside halfway."""
    sentences = []
    for number, length in enumerate(lengths):
        subject = SUBJECTS[number % len(SUBJECTS)]
        story = [f"People spoke about the {subject} on day {day} of week {number}." for day in range(length)]
        if length >= 6:
            story[length // 2] = f"{_ASIDE} about the {subject} of week {number}."
        sentences += [f"Now we turn to {subject} in week {number}.", *story[1:]]
    return " ".join(sentences)


class Received(NamedTuple):
    path: str
    headers: dict
    body: dict

    @property
    def user(self):
        return self.body["messages"][-1]["content"]

    @property
    def lines(self):
        return {
            int(number): text for number, text in re.findall(r"^\[(\d+)\] (.*)$", self.user, re.MULTILINE)
        }

    @property
    def stories(self):
        return dict(re.findall(r'^<story key="(\d+)".*\n(.*)$', self.user, re.MULTILINE))


class Reply(NamedTuple):
    body: object
    status: int = 200
    headers: tuple = ()


def completion(content, finish="stop", tokens=(100, 10), **message):
    text = content if isinstance(content, str | None) else json.dumps(content)
    choice = {
        "index": 0,
        "finish_reason": finish,
        "message": {"role": "assistant", "content": text, **message},
    }
    usage = tokens and {"prompt_tokens": tokens[0], "completion_tokens": tokens[1]}
    return Reply({"object": "chat.completion", "choices": [choice], "usage": usage})


def failure(status, message="It failed.", wait="0.001", **fields):
    return Reply({"error": {"message": message, **fields}}, status, (("Retry-After", wait),) if wait else ())


def right_answer(request):
    if request.stories:
        return {
            key: {"title": f"Fresh: {text[:40]}", "summary": "A fresh summary."}
            for key, text in request.stories.items()
        }
    chapters = [
        {
            "start": number,
            "strength": 5,
            "kind": "story",
            "title": f"All about {subject}",
            "summary": "In short.",
        }
        for number, text in request.lines.items()
        for subject in _OPENING.findall(text) or ["it"] * (number == 1 and "starts at 1" in request.user)
    ]
    asides = [{"start": number, "strength": 2} for number, text in request.lines.items() if _ASIDE in text]
    return {"genre": "news", "chapters": chapters, "runners_up": asides}


class FakeEndpoint(ThreadingHTTPServer):
    """Gives the replies in `script`, and then `usual`. A reply may be a function of the request."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.script = [], deque()
        self.usual = lambda request: completion(right_answer(request))
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def hang(self, request):
        self.closing.wait(60)

    def handle_error(self, request, address):
        """A client that gives up is no news."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Received(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        self.server.requests.append(request)
        reply = self.server.script.popleft() if self.server.script else self.server.usual
        if callable(reply):
            reply = reply(request)
        if reply is None:  # the connection drops
            return
        self.send_response(reply.status)
        for name, value in (("Content-Type", "application/json"), *reply.headers):
            self.send_header(name, value)
        self.end_headers()
        whole = json.dumps(reply.body).encode() if isinstance(reply.body, dict) else reply.body
        for chunk in [whole] if isinstance(whole, bytes) else whole:
            self.wfile.write(chunk)

    def log_message(self, *arguments):
        pass
