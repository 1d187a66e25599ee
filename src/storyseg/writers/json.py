"""The JSON result, the one format that keeps everything."""

import json
from typing import Any

from storyseg.readers.result import FORMAT_VERSION
from storyseg.story import Result, Story

_NEXT_SENTENCE = ('}, {"text": ', '},\n    {"text": ')
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def story_to_dict(story: Story) -> dict[str, Any]:
    return {
        "title": story.title,
        "keywords": list(story.keywords),
        "start": story.start,
        "end": story.end,
        "confidence": story.confidence,
        "kind": story.kind,
        "sentences": [
            {
                "text": s.text,
                "start": s.start,
                "end": s.end,
                "speaker": s.speaker,
                "probability": s.probability,
            }
            for s in story.sentences
        ],
    }


def result_to_dict(result: Result) -> dict[str, Any]:
    return {**_header(result), "stories": [story_to_dict(story) for story in result]}


def render_json(result: Result) -> str:
    """Write a story's heading or a sentence a line. `indent=` would switch off the C encoder."""
    # A quotation mark inside a string is escaped, so what is replaced here is never a user's text.
    stories = ",\n  ".join(
        _encode(story_to_dict(story)).replace('[{"text": ', '[\n    {"text": ').replace(*_NEXT_SENTENCE)
        for story in result
    )
    return f'{_encode(_header(result))[:-1]}, "stories": [\n  {stories}\n]}}\n'


def _header(result: Result) -> dict[str, Any]:
    timecode = result.timecode
    return {
        "format_version": FORMAT_VERSION,
        "source": result.source,
        "model": result.model,
        "edited": result.edited,
        "media": result.media,
        "timecode": timecode
        and {
            "origin": timecode.origin,
            "fps": str(timecode.fps) if timecode.fps else None,
            "drop_frame": timecode.drop_frame,
        },
    }
