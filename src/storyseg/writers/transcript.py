"""A timed transcript in a form that storyseg and other programs read back."""

import json
from collections.abc import Callable
from html import escape
from pathlib import Path

from storyseg.errors import OutputError
from storyseg.text.joined import JoinedText
from storyseg.text.sentences import split_sentences
from storyseg.transcript import Sentence, Transcript
from storyseg.writers.spelling import full_clock


def _json(transcript: Transcript) -> str:
    """Whisper's layout with a segment a sentence. It alone keeps word times, and so the pauses."""
    joined, segments, offset = JoinedText(transcript), [], 0
    starts = joined.cue_starts.tolist()
    for sentence in split_sentences(transcript):
        offset = joined.text.index(sentence.text, offset)
        first, stop = joined.cue_starts.searchsorted([offset, offset + len(sentence.text)]).tolist()
        offset += len(sentence.text)
        words = [
            {
                "word": " " * (joined.text[start - 1 : start] == " ") + cue.text,
                "start": cue.start,
                "end": cue.end,
            }
            for cue, start in zip(transcript.cues[first:stop], starts[first:stop], strict=True)
        ]
        if words:
            text = "".join(str(word["word"]) for word in words)
            segment = {"start": words[0]["start"], "end": words[-1]["end"], "text": text, "words": words}
            segments.append(segment | ({"speaker": sentence.speaker} if sentence.speaker else {}))
    return json.dumps({"text": joined.text, "segments": segments}, ensure_ascii=False) + "\n"


def _span(sentence: Sentence) -> str:
    return " --> ".join(full_clock(round((time or 0) * 1000)) for time in (sentence.start, sentence.end))


def _labelled(sentence: Sentence) -> str:
    return f"{sentence.speaker}: {sentence.text}" if sentence.speaker else sentence.text


def _vtt(transcript: Transcript) -> str:
    def voice(sentence: Sentence) -> str:
        return f"<v {escape(sentence.speaker, quote=False)}>" if sentence.speaker else ""

    sentences = split_sentences(transcript)
    return "WEBVTT\n" + "".join(f"\n{_span(s)}\n{voice(s)}{escape(s.text, quote=False)}\n" for s in sentences)


def _srt(transcript: Transcript) -> str:
    numbered = enumerate(split_sentences(transcript), 1)
    return "".join(f"{n}\n{_span(s).replace('.', ',')}\n{_labelled(s)}\n\n" for n, s in numbered)


def _text(transcript: Transcript) -> str:
    return "".join(f"{_labelled(sentence)}\n" for sentence in split_sentences(transcript))


_RENDERERS = {".json": _json, ".vtt": _vtt, ".srt": _srt, ".txt": _text}


def transcript_renderer(path: Path) -> Callable[[Transcript], str]:
    """Choose by the suffix, so that a wrong one is refused before any speech is recognised."""
    if path.suffix.lower() not in _RENDERERS:
        raise OutputError(f"{path}: a transcript is saved as one of {', '.join(_RENDERERS)}")
    return _RENDERERS[path.suffix.lower()]
