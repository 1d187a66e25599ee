"""JSON and XML, parsed within stated limits. XML entities are never expanded or fetched."""

import json
from typing import TYPE_CHECKING, Any, NoReturn

from storyseg.errors import InputError

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MAX_NESTING = 100

_SQUARE = bytes.maketrans(b"{}", b"[]")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))


def parse_json(text: str, name: str) -> Any:
    """Return the value of one JSON document."""
    try:
        value = json.loads(text, strict=False)
    except RecursionError:
        _too_deep("JSON", name)
    except json.JSONDecodeError as error:
        fault = "it is cut off" if error.pos >= len(text.rstrip()) else error.msg.removesuffix(" at")
        raise InputError(
            f"{name}: invalid JSON, line {error.lineno} column {error.colno}: {fault}"
        ) from error
    except ValueError as error:
        raise InputError(f"{name}: invalid JSON: a number has too many digits") from error
    if text.count("[") + text.count("{") > MAX_NESTING and _nests_too_deep(text):
        _too_deep("JSON", name)
    return value


def _nests_too_deep(text: str) -> bool:
    """Keep only the brackets outside strings, and peel off the innermost pairs level by level."""
    unescaped = text.encode(errors="replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = unescaped.translate(_SQUARE, _NOT_STRUCTURE).replace(b'""', b"")
    brackets = b"".join(marks.split(b'"')[::2])
    for _ in range(MAX_NESTING):
        brackets = brackets.replace(b"[]", b"")
    return bool(brackets)


def parse_xml(text: str, name: str) -> "Element":
    """Return the root element. Tags and attributes are named without their prefixes."""
    from xml.etree.ElementTree import TreeBuilder
    from xml.parsers import expat

    builder, parser, depth = TreeBuilder(), expat.ParserCreate(), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > MAX_NESTING:
            _too_deep("XML", name)
        named = {key.rpartition(":")[2]: value for key, value in attributes.items() if "xmlns" not in key}
        builder.start(tag.rpartition(":")[2], named)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag.rpartition(":")[2])

    def refuse_entity(entity: str, *_: object) -> None:
        raise InputError(f"{name}: uses the XML entity '{entity[:40]}', and entities are never expanded")

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(text.lstrip(), True)
    except (expat.ExpatError, ValueError) as error:
        raise InputError(f"{name}: invalid XML: {error}") from error
    return builder.close()


def _too_deep(language: str, name: str) -> NoReturn:
    raise InputError(f"{name}: the {language} is nested deeper than the limit of {MAX_NESTING} levels")
