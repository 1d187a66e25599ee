"""The forms in which a labelled programme can be put to a model."""

import html
import re
from typing import Literal, get_args

from storyseg.corpus.programme import Programme
from storyseg.errors import InputError
from storyseg.text.words import count_words

Form = Literal["given", "flat", "lines", "bare", "timed"]
FORMS: tuple[Form, ...] = get_args(Form)


def is_unspaced(text: str) -> bool:
    """Tell whether text is mostly in a script that is written without spaces."""
    return count_words(text) > 2 * (text.count(" ") + 1)


def as_file(programme: Programme, form: Form) -> tuple[str, str]:
    """Return the text and the suffix of a file that holds the programme without its boundaries."""
    if form == "timed" or (form == "given" and programme.transcript.timed):
        return _webvtt(programme), ".vtt"
    texts = [cue.text for cue in programme.transcript.cues]
    if form == "lines":
        return "\n".join(texts), ".txt"
    text = "".join(texts) if is_unspaced(" ".join(texts)) else " ".join(texts)
    return " ".join(re.sub(r"[^\w\s']", " ", text.lower()).split()) if form == "bare" else text, ".txt"


def _webvtt(programme: Programme) -> str:
    blocks = ["WEBVTT"]
    for cue in programme.transcript.cues:
        if cue.start is None or cue.end is None:
            raise InputError(f"{programme.id}: has no times, so it has no timed form")
        voice = f"<v {html.escape(cue.speaker)}>" if cue.speaker else ""
        blocks.append(f"{_clock(cue.start)} --> {_clock(cue.end)}\n{voice}{html.escape(cue.text, False)}")
    return "\n\n".join(blocks) + "\n"


def _clock(seconds: float) -> str:
    ms = round(seconds * 1000)
    return f"{ms // 3600000:02}:{ms // 60000 % 60:02}:{ms // 1000 % 60:02}.{ms % 1000:03}"
