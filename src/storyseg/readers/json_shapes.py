"""The JSON of recognisers and caption services: one table of where each keeps its segments."""

import logging
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from storyseg.errors import InputError, NotTranscriptError
from storyseg.readers.assemble import assemble
from storyseg.readers.documents import parse_json
from storyseg.readers.passage import Passage
from storyseg.readers.records import Record, keys_of, read_records, time_of
from storyseg.transcript import Transcript

log = logging.getLogger(__name__)

Records = list[Record]
Reshape = Callable[[Records, Any], Records]  # from a list and the object around it, to segments or words

NO_SPEECH = 0.6  # Whisper's own threshold for `no_speech_prob`
WRAPPER_LEVELS = 6  # of objects around a transcript; Google's batch operation has five
_NEXT_DOCUMENT = re.compile(r"\}(?=\s*\n\{)")
_FILE_NAME = re.compile(r"[!-~]+\.[A-Za-z]{2,5}")
_GOOGLE_RESULT_END = ("resultEndTime", "result_end_time", "resultEndOffset", "result_end_offset")


def _whisper_cpp(segments: Records, _: Any) -> Records:
    """With `--max-len 1` a segment is itself one token, which may be a piece of a word."""

    def timed(item: Record) -> Record:
        offsets = item.get("offsets", {})
        return {"text": item["text"], "start_ms": offsets.get("from"), "end_ms": offsets.get("to")}

    records = []
    for segment in segments if "text" in segments[0] else ():
        tokens = [timed(token) for token in segment.get("tokens", ()) if not token["text"].startswith("[_")]
        words = tokens if len(tokens) > 1 else None
        records.append(timed(segment) | {"speaker": segment.get("speaker"), "words": words})
    return records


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


def _best(items: Records) -> Records:
    """Merge each item with its first alternative."""
    return [item | (item.get("alternatives") or item.get("nBest") or [{"text": ""}])[0] for item in items]


def _speaker_at(turns: Iterable[tuple[Any, Any]]) -> Callable[[Any], Any]:
    """From the start and speaker of each turn, make a function that says who speaks at a time."""
    ordered = sorted((float(start), str(speaker)) for start, speaker in turns)
    starts, speakers = [start for start, _ in ordered], [None, *(speaker for _, speaker in ordered)]
    return lambda time: None if time is None else speakers[bisect_right(starts, float(time))]


def _aws(items: Records, data: Any) -> Records:
    """Older jobs name speakers and channels only in lists of their own."""
    results = data["results"]
    turns = (results.get("speaker_labels") or {}).get("segments") or ()
    speaker_at = _speaker_at(
        (item["start_time"], turn["speaker_label"]) for turn in turns for item in turn.get("items", ())
    )
    if "channel_label" not in items[0] and (
        channels := (results.get("channel_labels") or {}).get("channels")
    ):
        items = [{"channel_label": one["channel_label"]} | item for one in channels for item in one["items"]]
    if turns and "speaker_label" not in items[0]:
        items = [item | {"speaker_label": speaker_at(item.get("start_time"))} for item in items]
    return _best(items)


def _channels(channels: Records, _: Any) -> Records:
    """Deepgram and ElevenLabs give one whole transcript per channel."""
    if not channels[0].keys() & {"alternatives", "channel_index"}:
        return []
    return [
        {"text": one.get("transcript", one.get("text")), "words": one.get("words"), "channel": number}
        for number, one in enumerate(_best(channels) if "alternatives" in channels[0] else channels)
    ]


def _results(results: Records, data: Any) -> Records:
    """Tell apart the producers that give a list of results, each with its alternatives."""
    if "alternatives" not in results[0]:
        return _listed(results, data)
    best = _best([one for one in results if False not in map(one.get, ("final", "isFinal", "is_final"))])
    if any("content" in result for result in best):
        return _speechmatics(best)
    if any("timestamps" in result or "final" in result for result in best):
        return _watson(best, data.get("speaker_labels") or [])
    return _google(best)


def _speechmatics(results: Records) -> Records:
    """A mark says which of its neighbours it `attaches_to`."""
    records, attached = [], False
    for result in results:
        side = result.get("attaches_to", "previous" if result.get("type") == "punctuation" else "none")
        text = result.get("content", "")
        record = {"text": text if attached or side in ("previous", "both") else " " + text}
        if side in ("none", "next"):
            speaker = None if result.get("speaker") == "UU" else result.get("speaker")  # unidentified
            record |= {"start": result.get("start_time"), "end": result.get("end_time"), "speaker": speaker}
        records.append({"channel": result.get("channel")} | record)
        attached = side in ("next", "both")
    return records


def _watson(results: Records, labels: Records) -> Records:
    """Speakers are in a list of their own, in which a later label of a word corrects an earlier one."""
    speakers = {label["from"]: label["speaker"] for label in labels}
    return [
        {
            "text": (result.get("transcript") or "").replace("%HESITATION", ""),
            "words": [
                {"word": word, "start": start, "end": end, "speaker": speakers.get(start)}
                for word, start, end in result.get("timestamps") or ()
                if word != "%HESITATION"
            ],
        }
        for result in results
    ]


def _google(results: Records) -> Records:
    """A result without word times runs from the end of the one before it on its channel."""
    channels: dict[Any, Records] = {}
    records = []
    for result in results:
        channel = result.get("channelTag", result.get("channel_tag")) or 0
        earlier = channels.setdefault(channel, [])
        words = list(map(_google_word, result.get("words") or ()))
        record = {"text": result.get("transcript", ""), "channel": channel}
        end = next((key for key in _GOOGLE_RESULT_END if result.get(key)), None)
        if end and not (words and keys_of(tuple(words[-1])).end):
            record["start"] = earlier[-1].get("end") if earlier else 0.0
            record["end"] = time_of(result, (end, 1.0))
        record["words"] = words
        if earlier and _sums_up(record, earlier[0]):
            record["text"] = ""
            for superseded in earlier:
                superseded.clear()
            earlier.clear()
        earlier.append(record)
        records.append(record)
    return list(filter(None, records))


def _google_word(word: Record) -> Record:
    """Take the reading off a Japanese word. A speaker tag of 0 and an empty label mean that none is set."""
    own = {key: value for key, value in word.items() if value or not key.startswith("speaker")}
    return own | {"word": word.get("word", "").partition("|")[0]}


def _sums_up(result: Record, first: Record) -> bool:
    """With speakers, Google gives every word so far again, in a result that has little or no text."""
    words = result["words"]
    if not words or not keys_of(tuple(words[0])).speaker:
        return False
    if not (first["words"] and (end := keys_of(tuple(words[0])).end)):
        return sum(len(word["word"]) for word in words) > len(result["text"])
    return words[0][end[0]] == first["words"][0].get(end[0])


def _azure(phrases: Records, _: Any) -> Records:
    return sorted(_best(phrases), key=lambda phrase: phrase["offsetInTicks"])


def _rev(monologues: Records, _: Any) -> Records:
    """Where each channel is recognised apart, Rev names it only as a speaker."""
    return [monologue | {"channel": monologue.get("speaker")} for monologue in monologues]


def _whole(words: Records, data: Any) -> Records:
    """The words belong to the document, and so may the punctuated text."""
    if any("name" in word and "time" in word for word in words[:20]):  # Speechmatics' format 1
        speaker_at = _speaker_at((turn["time"], turn["name"]) for turn in data.get("speakers") or ())
        return [word | {"text": word["name"], "speaker": speaker_at(word["time"])} for word in words]
    if not any(map(_is_speech, words[:20])):
        return []
    channel = keys_of(tuple(words[0])).channel
    if channel and any(word.get(channel) != words[0][channel] for word in words):
        return words
    return [{key: data[key] for key in ("text", "transcript") if key in data} | {"words": words}]


def _as_given(records: Records, _: Any) -> Records:
    """Transformers writes a start and an end as one pair."""
    if not isinstance(records[0].get("timestamp"), list):
        return records
    return [one | dict(zip(("start", "end"), one.get("timestamp") or (), strict=False)) for one in records]


def _listed(messages: Records, _: Any) -> Records:
    """A recogniser's messages may each hold some results, and have its guesses between them."""
    final = [one for one in messages if "partial" not in one and one.get("message") != "AddPartialTranscript"]
    results = [result for one in final if _are_records(one.get("results")) for result in one["results"]]
    if results and "alternatives" in results[0]:
        labels = [label for one in final for label in one.get("speaker_labels") or ()]
        return _results(results, {"speaker_labels": labels})
    if len(final) == 1 and not keys_of(tuple(final[0])).start and (inner := _known_shape(final[0])):
        return inner
    return _as_given(final or [{}], None)


# The first path that leads to a list of objects decides.
SHAPES: dict[str, Reshape] = {
    "transcription": _whisper_cpp,
    "events": _youtube,
    "results.items": _aws,
    "results.channels": _channels,
    "results": _results,  # Google, Speechmatics, Watson
    "speechTranscriptions": _results,  # Google Video Intelligence
    "recognizedPhrases": _azure,
    "utterances": _as_given,  # AssemblyAI with speakers
    "words": _whole,  # OpenAI's API, AssemblyAI, ElevenLabs
    "result": _whole,  # Vosk
    "segments": _as_given,  # Whisper and its relatives, Podcasting 2.0
    "speakers": _as_given,  # insanely-fast-whisper
    "chunks": _as_given,  # Transformers
    "monologues": _rev,
    "phrases": _as_given,  # Azure's fast transcription
    "sentences": _as_given,
    "paragraphs": _as_given,
    "snippets": _as_given,
    "transcript": _as_given,
    "tokens": _whole,  # Soniox
    "result.transcription.utterances": _as_given,  # Gladia
    "transcripts": _channels,  # ElevenLabs
    "": _listed,  # youtube-transcript-api, JSON lines
}


def parse_json_transcript(text: str, name: str) -> Transcript:
    if text.lstrip().startswith("{") and _NEXT_DOCUMENT.search(text):  # one document after another
        text = f"[{_NEXT_DOCUMENT.sub('},', text)}]"
    data = parse_json(text, name)
    if isinstance(data, dict) and "stories" in data:
        from storyseg.readers.result import saved_transcript

        return saved_transcript(data, name)
    if isinstance(data, list):
        data = [item for item in data if item is not None]  # Google's Node client gives [response, null]
        if data and isinstance(data[0], list):
            data = _only(data, name)
    try:
        if records := _known_shape(data) or _wrapped(data, name):
            return assemble(read_records(_without_loops(records, name)), name)
    except ValueError as error:
        raise InputError(f"{name}: damaged JSON transcript: {error}") from error
    except (AttributeError, LookupError, TypeError, OverflowError) as error:
        raise InputError(
            f"{name}: damaged JSON transcript: a field is missing or of the wrong type"
        ) from error
    whole = data.get("text", data.get("transcript")) if isinstance(data, dict) else None
    if isinstance(whole, str) and not _FILE_NAME.fullmatch(whole):
        return assemble([Passage(whole)], name)
    raise NotTranscriptError(f"{name}: is JSON of an unknown shape, with no transcript in it")


def _without_loops(records: Records, name: str) -> Records:
    """Leave out a segment that repeats the one before where Whisper itself heard no speech."""
    if not isinstance(records[0], dict) or "no_speech_prob" not in records[0]:
        return records
    kept = records[:1]
    for record in records[1:]:
        if (record.get("no_speech_prob") or 0) <= NO_SPEECH or record.get("text") != kept[-1].get("text"):
            kept.append(record)
    if len(kept) < len(records):
        log.warning("%s: left out %d segments that loop over silence", name, len(records) - len(kept))
    return kept


def _known_shape(data: Any) -> Records | None:
    for path, reshape in SHAPES.items():
        value = data
        for key in filter(None, path.split(".")):
            value = value.get(key) if isinstance(value, dict) else None
        if _are_records(value):
            records = reshape(value, data)
            if any(map(_is_speech, records[:20])):
                return records
    return None


def _is_speech(record: Record) -> bool:
    """A `value` without a time is a field of a catalogue record."""
    keys = keys_of(tuple(record))
    return bool(keys.words or (keys.text and (keys.start or keys.text.lower() != "value")))


def _wrapped(data: Any, name: str) -> Records | None:
    """Find the transcript nearest the top of a job's status, an operation or another service's answer."""
    if isinstance(data, dict) and isinstance(data.get("text"), str):
        return None
    objects = [item for item in (data if isinstance(data, list) else [data]) if isinstance(item, dict)]
    for _ in range(WRAPPER_LEVELS):
        if found := list(filter(None, map(_sure_transcript, objects))):
            return _only(found, name)
        objects = [inner for outer in objects for inner in _objects_in(outer)]
    return None


def _objects_in(data: Record) -> Iterator[Record]:
    for value in data.values():
        if isinstance(value, dict):
            yield value
        elif _are_records(value) and len(value) == 1:
            yield value[0]


def _sure_transcript(data: Record) -> Records | None:
    """Inside an unknown object, trust only a recogniser's alternatives, or words with starts and ends."""
    results: Any = data.get("results", data.get("speechTranscriptions"))
    if isinstance(results, dict):
        results = results.get("items", results.get("channels"))
    if _are_records(results) and "alternatives" in results[0]:
        return _known_shape(data)
    timed = [value for value in data.values() if _are_records(value) and _is_timed_speech(value[0])]
    return (_known_shape(data) or _as_given(max(timed, key=len), data)) if timed else None


def _is_timed_speech(record: Record) -> bool:
    keys = keys_of(tuple(record))
    spoken = keys.words or (keys.text and isinstance(record[keys.text], str))
    timed = keys.start and (keys.end or keys.duration or isinstance(record[keys.start[0]], list))
    return bool(spoken and timed)


def _only(transcripts: list[Records], name: str) -> Records:
    if any(other != transcripts[0] for other in transcripts[1:]):
        raise InputError(f"{name}: holds {len(transcripts)} transcripts: save each in a file of its own")
    return transcripts[0]


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)
