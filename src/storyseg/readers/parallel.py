"""Tracks that run side by side in one file: audio channels recognised one by one, and translations."""

import logging
import re
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from storyseg.readers.passage import Passage, retime
from storyseg.readers.timing import speaking_time

log = logging.getLogger(__name__)

UTTERANCE_GAP = 0.4  # seconds of silence at which another channel may come in
SAME_MOMENT = 0.3  # seconds by which two recognitions of one word may differ
TELLING_WORDS = 4  # two people do not say this many words together by chance

_WORD = re.compile(r"[^\W\u0e00-\u0eff\u3040-\u9fff]+|\w")  # a character, in scripts without spaces


class _Word(NamedTuple):
    spelling: str
    time: float
    margin: float  # seconds by which `time` may be wrong


def merge_channels(channels: Mapping[str, Sequence[Passage]]) -> list[Passage]:
    """Put the timed passages of all channels in order, without what one channel repeats of another.

    Unless one channel is a copy of another, a channel's name is the speaker of passages that have none. It
    goes before the speakers' numbers if those start afresh on each channel.
    """
    heard: dict[str, list[float]] = defaultdict(list)  # when the channels so far say each word
    merged: list[tuple[str, Passage]] = []
    any_copy = False
    for channel, passages in channels.items():
        utterances = [utterance for passage in passages for utterance in _utterances(passage)]
        words = [list(_words(utterance)) for utterance in utterances]
        repeated = [sum(_was_heard(word, heard) for word in own) for own in words]
        copy = sum(repeated) >= max(TELLING_WORDS, sum(map(len, words)) / 2)
        any_copy = any_copy or copy
        for utterance, own, count in zip(utterances, words, repeated, strict=True):
            if count < max(1 if copy else TELLING_WORDS, len(own) / 2):
                merged.append((channel, utterance))
        for own in words:
            for word in own:
                insort(heard[word.spelling], word.time)
    named = not any_copy and len({channel for channel, _ in merged}) > 1
    voices = {(channel, utterance.speaker) for channel, utterance in merged if utterance.speaker}
    shared = len({speaker for _, speaker in voices}) < len(voices)
    ordered, reached = [], 0.0
    for channel, utterance in sorted(merged, key=lambda entry: entry[1].start or 0.0):
        if (utterance.start or 0.0) < reached:  # words said over another's follow them, in time as in order
            utterance = retime(utterance, partial(max, reached))
        reached = (utterance.marks[-1] if utterance.marks else utterance).start or reached
        if named and shared and (utterance.speaker or "").isdigit():
            marks = [
                one._replace(speaker=one.speaker and f"{channel}/{one.speaker}") for one in utterance.marks
            ]
            utterance = utterance._replace(speaker=f"{channel}/{utterance.speaker}", marks=marks)
        ordered.append(utterance._replace(speaker=utterance.speaker or channel) if named else utterance)
    return ordered


def _utterances(passage: Passage) -> Iterator[Passage]:
    """Cut a passage that has word times at each silence."""
    timed = [mark for mark in passage.marks if mark.start is not None]
    if not timed:
        yield passage
        return
    groups = [[timed[0]]]
    for mark in timed[1:]:
        before = groups[-1][-1]
        between_words = " " in passage.text[mark.offset - 1 : mark.offset + 1] or " " not in passage.text
        if between_words and (mark.start or 0.0) - (before.end or before.start or 0.0) > UTTERANCE_GAP:
            groups.append([])
        groups[-1].append(mark)
    edges = [0, *(group[0].offset for group in groups[1:]), len(passage.text)]
    for group, begin, stop in zip(groups, edges, edges[1:], strict=False):
        marks = [mark._replace(offset=mark.offset - begin) for mark in group]
        speaker = group[0].speaker or passage.speaker
        yield Passage(passage.text[begin:stop], group[0].start, group[-1].end, speaker, marks=marks)


def _words(utterance: Passage) -> Iterator[_Word]:
    """Yield each word with its own time, or else with one that its place in the utterance suggests."""
    text = utterance.text
    if utterance.marks:
        stops = [*(mark.offset for mark in utterance.marks[1:]), len(text)]
        for mark, stop in zip(utterance.marks, stops, strict=True):
            for spelling in _WORD.findall(text, mark.offset, stop):
                yield _Word(spelling.lower(), mark.start or 0.0, SAME_MOMENT)
    elif utterance.start is not None:
        length = speaking_time(text) if utterance.end is None else utterance.end - utterance.start
        for word in _WORD.finditer(text):
            time = utterance.start + length * word.start() / len(text)
            yield _Word(word[0].lower(), time, SAME_MOMENT + min(length / 10, 2.0))


def _was_heard(word: _Word, heard: Mapping[str, list[float]]) -> bool:
    times = heard.get(word.spelling, [])
    at = bisect_left(times, word.time - word.margin)
    return at < len(times) and times[at] <= word.time + word.margin


def without_translations(captions: Sequence[tuple[str, Passage]], own: str, name: str) -> list[Passage]:
    """Leave out each language that is shown at the same times as the main one, and so is not what is said.

    Args:
        captions: Each caption with its language tag, in lower case.
        own: The language that the file declares. If no caption is in it, the first is the main one.
        name: What a warning calls the file.
    """
    shown = defaultdict(list)
    for language, (text, start, end, *_) in captions:
        if start is not None and text.strip():
            shown[language].append((start, start + 0.001 if end is None else end))
    main = max(
        shown, key=lambda tag: (tag == own, tag.partition("-")[0] == own.partition("-")[0]), default=""
    )
    spoken = sorted(shown.pop(main, []))
    starts, reached = [start for start, _ in spoken], [0.0, *accumulate((end for _, end in spoken), max)]
    translations = set()
    for language, times in shown.items():
        alongside = sum(reached[bisect_left(starts, end)] > start for start, end in times)
        # A quotation in another language has times of its own, or comes too seldom.
        if 2 * alongside > len(times) and 4 * alongside >= len(spoken):
            log.warning(
                "%s: read '%.20s' and left out '%.20s', shown at the same times", name, main, language
            )
            translations.add(language)
    return [caption for language, caption in captions if language not in translations]
