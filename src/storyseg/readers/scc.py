"""Scenarist SCC: CEA-608 captions, of which the words of the first channel are read.

ttconv supplies the code tables. Its reader draws every screen, which takes ten times as long,
and passes over a damaged line without a word.
"""

import re
from functools import lru_cache

from ttconv.scc.codes import SccChannel
from ttconv.scc.codes.control_codes import SccControlCode
from ttconv.scc.codes.extended_characters import SccExtendedCharacter
from ttconv.scc.codes.preambles_address_codes import SccPreambleAddressCode
from ttconv.scc.codes.special_characters import SccSpecialCharacter
from ttconv.scc.word import SccWord

from storyseg.errors import InputError
from storyseg.readers.assemble import assemble_broadcast
from storyseg.readers.passage import Passage
from storyseg.readers.times import NTSC, label_seconds, split_timecode
from storyseg.transcript import Timecode, Transcript

_LINE = re.compile(r"([0-9]{2}[:;][0-9]{2}[:;][0-9]{2})([:;.,])([0-9]{2})((?:\s+[0-9a-fA-F]{4})*)")
_MODES = {
    "RCL": "pop",
    "RU2": "roll",
    "RU3": "roll",
    "RU4": "roll",
    "RDC": "paint",
    "TR": "text",
    "RTD": "text",
}


@lru_cache(None)
def _decode(word: str) -> tuple[str, str, int]:
    """Return a word's command, its text or row, and its channel (0 for plain characters)."""
    decoded = SccWord.from_str(word)
    if not decoded.is_code():
        return ("", decoded.to_text(), 0) if decoded.byte_1 >= 0x20 or not decoded.byte_1 else ("XDS", "", 3)
    code, channel = decoded.get_code(), 2 if decoded.get_channel() is SccChannel.CHANNEL_2 else 1
    if isinstance(code, SccControlCode):
        return code.name, "", channel
    if isinstance(code, SccPreambleAddressCode):
        return "ROW", f"{code.get_row():02}", channel
    if isinstance(code, SccSpecialCharacter | SccExtendedCharacter):
        return "BS" if isinstance(code, SccExtendedCharacter) else "", code.get_unicode_value(), channel
    return "", " ", channel  # a change of style takes up one cell


class _Screen:
    """Gives each row once: roll-up and paint-on text as it is sent, and pop-on text when it is shown."""

    def __init__(self) -> None:
        self.passages: list[Passage] = []
        self.mode, self.row, self.start = "roll", "", 0.0
        self.rows: dict[str, str] = {}

    def take(self, command: str, text: str, time: float) -> None:
        if command == "ROW":
            if self.mode != "roll":
                self.row = text
            command, text = "", " " if self.row in self.rows else ""
        if command == "BS":  # an extended character replaces the stand-in before it
            self.rows[self.row] = self.rows.get(self.row, "")[:-1]
        elif command in _MODES:
            if self.mode != _MODES[command]:
                self.show(time)
            self.mode = _MODES[command]
        elif command == "ENM" and self.mode == "pop":
            self.rows = {}
        elif command in ("EOC", "EDM", "CR"):
            if command != "CR" and self.passages and self.passages[-1].end is None:
                self.passages[-1] = self.passages[-1]._replace(end=round(time, 3))
            if (command == "EOC") == (self.mode == "pop"):
                self.show(time, erased=command == "EDM")
        if text and self.mode != "text":
            if not self.rows:
                self.start = time
            self.rows[self.row] = self.rows.get(self.row, "") + text

    def show(self, time: float, *, erased: bool = False) -> None:
        if (text := "\n".join(self.rows[row] for row in sorted(self.rows))).strip():
            start = time if self.mode == "pop" else self.start
            if self.passages and self.passages[-1].end is not None and self.passages[-1].end > start:
                self.passages[-1] = self.passages[-1]._replace(end=None)
            self.passages.append(Passage(text, round(start, 3), round(time, 3) if erased else None))
        self.rows = {}


def parse_scc(text: str, name: str) -> Transcript:
    screens = {1: _Screen(), 2: _Screen()}
    timecode, time, channel, last = Timecode(fps=NTSC), 0.0, 1, ""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or line.lower().startswith("scenarist_scc"):
            continue
        if not (found := _LINE.fullmatch(line)):
            raise InputError(
                f"{name}: line {number}: '{line[:40]}' is not an SCC timecode with its byte pairs"
            )
        whole, mark, frames, words = found.groups()
        timecode = Timecode(0.0, NTSC, mark != ":")
        sent = label_seconds(*split_timecode(f"{whole}:{frames}"), timecode)
        for frame, word in enumerate(words.lower().split()):
            command, characters, own = _decode(word)
            doubled, last = own and word == last, "" if word == last else word  # commands are sent twice
            channel, time = own or channel, sent + frame * 1001 / 30000
            if not doubled and channel in screens:
                screens[channel].take(command, characters, time)
    for screen in screens.values():
        screen.show(time)
    return assemble_broadcast(screens[1].passages or screens[2].passages, name, timecode)
