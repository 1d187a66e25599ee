"""Timed words from windows of speech: batched, greedy, and checked for Whisper's known failures."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from storyseg.audio.decode import Sound
from storyseg.audio.settings import AsrSettings
from storyseg.audio.voice import RATE, Window, find_changes, gather, halves, length, levelled, recording_time
from storyseg.audio.whisper import load_whisper
from storyseg.errors import ModelError
from storyseg.transcript import Recording
from storyseg.vocabulary import HAS_UNSPACED

Word = tuple[str, float, float]

_BATCH = 4  # more costs memory and gains nothing on a CPU
_WORTH_HALVING = 8 * RATE
_TOKEN_LIMIT = 220  # the decoder stops at 224
_UNHEARD_END = 3.0  # seconds of speech after the last word
_NO_SPEECH, _UNSURE, _GUESSING = 0.6, -0.5, -1.2  # a probability, and two mean log probabilities


class Recognition(NamedTuple):
    words: list[Word]
    lost: float  # seconds that sounded like speech and gave no words to trust
    changes: list[float]  # the times of abrupt changes of voice


def recognise(recording: Recording, windows: Sequence[Window], settings: AsrSettings) -> Recognition:
    recogniser = _Recogniser(settings)
    blocks = Sound(recording, RATE).blocks(10 * RATE, "Recognising speech")
    clips = zip(windows, map(levelled, gather(blocks, windows)), strict=True)
    words: list[Word] = []
    changes: list[float] = []
    try:
        while batch := list(islice(clips, _BATCH)):
            for following in recogniser.words(batch):
                _append(words, following)
            for window, samples in batch:
                changes += [recording_time(window, time) for time in find_changes(samples)]
    except (RuntimeError, ValueError) as error:  # CTranslate2's, such as for a missing CUDA library
        raise ModelError(f"{settings.model}: failed on {settings.device}: {error}") from error
    finally:
        blocks.close()
    return Recognition(words, recogniser.lost, changes)


def _append(words: list[Word], following: list[Word]) -> None:
    """Whisper closes a window with a full stop even where the next one goes on with the sentence."""
    if words and following and following[0][0].islower():
        text, start, end = words[-1]
        if text.rstrip(".").isalnum():
            words[-1] = text.rstrip("."), start, end
    words += following


class _Recogniser:
    def __init__(self, settings: AsrSettings) -> None:
        self.name, self.model = settings.model, load_whisper(settings.model, settings.device)
        self.language = settings.language and settings.language.lower().replace("_", "-").partition("-")[0]
        self.lost = 0.0
        if self.language and self.language not in self.model.supported_languages:
            codes = " ".join(sorted(self.model.supported_languages))
            raise ModelError(f"{settings.model}: has no language {settings.language!r}; it has: {codes}")

    def words(self, batch: Sequence[tuple[Window, np.ndarray]]) -> Iterator[list[Word]]:
        """Yield each window's words. One that went wrong is heard again in halves."""
        segments = self._segments([samples for _, samples in batch])
        for (window, samples), (segment, offset) in zip(batch, segments, strict=True):
            words = _whole_words(segment.words, offset)
            loops = _is_loop(segment.text)
            unheard = len(samples) / RATE - (words[-1][2] if words else 0)
            unfinished = len(segment.tokens) > _TOKEN_LIMIT or unheard > _UNHEARD_END
            floor = _UNSURE if segment.no_speech_prob > _NO_SPEECH else _GUESSING
            if len(samples) > _WORTH_HALVING and (loops or unfinished or _lacks_marks(segment.text)):
                first, second = halves(window)
                yield from self.words([(first, samples[: length(first)]), (second, samples[length(first) :])])
            elif loops or segment.avg_logprob < floor:
                self.lost += len(samples) / RATE
            else:
                yield [(text, recording_time(window, a), recording_time(window, b)) for text, a, b in words]

    def _segments(self, clips: Sequence[np.ndarray]) -> Iterator[tuple[Any, float]]:
        """Give each clip's one segment, and the time at which the clip starts on the segment's clock."""
        from faster_whisper import BatchedInferencePipeline

        edges = (np.cumsum([0, *map(len, clips)]) / RATE).tolist()
        try:
            segments, about = BatchedInferencePipeline(self.model).transcribe(
                np.concatenate(clips),
                language=self.language or None,
                language_detection_threshold=0.8,
                language_detection_segments=3,
                clip_timestamps=[{"start": start, "end": end} for start, end in pairwise(edges)],
                batch_size=_BATCH,
                beam_size=1,
                word_timestamps=True,
            )
        except IndexError as error:  # only the language has been looked for so far
            raise ModelError(f"{self.name}: lists no languages to choose from: give --language") from error
        self.language = about.language
        return zip(list(segments), edges[:-1], strict=True)


def _is_loop(text: str) -> bool:
    """Say whether most of a text repeats itself. Whisper's own test, by zlib, misjudges some scripts."""
    runs = [text[start : start + 12] for start in range(len(text) - 11)]
    return len(runs) > 40 and len(set(runs)) < 0.5 * len(runs)


def _lacks_marks(text: str) -> bool:
    """Whisper now and then writes a whole window without punctuation. Thai and the like never have any."""
    return text.count(" ") > 30 and text != text.upper() and not re.search("[.,?!] ", text)


def _whole_words(pieces: Sequence[Any], offset: float) -> list[Word]:
    """Join what Whisper times apart but writes as one word, such as "70" and ",000"."""
    words: list[Word] = []
    for piece in pieces:
        text, start, end = " ".join(piece.word.split()), piece.start - offset, piece.end - offset
        unspaced = words and HAS_UNSPACED.match(text) and not words[-1][0][-1].isascii()
        if words and not piece.word[:1].isspace() and not unspaced:
            words[-1] = words[-1][0] + text, words[-1][1], end
        elif text:
            words.append((text, start, end))
    return words
