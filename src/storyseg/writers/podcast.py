"""Podcasting 2.0 JSON chapters, version 1.2."""

import json

from storyseg.story import Result
from storyseg.writers.chapters import chapters_of


def render_podcast(result: Result) -> str:
    chapters = [
        {"startTime": start / 1000, **({} if story.end is None else {"endTime": end / 1000}), "title": title}
        for title, start, end, story in chapters_of(result)
    ]
    return json.dumps({"version": "1.2.0", "chapters": chapters}, ensure_ascii=False, indent=2) + "\n"
