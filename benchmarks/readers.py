"""How fast each transcript format is read, beside ttconv or the standard library on the same bytes.

python benchmarks/readers.py
"""

import csv
import io
import json
import logging
import struct
import time
from collections.abc import Callable
from html import escape
from pathlib import Path
from xml.etree import ElementTree

from ttconv.imsc import reader as ttml_reader
from ttconv.scc import reader as scc_reader
from ttconv.srt import reader as srt_reader
from ttconv.stl import reader as stl_reader
from ttconv.vtt import reader as vtt_reader

from storyseg.readers.stream import StreamReader
from storyseg.readers.transcripts import read_transcript

EXAMPLE = Path(__file__).parents[1] / "examples" / "bulletin.vtt"
HOUR, WORDS_A_CUE, SECONDS_A_CUE = 8000, 5, 2
LIVE = "SRT, pushed line by line"

Rows = list[tuple[int, str]]  # a cue's start and its text


def clock(seconds: int) -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def plain(rows: Rows) -> bytes:
    return " ".join(text for _, text in rows).encode()


def srt(rows: Rows) -> bytes:
    cues = (f"{at // 2 + 1}\n{clock(at)},000 --> {clock(at + 1)},900\n{text}\n\n" for at, text in rows)
    return "".join(cues).encode()


def vtt(rows: Rows) -> bytes:
    cues = (f"{clock(at)}.000 --> {clock(at + 1)}.900\n<v S{at // 60 % 3}>{text}\n\n" for at, text in rows)
    return ("WEBVTT\n\n" + "".join(cues)).encode()


def lines(rows: Rows) -> bytes:
    return plain(rows).replace(b". ", b".\n")


def stamped(rows: Rows) -> bytes:
    return "".join(f"[{clock(at)}] {text}\n" for at, text in rows).encode()


def ass(rows: Rows) -> bytes:
    events = (f"Dialogue: 0,{clock(at)}.00,{clock(at + 1)}.90,Default,,0,0,0,,{text}\n" for at, text in rows)
    return ("[Script Info]\n\n[Events]\n" + "".join(events)).encode()


def tsv(rows: Rows) -> bytes:
    return ("start\tend\ttext\n" + "".join(f"{at}.0\t{at + 1}.9\t{text}\n" for at, text in rows)).encode()


def ttml(rows: Rows) -> bytes:
    cues = "".join(f'<p begin="{at}s" dur="1.9s">{escape(text)}</p>\n' for at, text in rows)
    return f'<tt xmlns="http://www.w3.org/ns/ttml" xml:lang="en"><body><div>{cues}</div></body></tt>'.encode()


def scc(rows: Rows) -> bytes:
    lines = (
        f"{clock(at)}:00\t9425 94ad 9470 {text[:32].ljust(32).encode().hex(' ', 2)}\n\n" for at, text in rows
    )
    return ("Scenarist_SCC V1.0\n\n" + "".join(lines)).encode()


def stl(rows: Rows) -> bytes:
    def block(at: int, text: str) -> bytes:
        times = [bytes([*map(int, clock(second).split(":")), 0]) for second in (at, at + 1)]
        field = text.encode().ljust(112, b"\x8f")
        return struct.pack("<BHBB4s4sBBB112s", 0, at // 2 % 65536, 255, 0, *times, 20, 2, 0, field)

    return (b"850STL25.0110009".ljust(238) + b"%05d" % len(rows)).ljust(1024) + b"".join(
        block(*row) for row in rows
    )


def whisper(rows: Rows) -> bytes:
    def words(at: int, text: str) -> list[dict[str, object]]:
        spoken = enumerate(text.split())
        return [{"word": f" {word}", "start": at + n / 4, "end": at + n / 4 + 0.2} for n, word in spoken]

    segments = [{"start": at, "end": at + 1.9, "text": text, "words": words(at, text)} for at, text in rows]
    return json.dumps({"segments": segments}).encode()


def aws(rows: Rows) -> bytes:
    items: list[dict[str, object]] = []
    for at, text in rows:
        for n, word in enumerate(text.split()):
            times = {"start_time": f"{at + n / 4:.2f}", "end_time": f"{at + n / 4 + 0.2:.2f}"}
            items.append({"type": "pronunciation", "alternatives": [{"content": word.rstrip(".,")}]} | times)
            if word[-1] in ".,":
                items.append({"type": "punctuation", "alternatives": [{"content": word[-1]}]})
    return json.dumps({"results": {"items": items}}).encode()


FORMATS: dict[str, tuple[Callable[[Rows], bytes], str, Callable[[bytes], object]]] = {
    "plain text": (plain, "str.split", lambda data: data.decode().split()),
    "plain text, one sentence per line": (lines, "str.split", lambda data: data.decode().split()),
    "stamped lines": (stamped, "str.split", lambda data: data.decode().split()),
    "SubStation Alpha": (ass, "csv.reader", lambda data: list(csv.reader(io.StringIO(data.decode())))),
    "TSV": (tsv, "csv.reader", lambda data: list(csv.reader(io.StringIO(data.decode()), delimiter="\t"))),
    "SRT": (srt, "ttconv", lambda data: srt_reader.to_model(io.StringIO(data.decode()))),
    LIVE: (srt, "ttconv", lambda data: srt_reader.to_model(io.StringIO(data.decode()))),
    "WebVTT": (vtt, "ttconv", lambda data: vtt_reader.to_model(io.StringIO(data.decode()))),
    "TTML": (ttml, "ttconv", lambda data: ttml_reader.to_model(ElementTree.parse(io.BytesIO(data)))),
    "SCC": (scc, "ttconv", lambda data: scc_reader.to_model(data.decode())),
    "EBU STL": (stl, "ttconv", lambda data: stl_reader.to_model(io.BytesIO(data))),
    "Whisper JSON, word times": (whisper, "json.loads", json.loads),
    "AWS JSON": (aws, "json.loads", json.loads),
}


def rows_of(count: int) -> Rows:
    cues = read_transcript(EXAMPLE.read_bytes(), "example").cues
    words = " ".join(cue.text for cue in cues).encode("ascii", "ignore").decode().split()
    words = (words * (count // len(words) + 1))[:count]
    starts = range(0, count, WORDS_A_CUE)
    return [(at // WORDS_A_CUE * SECONDS_A_CUE, " ".join(words[at : at + WORDS_A_CUE])) for at in starts]


def read_file(data: bytes) -> object:
    return read_transcript(data, "benchmark")


def read_stream(data: bytes) -> object:
    reader = StreamReader("benchmark")
    return [*map(reader.push, data.decode().split("\n")), reader.finish()]


def cpu_seconds(read: Callable[[bytes], object], data: bytes, runs: int) -> float:
    times = []
    for _ in range(runs):
        began = time.process_time()
        read(data)
        times.append(time.process_time() - began)
    return min(times)


def main() -> None:
    logging.disable()
    hour, day = rows_of(HOUR), rows_of(25 * HOUR)
    print("| format | 8,000 words | peer | peer's time / ours | 200,000 words |")
    print("| --- " * 5 + "|")
    for name, (write, peer, theirs) in FORMATS.items():
        data, ours = write(hour), read_stream if name == LIVE else read_file
        short = cpu_seconds(ours, data, 3)
        long = cpu_seconds(ours, write(day), 1)
        ratio = cpu_seconds(theirs, data, 3) / short
        print(f"| {name} | {short * 1000:.1f} ms | {peer} | {ratio:.2g} | {long:.2f} s |")


if __name__ == "__main__":
    main()
