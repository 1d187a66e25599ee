"""The secrets that go to an endpoint, and hiding them in whatever comes back."""

import os
import re
from base64 import b64encode
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from storyseg.errors import EndpointError
from storyseg.llm.settings import KEY_VARIABLE

_DISTINCT = 8  # characters, below which a secret may well be part of an ordinary word


class Credentials:
    """The key from the environment, and a URL's user, password and query."""

    def __init__(self, url: str) -> None:
        parts, key = urlsplit(url), os.environ.get(KEY_VARIABLE, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise EndpointError(f"{KEY_VARIABLE} holds a character that no key has")
        user, password = unquote(parts.username or ""), unquote(parts.password or "")
        basic = b64encode(f"{user}:{password}".encode()).decode() if user or password else ""
        if key and basic:
            raise EndpointError(f"give {KEY_VARIABLE} or a user and password in the URL, not both")
        self.authorization = f"Bearer {key}" if key else basic and f"Basic {basic}"
        self.query = quote(parts.query, safe="%&=+/:;,")
        values = [value or name for name, value in parse_qsl(parts.query, keep_blank_values=True)]
        plain = {key, basic, password or user, parts.query, self.query, *values} - {""}
        spellings = plain | {quote(text, safe="") for text in plain} | {t.replace("/", r"\/") for t in plain}
        self._secrets = sorted(spellings, key=len, reverse=True)

    def hide(self, text: str, sent: str = "") -> str:
        """Return a server's text with stars for each secret.

        In a model's answer to `sent`, a dummy key such as `none`, or one that `sent` holds, is a plain word.
        """
        for secret in self._secrets:
            short = len(secret) < _DISTINCT
            is_word = sent and (secret in sent or (short and (secret.isalpha() or secret.isdigit())))
            if not is_word:
                pattern = rf"(?<!\w){re.escape(secret)}(?!\w)" if short else re.escape(secret)
                text = re.sub(pattern, "***", text)
        return text
