"""A transcript in JSON: finding the speech in a document, whatever is wrapped around it."""

import logging
import re
from collections.abc import Iterator
from typing import Any

from storyseg.errors import InputError, NotTranscriptError
from storyseg.readers.assemble import assemble
from storyseg.readers.documents import parse_json
from storyseg.readers.json_shapes import FEED_KEYS, Entries, known_shape, sure_transcript
from storyseg.readers.records import Entry, Record, are_records, passages_of
from storyseg.transcript import Transcript

log = logging.getLogger(__name__)

NO_SPEECH = 0.6  # Whisper's own threshold for `no_speech_prob`
WRAPPER_LEVELS = 6  # of objects around a transcript; Google's batch operation has five
_NEXT_DOCUMENT = re.compile(r"\}(?=\s*\n\{)")
_FILE_NAME = re.compile(r"[!-~]+\.[A-Za-z]{2,5}|https?://\S+")


def parse_json_transcript(text: str, name: str) -> Transcript:
    if text.lstrip().startswith("{") and _NEXT_DOCUMENT.search(text):  # one document after another
        text = f"[{_NEXT_DOCUMENT.sub('},', text)}]"
    data = parse_json(text, name)
    if isinstance(data, dict) and "stories" in data:
        from storyseg.readers.result import saved_transcript

        return saved_transcript(data, name)
    try:
        entries = _without_loops(_find_speech(data, name), name)
        del data  # or the garbage collector would walk through it again and again
        return assemble(passages_of(entries), name)
    except ValueError as error:
        raise InputError(f"{name}: damaged JSON transcript: {error}") from error
    except (AttributeError, LookupError, TypeError, OverflowError) as error:
        fault = "a field is missing or of the wrong type"
        raise InputError(f"{name}: damaged JSON transcript: {fault}") from error


def _find_speech(data: Any, name: str) -> Entries:
    """Try the known shapes, then what may be wrapped around them, and last a text without times."""
    if isinstance(data, list):
        data = [item for item in data if item is not None]  # Google's Node client gives [response, null]
        if data and isinstance(data[0], list):
            data = _only(data, name)
    if entries := known_shape(data) or _wrapped(data, name):
        return entries
    fields = data if isinstance(data, dict) else {}
    whole = fields["text"] if "text" in fields and FEED_KEYS.isdisjoint(fields) else fields.get("transcript")
    if isinstance(whole, str) and not _FILE_NAME.fullmatch(whole):
        return [Entry(whole)]
    raise NotTranscriptError(f"{name}: is JSON of an unknown shape, with no transcript in it")


def _without_loops(entries: Entries, name: str) -> Entries:
    """Leave out a segment that repeats the one before where Whisper itself heard no speech."""
    kept = entries[:1]
    for entry in entries[1:]:
        if entry.no_speech <= NO_SPEECH or entry.text != kept[-1].text:
            kept.append(entry)
    if len(kept) < len(entries):
        log.warning("%s: left out %d segments that loop over silence", name, len(entries) - len(kept))
    return kept


def _wrapped(data: Any, name: str) -> Entries:
    """Find the transcript nearest the top of a job's status, an operation or another service's answer."""
    if isinstance(data, dict) and isinstance(data.get("text"), str):
        return []
    objects = [item for item in (data if isinstance(data, list) else [data]) if isinstance(item, dict)]
    for _ in range(WRAPPER_LEVELS):
        if found := list(filter(None, map(sure_transcript, objects))):
            return _only(found, name)
        objects = [inner for outer in objects for inner in _objects_in(outer)]
    return []


def _objects_in(data: Record) -> Iterator[Record]:
    for value in data.values():
        if isinstance(value, dict):
            yield value
        elif are_records(value) and len(value) == 1:
            yield value[0]


def _only(transcripts: list[list[Any]], name: str) -> list[Any]:
    if any(other != transcripts[0] for other in transcripts[1:]):
        raise InputError(f"{name}: holds {len(transcripts)} transcripts: save each in a file of its own")
    return transcripts[0]
