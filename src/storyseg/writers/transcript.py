"""The words themselves: as SRT, WebVTT, plain text, Markdown and Whisper's JSON."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from html import escape
from itertools import pairwise, repeat
from pathlib import Path, PurePath

from storyseg.document import Document
from storyseg.errors import OutputError
from storyseg.story import Result, Story, short_clock
from storyseg.text.printable import one_line
from storyseg.transcript import Cue, Sentence, Transcript
from storyseg.writers.spelling import full_clock, listed, title_of

_PARAGRAPH_CHARACTERS = 600
_MARKDOWN_INLINE = re.compile(r"[\\`*_\[\]<>~#]|&(?=#?\w+;)")
_MARKDOWN_BLOCK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+]))")  # what would open a list or draw a rule


def render_vtt(cues: Iterable[Cue | Sentence], zero: float = 0.0, *, names: Iterable[str] = ()) -> str:
    """Write WebVTT, with each speaker in a voice tag.

    Args:
        cues: Timed cues or sentences.
        zero: The time in seconds that is written as 0, so that captions fit a clip.
        names: An identifier for each cue, if they are to have one.
    """
    blocks = ["WEBVTT\n"]
    for cue, name in zip(cues, names or repeat(""), strict=False):
        identifier = f"{name}\n" if name else ""
        voice = f"<v {escape(one_line(cue.speaker), quote=False)}>" if cue.speaker else ""
        blocks.append(f"{identifier}{_times(cue, zero)}\n{voice}{escape(one_line(cue.text), quote=False)}\n")
    return "\n".join(blocks)


def render_srt(cues: Iterable[Cue | Sentence], zero: float = 0.0) -> str:
    """Write SRT, with each speaker's name before the words. The arguments are those of `render_vtt`."""
    return "\n".join(
        f"{number}\n{_times(cue, zero).replace('.', ',')}\n{_labelled(cue.speaker, cue.text)}\n"
        for number, cue in enumerate(cues, 1)
    )


def _times(cue: Cue | Sentence, zero: float) -> str:
    """Spell a cue's times. A player skips a cue that does not end after it starts."""
    start = max(round(((cue.start or 0.0) - zero) * 1000), 0)
    end = max(round(((cue.end or 0.0) - zero) * 1000), start + 1)
    return f"{full_clock(start)} --> {full_clock(end)}"


def _labelled(speaker: str | None, text: str) -> str:
    return one_line(f"{speaker}: {text}" if speaker else text)


def render_text(sentences: Iterable[Sentence]) -> str:
    """Write paragraphs of plain text, with the speaker's name where a turn starts."""
    return "\n".join(f"{_labelled(speaker, text)}\n" for speaker, text in _paragraphs(sentences))


def _paragraphs(sentences: Iterable[Sentence]) -> Iterator[tuple[str, str]]:
    """Yield each paragraph's speaker, which is empty unless a turn starts there, and its text."""
    document = Document.of(sentences)
    speakers, offsets, first = document.column("speaker"), document.offsets.tolist(), 0
    for stop in range(1, len(document) + 1):
        turn_ends = stop == len(document) or speakers[stop] != speakers[first]
        if turn_ends or offsets[stop] - offsets[first] > _PARAGRAPH_CHARACTERS:
            opens_turn = not first or speakers[first] != speakers[first - 1]
            name = one_line(speakers[first] or "") if opens_turn else ""
            yield name, one_line(document.text[offsets[first] : offsets[stop]])
            first = stop


def render_markdown(result: Result) -> str:
    """Write the transcript under its titles, as CommonMark."""
    blocks = [f"# {_escape_markdown(one_line(PurePath(result.source).name)) or 'Stories'}"]
    for number, story in enumerate(listed(result), 1):
        blocks.append(f"## {_escape_markdown(title_of(story, number))}")
        if details := _details(story):
            blocks.append(f"*{details}*")
        if summary := one_line(story.summary or ""):
            blocks.append(f"> **Summary:** {_escape_markdown(summary)}")
        for speaker, text in _paragraphs(story.sentences):
            text = _escape_markdown(text)
            blocks.append(
                f"**{_escape_markdown(speaker)}:** {text}" if speaker else _MARKDOWN_BLOCK.sub(r"\1\\", text)
            )
    return "\n\n".join(blocks) + "\n"


def _details(story: Story) -> str:
    times = " – ".join(short_clock(time) for time in (story.start, story.end) if time is not None)
    return " · ".join(filter(None, [times, "" if story.kind == "story" else story.kind]))


def _escape_markdown(text: str) -> str:
    return _MARKDOWN_INLINE.sub(r"\\\g<0>", text)


def _whisper_json(transcript: Transcript) -> str:
    """Whisper's layout with one segment per sentence. It alone keeps word times, and so the pauses."""
    from storyseg.text.sentences import split_sentences

    words, sentences = Document.of_transcript(transcript), split_sentences(transcript)
    timed = [
        {"word": " " * (words.text[start - 1 : start] == " ") + cue.text, "start": cue.start, "end": cue.end}
        for cue, start in zip(transcript.cues, words.offsets.tolist(), strict=False)
    ]
    segments = []
    edges = pairwise(words.offsets.searchsorted(sentences.offsets).tolist())
    for (first, stop), speaker in zip(edges, sentences.column("speaker"), strict=True):
        if own := timed[first:stop]:
            text = "".join(str(word["word"]) for word in own)
            segment = {"start": own[0]["start"], "end": own[-1]["end"], "text": text, "words": own}
            segments.append(segment | ({"speaker": speaker} if speaker else {}))
    return json.dumps({"text": words.text, "segments": segments}, ensure_ascii=False) + "\n"


def _sentence_lines(sentences: Iterable[Sentence]) -> str:
    return "".join(f"{_labelled(sentence.speaker, sentence.text)}\n" for sentence in sentences)


def transcript_renderer(path: Path) -> Callable[[Transcript], str]:
    """Choose by the suffix, so that a wrong one is refused before any speech is recognised."""
    from storyseg.text.sentences import split_sentences

    renderers: dict[str, Callable[[Transcript], str]] = {
        ".json": _whisper_json,
        ".vtt": lambda transcript: render_vtt(split_sentences(transcript)),
        ".srt": lambda transcript: render_srt(split_sentences(transcript)),
        ".txt": lambda transcript: _sentence_lines(split_sentences(transcript)),
    }
    if path.suffix.lower() not in renderers:
        raise OutputError(f"{path}: a transcript is saved as one of {', '.join(renderers)}")
    return renderers[path.suffix.lower()]
