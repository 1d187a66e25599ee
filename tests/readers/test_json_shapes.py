"""Recognisers' JSON: wrappers, speakers, channels, sounds and pieces of words."""

import json
import random

import pytest
from readers.transcript_samples import (
    LINES,
    SAMPLES,
    TEXT,
    WORDS,
    clock,
    cpp,
    google,
    items,
    ms,
    watson,
    word_list,
)

from storyseg.errors import InputError, NotTranscriptError
from storyseg.readers.transcripts import parse_transcript


def read(data):
    return parse_transcript(json.dumps(data), "news").cues


def said(cues):
    return " ".join(cue.text for cue in cues)


def result(line, words=True, **keys):
    untagged = [word | {"speakerTag": 0, "speakerLabel": ""} for word in google(line.words)]
    return {"alternatives": [{"transcript": line.text} | ({"words": untagged} if words else {})]} | keys


GOOGLE = {"results": [result(line) for line in LINES]}
WRAPPERS = {
    "operation": lambda inner: {"name": "77", "done": True, "metadata": {"uri": "a"}, "response": inner},
    "batch": lambda inner: {"results": {"gs://a/b.wav": {"transcript": inner, "metadata": {}}}},
    "batch operation": lambda inner: {
        "response": {"results": {"gs://a/b.wav": {"inlineResult": {"transcript": inner}}}}
    },
    "job": lambda inner: {"id": "7", "status": "completed", "results": [inner]},
    "node": lambda inner: [inner, None, None],
}


@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize("name", ["google", "watson", "speechmatics", "aws", "deepgram", "whisper"])
def test_a_wrapper_changes_nothing(name, wrapper):
    inner = json.loads(SAMPLES[name])
    assert read(WRAPPERS[wrapper](inner)) == read(inner)


def test_a_batch_of_two_recordings_is_refused():
    files = {"a": {"transcript": GOOGLE}, "b": {"transcript": {"results": [result(LINES[0])]}}}
    with pytest.raises(InputError, match="holds 2 transcripts"):
        read({"results": files})


@pytest.mark.parametrize(
    "data",
    [
        {"name": "77", "metadata": {"progressPercent": 40}},
        {"title": "Tape 1", "description": "The ferry is late.", "duration": 60},
        {"title": "Tape 1", "transcript": "captions/tape1.vtt"},
        {"transcription": [{"by": "Odo"}], "words": [{"count": 900}]},
        {"asset": {"pbcoreDescription": [{"text": "A ferry.", "startTime": "0:00", "endTime": "0:50"}]}},
        {"results": {"items": [{"title": "Tape 1"}]}},
        [{"title": "Episode 1", "guid": "1", "content": "The ferry is late."}],
        {"title": "Episode 1", "pubDate": "4 March 2025", "text": "The ferry is late."},
        {"title": "Episode 1", "transcript": "https://example.org/transcripts?episode=1"},
        [{"key": "creator", "value": "Ilse Varn"}],
    ],
)
def test_an_unfinished_operation_or_a_catalogue_record_is_no_transcript(data):
    with pytest.raises(NotTranscriptError, match="no transcript"):
        read(data)


@pytest.mark.parametrize("key", ["resultEndTime", "result_end_time", "resultEndOffset"])
@pytest.mark.parametrize(
    "spell",
    [lambda time: f"{time}s", lambda time: {"seconds": str(int(time)), "nanos": ms(time % 1) * 10**6}],
)
def test_a_google_result_without_word_times_runs_from_the_end_of_the_one_before(key, spell):
    cues = read({"results": [result(line, False, **{key: spell(line.end)}) for line in LINES]})
    ends = [line.end for line in LINES]
    assert [cue[:3] for cue in cues] == list(
        zip([line.text for line in LINES], [0, *ends], ends, strict=False)
    )


@pytest.mark.parametrize("text", ["", LINES[-1].text])
def test_google_s_last_result_gives_the_speakers_and_no_second_copy(text):
    last = {"alternatives": [{"transcript": text, "words": google(WORDS)}]}
    cues = read({"results": [*GOOGLE["results"][: -1 if text else None], last]})
    assert [(cue.text, cue.speaker) for cue in cues] == [(word.text, word.speaker) for word in WORDS]


def test_google_s_results_that_each_name_their_speakers_are_all_kept():
    results = [{"alternatives": [{"transcript": line.text, "words": google(line.words)}]} for line in LINES]
    assert said(read({"results": results})) == TEXT
    assert {cue.speaker for cue in read(GOOGLE)} == {None}


def test_watson_s_speakers_hesitations_and_guesses():
    results = [watson(line) | {"final": True} for line in LINES]
    first = results[0]["alternatives"][0]
    first["transcript"] = "%HESITATION " + first["transcript"]
    first["timestamps"].insert(0, ["%HESITATION", 1.0, 1.5])
    results.insert(1, watson(LINES[1]) | {"final": False})
    labels = [{"from": w.start, "to": w.end, "speaker": int(w.speaker == "Odo")} for w in WORDS]
    wanted = [(w.text, w.start, str(int(w.speaker == "Odo"))) for w in WORDS]
    messages = [*({"results": [one]} for one in results), {"speaker_labels": labels}]
    for data in ({"results": results, "speaker_labels": labels}, messages, {"results": messages}):
        assert [(cue.text, cue.start, cue.speaker) for cue in read(data)] == wanted


def test_speechmatics_marks_attach_as_they_say():
    tokens = ["¿ next", "Viene", "? previous", "Franco", "- both", "belga", "& none", "más", ". previous"]
    results = []
    for at, (content, _, side) in enumerate(token.partition(" ") for token in tokens):
        kind = {"type": "punctuation", "attaches_to": side} if side else {"type": "word"}
        alternatives = [{"content": content, "speaker": "UU"}]
        results.append(kind | {"start_time": at / 2, "end_time": at / 2 + 0.4, "alternatives": alternatives})
    results.insert(3, {"type": "speaker_change", "start_time": 1.4, "end_time": 1.4, "score": 1})
    cues = read({"results": results})
    assert [(cue.text, cue.start, cue.speaker) for cue in cues] == [
        ("¿Viene?", 0, None),
        ("Franco-belga", 1.5, None),
        ("&", 3, None),
        ("más.", 3.5, None),
    ]


def test_speechmatics_format_1():
    def entry(name, span):
        return {"name": name, "time": f"{span.start:.2f}", "duration": f"{span.end - span.start:.2f}"}

    speakers, words = [entry(s.speaker, s) for s in LINES], [entry(w.text, w) for w in WORDS]
    assert [cue[:4] for cue in read({"speakers": speakers, "words": words})] == [word[:4] for word in WORDS]


def azure(line, channel):
    times = {"offsetInTicks": line.start * 1e7, "durationInTicks": (line.end - line.start) * 1e7}
    return times | {"channel": channel, "nBest": [{"display": line.text}]}


def words_of(lines):
    return word_list([word for line in lines for word in line.words], speaker="confidence")


def aws_items(lines):
    for word in words_of(lines):
        bare = word["word"].rstrip(".,?:")
        yield {
            "start_time": str(word["start"]),
            "end_time": str(word["end"]),
            "alternatives": [{"content": bare}],
        }
        if bare != word["word"]:
            yield {"type": "punctuation", "alternatives": [{"content": word["word"][-1]}]}


def by_time(*channels):
    return sorted(
        ((line, at) for at, lines in enumerate(channels) for line in lines), key=lambda x: x[0].start
    )


STEREO = {
    "google": lambda *both: {"results": [result(line, channelTag=at + 1) for line, at in by_time(*both)]},
    "azure": lambda *both: {"recognizedPhrases": [azure(line, at) for line, at in by_time(*both)]},
    "deepgram": lambda *both: {
        "results": {"channels": [{"alternatives": [{"words": words_of(lines)}]} for lines in both]}
    },
    "elevenlabs": lambda *both: {
        "transcripts": [
            {"channel_index": at, "text": said(lines), "words": words_of(lines)}
            for at, lines in enumerate(both)
        ]
    },
    "assemblyai": lambda *both: {
        "text": "",
        "words": [word | {"channel": str(at)} for line, at in by_time(*both) for word in words_of([line])],
    },
    "aws": lambda *both: {
        "results": {
            "items": [
                item | {"channel_label": f"ch_{at}"}
                for line, at in by_time(*both)
                for item in aws_items([line])
            ]
        }
    },
    "older aws": lambda *both: {
        "results": {
            "items": list(items("confidence")),
            "channel_labels": {
                "channels": [
                    {"channel_label": f"ch_{at}", "items": list(aws_items(lines))}
                    for at, lines in enumerate(both)
                ]
            },
        }
    },
}


def misheard(line, rng):
    """The same speech a little later, with one word heard otherwise."""
    shift, wrong = rng.uniform(0, 0.1), rng.randrange(len(line.words))
    words = [
        word._replace(text="um" if at == wrong else word.text, start=word.start + shift, end=word.end + shift)
        for at, word in enumerate(line.words)
    ]
    return line._replace(text=said(words), start=words[0].start, end=words[-1].end, words=words)


@pytest.mark.parametrize("producer", STEREO)
def test_the_same_speech_on_two_channels_is_read_once(producer):
    rng = random.Random(producer)
    for second in (LINES, [misheard(line, rng) for line in LINES]):
        cues = read(STEREO[producer](LINES, second))
        assert said(cues) == TEXT
        assert {cue.speaker for cue in cues} == {None}
    assert said(read(STEREO[producer](LINES[:5], LINES[1:]))) == TEXT


@pytest.mark.parametrize("producer", STEREO)
def test_each_channel_of_a_call_is_a_speaker(producer):
    ilse, odo = ([line for line in LINES if line.speaker == name] for name in ("Ilse", "Odo"))
    cues = read(STEREO[producer](ilse, odo))
    assert said(cues) == TEXT
    speakers = {cue.start: cue.speaker for cue in cues}
    first, second = speakers[ilse[0].start], speakers[odo[0].start]
    assert first != second
    assert [speakers[line.start] for line in LINES] == [first, first, second, second, first, second]


def test_words_said_over_another_s_break_no_sentence_and_move_no_later_time():
    words = [w._replace(start=w.start - 29.8, end=w.end - 29.8) for w in LINES[5].words[1:5]]
    long = LINES[0]._replace(
        words=[w._replace(start=2 + at / 2, end=2.4 + at / 2) for at, w in enumerate(WORDS[:22])]
    )
    cues = read(STEREO["deepgram"]([long, LINES[2]], [LINES[5]._replace(words=words)]))
    assert said(cues) == f"{said(LINES[:2])} had not been seen {LINES[2].text}"
    assert [cue.start for cue in cues[26:]] == [word.start for word in LINES[2].words]


def test_two_people_may_say_the_same_few_words_at_once():
    turns = [
        (0, "Good morning.", 0),
        (0.1, "Good morning.", 1),
        (3, "It is late again.", 0),
        (6, "It is late again.", 1),
    ]
    records = [{"start": at, "end": at + 1, "text": text, "channel": channel} for at, text, channel in turns]
    assert said(read(records)) == " ".join(text for _, text, _ in turns)


def test_channels_without_times_are_read_once():
    results = [result(line, False, channelTag=channel) for line in LINES for channel in (1, 2)]
    assert said(read({"results": results})) == TEXT


@pytest.mark.parametrize("whole", [True, False])
def test_a_sound_event_is_no_word_whatever_it_says(whole):
    entries = [("The", "word"), ("rain", "word"), ("rain", "audio_event"), ("stops.", "word")]
    entries += [("(a gull, far off)", "audio_event"), ("Good.", "word")]
    words = [
        {"text": text, "type": kind, "start": at + 0.5, "end": at + 0.9}
        for at, (text, kind) in enumerate(entries)
    ]
    cues = read({"text": " ".join(text for text, _ in entries), "words": words} if whole else words)
    assert [cue[:2] for cue in cues] == [("The", 0.5), ("rain", 1.5), ("stops.", 3.5), ("Good.", 5.5)]


@pytest.mark.parametrize(("first", "later"), [(" ", ""), ("▁", ""), ("", "##")])
def test_pieces_of_words_are_joined(first, later):
    pieces = [
        word._replace(text=piece)
        for word in WORDS
        for piece in (
            [first + word.text[:3], later + word.text[3:]] if word.text[3:].isalpha() else [first + word.text]
        )
    ]
    assert [cue[:2] for cue in read({"tokens": word_list(pieces, "text")})] == [word[:2] for word in WORDS]
    if first == " ":
        segments = [cpp(piece, piece.text) | {"tokens": [cpp(piece, piece.text)]} for piece in pieces]
        assert said(read({"transcription": segments})) == TEXT


def test_turns_on_two_channels_keep_their_order_with_only_their_ends():
    results = [
        result(line, False, channelTag=1 + (line.speaker == "Odo"), resultEndTime=f"{line.end}s")
        for line in LINES
    ]
    ends = [line.end for line in LINES]
    assert [cue[:2] for cue in read({"results": results})] == list(
        zip([line.text for line in LINES], [0, *ends], strict=False)
    )


def test_channels_without_times_are_speakers_unless_they_are_copies():
    cues = read({"results": [result(line, False, channelTag=line.speaker) for line in LINES]})
    assert [(cue.text, cue.speaker) for cue in cues] == [(line.text, line.speaker) for line in LINES]


def test_speakers_that_are_numbered_per_channel_stay_apart():
    channels = [
        {"alternatives": [{"words": [word | {"speaker": 0} for word in words_of([line])]}]}
        for line in LINES[1:3]
    ]
    cues = read({"results": {"channels": channels}})
    assert [cue.speaker for cue in cues] == ["0/0"] * len(LINES[1].words) + ["1/0"] * len(LINES[2].words)


def ticks(span):
    return {"Offset": round(span.start * 1e7), "Duration": round((span.end - span.start) * 1e7)}


def streamed(line, final):
    channel = {"alternatives": [{"transcript": line.text, "words": words_of([line])}]}
    return {"type": "Results", "channel_index": [0, 1], "is_final": final, "channel": channel}


RELATIVES = {
    "azure's sdk": [{"RecognitionStatus": "Success", "DisplayText": s.text} | ticks(s) for s in LINES],
    "azure's sdk, detailed": [
        {"RecognitionStatus": "Success", "NBest": [{"Display": s.text, "Words": words}]} | ticks(s)
        for s in LINES
        for words in [[{"Word": w.text.lower()} | ticks(w) for w in s.words]]
    ],
    "video indexer": {
        "insights": {
            "transcript": [{"text": s.text, "instances": [{"start": s.start, "end": s.end}]} for s in LINES]
        }
    },
    "video intelligence": {"annotation_results": [{"speech_transcriptions": GOOGLE["results"]}]},
    "deepgram's stream": [streamed(line, final) for line in LINES for final in (False, True)],
    "macwhisper": [{"text": s.text, "timestamp": f"{clock(s.start)}-{clock(s.end)}"} for s in LINES],
}


@pytest.mark.parametrize("producer", RELATIVES)
def test_other_products_of_the_same_makers(producer):
    cues = read(RELATIVES[producer])
    assert said(cues) == TEXT
    assert {line.start for line in LINES} <= {cue.start for cue in cues}


@pytest.mark.parametrize("time", ["soon", "-90", [1]])
def test_a_damaged_time_of_a_word_is_refused(time):
    given = list(aws_items(LINES))
    given[2]["start_time"] = time
    with pytest.raises(InputError, match="damaged JSON"):
        read({"results": {"items": given}})
