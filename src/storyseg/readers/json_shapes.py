"""The JSON of recognisers and caption services: one table of where each keeps its segments."""

from collections.abc import Callable, Iterator
from typing import Any

from storyseg.errors import InputError
from storyseg.readers.assemble import assemble, finish
from storyseg.readers.documents import parse_json
from storyseg.readers.passage import Passage
from storyseg.readers.records import Record, keys_of, read_records
from storyseg.transcript import Cue, Opening, Transcript

Records = list[Record]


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


# The first path that leads to a list of objects decides.
SHAPES: dict[str, Callable[[Records, Any], Records]] = {
    "transcription": _whisper_cpp,
    "events": _youtube,
    "results.items": _aws,
    "results.channels": _deepgram,
    "results": _results,  # Google, Speechmatics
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
    "": _as_given,  # youtube-transcript-api, JSON lines
}


def parse_json_transcript(text: str, name: str) -> Transcript:
    first, _, rest = text.strip().partition("\n")
    if first.startswith("{") and first.rstrip().endswith("}") and rest.lstrip().startswith("{"):
        lines = enumerate(text.split("\n"), 1)
        data = [parse_json(line, f"{name}: line {number}") for number, line in lines if line.strip()]
    else:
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
        if isinstance(value, list) and value and isinstance(value[0], dict):
            yield value, reshape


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
