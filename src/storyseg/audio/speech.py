"""A recording, with or without a transcript, as timed words with real pauses between them."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from storyseg.audio.align import SpeechClock, borrow, fit_to_speech, missed_words, split_words
from storyseg.audio.matching import match_words
from storyseg.audio.settings import AsrSettings
from storyseg.audio.voice import RATE, Voice, Window, find_voice, open_sentences, plan_windows
from storyseg.audio.whisper import model_identity
from storyseg.cache import content_hash, remembered
from storyseg.errors import InputError
from storyseg.transcript import Cue, Recording, Timecode, Transcript

log = logging.getLogger(__name__)

_HEARD_SLACK, _CUE_SLACK = 0.25, 1.0  # seconds by which recognised times and a cue's times may be off
_EARLY = 0.2  # seconds by which Whisper ends a word too soon, measured against the pauses after words
_SAMPLES = 3
_AGREEMENT = 0.25  # the share of words that match if the text is the speech
_FOREIGN = "the transcript does not belong to this recording"


def hear(recording: Recording, transcript: Transcript | None, settings: AsrSettings) -> Transcript:
    """Return one timed cue per word.

    Args:
        recording: The sound, which gives the times and pauses, and a video's timecode.
        transcript: The words to keep. Without one, they are those that are recognised.
        settings: The recogniser.
    """
    if transcript is not None and not transcript.cues:
        return transcript
    speech = _Speech(recording, settings)
    if transcript is None:
        heard, times = speech.all_words()
        words = fit_to_speech(heard, times, speech.clock, _HEARD_SLACK)
    elif transcript.timed:
        words = _refine(speech, transcript.cues) or _align(speech, transcript.cues)
    else:
        words = _align(speech, transcript.cues)
    if speech.voice.damage:
        log.warning("%s: %s", recording.path, speech.voice.damage)
    given = transcript or Transcript(())
    return Transcript(tuple(words), True, _timecode(recording, given.timecode), given.places)


def _timecode(recording: Recording, stated: Timecode | None) -> Timecode | None:
    """Return the transcript's timecode, with what it does not state taken from the video."""
    from storyseg.audio.timeline import video_timecode

    video = video_timecode(recording.path)
    if video is None or stated is None:
        return video or stated
    if not stated.origin:
        return video if video.origin or not stated.fps else stated
    return stated if stated.fps else replace(video, origin=stated.origin)


class _Speech:
    """What is known of a recording, from the cache where possible."""

    def __init__(self, recording: Recording, settings: AsrSettings) -> None:
        self.recording, self.settings = recording, settings
        self.key = content_hash(recording.path), recording.track
        self.voice = remembered("transcripts", self.key, Voice, lambda: find_voice(recording))
        if not self.voice.spans:
            raise self.refusal("has no speech, only silence, music or noise")
        self.clock = SpeechClock(self.voice.spans)
        self.windows = plan_windows(self.voice.spans)

    def refusal(self, reason: str) -> InputError:
        damage = f" (it {self.voice.damage})" if self.voice.damage else ""
        return InputError(f"{self.recording.path}: {reason}{damage}")

    def words(self, windows: Sequence[Window]) -> tuple[list[Cue], float, list[float]]:
        """Return the words of some windows, the seconds that gave none, and the changes of voice."""
        from storyseg.audio.recognise import Recognition, recognise

        choices = model_identity(self.settings.model), self.settings.language, self.settings.device
        words, lost, changes = remembered(
            "transcripts",
            [self.key, choices, windows],
            Recognition,
            lambda: recognise(self.recording, windows, self.settings),
        )
        return [Cue(*word) for word in words], lost, changes

    def all_words(self) -> tuple[list[Cue], np.ndarray]:
        """Return every recognised word, and its start and end on the speech clock."""
        cues, lost, changes = self.words(self.windows)
        if not cues:
            raise self.refusal("has no speech that can be recognised")
        if lost >= 2:
            log.warning("%s: %.0f s of possible speech could not be recognised", self.recording.path, lost)
        words, times = _recognised(cues, self.clock)
        return open_sentences(words, times[:, 1], self.clock.read(np.array(changes))), times


def _recognised(cues: Sequence[Cue], clock: SpeechClock) -> tuple[list[Cue], np.ndarray]:
    times = clock.read(_times(cues))
    times[:, 1] += _EARLY
    times[1:, 0] = np.maximum(times[1:, 0], times[:-1, 1])
    words = split_words(cues, times)
    return words, _times(words)


def _times(cues: Sequence[Cue]) -> np.ndarray:
    return np.array([(cue.start, cue.end) for cue in cues], float).reshape(-1, 2)


def _texts(words: Sequence[Cue]) -> list[str]:
    return [word.text for word in words]


def _align(speech: _Speech, cues: Sequence[Cue]) -> list[Cue]:
    """Time a transcript's words by those of the whole recording."""
    words = split_words(cues)
    heard, heard_times = speech.all_words()
    pairs = match_words(_texts(words), _texts(heard))
    if len(pairs) < _AGREEMENT * min(len(words), len(heard)):
        raise speech.refusal(f"{_FOREIGN}: its words are not the ones spoken")
    missed = missed_words(pairs, len(words))
    if 2 * missed > len(words):
        raise speech.refusal(f"{_FOREIGN}: only {1 - missed / len(words):.0%} of it is spoken")
    path = speech.recording.path
    if cues[0].start is not None:
        log.warning("%s: the transcript's times do not fit it, so the recording's own are used", path)
    if missed:
        log.warning("%s: %d words of the transcript were not heard; their times are guesses", path, missed)
    times = borrow(words, pairs, heard_times, speech.clock.pauses[-1])
    return fit_to_speech(words, times, speech.clock, _HEARD_SLACK)


def _refine(speech: _Speech, cues: Sequence[Cue]) -> list[Cue] | None:
    """Fit timed cues to the pauses, if a few recognised windows confirm their words and times."""
    times = _times(cues)
    if (np.diff(times[:, 0]) < -_CUE_SLACK).any():
        return None
    times[:-1, 1] = np.clip(times[1:, 0], times[:-1, 0], times[:-1, 1])
    # Trust a cue that lies where no speech was found: a song, or the lost end of a damaged file.
    nearby = np.diff(speech.clock.read(times + np.array([-0.3, 0.3]))).ravel()
    clock = SpeechClock([*speech.voice.spans, *times[nearby < 0.25 * np.diff(times).ravel()]])
    words = split_words(cues, clock.read(times))
    readings = _times(words)

    inside = [w for w in speech.windows if w[-1][1] > times[0, 0] * RATE and w[0][0] < times[-1, 1] * RATE]
    if not inside:
        return None
    places = np.unique(np.linspace(0, len(inside) - 1, _SAMPLES).round().astype(int))
    samples = [inside[place] for place in places]
    heard_cues, *_ = speech.words(samples)
    same_words, same_times = [], []
    for window in samples:
        within = [cue for cue in heard_cues if window[0][0] <= (cue.start or 0) * RATE < window[-1][1]]
        if not within:
            same_words.append(False)
            continue
        heard, heard_times = _recognised(within, clock)
        pairs = match_words(_texts(words), _texts(heard))
        same_words.append(len(pairs) > _AGREEMENT * min(len(words), len(heard)))
        if same_words[-1]:
            ours, theirs = np.array(pairs).T
            errors = np.abs(readings[ours, 1] - heard_times[theirs, 1])
            same_times.append(np.quantile(errors, 0.8) < _CUE_SLACK)
    if heard_cues and not any(same_words) and 2 * len(inside) > len(speech.windows):  # else it may lie later
        raise speech.refusal(f"{_FOREIGN}: its words are not the ones spoken")
    if not (all(same_words) and all(same_times)):
        return None
    if times[-1, 0] > speech.voice.seconds:
        log.warning(
            "%s: ends at %.0f s, before the transcript does", speech.recording.path, speech.voice.seconds
        )
    return fit_to_speech(words, readings, clock, _CUE_SLACK)
