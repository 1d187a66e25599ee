"""EBU STL (Tech 3264): a header of 1,024 bytes, and then blocks of 128.

ttconv supplies the ISO 6937 table. Its reader leaves out subtitles whose times overlap.
"""

import re
import struct
from fractions import Fraction

from ttconv.stl import iso6937

from storyseg.errors import InputError
from storyseg.readers.assemble import assemble_broadcast
from storyseg.readers.passage import Passage
from storyseg.readers.times import NTSC, label_seconds
from storyseg.transcript import Timecode, Transcript

_HEADER = 1024
_BLOCK = struct.Struct("<3xBx4s4s2xB112s")  # extension number, time in, time out, comment flag, text
_LAST_BLOCK, _FIRST_USER_BLOCK = 0xFF, 0xF0
_RATES = {23: Fraction(24000, 1001), 29: NTSC, 30: NTSC}
_CODECS = {b"01": "iso8859_5", b"02": "iso8859_6", b"03": "iso8859_7", b"04": "iso8859_8"}
_TELETEXT_SPACES = bytes.maketrans(bytes(range(0x20)), b" " * 0x20)
_STYLES_AND_PADDING = bytes(code for code in range(0x80, 0xA0) if code != 0x8A)


def parse_stl(data: bytes, name: str) -> Transcript:
    rate, declared = int(data[6:8]), data[238:243].strip()
    blocks, rest = divmod(len(data) - _HEADER, _BLOCK.size)
    if rest or blocks < 0 or (declared.isdigit() and blocks < int(declared)):
        raise InputError(f"{name}: the EBU STL file is cut off")
    start = re.fullmatch(rb"(\d\d)(\d\d)(\d\d)\d\d", data[256:264])
    origin = 3600 * int(start[1]) + 60 * int(start[2]) + int(start[3]) if start else 0
    timecode = Timecode(float(origin), _RATES.get(rate) or Fraction(rate or 25))
    passages, field = [], b""
    for extension, time_in, time_out, comment, text in _BLOCK.iter_unpack(data[_HEADER:]):
        if comment or _FIRST_USER_BLOCK <= extension < _LAST_BLOCK:
            continue
        field += text.translate(_TELETEXT_SPACES, _STYLES_AND_PADDING)
        if extension == _LAST_BLOCK:
            rows = [_decode(row, data[12:14]) for row in field.split(b"\x8a") if row.strip()]
            times = (
                label_seconds(3600 * h + 60 * m + s, frames, timecode)
                for h, m, s, frames in (time_in, time_out)
            )
            passages.append(Passage("\n".join(rows), round(next(times), 3), round(next(times), 3)))
            field = b""
    if field:
        raise InputError(f"{name}: the EBU STL file is cut off")
    return assemble_broadcast(passages, name, timecode)


def _decode(row: bytes, table: bytes) -> str:
    return row.decode(_CODECS[table], "replace") if table in _CODECS else iso6937.decode(row, "ignore")[0]
