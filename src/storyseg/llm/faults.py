"""The ways in which a request fails, and telling them apart by a server's status and words."""

import re

from storyseg.errors import EndpointError, LlmError, ServerError
from storyseg.llm.settings import KEY_VARIABLE

_TOO_LARGE = re.compile(r"request too large", re.IGNORECASE)  # for a whole minute's allowance
_TOO_LONG = re.compile(
    r"context[ _](size|length|window)|maximum model length|max_model_len|(prompt|input) is too long"
    r"|too many tokens|exceeds the maximum number of tokens|request too large",
    re.IGNORECASE,
)
_STATED_CONTEXT = re.compile(r"(?:n_ctx|context (?:size|length|window)|model[ _]len)\D{1,20}(\d{3,7})")
_FLAGGED = re.compile(r"content_filter|\bflagged\b")
_WRONG_KEY = re.compile(r"(valid|incorrect)[ _]api[ _]key|api[ _]key[ _](not valid|invalid)", re.IGNORECASE)
_WRONG_MODEL = re.compile(r"(not a valid|invalid)[ _]model|model[ _]not[ _]found", re.IGNORECASE)


class BadAnswer(Exception):
    """An answer that cannot be used, where asking again may help. It reads on from "the answer"."""


class CutOff(BadAnswer):
    """An answer that ran out of tokens."""


class TooLong(Exception):
    """A request that the server refused, or shortened, for its length."""

    def __init__(self, limit: int | None, cut: bool = False) -> None:
        self.limit, self.cut = limit, cut  # what it says that it takes, or else what it read if it `cut`


def fault_of(address: str, status: int, body: str, said: str, signed: bool) -> Exception:
    """Tell a fault that every request would meet from one that may be this request's alone.

    Args:
        address: The endpoint, without its secrets.
        status: An HTTP status of 300 or more.
        body: The response, which is searched but never shown.
        said: The server's message, as it may be shown.
        signed: Whether the request had a key or password.
    """
    where = f"{address}: HTTP {status}"
    if status < 400:
        return EndpointError(f"{where}: redirects are not followed: give the final address as --llm-url")
    if status in (400, 403) and _FLAGGED.search(body):
        return LlmError(f"the language model refused to answer{said}")
    if status in (401, 403, 407) or (status == 400 and _WRONG_KEY.search(body)):
        remedy = "the key was refused: check" if signed else "needs a key in"
        return EndpointError(f"{where}: {remedy} {KEY_VARIABLE}")  # the server may quote a part of the key
    if status in (404, 405, 410) or (status == 400 and _WRONG_MODEL.search(body)):
        return EndpointError(f"{where}: check --llm-model, and --llm-url, which mostly ends in /v1{said}")
    if status in (402, 429) and not _TOO_LARGE.search(body):
        return EndpointError(f"{where}: over a rate limit or quota: run again later to go on{said}")
    if status == 413 or _TOO_LONG.search(body):
        stated = _STATED_CONTEXT.search(body)
        return TooLong(int(stated[1]) if stated else None)
    return ServerError(f"{where}{said}")
