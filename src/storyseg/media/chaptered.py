"""A copy of a media file with chapters, in each container's own way."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from storyseg.errors import InputError, OutputError
from storyseg.media.copy import open_copy
from storyseg.media.id3 import write_mp3
from storyseg.media.mp4 import read_tags, restore_tags
from storyseg.media.source import MUXERS, Source, open_source
from storyseg.outputs import Outputs
from storyseg.writers.chapters import Chapter
from storyseg.writers.spelling import full_clock, one_line

MAX_COMMENT_CHAPTERS = 1000


def write_chaptered(
    media: Path, chapters: Sequence[Chapter], output: Path, outputs: Outputs, replace: bool
) -> None:
    """Write `output`. Its last chapter runs to the end of the media."""
    with open_source(media) as source:
        muxer = _muxer(source, output)
        if (count := len(source.container.chapters())) and not replace:
            raise InputError(
                f"{media}: has {count} chapters already: give --replace to put new ones in the copy"
            )
        source.check_fits(chapters)
        chapters = [*chapters[:-1], chapters[-1]._replace(end=round(source.duration * 1000))]
        with outputs.writing(output) as scratch:
            if muxer == "mp3":
                write_mp3(source, scratch, chapters)
            elif source.family == "mov":
                tags = read_tags(media)  # the cover is one of them
                source.covers.clear()
                _remux(source, scratch, muxer, {"comment": tags.filler}, chapters)
                restore_tags(scratch, tags)
            elif source.family == "matroska":
                _remux(source, scratch, muxer, {}, chapters)
            else:
                _remux(source, scratch, muxer, _comments(chapters, output), ())


def _muxer(source: Source, output: Path) -> str:
    if source.family not in ("mp3", "mov", "matroska", "ogg", "flac"):
        raise InputError(
            f"{source.path}: is {source.family}, and chapters go into MP3, M4A, M4B, MP4, MOV, MKV, WebM, "
            "Opus, Ogg or FLAC: write them beside it with `convert`"
        )
    if source.family == "ogg" and source.changes_codec:
        raise InputError(
            f"{source.path}: joins files with different settings, which only re-encoding would make one: "
            "write the chapters beside it with `convert`"
        )
    muxers = MUXERS[source.family]
    if muxer := muxers.get(output.suffix.lower()):
        return muxer
    raise OutputError(
        f"{output}: a copy keeps the format of {source.path}: end its name in {' or '.join(muxers)}"
    )


def _comments(chapters: Sequence[Chapter], output: Path) -> dict[str, str]:
    """Spell Vorbis chapter comments. FFmpeg's own are a second late from half past each second."""
    if len(chapters) > MAX_COMMENT_CHAPTERS:
        raise OutputError(f"{output}: can hold {MAX_COMMENT_CHAPTERS} chapters, not {len(chapters)}")
    comments = {}
    for number, chapter in enumerate(chapters):
        comments[f"CHAPTER{number:03}"] = full_clock(chapter.start)
        comments[f"CHAPTER{number:03}NAME"] = chapter.title
        if chapter.story.url:
            comments[f"CHAPTER{number:03}URL"] = one_line(chapter.story.url)
    return comments


def _remux(
    source: Source, target: Path, muxer: str, tags: Mapping[str, str], chapters: Sequence[Chapter]
) -> None:
    with open_copy(source, target, muxer, tags, chapters) as (output, streams):
        for packet in source.packets():
            packet.stream = streams[packet.stream_index]
            output.mux_one(packet)
