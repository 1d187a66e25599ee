"""The steps in order: read, sentences, model, titles."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from os import PathLike
from pathlib import Path

from storyseg.audio.settings import AsrSettings
from storyseg.audio.sniff import is_recording
from storyseg.decoding.limits import Length, Limits
from storyseg.errors import InputError, LimitError, about
from storyseg.files import read_bytes
from storyseg.models.protocol import Model, Prediction
from storyseg.models.registry import TRAINED, load_model
from storyseg.readers.assemble import finish
from storyseg.readers.transcripts import parse_transcript, read_transcript
from storyseg.story import KINDS, Result, Story
from storyseg.text.sentences import split_sentences
from storyseg.titles.naming import name_stories
from storyseg.transcript import Recording, Sentence, Transcript

_bundled = cache(load_model)


def segment(
    source: PathLike[str] | Transcript | None = None,
    *,
    text: str | None = None,
    model: str | Path | Model = "base",
    stories: int | None = None,
    min_length: str | Length | None = None,
    max_length: str | Length | None = None,
    detail: float = 1.0,
    audio: str | PathLike[str] | None = None,
    audio_track: int | None = None,
    asr: AsrSettings | None = None,
) -> Result:
    """Split a programme into titled stories.

    `source` is the `Path` of a transcript or a recording. A transcript held in a string, in any
    format, is passed as `text=`, so that neither is ever taken for the other.
    """
    if isinstance(source, str) or (source is None) == (text is None):
        raise TypeError("pass a file as segment(Path(...)), or a transcript as segment(text=...)")
    limits = Limits.parse(stories, min_length, max_length, detail)
    if isinstance(model, str | Path):
        model = _bundled(model) if model in TRAINED else load_model(model)
    if source is None:
        given: Path | Transcript = parse_transcript(text or "", "text")
    else:
        given = _tidied(source) if isinstance(source, Transcript) else Path(source)
    return segment_source(given, model, limits, None if audio is None else Path(audio), audio_track, asr)


def _tidied(transcript: Transcript) -> Transcript:
    """Hold a caller's own cues to what a reader guarantees."""
    cues = [cue._replace(text=text) for cue in transcript.cues if (text := " ".join(cue.text.split()))]
    return finish(cues, "text", speech_times=transcript.speech_times, timecode=transcript.timecode)


def segment_source(
    source: Path | Transcript,
    model: Model,
    limits: Limits,
    audio: Path | None = None,
    audio_track: int | None = None,
    asr: AsrSettings | None = None,
    name: str | None = None,
) -> Result:
    """Run every step on one input. `name` stands for it in the result and in errors."""
    name = name or (str(source) if isinstance(source, Path) else "text")
    transcript, recording = read_source(source, audio, audio_track, asr)
    sentences = split_sentences(transcript)
    if not sentences:
        raise InputError(f"{name}: has no words")
    with about(name, LimitError):
        prediction = model.predict(sentences, limits, recording)
    media = str(recording.path) if recording else None
    return Result(make_stories(sentences, prediction), name, model.name, False, media, transcript.timecode)


def read_source(
    source: Path | Transcript,
    audio: Path | None = None,
    audio_track: int | None = None,
    asr: AsrSettings | None = None,
) -> tuple[Transcript, Recording | None]:
    """Return the words of a transcript, a recording or both, and the recording if there is one."""
    transcript = None
    if isinstance(source, Transcript):
        transcript = source
    elif not is_recording(source):
        transcript = read_transcript(read_bytes(source), str(source))
    elif audio is None:
        audio = source
    else:
        raise InputError(f"{source}: is a recording, but --audio pairs a recording with a transcript")
    if transcript is not None and audio is None:
        return transcript, None
    from storyseg.audio.speech import hear

    recording = Recording(Path(audio or ""), audio_track)
    return hear(recording, transcript, asr or AsrSettings()), recording


def make_stories(sentences: Sequence[Sentence], prediction: Prediction) -> tuple[Story, ...]:
    """Cut the sentences where the prediction says, and title each story."""
    starts = list(prediction.starts)
    confidences: Sequence[float | None] | None = prediction.confidences
    if prediction.probabilities is not None:
        probabilities = [1.0, *prediction.probabilities[1:].astype(float).round(4).tolist()]
        texts, begins, ends, speakers, _, *evidence = zip(*sentences, strict=True)
        sentences = list(map(Sentence, texts, begins, ends, speakers, probabilities, *evidence))
        confidences = confidences or [probabilities[start] for start in starts]
    groups = [tuple(sentences[start:stop]) for start, stop in pairwise([*starts, len(sentences)])]
    return tuple(
        Story(title, group[0].start, _end(group), group, keywords, confidence, kind)
        for group, (title, keywords), confidence, kind in zip(
            groups,
            name_stories(groups),
            confidences or [None] * len(groups),
            prediction.kinds or KINDS[:1] * len(groups),
            strict=True,
        )
    )


def _end(sentences: Sequence[Sentence]) -> float | None:
    return None if sentences[0].end is None else max(sentence.end or 0.0 for sentence in sentences)
