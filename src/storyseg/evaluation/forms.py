"""The forms in which a reference is put to a model, or written for another system."""

import re
from typing import Literal, get_args

from storyseg.document import Document
from storyseg.errors import InputError
from storyseg.readers.assemble import assemble
from storyseg.readers.passage import Passage
from storyseg.readers.transcripts import parse_transcript
from storyseg.story import Result
from storyseg.text.sentences import cut_into_sentences, split_sentences
from storyseg.vocabulary import count_words
from storyseg.writers.transcript import render_vtt

Form = Literal["given", "flat", "lines", "bare", "timed"]
FORMS: tuple[Form, ...] = get_args(Form)


def sentences_in_form(reference: Result, form: Form) -> Document:
    """Return the sentences that a model meets. In any form but `given`, labels and sounds are read out."""
    units = reference.document
    if form == "given":
        return cut_into_sentences(units)
    if form == "timed":
        require_times(reference, "the timed form")
        captions = (Passage(unit.text, unit.start, unit.end, unit.speaker) for unit in units)
        return split_sentences(assemble(captions, reference.id))
    return split_sentences(parse_transcript(as_text(units, form), reference.id))


def as_file(reference: Result, form: Form) -> tuple[str, str]:
    """Return the text and the suffix of a file that holds a programme without its boundaries."""
    if form == "timed" or (form == "given" and reference.document.timed):
        require_times(reference, "the timed form")
        return render_vtt(reference.document), ".vtt"
    return as_text(reference.document, form), ".txt"


def as_text(units: Document, form: Form) -> str:
    if form == "lines":
        return "\n".join(units.texts)
    text = ("" if is_unspaced(units) else " ").join(units.texts)
    return bare_text(text) if form == "bare" else text


def bare_text(text: str) -> str:
    """Return text as raw speech recognition gives it: in lower case, without punctuation."""
    return " ".join(re.sub(r"[^\w\s']", " ", text.lower()).split())


def is_unspaced(units: Document) -> bool:
    """Tell whether a text is mostly in a script that is written without spaces."""
    text = " ".join(units.texts)
    return count_words(text) > 2 * (text.count(" ") + 1)


def require_times(reference: Result, purpose: str) -> None:
    if not reference.document.timed:
        raise InputError(f"{reference.source}: {reference.id} is not timed throughout, which {purpose} needs")
