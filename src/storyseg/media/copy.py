"""A new media file that takes the streams, tags and cover of another, without re-encoding."""

import base64
import logging
import struct
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any, BinaryIO

import av
from av.container import OutputContainer

from storyseg.media.source import Cover, Source
from storyseg.readers.chapters.container import CHAPTER_LINK, keep_tag_bytes
from storyseg.text.printable import one_line
from storyseg.writers.chapters import Chapter

log = logging.getLogger(__name__)

_FRONT_COVER = 3
_NERO_LIMIT = 255


@contextmanager
def open_copy(
    source: Source,
    target: Path | BinaryIO,
    muxer: str,
    tags: Mapping[str, str | None],
    chapters: Sequence[Chapter] = (),
    encode: bool = False,
) -> Iterator[tuple[OutputContainer, dict[int, Any]]]:
    """Yield a new file that is ready for packets, and its streams by their index in the source.

    `tags` are laid over the source's own, and None takes a tag away. With `encode`, the streams take
    frames to encode as FLAC.
    """
    file = f"file:{target}" if isinstance(target, Path) else target
    options = _options(source, muxer, chapters)
    with av.open(file, "w", muxer, container_options=options, **keep_tag_bytes()) as output:
        streams = {
            stream.index: _add_flac(output, source, stream.codec_context)
            if encode
            else _add_stream(output, stream, muxer)
            for stream in source.streams
        }
        # FFmpeg replaces "encoder", and that would shuffle the tags, whose order matters for chapters.
        output.metadata.update((k, v) for k, v in source.container.metadata.items() if k.lower() != "encoder")
        own = next(iter(streams.values())) if muxer == "ogg" else output  # Ogg has tags only in a stream
        gone = {key.lower() for key, value in tags.items() if value is None}
        _remove(own.metadata, {key.lower() for key in tags})
        for stream in streams.values():
            _remove(stream.metadata, gone)
        own.metadata.update({key: value for key, value in tags.items() if value is not None})
        output.set_chapters([_chapter(number, chapter) for number, chapter in enumerate(chapters, 1)])
        pictures = [packet for cover in source.covers if (packet := _add_cover(output, source, cover, muxer))]
        output.start_encoding()
        output.mux(pictures)
        yield output, streams


def _remove(tags: dict[str, str], names: set[str]) -> None:
    """Remove tags by name, and the links of old chapters, which FFmpeg takes for ordinary tags."""
    for key in [key for key in tags if key.lower() in names or CHAPTER_LINK.fullmatch(key)]:
        del tags[key]


def _options(source: Source, muxer: str, chapters: Sequence[Chapter]) -> dict[str, str]:
    if muxer in ("mp4", "mov"):
        brand = source.container.metadata.get("major_brand", "")
        keep = {"brand": brand} if muxer == "mp4" and brand in ("M4A ", "M4B ", "M4V ") else {}
        flags = "+faststart" if _fits_nero_list(source, chapters) else "+faststart+disable_chpl"
        return {"movflags": flags, "strict": "unofficial", **keep}
    if not all(chapter.story.toc for chapter in chapters):
        return {"write_crc32": "0"}  # of Matroska's chapters, which are changed afterwards
    return {"id3v2_version": "3"} if muxer == "mp3" else {}


def _fits_nero_list(source: Source, chapters: Sequence[Chapter]) -> bool:
    """A list that is cut short would hide the whole one, in the QuickTime track, from some players."""
    sizes = [len(chapters), *(len(chapter.title.encode(errors="replace")) for chapter in chapters)]
    if max(sizes) > _NERO_LIMIT:
        log.warning(
            "%s: a Nero list holds %d chapters of %d bytes at most, so the copy has only QuickTime chapters",
            source.path,
            _NERO_LIMIT,
            _NERO_LIMIT,
        )
    return max(sizes) <= _NERO_LIMIT


def _add_flac(output: OutputContainer, source: Source, codec: Any) -> Any:
    if source.changes_codec:
        return output.add_stream("flac", 48000, layout="stereo", format="s16")
    depth = "s16" if codec.format.bits <= 16 else "s32"
    return output.add_stream("flac", codec.sample_rate, layout=codec.layout, format=depth)


def _add_stream(output: OutputContainer, template: Any, muxer: str) -> Any:
    stream = output.add_stream_from_template(template, opaque=True)
    stream.metadata.update(template.metadata)
    stream.disposition = template.disposition
    if template.type == "video":
        _keep_picture(stream.codec_context, template, muxer)
    return stream


def _keep_picture(codec: Any, template: Any, muxer: str) -> None:
    """Carry over what the container, and not the video itself, says about the picture."""
    if shape := template.sample_aspect_ratio:
        codec.sample_aspect_ratio = shape
    if muxer in ("mp4", "mov") and codec.name != "h264":
        codec.codec_tag = template.codec_context.codec_tag  # Apple plays hvc1, not hev1


def _chapter(number: int, chapter: Chapter) -> Any:
    story = chapter.story
    tags = {
        "title": chapter.title,
        "kind": story.kind != "story" and story.kind,
        "url": story.url,
        "image": story.image,
        "toc": not story.toc and "false",  # FFmpeg does not read Matroska's own flag
    }
    return {
        "id": number,
        "start": chapter.start,
        "end": chapter.end,
        "time_base": Fraction(1, 1000),
        "metadata": {key: one_line(value) for key, value in tags.items() if value},
    }


def _add_cover(output: OutputContainer, source: Source, cover: Cover, muxer: str) -> av.Packet | None:
    """Add a cover in the container's own way. Return its packet if that is as a stream."""
    if muxer == "matroska":
        name = cover.stream.metadata.get("filename", f"cover.{cover.mimetype.partition('/')[2]}")
        output.add_attachment(name, cover.mimetype, cover.data)
    elif muxer == "ogg":
        if cover is source.covers[0]:
            output.streams[0].metadata["METADATA_BLOCK_PICTURE"] = _picture_block(cover)
        else:
            log.warning(
                "%s: picture %d cannot be copied: FFmpeg writes only one", source.path, cover.stream.index
            )
    elif muxer in ("mp3", "mp4", "flac"):
        packet: av.Packet = av.Packet(cover.data)
        packet.stream = _add_stream(output, cover.stream, "")
        packet.pts = packet.dts = 0
        return packet
    return None


def _picture_block(cover: Cover) -> str:
    """Spell a picture as FLAC does, which is how an Ogg comment holds one."""

    def sized(data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + data

    description = cover.stream.metadata.get("title", "").encode(errors="surrogateescape")
    picture = cover.stream.codec_context
    shape = struct.pack(">4I", picture.width, picture.height, 24, 0)
    block = struct.pack(">I", _FRONT_COVER) + sized(cover.mimetype.encode()) + sized(description)
    return base64.b64encode(block + shape + sized(cover.data)).decode()
