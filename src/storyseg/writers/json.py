"""The JSON result, the one format that keeps everything."""

import json
from typing import Any

import msgspec

from storyseg.story import Result

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def render_json(result: Result) -> str:
    """Write one line per story's heading and one per sentence, so that a file is easy to edit and compare."""
    header = result.to_dict()
    stories = ",\n  ".join(map(_story, header.pop("stories")))
    return f'{_encode(header)[:-1]}, "stories": [\n  {stories}\n]}}\n'


def _story(story: dict[str, Any]) -> str:
    sentences = story.pop("sentences")
    try:
        listed = msgspec.json.format(msgspec.json.encode(sentences), indent=0).decode()
    except UnicodeEncodeError:  # half of a surrogate pair, which only the slower encoder passes on
        listed = _encode(sentences)
    # A quotation mark inside a string is escaped, so what is replaced here is never a user's text.
    lines = listed[1:].replace('}, {"text": ', '},\n    {"text": ')
    opening = "[\n    " if sentences else "["
    return f'{_encode(story)[:-1]}, "sentences": {opening}{lines}}}'
