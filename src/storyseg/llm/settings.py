"""What names an endpoint, and keeping its secrets apart from the rest."""

import math
import os
from dataclasses import KW_ONLY, astuple, dataclass, replace
from typing import Any
from urllib.parse import SplitResult, urlsplit

from storyseg.errors import LimitError

LLM = "llm"  # the name of the model, and of the titler
URL_VARIABLE, MODEL_VARIABLE, KEY_VARIABLE = "STORYSEG_LLM_URL", "STORYSEG_LLM_MODEL", "STORYSEG_LLM_KEY"
DEFAULT_CONTEXT, MIN_CONTEXT = 16_384, 2_000
DEFAULT_TIMEOUT = 300.0


@dataclass(frozen=True, repr=False)
class LlmSettings:
    """The language model behind `model="llm"` and `titles="llm"`. Its key is read from `STORYSEG_LLM_KEY`.

    Args:
        url: The base of an OpenAI-compatible API, such as `http://localhost:8080/v1`. By default it is
            `STORYSEG_LLM_URL`. A password or query in it is left out of a repr and a pickle.
        model: The model's name there. By default it is `STORYSEG_LLM_MODEL`.
        context: The most tokens of one request and its answer together.
        timeout: The seconds to wait for one answer.
        concurrency: The most requests at once from one process: by default 4 over https, and else 1.
    """

    url: str | None = None
    model: str | None = None
    _: KW_ONLY
    context: int = DEFAULT_CONTEXT
    timeout: float = DEFAULT_TIMEOUT
    concurrency: int | None = None

    def resolved(self) -> "LlmSettings":
        """Return the settings with what the environment adds, or raise `LimitError` if they will not do."""
        url = str(self.url or os.environ.get(URL_VARIABLE, "")).strip()
        model = str(self.model or os.environ.get(MODEL_VARIABLE, "")).strip()
        if not url:
            raise LimitError(f"a language model needs an endpoint: give --llm-url or {URL_VARIABLE}")
        if not (parts := _split(url)):  # it is not quoted, as it may hold a password
            raise LimitError("the language model's URL must be like http://localhost:8080/v1")
        if not (model and model.isprintable()):
            raise LimitError(f"name the language model, with --llm-model or {MODEL_VARIABLE}")
        if not (isinstance(self.context, int) and self.context >= MIN_CONTEXT):
            raise LimitError(f"the context must be {MIN_CONTEXT} tokens or more, not {self.context!r}")
        if not (isinstance(self.timeout, int | float) and 0 < self.timeout < math.inf):
            raise LimitError(f"the time-out must be a number of seconds above 0, not {self.timeout!r}")
        # A local server shares one context and one processor among its requests.
        usual = 4 if parts.scheme == "https" else 1
        concurrency = usual if self.concurrency is None else self.concurrency
        if not (isinstance(concurrency, int) and concurrency >= 1):
            raise LimitError(f"the number of requests at once must be 1 or more, not {concurrency!r}")
        return replace(self, url=url, model=model, concurrency=concurrency)

    @property
    def address(self) -> str | None:
        """The URL without its credentials and query, which may be shown and stored."""
        if not (parts := _split(str(self.url))):
            return None
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}"

    def __repr__(self) -> str:
        return f"LlmSettings({self.address!r}, {self.model!r}, context={self.context!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, astuple(replace(self, url=self.url and (self.address or "invalid")))


def with_secrets(settings: LlmSettings) -> tuple[Any, ...]:
    """Pickle the whole URL, for a pipe to a process of our own."""
    return _received, astuple(settings)


def _received(
    url: str | None, model: str | None, context: int, timeout: float, concurrency: int
) -> LlmSettings:
    """Unpickle. Where this machine's own variable names the same address, it gives back the secrets."""
    own = LlmSettings(os.environ.get(URL_VARIABLE))
    url = own.url if url and url == own.address else url
    return LlmSettings(url, model, context=context, timeout=timeout, concurrency=concurrency)


def _split(url: str) -> SplitResult | None:
    """Return the parts of a sound URL. An @ after the host is the mark of a password with a bare / or ?."""
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return None
    plain = url.isprintable() and " " not in url and "@" not in parts.path + parts.query + parts.fragment
    return parts if sound and plain else None
