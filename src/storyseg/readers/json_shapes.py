"""The JSON of recognisers and caption services: one table of where each keeps its segments."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

import msgspec

from storyseg.readers.parallel import SAME_MOMENT
from storyseg.readers.records import Entry, Record, are_records, entries_of, keys_of, name_of
from storyseg.readers.times import seconds
from storyseg.readers.timing import speaking_time

Records = list[Record]
Entries = list[Entry]
Shape = Callable[[Records, Any], Entries]  # reads a list, given the object around it; nothing if no speech

_ALTERNATIVES = ("alternatives", "nBest", "NBest")
FEED_KEYS = {"guid", "enclosure", "enclosureUrl", "pubDate", "published", "datePublished"}
# The keys under which a catalogue keeps timed text that is about the speech.
_ABOUT = re.compile("descri|annotation|comment|chapter|summar|abstract|(?<!sub)title|topic|highlight|^ocr")


class _Alternative(msgspec.Struct, gc=False):
    content: str
    speaker: str | None = None


class _Token(msgspec.Struct, gc=False):
    """A word or a punctuation mark of AWS or Speechmatics."""

    alternatives: tuple[_Alternative, ...] = ()  # none at a change of speaker
    type: str = ""
    attaches_to: str | None = None
    start_time: float | None = None
    end_time: float | None = None
    speaker: str | None = None
    speaker_label: str | None = None
    channel_label: str | None = None
    channel: str | None = None


def _as_given(records: Records, _: Any = None) -> Entries:
    """Read records by their keys, if they are speech."""
    if _times_of(records[0]):
        records = [record | _times_of(record) for record in records]
    return entries_of(records) if any(map(_is_speech, records[:20])) else []


def _times_of(record: Record) -> Record:
    """Transformers gives a start and an end as a pair, MacWhisper as a range, Video Indexer as an object."""
    pair = record.get("timestamp")
    if isinstance(pair, str) and pair.count("-") == 1:
        pair = pair.split("-")
    if isinstance(pair, list):
        return dict(zip(("start", "end"), pair, strict=False))
    return record["instances"][0] if are_records(record.get("instances")) else {}


def _is_speech(record: Record) -> bool:
    """Without a time, a `value` is a field of a catalogue record, and a feed item's text is its notes."""
    keys = keys_of(tuple(record))
    catalogued = (keys.text or "").lower() == "value" or not FEED_KEYS.isdisjoint(record)
    return bool(keys.words or (keys.text and (keys.start or not catalogued)))


def _best(items: Records) -> Records:
    """Merge each item with its first alternative."""
    return [item | next(filter(None, map(item.get, _ALTERNATIVES)), [{"text": ""}])[0] for item in items]


def _name_speakers(words: Entries, turns: Iterable[tuple[Any, Any]]) -> Entries:
    """Give each word the speaker of the latest turn. A turn is a start and a speaker."""
    ordered = sorted((seconds(start) or 0.0, str(speaker)) for start, speaker in turns)
    starts, speakers = [start for start, _ in ordered], [None, *(speaker for _, speaker in ordered)]
    for word in words if ordered else ():
        if word.speaker is None and word.start is not None:
            word.speaker = speakers[bisect_right(starts, word.start)]
    return words


def _whisper_cpp(segments: Records, _: Any) -> Entries:
    """With `--max-len 1` a segment is itself one token, which may be a piece of a word."""

    def read(item: Record) -> Entry:
        start, end = (seconds(item.get("offsets", {}).get(key), 0.001) for key in ("from", "to"))
        tokens = [read(token) for token in item.get("tokens", ()) if not token["text"].startswith("[_")]
        words = tokens if len(tokens) > 1 else ()
        return Entry(str(item["text"] or ""), start, end, name_of(item.get("speaker")), words=words)

    return list(map(read, segments)) if "text" in segments[0] else []


def _youtube(events: Records, _: Any) -> Entries:
    records = []
    for event in events:
        start, pieces = event.get("tStartMs", 0), event.get("segs", ())
        words = [{"text": one.get("utf8", ""), "start_ms": start + one.get("tOffsetMs", 0)} for one in pieces]
        record = {"start_ms": start, "duration_ms": event.get("dDurationMs")}
        record["text"] = "".join(word["text"] for word in words)
        if any("tOffsetMs" in piece or "acAsrConf" in piece for piece in pieces):
            record["words"] = words
        if record["text"].strip():
            records.append(record)
    return entries_of(records)


def _tokens(items: Records) -> Entries:
    """Punctuation joins the word before it, unless it says which neighbours it `attaches_to`."""
    words: Entries = []
    attached = False
    for token in msgspec.convert(items, list[_Token], strict=False):
        if not token.alternatives:
            continue
        best = token.alternatives[0]
        side = token.attaches_to or ("previous" if token.type == "punctuation" else "none")
        channel = token.channel_label or token.channel
        if words and side in ("previous", "both") and channel in (None, words[-1].channel):
            words[-1].text += best.content
        else:
            text = best.content if attached or side in ("previous", "both") else " " + best.content
            label = token.speaker_label or best.speaker or token.speaker
            speaker = None if label == "UU" else label  # UU is unidentified
            words.append(Entry(text, seconds(token.start_time), seconds(token.end_time), speaker, channel))
        attached = side in ("next", "both")
    return words


def _aws(items: Records, data: Any) -> Entries:
    """Older jobs name speakers and channels only in lists of their own."""
    if "alternatives" not in items[0]:
        return []
    channels = (data["results"].get("channel_labels") or {}).get("channels")
    if channels and "channel_label" not in items[0]:
        items = [{"channel_label": one["channel_label"]} | item for one in channels for item in one["items"]]
    turns = (data["results"].get("speaker_labels") or {}).get("segments") or ()
    starts = ((item["start_time"], turn["speaker_label"]) for turn in turns for item in turn.get("items", ()))
    return _name_speakers(_tokens(items), () if "speaker_label" in items[0] else starts)


def _channels(channels: Records, _: Any) -> Entries:
    """Deepgram and ElevenLabs give one whole transcript per channel."""
    if not channels[0].keys() & {"alternatives", "channel_index"}:
        return []
    best = _best(channels) if "alternatives" in channels[0] else channels
    return entries_of(one | {"channel_index": number} for number, one in enumerate(best))


def _results(results: Records, data: Any) -> Entries:
    """Tell apart the producers that give a list of results, each with its alternatives."""
    if not any("alternatives" in result for result in results[:20]):
        return _listed(results, data)
    final = [one for one in results if False not in map(one.get, ("final", "isFinal", "is_final"))]
    sample = _best(final[:20])
    if any("content" in result for result in sample):
        return _tokens(final)
    if any("timestamps" in result or "final" in result for result in sample):
        return _watson(_best(final), data.get("speaker_labels") or [])
    return _google(_best(final))


def _watson(results: Records, labels: Records) -> Entries:
    """Speakers are in a list of their own, in which a later label of a word corrects an earlier one."""
    speakers = {label["from"]: name_of(label["speaker"]) for label in labels}
    segments = []
    for result in results:
        stamps = [stamp for stamp in result.get("timestamps") or () if stamp[0] != "%HESITATION"]
        words = [
            Entry(word, seconds(start), seconds(end), speakers.get(start)) for word, start, end in stamps
        ]
        segments.append(Entry((result.get("transcript") or "").replace("%HESITATION", ""), words=words))
    return segments


def _google(results: Records) -> Entries:
    segments: Entries = []
    first: dict[str | None, Entry] = {}  # of each channel
    for segment in entries_of(
        one | {"words": [*map(_google_word, one.get("words") or ())]} for one in results
    ):
        if segment.words and segment.words[-1].end is not None:
            segment.end = None  # the result's end lies in the silence after its words
        if segment.channel in first and _sums_up(segment, first[segment.channel]):
            segments = [earlier for earlier in segments if earlier.channel != segment.channel]
            segment.text, first[segment.channel] = "", segment
        first.setdefault(segment.channel, segment)
        segments.append(segment)
    _start_at_ends([segment for segment in segments if segment.end is not None])
    return segments


def _google_word(word: Record) -> Record:
    """Take the reading off a Japanese word. A speaker tag of 0 and an empty label mean that none is set."""
    own = {key: value for key, value in word.items() if value or not key.startswith("speaker")}
    return own | {"word": word.get("word", "").partition("|")[0]}


def _sums_up(result: Entry, first: Entry) -> bool:
    """With speakers, Google gives every word so far again, in a result that has little or no text."""
    if not result.words or result.words[0].speaker is None:
        return False
    if first.words and result.words[0].end is not None:
        return result.words[0].end == first.words[0].end
    return sum(len(word.text) for word in result.words) > len(result.text)


def _start_at_ends(segments: Entries) -> None:
    """Start each segment where another ends: the one before on its channel, or a turn on another since.

    Of these ends, the one that leaves the segment the likeliest time to be said is taken.
    """
    ends = sorted(segment.end or 0.0 for segment in segments)
    reached: dict[str | None, float] = defaultdict(float)
    for segment in segments:
        earliest, end = reached[segment.channel], segment.end or 0.0
        likely = max(end - speaking_time(segment.text), earliest)
        at = bisect_left(ends, likely)
        near = [time for time in ends[max(at - 1, 0) : at + 1] if earliest < time < end - SAME_MOMENT]
        segment.start = min((abs(time - likely), time) for time in [earliest, *near])[1]
        reached[segment.channel] = end


def _azure(phrases: Records, _: Any) -> Entries:
    return sorted(entries_of(_best(phrases)), key=lambda phrase: phrase.start or 0.0)


def _azure_sdk(result: Record) -> Record:
    """Name the unit of the times in a result and its words, as the batch service does."""
    ticks = {"offsetInTicks": result.get("Offset"), "durationInTicks": result.get("Duration")}
    return result | ticks | ({"Words": list(map(_azure_sdk, result["Words"]))} if result.get("Words") else {})


def _rev(monologues: Records, _: Any) -> Entries:
    """Where each channel is recognised apart, Rev names it only as a speaker."""
    return _as_given([monologue | {"channel": monologue.get("speaker")} for monologue in monologues])


def _whole(records: Records, data: Any) -> Entries:
    """The words belong to the document, and so may the punctuated text."""
    if any("name" in word and "time" in word for word in records[:20]):  # Speechmatics' format 1
        turns = ((turn["time"], turn["name"]) for turn in data.get("speakers") or ())
        return _name_speakers(entries_of(word | {"text": word["name"]} for word in records), turns)
    words = _as_given(records)
    if not words or len({word.channel for word in words} - {None}) > 1:
        return words
    text = data.get("text", data.get("transcript"))
    return [Entry(text if isinstance(text, str) else "", words=words)]


def _listed(messages: Records, _: Any) -> Entries:
    """A recogniser's messages may each hold some results, and have its guesses between them."""
    final = [one for one in messages if "partial" not in one and one.get("message") != "AddPartialTranscript"]
    results = [result for one in final if are_records(one.get("results")) for result in one["results"]]
    if results and "alternatives" in results[0]:
        labels = [label for one in final for label in one.get("speaker_labels") or ()]
        return _results(results, {"speaker_labels": labels})
    if streamed := [one for one in final if one.get("type") == "Results" and one.get("is_final")]:  # Deepgram
        return entries_of(_best([one["channel"] | {"channel": one["channel_index"][0]} for one in streamed]))
    if any("RecognitionStatus" in one for one in final):
        return _as_given([_azure_sdk({"DisplayText": ""} | one | one.get("NBest", [{}])[0]) for one in final])
    if len(final) == 1 and not keys_of(tuple(final[0])).start and (inner := known_shape(final[0])):
        return inner
    return _as_given(final or [{}])


# The first path that leads to a list of speech decides.
SHAPES: dict[str, Shape] = {
    "transcription": _whisper_cpp,
    "events": _youtube,
    "results.items": _aws,
    "results.channels": _channels,
    "results": _results,  # Google, Speechmatics, Watson
    "speechTranscriptions": _results,  # Google Video Intelligence
    "speech_transcriptions": _results,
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
    "transcripts": _channels,  # ElevenLabs
    "": _listed,  # youtube-transcript-api, JSON lines
}


def known_shape(data: Any) -> Entries:
    for path, read in SHAPES.items():
        value = data
        for key in filter(None, path.split(".")):
            value = value.get(key) if isinstance(value, dict) else None
        if are_records(value) and (entries := read(value, data)):
            return entries
    return []


def sure_transcript(data: Record) -> Entries:
    """Inside an unknown object, trust only a recogniser's alternatives, or words with starts and ends."""
    results: Any = next((data[key] for key, read in SHAPES.items() if read is _results and key in data), None)
    if isinstance(results, dict):
        results = results.get("items", results.get("channels"))
    if are_records(results) and "alternatives" in results[0]:
        return known_shape(data)
    lists = [value for key, value in data.items() if are_records(value) and not _ABOUT.search(key.lower())]
    timed = [records for records in lists if _is_timed_speech(records[0])]
    return (known_shape(data) or _as_given(max(timed, key=len))) if timed else []


def _is_timed_speech(record: Record) -> bool:
    keys = keys_of(tuple(record | _times_of(record)))
    spoken = keys.words or (keys.text and isinstance(record[keys.text], str))
    return bool(spoken and keys.start and (keys.end or keys.duration))
