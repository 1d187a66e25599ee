"""From a model's text to checked values. Nothing else of an answer is ever used."""

import json
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import msgspec

from storyseg.llm.faults import BadAnswer
from storyseg.text.printable import one_line
from storyseg.vocabulary import SPOKEN

T = TypeVar("T")

TITLE_LENGTH, SUMMARY_LENGTH = 100, 400  # characters, as a schema asks; twice that is still taken
TITLE_SCHEMA = {"type": "string", "minLength": 2, "maxLength": TITLE_LENGTH}
SUMMARY_SCHEMA = {"type": "string", "maxLength": SUMMARY_LENGTH}
_SENTENCE_ENDS = ".!?…。！？।؟"
_QUOTES = (('"', '"'), ("“", "”"), ("*", "*"))


class Description(msgspec.Struct):
    """A title and a summary, each made one printable line."""

    title: Annotated[str, msgspec.Meta(max_length=2 * TITLE_LENGTH)]
    summary: Annotated[str, msgspec.Meta(max_length=2 * SUMMARY_LENGTH)]

    def __post_init__(self) -> None:
        if _ran_out(self.title, TITLE_LENGTH):
            self.title = (self.title.rpartition(" ")[0] or self.title[:-1]) + "…"
        if _ran_out(self.summary, SUMMARY_LENGTH):
            self.summary = ""
        self.title, self.summary = one_line(self.title), one_line(self.summary)
        for first, last in _QUOTES:
            inner = self.title.lstrip(first).rstrip(last)
            if self.title.startswith(first) and self.title.endswith(last) and first not in inner:
                self.title = inner.strip()
        if not SPOKEN.search(self.summary):
            self.summary = ""

    @property
    def has_title(self) -> bool:
        return bool(SPOKEN.search(self.title))


def _ran_out(text: str, most: int) -> bool:
    """Tell whether a server that enforces the schema has closed a string in mid-sentence."""
    return len(text) == most and not text.endswith(tuple(_SENTENCE_ENDS))


def object_schema(**properties: Any) -> dict[str, Any]:
    """Return the JSON Schema of an object as strict mode wants it: every key required, and no other."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def parse_object(text: str, hide: Callable[[str], str]) -> Any:
    """Return the JSON object in an answer, past any reasoning or code fence, with its secrets hidden."""

    def hidden(members: dict[str, Any]) -> dict[str, Any]:
        return {
            key: hide(value) if key in ("title", "summary") and isinstance(value, str) else value
            for key, value in members.items()
        }

    if not text.lstrip().startswith(("{", "```")) and "think>" in text:
        text = text.partition("</think>")[2]
    if not text.strip():
        raise BadAnswer("is empty")
    try:
        return json.JSONDecoder(object_hook=hidden, strict=False).raw_decode(text, text.index("{"))[0]
    except (ValueError, RecursionError):
        raise BadAnswer("is not a JSON object") from None


def typed(value: Any, kind: type[T]) -> T:
    """Return a JSON value as a type. A message gives the place of a fault, but none of the model's text."""
    try:
        return msgspec.convert(value, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        _, found, place = str(error).rpartition(" - at ")
        raise BadAnswer(f"has a missing or wrong value at {place if found else '`$`'}") from None
