"""The JSON result, the one format that keeps everything."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from typing import Any

import msgspec

from storyseg.document import BLOCK, Document
from storyseg.story import Result, Story

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_encode_lines = msgspec.json.Encoder().encode_lines


def render_json(result: Result) -> str:
    """Write one line per story's heading and one per sentence, so that a file is easy to edit and compare."""
    blocks = (result.document[first : first + BLOCK] for first in range(0, len(result.document), BLOCK))
    lines = chain.from_iterable(map(_sentence_lines, blocks))
    pieces = [_encode(result.head_dict())[:-1], ', "stories": [']
    for index, story in enumerate(result):
        pieces += [",\n  " if index else "\n  ", _story(story, list(islice(lines, len(story.sentences))))]
    return "".join([*pieces, "\n]}\n"])


def _story(story: Story, lines: list[str]) -> str:
    sentences = "\n    {" + "},\n    {".join(lines) + "}" if lines else ""
    return f'{_encode(story.head_dict())[:-1]}, "sentences": [{sentences}]}}'


def _sentence_lines(document: Document) -> Iterator[str]:
    """Yield what stands between each sentence's braces. Encoding by column spares a dictionary for each."""
    columns: list[Iterable[str]] = []
    for field, holders, values in document.stated_fields():
        key = f', "{field}": ' if columns else f'"{field}": '
        if values.count(None) == len(values):
            columns.append([key + "null"] * len(values))
        elif holders is None:
            columns += [repeat(key), _cells(field, values)]
        else:
            stated = {at: key + cell for at, cell in zip(holders, _cells(field, values), strict=True)}
            columns.append(map(stated.get, range(len(document)), repeat("")))
    return map("".join, zip(*columns, strict=False))


def _cells(field: str, values: list[Any]) -> list[str]:
    try:
        lines = _encode_lines(values).decode()
    except UnicodeEncodeError:  # half of a surrogate pair, which only the slower encoder passes on
        return list(map(_encode, values))
    return (lines.replace(",", ", ") if field == "span" else lines).split("\n")[:-1]
