"""One request to an OpenAI-compatible endpoint: its address, headers and parameters, and how it can fail."""

import ipaddress
import json
import logging
import re
import time
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

import msgspec

from storyseg import __version__
from storyseg.errors import EndpointError, LlmError, ServerError, needs_extra
from storyseg.llm.credentials import Credentials
from storyseg.llm.dialect import Dialect
from storyseg.llm.faults import BadAnswer, CutOff, TooLong, fault_of
from storyseg.llm.retries import Retries
from storyseg.llm.settings import MIN_CONTEXT, LlmSettings
from storyseg.llm.tokens import least_tokens
from storyseg.llm.usage import Usage, record
from storyseg.text.printable import one_line

if TYPE_CHECKING:
    from openai import OpenAI

log = logging.getLogger(__name__)
CONNECT_SECONDS = 10
MAX_BYTES = 4_000_000  # of one response
_STREAMING = "X-Stainless-Raw-Response"  # a header that the library reads back itself
_NOTICEABLE = 5  # seconds of waiting, from which the user is told
_PADDING = 64  # tokens that are added to a request, to see whether the server counts them
_QUOTED = 200  # characters of a server's own message


class Request(NamedTuple):
    system: str
    user: str
    name: str  # of the schema
    schema: dict[str, Any]


class _Part(msgspec.Struct):
    type: str = "text"
    text: str = ""


class _Message(msgspec.Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None


class _Choice(msgspec.Struct):
    message: _Message = msgspec.field(default_factory=_Message)
    finish_reason: str | None = None
    error: Any = None


class _Counts(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice] | None = None
    usage: _Counts | None = None
    error: Any = None


class _Failure(Exception):
    """A response that reports a fault."""

    def __init__(self, status: int, headers: Mapping[str, str], body: str, error: Any) -> None:
        self.status, self.headers, self.body = status, headers, body
        self.message = str((error.get("message") if isinstance(error, dict) else error) or body)


class Endpoint:
    """Sends to the address that the user named, and to no other. It is safe in threads."""

    def __init__(self, settings: LlmSettings) -> None:
        self.settings, self.address = settings, str(settings.address)
        self.credentials = Credentials(str(settings.url))
        self._dialect = Dialect()

    def complete(self, request: Request, tokens: int, max_tokens: int | None, temperature: float) -> str:
        """Return the whole text of an answer to a request of at most `tokens`, and record what it cost."""
        choice, read = self._post(request, max_tokens, temperature)
        if self._is_cut(read, request, tokens):
            raise TooLong(read, cut=True)
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise LlmError(
                f"the language model refused to answer{self._quoted(choice.message.refusal or '')}"
            )
        if choice.finish_reason == "length":
            raise CutOff("was cut off: a model that reasons at length needs a larger context")
        content = choice.message.content or ""
        return content if isinstance(content, str) else "".join(p.text for p in content if p.type == "text")

    def _is_cut(self, read: int, request: Request, most: int) -> bool:
        """Tell whether a server that counted `read` tokens dropped part of the request, as Ollama does.

        It cuts a prompt to its context or to half of that, give or take two tokens. A context is mostly a
        power of two, and never under `MIN_CONTEXT`: another count below that is more likely a wrong one.
        """
        is_round = any(abs(read - 2**power) <= 2 for power in range(10, 21))
        if read < least_tokens(f"{request.system} {request.user}"):
            return is_round or read >= MIN_CONTEXT
        if not is_round or read >= most:
            return False
        # A whole request can have such a count too, but then a longer one has a higher count.
        _, longer = self._post(request._replace(user=request.user + " -" * _PADDING), _PADDING, 0.0)
        return longer < read + _PADDING // 4

    def _post(self, request: Request, max_tokens: int | None, temperature: float) -> tuple[_Choice, int]:
        """Return an answer and its count of input tokens, and record what it cost.

        Errors are not chained, as the library's hold headers and the URL.
        """
        client = self._client
        import openai

        retries = Retries()
        while True:
            dialect = self._dialect
            parameters = dialect.parameters(*request, max_tokens=max_tokens, temperature=temperature)
            try:
                return self._send(client, parameters)
            except _Failure as failure:
                said, signed = self._quoted(failure.message), bool(self.credentials.authorization)
                fault = fault_of(self.address, failure.status, failure.body, said, signed)
                if isinstance(fault, ServerError) and (plainer := dialect.without(failure.body)):
                    self._dialect = plainer
                    continue
                wait = retries.after_status(failure.status, failure.headers, failure.body)
            except openai.APIConnectionError as error:
                cause = error.__cause__
                if isinstance(error, openai.APITimeoutError) and "Connect" not in type(cause).__name__:
                    fault, wait = ServerError(f"{self.address}: {self._timed_out}"), retries.after("time-out")
                else:
                    fault = EndpointError(f"{self.address}: cannot be reached{self._quoted(str(cause))}")
                    wait = retries.after("outage")
            if wait is None or isinstance(fault, TooLong):
                raise fault
            if wait >= _NOTICEABLE:
                log.info("%s: is busy: trying again in %.0f s", self.address, wait)
            time.sleep(wait)

    def _send(self, client: "OpenAI", parameters: dict[str, Any]) -> tuple[_Choice, int]:
        """Make one try of `_post`."""
        import openai

        create = client.chat.completions.with_streaming_response.create
        try:
            with create(model=str(self.settings.model), **parameters) as response:
                body = self._read(response)
        except openai.APIStatusError as error:
            raise _Failure(
                error.status_code, error.response.headers, error.response.text, error.body
            ) from None
        try:
            completion = msgspec.json.decode(body, type=_Completion)
        except (ValueError, RecursionError):
            completion = _Completion()
        counts = completion.usage or _Counts()
        read = counts.prompt_tokens or 0
        if completion.choices:
            record(Usage(1, read, counts.completion_tokens or 0, uncounted=int(not read)))
        # A gateway that has sent the status 200 before the model fails gives the true one in the body.
        reported = completion.choices[0].error if completion.choices else completion.error
        status = reported.get("code") if isinstance(reported, dict) else None
        if isinstance(status, int) and 400 <= status < 600:
            raise _Failure(status, response.headers, json.dumps(reported), reported)
        if reported or not completion.choices:
            raise BadAnswer(f"is not a chat completion{self._quoted(body.decode(errors='replace'))}")
        return completion.choices[0], read

    def _read(self, response: Any) -> bytes:
        """Read a body within bounds: the library's time-out starts afresh with every byte."""
        deadline, body = time.monotonic() + self.settings.timeout, bytearray()
        try:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > MAX_BYTES or time.monotonic() > deadline:
                    break
            else:
                return bytes(body)
        except Exception:  # of whichever HTTP library the openai package is built on
            pass
        if time.monotonic() > deadline:
            raise ServerError(f"{self.address}: {self._timed_out}")
        raise BadAnswer("is far too long" if len(body) > MAX_BYTES else "broke off on its way")

    @property
    def _timed_out(self) -> str:
        return f"timed out after {self.settings.timeout:g} s: raise --llm-timeout, or lower --llm-context"

    def _quoted(self, text: str) -> str:
        text = one_line(self.credentials.hide(text))[:_QUOTED]
        return text and f" ({text})"

    @cached_property
    def _client(self) -> "OpenAI":
        with needs_extra("llm", "a language model"):
            import openai
        logging.getLogger("httpx2").addFilter(_without_query)
        address = urlsplit(self.address)
        try:
            transport = openai.DefaultHttpxClient(
                follow_redirects=False,
                trust_env=address.scheme == "https",  # a proxy would read plain http
                mounts={"https://": None, "all://": None} if _is_local(str(address.hostname)) else None,
                event_hooks={"request": [self._sign]},
            )
            return openai.OpenAI(
                base_url=self.address,
                api_key="set when a request is sent",
                timeout=openai.Timeout(self.settings.timeout, connect=CONNECT_SECONDS),
                max_retries=0,
                http_client=transport,
            )
        except Exception as error:  # a host, proxy or certificate file that the library cannot use
            raise EndpointError(f"{self.address}: cannot be used: {type(error).__name__}") from None

    def _sign(self, request: Any) -> None:
        """Replace every header, since the library adds what it finds in the OPENAI_* variables."""
        streaming = request.headers[_STREAMING]
        request.headers.clear()
        request.headers.update(
            {
                "Host": request.url.netloc.decode(),
                "User-Agent": f"storyseg/{__version__}",
                _STREAMING: streaming,
                "Accept": "application/json",
                "Content-Type": "application/json",
                "Content-Length": str(len(request.content)),
            }
        )
        if self.credentials.authorization:
            request.headers["Authorization"] = self.credentials.authorization
        if self.credentials.query:
            request.url = request.url.copy_with(query=self.credentials.query.encode())


def _is_local(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _without_query(entry: logging.LogRecord) -> bool:
    """Take the query out of the line that the HTTP library logs for a request for a completion."""
    entry.msg, entry.args = re.sub(r"(?<=/chat/completions)\?\S+", "", entry.getMessage()), None
    return True
