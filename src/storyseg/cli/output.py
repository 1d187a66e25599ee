"""Where a command's result goes."""

import sys
from pathlib import Path

from storyseg.errors import OutputError


def is_standard_output(path: Path | None) -> bool:
    return path is None or str(path) in ("-", "/dev/stdout")


def emit(text: str) -> None:
    """Write to standard output, as UTF-8 whatever the locale."""
    try:
        sys.stdout.buffer.write(text.encode(errors="replace"))
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"standard output cannot be written: {error.strerror}") from error
