"""The entry point: finds the command, and turns every expected failure into one line."""

import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from storyseg.errors import StorysegError

COMMANDS = ("segment", "convert", "embed", "split", "live", "train", "evaluate", "reproduce")
INTERRUPTED, BROKEN_PIPE = 130, 141


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    log, handler = logging.getLogger("storyseg"), logging.StreamHandler(sys.stderr)
    handler.setFormatter(logging.Formatter("storyseg: %(message)s"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        _dispatch(arguments)
    except SystemExit as stop:
        return int(stop.code or 0)
    except StorysegError as error:
        log.error("%s", " ".join(str(error).splitlines()))
        return 1
    except MemoryError:
        log.error("out of memory")
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    finally:
        log.removeHandler(handler)
    return 0


def _dispatch(arguments: Sequence[str]) -> None:
    if list(arguments) == ["--version"]:
        from importlib.metadata import version

        print("storyseg", version("storyseg"))
        return
    import typer

    app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None)
    app.callback(help="Split a news programme, podcast or meeting into titled stories.")(lambda: None)
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        app.command(name)(import_module(f"storyseg.cli.{name}").command)
    typer.main.get_command(app).main(list(arguments), prog_name="storyseg")


def main() -> None:
    status = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:  # the reader has gone: keep Python's own last flush from complaining
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = status or BROKEN_PIPE
    sys.exit(status)
