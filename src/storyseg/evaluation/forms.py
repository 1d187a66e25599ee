"""The forms in which a labelled programme can be put to a model."""

import html
import re
from typing import Literal, get_args

from storyseg.errors import InputError
from storyseg.story import Result
from storyseg.vocabulary import count_words
from storyseg.writers.spelling import full_clock

Form = Literal["given", "flat", "lines", "bare", "timed"]
FORMS: tuple[Form, ...] = get_args(Form)


def is_unspaced(text: str) -> bool:
    """Tell whether text is mostly in a script that is written without spaces."""
    return count_words(text) > 2 * (text.count(" ") + 1)


def as_file(programme: Result, form: Form) -> tuple[str, str]:
    """Return the text and the suffix of a file that holds the programme without its boundaries."""
    if form == "timed" or (form == "given" and programme.document.transcript.timed):
        return _webvtt(programme), ".vtt"
    texts = [cue.text for cue in programme.document.transcript.cues]
    if form == "lines":
        return "\n".join(texts), ".txt"
    text = "".join(texts) if is_unspaced(" ".join(texts)) else " ".join(texts)
    return bare_text(text) if form == "bare" else text, ".txt"


def bare_text(text: str) -> str:
    """Return text as raw speech recognition gives it: in lower case, without punctuation."""
    return " ".join(re.sub(r"[^\w\s']", " ", text.lower()).split())


def _webvtt(programme: Result) -> str:
    blocks = ["WEBVTT"]
    for cue in programme.document.transcript.cues:
        if cue.start is None or cue.end is None:
            raise InputError(f"{programme.id}: has no times, so it has no timed form")
        voice = f"<v {html.escape(cue.speaker)}>" if cue.speaker else ""
        start, end = (full_clock(round(time * 1000)) for time in (cue.start, cue.end))
        blocks.append(f"{start} --> {end}\n{voice}{html.escape(cue.text, False)}")
    return "\n\n".join(blocks) + "\n"
