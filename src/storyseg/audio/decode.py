"""Any audio or video file as blocks of mono samples."""

from pathlib import Path

import av


def has_sound(path: Path) -> bool:
    try:
        with av.open(f"file:{path}", metadata_errors="ignore") as container:
            return bool(container.streams.audio)
    except av.FFmpegError:
        return False
