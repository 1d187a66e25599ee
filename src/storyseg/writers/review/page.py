"""Putting a result, the styles and the scripts together as one page."""

import json
import os
from base64 import b64encode
from dataclasses import replace
from hashlib import sha256
from html import escape
from pathlib import Path, PureWindowsPath
from string import Template

from storyseg.story import KINDS, Result

STYLES = ("frame.css", "transcript.css")
# The scripts share one scope. Each uses only those before it.
SCRIPTS = (
    "common.js",
    "programme.js",
    "speakers.js",
    "edits.js",
    "save.js",
    "player.js",
    "timeline.js",
    "transcript.js",
    "headings.js",
    "outline.js",
    "search.js",
    "commands.js",
)


def render_page(result: Result, folder: Path = Path()) -> str:
    """Return the review page of a result, for a file in `folder`.

    A page is often passed on, so it names no folder but those between itself and the recording.
    """
    name = _file_name(result.source)
    media = _way_to(result.media, folder) if result.media else None
    content = replace(result, source=name, media=media).to_dict()
    has_speakers = len(result.document.speakers) > 1
    style, script = _read(*STYLES), _read(*SCRIPTS)
    page = Template(_read("page.html")).substitute(
        name=escape(name or "Stories"),
        key=_digest(json.dumps([name, content["stories"]])),
        kinds="".join(f'<option value="{kind}">{kind.title()}</option>' for kind in KINDS),
        result=json.dumps(content, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
        word_counts=json.dumps(result.document.word_counts.tolist() if has_speakers else []),
        style=style,
        style_digest=_digest(style),
        script=script,
        script_digest=_digest(script),
    )
    return page.encode(errors="replace").decode()  # a file's name may hold bytes that are not text


def _way_to(media: str, folder: Path) -> str:
    """Return the path from the page to the recording, or its bare name, to look for beside the page."""
    try:
        way = Path(os.path.relpath(media, folder))
        return way.as_posix() if Path(media).is_file() else _file_name(media)
    except (OSError, ValueError):  # on another drive, or no valid path
        return _file_name(media)


def _file_name(path: str) -> str:
    return PureWindowsPath(path).name  # which knows both kinds of slash


def _read(*names: str) -> str:
    return "\n".join(Path(__file__).with_name(name).read_text("utf-8") for name in names)


def _digest(text: str) -> str:
    return b64encode(sha256(text.encode()).digest()).decode()
