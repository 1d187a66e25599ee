"""Where a command's result goes."""

import sys
from pathlib import Path

from storyseg.errors import OutputError
from storyseg.outputs import write_atomic


def emit(text: str, path: Path | None = None) -> None:
    """Write to `path`, or to standard output. Both get UTF-8, whatever the locale."""
    if path is not None and str(path) != "-":
        write_atomic(path, text)
        return
    try:
        sys.stdout.buffer.write(text.encode(errors="replace"))
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"standard output cannot be written: {error.strerror}") from error
