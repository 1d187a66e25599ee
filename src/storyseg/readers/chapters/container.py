"""Media files: telling them from text, opening them, and the chapters already in them."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from storyseg.errors import InputError, MissingExtraError, needs_extra
from storyseg.readers.chapters import kind_of
from storyseg.story import Story

if TYPE_CHECKING:
    from av.container import InputContainer

ID3_HEADER, ID3_HAS_FOOTER = 10, 0x10
CHAPTER_LINK = re.compile(r"(?i)CHAPTER[0-9]{3}URL")  # a Vorbis comment
# How MP3, MP4, Matroska, Ogg, FLAC and WAV files begin.
_SIGNATURE = re.compile(
    rb"(?s)ID3[\2-\4]|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]|\0...ftyp|\x1aE\xdf\xa3|OggS|fLaC|RIFF"
)

MEDIA_SUFFIXES = frozenset(
    """.3gp .aac .ac3 .aif .aiff .amr .asf .au .avi .caf .flac .flv .m2ts .m4a .m4b .m4v .mka .mkv .mov .mp2
    .mp3 .mp4 .mpeg .mpg .mts .mxf .oga .ogg .ogv .opus .ts .wav .webm .wma .wmv""".split()  # noqa: SIM905
)
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x19]")
_WIDE_TEXT_MARKS = (b"\xff\xfe", b"\xfe\xff", b"\x00\x00\xfe\xff")


def is_container(path: Path) -> bool:
    """Say whether a file is media of a kind that can hold chapters."""
    return bool(_SIGNATURE.match(_first_bytes(path)))


def is_recording(path: Path) -> bool:
    """Say whether a file is named as audio or video, or holds sound. Text needs no decoder to tell."""
    if path.suffix.lower() in MEDIA_SUFFIXES:
        return os.path.isfile(path)
    head = _first_bytes(path)
    if head.startswith(_WIDE_TEXT_MARKS) or not _CONTROL_BYTE.search(head):
        return False
    try:
        with open_media(path) as container:
            return bool(container.streams.audio)
    except (InputError, MissingExtraError):
        return False


def _first_bytes(path: Path) -> bytes:
    """A pipe is left unread, and whoever reads a file next names the cause of a failure."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(4096)
    return b""


def keep_tag_bytes() -> dict[str, Any]:
    """Return what `av.open` needs to read and write tags in any encoding unchanged."""
    import av

    always = int(av.__version__.partition(".")[0]) >= 19  # which has no such parameter
    return {} if always else {"metadata_errors": "surrogateescape"}


@contextmanager
def open_media(path: Path, part: tuple[int, int] | None = None) -> Iterator["InputContainer"]:
    """Open a local audio or video file, or the `part` of it from one byte up to another."""
    with needs_extra("audio", "reading a media file"):
        import av
    # The prefix and the list keep a name with a colon, or a playlist, from being taken for an address.
    name = f"subfile,,start,{part[0]},end,{part[1]},,:file:{path}" if part else f"file:{path}"
    protocols = {"protocol_whitelist": "subfile,file" if part else "file"}

    def opened(**options: str) -> "InputContainer":
        return av.open(name, "r", container_options=protocols | options, **keep_tag_bytes())

    try:
        container = opened()
        if container.format.name == "mpegts":
            container.close()
            # Joined recordings may number their streams anew, and a damaged stretch may be of any length.
            container = opened(merge_pmt_versions="1", resync_size=str(2**31 - 1))
    except av.FFmpegError as error:
        raise InputError(f"{path}: cannot be decoded as audio or video: {error.strerror}") from error
    with container:
        yield container


def second_zero(container: "InputContainer") -> float:
    """Return the timestamp, in seconds, at which a file starts to play."""
    start = (container.start_time or 0) / 1e6
    # What lies before 0 only primes the decoder, unless a broadcast's clock is about to wrap round.
    return start if container.format.name.startswith("mpeg") else max(start, 0.0)


def media_chapters(path: Path) -> list[Story]:
    """Return the chapters of a media file, if it has any, timed from where it starts to play."""
    stories = []
    with open_media(path) as container:
        is_mp3 = container.format.name == "mp3"
        more_tags = _id3_tags(path) if is_mp3 else _comment_tags(container)
        chapters = [chapter for chapter in container.chapters() if chapter["time_base"]]
        spans = [[time * float(c["time_base"] or 0) for time in (c["start"], c["end"])] for c in chapters]
        # An ID3 tag knows nothing of timestamps, and nor did a program that put a whole chapter before them.
        zero = second_zero(container)
        if is_mp3 or any(start < end <= zero for start, end in spans):
            zero = 0.0
        for chapter, span in zip(chapters, spans, strict=True):
            tags = {key.lower(): value for key, value in chapter["metadata"].items()}
            if more := more_tags.get(chapter["start" if is_mp3 else "id"]):
                tags = more.pop(0) | tags
            start, end = (round(max(time - zero, 0.0), 3) for time in span)
            title = tags.get("title", "")
            if title == tags.get("id3_name"):  # FFmpeg's stand-in for a missing ID3 title
                title = ""
            stories.append(
                Story(
                    title,
                    start,
                    end,
                    kind=kind_of(tags.get("kind")),
                    url=tags.get("url"),
                    image=tags.get("image"),
                    toc=tags.get("toc") != "false",
                )
            )
    return stories


def _comment_tags(container: "InputContainer") -> dict[int, list[dict[str, str]]]:
    """Return the links among Vorbis comments, by the number of their chapter."""
    comments = container.metadata | (container.streams[0].metadata if container.streams else {})
    return {int(key[7:-3]): [{"url": url}] for key, url in comments.items() if CHAPTER_LINK.fullmatch(key)}


def _id3_tags(path: Path) -> dict[int, list[dict[str, str]]]:
    """Return the links and hidden states of ID3 chapters, which FFmpeg skips, by start in milliseconds."""
    with path.open("rb") as file:
        tag = read_id3_tag(file)
    frames = list(id3_frames(tag[ID3_HEADER:], tag[3])) if tag else []
    listed = set()
    for frame in frames:
        if frame.startswith(b"CTOC"):  # after its name: flags, a count, and that many names
            fields = frame[ID3_HEADER:].partition(b"\0")[2]
            listed.update(fields[2:].split(b"\0")[: int.from_bytes(fields[1:2])])
    # After a chapter's name: four numbers, then frames.
    chapters = [frame[ID3_HEADER:].partition(b"\0") for frame in frames if frame.startswith(b"CHAP")]
    has_table = any(name in listed for name, _, _ in chapters)
    found: dict[int, list[dict[str, str]]] = {}
    for name, _, fields in chapters:
        tags = (
            {"toc": "false", "id3_name": name.decode("latin-1")} if has_table and name not in listed else {}
        )
        found.setdefault(int.from_bytes(fields[:4]), []).append(tags)
        for inner in id3_frames(fields[16:], tag[3]):
            if inner.startswith(b"WXXX"):  # an encoding, a description that ends in NUL, and the link
                tags["url"] = inner[ID3_HEADER:].rstrip(b"\0").rpartition(b"\0")[2].decode("latin-1")
    return found


def read_id3_tag(file: BinaryIO) -> bytes:
    """Return an MP3's tag, if there is one, and leave the file at what follows it."""
    header = file.read(ID3_HEADER)
    if not header.startswith(b"ID3"):
        file.seek(0)
        return b""
    tag = header + file.read(_id3_size(header[6:], 4))
    file.seek(ID3_HEADER if header[3] == 4 and header[5] & ID3_HAS_FOOTER else 0, io.SEEK_CUR)
    return tag


def id3_frames(data: bytes, version: int) -> Iterator[bytes]:
    """Yield the whole frames with which `data` starts, each with its header."""
    at = 0
    while re.fullmatch(rb"[A-Z0-9]{4}", data[at : at + 4]):
        stop = at + ID3_HEADER + _id3_size(data[at + 4 : at + 8], version)
        if stop > len(data):
            return
        yield data[at:stop]
        at = stop


def _id3_size(field: bytes, version: int) -> int:
    return sum(byte << (7 if version == 4 else 8) * place for place, byte in enumerate(reversed(field)))
