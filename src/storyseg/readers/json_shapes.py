"""The JSON of recognisers and caption services: one table of where each keeps its segments."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from storyseg.errors import InputError
from storyseg.readers.assemble import assemble, finish
from storyseg.readers.documents import parse_json
from storyseg.readers.passage import Passage
from storyseg.readers.records import Record, keys_of, read_records
from storyseg.transcript import Cue, Opening, Transcript

Records = list[Record]

SEARCHED_LEVELS = 4  # of objects, in a document of no known shape
_NEXT_DOCUMENT = re.compile(r"\}(?=\s*\n\{)")


def _whisper_cpp(segments: Records, _: Any) -> Records:
    def timed(item: Record) -> Record:
        offsets = item.get("offsets", {})
        return {"text": item["text"], "start_ms": offsets.get("from"), "end_ms": offsets.get("to")}

    return [
        timed(segment)
        | {"speaker": segment.get("speaker"), "words": list(map(timed, segment.get("tokens", ())))}
        for segment in segments
    ]


def _youtube(events: Records, _: Any) -> Records:
    records = []
    for event in events:
        start, pieces = event.get("tStartMs", 0), event.get("segs", ())
        record = {"start_ms": start, "duration_ms": event.get("dDurationMs")}
        record["text"] = "".join(piece.get("utf8", "") for piece in pieces)
        if any("tOffsetMs" in piece or "acAsrConf" in piece for piece in pieces):
            record["words"] = [
                {"text": piece.get("utf8", ""), "start_ms": start + piece.get("tOffsetMs", 0)}
                for piece in pieces
            ]
        if record["text"].strip():
            records.append(record)
    return records


def _best(items: Records, _: Any = None) -> Records:
    """Merge each item with its first alternative."""
    return [item | (item.get("alternatives") or item.get("nBest") or [{"text": ""}])[0] for item in items]


def _aws(items: Records, data: Any) -> Records:
    """Older jobs name speakers only in a list of their own."""
    turns = (data["results"].get("speaker_labels") or {}).get("segments") or ()
    speakers = {item["start_time"]: turn["speaker_label"] for turn in turns for item in turn.get("items", ())}
    return [
        {"speaker_label": speakers.get(item.get("start_time"), item.get("channel_label"))} | item
        for item in _best(items)
    ]


def _deepgram(channels: Records, _: Any) -> Records:
    best = _best(channels)
    if len(best) == 1:
        return [{"text": best[0].get("transcript"), "words": best[0].get("words")}]
    words = [word | {"speaker": number} for number, one in enumerate(best) for word in one["words"]]
    return sorted(words, key=lambda word: word["start"])


def _results(results: Records, _: Any) -> Records:
    """With speakers, Google gives every word again in a last result that has no text."""
    best = _best(results) if "alternatives" in results[0] else results
    for result in best:  # Watson
        if words := result.pop("timestamps", None):
            result["words"] = [{"word": word, "start": start, "end": end} for word, start, end in words]
    return best[-1:] if best[-1].get("words") and not keys_of(tuple(best[-1])).text else best


def _azure(phrases: Records, _: Any) -> Records:
    return sorted(_best(phrases), key=lambda phrase: phrase["offsetInTicks"])


def _pairs(chunks: Records, _: Any) -> Records:
    return [
        chunk | dict(zip(("start", "end"), chunk.get("timestamp") or (), strict=False)) for chunk in chunks
    ]


def _whole(_: Records, data: Any) -> Records:
    """The words belong to the document, and so may the punctuated text."""
    return [{key: data[key] for key in ("text", "transcript", "words", "result") if key in data}]


def _as_given(records: Records, _: Any) -> Records:
    return _pairs(records, None) if isinstance(records[0].get("timestamp"), list) else records


def _listed(records: Records, _: Any) -> Records:
    """Vosk prints its guesses between its results."""
    return _as_given([record for record in records if "partial" not in record] or [{}], None)


# The first path that leads to a list of objects decides.
SHAPES: dict[str, Callable[[Records, Any], Records]] = {
    "transcription": _whisper_cpp,
    "events": _youtube,
    "results.items": _aws,
    "results.channels": _deepgram,
    "results": _results,  # Google, Speechmatics, Watson
    "recognizedPhrases": _azure,
    "utterances": _as_given,  # AssemblyAI with speakers
    "words": _whole,  # OpenAI's API, AssemblyAI, ElevenLabs
    "result": _whole,  # Vosk
    "segments": _as_given,  # Whisper and its relatives, Podcasting 2.0
    "speakers": _as_given,  # insanely-fast-whisper
    "chunks": _as_given,  # Transformers
    "monologues": _as_given,  # Rev
    "phrases": _as_given,  # Azure's fast transcription
    "sentences": _as_given,
    "paragraphs": _as_given,
    "snippets": _as_given,
    "transcript": _as_given,
    "result.transcription.utterances": _as_given,  # Gladia
    "": _listed,  # youtube-transcript-api, JSON lines
}


def parse_json_transcript(text: str, name: str) -> Transcript:
    if text.lstrip().startswith("{") and _NEXT_DOCUMENT.search(text):  # one document after another
        text = f"[{_NEXT_DOCUMENT.sub('},', text)}]"
    data = parse_json(text, name)
    if isinstance(data, dict) and "stories" in data:
        return _saved_result(data, name)
    if isinstance(data, list) and data and isinstance(data[0], list):
        if len(data) > 1:
            raise InputError(
                f"{name}: holds {len(data)} lists, and a transcript is one: save each on its own"
            )
        data = data[0]
    for records, reshape in _matches(data):
        try:
            records = reshape(records, data)
            if any(keys.text or keys.words for keys in (keys_of(tuple(record)) for record in records[:20])):
                return assemble(read_records(records), name)
        except ValueError as error:
            raise InputError(f"{name}: damaged JSON transcript: {error}") from error
        except (AttributeError, LookupError, TypeError, OverflowError) as error:
            raise InputError(
                f"{name}: damaged JSON transcript: a field is missing or of the wrong type"
            ) from error
    if isinstance(data, dict) and isinstance(whole := data.get("text", data.get("transcript")), str):
        return assemble([Passage(whole)], name)
    raise InputError(f"{name}: is JSON of an unknown shape, with no transcript in it")


def _matches(data: Any) -> Iterator[tuple[Records, Callable[[Records, Any], Records]]]:
    for path, reshape in SHAPES.items():
        value = data
        for key in filter(None, path.split(".")):
            value = value.get(key) if isinstance(value, dict) else None
        if _are_records(value):
            yield value, reshape
    if isinstance(data, dict) and not isinstance(data.get("text"), str):
        for records in sorted(_timed_lists(data, SEARCHED_LEVELS), key=len, reverse=True):
            yield records, _as_given


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _timed_lists(data: Record, levels: int) -> Iterator[Records]:
    """Yield each list, under any name, whose records have words, a start and an end."""
    for value in data.values():
        if isinstance(value, dict) and levels > 1:
            yield from _timed_lists(value, levels - 1)
        elif _are_records(value):
            keys = keys_of(tuple(value[0]))
            spoken = keys.words or isinstance(value[0].get(keys.text), str)
            if spoken and keys.start and (keys.end or keys.duration):
                yield value


def _saved_result(data: Record, name: str) -> Transcript:
    """Each sentence stays one, and the stories are forgotten."""
    from storyseg.readers.result import result_from_dict

    result = result_from_dict(data, name)
    cues = [
        Cue(text, sentence.start, sentence.end, sentence.speaker, Opening.SENTENCE)
        for sentence in result.sentences
        if (text := " ".join(sentence.text.split()))
    ]
    if not cues:
        raise InputError(f"{name}: holds chapters without their sentences, so it is not a transcript")
    return finish(cues, name, timecode=result.timecode)
