"""Text with times written in it: LRC, editors' exports, copied transcript panels, recognisers' lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from storyseg.errors import InputError
from storyseg.readers.assemble import assemble_timeline
from storyseg.readers.copied import MAX_HEADING, without_heading
from storyseg.readers.labels import is_name, leading_label, mostly_names
from storyseg.readers.passage import Passage, retime
from storyseg.readers.stamps import (
    CLOCK,
    HOURS,
    INLINE,
    OVERLAP,
    Form,
    Stamp,
    cut_at_times,
    is_echo,
    is_note,
    read_among,
    read_stamp,
)
from storyseg.readers.times import DAY, guess_timecode, seconds
from storyseg.readers.timing import speaking_time
from storyseg.transcript import Timecode, Transcript

# A pace is speaking time over elapsed time.
SLOWEST, QUICKEST = 0.03, 5.0  # outside these, times are no transcript's
HOURS_AND_MINUTES_PACE = 12  # above this, 14:31 is not minutes and seconds
VERSE_SECONDS = (2, 25)  # that it takes to read one

_LRC_OFFSET = re.compile(r"\[offset: ?([+-]?[0-9]{1,8}) ?\]", re.IGNORECASE)
_LRC_SIGN = re.compile(r"\[(?:ti:|ar:|[0-9]{2}:[0-5][0-9]:[6-9][0-9]\])")  # a tag, or no count of seconds
_COLON_HUNDREDTHS = re.compile(r"(\[[0-9]{2}:[0-5][0-9]):([0-9]{2}\])")
_MORE_STAMPS = re.compile(rf"\[({CLOCK})\]")
_TMPLAYER = re.compile(rf"^({HOURS})[:=](?=\S)", re.MULTILINE)


class _Entry(NamedTuple):
    stamp: Stamp
    lines: list[str]  # the stamp's own, and those under it

    @property
    def text(self) -> str:
        return "\n".join(filter(None, [self.stamp.text, *self.lines[1:]]))


def parse_stamped(text: str, name: str) -> Transcript:
    """Read text that is known to have stamps."""
    if transcript := find_stamped(text, name, certain=True):
        return transcript
    raise InputError(f"{name}: has no line that begins with a time")


def find_stamped(text: str, name: str, *, certain: bool = False) -> Transcript | None:
    """Return None for text in which the times are part of what is said, unless it is `certain`."""
    text = _respelt(text)
    timecode = guess_timecode(text)
    opening, entries = _entries(text, timecode)
    brackets = [bracket for bracket in "({#" if _are_inline_stamps(text, bracket, timecode)]
    if not (
        (certain and entries)
        or _are_stamps(entries, opening)
        or (not _are_verses(entries) and (brackets or _are_inline_stamps(text, "[", timecode)))
    ):
        return None
    passages = cut_at_times(Passage(_said_first(opening, entries, name)), None, brackets, timecode)
    for turn, until in _turns(_unfold_lrc(entries) if "][" in text else entries):
        passages += cut_at_times(turn, until, brackets, timecode)
    if offset := _LRC_OFFSET.search(text):
        shift = int(offset[1]) / 1000
        passages = [retime(passage, lambda time: max(time - shift, 0.0)) for passage in passages]
    time_of_day = bool(entries) and entries[0].stamp.time_of_day
    return assemble_timeline(passages, name, timecode, time_of_day=time_of_day)


def has_stamped_lines(text: str) -> bool:
    """Say whether the times that open lines of this text are stamps."""
    opening, entries = _entries(text, None)
    return _are_stamps(entries, opening)


def _respelt(text: str) -> str:
    """Spell plainly the stamps that only the whole file explains: LRC's `[mm:ss:cc]`, and TMPlayer's."""
    if _LRC_SIGN.search(text):
        return _COLON_HUNDREDTHS.sub(r"\1.\2", text)
    if re.search(rf"^{HOURS}[:=][^\W\d]", text[:1000], re.MULTILINE):  # `0:01:05:20 people` has no frames
        return _TMPLAYER.sub(r"[\1] ", text)
    return text


def _entries(text: str, timecode: Timecode | None) -> tuple[str, list[_Entry]]:
    """Return the text before the first stamp, and the lines from each stamp on."""
    lines: list[str] = []
    stamps: list[Stamp | None] = []
    for line in map(str.strip, text.split("\n")):
        stamp = read_stamp(line, timecode)
        if stamp and stamps and stamps[-1] and not stamp.speaker and is_echo(stamp, stamps[-1]):
            continue
        if stamp or (line and not is_note(line)):
            lines.append(line)
            stamps.append(stamp)
    if any(stamp and stamp.form is not Form.SURE for stamp in stamps):
        stamps = _without_strays(_in_usual_form(stamps, lines))
    opening: list[str] = []
    entries: list[_Entry] = []
    for line, stamp in zip(lines, stamps, strict=True):
        if stamp:
            entries.append(_Entry(stamp, [line]))
        else:
            (entries[-1].lines if entries else opening).append(line)
    entries = _lift_names_above(opening, entries)
    if not re.search(HOURS, text) and not _are_verses(entries):
        entries = _as_hours_and_minutes(entries)
    return "\n".join(opening), entries


def _in_usual_form(stamps: Sequence[Stamp | None], lines: Sequence[str]) -> list[Stamp | None]:
    """Read each doubtful stamp as the text's commonest kind of stamp suggests."""
    found = list(filter(None, stamps))
    if sum(stamp.form is Form.NAMED for stamp in found) <= max(len(lines) / 2, 2):
        found = [stamp for stamp in found if stamp.form is not Form.NAMED]
    if not found:
        return [None] * len(lines)
    kinds = Counter(stamp.kind for stamp in found)
    # In a tie, the surer form wins, except in Teams' pane, which has a clock above each speaker's entries.
    usual = min(found, key=lambda s: (-kinds[s.kind], not (s.form is Form.SPELT and s.speaker), s.kind))
    return [stamp and read_among(usual, stamp, line) for stamp, line in zip(stamps, lines, strict=True)]


def _without_strays(stamps: Sequence[Stamp | None]) -> list[Stamp | None]:
    """Leave as words a doubtful stamp whose time is far from those on both sides, which are in order.

    Such is a row that says `10:30`, or a heading that gives the hour or the length of a meeting.
    """
    kept = list(stamps)
    found = [(at, stamp) for at, stamp in enumerate(stamps) if stamp]
    speakers = Counter(stamp.speaker for _, stamp in found if stamp.speaker)
    forms = Counter(stamp.form for _, stamp in found)
    starts = [0.0, *(stamp.start for _, stamp in found)]
    for (at, stamp), before, after in zip(found, starts, starts[2:], strict=False):
        far = before <= after and not before - OVERLAP < stamp.start < after + OVERLAP
        if at == found[0][0]:  # unless a clock on the wall starts again
            far = far and len(found) > 2 and after < 60 and stamp.start < DAY - 3600
        doubtful = stamp.form is Form.LIKELY or 4 * forms[stamp.form] < len(found)
        if far and doubtful and speakers[stamp.speaker or ""] < 2:
            kept[at] = None
    return kept


def _lift_names_above(opening: list[str], entries: list[_Entry]) -> list[_Entry]:
    """Where a name stands on the line above each time, take it from there, with any initials above it."""
    above = [opening, *(entry.lines for entry in entries)]
    least = [0, *[1] * len(entries)]  # an entry keeps the line of its stamp
    names = {
        at: above[at][-1].removesuffix(":") if len(above[at]) > least[at] else ""
        for at, (stamp, _) in enumerate(entries)
        if stamp.speaker is None and (stamp.form is Form.SURE or not stamp.text)
    }
    throughout = bool(opening) and mostly_names(list(names.values()))
    lifted = entries.copy()
    for at, name in names.items():
        named_again = at + 1 < len(entries) and entries[at + 1].stamp.speaker == name and not entries[at].text
        if named_again or (throughout and is_name(name)):
            lifted[at] = entries[at]._replace(stamp=entries[at].stamp._replace(speaker=name))
            above[at].pop()
            if len(above[at]) > least[at] and _are_initials(above[at][-1], name):
                above[at].pop()
    return lifted


def _are_initials(line: str, name: str) -> bool:
    return len(line) <= 3 and set(line) <= {word[0].upper() for word in name.split()}


def _as_hours_and_minutes(entries: list[_Entry]) -> list[_Entry]:
    """Read `14:31` as a time of day where, as minutes and seconds, it leaves no time for the words."""
    stamps = [entry.stamp for entry in entries]
    if len(stamps) < 3 or any(
        s.start % 1 or s.start >= 24 * 60 or s.end or s.form is Form.SPELT for s in stamps
    ):
        return entries
    elapsed = sum(max(after.start - stamp.start, 0) for stamp, after in pairwise(stamps))
    if (
        not elapsed
        or speaking_time(" ".join(e.text for e in entries[:-1])) < HOURS_AND_MINUTES_PACE * elapsed
    ):
        return entries
    return [
        _Entry(stamp._replace(start=60 * stamp.start, time_of_day=stamp.start >= 60), lines)
        for stamp, lines in entries
    ]


def _are_verses(entries: Sequence[_Entry]) -> bool:
    """Say whether `3:16` and `3:17` count verses: they rise by one, with more than a second's words each."""
    if len(entries) < 3 or entries[0].stamp.start < 60 or re.search(f"{HOURS}|0[0-9]:", entries[0].lines[0]):
        return False
    steps = [after.stamp.start - entry.stamp.start for entry, after in pairwise(entries)]
    shortest, longest = VERSE_SECONDS
    usual = _median([speaking_time(entry.text) for entry in entries])
    return steps.count(1) > 0.8 * len(steps) and shortest < usual < longest


def _are_stamps(entries: Sequence[_Entry], opening: str) -> bool:
    """Stamps begin near the top and mostly rise, and doubtful ones must keep the pace of speech."""
    if not entries or _are_verses(entries):
        return False
    first = entries[0].stamp
    if first.form is Form.SURE and not opening:
        return True
    starts, texts = [entry.stamp.start for entry in entries], [entry.text for entry in entries]
    if len(entries) < 2 or not _mostly_rise(starts):
        return False
    alone = all(re.fullmatch(HOURS, entry.lines[0]) for entry in entries)
    if alone and _leaves_time_for(opening, first.start):
        return True  # a typist's time, every few minutes
    if len(opening) > MAX_HEADING or (opening and len(entries) < 3):
        return False
    if all(entry.stamp.form is Form.SURE for entry in entries):
        return True
    has_hours = re.search(HOURS, entries[0].lines[0])
    if first.form is Form.NAMED and first.start >= 60 and len(entries) < 10 and not has_hours:
        return False  # a few verses that are cited
    may_be_a_timetable = first.start >= 120 and first.text and not first.speaker
    return _keep_pace(starts, texts, 10 * SLOWEST if may_be_a_timetable else SLOWEST)


def _are_inline_stamps(text: str, bracket: str, timecode: Timecode | None) -> bool:
    """Say whether the times in this kind of bracket are stamps, and not scores or verses that are cited."""
    found = [time for time in INLINE.finditer(text) if time[1] == bracket] if bracket in text else []
    starts = [seconds(time[2], timecode=timecode) or 0.0 for time in found]
    if len(found) < 2 or not _mostly_rise(starts):
        return False
    if bracket != "(" and all(re.match(HOURS, time[2]) for time in found):
        return True
    opening = text[: found[0].start()]
    if not _leaves_time_for(opening, starts[0]) or (bracket == "(" and len(found) < 3):
        return False
    stops = [*(time.start() for time in found[1:]), len(text)]
    texts = [text[time.end() : stop] for time, stop in zip(found, stops, strict=True)]
    return _keep_pace(starts, texts, 10 * SLOWEST)


def _median(values: Sequence[float]) -> float:
    return sorted(values)[len(values) // 2]


def _mostly_rise(starts: Sequence[float]) -> bool:
    return sum(start <= after for start, after in pairwise(starts)) >= 0.6 * (len(starts) - 1)


def _leaves_time_for(opening: str, first_stamp: float) -> bool:
    """Say whether the words before the first stamp take about as long as it says."""
    return first_stamp / 3 - 10 < speaking_time(opening) < 3 * first_stamp + 30


def _keep_pace(starts: Sequence[float], texts: Sequence[str], slowest: float) -> bool:
    """Say whether the words between two stamps mostly fill the time, and the stamps go on to the end."""
    paces = [
        speaking_time(text) / max(after - start, 1)
        for (start, after), text in zip(pairwise(starts), texts, strict=False)
        if text
    ]
    to_the_end = len(texts[-1]) < 2000 + 10 * max(map(len, texts[:-1]))
    return bool(paces) and slowest < _median(paces) < QUICKEST and to_the_end


def _said_first(opening: str, entries: Sequence[_Entry], name: str) -> str:
    """Return the text above the first line that has a stamp, without any heading."""
    if found := INLINE.search(opening):  # only whole lines above the first time can be one
        stop = opening.rfind("\n", 0, found.start()) + 1
        above, rest = opening[:stop], opening[stop:]
        said = without_heading(above, seconds(found[2]) or 0.0, name, named=bool(leading_label(rest)))
        return f"{said}\n{rest}".lstrip()
    if not entries:
        return opening
    first = entries[0]
    label = leading_label(first.text)
    rows = [entry.text.partition("\n")[0].strip() for entry in entries[:20]]
    named = first.stamp.speaker or (label and is_name(label.name)) or mostly_names(rows)
    return without_heading(opening, first.stamp.start, name, named=bool(named))


def _turns(entries: Sequence[_Entry]) -> Iterator[tuple[Passage, float | None]]:
    """Yield the words under each stamp, and the next stamp's time.

    Where stamps name speakers, so may a line without a stamp.
    """
    speakers = {entry.stamp.speaker for entry in entries} - {None}
    for (stamp, lines), after in zip_longest(entries, entries[1:]):
        until = after.stamp.start if after else None
        # In LRC, an empty line ends the one before.
        is_ended = stamp.end is None and after and not after.stamp.text and len(after.lines) == 1
        start: float | None = stamp.start
        words = stamp.text if len(lines) == 1 else stamp.text.lstrip()  # only a token keeps its space
        speaker, said = stamp.speaker, [words] if words else []
        labelled = bool(speaker) and f"{speaker}:" in lines[0]
        for line in lines[1:]:
            label = leading_label(line) if speakers else None
            if label and (label.name in speakers or (labelled and is_name(label.name))):
                if said:
                    yield Passage("\n".join(said), start, None, speaker), until
                    start = None
                speaker, said, line = label.name, [], line[label.stop :]
            said.append(line)
        yield Passage("\n".join(said), start, until if is_ended else stamp.end, speaker), until


def _unfold_lrc(entries: Sequence[_Entry]) -> Sequence[_Entry]:
    """In LRC, a line that is sung again has several stamps."""
    unfolded = []
    for stamp, lines in entries:
        starts, at = [stamp.start], 0
        while again := _MORE_STAMPS.match(stamp.text, at):
            starts.append(seconds(again[1]) or 0.0)
            at = again.end()
        unfolded += [_Entry(stamp._replace(start=start, text=stamp.text[at:]), lines) for start in starts]
    return sorted(unfolded, key=lambda entry: entry.stamp.start) if len(unfolded) > len(entries) else entries
